//! Where an attacker with no win by fours could put a stone that threatens one.
//!
//! Such a stone must change some sequence of fours that can be played now: by adding a four to it,
//! by stopping a counter-four, or by changing what is forbidden.

use wuzi_rules::Rule;

use super::known::Plies;
use crate::position::{Cell, CellSet, SearchBoard, Shape, Threat};

pub struct Leads {
    pub cells: CellSet,
    /// Whether no other cell can threaten anything. A foul can turn on a stone far away.
    pub is_complete: bool,
    /// The longest win that counts as a threat.
    longest: Plies,
}

impl Leads {
    pub fn new(longest: Plies) -> Self {
        Self { cells: CellSet::default(), is_complete: true, longest }
    }

    /// The attacker is to move, `played` plies into a sequence whose latest four was `last`.
    #[inline(always)]
    pub fn note(&mut self, position: &SearchBoard, played: Plies, last: Option<Cell>) {
        if played + 3 > self.longest {
            return;
        }
        let us = position.turn();
        let changed = last.map_or_else(|| position.near(), |last| position.in_lines(last));
        for cell in changed {
            let best = position.best_shape(us, cell);
            if best >= Shape::ClosedThree {
                self.cells.insert(cell);
                self.is_complete &= best < Shape::Four || position.allows(us, cell);
            }
        }
        if position.faces_four() {
            for five in position.cells(us.other(), Threat::Five) {
                self.cells.insert(five);
                if position.rule() == Rule::Caro {
                    self.cells = self.cells | position.in_lines(five);
                }
            }
        }
        if last.is_some() && position.has_fouls(us) {
            // The block may have made a false three real.
            let mut fours = position.cells_from(us, Threat::FourThree).into_iter();
            self.is_complete &= fours.all(|cell| position.allows(us, cell));
        }
    }

    /// The defender is to move, and has these blocks.
    #[inline(always)]
    pub fn note_blocks(&mut self, position: &SearchBoard, played: Plies, blocks: CellSet) {
        if position.has_fouls(position.turn()) && played + 3 <= self.longest {
            self.is_complete &= !blocks.into_iter().any(|block| position.may_be_foul(block));
        }
    }
}
