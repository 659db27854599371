//! The board as one integer for each row, column and diagonal, with two bits for each point.

use wuzi_rules::{Colour, Size};

use super::Cell;

pub const EMPTY: u32 = 0;
pub const WALL: u32 = 3;
/// As far as anything looks along a line, and so the points of wall at each of its ends.
pub const MAX_REACH: u32 = 5;
/// The place from which the furthest point within reach can look as far again.
const CENTRE: u32 = 2 * MAX_REACH;
const LAST: usize = Size::MAX.get() as usize - 1;

pub const fn stone(colour: Colour) -> u32 {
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

    /// Each empty cell within `reach` of that one, with the direction and the line that join them.
    /// It is one loop and not four, because the end of each loop is a mispredicted branch.
    #[inline(always)]
    pub fn around(
        &self,
        cell: Cell,
        reach: u32,
    ) -> impl Iterator<Item = (Cell, usize, Line)> + use<> {
        let (mut lines, mut empties) = ([0; 4], 0);
        for (direction, shift) in [0, 1, 32, 33].into_iter().enumerate() {
            let line = self.through(cell, direction).centred();
            lines[direction] = line.bits;
            empties |= u64::from(line.empty_bits(reach)) << shift;
        }
        std::iter::from_fn(move || {
            let (direction, at, offset) = *AROUND.get(empties.trailing_zeros() as usize)?;
            empties &= empties - 1;
            let direction = usize::from(direction) % 4;
            Some((cell.shifted(offset), direction, Line { bits: lines[direction], at: at.into() }))
        })
    }
}

/// For each bit in `around`: the direction, the place on the centred line, and the cell's offset.
const AROUND: [(u8, u8, i16); 64] = {
    let (mut around, mut bit) = ([(0, 0, 0); 64], 0);
    while bit < 64 {
        let (direction, steps) = (bit / 32 * 2 + bit % 2, (bit % 32 / 2) as i32 - MAX_REACH as i32);
        around[bit] =
            (direction as u8, (CENTRE as i32 + steps) as u8, Cell::offset(direction, steps));
        bit += 1;
    }
    around
};

#[inline(always)]
fn locate(cell: Cell, direction: usize) -> (usize, u32) {
    let (column, row) = (usize::from(cell.point().column), usize::from(cell.point().row));
    let (line, at) = match direction {
        0 => (row, column),
        1 => (column, row),
        2 => (column + LAST - row, column),
        _ => (column + row, column),
    };
    (line % 64, at as u32 + MAX_REACH)
}

impl Line {
    /// The middle of those points, which run from one end to the other.
    pub fn between(before: &[u32], after: &[u32]) -> Self {
        let points = after.iter().rev().chain([&EMPTY]).chain(before);
        let bits = points.fold(0, |bits, &content| bits << 2 | u64::from(content));
        let at = before.len() as u32;
        let walls = !((1 << (2 * (2 * at + 1))) - 1);
        Self { bits: bits | walls, at }.centred()
    }

    #[inline(always)]
    fn centred(self) -> Self {
        Self { bits: self.bits.rotate_right(2 * self.at).rotate_left(2 * CENTRE), at: CENTRE }
    }

    /// The `reach` points before this place and those after it, each in the line's order.
    #[inline(always)]
    pub fn halves(self, reach: u32) -> [usize; 2] {
        [self.at - reach, self.at + 1]
            .map(|start| (self.bits >> (2 * start)) as usize & ((1 << (2 * reach)) - 1))
    }

    pub fn content(self, steps: i32) -> u32 {
        (self.bits >> (2 * self.at.wrapping_add_signed(steps))) as u32 & WALL
    }

    /// The line with that content on the empty point `steps` away.
    #[inline(always)]
    pub fn with(self, steps: i32, content: u32) -> Self {
        let at = self.at.wrapping_add_signed(steps);
        Self { bits: self.bits | u64::from(content) << (2 * at), ..self }
    }

    /// Every other bit stands for a point, from `MAX_REACH` before this place on.
    #[inline(always)]
    fn empty_bits(self, reach: u32) -> u32 {
        let window = (self.bits >> (2 * (self.at - MAX_REACH))) as u32;
        let within = ((1 << (4 * reach + 2)) - 1) << (2 * (MAX_REACH - reach));
        !(window | window >> 1) & within & 0x5555_5555 & !(1 << (2 * MAX_REACH))
    }

    /// How many steps away each other empty point within `reach` is.
    #[inline(always)]
    pub fn empties(self, reach: u32) -> impl Iterator<Item = i32> {
        let mut empties = self.empty_bits(reach);
        std::iter::from_fn(move || {
            let steps =
                (empties != 0).then(|| (empties.trailing_zeros() / 2) as i32 - MAX_REACH as i32);
            empties &= empties.wrapping_sub(1);
            steps
        })
    }
}
