//! The board that a proof is walked on, and what the walk may cost.

use std::time::Instant;

use crate::{
    Limits, Query, Stop,
    network::{Accumulator, Network},
    position::{Cell, CellSet, SearchBoard},
    search::Budget,
};

pub struct Walker {
    pub position: SearchBoard,
    accumulator: Accumulator,
    budget: Budget,
    /// The count of nodes at which the work in hand is given up.
    cap: u64,
}

impl Walker {
    pub fn new(query: &Query, limits: Limits, stop: &Stop) -> Self {
        let position = query.position();
        Self {
            accumulator: Accumulator::new(Network::built_in(), &position),
            position,
            budget: Budget::new(limits, Instant::now(), stop.clone()),
            cap: limits.nodes.unwrap_or(u64::MAX),
        }
    }

    pub fn nodes(&self) -> u64 {
        self.budget.nodes
    }

    pub fn nodes_left(&self) -> u64 {
        self.cap.saturating_sub(self.budget.nodes)
    }

    pub fn is_spent(&self) -> bool {
        self.budget.is_spent() || self.budget.nodes >= self.cap
    }

    /// Does some work with no more than that many of the nodes that are left.
    pub fn within<T>(&mut self, nodes: u64, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.cap;
        self.cap = outer.min(self.budget.nodes.saturating_add(nodes));
        let result = work(self);
        self.cap = outer;
        result
    }

    #[inline(always)]
    pub fn play(&mut self, cell: Cell) {
        self.budget.count();
        self.position.play(cell);
    }

    #[inline(always)]
    pub fn undo(&mut self) {
        self.position.undo();
        self.accumulator.rewind(&self.position);
    }

    pub fn after<T>(&mut self, cell: Cell, work: impl FnOnce(&mut Self) -> T) -> T {
        self.play(cell);
        let result = work(self);
        self.undo();
        result
    }

    pub fn after_pass<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        self.position.pass();
        let result = work(self);
        self.position.pass();
        result
    }

    /// The network's score for the side to move.
    pub fn estimate(&mut self) -> i32 {
        self.accumulator.evaluate(&self.position)
    }

    /// The legal moves among `cells` with the network's liking for each, the best first.
    pub fn ranked(&mut self, cells: CellSet) -> Vec<(i32, Cell)> {
        self.accumulator.best_first(&self.position, cells)
    }

    pub fn best_first(&mut self, cells: CellSet) -> Vec<Cell> {
        self.ranked(cells).into_iter().map(|(_, cell)| cell).collect()
    }
}
