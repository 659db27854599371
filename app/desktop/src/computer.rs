//! A computer player, built in or outside, and thinking that goes on beside the caller.

use std::{
    sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc},
    time::Duration,
};

use wuzi_client::Opponent;
use wuzi_engine::{Engine, Level, Query, Stop};
use wuzi_gomocup::{EngineFault, OutsideEngine};
use wuzi_rules::{Game, Move, Step};

/// What an outside engine is given for a move, unless the clock allows less.
pub(crate) const OUTSIDE_TIME: Duration = Duration::from_secs(2);

/// Tells whoever started some thinking that there is news of it.
pub(crate) type Wake = Arc<dyn Fn() + Send + Sync>;

pub(crate) type Reply = Result<Option<Move>, EngineFault>;

/// Clones are one player, which answers one question at a time.
#[derive(Clone)]
pub(crate) struct Computer {
    pub(crate) opponent: Opponent,
    brains: Arc<Mutex<Brains>>,
}

#[derive(Default)]
struct Brains {
    built_in: Option<Engine>,
    outside: Option<OutsideEngine>,
}

impl Computer {
    pub(crate) fn new(opponent: Opponent) -> Self {
        Self { opponent, brains: Arc::default() }
    }

    fn brains(&self) -> MutexGuard<'_, Brains> {
        self.brains.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// What the seat to act does, in no more than `allowance`. It means nothing once `stop` is raised.
    pub(crate) fn choose(&self, game: &Game, allowance: Duration, stop: &Stop) -> Reply {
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

    /// Gives nothing if this is the built-in engine.
    pub(crate) fn ask_outside(
        &self,
        query: &Query,
        time: Duration,
        stop: &Stop,
        listen: impl FnMut(String),
    ) -> Result<Option<wuzi_rules::Point>, EngineFault> {
        let Opponent::Program(program) = &self.opponent else { return Ok(None) };
        let mut brains = self.brains();
        if stop.is_raised() {
            return Ok(None);
        }
        brains
            .outside
            .get_or_insert_with(|| OutsideEngine::new(program))
            .best_point(query, time, stop, listen)
    }

    /// Ends the outside program, if one runs. Any thinking must have been stopped.
    pub(crate) fn dismiss(&self) {
        self.brains().outside = None;
    }
}

fn can_place(game: &Game) -> bool {
    game.board().empty_points().any(|point| game.check(Move::Place(point)).is_ok())
}

/// Work on a thread of its own about `subject`. Dropping it stops the work and drops its results.
pub(crate) struct Thinking<S, T> {
    pub(crate) subject: S,
    stop: Stop,
    results: mpsc::Receiver<T>,
    latest: Option<T>,
}

impl<S, T: Send + 'static> Thinking<S, T> {
    pub(crate) fn start(
        subject: S,
        wake: &Wake,
        work: impl FnOnce(&Stop, &dyn Fn(T)) + Send + 'static,
    ) -> Self {
        let (stop, (sender, results), wake) = (Stop::default(), mpsc::channel(), wake.clone());
        let signal = stop.clone();
        std::thread::spawn(move || {
            work(&signal, &|result| {
                if sender.send(result).is_ok() {
                    wake();
                }
            });
        });
        Self { subject, stop, results, latest: None }
    }

    /// Takes in what has been found since the last time, and returns it if there is anything.
    pub(crate) fn news(&mut self) -> Option<&T> {
        Some(self.latest.insert(self.results.try_iter().last()?))
    }

    pub(crate) fn latest(&self) -> Option<&T> {
        self.latest.as_ref()
    }
}

impl<S, T> Drop for Thinking<S, T> {
    fn drop(&mut self) {
        self.stop.raise();
    }
}
