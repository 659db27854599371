//! What one stone does: it wins, it is forbidden, or play goes on.

use serde::{Deserialize, Serialize};

use crate::{Board, Colour, Point, Rule, board::Line};

/// The points that can share a five with `Line::HERE`.
const NEAR: std::ops::RangeInclusive<u32> = Line::HERE - 4..=Line::HERE + 4;
const NEAR_BITS: u64 = 0x1ff << *NEAR.start();

/// Why Renju forbids Black a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum Foul {
    /// Six or more in a row.
    #[error("an overline")]
    Overline,
    /// Two fours, even in one line.
    #[error("a double four")]
    DoubleFour,
    /// Two threes that can each become a straight four.
    #[error("a double three")]
    DoubleThree,
}

/// What a stone decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It wins.
    Five,
    /// Renju does not allow it.
    Forbidden(Foul),
}

impl Rule {
    /// Judges a stone that is, or would be, on `point`, which must be on the board.
    pub fn judge(self, board: &Board, point: Point, colour: Colour) -> Option<Verdict> {
        let lines = lines(board, point, colour);
        if lines.iter().any(|&line| self.is_five(line, colour)) {
            Some(Verdict::Five)
        } else if self == Self::Renju && colour == Colour::Black {
            foul(board, point, lines).map(Verdict::Forbidden)
        } else {
            None
        }
    }

    /// Where Black may not play. There is no such point except in Renju.
    pub fn forbidden_points(self, board: &Board) -> Vec<Point> {
        let is_forbidden = |&point: &Point| {
            matches!(self.judge(board, point, Colour::Black), Some(Verdict::Forbidden(_)))
        };
        board.empty_points().filter(|_| self == Self::Renju).filter(is_forbidden).collect()
    }

    /// The stones of the lines behind a verdict, `point` among them. Without a verdict there are none.
    pub fn explain(self, board: &Board, point: Point, colour: Colour) -> Vec<Point> {
        let Some(verdict) = self.judge(board, point, colour) else { return Vec::new() };
        let mut stones = Vec::new();
        for (direction, line) in lines(board, point, colour).into_iter().enumerate() {
            let completed: Vec<Line> = match verdict {
                Verdict::Five => self.is_five(line, colour).then_some(line).into_iter().collect(),
                Verdict::Forbidden(Foul::Overline) => {
                    (line.row_length() > 5).then_some(line).into_iter().collect()
                }
                Verdict::Forbidden(Foul::DoubleFour) => fives_to_come(line).collect(),
                Verdict::Forbidden(Foul::DoubleThree) => {
                    real_three(board, point, direction, line).into_iter().collect()
                }
            };
            let bits =
                completed.into_iter().flat_map(|completed| completed.row().0..=completed.row().1);
            stones.extend(
                bits.filter(|bit| line.own >> bit & 1 == 1)
                    .filter_map(|bit| Line::point(bit, point, direction)),
            );
        }
        stones.sort();
        stones.dedup();
        stones
    }

    /// Whether six or more in a row win for that colour.
    pub fn allows_overline(self, colour: Colour) -> bool {
        match self {
            Self::Freestyle | Self::Caro => true,
            Self::Standard => false,
            Self::Renju => colour == Colour::White,
        }
    }

    fn is_five(self, line: Line, colour: Colour) -> bool {
        let (first, last) = line.row();
        match line.row_length() {
            5 if self == Self::Caro => {
                line.other >> (first - 1) & line.other >> (last + 1) & 1 == 0
            }
            5 => true,
            length => length > 5 && self.allows_overline(colour),
        }
    }
}

pub(crate) fn lines(board: &Board, point: Point, colour: Colour) -> [Line; 4] {
    [0, 1, 2, 3].map(|direction| board.line(point, direction, colour))
}

/// For a black stone that makes no five.
fn foul(board: &Board, point: Point, lines: [Line; 4]) -> Option<Foul> {
    // Most stones have too few neighbours to make anything.
    let crowd = lines.map(|line| (line.own & NEAR_BITS).count_ones());
    let with_at_least = |stones| (0..4).filter(move |&direction| crowd[direction] >= stones);
    if with_at_least(3).count() < 2 && with_at_least(5).count() == 0 {
        return None;
    }
    if lines.iter().any(|line| line.row_length() > 5) {
        return Some(Foul::Overline);
    }
    let fours = |line: Line| if is_straight_four(line) { 1 } else { fives_to_come(line).count() };
    if with_at_least(4).map(|direction| fours(lines[direction])).sum::<usize>() > 1 {
        return Some(Foul::DoubleFour);
    }
    let threes = || {
        with_at_least(3)
            .filter(|&direction| straight_fours_to_come(lines[direction]).next().is_some())
    };
    let mut real = threes()
        .filter(|&direction| real_three(board, point, direction, lines[direction]).is_some());
    (threes().count() > 1 && real.nth(1).is_some()).then_some(Foul::DoubleThree)
}

/// A row grows only at its ends, so those are the two points to try.
fn extensions(line: Line) -> impl Iterator<Item = (u32, Line)> {
    let (first, last) = line.row();
    [first - 1, last + 1].into_iter().filter_map(move |bit| Some((bit, line.with(bit)?)))
}

fn fives_to_come(line: Line) -> impl Iterator<Item = Line> {
    extensions(line).map(|(_, longer)| longer).filter(|longer| longer.row_length() == 5)
}

fn is_straight_four(line: Line) -> bool {
    line.row_length() == 4 && fives_to_come(line).count() == 2
}

fn straight_fours_to_come(line: Line) -> impl Iterator<Item = (u32, Line)> {
    extensions(line).filter(|(_, longer)| is_straight_four(*longer))
}

/// The straight four that a three can become by a stone which neither makes five nor is forbidden,
/// as this same procedure finds, to any depth.
fn real_three(board: &Board, point: Point, direction: usize, line: Line) -> Option<Line> {
    let mut after = board.clone();
    after.set(point, Some(Colour::Black));
    let is_playable = |bit| {
        Line::point(bit, point, direction)
            .is_some_and(|next| Rule::Renju.judge(&after, next, Colour::Black).is_none())
    };
    straight_fours_to_come(line).find(|(bit, _)| is_playable(*bit)).map(|(_, four)| four)
}
