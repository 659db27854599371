//! What the referee remembers of a match beside its log.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use wuzi_protocol::{Hash, Time};
use wuzi_rules::Seat;

use crate::{Appeal, Witness, WitnessedTurn};

/// The server holds a poll no longer than this.
pub const LONGEST_POLL: Duration = Duration::from_secs(10);
/// A longer gap between a player's requests means that something failed.
const STEADY_GAP: Duration = Duration::from_secs(15);
/// Long enough for a player to learn what the server lacks, and to upload it.
pub(crate) const CURRENT_AFTER: Duration = Duration::from_secs(3);
/// How much of a turn its player may spend out of touch before that counts as thinking. An honest
/// one may not have had the position, or may have moved already.
const AWAY_ALLOWANCE: Duration = Duration::from_secs(60);

/// It is stored as JSON, so a new field needs a default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Notes {
    /// Both players now upload every item.
    pub(crate) is_supervised: bool,
    /// Neither player has been heard for a while. The match stays open, and holds no ticket.
    pub(crate) is_dormant: bool,
    /// When the log last grew.
    pub(crate) grew_at: Time,
    pub(crate) seats: [SeatNotes; 2],
    pub(crate) timed: Option<TimedTurn>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct SeatNotes {
    pub(crate) heard_at: Time,
    /// Since when the player has been heard without a gap, and with this appeal.
    pub(crate) steady_since: Time,
    pub(crate) appeal: Appeal,
    /// When an entry of theirs last arrived, whoever brought it.
    pub(crate) wrote_at: Time,
    /// Their last upload had every item of the log.
    pub(crate) holds_all: bool,
    /// Time that their earlier turns were seen to take beyond what they reported.
    pub(crate) unreported: Duration,
    /// They have had ample time to upload, while the opponent waited for that.
    pub(crate) has_had_time: bool,
    pub(crate) doubt: Option<Doubt>,
}

/// Why a player's silence may not be their own doing. Hearing them ends it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Doubt {
    /// Both were silent for so long that the other cannot be said to have stayed.
    Lapsed,
    /// The database had lost the match, and may have lost their login too.
    Forgotten,
}

/// The turn after one entry, as far as it was seen to last.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct TimedTurn {
    pub(crate) after: Hash,
    /// When its player was last heard, and whether they had shown by then that they held it.
    last_heard: Option<(Time, bool)>,
    thinking: Duration,
    away: Duration,
}

impl TimedTurn {
    pub(crate) fn new(after: Hash) -> Self {
        Self { after, last_heard: None, thinking: Duration::ZERO, away: Duration::ZERO }
    }

    pub(crate) fn hear_player(&mut self, is_up_to_date: bool, now: Time) {
        let was_held = self.last_heard.is_some_and(|(_, was_held)| was_held);
        let gap = self.last_heard.map_or(Duration::ZERO, |(then, _)| now.since(then));
        *if was_held && gap <= STEADY_GAP { &mut self.thinking } else { &mut self.away } += gap;
        self.last_heard = Some((now, was_held || is_up_to_date));
    }

    pub(crate) fn was_heard_since(&self, time: Time) -> bool {
        self.last_heard.is_some_and(|(then, _)| time <= then)
    }

    pub(crate) fn spent(&self) -> Duration {
        self.thinking + self.away.saturating_sub(AWAY_ALLOWANCE)
    }
}

impl SeatNotes {
    pub(crate) fn is_steady(&self, up_since: Time, now: Time) -> bool {
        up_since <= self.heard_at && now.since(self.heard_at) <= STEADY_GAP
    }

    /// An app that appeals uploads its whole log, and each new item at once. One that will not is
    /// not waited for without end.
    pub(crate) fn keeps_log_current(&self, up_since: Time, now: Time) -> bool {
        let is_uploading = self.appeal != Appeal::None
            && self.is_steady(up_since, now)
            && self.heard_at.since(self.steady_since) >= CURRENT_AFTER;
        is_uploading || self.has_had_time
    }
}

impl Notes {
    /// When the log last grew.
    pub fn grew_at(&self) -> Time {
        self.grew_at
    }

    /// What to tell the player in `seat`, from a process that has been up since then.
    pub fn witness(&self, seat: Seat, up_since: Time, now: Time) -> Witness {
        let own = &self.seats[seat];
        let turn = self.timed.map(|turn| WitnessedTurn {
            after: turn.after,
            // An app that has just started stops its clock until it is answered.
            spent_ms: (turn.spent() + own.unreported).saturating_sub(STEADY_GAP).as_millis() as u64,
        });
        Witness {
            referee: own.appeal == Appeal::Absence,
            clock: own.appeal != Appeal::None,
            current: self.seats[seat.other()].keeps_log_current(up_since, now),
            turn,
        }
    }
}
