use std::ops::{BitAnd, BitOr};

use wuzi_rules::{DIRECTIONS, Point, Size};

const STRIDE: usize = Size::MAX.get() as usize;
/// A power of two, so that masking an index stands in for a bounds check.
pub const CELLS: usize = (STRIDE * STRIDE).next_power_of_two();
pub const WORDS: usize = (STRIDE * STRIDE).div_ceil(64);

/// A point as one number, the same on every size of board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cell(u16);

impl Cell {
    pub fn from_index(index: usize) -> Self {
        Self((index % CELLS) as u16)
    }

    pub fn index(self) -> usize {
        usize::from(self.0) % CELLS
    }

    pub fn point(self) -> Point {
        Point::new((self.0 % STRIDE as u16) as u8, (self.0 / STRIDE as u16) as u8)
    }

    /// The caller knows that the result is on the board.
    #[inline(always)]
    pub fn step(self, direction: usize, steps: i32) -> Self {
        self.shifted(Self::offset(direction, steps))
    }

    pub const fn offset(direction: usize, steps: i32) -> i16 {
        let (columns, rows) = DIRECTIONS[direction];
        steps as i16 * (rows as i16 * STRIDE as i16 + columns as i16)
    }

    #[inline(always)]
    pub fn shifted(self, offset: i16) -> Self {
        Self(self.0.wrapping_add_signed(offset))
    }
}

impl From<Point> for Cell {
    fn from(point: Point) -> Self {
        Self(u16::from(point.row) * STRIDE as u16 + u16::from(point.column))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CellSet([u64; CELLS / 64]);

impl CellSet {
    /// From each 64 cells in order, as bits.
    #[inline(always)]
    pub fn from_words(mut word: impl FnMut(usize) -> u64) -> Self {
        let mut set = Self::default();
        (0..WORDS).for_each(|index| set.0[index] = word(index));
        set
    }

    pub fn contains(&self, cell: Cell) -> bool {
        self.0[cell.index() / 64] >> (cell.index() % 64) & 1 == 1
    }

    pub fn insert(&mut self, cell: Cell) {
        self.0[cell.index() / 64] |= 1 << (cell.index() % 64);
    }

    pub fn toggle(&mut self, cell: Cell) {
        self.0[cell.index() / 64] ^= 1 << (cell.index() % 64);
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub fn without(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & !other.0[word]))
    }

    pub fn first(self) -> Option<Cell> {
        self.into_iter().next()
    }
}

impl BitOr for CellSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl BitAnd for CellSet {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl FromIterator<Cell> for CellSet {
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> Self {
        let mut set = Self::default();
        cells.into_iter().for_each(|cell| set.insert(cell));
        set
    }
}

pub struct Cells {
    set: CellSet,
    /// A bit for each word that still has cells.
    words: u32,
}

impl IntoIterator for CellSet {
    type Item = Cell;
    type IntoIter = Cells;

    #[inline(always)]
    fn into_iter(self) -> Cells {
        let words = (0..WORDS).fold(0, |words, word| words | u32::from(self.0[word] != 0) << word);
        Cells { set: self, words }
    }
}

impl Iterator for Cells {
    type Item = Cell;

    #[inline(always)]
    fn next(&mut self) -> Option<Cell> {
        if self.words == 0 {
            return None;
        }
        let word = self.words.trailing_zeros() as usize % self.set.0.len();
        let bits = &mut self.set.0[word];
        let cell = Cell::from_index(word * 64 + bits.trailing_zeros() as usize);
        *bits &= bits.wrapping_sub(1);
        self.words &= !(u32::from(*bits == 0) << word);
        Some(cell)
    }
}
