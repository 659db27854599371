use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Point, Size};

/// The four ways a row can run, as steps in (column, row).
pub const DIRECTIONS: [(i8, i8); 4] = [(1, 0), (0, 1), (1, 1), (1, -1)];
const MAX_LINES: usize = 2 * Size::MAX.get() as usize - 1;

/// A stone's colour. Who holds it can change in an opening: see [`Seat`](crate::Seat).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Colour {
    /// The first stone's.
    Black,
    /// The second stone's.
    White,
}

impl Colour {
    /// The opposing colour.
    pub fn other(self) -> Self {
        match self {
            Self::Black => Self::White,
            Self::White => Self::Black,
        }
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Black => "black",
            Self::White => "white",
        })
    }
}

/// Stones on a square grid, under no rule and in no order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    size: Size,
    /// For each colour, direction and line, a bit for each stone.
    lines: [[[u32; MAX_LINES]; 4]; 2],
}

/// One line as one colour sees it, with a stone of theirs on bit `Line::HERE`.
#[derive(Clone, Copy)]
pub(crate) struct Line {
    pub(crate) own: u64,
    pub(crate) other: u64,
    pub(crate) empty: u64,
}

impl Line {
    pub(crate) const HERE: u32 = 24;

    /// The first and last bit of the unbroken row through `HERE`.
    pub(crate) fn row(self) -> (u32, u32) {
        let below = (self.own << (63 - Self::HERE)).leading_ones();
        (Self::HERE + 1 - below, Self::HERE - 1 + (self.own >> Self::HERE).trailing_ones())
    }

    pub(crate) fn row_length(self) -> usize {
        let (first, last) = self.row();
        (last - first + 1) as usize
    }

    /// The line with one more stone, if that point is empty.
    pub(crate) fn with(self, bit: u32) -> Option<Self> {
        let stone = self.empty & 1 << bit;
        (stone != 0).then_some(Self { own: self.own | stone, empty: self.empty ^ stone, ..self })
    }

    pub(crate) fn point(bit: u32, here: Point, direction: usize) -> Option<Point> {
        here.step(DIRECTIONS[direction], bit as i8 - Self::HERE as i8)
    }
}

impl Board {
    /// An empty board.
    pub fn new(size: Size) -> Self {
        Self { size, lines: [[[0; MAX_LINES]; 4]; 2] }
    }

    /// Its number of lines.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The stone on a point; there is none off the board.
    pub fn get(&self, point: Point) -> Option<Colour> {
        let holds = |colour: Colour| {
            self.lines[colour as usize][0][usize::from(point.row)] >> point.column & 1 == 1
        };
        [Colour::Black, Colour::White]
            .into_iter()
            .find(|&colour| self.size.contains(point) && holds(colour))
    }

    /// Puts a stone down or takes one off, under no rule. A point off the board is ignored.
    pub fn set(&mut self, point: Point, stone: Option<Colour>) {
        if !self.size.contains(point) {
            return;
        }
        for direction in 0..4 {
            let (line, bit) = self.locate(point, direction);
            for colour in [Colour::Black, Colour::White] {
                let stones = &mut self.lines[colour as usize][direction][line];
                *stones = *stones & !(1 << bit) | u32::from(stone == Some(colour)) << bit;
            }
        }
    }

    /// In the order of [`Size::points`].
    pub fn empty_points(&self) -> impl Iterator<Item = Point> {
        self.size.points().filter(|&point| self.get(point).is_none())
    }

    /// In the order of [`Size::points`].
    pub fn stones(&self) -> impl Iterator<Item = (Point, Colour)> {
        self.size.points().filter_map(|point| Some((point, self.get(point)?)))
    }

    pub(crate) fn is_full(&self) -> bool {
        let stones = self.lines.iter().flat_map(|colour| &colour[0]).map(|row| row.count_ones());
        stones.sum::<u32>() as usize == self.size.area()
    }

    /// `point` must be on the board.
    pub(crate) fn line(&self, point: Point, direction: usize, colour: Colour) -> Line {
        let (line, bit) = self.locate(point, direction);
        let centred = |bits: u32| u64::from(bits) << (Line::HERE - bit);
        let [own, other] =
            [colour, colour.other()].map(|of| centred(self.lines[of as usize][direction][line]));
        let last = usize::from(self.size.get()) - 1;
        let (from, to) =
            if direction < 2 { (0, last) } else { (line.saturating_sub(last), line.min(last)) };
        let own = own | 1 << Line::HERE;
        Line { own, other, empty: centred((2 << to) - (1 << from)) & !(own | other) }
    }

    /// Which line of that direction a point is on, and its bit there.
    fn locate(&self, point: Point, direction: usize) -> (usize, u32) {
        let (line, bit) = match direction {
            0 => (point.row, point.column),
            1 => (point.column, point.row),
            2 => (point.column + self.size.get() - 1 - point.row, point.column),
            _ => (point.column + point.row, point.column),
        };
        (line.into(), bit.into())
    }
}
