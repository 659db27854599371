//! Grades each move of a game by the chance of winning that it gave away.

use serde::Serialize;
use wuzi_rules::{Colour, Move, Point, Verdict};

use crate::{Engine, ForcedWin, Limits, Line, Query, Score, Stop, Tactic};

/// A side that ends below this has lost, even if the game stopped short of five.
const LOST_CHANCE: f32 = 0.05;

/// How much of its maker's chance a move gave away. Worse grades compare greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Grade {
    /// The engine knows none better.
    Best,
    /// Under 5 points in 100.
    Good,
    /// From 5 points.
    Inaccuracy,
    /// From 10 points.
    Mistake,
    /// From 15 points.
    Blunder,
}

impl Grade {
    fn of_cost(cost: f32) -> Self {
        let steps = [(0.15, Self::Blunder), (0.10, Self::Mistake), (0.05, Self::Inaccuracy)];
        steps.into_iter().find(|(least, _)| cost >= *least).map_or(Self::Good, |(_, grade)| grade)
    }
}

/// The verdict on one move.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Reviewed {
    /// Whose move it was.
    pub colour: Colour,
    /// The move.
    pub played: Move,
    /// The mover's chance of winning before the move and after it.
    pub chances: [f32; 2],
    /// How much it gave away.
    pub grade: Grade,
    /// The move that the engine prefers, if it is another one.
    pub better: Option<Point>,
    /// The threat or win that it made.
    pub made: Option<Tactic>,
    /// The opponent's threat that the move left standing, though it could have been stopped.
    pub ignored: Option<Tactic>,
    /// The mover's forced win, which the move let go.
    pub missed: Option<ForcedWin>,
    /// The opponent's forced win, which the move let in.
    pub allowed: Option<ForcedWin>,
}

impl Reviewed {
    /// [`Reviewed::chances`] from Black's side.
    pub fn black_chances(&self) -> [f32; 2] {
        self.chances.map(|chance| if self.colour == Colour::Black { chance } else { 1.0 - chance })
    }
}

/// The verdicts on a game.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Review {
    /// In the order played, up to the move that ended the game.
    pub moves: Vec<Reviewed>,
}

impl Review {
    /// The place in `moves` of the loser's costliest move that was never made good.
    pub fn losing_move(&self) -> Option<usize> {
        let chance = |reviewed: &Reviewed, colour| {
            if reviewed.colour == colour { reviewed.chances[1] } else { 1.0 - reviewed.chances[1] }
        };
        let last = self.moves.last()?;
        let loser = [Colour::Black, Colour::White]
            .into_iter()
            .find(|&colour| chance(last, colour) < LOST_CHANCE)?;
        let is_for_good = |&(place, reviewed): &(usize, &Reviewed)| {
            let ceiling = reviewed.chances[0].min(0.5);
            reviewed.colour == loser
                && reviewed.grade > Grade::Good
                && self.moves[place..].iter().all(|later| chance(later, loser) < ceiling)
        };
        let cost = |reviewed: &Reviewed| reviewed.chances[0] - reviewed.chances[1];
        let costliest = self
            .moves
            .iter()
            .enumerate()
            .filter(is_for_good)
            .max_by(|a, b| cost(a.1).total_cmp(&cost(b.1)));
        costliest.map(|(place, _)| place)
    }
}

impl Engine {
    /// Reviews each move in the position that it was made in, up to the one that ends the game,
    /// and returns nothing if it is stopped.
    ///
    /// `advise` is called before each position with how many are done and how many there are. It
    /// may name the move to take as the best there.
    pub fn review(
        &mut self,
        moves: &[(Query, Move)],
        limits: Limits,
        stop: &Stop,
        mut advise: impl FnMut(&Query, usize, usize) -> Option<Point>,
    ) -> Option<Review> {
        let is_placeable = |(query, played): &&(Query, Move)| {
            played.point().is_none_or(|point| {
                query.board.size().contains(point) && query.board.get(point).is_none()
            })
        };
        let verdict = |(query, played): &(Query, Move)| {
            query.rule.judge(&query.board, played.point()?, query.turn)
        };
        let moves = &moves[..moves.iter().take_while(is_placeable).count()];
        let moves = &moves[..moves
            .iter()
            .position(|played| verdict(played).is_some())
            .map_or(moves.len(), |end| end + 1)];

        // From the end, so that what the search learns of later positions helps with earlier ones.
        let mut reviewed = Vec::new();
        let mut later: Option<(&Query, Score)> = None;
        for (done, step @ (query, played)) in moves.iter().rev().enumerate() {
            let next = query.after(played.point());
            let after = match (verdict(step), later) {
                (Some(Verdict::Five), _) => Score::win(1),
                (Some(Verdict::Forbidden(_)), _) => -Score::win(1),
                (None, Some((known, score)))
                    if (&known.board, known.turn) == (&next.board, next.turn) =>
                {
                    score.a_move_earlier()
                }
                (None, _) => self.analyse(&next, limits, stop, |_| {}).score().a_move_earlier(),
            };
            let advice = advise(query, done, moves.len());
            let mut best = self.analyse(query, limits, stop, |_| {}).lines.into_iter().next();
            if let Some(point) =
                advice.filter(|_| best.as_ref().is_some_and(|best| best.score.wins_in().is_none()))
            {
                best = self
                    .analyse(&query.clone().only([point]), limits, stop, |_| {})
                    .lines
                    .pop()
                    .or(best);
            }
            let (graded, before) = self.grade(query, *played, best, after, limits, stop);
            if stop.is_raised() {
                return None;
            }
            reviewed.push(graded);
            later = Some((query, before));
        }
        reviewed.reverse();
        Some(Review { moves: reviewed })
    }

    /// Also returns the score of the position before the move.
    fn grade(
        &mut self,
        query: &Query,
        played: Move,
        best: Option<Line>,
        after: Score,
        limits: Limits,
        stop: &Stop,
    ) -> (Reviewed, Score) {
        let is_proven_win = |score: Score| score.wins_in().is_some();
        let is_played = |best: &Line| Some(best.first) == played.point();
        // A proof outweighs an estimate, which may only have run out of time.
        let after = match &best {
            Some(best) if is_played(best) && is_proven_win(best.score) => best.score,
            _ => after,
        };
        // A slower win is as good as a faster one, unless that was five in a row.
        let is_better =
            |score: Score| score > after && (!is_proven_win(after) || score == Score::win(1));
        let better =
            best.filter(|best| !is_played(best) && (is_better(best.score) || played == Move::Pass));
        let before = better.as_ref().map_or(after, |better| better.score.max(after));
        let chances = [before.chance(), after.chance()];
        let (mut position, next) = (query.position(), query.after(played.point()));

        let misses = is_proven_win(before) && is_better(before);
        let allows = is_proven_win(-after) && !is_proven_win(-before);
        let wins_at_once = next.position().quick_win().is_some_and(|win| win.plies <= 3);
        let grade = match Grade::of_cost(chances[0] - chances[1]) {
            _ if better.is_none() => Grade::Best,
            grade if misses || allows => grade.max(Grade::Inaccuracy),
            grade => grade,
        };
        let reviewed = Reviewed {
            colour: query.turn,
            played,
            chances,
            grade,
            better: better.as_ref().map(|better| better.first),
            made: played
                .point()
                .and_then(|point| Tactic::made_at(&mut position, point))
                .filter(|_| after > -Score::win(1)),
            ignored: Tactic::faced(&position).filter(|_| wins_at_once && allows),
            missed: misses.then(|| self.play_out(query, limits, stop)).flatten(),
            allowed: (allows && after > -Score::win(1))
                .then(|| self.play_out(&next, limits, stop))
                .flatten(),
        };
        (reviewed, before)
    }
}
