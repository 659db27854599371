//! The board as one integer for each row, column and diagonal, with two bits for each point.

use wuzi_rules::{Colour, Size};

use super::Cell;

pub const EMPTY: u32 = 0;
pub const WALL: u32 = 3;
/// Points of wall at each end of a line, which is as far as anything looks.
const MARGIN: u32 = 5;
const LAST: usize = Size::MAX.get() as usize - 1;

pub fn stone(colour: Colour) -> u32 {
    colour as u32 + 1
}

#[derive(Clone)]
pub struct Lines([[u64; 64]; 4]);

/// A line, and a place on it.
#[derive(Clone, Copy)]
pub struct Line {
    bits: u64,
    at: u32,
}

impl Lines {
    pub fn new(size: Size) -> Self {
        let mut lines = Self([[u64::MAX; 64]; 4]);
        size.points().for_each(|point| lines.toggle(point.into(), WALL));
        lines
    }

    /// Puts that content on an empty cell, or takes it off again.
    #[inline(always)]
    pub fn toggle(&mut self, cell: Cell, content: u32) {
        for direction in 0..4 {
            let (line, at) = locate(cell, direction);
            self.0[direction][line] ^= u64::from(content) << (2 * at);
        }
    }

    #[inline(always)]
    pub fn through(&self, cell: Cell, direction: usize) -> Line {
        let (line, at) = locate(cell, direction);
        Line { bits: self.0[direction][line], at }
    }
}

#[inline(always)]
fn locate(cell: Cell, direction: usize) -> (usize, u32) {
    let (column, row) = (usize::from(cell.point().column), usize::from(cell.point().row));
    let (line, at) = match direction {
        0 => (row, column),
        1 => (column, row),
        2 => (column + LAST - row, column),
        _ => (column + row, column),
    };
    (line % 64, at as u32 + MARGIN)
}

impl Line {
    /// The `reach` points on each side of this place, without the place itself.
    #[inline(always)]
    pub fn key(self, reach: u32) -> usize {
        let window = self.bits >> (2 * (self.at - reach));
        let half = (1 << (2 * reach)) - 1;
        (window & half | window >> 2 & half << (2 * reach)) as usize
    }

    #[inline(always)]
    pub fn moved(self, steps: i32) -> Self {
        Self { at: self.at.wrapping_add_signed(steps), ..self }
    }

    /// The line with that content on the empty point `steps` away.
    #[inline(always)]
    pub fn with(self, steps: i32, content: u32) -> Self {
        Self { bits: self.bits | u64::from(content) << (2 * self.moved(steps).at), ..self }
    }

    /// How many steps away each other empty point within `reach` is.
    #[inline(always)]
    pub fn empties(self, reach: u32) -> impl Iterator<Item = i32> {
        let window = (self.bits >> (2 * (self.at - reach))) as u32;
        let others = ((1 << (4 * reach + 2)) - 1) & 0x5555_5555 & !(1 << (2 * reach));
        let mut empties = !(window | window >> 1) & others;
        std::iter::from_fn(move || {
            let steps =
                (empties != 0).then(|| (empties.trailing_zeros() / 2) as i32 - reach as i32);
            empties &= empties.wrapping_sub(1);
            steps
        })
    }
}

/// Every way that `reach` points on one side of a place can look, the nearest point first.
pub fn halves(reach: u32) -> Vec<Vec<u32>> {
    if reach == 0 {
        return vec![Vec::new()];
    }
    let further = halves(reach - 1);
    let open = (EMPTY..WALL)
        .flat_map(|nearest| further.iter().map(move |rest| [&[nearest], &rest[..]].concat()));
    open.chain([vec![WALL; reach as usize]]).collect()
}

/// What [`Line::key`] gives for a place between two halves.
pub fn key_of(before: &[u32], after: &[u32]) -> usize {
    after.iter().rev().chain(before).fold(0, |key, &content| key << 2 | content as usize)
}
