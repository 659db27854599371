//! The network in floating point, as it is fitted.
//!
//! A pattern's vector is the sum of its own and those of its traits, which it shares with similar
//! patterns, so that rare ones learn from common ones. Likewise, Renju's heads are the common head
//! plus a difference.

use rand::{RngExt, rngs::StdRng};
use serde::{Deserialize, Serialize};
use wuzi_engine::tuning::{
    HIDDEN, Head, Network, PATTERNS, POLICY_UNIT, Patterns, Policy, ROLES, Shapes, THREATS,
    VECTOR_UNIT, WIDTH, lines,
};
use wuzi_rules::{Colour, Rule};

pub type Vector = [f32; WIDTH];

/// Brings the totals over the board near to 1.
pub const TOTAL_SCALE: f32 = 1.0 / 16.0;

const SHAPE_TRAITS: usize = PATTERNS;
const HALF_TRAITS: usize = SHAPE_TRAITS + 128;
const SPAN_TRAITS: usize = HALF_TRAITS + 256;
pub const TRAITS: usize = SPAN_TRAITS + 2 * 5 * 32;

/// Where each part of a head lies, in rows of `WIDTH` numbers.
pub mod row {
    use super::WIDTH;

    pub const HIDDEN: usize = 0;
    pub const HIDDEN_BIAS: usize = 2 * WIDTH;
    pub const OUTPUT: usize = HIDDEN_BIAS + 1;
    pub const OUTPUT_BIAS: usize = OUTPUT + 1;
    /// Each policy has a row for each side, then one for threats.
    pub const POLICIES: usize = OUTPUT_BIAS + 1;
    pub const COUNT: usize = POLICIES + 2 * 3;
}

const _: () = assert!(HIDDEN == WIDTH && 2 * THREATS <= WIDTH);

/// The traits' rows, then each head's.
#[derive(Clone, Serialize, Deserialize)]
pub struct Model(pub Vec<Vector>);

pub fn add(sum: &mut Vector, vector: &Vector, times: f32) {
    sum.iter_mut().zip(vector).for_each(|(sum, value)| *sum += times * value);
}

/// For each row that the network uses (the patterns', then each head's), the model's rows that
/// add up to it.
pub fn recipes() -> Vec<Vec<usize>> {
    let mut recipes: Vec<_> = Patterns::all().iter().enumerate().map(traits).collect();
    // Empty lines count for nothing, so the size of the board hardly matters.
    recipes[0].clear();
    for role in 0..ROLES {
        let rows = (TRAITS..TRAITS + row::COUNT).map(|common| match role {
            0 => vec![common],
            _ => vec![common, common + role * row::COUNT],
        });
        recipes.extend(rows);
    }
    recipes
}

fn traits((pattern, [before, after]): (usize, &[Vec<u32>; 2])) -> Vec<usize> {
    let shapes = Shapes::under(Rule::Freestyle).by_key[lines::key_of(before, after)];
    let mut traits = vec![pattern, SHAPE_TRAITS + usize::from(shapes)];
    traits.extend([before, after].map(|half| HALF_TRAITS + lines::key_of(half, &[])));
    let line: Vec<u32> = before.iter().rev().chain([&lines::EMPTY]).chain(after).copied().collect();
    for colour in [Colour::Black, Colour::White] {
        let own = lines::stone(colour);
        // Each span of five in which that colour could still win, read from either end.
        for (start, span) in line.windows(5).enumerate() {
            if span.iter().all(|&content| content == own || content == lines::EMPTY) {
                let bits =
                    span.iter().fold(0u8, |bits, &content| bits << 1 | u8::from(content == own));
                let (start, bits) = (start, bits).min((4 - start, bits.reverse_bits() >> 3));
                traits.push(SPAN_TRAITS + (colour as usize * 5 + start) * 32 + usize::from(bits));
            }
        }
    }
    traits
}

impl Model {
    /// Random, except that it prefers the greater threat, which is enough to start playing.
    pub fn new(random: &mut StdRng) -> Self {
        let mut rows = vec![[0.0; WIDTH]; TRAITS + ROLES * row::COUNT];
        let mut scatter = |rows: &mut [Vector], spread: f32| {
            rows.as_flattened_mut().fill_with(|| random.random_range(-spread..spread));
        };
        scatter(&mut rows[SHAPE_TRAITS..TRAITS], 0.06);
        let head = &mut rows[TRAITS..];
        scatter(&mut head[..row::HIDDEN_BIAS], 0.12);
        scatter(&mut head[row::OUTPUT..row::OUTPUT_BIAS], 0.12);
        for policy in head[row::POLICIES..row::COUNT].chunks_mut(3) {
            scatter(&mut policy[..2], 0.1);
            (0..2 * THREATS).for_each(|at| policy[2][at] = (at % THREATS).min(2) as f32);
        }
        Self(rows)
    }

    /// The network's rows. Patterns are rounded as the engine stores them, so the fit allows for it.
    pub fn compose(&self, recipes: &[Vec<usize>]) -> Vec<Vector> {
        let rows = recipes.iter().enumerate().map(|(index, recipe)| {
            let mut sum = [0.0; WIDTH];
            recipe.iter().for_each(|&row| add(&mut sum, &self.0[row], 1.0));
            let round = |value: f32| {
                (value * VECTOR_UNIT).round_ties_even().clamp(-127.0, 127.0) / VECTOR_UNIT
            };
            if index < PATTERNS { sum.map(round) } else { sum }
        });
        rows.collect()
    }

    pub fn network(&self) -> Network {
        let rows = self.compose(&recipes());
        let (vectors, heads) = rows.split_at(PATTERNS);
        Network {
            vectors: vectors
                .iter()
                .map(|row| row.map(|value| (value * VECTOR_UNIT) as i8))
                .collect(),
            heads: heads.chunks(row::COUNT).map(head).collect(),
        }
    }
}

fn head(rows: &[Vector]) -> Head {
    use std::array::from_fn;
    let policy = |rows: &[Vector]| Policy {
        weights: from_fn(|side| rows[side].map(|weight| (weight * POLICY_UNIT).round() as i16)),
        by_threat: from_fn(|side| {
            from_fn(|threat| (rows[2][side * THREATS + threat] * POLICY_UNIT * VECTOR_UNIT) as i32)
        }),
    };
    let hidden =
        |at: usize| rows[row::HIDDEN + at].map(|weight| weight * TOTAL_SCALE / VECTOR_UNIT);
    Head {
        hidden: from_fn(|side| from_fn(|lane| hidden(side * WIDTH + lane))),
        hidden_bias: rows[row::HIDDEN_BIAS],
        output: rows[row::OUTPUT],
        output_bias: rows[row::OUTPUT_BIAS][0],
        policies: from_fn(|situation| policy(&rows[row::POLICIES + 3 * situation..])),
    }
}
