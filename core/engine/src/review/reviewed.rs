//! The verdict on one move, in players' terms.

use serde::Serialize;
use wuzi_rules::{Colour, Foul, Move, Point, Verdict};

use super::{verdict, weigher::Weight};
use crate::{ForcedWin, Means, Proof, Query, Score, Slip, Tactic, position::Threat};

/// How much of its maker's chance a move gave away. Worse grades compare greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Grade {
    /// The engine knows none better.
    Best,
    /// Under 5 points in 100, or a slower win or a faster loss.
    Good,
    /// From 5 points. A foul, a missed win or an ignored threat is at least this.
    Inaccuracy,
    /// From 10 points.
    Mistake,
    /// From 15 points, or any move that lets in a forced win.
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
    /// The move that the engine prefers, if it is another one. In a lost position, it lasts longer.
    pub better: Option<Point>,
    /// The threat or win that it made.
    pub made: Option<Tactic>,
    /// The opponent's threat that the move did nothing about.
    pub ignored: Option<Tactic>,
    /// The mover's forced win, which the move let go.
    pub missed: Option<ForcedWin>,
    /// The opponent's forced win, which the move let in.
    pub allowed: Option<ForcedWin>,
    /// Whether it was made under an opening rule, and so is not graded.
    #[doc(hidden)]
    pub is_opening: bool,
    /// Why the move is forbidden, if it is.
    #[doc(hidden)]
    pub foul: Option<Foul>,
    /// Whether Black faced a four whose only block is forbidden.
    #[doc(hidden)]
    pub was_trapped: bool,
    /// For such a four: that block, and why it is forbidden.
    #[doc(hidden)]
    pub traps: Option<(Point, Foul)>,
    /// `missed` in full. It starts before the move.
    #[doc(hidden)]
    pub missed_proof: Option<Proof>,
    /// `allowed` in full. It starts after the move.
    #[doc(hidden)]
    pub allowed_proof: Option<Proof>,
    /// The kind of mistake, exactly when the grade is worse than good.
    #[doc(hidden)]
    pub slip: Option<Slip>,
    /// `chances` as scores, which tell a proof from an estimate.
    pub(super) scores: [Score; 2],
    /// Whether it blocked a four, as anyone would.
    pub(super) is_forced: bool,
}

/// The lines behind a verdict.
#[derive(Default)]
pub struct Wins {
    pub missed: Option<Proof>,
    pub allowed: Option<Proof>,
}

impl Reviewed {
    /// [`Reviewed::chances`] from Black's side.
    pub fn black_chances(&self) -> [f32; 2] {
        self.chances.map(|chance| if self.colour == Colour::Black { chance } else { 1.0 - chance })
    }

    pub(super) fn new(query: &Query, played: Move, weight: Weight, wins: Wins) -> Self {
        let next = query.after(played.point());
        let ending = verdict(query, played);
        let was_trapped = trap(query).is_some();
        let mut reviewed = Self {
            colour: query.turn,
            played,
            chances: [weight.before.chance(), weight.after.chance()],
            grade: Grade::Best,
            better: weight.better,
            made: played.point().and_then(|point| Tactic::made(query, point)),
            ignored: ignored(query, played).filter(|_| ending.is_none() && !was_trapped),
            missed: wins.missed.as_ref().map(|win| ForcedWin::of(query, win)),
            allowed: wins.allowed.as_ref().map(|win| ForcedWin::of(&next, win)),
            is_opening: false,
            foul: if let Some(Verdict::Forbidden(foul)) = ending { Some(foul) } else { None },
            was_trapped,
            traps: trap(&next).filter(|_| ending.is_none()),
            missed_proof: wins.missed,
            allowed_proof: wins.allowed,
            slip: None,
            scores: [weight.before, weight.after],
            is_forced: query.position().faces_four() && weight.better.is_none(),
        };
        reviewed.grade = reviewed.earned_grade(weight.is_loose);
        reviewed.slip = (reviewed.grade > Grade::Good).then(|| reviewed.kind_of_slip());
        reviewed
    }

    pub(super) fn cost(&self) -> f32 {
        self.chances[0] - self.chances[1]
    }

    /// Whether it turned a position that is not proved lost into one that is.
    pub(super) fn lets_win_in(&self) -> bool {
        self.scores[1].is_lost() && !self.scores[0].is_lost()
    }

    pub(super) fn lets_win_go(&self) -> bool {
        self.scores[0].is_won() && self.better.is_some()
    }

    fn earned_grade(&self, is_loose: bool) -> Grade {
        let is_careless = self.foul.is_some()
            || self.lets_win_go()
            || self.ignored.is_some() && self.better.is_some();
        match Grade::of_cost(self.cost()) {
            _ if self.lets_win_in() => Grade::Blunder,
            grade if is_careless => grade.max(Grade::Inaccuracy),
            _ if self.better.is_none() && self.ignored.is_none() && !is_loose => Grade::Best,
            grade => grade,
        }
    }

    fn kind_of_slip(&self) -> Slip {
        let by_fours =
            |win: &Option<Proof>| win.as_ref().is_some_and(|it| it.means == Means::Fours);
        match self.ignored {
            _ if self.foul.is_some() => Slip::Foul,
            _ if self.scores[0] == Score::win(1) => Slip::MissedFive,
            Some(Tactic::OpenThree) => Slip::IgnoredThree,
            Some(_) => Slip::IgnoredFour,
            None if by_fours(&self.missed_proof) => Slip::MissedFours,
            None if self.lets_win_go() => Slip::MissedThreats,
            None if self.allowed_proof.as_ref().is_some_and(|it| it.trap.is_some()) => {
                Slip::AllowedTrap
            }
            None if by_fours(&self.allowed_proof) => Slip::AllowedFours,
            None if self.lets_win_in() => Slip::AllowedThreats,
            None => Slip::Positional,
        }
    }
}

/// The threat on the board, if the move stops no part of it and does not force the opponent first.
fn ignored(query: &Query, played: Move) -> Option<Tactic> {
    let (mut position, them) = (query.position(), query.turn.other());
    let faced = Tactic::faced(&position)?;
    let Some(point) = played.point() else { return Some(faced) };
    let threat = if faced == Tactic::OpenThree { Threat::OpenFour } else { Threat::Five };
    let (before, is_answer) =
        (position.cells(them, threat), position.answers(point.into(), threat));
    position.play(point.into());
    let forces = faced == Tactic::OpenThree && position.faces_four();
    let stands =
        (position.cells(them, threat) & before).into_iter().any(|it| position.allows(them, it));
    (stands && !is_answer && !forces).then_some(faced)
}

/// The only block of the four that Black faces, if it is forbidden and Black has no five.
fn trap(query: &Query) -> Option<(Point, Foul)> {
    let position = query.position();
    let fives = position.cells(query.turn.other(), Threat::Five);
    let is_pressed = fives.len() == 1 && !position.has(query.turn, Threat::Five);
    let block = fives.first().filter(|_| is_pressed)?.point();
    match query.rule.judge(&query.board, block, query.turn)? {
        Verdict::Forbidden(foul) => Some((block, foul)),
        Verdict::Five => None,
    }
}
