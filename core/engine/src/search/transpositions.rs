//! The transposition table. An entry is one atomic word, so threads share it with no locks.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::{
    position::{CELLS, Cell},
    score::PROVEN,
};

const NO_MOVE: u64 = CELLS as u64 - 1;
const CHECK_SHIFT: u32 = 38;
const AGES: u64 = 8;
/// A bound does not replace what a search this much deeper found for the same position.
const DEPTH_TO_KEEP: f32 = 3.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Entry {
    pub best: Option<Cell>,
    pub score: i32,
    pub depth: f32,
    pub is_at_least: bool,
    pub is_at_most: bool,
}

#[derive(Default)]
#[repr(align(32))]
struct Bucket([AtomicU64; 4]);

pub struct Transpositions {
    buckets: Vec<Bucket>,
    age: u64,
}

impl Transpositions {
    pub fn new(bytes: usize) -> Self {
        let count = (bytes / size_of::<Bucket>()).max(1);
        Self { buckets: std::iter::repeat_with(Bucket::default).take(count).collect(), age: 0 }
    }

    pub fn clear(&mut self) {
        self.buckets.fill_with(Bucket::default);
        self.age = 0;
    }

    /// Makes what is stored so far the first to be replaced.
    pub fn grow_older(&mut self) {
        self.age = (self.age + 1) % AGES;
    }

    /// The hash's low half picks the bucket, and its top bits identify the entry.
    fn bucket(&self, hash: u64) -> &[AtomicU64; 4] {
        &self.buckets[((u64::from(hash as u32) * self.buckets.len() as u64) >> 32) as usize].0
    }

    /// Starts fetching a bucket from memory. The search would spend a seventh of its time waiting.
    #[inline(always)]
    pub fn prefetch(&self, hash: u64) {
        let bucket = self.bucket(hash);
        #[cfg(target_arch = "x86_64")]
        #[allow(unsafe_code, reason = "every x86-64 has SSE, and a prefetch changes nothing")]
        unsafe {
            use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
            _mm_prefetch::<_MM_HINT_T0>(bucket.as_ptr().cast());
        }
        let _ = bucket;
    }

    pub fn get(&self, hash: u64, ply: usize) -> Option<Entry> {
        let mut words = self.bucket(hash).iter().map(|word| word.load(Relaxed));
        let word = words.find(|word| (word ^ hash) >> CHECK_SHIFT == 0)?;
        let best = word >> 24 & NO_MOVE;
        Some(Entry {
            score: shift_proof(i32::from(word as i16), -(ply as i32)),
            depth: f32::from((word >> 16) as u8) / 4.0,
            best: (best != NO_MOVE).then(|| Cell::from_index(best as usize)),
            is_at_least: word >> 33 & 1 == 1,
            is_at_most: word >> 34 & 1 == 1,
        })
    }

    pub fn put(&self, hash: u64, ply: usize, entry: Entry) {
        let worth = |slot: &&AtomicU64| match slot.load(Relaxed) {
            word if (word ^ hash) >> CHECK_SHIFT == 0 => i32::MIN,
            word => {
                i32::from((word >> 16) as u8)
                    - 16 * (self.age.wrapping_sub(word >> 35) % AGES) as i32
            }
        };
        let Some(slot) = self.bucket(hash).iter().min_by_key(worth) else { return };
        let old = slot.load(Relaxed);
        let is_outdone = (old ^ hash) >> CHECK_SHIFT == 0
            && f32::from((old >> 16) as u8) / 4.0 > entry.depth + DEPTH_TO_KEEP
            && (old >> 35) % AGES == self.age;
        if is_outdone && entry.score.abs() < PROVEN && !(entry.is_at_least && entry.is_at_most) {
            return;
        }
        let word = u64::from(shift_proof(entry.score, ply as i32) as u16)
            | u64::from((entry.depth * 4.0).ceil() as u8) << 16
            | entry.best.map_or(NO_MOVE, |cell| cell.index() as u64) << 24
            | u64::from(entry.is_at_least) << 33
            | u64::from(entry.is_at_most) << 34
            | self.age << 35
            | hash >> CHECK_SHIFT << CHECK_SHIFT;
        slot.store(word, Relaxed);
    }
}

/// A search counts a proof's plies from its root, and the table from the position itself.
fn shift_proof(score: i32, plies: i32) -> i32 {
    if score.abs() >= PROVEN { score + score.signum() * plies } else { score }
}
