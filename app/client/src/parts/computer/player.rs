//! A computer player, built in or outside.

use std::{
    fmt,
    path::PathBuf,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use wuzi_engine::{Analysis, Engine, Level, Limits, Options, Query, Review, Stop};
use wuzi_gomocup::{EngineFault, OutsideEngine};
use wuzi_rules::{Board, Colour, Game, Move, Point, Rule, Size, Step};

use super::Outlook;
use crate::Opponent;

/// For each position of a review. A limit in nodes makes it the same on every machine.
pub const REVIEW_NODES: u64 = 200_000;
/// What an outside engine is given for a move, unless the clock allows less.
const OUTSIDE_TIME: Duration = Duration::from_secs(2);
const REVIEW_OUTSIDE_TIME: Duration = Duration::from_millis(500);
const TRIAL_TIME: Duration = Duration::from_millis(100);
const ANALYSIS_LINES: usize = 3;
/// After this, a position left on screen costs no more power.
const ANALYSIS_TIME: Duration = Duration::from_secs(30);

pub(super) type Reply = Result<Option<Move>, EngineFault>;

/// Clones are one player, which answers one question at a time, on the caller's thread.
///
/// An outside engine names the best move, but its protocol carries no scores, so the chances in an
/// analysis or a review are always the built-in engine's.
#[derive(Clone)]
pub struct ComputerPlayer {
    opponent: Opponent,
    brains: Arc<Mutex<Brains>>,
}

#[derive(Default)]
struct Brains {
    built_in: Option<Engine>,
    outside: Option<OutsideEngine>,
}

impl fmt::Debug for ComputerPlayer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.opponent.fmt(f)
    }
}

impl ComputerPlayer {
    /// Nothing is started before the first question.
    pub fn new(opponent: Opponent) -> Self {
        Self { opponent, brains: Arc::default() }
    }

    /// That program, or else the built-in engine at its best.
    pub fn analyst(program: Option<PathBuf>) -> Self {
        Self::new(program.map_or(Opponent::Level(Level::MAX), Opponent::Program))
    }

    /// Asks an outside engine for a first move, to see whether it can play such a game at all.
    pub fn try_out(&self, size: Size, rule: Rule) -> Result<(), EngineFault> {
        let trial = Query::new(Board::new(size), rule, Colour::Black);
        self.ask_outside(&trial, TRIAL_TIME, &Stop::default(), |_| {}).map(drop)
    }

    /// Grades each move, or gives nothing if it is stopped. `progress` is told how many positions
    /// are done, of how many.
    pub fn review(
        &self,
        moves: &[(Query, Move)],
        opening_moves: usize,
        nodes: u64,
        stop: &Stop,
        mut progress: impl FnMut(usize, usize),
    ) -> Result<Option<Review>, EngineFault> {
        let mut fault = None;
        let advise = |query: &Query, done, total| {
            progress(done, total);
            self.ask_outside(query, REVIEW_OUTSIDE_TIME, stop, |_| {}).unwrap_or_else(|error| {
                fault = Some(error);
                stop.raise();
                None
            })
        };
        let mut review =
            Engine::new(Options::default()).review(moves, Limits::nodes(nodes), stop, advise);
        review.iter_mut().for_each(|review| review.exempt_opening(opening_moves));
        fault.map_or(Ok(review), Err)
    }

    pub(super) fn opponent(&self) -> &Opponent {
        &self.opponent
    }

    /// What the seat to act does, in no more than `allowance`. It means nothing once `stop` is raised.
    pub(super) fn choose(&self, game: &Game, allowance: Duration, stop: &Stop) -> Reply {
        let level = match &self.opponent {
            Opponent::Level(level) => *level,
            // The protocol has no words for passing, or for most opening rules.
            Opponent::Program(_) if game.step() != Step::Play || !can_place(game) => Level::MAX,
            Opponent::Program(_) => {
                let point =
                    self.ask_outside(&game.into(), allowance.min(OUTSIDE_TIME), stop, |_| {})?;
                return Ok(point.map(Move::Place));
            }
        };
        let mut brains = self.brains();
        let engine =
            brains.built_in.get_or_insert_with(|| Engine::new(level.options(rand::random())));
        Ok(engine.choose(game, level.style().within(allowance), stop))
    }

    /// Reports again each time that it has looked deeper.
    pub(super) fn analyse(
        &self,
        query: Query,
        stop: &Stop,
        report: impl Fn(Outlook),
    ) -> Result<(), EngineFault> {
        let mut message = String::new();
        let query = match self.ask_outside(&query, OUTSIDE_TIME, stop, |said| message = said)? {
            Some(point) => query.only([point]),
            None => query.lines(ANALYSIS_LINES),
        };
        let report = |analysis: &Analysis| {
            report(Outlook { analysis: analysis.clone(), message: message.clone() });
        };
        let limits = Limits::time(ANALYSIS_TIME);
        report(&Engine::new(Options::default()).analyse(&query, limits, stop, report));
        Ok(())
    }

    /// Ends the outside program, if one runs. It waits for any thinking to have stopped.
    pub(super) fn dismiss(&self) {
        if let Opponent::Program(_) = self.opponent {
            self.brains().outside = None;
        }
    }

    /// Gives nothing if this is the built-in engine.
    fn ask_outside(
        &self,
        query: &Query,
        time: Duration,
        stop: &Stop,
        listen: impl FnMut(String),
    ) -> Result<Option<Point>, EngineFault> {
        let Opponent::Program(program) = &self.opponent else { return Ok(None) };
        let mut brains = self.brains();
        if stop.is_raised() {
            return Ok(None);
        }
        let engine = brains.outside.get_or_insert_with(|| OutsideEngine::new(program));
        engine.best_point(query, time, stop, listen)
    }

    fn brains(&self) -> MutexGuard<'_, Brains> {
        self.brains.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn can_place(game: &Game) -> bool {
    game.board().empty_points().any(|point| game.check(Move::Place(point)).is_ok())
}
