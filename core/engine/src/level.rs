//! How well to play, and the move that comes of it.

use std::{
    fmt,
    str::FromStr,
    time::{Duration, Instant},
};

use serde::{Deserialize, Serialize};
use wuzi_rules::{Game, Move, Point, Step};

use crate::{Analysis, Engine, Limits, Options, Query, Stop, glance::Glance};

const TOP_LEVEL_TIME: Duration = Duration::from_secs(1);
const TOP_LEVEL_THREADS: usize = 4;
/// In the first few moves, whims are at least this large, so that games go different ways.
const EARLY_WHIM: i32 = 30;
const EARLY_STONES: usize = 6;

/// A playing strength.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "u8", into = "u8")]
pub struct Level(u8);

/// A number or text that names no [`Level`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a level is a number from {} to {}", Level::MIN, Level::MAX)]
pub struct BadLevel;

impl Level {
    /// The weakest.
    pub const MIN: Self = Self(1);
    /// Where a newcomer to the app starts.
    pub const GENTLE: Self = Self(2);
    /// The strongest, and the only one that is limited by time.
    pub const MAX: Self = Self(8);

    /// From the weakest up.
    pub fn all() -> impl Iterator<Item = Self> {
        (Self::MIN.0..=Self::MAX.0).map(Self)
    }

    /// Its number, from 1.
    pub fn get(self) -> u8 {
        self.0
    }

    /// Below the top, these make a level the same on every machine.
    pub fn options(self, seed: u64) -> Options {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        match self.0 {
            ..=6 => Options { threads: 1, memory: 0, seed },
            7 => Options { seed, ..Options::default() },
            _ => Options { threads: cores().min(TOP_LEVEL_THREADS), memory: 64 << 20, seed },
        }
    }

    /// How this level chooses its moves.
    pub fn style(self) -> Style {
        let glance = |choices, temperature, oversight| Style {
            glance: Some(Glance { choices, temperature, oversight }),
            ..Style::best(Limits::nodes(2_000))
        };
        let search = |limits, whim| Style { whim, ..Style::best(limits) };
        match self.0 {
            1 => glance(9, 2.8, 0.51),
            2 => glance(5, 1.6, 0.21),
            3 => search(Limits::nodes(30), 850),
            4 => search(Limits::nodes(48), 80),
            5 => search(Limits::nodes(275), 45),
            6 => search(Limits::nodes(1_150), 25),
            7 => search(Limits::nodes(3_900), 18),
            _ => search(Limits::time(TOP_LEVEL_TIME), 4),
        }
    }
}

impl Default for Level {
    fn default() -> Self {
        Self(3)
    }
}

impl TryFrom<u8> for Level {
    type Error = BadLevel;

    fn try_from(level: u8) -> Result<Self, BadLevel> {
        Self::all().find(|known| known.0 == level).ok_or(BadLevel)
    }
}

impl From<Level> for u8 {
    fn from(level: Level) -> u8 {
        level.0
    }
}

impl FromStr for Level {
    type Err = BadLevel;

    fn from_str(text: &str) -> Result<Self, BadLevel> {
        text.parse::<u8>().map_err(|_| BadLevel)?.try_into()
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A way of choosing moves.
#[derive(Clone, Copy, Debug)]
pub struct Style {
    pub(crate) limits: Limits,
    pub(crate) whim: i32,
    /// Takes the place of searching, once the opening rule is through.
    glance: Option<Glance>,
}

impl Style {
    /// The best move that those limits allow.
    pub fn best(limits: Limits) -> Self {
        Self { limits, whim: 0, glance: None }
    }

    /// The same, but never taking longer than that.
    pub fn within(mut self, time: Duration) -> Self {
        self.limits.time = Some(self.limits.time.map_or(time, |own| own.min(time)));
        self
    }
}

impl Engine {
    /// What the seat to act does, or nothing if the game is over.
    pub fn choose(&mut self, game: &Game, style: Style, stop: &Stop) -> Option<Move> {
        if game.ending().is_some() {
            return None;
        } else if game.step() != Step::Play {
            return self.open(game, style, stop);
        }
        let point = self.best_point(Query::from(game), style, stop, |_| {});
        // Under Renju, every empty point may be forbidden.
        Some(point.map_or(Move::Pass, Move::Place))
    }

    /// A move in a position that need not have come from a game. `explain` gets the search
    /// behind it, if one was needed.
    pub fn best_point(
        &mut self,
        mut query: Query,
        style: Style,
        stop: &Stop,
        explain: impl FnOnce(&Analysis),
    ) -> Option<Point> {
        if let Some(glance) = style.glance.filter(|_| query.only.is_none()) {
            return self.glance(&query, glance);
        }
        // The first position under a rule takes some milliseconds to set up.
        let start = Instant::now();
        let mut moves = query.first_moves(&query.position()).into_iter();
        if let (only, None) = (moves.next()?, moves.next()) {
            return Some(only.point());
        }
        let is_early = style.whim > 0 && query.board.stones().count() < EARLY_STONES;
        query.whim = if is_early { style.whim.max(EARLY_WHIM) } else { style.whim };
        let time = style.limits.time.map(|time| time.saturating_sub(start.elapsed()));
        let analysis = self.analyse(&query, Limits { time, ..style.limits }, stop, |_| {});
        explain(&analysis);
        Some(analysis.lines.first()?.first)
    }
}
