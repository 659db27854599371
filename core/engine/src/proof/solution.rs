//! What the solver is asked for, and what it answers.

use serde::Serialize;
use wuzi_rules::{Foul, Point, Verdict};

use super::known::{ANY_LENGTH, Plies};
use crate::{Query, Tactic};

/// What an attacker may play. Each includes the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Means {
    /// Only fours.
    Fours,
    /// Also threes: moves that threaten a four which cannot be stopped.
    Threes,
    /// Also any move that threatens a win by fours, however quiet it looks.
    Threats,
}

impl Means {
    /// How long a win each attacking move may threaten.
    pub(super) fn longest_threat(self) -> Plies {
        match self {
            Self::Fours => 1,
            Self::Threes => 3,
            Self::Threats => ANY_LENGTH,
        }
    }
}

/// Whether there is a forced win.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Solution {
    /// There is.
    Win(Proof),
    /// It is proved that there is none by the means allowed.
    NoWin,
    /// The search ended first.
    Unknown,
}

impl Solution {
    /// The win, if there is one.
    pub fn proof(&self) -> Option<&Proof> {
        if let Self::Win(proof) = self { Some(proof) } else { None }
    }

    /// The win, if there is one.
    pub fn into_proof(self) -> Option<Proof> {
        if let Self::Win(proof) = self { Some(proof) } else { None }
    }
}

/// A win that holds against every defence, shown against the longest.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Proof {
    /// Both sides' moves, from the winner's first to the five, or to Black's forbidden block.
    pub line: Vec<Point>,
    /// The threat that no one move answers.
    pub decided_by: Tactic,
    /// The foul that ends the line, if Black is trapped on a forbidden point.
    pub trap: Option<Foul>,
    /// The least that this line uses.
    pub means: Means,
    /// Whether it is proved that no win by the means allowed is shorter.
    pub is_shortest: bool,
}

impl Proof {
    /// How many moves the winner needs, with the five.
    pub fn moves(&self) -> usize {
        self.line.len() / 2 + 1
    }

    /// Names what happens in a line that the side to move wins.
    pub(crate) fn new(start: &Query, line: Vec<Point>, is_shortest: bool) -> Self {
        let (mut position, mut board) = (start.position(), start.board.clone());
        let (mut means, mut made, mut trap) = (Means::Fours, Vec::new(), None);
        for &point in &line {
            let colour = position.turn();
            if let Some(Verdict::Forbidden(foul)) = start.rule.judge(&board, point, colour) {
                trap = Some(foul);
            }
            let (tactic, is_block) = (Tactic::made_at(&mut position, point), position.faces_four());
            position.play(point.into());
            board.set(point, Some(colour));
            if colour == start.turn {
                means = means.max(match tactic {
                    Some(Tactic::Five) => Means::Fours,
                    _ if position.faces_four() => Means::Fours,
                    _ if position.faces_three() || position.faces_trap() => Means::Threes,
                    _ => Means::Threats,
                });
                made.extend(Some(tactic).filter(|tactic| tactic.is_some() || !is_block));
            }
        }
        let decided_by = match made[..] {
            [
                ..,
                Some(fork @ (Tactic::DoubleThree | Tactic::FourThree)),
                Some(Tactic::OpenFour),
                Some(Tactic::Five),
            ] => fork,
            [.., Some(last), Some(Tactic::Five)] | [.., Some(last)] => last,
            _ => Tactic::Five,
        };
        Self { line, decided_by, trap, means, is_shortest }
    }
}

/// What the side to move can do about a threat. Moves are listed with the most natural first.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Defences {
    /// The opponent's win if the side to move passed. Without one, the lists are empty.
    pub threat: Solution,
    /// After these, the opponent is proved to have no win by the means allowed.
    pub holding: Vec<Point>,
    /// Fours that do not lose, but leave the threat to be met once they are blocked.
    pub delaying: Vec<Point>,
    /// The search ended before these were settled.
    pub undecided: Vec<Point>,
    /// Natural tries that fail, the longest first, each with the win after it. Every point that is
    /// in no list loses too.
    pub losing: Vec<(Point, Proof)>,
}
