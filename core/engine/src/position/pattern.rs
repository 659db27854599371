//! A number for each way that a line can look from an empty point on it.
//!
//! No five reaches past a wall or holds both colours, so each half of a line is read only that far.

use std::sync::OnceLock;

use wuzi_rules::{Colour, Rule};

use super::{
    lines::{self, EMPTY, Line, MAX_REACH, WALL},
    shape,
};

/// Above the number of patterns under any rule, and a power of two, so that masking an index
/// stands in for a bounds check.
pub const MAX_PATTERNS: usize = 1 << 15;
const HALF_KEYS: usize = 1 << (2 * MAX_REACH);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pattern(pub u16);

impl Pattern {
    #[inline(always)]
    pub fn index(self) -> usize {
        usize::from(self.0) % MAX_PATTERNS
    }
}

pub struct Patterns {
    /// How many points on each side count.
    pub reach: u32,
    /// Each way that one side can look, the nearest point first, with walls where nothing counts.
    pub halves: Vec<Vec<u32>>,
    /// What the points before a place add to its pattern's number, and what those after it do.
    numbers: [[u16; HALF_KEYS]; 2],
    /// Black's shape in the low four bits, and White's in the high four.
    shapes: Box<[u8; MAX_PATTERNS]>,
}

impl Patterns {
    pub fn under(rule: Rule) -> &'static Self {
        static TABLES: [OnceLock<Patterns>; 4] = [const { OnceLock::new() }; 4];
        TABLES[rule as usize].get_or_init(|| Self::build(rule))
    }

    fn build(rule: Rule) -> Self {
        // Except in freestyle, the point beyond a five can spoil it.
        let reach = if rule == Rule::Freestyle { 4 } else { MAX_REACH };
        let keys = 0..1 << (2 * reach);
        let read = |key: usize| (0..reach).map(move |at| (key >> (2 * at)) as u32 & WALL);
        let mut halves: Vec<_> = keys.clone().map(|key| what_counts(read(key))).collect();
        halves.sort();
        halves.dedup();
        let mut patterns =
            Self { reach, halves, numbers: [[0; HALF_KEYS]; 2], shapes: Box::new([0; _]) };
        for key in keys {
            patterns.numbers[0][key] = patterns.joining(patterns.half(read(key).rev()), 0).0;
            patterns.numbers[1][key] = patterns.joining(0, patterns.half(read(key))).0;
        }
        patterns.shapes = shape::of_all(&patterns, rule);
        patterns
    }

    /// Where in `halves` those points are.
    pub fn half(&self, nearest_first: impl IntoIterator<Item = u32>) -> usize {
        let half = what_counts(nearest_first.into_iter().take(self.reach as usize));
        self.halves.partition_point(|other| *other < half)
    }

    /// The half with the colours swapped.
    pub fn inverse(&self, half: usize) -> usize {
        // A colour is one of a point's two bits.
        self.half(self.halves[half].iter().map(|content| (content << 1 | content >> 1) & WALL))
    }

    pub fn joining(&self, before: usize, after: usize) -> Pattern {
        Pattern((before * self.halves.len() + after) as u16)
    }

    #[inline(always)]
    pub fn of(&self, line: Line) -> Pattern {
        self.of_halves(line.halves(self.reach))
    }

    #[inline(always)]
    pub fn of_halves(&self, [before, after]: [usize; 2]) -> Pattern {
        Pattern(self.numbers[0][before % HALF_KEYS] + self.numbers[1][after % HALF_KEYS])
    }

    #[inline(always)]
    pub fn shapes(&self, pattern: Pattern) -> u8 {
        self.shapes[pattern.index()]
    }
}

fn what_counts(nearest_first: impl Iterator<Item = u32>) -> Vec<u32> {
    const _: () = assert!(lines::stone(Colour::Black) | lines::stone(Colour::White) == WALL);
    let mut seen = EMPTY;
    let counted = nearest_first.map(|content| {
        let content = if seen == WALL { WALL } else { content };
        seen |= content;
        content
    });
    counted.collect()
}
