//! Where things are. Threats that lie close together are worth more than the same ones apart, so
//! half of each cell's description is also added up over squares of the board, and multiplied.

use wuzi_rules::Size;

use super::simd::{Shorts, Simd};
use crate::position::{CELLS, Cell};

/// A block is this many cells across, and a region is two blocks by two, so regions overlap.
const BLOCK: usize = 2;
/// Enough for any board, and a power of two, so that masking an index stands in for a bounds check.
pub const MAX_BLOCKS: usize = (Size::MAX.get() as usize).div_ceil(BLOCK).pow(2).next_power_of_two();
/// A region's sums are cut off here, and multiplied by `RAISE` for exactness.
pub const CEILING: i16 = 2047;
pub const RAISE: i16 = 8;

/// The sums over a block, from Black's side and from White's.
#[derive(Clone, Copy, Default)]
pub struct Block(pub [Shorts; 2]);

/// How a board is cut into blocks.
pub struct Grid {
    pub across: usize,
    block_of: [u8; CELLS],
}

impl Grid {
    pub fn new(size: Size) -> Self {
        let across = usize::from(size.get()).div_ceil(BLOCK);
        let mut block_of = [0; CELLS];
        for point in size.points() {
            let (column, row) = (usize::from(point.column) / BLOCK, usize::from(point.row) / BLOCK);
            block_of[Cell::from(point).index()] = (row * across + column) as u8;
        }
        Self { across, block_of }
    }

    #[cfg(feature = "tuning")]
    pub fn blocks(&self) -> usize {
        self.across * self.across
    }

    #[inline(always)]
    pub fn block_of(&self, cell: Cell) -> usize {
        usize::from(self.block_of[cell.index()]) % MAX_BLOCKS
    }

    /// Over all regions: the squares of each side's sums, and the products of the two sides'.
    #[inline(always)]
    pub fn products(&self, simd: impl Simd, blocks: &[Block]) -> [Shorts; 3] {
        let [mut black, mut white, mut mixed] = [Shorts::default(); 3];
        let (ceiling, raise) = (simd.splat(CEILING), simd.splat(RAISE));
        for row in 0..self.across - 1 {
            let (upper, lower) =
                blocks[row * self.across..][..2 * self.across].split_at(self.across);
            let mut left = column(simd, &upper[0], &lower[0]);
            for (upper, lower) in upper[1..].iter().zip(&lower[1..]) {
                let right = column(simd, upper, lower);
                let a = simd.low_product(simd.min(simd.add(left[0], right[0]), ceiling), raise);
                let b = simd.low_product(simd.min(simd.add(left[1], right[1]), ceiling), raise);
                black = simd.saturating_add(black, simd.high_product(a, a));
                white = simd.saturating_add(white, simd.high_product(b, b));
                mixed = simd.saturating_add(mixed, simd.high_product(a, b));
                left = right;
            }
        }
        [black, white, mixed]
    }
}

#[inline(always)]
fn column(simd: impl Simd, upper: &Block, lower: &Block) -> [Shorts; 2] {
    [simd.add(upper.0[0], lower.0[0]), simd.add(upper.0[1], lower.0[1])]
}
