//! What the threats on the board settle with no search.

use wuzi_rules::{Colour, Rule};

use super::{Cell, CellSet, SearchBoard, Shape, Threat, lines};

/// A forced win: its first move, and the moves of both sides up to the five.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Win {
    pub first: Cell,
    pub plies: u8,
}

impl SearchBoard {
    /// Whether the side to move must stop a five.
    pub fn faces_four(&self) -> bool {
        self.has(self.turn.other(), Threat::Five)
    }

    /// Whether the side to move must stop an open four, or make fours.
    pub fn faces_three(&self) -> bool {
        self.playable(self.turn.other(), Threat::OpenFour).is_some()
    }

    #[inline(always)]
    fn playable(&self, colour: Colour, threat: Threat) -> Option<Cell> {
        if !self.has(colour, threat) {
            return None;
        }
        self.cells(colour, threat).into_iter().find(|&cell| self.allows(colour, cell))
    }

    /// A win in one, three or five plies for the side to move.
    #[inline(always)]
    pub fn quick_win(&self) -> Option<Win> {
        let win =
            |threat, plies| self.playable(self.turn, threat).map(|first| Win { first, plies });
        if self.has(self.turn, Threat::Five) || self.faces_four() {
            return win(Threat::Five, 1);
        }
        win(Threat::OpenFour, 3).or_else(|| {
            // A counter-four could break a three, and Black's three may lead only to a foul.
            let is_sure =
                !self.has_fouls(self.turn) && !self.has_any_from(self.turn.other(), Threat::Four);
            is_sure.then(|| win(Threat::FourThree, 5).or_else(|| win(Threat::DoubleThree, 5)))?
        })
    }

    /// The legal moves that stop every five.
    pub fn blocks(&self) -> CellSet {
        let them = self.turn.other();
        let mut blocks = match self.counts[them as usize][Threat::Five as usize] {
            // Under Caro, closing the far end stops a five too.
            _ if self.rule == Rule::Caro => self.spoilers(Threat::Five),
            1 => self.cells(them, Threat::Five),
            _ => CellSet::default(),
        };
        if self.has_fouls(self.turn) {
            blocks = blocks.into_iter().filter(|&cell| self.allows(self.turn, cell)).collect();
        }
        blocks
    }

    /// The moves that stop every open four. Some may be fouls.
    pub fn defences(&self) -> CellSet {
        self.spoilers(Threat::OpenFour)
    }

    /// The moves that do not lose at once, as far as the opponent's threats show.
    pub fn candidates(&self) -> CellSet {
        if self.faces_four() {
            self.blocks()
        } else if self.faces_three() {
            self.defences() | self.cells_from(self.turn, Threat::Four)
        } else {
            self.near()
        }
    }

    /// The moves after which the opponent has no cell left with that threat.
    fn spoilers(&self, threat: Threat) -> CellSet {
        let them = self.turn.other();
        let targets = self.cells(them, threat).into_iter().filter(|&cell| self.allows(them, cell));
        targets.fold(self.empty, |common, target| common & self.spoilers_of(target, threat))
    }

    fn spoilers_of(&self, target: Cell, threat: Threat) -> CellSet {
        let (them, star, reach) =
            (self.turn.other(), self.stars[target.index()], self.shapes.reach);
        let mut spoilers = CellSet::default();
        spoilers.insert(target);
        for (direction, shape) in star.shapes(them).into_iter().enumerate() {
            if shape < Shape::Four {
                continue;
            }
            let line = self.lines.through(target, direction);
            for steps in line.empties(reach) {
                let shapes =
                    self.shapes.by_key[line.with(steps, lines::stone(self.turn)).key(reach)];
                if self.threats.of(star.with(direction, shapes), them) < threat {
                    spoilers.insert(target.step(direction, steps));
                }
            }
        }
        spoilers
    }
}
