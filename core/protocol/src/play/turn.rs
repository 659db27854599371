//! Timing of the current turn. Each player times their own, so lag costs nothing.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use wuzi_rules::Seat;

use crate::{Hash, Time, log::GameState, time::span};

/// When this machine learnt of the entry that began the current turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TurnStart {
    /// That entry's hash.
    pub after: Hash,
    /// The moment.
    pub at: Time,
}

impl TurnStart {
    /// Moves on to `position`, and says whether that is a new turn.
    pub(crate) fn follow(&mut self, position: &GameState, now: Time) -> bool {
        let is_new = self.after != position.head;
        if is_new {
            *self = Self { after: position.head, at: now };
        }
        is_new
    }

    /// Takes another machine's word for how long this turn has lasted.
    pub(crate) fn adopt(&mut self, after: Hash, elapsed_ms: u32, now: Time) {
        if after == self.after {
            self.at = now.before(span(elapsed_ms));
        }
    }
}

/// A turn's start as it is kept between runs, when the wall clock may be set to anything.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TurnNote {
    #[serde(flatten)]
    turn: TurnStart,
    /// When it was noted, and the machine's uptime then in milliseconds. 0.1.0 leaves it out.
    noted: Option<(Time, u64)>,
    /// The clock stood still from then on. An app that dies cannot say how long it had waited.
    #[serde(default)]
    stands: bool,
}

impl TurnNote {
    pub fn new(turn: TurnStart, stands: bool, now: Time, uptime: Duration) -> Self {
        Self { turn, noted: Some((now, uptime.as_millis() as u64)), stands }
    }

    /// Counts only the downtime that both clocks vouch for. After a reboot, that is the uptime.
    pub fn resumed(self, now: Time, uptime: Duration) -> TurnStart {
        let Some((noted_at, uptime_then)) = self.noted else { return self.turn };
        let by_uptime = uptime.checked_sub(Duration::from_millis(uptime_then)).unwrap_or(uptime);
        let downtime =
            if self.stands { Duration::ZERO } else { by_uptime.min(now.since(noted_at)) };
        TurnStart { at: now.before(noted_at.since(self.turn.at) + downtime), ..self.turn }
    }
}

/// The clock that is running, which has used the time since `since` on top of the log's figure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RunningClock {
    /// Whose it is.
    pub seat: Seat,
    /// When the turn began.
    pub since: Time,
}

/// Compares the times that the opponent reports with those seen while the link was up.
#[derive(Debug, Default)]
pub(super) struct TimeAudit {
    observed: Duration,
    reported: Duration,
    /// When the opponent's turn began, if the link has been up throughout it.
    pub(super) watching_since: Option<Time>,
}

impl TimeAudit {
    const LAG_ALLOWED_PER_TURN: Duration = Duration::from_secs(1);
    const TOLERANCE: Duration = Duration::from_secs(10);

    pub(super) fn record(&mut self, reported: Duration, now: Time) {
        if let Some(since) = self.watching_since.take() {
            self.observed += now.since(since).saturating_sub(Self::LAG_ALLOWED_PER_TURN);
            self.reported += reported;
        }
    }

    pub(super) fn is_suspicious(&self) -> bool {
        self.observed > self.reported * 3 / 2 + Self::TOLERANCE
    }
}
