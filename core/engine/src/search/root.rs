//! The top of the search: deeper and deeper, keeping the best few moves in order.

use std::cmp::Reverse;

use super::{Searcher, node::Request};
use crate::{
    network::RANK_PER_LOGIT,
    position::{Cell, CellSet},
    score::{INFINITE, PROVEN},
};

const MAX_DEPTH: u32 = 60;
const FIRST_WINDOW: i32 = 30;
/// After a proof, a little more depth often finds a shorter win or a longer defence.
const DEPTHS_AFTER_PROOF: u32 = 2;

#[derive(Clone, Debug)]
pub struct RootMove {
    pub cell: Cell,
    /// The latest exact score, with `liking` in it unless it is a proof.
    pub score: i32,
    /// What follows the move.
    pub line: Vec<Cell>,
    /// A whim for or against the move, which makes play vary.
    pub liking: i32,
    /// How many logits less promising it looked than the most promising move.
    pub gap: f32,
}

fn shifted(score: i32, by: i32) -> i32 {
    if score.abs() >= PROVEN { score } else { score + by }
}

impl RootMove {
    pub fn true_score(&self) -> i32 {
        shifted(self.score, -self.liking)
    }
}

impl Searcher<'_> {
    /// The moves, most promising first, each with the present estimate as its score.
    pub fn root_moves(&mut self, cells: CellSet, mut liking: impl FnMut() -> i32) -> Vec<RootMove> {
        let estimate = self.evaluate();
        let highest = self.rank(cells, 0, self.position.faces_three());
        let ranked = std::iter::from_fn(|| self.take_best(0));
        let moves = ranked.map(|(rank, cell)| {
            let (liking, gap) = (liking(), (highest - rank) as f32 / RANK_PER_LOGIT);
            RootMove { cell, score: estimate + liking, line: Vec::new(), liking, gap }
        });
        moves.collect()
    }

    /// Leaves the best `lines` moves at the front, and returns the depth that it finished.
    pub fn deepen(
        &mut self,
        moves: &mut [RootMove],
        lines: usize,
        mut report: impl FnMut(&[RootMove], u32, u64),
    ) -> u32 {
        let lines = lines.min(moves.len());
        let mut proven_depths = 0;
        for depth in 1..=MAX_DEPTH {
            for line in 0..lines {
                self.aspire(&mut moves[line..], depth);
                if self.budget.is_spent() {
                    moves[..lines].sort_by_key(|root| Reverse(root.score));
                    return depth - 1;
                }
            }
            moves[..lines].sort_by_key(|root| Reverse(root.score));
            report(&moves[..lines], depth, self.budget.nodes);
            proven_depths +=
                u32::from(moves[..lines].iter().all(|root| root.score.abs() >= PROVEN));
            if proven_depths > DEPTHS_AFTER_PROOF {
                return depth;
            }
        }
        MAX_DEPTH
    }

    /// Searches in a window around the last score, and widens it until the score falls inside.
    fn aspire(&mut self, moves: &mut [RootMove], depth: u32) {
        let (mut alpha, mut beta, mut window) = (-INFINITE, INFINITE, FIRST_WINDOW);
        if depth > 3 && moves[0].score.abs() < PROVEN {
            (alpha, beta) = (moves[0].score - window, moves[0].score + window);
        }
        loop {
            let request =
                Request { alpha, beta, depth: depth as f32, ply: 0, expects_cutoff: false };
            let score = self.search_root(moves, request);
            window *= 2;
            let is_proof = score.abs() >= PROVEN;
            if self.budget.is_spent() || (alpha < score && score < beta) {
                return;
            } else if score <= alpha {
                alpha = if is_proof { -INFINITE } else { score - window }.max(-INFINITE);
            } else {
                beta = if is_proof { INFINITE } else { score + window }.min(INFINITE);
            }
        }
    }

    fn search_root(&mut self, moves: &mut [RootMove], mut request: Request) -> i32 {
        let faces_three = self.position.faces_three();
        let mut best = -INFINITE;
        for index in 0..moves.len() {
            let RootMove { cell, liking, gap, .. } = moves[index];
            let depth = request.depth - self.cost(cell, faces_three);
            let reduction = (index > 0).then(|| self.reduction(request, true, index + 1, gap));
            let (alpha, beta) = (shifted(request.alpha, -liking), shifted(request.beta, -liking));
            let score = self.try_move(cell, Request { alpha, beta, ..request }, depth, reduction);
            let score = shifted(score, liking);
            if self.budget.is_spent() {
                break;
            }
            // A move that is proven lost gives way to any other, even one outside the window.
            let escapes = best <= -PROVEN && score > best;
            best = best.max(score);
            if score > request.alpha || escapes {
                moves[index].score = score;
                if score > request.alpha && score < request.beta || index > 0 {
                    moves[index].line.clone_from(&self.frames[1].line);
                }
                moves[..=index].rotate_right(1);
                request.alpha = request.alpha.max(score);
            }
            if score >= request.beta {
                break;
            }
        }
        best
    }
}
