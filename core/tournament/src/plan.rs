//! What a director chooses when creating a tournament.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use wuzi_protocol::{Name, PlayerKey, Terms, Title};
use wuzi_rules::{Opening, TimeControl};
use wuzi_scoring::{Format, Pace};

/// The most entrants that a tournament can have, those who withdrew after its start included.
pub const MAX_ENTRANTS: usize = 64;

/// What is played. It is signed in the charter, and never changes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Plan {
    /// What the hall sees.
    pub title: Title,
    /// How rounds are paired.
    pub format: Format,
    /// Those of every game but a playoff.
    pub terms: Terms,
    /// The games in an encounter: 1 or 2.
    pub legs: u8,
}

impl Plan {
    /// Nothing for an arena, which has as many as time allows.
    pub fn rounds_for(&self, players: usize) -> Option<usize> {
        self.format.rounds_for(players)
    }

    /// Roughly how long it takes. Nothing for a league, which takes days.
    pub fn estimate(&self, players: usize) -> Option<Duration> {
        /// A round lasts as long as its slowest game, in which each makes about this many moves.
        const MOVES: u64 = 20;
        let game = match self.terms.clock {
            TimeControl::None => 6 * 60,
            TimeControl::PerMove { seconds } => MOVES * u64::from(seconds),
            TimeControl::Fischer { base_seconds, increment_seconds } => {
                (u64::from(base_seconds) + MOVES * u64::from(increment_seconds)) * 3 / 2
            }
        };
        let round = Duration::from_secs(game) * self.legs.into() + Conduct::default().break_time;
        match self.format {
            Format::Arena { minutes } => Some(Duration::from_secs(60) * minutes.into()),
            _ if self.is_league() => None,
            _ => Some(round * self.rounds_for(players)? as u32),
        }
    }

    /// Black wins most games with a free opening, so each player then has Black once.
    pub fn default_legs(terms: &Terms) -> u8 {
        if terms.setup.opening == Opening::Free { 2 } else { 1 }
    }

    /// Whether a tournament can be played by it.
    pub fn is_valid(&self) -> bool {
        self.format.is_valid() && self.terms.is_valid() && (1..=2).contains(&self.legs)
    }

    /// Whether its games are played in any order, over days.
    pub fn is_league(&self) -> bool {
        matches!(self.format, Format::RoundRobin { is_league: true, .. })
    }

    /// Whether it pairs whoever is free, for a set time.
    pub fn is_arena(&self) -> bool {
        matches!(self.format, Format::Arena { .. })
    }

    /// These terms go into signed headers, so the numbers here can never change.
    pub(crate) fn terms_at(&self, pace: Pace) -> Terms {
        let divisor = match pace {
            Pace::Regular => return self.terms,
            Pace::Playoff => 2,
            Pace::Decider => 4,
        };
        let cut = |seconds: u32, least: u32| (seconds / divisor).max(seconds.min(least));
        let clock = match self.terms.clock {
            TimeControl::None => {
                TimeControl::Fischer { base_seconds: 360 / divisor, increment_seconds: 2 }
            }
            TimeControl::Fischer { base_seconds, increment_seconds } => {
                TimeControl::Fischer { base_seconds: cut(base_seconds, 30), increment_seconds }
            }
            TimeControl::PerMove { seconds } => TimeControl::PerMove { seconds: cut(seconds, 5) },
        };
        Terms { clock, ..self.terms }
    }
}

/// How the director's app runs a tournament. Nobody else depends on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Conduct {
    /// Round 1 is paired by itself once there are this many entrants.
    pub starts_at: Option<usize>,
    /// Whether those who apply after the start are admitted without asking.
    pub admits_late: bool,
    /// The wait between rounds, and before the close.
    pub break_time: Duration,
    /// How long a player may take to be ready.
    pub no_show: Duration,
    /// Whether the app settles each matter as it suggests, as the director's word.
    pub decides_alone: bool,
}

impl Default for Conduct {
    fn default() -> Self {
        Self {
            starts_at: None,
            admits_late: false,
            break_time: Duration::from_secs(30),
            no_show: Duration::from_secs(120),
            decides_alone: false,
        }
    }
}

impl Conduct {
    /// With no wait of more than a week, so that sums of them cannot overflow.
    pub(crate) fn bounded(self) -> Self {
        let week = Duration::from_secs(7 * 24 * 60 * 60);
        Self { break_time: self.break_time.min(week), no_show: self.no_show.min(week), ..self }
    }
}

/// A key, and the name that it is shown as.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Person {
    /// Who they are.
    pub key: PlayerKey,
    /// What they are called.
    pub name: Name,
}
