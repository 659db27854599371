//! What a move was worth. The search estimates, and the solver overrules it wherever it has a proof.

use wuzi_rules::{Move, Point, Verdict};

use super::{Reviewed, reviewed::Wins, verdict};
use crate::{Engine, Limits, Line, Means, Proof, Query, Score, Solution, Solver, Stop};

/// What a question gets, in usual limits, when a verdict hangs on it.
const CLOSE_LOOK: u32 = 4;
/// How many of the search's favourites may be refuted before a position is left undecided.
const MAX_RESCUES: usize = 8;
/// A rescue that keeps less of a chance than this is searched again, for longer.
const SLIM_CHANCE: f32 = 0.2;
/// No forced win that the search finds comes near this.
const MAX_WIN_PLIES: usize = 120;

/// A move's worth to its maker.
#[derive(Clone, Copy)]
pub struct Weight {
    /// With the best move.
    pub before: Score,
    /// With the one played.
    pub after: Score,
    pub better: Option<Point>,
    /// In a decided game: whether another move seems to win sooner, or to lose later.
    pub is_loose: bool,
}

impl Weight {
    fn even(score: Score) -> Self {
        Self { before: score, after: score, better: None, is_loose: false }
    }
}

/// A move that is not proved to lose.
struct Rescue {
    line: Line,
    /// Whether the solver has tried to refute it. If not, it only keeps the position undecided.
    is_tested: bool,
}

impl Rescue {
    /// The weight of a move that was played instead, and scored `after`.
    fn against(&self, after: Score) -> Weight {
        let counts = self.is_tested || after.is_lost();
        Weight {
            before: if counts { self.line.score.max(after) } else { after },
            better: self.is_tested.then_some(self.line.first),
            ..Weight::even(after)
        }
    }
}

pub struct Weigher<'a> {
    engine: &'a mut Engine,
    solver: Solver,
    limits: Limits,
    stop: &'a Stop,
}

impl<'a> Weigher<'a> {
    pub fn new(engine: &'a mut Engine, limits: Limits, stop: &'a Stop) -> Self {
        Self { engine, solver: Solver::new(), limits, stop }
    }

    /// `later` is the opponent's score after the move, if that is known.
    pub fn weigh(
        &mut self,
        query: &Query,
        played: Move,
        later: Option<Score>,
        advice: Option<Point>,
    ) -> Weight {
        let after = match (verdict(query, played), later) {
            (Some(Verdict::Five), _) => return Weight::even(Score::win(1)),
            (Some(Verdict::Forbidden(_)), _) => -Score::win(1),
            (None, Some(later)) => later.a_move_earlier(),
            (None, None) => {
                let best = self.best(&query.after(played.point()), self.limits);
                best.map_or(Score::EVEN, |best| best.score).a_move_earlier()
            }
        };
        let Some(mut best) = self.best(query, self.limits) else { return Weight::even(after) };
        if best.score.is_won() {
            return self.with_win(query, played, &best, after);
        }
        if let Some(point) = advice.filter(|_| !best.score.is_lost()) {
            let advised = self.search(&query.clone().only([point]), self.limits);
            best = advised.filter(|advised| !advised.score.is_lost()).unwrap_or(best);
        }
        let is_better = |line: &Line| {
            Some(line.first) != played.point() && (line.score > after || played == Move::Pass)
        };
        // Nothing is called better than the move played until it has withstood the solver.
        let better = match after.is_lost() || is_better(&best) {
            true => self.rescue(query, played, best, after.is_lost()),
            false => None,
        };
        better.filter(|it| is_better(&it.line)).map_or(Weight::even(after), |it| it.against(after))
    }

    /// Brings a weight into line with a proof about the opponent's move before it.
    pub fn in_view_of(
        &mut self,
        earlier: Score,
        query: &Query,
        played: Move,
        weight: Weight,
    ) -> Weight {
        if let Some(plies) = earlier.wins_in().filter(|_| !weight.before.is_lost()) {
            return Weight::even(-Score::win(plies as usize - 1));
        } else if earlier.is_lost()
            && !weight.before.is_won()
            && let Some(win) = self.best(query, self.closely()).filter(|it| it.score.is_won())
        {
            return self.with_win(query, played, &win, weight.after);
        }
        weight
    }

    /// Finds the lines that show why a move has its weight.
    pub fn explain(&mut self, query: &Query, played: Move, mut weight: Weight) -> Reviewed {
        let (next, goes_on) = (query.after(played.point()), verdict(query, played).is_none());
        let mut wins = Wins::default();
        if weight.before.is_won() && weight.better.is_some() {
            wins.missed = self.win(query);
            let first = wins.missed.as_ref().and_then(|win| win.line.first().copied());
            weight.better = first.filter(|&first| Some(first) != played.point()).or(weight.better);
        }
        if weight.before.is_lost() {
            (weight.better, weight.is_loose) =
                self.longer_defence(query, played).unwrap_or_default();
        } else if weight.after.is_lost() && goes_on {
            wins.allowed = self.win(&next);
        }
        Reviewed::new(query, played, weight, wins)
    }

    fn closely(&self) -> Limits {
        self.limits.times(CLOSE_LOOK)
    }

    fn search(&mut self, query: &Query, limits: Limits) -> Option<Line> {
        self.engine.analyse(query, limits, self.stop, |_| {}).lines.into_iter().next()
    }

    /// The solver's win, or else the search's choice.
    fn best(&mut self, query: &Query, limits: Limits) -> Option<Line> {
        let won = self.solver.any_win(query, limits.divided(2), self.stop);
        won.or_else(|| self.search(query, limits))
    }

    /// A slower win is as good as a faster one, unless that was five in a row.
    fn with_win(&mut self, query: &Query, played: Move, win: &Line, after: Score) -> Weight {
        let keeps = match played.point() {
            Some(point) if point == win.first => return Weight::even(win.score),
            _ if after.is_won() => Some(after),
            Some(point) if !after.is_lost() => self.kept_win(query, point),
            _ => None,
        };
        match keeps {
            Some(after) if win.score != Score::win(1) => {
                Weight { is_loose: after < win.score, ..Weight::even(after) }
            }
            _ => Weight {
                before: win.score,
                better: Some(win.first),
                ..Weight::even(keeps.unwrap_or(after))
            },
        }
    }

    /// The score of a move, if a closer look shows that it wins too.
    fn kept_win(&mut self, query: &Query, point: Point) -> Option<Score> {
        match self.solver.solve_move(query, point, Means::Threats, self.closely(), self.stop) {
            Solution::Win(proof) => Some(Score::win(2 * proof.moves() - 1)),
            _ => {
                let reply = self.search(&query.after(Some(point)), self.closely())?;
                Some(reply.score.a_move_earlier()).filter(|score| score.is_won())
            }
        }
    }

    /// The best move, other than the one played, that is not proved to lose.
    fn rescue(
        &mut self,
        query: &Query,
        played: Move,
        mut best: Line,
        is_vital: bool,
    ) -> Option<Rescue> {
        let mut left: Option<Vec<Point>> = None;
        for _ in 0..MAX_RESCUES {
            if best.score.is_lost() {
                return None;
            } else if Some(best.first) != played.point() && !self.loses(query, &best, is_vital) {
                return Some(Rescue { line: best, is_tested: true });
            }
            let left = left.get_or_insert_with(|| self.unrefuted(query));
            left.retain(|&point| point != best.first && Some(point) != played.point());
            best = self.search(&query.clone().only(left.iter().copied()), self.limits)?;
        }
        (!best.score.is_lost()).then_some(Rescue { line: best, is_tested: false })
    }

    fn loses(&mut self, query: &Query, line: &Line, is_vital: bool) -> bool {
        let next = query.after(Some(line.first));
        match is_vital && line.score.chance() < SLIM_CHANCE {
            true => self.best(&next, self.closely()).is_some_and(|reply| reply.score.is_won()),
            false => self.solver.any_win(&next, self.limits.divided(2), self.stop).is_some(),
        }
    }

    /// The moves that the solver cannot rule out.
    fn unrefuted(&mut self, query: &Query) -> Vec<Point> {
        let found = self.solver.defences(query, Means::Threats, self.closely(), self.stop);
        match found.threat {
            Solution::Win(_) => [found.holding, found.delaying, found.undecided].concat(),
            _ => query.position().near().into_iter().map(|cell| cell.point()).collect(),
        }
    }

    /// In a lost position: a move that is proved to last longer than the one played, and whether
    /// one at least seems to.
    fn longer_defence(&mut self, query: &Query, played: Move) -> Option<(Option<Point>, bool)> {
        let limits = self.limits.divided(2);
        let longest = self.solver.toughest_defence(query, Means::Threats, limits, self.stop)?;
        if Some(longest) == played.point() || verdict(query, Move::Place(longest)).is_some() {
            return None;
        }
        let mut lasts = |next: &Query| {
            self.solver.solve(next, Means::Threats, limits, self.stop).proof().map(Proof::moves)
        };
        // Against a four that cannot be blocked, every move is as good as any other.
        let lasted = match verdict(query, played) {
            Some(_) => 1,
            None => lasts(&query.after(played.point()))?,
        };
        let next = query.after(Some(longest));
        let seems_longer = lasts(&next).is_none_or(|moves| moves > lasted);
        let is_longer =
            seems_longer && self.solver.needs_more_than(&next, lasted, limits, self.stop);
        Some((is_longer.then_some(longest), seems_longer))
    }

    /// A proved win, played out against the longest defence. The search leads through quiet moves.
    fn win(&mut self, start: &Query) -> Option<Proof> {
        let (mut query, mut line) = (start.clone(), Vec::new());
        while line.len() < MAX_WIN_PLIES {
            match self.solver.solve(&query, Means::Threats, self.closely(), self.stop) {
                Solution::Win(proof) if line.is_empty() => return Some(proof),
                Solution::Win(proof) => {
                    return Some(Proof::new(start, [line, proof.line].concat(), false));
                }
                _ => {}
            }
            let attack = self.search(&query, self.closely()).filter(|it| it.score.is_won())?.first;
            let attacked = query.after(Some(attack));
            let defence = self.search(&attacked, self.limits)?.first;
            line.extend([attack, defence]);
            query = attacked.after(Some(defence));
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const RESCUED: Score = Score(50);

    fn weigh(is_tested: bool, after: Score) -> (Score, Option<Point>) {
        let line = Line { first: "h8".parse().unwrap(), rest: Vec::new(), score: RESCUED };
        let weight = Rescue { line, is_tested }.against(after);
        (weight.before, weight.better)
    }

    #[test]
    fn only_a_move_that_has_withstood_the_solver_is_named_as_better() {
        let (worse, lost) = (Score(-50), -Score::win(4));
        assert_eq!(weigh(true, worse), (RESCUED, "h8".parse().ok()));
        assert_eq!(weigh(false, worse), (worse, None));
        assert_eq!(weigh(false, lost), (RESCUED, None));
    }
}
