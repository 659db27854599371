use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Point, Size};

/// The four ways a row can run, as steps in (column, row).
pub const DIRECTIONS: [(i8, i8); 4] = [(1, 0), (0, 1), (1, 1), (1, -1)];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Colour {
    Black,
    White,
}

impl Colour {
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

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    size: Size,
    stones: Vec<Option<Colour>>,
}

impl Board {
    pub(crate) fn new(size: Size) -> Self {
        Self { size, stones: vec![None; size.area()] }
    }

    pub fn size(&self) -> Size {
        self.size
    }

    /// The stone on a point; there is none off the board.
    pub fn get(&self, point: Point) -> Option<Colour> {
        self.size.contains(point).then(|| self.stones[self.index(point)]).flatten()
    }

    pub fn empty_points(&self) -> impl Iterator<Item = Point> {
        self.size.points().filter(|&point| self.get(point).is_none())
    }

    /// The unbroken row that a `colour` stone on `point` is, or would be, part of, in order.
    pub fn row_through(&self, point: Point, direction: (i8, i8), colour: Colour) -> Vec<Point> {
        let ray = |sign: i8| {
            (1..)
                .map_while(move |steps| point.step(direction, steps * sign))
                .take_while(move |&next| self.get(next) == Some(colour))
        };
        let mut row: Vec<Point> = ray(-1).collect();
        row.reverse();
        row.push(point);
        row.extend(ray(1));
        row
    }

    pub(crate) fn set(&mut self, point: Point, stone: Option<Colour>) {
        let index = self.index(point);
        self.stones[index] = stone;
    }

    pub(crate) fn is_full(&self) -> bool {
        self.stones.iter().all(Option::is_some)
    }

    fn index(&self, point: Point) -> usize {
        usize::from(point.row) * usize::from(self.size.get()) + usize::from(point.column)
    }
}
