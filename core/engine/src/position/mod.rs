//! A position that knows, for every empty point, what a stone of either colour would threaten.

mod cell;
pub mod lines;
mod shape;
mod tactics;
#[cfg(test)]
mod tests;
mod threat;

use std::sync::LazyLock;

pub use cell::{CELLS, Cell, CellSet};
use lines::Lines;
pub use shape::{Shape, Shapes};
pub use tactics::Win;
use threat::{Star, Threats};
pub use threat::{THREATS, Threat};
use wuzi_rules::{Board, Colour, Rule, Size, Verdict};

const COLOURS: [Colour; 2] = [Colour::Black, Colour::White];
/// A stone changes its own cell and ten more on each of four lines. Rounded up to a power of two.
const MAX_CHANGES: usize = 64;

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
    changes: [(Cell, Star); MAX_CHANGES],
    change_count: usize,
    near: CellSet,
}

#[derive(Clone)]
pub struct SearchBoard {
    rule: Rule,
    shapes: &'static Shapes,
    threats: Threats,
    lines: Lines,
    /// Kept up to date only under Renju, whose fouls the rules crate decides.
    board: Board,
    stars: [Star; CELLS],
    by_threat: [[CellSet; THREATS]; 2],
    counts: [[i16; THREATS]; 2],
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
            shapes: Shapes::under(rule),
            threats: Threats::under(rule),
            lines: Lines::new(size),
            board: Board::new(size),
            stars: [Star::default(); CELLS],
            by_threat: Default::default(),
            counts: Default::default(),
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

    #[cfg(feature = "tuning")]
    pub fn lines(&self) -> &Lines {
        &self.lines
    }

    pub fn stones(&self) -> &[(Cell, Colour)] {
        &self.stones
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

    pub fn shapes(&self, colour: Colour, cell: Cell) -> [Shape; 4] {
        self.stars[cell.index()].shapes(colour)
    }

    #[inline(always)]
    pub fn threat(&self, colour: Colour, cell: Cell) -> Threat {
        self.threats.of(self.stars[cell.index()], colour)
    }

    /// Not for `Threat::None`, whose cells are not tracked.
    pub fn has(&self, colour: Colour, threat: Threat) -> bool {
        self.counts[colour as usize][threat as usize] > 0
    }

    pub fn cells(&self, colour: Colour, threat: Threat) -> CellSet {
        self.by_threat[colour as usize][threat as usize]
    }

    pub fn has_any_from(&self, colour: Colour, least: Threat) -> bool {
        self.counts[colour as usize][least as usize..].iter().sum::<i16>() > 0
    }

    pub fn cells_from(&self, colour: Colour, least: Threat) -> CellSet {
        let sets = &self.by_threat[colour as usize][least as usize..];
        sets.iter().fold(CellSet::default(), |all, &set| all | set)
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
            let changes = [Default::default(); MAX_CHANGES];
            self.undo.push(Undo { changes, change_count: 0, near: self.near });
        }
        self.stones.push((cell, self.turn));
        self.toggle(cell, self.turn);
        self.turn = self.turn.other();

        let undo = &mut self.undo[ply];
        undo.near = self.near;
        self.near = self.near | NEIGHBOURS[cell.index()];
        undo.changes[0] = (cell, std::mem::take(&mut self.stars[cell.index()]));
        let mut count = 1;
        let Shapes { reach, by_key } = self.shapes;
        for direction in 0..4 {
            let line = self.lines.through(cell, direction);
            for steps in line.empties(*reach) {
                let other = cell.step(direction, steps);
                let old = self.stars[other.index()];
                let new = old.with(direction, by_key[line.moved(steps).key(*reach)]);
                self.stars[other.index()] = new;
                // Always written and only sometimes kept: a branch here is often mispredicted.
                undo.changes[count % MAX_CHANGES] = (other, old);
                count += usize::from(new != old);
            }
        }
        undo.change_count = count;
        for change in 0..count {
            let (other, old) = self.undo[ply].changes[change % MAX_CHANGES];
            self.refile(other, old, self.stars[other.index()]);
        }
    }

    pub fn undo(&mut self) {
        let Some((cell, colour)) = self.stones.pop() else { return };
        let ply = self.stones.len();
        self.toggle(cell, colour);
        self.turn = colour;
        self.near = self.undo[ply].near;
        for change in 0..self.undo[ply].change_count {
            let (other, old) = self.undo[ply].changes[change % MAX_CHANGES];
            let new = std::mem::replace(&mut self.stars[other.index()], old);
            self.refile(other, new, old);
        }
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

    #[inline(always)]
    fn refile(&mut self, cell: Cell, old: Star, new: Star) {
        for colour in COLOURS {
            let (old, new) = (self.threats.of(old, colour), self.threats.of(new, colour));
            if old != new {
                for (threat, change) in [(old, -1), (new, 1)] {
                    self.by_threat[colour as usize][threat as usize].toggle(cell);
                    self.counts[colour as usize][threat as usize] += change;
                }
            }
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
