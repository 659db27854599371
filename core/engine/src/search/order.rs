//! Which move to try next: the network's ranking, nudged by what has worked in this search.

use wuzi_rules::Colour;

use super::Searcher;
use crate::{
    network::RANK_PER_LOGIT,
    position::{CELLS, Cell, CellSet},
};

const MAX_HISTORY: i32 = 1024;

/// How often a cell has been the best move, for each colour, with and without a three to face.
pub struct Memory(Box<[[i16; CELLS]; 4]>);

impl Default for Memory {
    fn default() -> Self {
        Self(Box::new([[0; CELLS]; 4]))
    }
}

impl Memory {
    fn of(&mut self, colour: Colour, faces_three: bool) -> &mut [i16; CELLS] {
        &mut self.0[2 * colour as usize + usize::from(faces_three)]
    }
}

impl Searcher<'_> {
    /// Ranks `cells` into the frame of `ply`, and returns the highest rank.
    pub(super) fn rank(&mut self, cells: CellSet, ply: usize, faces_three: bool) -> i32 {
        let frame = &mut self.frames[ply];
        frame.moves.clear();
        self.accumulator.rank(&self.position, cells, &mut frame.moves);
        let history = self.memory.of(self.position.turn(), faces_three);
        let weight = (self.tuning.history_weight * RANK_PER_LOGIT) as i32;
        let killer_bonus = (self.tuning.killer_bonus * RANK_PER_LOGIT) as i32;
        let mut highest = i32::MIN;
        for (rank, cell) in &mut frame.moves {
            *rank += i32::from(history[cell.index()]) * weight / MAX_HISTORY;
            *rank += if frame.killer == Some(*cell) { killer_bonus } else { 0 };
            highest = highest.max(*rank);
        }
        highest
    }

    /// Takes the best of the ranked moves. Most nodes want only a few, so nothing is sorted.
    pub(super) fn take_best(&mut self, ply: usize) -> Option<(i32, Cell)> {
        let moves = &mut self.frames[ply].moves;
        let keys = moves.iter().zip(0..).map(|((rank, _), index)| rank * CELLS as i32 + index);
        let index = keys.max()?.rem_euclid(CELLS as i32);
        Some(moves.swap_remove(index as usize))
    }

    pub(super) fn reward(&mut self, best: Cell, tried: CellSet, depth: f32, ply: usize) {
        let (us, faces_three) = (self.position.turn(), self.position.faces_three());
        if !faces_three {
            self.frames[ply].killer = Some(best);
        }
        let history = self.memory.of(us, faces_three);
        let bonus = (20.0 + 30.0 * depth).min(400.0) as i32;
        for cell in tried {
            let old = i32::from(history[cell.index()]);
            let change = if cell == best { bonus } else { -bonus };
            history[cell.index()] = (old + change - old * bonus / MAX_HISTORY) as i16;
        }
    }
}
