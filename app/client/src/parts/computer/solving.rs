//! Questions for the solver, and its answers.

use wuzi_engine::{Defences, Limits, Means, Query, Solution, Solver, Stop};
use wuzi_rules::Point;

/// A few seconds at most, and enough for nearly every composed problem.
pub const SOLVE_NODES: u64 = 2_000_000;

/// Something to prove about a position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SolveTask {
    /// The position.
    pub query: Query,
    /// What the attacker may play.
    pub means: Means,
    /// What is asked.
    pub question: Question,
    /// The most positions to visit.
    pub nodes: u64,
}

/// What is asked on behalf of the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    /// Is there a forced win?
    Win,
    /// Does this move win?
    Move(Point),
    /// What is threatened, and what stops it?
    Defences,
}

/// What the solver found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    /// To [`Question::Win`] or [`Question::Move`].
    Solution(Solution),
    /// To [`Question::Defences`].
    Defences(Defences),
}

impl SolveTask {
    pub(super) fn answer(&self, stop: &Stop) -> Answer {
        let (query, means, limits) = (&self.query, self.means, Limits::nodes(self.nodes));
        let mut solver = Solver::new();
        match self.question {
            Question::Win => Answer::Solution(solver.solve(query, means, limits, stop)),
            Question::Move(point) => {
                Answer::Solution(solver.solve_move(query, point, means, limits, stop))
            }
            Question::Defences => Answer::Defences(solver.defences(query, means, limits, stop)),
        }
    }
}
