//! One colour's threat on every cell. A stone only writes bytes, and sets are made when asked for.

use wide::i8x16;

use super::{CELLS, Cell, CellSet, Threat, cell::WORDS};

#[derive(Clone)]
#[repr(align(64))]
pub struct ThreatMap([Threat; CELLS]);

/// The kinds of threat that a colour has somewhere.
#[derive(Clone, Copy, Default)]
pub struct ThreatKinds(u8);

impl ThreatKinds {
    #[inline(always)]
    pub fn has(self, threat: Threat) -> bool {
        self.0 & threat as u8 != 0
    }

    #[inline(always)]
    pub fn has_any_from(self, least: Threat) -> bool {
        self.0 >= least as u8
    }
}

impl ThreatMap {
    pub const EMPTY: Self = Self([Threat::None; CELLS]);

    #[inline(always)]
    pub fn get(&self, cell: Cell) -> Threat {
        self.0[cell.index()]
    }

    #[inline(always)]
    pub fn set(&mut self, cell: Cell, threat: Threat) {
        self.0[cell.index()] = threat;
    }

    #[inline(always)]
    pub fn kinds(&self) -> ThreatKinds {
        ThreatKinds(self.0[..64 * WORDS].iter().fold(0, |kinds, &threat| kinds | threat as u8))
    }

    pub fn cells(&self, threat: Threat) -> CellSet {
        self.select(|threats| threats.simd_eq(i8x16::splat(threat as i8)))
    }

    pub fn cells_from(&self, least: Threat) -> CellSet {
        self.select(|threats| threats.simd_gt(i8x16::splat(least as i8 - 1)))
    }

    #[inline(always)]
    fn select(&self, test: impl Fn(i8x16) -> i8x16) -> CellSet {
        let (chunks, _) = self.0.as_chunks::<16>();
        let bits = |chunk: usize| test(chunks[chunk].map(|it| it as i8).into()).to_bitmask();
        CellSet::from_words(|word| {
            (0..4).fold(0, |all, part| all | u64::from(bits(4 * word + part)) << (16 * part))
        })
    }
}
