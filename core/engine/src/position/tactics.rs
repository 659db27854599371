//! What the threats on the board settle with no search.

use wuzi_rules::{Colour, Rule, Verdict};

use super::{Cell, CellSet, Prospects, SearchBoard, Shape, Threat, lines, threat};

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

    /// Whether White, if it were to move, could make a four that Black may not block.
    pub fn faces_trap(&self) -> bool {
        let traps = |four| {
            let mut after = self.clone();
            after.pass();
            after.play(four);
            after.blocks().is_empty()
        };
        self.has_fouls(self.turn)
            && self.cells_from(Colour::White, Threat::Four).into_iter().any(traps)
    }

    /// The strongest of that colour's four shapes on an empty cell.
    #[inline(always)]
    pub fn best_shape(&self, colour: Colour, cell: Cell) -> Shape {
        self.shapes(colour, cell).into_iter().fold(Shape::None, Shape::max)
    }

    /// The empty cells whose shapes in that direction a stone on `cell` can change.
    #[inline(always)]
    pub fn in_line(&self, cell: Cell, direction: usize) -> impl Iterator<Item = Cell> + use<> {
        let line = self.lines.through(cell, direction);
        line.empties(self.prospects.patterns.reach).map(move |steps| cell.step(direction, steps))
    }

    /// [`Self::in_line`] in all four directions.
    #[inline(always)]
    pub fn in_lines(&self, cell: Cell) -> CellSet {
        (0..4).flat_map(|direction| self.in_line(cell, direction)).collect()
    }

    /// The cells where that colour would make a four in line with its stone on `cell`.
    #[inline(always)]
    pub fn built_on(&self, colour: Colour, cell: Cell) -> CellSet {
        let fours = |direction| {
            let makes_four =
                move |&next: &Cell| self.shapes(colour, next)[direction] >= Shape::Four;
            self.in_line(cell, direction).filter(makes_four)
        };
        (0..4).flat_map(fours).collect()
    }

    /// [`Self::in_line`] in the directions where that colour would make that shape.
    pub fn in_line_of(&self, colour: Colour, cell: Cell, shape: Shape) -> CellSet {
        let directions = (0..4).filter(|&direction| self.shapes(colour, cell)[direction] == shape);
        directions.flat_map(|direction| self.in_line(cell, direction)).collect()
    }

    /// The cells where one stone of that colour would lift Black's foul on `cell`, if the stone is
    /// black, or bring one about, if it is white.
    pub fn foul_changers(&self, cell: Cell, stone: Colour) -> CellSet {
        let shapes = self.shapes(Colour::Black, cell);
        // Whether a three is real can turn on a stone anywhere.
        let suspects = match threat::is_sure_foul(shapes) {
            true => self.in_lines(cell),
            false if threat::may_be_foul(shapes) => self.empty,
            false => return CellSet::default(),
        };
        let mut board = self.board.clone();
        let changes = |&other: &Cell| {
            board.set(other.point(), Some(stone));
            let verdict = self.rule.judge(&board, cell.point(), Colour::Black);
            board.set(other.point(), None);
            matches!(verdict, Some(Verdict::Forbidden(_))) == (stone == Colour::White)
        };
        suspects.into_iter().filter(|&other| other != cell).filter(changes).collect()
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
        let mut blocks = match self.rule {
            // Closing the far end stops a five too.
            Rule::Caro => self.spoilers(Threat::Five),
            _ => {
                Some(self.cells(them, Threat::Five)).filter(|it| it.len() == 1).unwrap_or_default()
            }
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

    /// Whether a move there stops one of the opponent's threats of that kind, if not all of them.
    /// Of a three's two open fours it must stop both.
    pub fn answers(&self, cell: Cell, threat: Threat) -> bool {
        let them = self.turn.other();
        let targets = || self.cells(them, threat).into_iter().filter(|&it| self.allows(them, it));
        let is_stopped = |target| self.spoilers_of(target, threat).contains(cell);
        if threat == Threat::Five {
            return targets().any(is_stopped);
        }
        (0..4).any(|direction| {
            let line: CellSet = self.in_line(cell, direction).chain([cell]).collect();
            let opens = |&it: &Cell| self.shapes(them, it)[direction] == Shape::OpenFour;
            let mut own = targets().filter(|&it| line.contains(it)).filter(opens).peekable();
            own.peek().is_some() && own.all(is_stopped)
        })
    }

    /// The moves after which the opponent has no cell left with that threat.
    fn spoilers(&self, threat: Threat) -> CellSet {
        let them = self.turn.other();
        let targets = self.cells(them, threat).into_iter().filter(|&cell| self.allows(them, cell));
        targets.fold(self.empty, |common, target| common & self.spoilers_of(target, threat))
    }

    fn spoilers_of(&self, target: Cell, threat: Threat) -> CellSet {
        let Prospects { patterns, threats, .. } = &self.prospects;
        let (them, star) = (self.turn.other(), self.prospects.star(target));
        let mut spoilers = CellSet::default();
        spoilers.insert(target);
        for (direction, shape) in star.shapes(them).into_iter().enumerate() {
            if shape < Shape::Four {
                continue;
            }
            let line = self.lines.through(target, direction);
            for steps in line.empties(patterns.reach) {
                let shapes =
                    patterns.shapes(patterns.of(line.with(steps, lines::stone(self.turn))));
                if threats.of(star.with(direction, shapes), them) < threat {
                    spoilers.insert(target.step(direction, steps));
                }
            }
        }
        spoilers
    }
}
