//! Iterative alpha-beta, as one thread runs it.

mod budget;
mod node;
mod order;
mod root;
#[cfg(feature = "tuning")]
mod survey;
mod transpositions;
mod tuning;

use std::sync::Arc;

pub use budget::{Budget, Limits, Stop};
use order::Memory;
pub use root::RootMove;
pub use transpositions::Transpositions;
pub use tuning::Tuning;

use crate::{
    network::{Accumulator, Network},
    position::{Cell, SearchBoard},
    quick_wins::Refuted,
    score::MAX_ESTIMATE,
};

const MAX_PLY: usize = 120;

/// What the search keeps for each ply of the line that it is on.
#[derive(Clone, Default)]
struct Frame {
    /// The best line found from here.
    line: Vec<Cell>,
    moves: Vec<(i32, Cell)>,
    killer: Option<Cell>,
}

pub struct Searcher<'a> {
    pub position: SearchBoard,
    pub budget: Budget,
    pub accumulator: Accumulator,
    pub refuted: Refuted,
    table: &'a Transpositions,
    tuning: Tuning,
    memory: Memory,
    frames: Vec<Frame>,
}

impl<'a> Searcher<'a> {
    pub fn new(
        position: SearchBoard,
        network: Arc<Network>,
        table: &'a Transpositions,
        tuning: Tuning,
        budget: Budget,
    ) -> Self {
        Self {
            accumulator: Accumulator::new(network, &position),
            position,
            budget,
            refuted: Refuted::default(),
            table,
            tuning,
            memory: Memory::default(),
            frames: vec![Frame::default(); MAX_PLY + 2],
        }
    }

    pub fn play(&mut self, cell: Cell) {
        self.budget.count();
        self.table.prefetch(self.position.hash_after(cell));
        self.position.play(cell);
    }

    pub fn undo(&mut self) {
        self.position.undo();
        self.accumulator.rewind(&self.position);
    }

    pub fn evaluate(&mut self) -> i32 {
        self.accumulator.evaluate(&self.position).clamp(-MAX_ESTIMATE, MAX_ESTIMATE)
    }
}
