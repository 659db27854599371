//! Threats by the names that players give them.

use std::fmt;

use serde::Serialize;
use wuzi_rules::Point;

use crate::{
    Means, Proof, Query,
    position::{Cell, SearchBoard, Shape, Threat},
};

/// A threat that one stone makes, by the name that players know.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Tactic {
    /// Three that can become an open four.
    OpenThree,
    /// Four with one way to make five.
    Four,
    /// Two open threes.
    DoubleThree,
    /// A four and an open three.
    FourThree,
    /// Two fours.
    DoubleFour,
    /// Four with two ways to make five.
    OpenFour,
    /// The win itself.
    Five,
}

impl fmt::Display for Tactic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::OpenThree => "an open three",
            Self::Four => "a four",
            Self::DoubleThree => "two open threes",
            Self::FourThree => "a four-three",
            Self::DoubleFour => "two fours",
            Self::OpenFour => "an open four",
            Self::Five => "a five",
        })
    }
}

impl Tactic {
    /// What the side to move would make there. A foul makes nothing, and nor does a false three.
    #[doc(hidden)]
    pub fn made(query: &Query, point: Point) -> Option<Self> {
        let is_free = query.board.size().contains(point) && query.board.get(point).is_none();
        is_free.then(|| Self::made_at(&mut query.position(), point))?
    }

    /// The opponent's threat that the side to move must answer.
    #[doc(hidden)]
    pub fn facing(query: &Query) -> Option<Self> {
        Self::faced(&query.position())
    }

    pub(crate) fn made_at(position: &mut SearchBoard, point: Point) -> Option<Self> {
        let (us, cell) = (position.turn(), point.into());
        if !position.allows(us, cell) {
            return None;
        }
        let mut shapes = position.shapes(us, cell);
        position.play(cell);
        for (direction, shape) in shapes.iter_mut().enumerate() {
            let opens = |next| {
                position.shapes(us, next)[direction] == Shape::OpenFour && position.allows(us, next)
            };
            if *shape == Shape::OpenThree && !position.in_line(cell, direction).any(opens) {
                *shape = Shape::None;
            }
        }
        position.undo();
        let count = |wanted| shapes.iter().filter(|&&shape| shape == wanted).count();
        Some(match (count(Shape::Four), count(Shape::OpenThree)) {
            _ if count(Shape::Five) > 0 => Self::Five,
            _ if count(Shape::OpenFour) > 0 => Self::OpenFour,
            (2.., _) => Self::DoubleFour,
            (1, 1..) => Self::FourThree,
            (1, 0) => Self::Four,
            (0, 2..) => Self::DoubleThree,
            (0, 1) => Self::OpenThree,
            (0, 0) => return None,
        })
    }

    pub(crate) fn faced(position: &SearchBoard) -> Option<Self> {
        let them = position.turn().other();
        let fives = position.cells(them, Threat::Five);
        if fives.is_empty() {
            let is_open = |cell| {
                position.shapes(them, cell).contains(&Shape::OpenFour)
                    && position.allows(them, cell)
            };
            let mut open_fours = position.cells(them, Threat::OpenFour).into_iter();
            return open_fours.any(is_open).then_some(Self::OpenThree);
        }
        // The two ends of an open four are five points apart on one line.
        let is_far_end = |one: Point, other: Point| {
            let apart = (one.column.abs_diff(other.column), one.row.abs_diff(other.row));
            matches!(apart, (5, 0) | (0, 5) | (5, 5))
        };
        let points = || fives.into_iter().map(Cell::point);
        Some(match fives.len() {
            1 => Self::Four,
            _ if points().any(|one| points().any(|other| is_far_end(one, other))) => Self::OpenFour,
            _ => Self::DoubleFour,
        })
    }
}

/// A win that cannot be stopped.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ForcedWin {
    /// Both sides' moves, from the winner's first to the five.
    pub line: Vec<Point>,
    /// The first threat that no one move can answer.
    pub decided_by: Tactic,
    /// Whether fours lead up to that threat, and nothing else does.
    pub by_fours: bool,
}

impl ForcedWin {
    /// A proof that begins at `start`. Where that ends in a foul, this goes on to the five.
    pub(crate) fn of(start: &Query, proof: &Proof) -> Self {
        let mut line = proof.line.clone();
        if let Some(five) = line.pop_if(|_| proof.trap.is_some()) {
            let mut position = start.position();
            line.iter().for_each(|&point| position.play(point.into()));
            let elsewhere = position.near().into_iter().chain(position.empty());
            let mut legal = elsewhere.filter(|&cell| position.allows(position.turn(), cell));
            line.extend(legal.next().map(Cell::point).into_iter().chain([five]));
        }
        // One four-three alone is not what players call a win by fours.
        let finish = match proof.decided_by {
            Tactic::FourThree => 3,
            Tactic::Five => 1,
            _ => 2,
        };
        let by_fours = proof.means == Means::Fours && proof.moves() > finish;
        Self { line, decided_by: proof.decided_by, by_fours }
    }
}
