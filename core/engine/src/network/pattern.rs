//! A number for each way that the four points on either side of a cell can look.

use std::{collections::BTreeMap, sync::LazyLock};

use crate::position::lines::{self, Line, WALL};

pub const REACH: u32 = 4;

pub struct Patterns {
    /// For each key, the pattern as Black sees it and as White does.
    by_key: Box<[[u16; 2]; 1 << (4 * REACH)]>,
}

impl Patterns {
    pub fn get() -> &'static Self {
        static PATTERNS: LazyLock<Patterns> = LazyLock::new(Patterns::build);
        &PATTERNS
    }

    /// The two halves of each pattern, in order, with the viewer's stones black. The first is empty.
    pub fn all() -> Vec<[Vec<u32>; 2]> {
        let halves = lines::halves(REACH);
        let pairs =
            (0..halves.len()).flat_map(|after| (0..=after).map(move |before| [before, after]));
        pairs.map(|pair| pair.map(|half| halves[half].clone())).collect()
    }

    fn build() -> Self {
        let mut numbers = BTreeMap::new();
        for (number, [before, after]) in (0..).zip(Self::all()) {
            numbers.insert(lines::key_of(&before, &after), number);
            numbers.insert(lines::key_of(&after, &before), number);
        }
        let mut by_key = vec![[0; 2]; 1 << (4 * REACH)];
        for (&key, &number) in &numbers {
            // A colour is one of a point's two bits, so swapping the bits swaps the colours.
            const LOW_BITS: usize = 0xffff / WALL as usize;
            by_key[key] = [number, numbers[&((key & LOW_BITS) << 1 | key >> 1 & LOW_BITS)]];
        }
        Self { by_key: by_key.try_into().expect("one entry for each key") }
    }

    #[inline(always)]
    pub fn of(&self, line: Line) -> [u16; 2] {
        self.by_key[line.key(REACH)]
    }
}
