//! Threats by the names that players give them.

use std::fmt;

use serde::Serialize;
use wuzi_rules::Point;

use crate::{
    Engine, Limits, Query, Stop,
    position::{Cell, SearchBoard, Shape, Threat},
};

/// No forced win that the search finds comes near this.
const MAX_WIN_PLIES: usize = 120;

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
    /// Whether every move before that is a four.
    pub by_fours: bool,
}

impl Engine {
    /// Plays a proven win out against the best defence.
    pub(crate) fn play_out(
        &mut self,
        start: &Query,
        limits: Limits,
        stop: &Stop,
    ) -> Option<ForcedWin> {
        let (mut query, mut line) = (start.clone(), Vec::new());
        loop {
            let found = self.analyse(&query, limits, stop, |_| {}).lines.into_iter().next()?;
            if query.turn == start.turn && found.score.wins_in()? as usize == found.points().count()
            {
                line.extend(found.points());
                break;
            } else if line.len() >= MAX_WIN_PLIES {
                return None;
            }
            line.push(found.first);
            query = query.after(Some(found.first));
        }

        let mut position = start.position();
        let tactics = line.iter().map(|&point| {
            let tactic = Tactic::made_at(&mut position, point);
            position.play(point.into());
            tactic
        });
        let own: Vec<_> = tactics.collect::<Vec<_>>().into_iter().step_by(2).collect();
        let decisive = own.iter().position(|&tactic| tactic >= Some(Tactic::DoubleThree))?;
        let by_fours =
            decisive > 0 && own[..decisive].iter().all(|&tactic| tactic == Some(Tactic::Four));
        Some(ForcedWin { decided_by: own[decisive]?, by_fours, line })
    }
}
