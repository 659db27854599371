//! What only a search can say about an attempt. It may take a second or two, so it is a value that
//! any thread can run.

use wuzi_engine::{
    Engine, Level, Limits, Line, Means, Proof, Query, Solution, Solver, Stop, Tactic,
};
use wuzi_rules::{Foul, Point};

use crate::grading::has_four;

/// Far more than any puzzle was proved with.
const PROOF: Limits = Limits::nodes(1_500_000);
/// For a win that begins with no three or four, which is seldom there and dear to rule out.
const QUIET_PROOF: Limits = Limits::nodes(200_000);
const SEARCH: Limits = Limits::nodes(100_000);
/// Of a longer win that a failed attack lets in, the first move tells a learner more than the rest.
const LONGEST_LOSS_SHOWN: usize = 5;

/// A question about a position, in which the player is to move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Check {
    /// Does that move win?
    Wins(Query, Point),
    /// Does that move stop the opponent?
    Holds(Query, Point),
    /// What does the opponent threaten?
    Threat(Query),
}

/// The answer to a [`Check`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Finding {
    /// The move, the toughest reply if one is called for, and a way on if more is to be done.
    Right(Vec<Point>),
    /// The move lets go of the attack, yet the search proves that it wins. With the best reply.
    Slow([Point; 2]),
    /// The move fails.
    Wrong(Refutation),
    /// The opponent's win, if the player passed.
    Threat(Vec<Point>),
}

/// Why a move fails.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refutation {
    /// The move, and the play that shows it up.
    pub line: Vec<Point>,
    /// What that comes to.
    pub flaw: Flaw,
}

/// What is wrong with an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    /// After the reply there is no forced win, or at least none could be found.
    Parried {
        /// Whether it is proved that there is none by threes and fours.
        is_proved: bool,
    },
    /// A lesson asks for unbroken threats, and the move wins only without them.
    Slow,
    /// The opponent wins, by that threat.
    Loses(Tactic),
    /// Black is caught on a forbidden point.
    Trapped(Foul),
    /// A lesson asks for one shape, and the move makes this.
    OtherShape(Option<Tactic>),
    /// A lesson asks for a forbidden point, and this is allowed, or is that other foul.
    OtherFoul(Option<Foul>),
    /// A lesson asks for the colour that wins.
    OtherColour,
}

impl Check {
    /// The same on every machine. After `stop`, the finding means nothing.
    pub fn run(&self, stop: &Stop) -> Finding {
        let mut judge = Judge { solver: Solver::new(), stop };
        match self {
            Self::Wins(position, point) => judge.attack(position, *point),
            Self::Holds(position, point) => judge.defence(position, *point),
            Self::Threat(position) => {
                Finding::Threat(judge.win(&position.after(None)).map_or(Vec::new(), |it| it.line))
            }
        }
    }
}

struct Judge<'a> {
    solver: Solver,
    stop: &'a Stop,
}

/// `moves` lead to the position in which the opponent has that proof.
fn loss(moves: &[Point], proof: &Proof) -> Finding {
    let flaw = proof.trap.map_or(Flaw::Loses(proof.decided_by), Flaw::Trapped);
    Finding::Wrong(Refutation { line: [moves, &proof.line].concat(), flaw })
}

impl Judge<'_> {
    fn win(&mut self, position: &Query) -> Option<Proof> {
        self.solver.solve(position, Means::Threes, PROOF, self.stop).into_proof()
    }

    fn best_line(&self, position: &Query) -> Option<Line> {
        let mut engine = Engine::new(Level::MIN.options(0));
        engine.analyse(position, SEARCH, self.stop, |_| {}).lines.into_iter().next()
    }

    fn attack(&mut self, position: &Query, point: Point) -> Finding {
        let is_proved =
            match self.solver.solve_move(position, point, Means::Threes, PROOF, self.stop) {
                Solution::Win(proof) => return Finding::Right(proof.line),
                solution => matches!(solution, Solution::NoWin),
            };
        let after = position.after(Some(point));
        match self.win(&after) {
            Some(proof) if proof.moves() > LONGEST_LOSS_SHOWN => {
                let flaw = Flaw::Parried { is_proved: true };
                return Finding::Wrong(Refutation { line: vec![point, proof.line[0]], flaw });
            }
            Some(proof) => return loss(&[point], &proof),
            None => {}
        }
        let quietly =
            self.solver.solve_move(position, point, Means::Threats, QUIET_PROOF, self.stop);
        if let Solution::Win(proof) = quietly {
            return Finding::Right(proof.line);
        }
        let reply = self.best_line(&after);
        if let Some(reply) = reply.as_ref().filter(|reply| reply.score.loses_in().is_some()) {
            return Finding::Slow([point, reply.first]);
        }
        // The search's reply is the more natural, so it is shown if it leaves no win.
        let reply = reply.map(|line| line.first);
        let holding = reply.filter(|&reply| self.win(&after.after(Some(reply))).is_none());
        let reply = holding
            .or_else(|| self.solver.toughest_defence(&after, Means::Threes, PROOF, self.stop))
            .or(reply);
        let line = [point].into_iter().chain(reply).collect();
        Finding::Wrong(Refutation { line, flaw: Flaw::Parried { is_proved } })
    }

    fn defence(&mut self, position: &Query, point: Point) -> Finding {
        let (made, after) = (Tactic::made(position, point), position.after(Some(point)));
        if made == Some(Tactic::Five) {
            return Finding::Right(vec![point]);
        } else if let Some(proof) = self.win(&after) {
            return loss(&[point], &proof);
        }
        // A four only borrows a move: once it is blocked, the threat may be back.
        let block = has_four(made)
            .then(|| self.solver.toughest_defence(&after, Means::Fours, PROOF, self.stop));
        let Some(block) = block.flatten() else { return Finding::Right(vec![point]) };
        let next = after.after(Some(block));
        let defences = self.solver.defences(&next, Means::Threes, PROOF, self.stop);
        if defences.threat.proof().is_none() || self.win(&next).is_some() {
            return Finding::Right(vec![point, block]);
        }
        let mut ways_on =
            defences.holding.iter().chain(&defences.delaying).chain(&defences.undecided);
        match (ways_on.next(), defences.losing.first()) {
            (Some(&saving), _) => Finding::Right(vec![point, block, saving]),
            (None, Some((tried, proof))) => loss(&[point, block, *tried], proof),
            (None, None) => {
                let threat = defences.threat.proof().map_or(Tactic::Five, |it| it.decided_by);
                Finding::Wrong(Refutation { line: vec![point, block], flaw: Flaw::Loses(threat) })
            }
        }
    }
}
