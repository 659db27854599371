//! The vector instructions that the network needs, for any processor and for one with AVX2. Left
//! to the compiler, the same sums take three times as long. Both give the same results.

use serde::{Deserialize, Serialize};
use wide::{bytemuck::cast, i8x16, i16x8, i16x16, i32x8};

pub const LANES: usize = 16;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[repr(align(32))]
pub struct Shorts(pub [i16; LANES]);

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[repr(align(32))]
pub struct Longs(pub [i32; LANES / 2]);

/// Sums wrap unless a name says otherwise.
pub trait Simd: Copy {
    fn splat(self, value: i16) -> Shorts;
    /// Those two, again and again.
    fn splat_pair(self, pair: [i16; 2]) -> Shorts;
    fn widen_bytes(self, bytes: [i8; LANES]) -> Shorts;
    fn add(self, a: Shorts, b: Shorts) -> Shorts;
    fn saturating_add(self, a: Shorts, b: Shorts) -> Shorts;
    fn sub(self, a: Shorts, b: Shorts) -> Shorts;
    fn min(self, a: Shorts, b: Shorts) -> Shorts;
    fn max(self, a: Shorts, b: Shorts) -> Shorts;
    fn low_product(self, a: Shorts, b: Shorts) -> Shorts;
    fn high_product(self, a: Shorts, b: Shorts) -> Shorts;
    /// The product over 32,768, to the nearest. One of the two must not be negative.
    fn rounded_product(self, a: Shorts, b: Shorts) -> Shorts;
    /// `sums`, with the products of two neighbouring lanes added to each.
    fn add_products(self, sums: Longs, a: Shorts, b: Shorts) -> Longs;
    fn add_widened(self, sums: [Longs; 2], more: Shorts) -> [Longs; 2];
    /// Shifted right, then cut off at either end of the range.
    fn narrow(self, longs: [Longs; 2], shift: u32) -> Shorts;
    fn total(self, longs: Longs) -> i32;

    #[inline(always)]
    fn positive(self, a: Shorts) -> Shorts {
        self.max(a, Shorts::default())
    }
}

#[derive(Clone, Copy)]
pub struct Portable;

macro_rules! portable {
    ($($name:ident: $operation:expr),*) => {$(
        #[inline(always)]
        fn $name(self, a: Shorts, b: Shorts) -> Shorts {
            Shorts($operation(i16x16::from(a.0), i16x16::from(b.0)).into())
        }
    )*};
}

impl Simd for Portable {
    portable!(
        add: std::ops::Add::add,
        saturating_add: i16x16::saturating_add,
        sub: std::ops::Sub::sub,
        min: i16x16::min,
        max: i16x16::max,
        low_product: std::ops::Mul::mul,
        high_product: i16x16::mul_keep_high,
        rounded_product: i16x16::mul_scale_round
    );

    #[inline(always)]
    fn splat(self, value: i16) -> Shorts {
        Shorts([value; LANES])
    }

    #[inline(always)]
    fn splat_pair(self, pair: [i16; 2]) -> Shorts {
        Shorts(cast(i32x8::splat(cast(pair))))
    }

    #[inline(always)]
    fn widen_bytes(self, bytes: [i8; LANES]) -> Shorts {
        Shorts(i16x16::from_i8x16(i8x16::from(bytes)).into())
    }

    #[inline(always)]
    fn add_products(self, sums: Longs, a: Shorts, b: Shorts) -> Longs {
        Longs((i32x8::from(sums.0) + i16x16::from(a.0).dot(b.0.into())).into())
    }

    #[inline(always)]
    fn add_widened(self, sums: [Longs; 2], more: Shorts) -> [Longs; 2] {
        let more: [i16x8; 2] = cast(more.0);
        [0, 1].map(|at| Longs((i32x8::from(sums[at].0) + i32x8::from_i16x8(more[at])).into()))
    }

    #[inline(always)]
    fn narrow(self, longs: [Longs; 2], shift: u32) -> Shorts {
        Shorts(cast(longs.map(|half| i16x8::from_i32x8_saturate(i32x8::from(half.0) >> shift))))
    }

    #[inline(always)]
    fn total(self, longs: Longs) -> i32 {
        i32x8::from(longs.0).reduce_add()
    }
}

/// Runs a function of a [`Simd`] with the best that this processor has.
macro_rules! with_best_simd {
    ($function:ident($($argument:ident: $kind:ty),*) $(-> $result:ty)?) => {{
        #[cfg(target_arch = "x86_64")]
        if let Some(simd) = $crate::network::simd::Avx2::detect() {
            #[target_feature(enable = "avx2,bmi1,bmi2")]
            fn run(simd: $crate::network::simd::Avx2, $($argument: $kind),*) $(-> $result)? {
                $function(simd, $($argument),*)
            }
            #[allow(unsafe_code, reason = "there is an `Avx2` only where those features are")]
            return unsafe { run(simd, $($argument),*) };
        }
        #[inline(never)]
        fn run($($argument: $kind),*) $(-> $result)? {
            $function($crate::network::simd::Portable, $($argument),*)
        }
        run($($argument),*)
    }};
}
pub(super) use with_best_simd;

#[cfg(target_arch = "x86_64")]
pub use avx2::Avx2;

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code, reason = "there is an `Avx2` only where the processor has it")]
mod avx2 {
    use std::arch::x86_64::*;

    use super::*;

    #[derive(Clone, Copy)]
    pub struct Avx2(());

    impl Avx2 {
        #[inline(always)]
        pub fn detect() -> Option<Self> {
            let is_there = is_x86_feature_detected!("avx2")
                && is_x86_feature_detected!("bmi1")
                && is_x86_feature_detected!("bmi2");
            is_there.then_some(Self(()))
        }
    }

    macro_rules! avx2 {
        ($($name:ident: $instruction:ident),*) => {$(
            #[inline(always)]
            fn $name(self, a: Shorts, b: Shorts) -> Shorts {
                Shorts(cast(unsafe { $instruction(cast(a.0), cast(b.0)) }))
            }
        )*};
    }

    impl Simd for Avx2 {
        avx2!(
            add: _mm256_add_epi16,
            saturating_add: _mm256_adds_epi16,
            sub: _mm256_sub_epi16,
            min: _mm256_min_epi16,
            max: _mm256_max_epi16,
            low_product: _mm256_mullo_epi16,
            high_product: _mm256_mulhi_epi16,
            rounded_product: _mm256_mulhrs_epi16
        );

        #[inline(always)]
        fn splat(self, value: i16) -> Shorts {
            Shorts(cast(unsafe { _mm256_set1_epi16(value) }))
        }

        #[inline(always)]
        fn splat_pair(self, pair: [i16; 2]) -> Shorts {
            Shorts(cast(unsafe { _mm256_set1_epi32(cast(pair)) }))
        }

        #[inline(always)]
        fn widen_bytes(self, bytes: [i8; LANES]) -> Shorts {
            Shorts(cast(unsafe { _mm256_cvtepi8_epi16(cast(bytes)) }))
        }

        #[inline(always)]
        fn add_products(self, sums: Longs, a: Shorts, b: Shorts) -> Longs {
            let (sums, a, b) = (cast(sums.0), cast(a.0), cast(b.0));
            Longs(cast(unsafe { _mm256_add_epi32(sums, _mm256_madd_epi16(a, b)) }))
        }

        #[inline(always)]
        fn add_widened(self, [low, high]: [Longs; 2], more: Shorts) -> [Longs; 2] {
            let more: [__m128i; 2] = cast(more.0);
            unsafe {
                let low = _mm256_add_epi32(cast(low.0), _mm256_cvtepi16_epi32(more[0]));
                let high = _mm256_add_epi32(cast(high.0), _mm256_cvtepi16_epi32(more[1]));
                [Longs(cast(low)), Longs(cast(high))]
            }
        }

        #[inline(always)]
        fn narrow(self, [low, high]: [Longs; 2], shift: u32) -> Shorts {
            unsafe {
                let shift = _mm_cvtsi32_si128(shift as i32);
                let low = _mm256_sra_epi32(cast(low.0), shift);
                let high = _mm256_sra_epi32(cast(high.0), shift);
                // Packing works on each half of a register apart, which mixes up the quarters.
                Shorts(cast(_mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_packs_epi32(
                    low, high,
                ))))
            }
        }

        #[inline(always)]
        fn total(self, longs: Longs) -> i32 {
            let all = cast(longs.0);
            unsafe {
                let four =
                    _mm_add_epi32(_mm256_castsi256_si128(all), _mm256_extracti128_si256::<1>(all));
                let two = _mm_add_epi32(four, _mm_shuffle_epi32::<0b11_10>(four));
                _mm_cvtsi128_si32(_mm_add_epi32(two, _mm_shuffle_epi32::<1>(two)))
            }
        }
    }
}
