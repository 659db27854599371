//! The top of the search in self-play, which wants every good move's score and has few nodes.

use std::cmp::Reverse;

use super::{RootMove, Searcher, node::Request};
use crate::score::{INFINITE, PROVEN};

const MAX_DEPTH: u32 = 30;
/// Further moves are tried only while all before them lose.
const MOVES_TRIED: usize = 10;
/// How far below the best a move may score and still get an exact score.
const MARGIN: i32 = 50;

impl Searcher<'_> {
    /// Deepens until `nodes` are spent. Leaves the moves that are about as good as the best at the
    /// front, in order, and returns how many they are.
    pub fn survey(&mut self, moves: &mut [RootMove], nodes: u64) -> usize {
        let enough = self.budget.nodes + nodes;
        let mut depth = 1;
        loop {
            let good = self.survey_at(moves, depth as f32);
            if self.budget.nodes >= enough || moves[0].score.abs() >= PROVEN || depth == MAX_DEPTH {
                return good;
            }
            depth += 1;
        }
    }

    fn survey_at(&mut self, moves: &mut [RootMove], depth: f32) -> usize {
        let floor = |best: i32| match best.abs() >= PROVEN {
            true => best,
            false => best - MARGIN - best.abs() / 8,
        };
        let faces_three = self.position.faces_three();
        let (mut best, mut good) = (-INFINITE, 0);
        for index in 0..moves.len() {
            if best >= PROVEN || (index >= MOVES_TRIED && best > -PROVEN) {
                break;
            }
            let RootMove { cell, gap, .. } = moves[index];
            let alpha = floor(best);
            let request = Request { alpha, beta: INFINITE, depth, ply: 0, expects_cutoff: false };
            let reduction = (index > 0).then(|| self.reduction(request, true, index + 1, gap));
            let depth = depth - self.cost(cell, faces_three);
            moves[index].score = self.try_move(cell, request, depth, reduction);
            if moves[index].score > alpha {
                best = best.max(moves[index].score);
                moves[good..=index].rotate_right(1);
                good += 1;
            }
        }
        moves[..good].sort_by_key(|root| Reverse(root.score));
        moves[..good].partition_point(|root| root.score >= floor(best))
    }
}
