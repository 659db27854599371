//! Finding puzzles in games. Only what the solver proves becomes one.

use wuzi_engine::{Defences, Limits, Means, Proof, Query, Solution, Solver, Stop, Tactic};
use wuzi_rules::Point;

use crate::{Check, Finding, Goal, Puzzle, grading};

/// With more ways out than this, a defence needs no thought.
const MAX_HOLDING: usize = 3;
/// Trying every reply takes this many times the nodes of one proof.
const DEFENCE_SHARES: u64 = 2;
/// A quick look takes one part in this many.
const GLANCE_PARTS: u64 = 4;

/// A solver with a budget. The same positions in the same order give the same puzzles.
pub struct Miner {
    solver: Solver,
    nodes: u64,
    stop: Stop,
}

impl Miner {
    /// `nodes` is the most for each proof.
    pub fn new(nodes: u64, stop: Stop) -> Self {
        Self { solver: Solver::new(), nodes, stop }
    }

    /// The side to move's win by threes and fours.
    pub fn prove(&mut self, position: &Query) -> Option<Proof> {
        let limits = Limits::nodes(self.nodes);
        self.solver.solve(position, Means::Threes, limits, &self.stop).into_proof()
    }

    /// Whether a quick look finds one.
    pub fn has_win(&mut self, position: &Query) -> bool {
        self.solver.wins(position, Means::Threes, self.glance(), &self.stop) == Some(true)
    }

    fn glance(&self) -> Limits {
        Limits::nodes(self.nodes / GLANCE_PARTS)
    }

    /// Whether a puzzle would refuse that move.
    pub(crate) fn spoils(&mut self, position: &Query, point: Point) -> bool {
        let limits = Limits::nodes(self.nodes);
        let quickly = self.solver.solve_move(position, point, Means::Threes, limits, &self.stop);
        matches!(quickly, Solution::NoWin)
            && matches!(Check::Wins(position.clone(), point).run(&self.stop), Finding::Wrong(_))
    }

    /// Whether the side to move is threatened, and no reply is proved to hold.
    pub(crate) fn is_lost(&mut self, position: &Query) -> bool {
        let defences = self.defences(position);
        defences.threat.proof().is_some()
            && defences.holding.is_empty()
            && defences.delaying.is_empty()
    }

    fn defences(&mut self, position: &Query) -> Defences {
        let limits = Limits::nodes(self.nodes.saturating_mul(DEFENCE_SHARES));
        self.solver.defences(position, Means::Threes, limits, &self.stop)
    }

    /// The puzzle of finding that win, and how many first moves a quick look finds for it. Plain
    /// fours count as one, since most can be put in before any win.
    pub fn win(&mut self, start: &Query, proof: &Proof) -> (Puzzle, usize) {
        let mut ways = 1;
        if proof.moves() > 2 {
            let winning =
                self.solver.winning_moves(start, Means::Threes, self.glance(), &self.stop).0;
            let is_other =
                |&at: &Point| at != proof.line[0] && Tactic::made(start, at) != Some(Tactic::Four);
            ways += winning.into_iter().filter(is_other).count();
        }
        let grade = grading::of_win(start, proof, ways);
        (Puzzle::new(start, Goal::Win, proof.line.clone(), grade), ways)
    }

    /// The puzzle of stopping the opponent, with the number of moves that their threat takes. There
    /// is one if the side to move has no win, a few moves hold, and all others are proved to lose
    /// or only to put the choice off.
    pub fn defence(&mut self, start: &Query) -> Option<(Puzzle, usize)> {
        let defences = self.defences(start);
        let (limits, stop) = (self.glance(), &self.stop);
        let (threat, &saving) = (defences.threat.proof()?, defences.holding.first()?);
        let mut wins = |position: &Query, means| self.solver.wins(position, means, limits, stop);
        let is_sound = defences.undecided.is_empty()
            && defences.holding.len() <= MAX_HOLDING
            && wins(start, Means::Threes) == Some(false)
            // A move that only puts off the end by a quiet threat is no defence to teach.
            && (defences.holding.iter())
                .all(|&point| wins(&start.after(Some(point)), Means::Threats) != Some(true));
        let grade = is_sound.then(|| grading::of_defence(start, threat, &defences))?;
        Some((Puzzle::new(start, Goal::Defend, vec![saving], grade), threat.moves()))
    }

    /// The puzzles of a game, given each of its positions: where a side first has a forced win, and
    /// the defence just before, if there was one.
    pub fn in_game(&mut self, positions: &[Query]) -> Vec<Puzzle> {
        let (mut puzzles, mut is_winning) = (Vec::new(), [false; 2]);
        for (place, position) in positions.iter().enumerate() {
            let proof = self.prove(position);
            let was_winning =
                std::mem::replace(&mut is_winning[position.turn as usize], proof.is_some());
            let Some(proof) = proof.filter(|_| !was_winning) else { continue };
            let before = place.checked_sub(1).map(|before| &positions[before]);
            puzzles.extend(before.and_then(|before| self.defence(before)).map(|found| found.0));
            puzzles.push(self.win(position, &proof).0);
        }
        puzzles
    }

    /// How many fours the loser makes along a line. They lengthen it, and teach little.
    pub fn counter_fours(start: &Query, line: &[Point]) -> usize {
        let replies = grading::tactics(start, line).into_iter().skip(1).step_by(2);
        replies.filter(|&tactic| grading::has_four(tactic)).count()
    }
}
