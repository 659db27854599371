//! A position that knows, for every empty point, what a stone of either colour would threaten.

mod cell;
pub mod lines;
mod pattern;
mod prospects;
mod shape;
mod tactics;
#[cfg(test)]
mod tests;
mod threat;
mod threat_map;

use std::sync::LazyLock;

pub use cell::{CELLS, Cell, CellSet};
use lines::Lines;
pub use pattern::Patterns;
pub use prospects::{Change, MAX_CHANGES};
use prospects::{Changes, Prospects};
pub use shape::Shape;
pub use tactics::Win;
pub use threat::Threat;
use wuzi_rules::{Board, Colour, Rule, Size, Verdict};

/// For each cell, those where a reply to a stone on it is worth a look.
static NEIGHBOURS: LazyLock<Vec<CellSet>> = LazyLock::new(|| {
    let around = |centre: wuzi_rules::Point| {
        let near = Size::MAX.points().filter(|point| {
            let apart = (point.column.abs_diff(centre.column), point.row.abs_diff(centre.row));
            matches!(apart, (0..=2, 0..=2) | (0 | 3, 0 | 3))
        });
        near.map(Cell::from).collect()
    };
    Size::MAX.points().map(around).collect()
});

/// What it takes to take a stone back.
#[derive(Clone)]
struct Undo {
    changes: Changes,
    near: CellSet,
}

#[derive(Clone)]
pub struct SearchBoard {
    rule: Rule,
    lines: Lines,
    /// Kept up to date only under Renju, whose fouls the rules crate decides.
    board: Board,
    prospects: Prospects,
    empty: CellSet,
    near: CellSet,
    turn: Colour,
    hash: u64,
    stones: Vec<(Cell, Colour)>,
    undo: Vec<Undo>,
}

impl SearchBoard {
    pub fn new(board: &Board, rule: Rule, turn: Colour) -> Self {
        let size = board.size();
        let mut position = Self {
            rule,
            lines: Lines::new(size),
            board: Board::new(size),
            prospects: Prospects::new(rule, size),
            empty: size.points().map(Cell::from).collect(),
            near: CellSet::default(),
            turn,
            hash: scramble(u64::from(size.get()) << 40 | (rule as u64) << 32),
            stones: Vec::new(),
            undo: Vec::new(),
        };
        for (point, colour) in board.stones() {
            position.turn = colour;
            position.play(point.into());
        }
        position.turn = turn;
        position
    }

    pub fn rule(&self) -> Rule {
        self.rule
    }

    pub fn size(&self) -> Size {
        self.board.size()
    }

    pub fn turn(&self) -> Colour {
        self.turn
    }

    pub fn stones(&self) -> &[(Cell, Colour)] {
        &self.stones
    }

    /// What the stone at that place in `stones` did.
    #[inline(always)]
    pub fn changes(&self, stone: usize) -> impl Iterator<Item = &Change> {
        self.undo[stone].changes.iter()
    }

    pub fn hash(&self) -> u64 {
        if self.turn == Colour::Black { self.hash } else { !self.hash }
    }

    pub fn hash_after(&self, cell: Cell) -> u64 {
        !self.hash() ^ stone_key(cell, self.turn)
    }

    pub fn empty(&self) -> CellSet {
        self.empty
    }

    /// The empty cells near a stone.
    pub fn near(&self) -> CellSet {
        self.near & self.empty
    }

    #[inline(always)]
    pub fn shapes(&self, colour: Colour, cell: Cell) -> [Shape; 4] {
        self.prospects.star(cell).shapes(colour)
    }

    #[inline(always)]
    pub fn threat(&self, colour: Colour, cell: Cell) -> Threat {
        self.prospects.map(colour).get(cell)
    }

    /// This and the next three are not for `Threat::None`.
    #[inline(always)]
    pub fn has(&self, colour: Colour, threat: Threat) -> bool {
        self.prospects.kinds(colour).has(threat)
    }

    #[inline(always)]
    pub fn has_any_from(&self, colour: Colour, least: Threat) -> bool {
        self.prospects.kinds(colour).has_any_from(least)
    }

    #[inline(always)]
    pub fn cells(&self, colour: Colour, threat: Threat) -> CellSet {
        match self.has(colour, threat) {
            true => self.prospects.map(colour).cells(threat),
            false => CellSet::default(),
        }
    }

    #[inline(always)]
    pub fn cells_from(&self, colour: Colour, least: Threat) -> CellSet {
        self.prospects.map(colour).cells_from(least)
    }

    pub fn has_fouls(&self, colour: Colour) -> bool {
        self.rule == Rule::Renju && colour == Colour::Black
    }

    /// Whether that colour may play on an empty cell.
    #[inline(always)]
    pub fn allows(&self, colour: Colour, cell: Cell) -> bool {
        !self.has_fouls(colour) || !self.is_foul(cell)
    }

    /// Whether Black's shapes there are those of a foul, counting false threes too.
    pub fn may_be_foul(&self, cell: Cell) -> bool {
        threat::may_be_foul(self.shapes(Colour::Black, cell))
    }

    fn is_foul(&self, cell: Cell) -> bool {
        self.may_be_foul(cell)
            && matches!(
                self.rule.judge(&self.board, cell.point(), Colour::Black),
                Some(Verdict::Forbidden(_))
            )
    }

    /// Gives the turn away. A second pass takes it back.
    pub fn pass(&mut self) {
        self.turn = self.turn.other();
    }

    /// Puts a stone of the side to move on an empty cell.
    pub fn play(&mut self, cell: Cell) {
        #[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2"))]
        fn play(position: &mut SearchBoard, cell: Cell) {
            position.add_stone(cell);
        }
        play(self, cell);
    }

    #[inline(always)]
    fn add_stone(&mut self, cell: Cell) {
        let ply = self.stones.len();
        if ply == self.undo.len() {
            self.make_room();
        }
        self.stones.push((cell, self.turn));
        self.toggle(cell, self.turn);
        self.turn = self.turn.other();

        let undo = &mut self.undo[ply];
        undo.near = self.near;
        self.near = self.near | NEIGHBOURS[cell.index()];
        self.prospects.cover(cell, &self.lines, &mut undo.changes);
    }

    #[cold]
    fn make_room(&mut self) {
        self.undo.push(Undo { changes: Changes::default(), near: self.near });
    }

    pub fn undo(&mut self) {
        #[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2"))]
        fn undo(position: &mut SearchBoard) {
            position.remove_stone();
        }
        undo(self);
    }

    #[inline(always)]
    fn remove_stone(&mut self) {
        let Some((cell, colour)) = self.stones.pop() else { return };
        self.toggle(cell, colour);
        let undo = &self.undo[self.stones.len()];
        (self.turn, self.near) = (colour, undo.near);
        self.prospects.uncover(cell, &undo.changes);
    }

    #[inline(always)]
    fn toggle(&mut self, cell: Cell, colour: Colour) {
        self.lines.toggle(cell, lines::stone(colour));
        self.empty.toggle(cell);
        self.hash ^= stone_key(cell, colour);
        if self.rule == Rule::Renju {
            self.board.set(cell.point(), (!self.empty.contains(cell)).then_some(colour));
        }
    }
}

fn stone_key(cell: Cell, colour: Colour) -> u64 {
    scramble((2 * cell.index() + colour as usize) as u64)
}

/// The SplitMix64 finaliser, in place of a table of random keys.
fn scramble(value: u64) -> u64 {
    let value = value.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let value = (value ^ value >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ value >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ value >> 31
}
