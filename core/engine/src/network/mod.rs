//! The evaluation: a small network, fitted to self-play by the tuner.
//!
//! Each of the four patterns around an empty cell has a vector. Their sum, with negatives cut off,
//! describes the cell. A head turns the descriptions of the whole board into the chance of
//! winning, and into weights by which each cell's own description ranks a move there. Everything
//! is held twice, once from each colour's side.

mod accumulator;
pub mod head;
pub mod regions;
pub mod simd;
#[cfg(test)]
mod tests;

use std::sync::{Arc, LazyLock, OnceLock};

pub use accumulator::Accumulator;
use head::Head;
use serde::{Deserialize, Serialize};
use wuzi_rules::{Colour, Rule};

use crate::position::Patterns;

pub const WIDTH: usize = 32;
/// What 1.0 is in a pattern's vector.
pub const VECTOR_UNIT: f32 = 64.0;
pub const RANK_PER_LOGIT: f32 = 256.0;

/// Who looks at the board. Only Renju treats the colours differently.
#[cfg(feature = "tuning")]
pub const ROLES: [(Rule, Colour); 5] = [
    (Rule::Freestyle, Colour::Black),
    (Rule::Standard, Colour::Black),
    (Rule::Caro, Colour::Black),
    (Rule::Renju, Colour::Black),
    (Rule::Renju, Colour::White),
];

/// A place in `ROLES`.
pub fn role(rule: Rule, colour: Colour) -> usize {
    match rule {
        Rule::Freestyle => 0,
        Rule::Standard => 1,
        Rule::Caro => 2,
        Rule::Renju => 3 + colour as usize,
    }
}

/// Where a pattern is among a role's vectors. A line is the same read from either end.
pub fn vector_index(before: usize, after: usize) -> usize {
    let (low, high) = (before.min(after), before.max(after));
    high * (high + 1) / 2 + low
}

/// The weights for one role.
#[derive(Serialize, Deserialize)]
pub struct Weights {
    /// With the role's own stones black.
    pub vectors: Vec<[i8; WIDTH]>,
    pub head: Head,
}

/// A pattern's vector from Black's side and from White's, in one line of the cache.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct BothSides([[i8; WIDTH]; 2]);

#[derive(Serialize, Deserialize)]
pub struct Network {
    roles: Vec<Weights>,
    /// For each rule that has been asked for.
    #[serde(skip)]
    by_pattern: [OnceLock<Arc<[BothSides]>>; 4],
}

impl Network {
    #[cfg(feature = "tuning")]
    pub fn new(roles: Vec<Weights>) -> Self {
        Self { roles, by_pattern: Default::default() }
    }

    #[cfg(feature = "tuning")]
    pub fn roles(&self) -> &[Weights] {
        &self.roles
    }

    pub fn built_in() -> Arc<Self> {
        static NETWORK: LazyLock<Arc<Network>> = LazyLock::new(|| {
            let bytes = include_bytes!("../../network.bin");
            Arc::new(postcard::from_bytes(bytes).expect("the tuner wrote this file"))
        });
        NETWORK.clone()
    }

    fn by_pattern(&self, rule: Rule) -> Arc<[BothSides]> {
        let lay_out = || {
            let patterns = Patterns::under(rule);
            let count = patterns.halves.len();
            let inverse: Vec<_> = (0..count).map(|half| patterns.inverse(half)).collect();
            let [black, white] = [Colour::Black, Colour::White]
                .map(|colour| &self.roles[role(rule, colour)].vectors);
            let both = (0..count * count).map(|pattern| {
                let (before, after) = (pattern / count, pattern % count);
                BothSides([
                    black[vector_index(before, after)],
                    white[vector_index(inverse[before], inverse[after])],
                ])
            });
            both.collect()
        };
        self.by_pattern[rule as usize].get_or_init(lay_out).clone()
    }
}
