//! The outcome: a pure function of the items held, whatever order they came in.

use std::fmt;

use serde::{Deserialize, Serialize};
use wuzi_rules::Seat;

use super::{Claim, Log, StatementKind};

/// The order of variants is part of the log format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    /// A winning row.
    Five,
    /// No point is left: a draw.
    FullBoard,
    /// Both passed in turn: a draw.
    TwoPasses,
    /// A draw that both agreed to.
    Agreement,
    /// The loser's time ran out.
    Time,
    /// The loser gave up, or both did.
    Resignation,
    /// The loser signed two different entries for one turn.
    Fork,
    /// The loser left.
    Abandoned,
    /// A claim was answered by playing on.
    Disputed,
    /// It ended before a player had moved, with no result.
    Aborted,
    /// Both agreed to start again, with no result.
    Restarted,
}

impl Reason {
    /// Whether the game counts: a win, a loss or a draw.
    pub fn is_result(self) -> bool {
        !matches!(self, Self::Disputed | Self::Aborted | Self::Restarted)
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Five => "five in a row",
            Self::FullBoard => "the board is full",
            Self::TwoPasses => "both players passed",
            Self::Agreement => "by agreement",
            Self::Time => "on time",
            Self::Resignation => "by resignation",
            Self::Fork => "the loser signed two different moves for one turn",
            Self::Abandoned => "the opponent left",
            Self::Disputed => "a claim is disputed",
            Self::Aborted => "aborted",
            Self::Restarted => "restarted",
        })
    }
}

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outcome {
    /// Nobody, for a draw or no result.
    pub winner: Option<Seat>,
    /// What ended it.
    pub reason: Reason,
    /// Whether the log proves it to a stranger.
    pub certified: bool,
}

impl Log {
    /// `None` while the game is in progress.
    pub fn outcome(&self) -> Option<Outcome> {
        // Every heartbeat asks, and nearly always of a game with nothing but moves.
        if self.statements.is_empty() && self.rulings.is_empty() {
            return self.by_fork().or_else(|| self.by_entries());
        }
        self.by_ruling()
            .or_else(|| self.by_fork())
            .or_else(|| self.by_resignation())
            .or_else(|| self.by_entries())
            .or_else(|| self.by_claim())
    }

    /// Whether the game has ended in a way that no further entry can undo. A claim has not.
    pub fn is_final(&self) -> bool {
        !self.rulings.is_empty()
            || self.by_fork().or_else(|| self.by_resignation()).is_some()
            || self.position.end.is_some()
    }

    /// Whether a server paired the game and has yet to rule on it.
    pub fn awaits_ruling(&self) -> bool {
        self.header.pairing().is_some() && self.rulings.is_empty()
    }

    pub(crate) fn is_forked(&self) -> bool {
        // The position stops short of an entry only at a fork.
        self.followed_by.contains_key(&self.position.head)
    }

    /// Whether the log holds such a statement by that seat.
    pub fn has_stated(&self, seat: Seat, kind: StatementKind) -> bool {
        self.statements.iter().any(|held| held.seat == seat && held.kind == kind)
    }

    /// A seat's claim that has not lapsed, and whether a later entry disputes it.
    pub(crate) fn live_claim(&self, seat: Seat) -> Option<(Claim, bool)> {
        // Where there is a server, it alone decides who has left or run out of time.
        if self.header.pairing().is_some() {
            return None;
        }
        let seq_of = |hash| self.entries.get(hash).map_or(0, |written| written.entry.seq);
        let own = self.statements.iter().filter(|held| held.seat == seat);
        let claims = own.filter_map(|held| match held.kind {
            StatementKind::Claim(claim) => Some((seq_of(&held.after), claim)),
            _ => None,
        });
        let (seq, claim) = claims.max()?;
        let lapsed =
            self.entries.values().any(|later| later.writer == seat && later.entry.seq > seq);
        (!lapsed).then_some((claim, self.position.seq > seq))
    }

    /// Both players signed a header that names the server, and so made it their referee.
    fn by_ruling(&self) -> Option<Outcome> {
        let ruling = self.rulings.values().max_by_key(|ruling| ruling.serial)?;
        Some(Outcome {
            winner: ruling.winner,
            reason: ruling.reason,
            certified: self.has_started(),
        })
    }

    fn by_fork(&self) -> Option<Outcome> {
        let winner = Some(self.position.writer().other());
        self.is_forked().then_some(Outcome { winner, reason: Reason::Fork, certified: true })
    }

    fn by_resignation(&self) -> Option<Outcome> {
        let resigned = |&seat: &Seat| self.has_stated(seat, StatementKind::Resignation);
        let (winner, reason) = match Seat::BOTH.into_iter().filter(resigned).collect::<Vec<_>>()[..]
        {
            [] => return None,
            ref seats if seats.iter().any(|&seat| !self.has_written(seat)) => {
                (None, Reason::Aborted)
            }
            [loser] => (Some(loser.other()), Reason::Resignation),
            _ => (None, Reason::Resignation),
        };
        // Anyone can make a game look aborted, by cutting their own entries off and resigning.
        Some(Outcome { winner, reason, certified: reason != Reason::Aborted })
    }

    fn by_entries(&self) -> Option<Outcome> {
        let (winner, reason) = self.position.end?;
        let vouches = |seat: Seat| {
            Some(seat) == winner
                || Some(seat) == self.position.last_writer
                || self.has_stated(seat, StatementKind::Seal)
        };
        Some(Outcome { winner, reason, certified: Seat::BOTH.into_iter().all(vouches) })
    }

    fn by_claim(&self) -> Option<Outcome> {
        let live = Seat::BOTH.into_iter().filter_map(|seat| Some((seat, self.live_claim(seat)?)));
        let (winner, reason) = match live.collect::<Vec<_>>()[..] {
            [] => return None,
            [(seat, (_, false))] if !self.has_written(seat.other()) => (None, Reason::Aborted),
            [(seat, (Claim::Absent, false))] => (Some(seat), Reason::Abandoned),
            [(seat, (Claim::OutOfTime, false))] => (Some(seat), Reason::Time),
            _ => (None, Reason::Disputed),
        };
        Some(Outcome { winner, reason, certified: false })
    }
}
