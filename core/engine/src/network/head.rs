//! From the sums over a board to its worth, and to what makes a good move on it.
//!
//! Nothing here takes a closure, which would be compiled without the chosen vector instructions.

use serde::{Deserialize, Serialize};

use super::simd::{LANES, Longs, Shorts, Simd};
use crate::score::PER_LOGIT;

pub const HIDDEN: usize = 2 * LANES;
/// Each side's totals in two halves, each side's squares by region, and the two sides' products.
pub const INPUTS: usize = 7;
/// What 1.0 is in an input, in a layer's weights, and in a policy's.
pub const UNIT: f32 = 1024.0;
/// What 1.0 is in a hidden unit, whose top is the top of an `i16`.
pub const HIDDEN_UNIT: f32 = 4096.0;
/// What 1.0 is in [`Policy::by_unit`].
#[cfg(feature = "tuning")]
pub const SWAY_UNIT: f32 = 32768.0 * UNIT / HIDDEN_UNIT;

pub type Hidden = [Shorts; 2];

#[derive(Serialize, Deserialize)]
#[serde(bound(
    serialize = "[[[Shorts; 4]; LANES / 2]; N]: Serialize",
    deserialize = "[[[Shorts; 4]; LANES / 2]; N]: Deserialize<'de>"
))]
pub struct Layer<const N: usize> {
    /// For each two inputs, their weights side by side for each hidden unit.
    pub weights: [[[Shorts; 4]; LANES / 2]; N],
    pub bias: [Longs; 4],
}

/// Pairs hold the side to move first.
#[derive(Serialize, Deserialize)]
pub struct Head {
    pub first: Layer<INPUTS>,
    pub second: Layer<2>,
    pub output: Hidden,
    pub output_bias: i32,
    /// For a free move, and for one that faces a three.
    pub policies: [Policy; 2],
}

#[derive(Serialize, Deserialize)]
pub struct Policy {
    pub weights: [[Shorts; 2]; 2],
    /// How each unit of the first layer sways the weights.
    pub by_unit: [[[Shorts; 2]; 2]; HIDDEN],
}

impl<const N: usize> Layer<N> {
    #[inline(always)]
    pub fn apply(&self, simd: impl Simd, inputs: &[Shorts; N], input_unit: f32) -> Hidden {
        let [mut a, mut b, mut c, mut d] = self.bias;
        for (inputs, weights) in inputs.iter().zip(&self.weights) {
            for (&pair, weights) in inputs.0.as_chunks().0.iter().zip(weights) {
                let pair = simd.splat_pair(pair);
                a = simd.add_products(a, pair, weights[0]);
                b = simd.add_products(b, pair, weights[1]);
                c = simd.add_products(c, pair, weights[2]);
                d = simd.add_products(d, pair, weights[3]);
            }
        }
        let shift = ((input_unit * UNIT / HIDDEN_UNIT) as u32).ilog2();
        [simd.positive(simd.narrow([a, b], shift)), simd.positive(simd.narrow([c, d], shift))]
    }
}

impl Head {
    #[inline(always)]
    pub fn score(&self, simd: impl Simd, first: &Hidden) -> i32 {
        let second = self.second.apply(simd, first, HIDDEN_UNIT);
        let sums = simd.add_products(Longs::default(), second[0], self.output[0]);
        let logit = simd.total(simd.add_products(sums, second[1], self.output[1]));
        logit.wrapping_add(self.output_bias) / (UNIT * HIDDEN_UNIT / PER_LOGIT) as i32
    }
}

impl Policy {
    #[inline(always)]
    pub fn weights_for(&self, simd: impl Simd, first: &Hidden) -> [[Shorts; 2]; 2] {
        let [[mut a, mut b], [mut c, mut d]] = self.weights;
        for (at, [own, other]) in self.by_unit.iter().enumerate() {
            let unit = simd.splat(first[at / LANES].0[at % LANES]);
            a = simd.add(a, simd.rounded_product(unit, own[0]));
            b = simd.add(b, simd.rounded_product(unit, own[1]));
            c = simd.add(c, simd.rounded_product(unit, other[0]));
            d = simd.add(d, simd.rounded_product(unit, other[1]));
        }
        [[a, b], [c, d]]
    }
}
