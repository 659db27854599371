//! The coach's solver: it proves or rules out a forced win, and never rests on an estimate.

mod defences;
mod fours;
mod graph;
mod known;
mod leads;
mod line;
mod options;
mod questions;
mod solution;
mod walker;
mod work;
mod zone;

use graph::{Finding, decide};
use known::{ANY_LENGTH, Known, Plies};
use line::Reader;
use questions::{points, prove, settle_each, solution, solve};
pub use solution::{Defences, Means, Proof, Solution};
use walker::Walker;
use work::Role;
use wuzi_rules::{Point, Verdict};

use crate::{
    Limits, Line, Query, Score, Stop,
    position::{Cell, Threat},
};

/// Shortening a line gets a quarter of the limit, within these bounds.
const POLISH_NODES: [u64; 2] = [100_000, 2_000_000];

/// Proves forced wins under every rule. It remembers its proofs from one question to the next.
///
/// A node is one stone played. The defender may always pass, and a board that already has a five
/// on it has no win for anyone.
#[derive(Default)]
pub struct Solver {
    known: Known,
    nodes: u64,
}

impl Solver {
    /// One that knows nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// How many nodes the last question took.
    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    /// Whether the side to move has a forced win, or nothing if that is not settled.
    pub fn wins(
        &mut self,
        query: &Query,
        means: Means,
        limits: Limits,
        stop: &Stop,
    ) -> Option<bool> {
        self.walk(query, limits, stop, Some(false), |walker, known| {
            match prove(walker, known, means) {
                Finding::Unknown => None,
                finding => Some(finding != Finding::Failed),
            }
        })
    }

    /// The first move of a win by threats, whose length may be far from the least.
    pub(crate) fn any_win(&mut self, query: &Query, limits: Limits, stop: &Stop) -> Option<Line> {
        let route = self.walk(query, limits, stop, None, |walker, known| {
            prove(walker, known, Means::Threats);
            known.route(&walker.position, Means::Threats)
        })?;
        let score = Score::win(route.plies.into());
        Some(Line { first: route.first.point(), rest: Vec::new(), score })
    }

    /// Whether the side to move is proved to have no win by threats in so few moves.
    pub(crate) fn needs_more_than(
        &mut self,
        query: &Query,
        moves: usize,
        limits: Limits,
        stop: &Stop,
    ) -> bool {
        let plies = (2 * moves).saturating_sub(1) as Plies;
        self.walk(query, limits, stop, false, |walker, known| {
            decide(walker, known, Role::Attacker, Means::Threats, plies) == Finding::Failed
        })
    }

    /// The forced win of the side to move.
    pub fn solve(&mut self, query: &Query, means: Means, limits: Limits, stop: &Stop) -> Solution {
        self.walk(query, limits, stop, Solution::NoWin, |walker, known| {
            solve(walker, known, query, means, polish_nodes(limits))
        })
    }

    /// The forced win that begins with that move.
    pub fn solve_move(
        &mut self,
        query: &Query,
        point: Point,
        means: Means,
        limits: Limits,
        stop: &Stop,
    ) -> Solution {
        if !query.board.size().contains(point) || query.board.get(point).is_some() {
            return Solution::NoWin;
        }
        let first = Cell::from(point);
        self.walk(query, limits, stop, Solution::NoWin, |walker, known| {
            match query.rule.judge(&query.board, point, query.turn) {
                Some(Verdict::Five) => return Solution::Win(Proof::new(query, vec![point], true)),
                Some(Verdict::Forbidden(_)) => return Solution::NoWin,
                None => {}
            }
            walker.after(first, |walker| {
                let finding = decide(walker, known, Role::Defender, means, ANY_LENGTH);
                solution(finding, || {
                    let mut reader = Reader { known, means };
                    let rest = walker.within(polish_nodes(limits), |it| reader.defend(it))?;
                    Some(Proof::new(query, points([first].into_iter().chain(rest)), false))
                })
            })
        })
    }

    /// Every first move that wins, and whether all the others are proved not to.
    pub fn winning_moves(
        &mut self,
        query: &Query,
        means: Means,
        limits: Limits,
        stop: &Stop,
    ) -> (Vec<Point>, bool) {
        self.walk(query, limits, stop, (Vec::new(), true), |walker, known| {
            let fives = walker.position.cells(query.turn, Threat::Five);
            let moves = walker.best_first(walker.position.empty().without(fives));
            let findings = settle_each(walker, known, &moves, Role::Defender, means, |_| false);
            let won = moves.iter().zip(&findings).filter(|(_, it)| matches!(it, Finding::Won(_)));
            let cells = fives.into_iter().chain(won.map(|(&cell, _)| cell));
            (cells.map(Cell::point).collect(), !findings.contains(&Finding::Unknown))
        })
    }

    /// What the opponent of the side to move threatens, and what each reply comes to.
    pub fn defences(
        &mut self,
        query: &Query,
        means: Means,
        limits: Limits,
        stop: &Stop,
    ) -> Defences {
        self.walk(query, limits, stop, Defences::of(Solution::NoWin), |walker, known| {
            defences::survey(walker, known, query, means, defences::Wanted::All)
        })
    }

    /// A reply that holds, or else one that may, or else the one that loses slowest. It is
    /// forbidden only if it is the one block of a four. With no threat there is none.
    pub fn toughest_defence(
        &mut self,
        query: &Query,
        means: Means,
        limits: Limits,
        stop: &Stop,
    ) -> Option<Point> {
        let Defences { threat, holding, delaying, undecided, losing } =
            self.walk(query, limits, stop, Defences::of(Solution::NoWin), |walker, known| {
                defences::survey(walker, known, query, means, defences::Wanted::One)
            });
        let losing = losing.into_iter().map(|(point, _)| point);
        let in_vain = threat.proof().and_then(|threat| threat.line.first().copied());
        holding.into_iter().chain(delaying).chain(undecided).chain(losing).chain(in_vain).next()
    }

    /// Gives `if_over` for a game that is already won.
    fn walk<T>(
        &mut self,
        query: &Query,
        limits: Limits,
        stop: &Stop,
        if_over: T,
        work: impl FnOnce(&mut Walker, &mut Known) -> T,
    ) -> T {
        self.nodes = 0;
        let judge = |(point, colour)| query.rule.judge(&query.board, point, colour);
        if query.board.stones().any(|stone| judge(stone) == Some(Verdict::Five)) {
            return if_over;
        }
        self.known.prepare(limits.nodes.unwrap_or(u64::MAX));
        let mut walker = Walker::new(query, limits, stop);
        let result = work(&mut walker, &mut self.known);
        self.nodes = walker.nodes();
        result
    }
}

fn polish_nodes(limits: Limits) -> u64 {
    (limits.nodes.unwrap_or(u64::MAX) / 4).clamp(POLISH_NODES[0], POLISH_NODES[1])
}
