//! The one shape of number that a model is made of. Left to itself, the compiler does not use
//! vector instructions for most of these, and a fit takes five times as long.

use std::ops::{Add, AddAssign, Index, IndexMut, Mul};

use serde::{Deserialize, Serialize};
use wide::{bytemuck::cast, f32x8};
use wuzi_engine::tuning::WIDTH;

#[derive(Clone, Copy, Serialize, Deserialize)]
#[repr(align(64))]
pub struct Vector(pub [f32; WIDTH]);

impl Vector {
    pub const ZERO: Self = Self([0.0; WIDTH]);

    #[inline(always)]
    pub fn splat(value: f32) -> Self {
        Self([value; WIDTH])
    }

    #[inline(always)]
    fn with(self, other: Self, combine: impl Fn(f32x8, f32x8) -> f32x8) -> Self {
        let ([a, b, c, d], [e, f, g, h]): ([f32x8; 4], [f32x8; 4]) = (cast(self.0), cast(other.0));
        Self(cast([combine(a, e), combine(b, f), combine(c, g), combine(d, h)]))
    }

    #[inline(always)]
    pub fn at_least(self, floor: f32) -> Self {
        self.with(Self::splat(floor), f32x8::fast_max)
    }

    #[inline(always)]
    pub fn at_most(self, ceiling: f32) -> Self {
        self.with(Self::splat(ceiling), f32x8::fast_min)
    }

    #[inline(always)]
    pub fn rounded(self) -> Self {
        self.with(self, |it, _| it.round())
    }

    /// Divided by the root of `squares`, with `least` added to that.
    #[inline(always)]
    pub fn over_root(self, squares: Self, least: f32) -> Self {
        self.with(squares, |it, square| it / (square.sqrt() + f32x8::splat(least)))
    }

    /// Zero wherever `values` was cut off, at zero or at `ceiling`.
    #[inline(always)]
    pub fn where_uncut(self, values: Self, ceiling: f32) -> Self {
        self.with(values, |it, value| {
            it & value.simd_gt(f32x8::ZERO) & value.simd_lt(f32x8::splat(ceiling))
        })
    }

    #[inline(always)]
    pub fn sum(self) -> f32 {
        let [a, b, c, d]: [f32x8; 4] = cast(self.0);
        ((a + b) + (c + d)).reduce_add()
    }

    /// The first half of this, then the first half of the other.
    #[inline(always)]
    pub fn beside(self, other: Self) -> Self {
        let ([first, _], [second, _]): ([[f32x8; 2]; 2], [[f32x8; 2]; 2]) =
            (cast(self.0), cast(other.0));
        Self(cast([first, second]))
    }

    /// With its halves exchanged.
    #[inline(always)]
    pub fn swapped(self) -> Self {
        let [a, b, c, d]: [f32x8; 4] = cast(self.0);
        Self(cast([c, d, a, b]))
    }
}

impl Add for Vector {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self.with(other, f32x8::add)
    }
}

impl AddAssign for Vector {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Mul for Vector {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        self.with(other, f32x8::mul)
    }
}

impl Mul<f32> for Vector {
    type Output = Self;

    #[inline(always)]
    fn mul(self, times: f32) -> Self {
        self * Self::splat(times)
    }
}

impl Index<usize> for Vector {
    type Output = f32;

    fn index(&self, lane: usize) -> &f32 {
        &self.0[lane]
    }
}

impl IndexMut<usize> for Vector {
    fn index_mut(&mut self, lane: usize) -> &mut f32 {
        &mut self.0[lane]
    }
}
