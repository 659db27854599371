//! One go at a puzzle or an exercise, move by move.

use serde::{Deserialize, Serialize};
use wuzi_engine::{Query, Tactic};
use wuzi_rules::{Colour, Foul, Point, Verdict};

use crate::{Check, Finding, Flaw, Goal, Puzzle, Refutation};

/// Swap2 begins with this many stones.
const OPENING_STONES: usize = 3;

/// What the player is asked to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ask {
    /// Win, in any way.
    Win,
    /// Win by unbroken threats.
    Force,
    /// The same, beginning with that shape.
    WinBy(Tactic),
    /// Leave the opponent no win by threes and fours.
    Defend,
    /// Make that shape with one stone.
    Make(Tactic),
    /// Point at where Black would commit that foul.
    FindFoul(Foul),
    /// Set out the first stones of Swap2.
    SetOut,
    /// Take a colour. This is the one that wins.
    TakeColour(Colour),
}

/// How an attempt stands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stage {
    /// The player is to move.
    Choosing,
    /// That move awaits its [`Check`].
    Checking(Point),
    /// The last move was wrong, and is still on the board.
    Refuted(Refutation),
    /// It is done.
    Solved,
    /// The solution awaits its [`Check`].
    Revealing,
    /// The player gave up, and is shown the rest of the solution.
    Revealed(Vec<Point>),
}

/// Help with the next move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Hint {
    /// What it makes, if anything.
    Shape(Option<Tactic>),
    /// What it must stop, once that has been found.
    Threat(Option<Vec<Point>>),
    /// Where it is.
    Point(Point),
}

/// How well an attempt went, the best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    /// With no help and no wrong move.
    Solved,
    /// With a hint that did not give the move away.
    Helped,
    /// With a wrong move, or after a move was given away.
    Failed,
}

/// A position, what is asked in it, and what the player has done so far.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Attempt {
    start: Query,
    ask: Ask,
    solution: Vec<Point>,
    /// Both sides' moves so far, less a wrong one.
    played: Vec<Point>,
    /// A way on from there.
    plan: Vec<Point>,
    stage: Stage,
    hint: Option<Hint>,
    /// A forbidden point that was just chosen, which costs nothing.
    refused: Option<(Point, Foul)>,
    outcome: Outcome,
}

impl From<&Puzzle> for Attempt {
    fn from(puzzle: &Puzzle) -> Self {
        let ask = if puzzle.goal == Goal::Win { Ask::Win } else { Ask::Defend };
        Self::new(puzzle.start(), ask, puzzle.line.clone())
    }
}

impl Attempt {
    /// `solution` need only begin one.
    pub(crate) fn new(start: Query, ask: Ask, solution: Vec<Point>) -> Self {
        Self {
            start,
            ask,
            plan: solution.clone(),
            solution,
            played: Vec::new(),
            stage: Stage::Choosing,
            hint: None,
            refused: None,
            outcome: Outcome::Solved,
        }
    }

    /// The position before any move.
    pub fn start(&self) -> &Query {
        &self.start
    }

    /// What is asked.
    pub fn ask(&self) -> Ask {
        self.ask
    }

    /// Both sides' right moves so far. The last may be a foul that Black is forced to, or the
    /// forbidden point that was to be found.
    pub fn played(&self) -> &[Point] {
        &self.played
    }

    /// The position after them.
    pub fn position(&self) -> Query {
        self.played.iter().fold(self.start.clone(), |position, &at| position.after(Some(at)))
    }

    /// How it stands.
    pub fn stage(&self) -> &Stage {
        &self.stage
    }

    /// The help given with this move.
    pub fn hint(&self) -> Option<&Hint> {
        self.hint.as_ref()
    }

    /// A forbidden point that was just chosen.
    pub fn refused(&self) -> Option<(Point, Foul)> {
        self.refused
    }

    /// How it went, as soon as that can no longer change.
    pub fn outcome(&self) -> Option<Outcome> {
        (self.stage == Stage::Solved || self.outcome == Outcome::Failed).then_some(self.outcome)
    }

    /// Whether the player can still move, now or after taking a wrong move back.
    pub fn is_open(&self) -> bool {
        matches!(self.stage, Stage::Choosing | Stage::Refuted(_))
    }

    /// Whether more help is to be had.
    pub fn has_hint(&self) -> bool {
        let has_move = !matches!(self.ask, Ask::TakeColour(_)) && !self.plan.is_empty();
        self.is_open() && has_move && !matches!(self.hint, Some(Hint::Point(_)))
    }

    /// Plays a move, in place of a wrong one that is on the board. The same again is only taken back.
    pub fn play(&mut self, point: Point) {
        if matches!(&self.stage, Stage::Refuted(wrong) if wrong.line.first() == Some(&point)) {
            return self.retry();
        }
        self.retry();
        let position = self.position();
        let Query { board, rule, turn, .. } = &position;
        if self.stage != Stage::Choosing || !board.empty_points().any(|empty| empty == point) {
            return;
        }
        let foul = match rule.judge(board, point, *turn) {
            Some(Verdict::Forbidden(foul)) => Some(foul),
            _ => None,
        };
        let made = Tactic::made(&position, point);
        self.refused = None;
        match self.ask {
            Ask::TakeColour(_) => {}
            Ask::FindFoul(wanted) if foul == Some(wanted) => self.advance(vec![point]),
            Ask::FindFoul(_) => self.refute(vec![point], Flaw::OtherFoul(foul)),
            _ if foul.is_some() => self.refused = foul.map(|foul| (point, foul)),
            Ask::SetOut => self.set_out(point),
            Ask::Make(wanted) | Ask::WinBy(wanted)
                if self.played.is_empty() && made != Some(wanted) =>
            {
                self.refute(vec![point], Flaw::OtherShape(made));
            }
            Ask::Make(_) => self.advance(vec![point]),
            _ if made == Some(Tactic::Five) => self.advance(vec![point]),
            _ => self.stage = Stage::Checking(point),
        }
    }

    /// Answers [`Ask::TakeColour`].
    pub fn take(&mut self, colour: Colour) {
        match self.ask {
            Ask::TakeColour(winner) if self.is_open() && colour == winner => {
                self.stage = Stage::Solved;
            }
            Ask::TakeColour(_) if self.is_open() => self.refute(Vec::new(), Flaw::OtherColour),
            _ => {}
        }
    }

    /// Gives an idea first, and then the move.
    pub fn give_hint(&mut self) {
        let Some(&next) = self.plan.first().filter(|_| self.has_hint()) else { return };
        let hint = match (&self.hint, self.ask) {
            (None, Ask::Win | Ask::Force) => Hint::Shape(Tactic::made(&self.position(), next)),
            (None, Ask::Defend) => Hint::Threat(None),
            _ => Hint::Point(next),
        };
        let outcome = if hint == Hint::Point(next) { Outcome::Failed } else { Outcome::Helped };
        self.outcome = self.outcome.max(outcome);
        (self.stage, self.hint, self.refused) = (Stage::Choosing, Some(hint), None);
    }

    /// Takes a wrong move back.
    pub fn retry(&mut self) {
        if matches!(self.stage, Stage::Refuted(_)) {
            self.stage = Stage::Choosing;
        }
    }

    /// Goes back to the start. What was failed stays failed.
    pub fn restart(&mut self) {
        let fresh = Self::new(self.start.clone(), self.ask, self.solution.clone());
        *self = Self { outcome: self.outcome, ..fresh };
    }

    /// Gives up, and shows the rest.
    pub fn reveal(&mut self) {
        if !self.is_open() {
            return;
        }
        (self.outcome, self.hint, self.refused) = (Outcome::Failed, None, None);
        self.stage = match self.ask {
            Ask::Win | Ask::Force | Ask::WinBy(_) | Ask::Defend if !self.plan.is_empty() => {
                Stage::Revealing
            }
            _ => Stage::Revealed(self.plan.clone()),
        };
    }

    /// What must be found out before it can go on.
    pub fn check(&self) -> Option<Check> {
        let point = match self.stage {
            Stage::Checking(point) => point,
            Stage::Revealing => *self.plan.first()?,
            Stage::Choosing if self.hint == Some(Hint::Threat(None)) => {
                return Some(Check::Threat(self.position()));
            }
            _ => return None,
        };
        Some(match self.ask {
            Ask::Defend => Check::Holds(self.position(), point),
            _ => Check::Wins(self.position(), point),
        })
    }

    /// Takes the answer to a check, unless the attempt has moved on since.
    pub fn hear(&mut self, check: &Check, finding: Finding) {
        if self.check().as_ref() != Some(check) {
            return;
        }
        match (finding, self.stage == Stage::Revealing) {
            (Finding::Threat(line), _) => self.hint = Some(Hint::Threat(Some(line))),
            (Finding::Right(line), true) => self.stage = Stage::Revealed(line),
            (_, true) => self.stage = Stage::Revealed(self.plan.clone()),
            (Finding::Right(line), false) => self.advance(line),
            // The plan was proved, even if this search fell short of it.
            _ if self.plan.len() > 1 && self.stage == Stage::Checking(self.plan[0]) => {
                self.advance(self.plan.clone());
            }
            (Finding::Slow(line), false) if self.ask == Ask::Win => self.advance(line.into()),
            (Finding::Slow(line), false) => self.refute(line.into(), Flaw::Slow),
            (Finding::Wrong(Refutation { line, flaw }), false) => self.refute(line, flaw),
        }
    }

    /// Plays a right move and the reply to it. It is solved if the line goes no further.
    fn advance(&mut self, mut line: Vec<Point>) {
        self.plan = line.split_off(line.len().min(2));
        self.played.extend(line);
        self.hint = None;
        self.stage = if self.plan.is_empty() { Stage::Solved } else { Stage::Choosing };
    }

    fn set_out(&mut self, point: Point) {
        self.played.push(point);
        let free = self.solution.iter().filter(|point| !self.played.contains(point));
        self.plan = free.take(OPENING_STONES - self.played.len()).copied().collect();
        self.hint = None;
        if self.played.len() == OPENING_STONES {
            self.stage = Stage::Solved;
        }
    }

    fn refute(&mut self, line: Vec<Point>, flaw: Flaw) {
        (self.stage, self.outcome) = (Stage::Refuted(Refutation { line, flaw }), Outcome::Failed);
    }
}
