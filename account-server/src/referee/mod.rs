//! Decides a match from its log and from who has been heard when. It does no I/O.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use wuzi_protocol::{
    Hash, Time,
    log::{Log, Reason},
};
use wuzi_rules::{Seat, TimeControl};

/// How long a player has to sign the header.
const NO_SHOW: Duration = Duration::from_secs(15);
/// After this much silence from one player, both are asked for their logs.
pub const ASK_AFTER: Duration = Duration::from_secs(25);
pub const FORFEIT_AFTER: Duration = Duration::from_secs(60);
/// How long a player who is there may leave an ending unanswered.
const ANSWER_TIME: Duration = Duration::from_secs(20);
/// A turn seen by the server includes a download and an upload.
const LAG_ALLOWANCE: Duration = Duration::from_secs(2);
const FLAG_ALLOWANCE: Duration = Duration::from_secs(10);

/// What the referee remembers beside the log.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Notes {
    /// Both players now upload every item, so the log here is current and its clocks can be kept.
    pub is_supervised: bool,
    /// When the log last changed, or supervision began.
    changed_at: Time,
    /// The head of the log, and when it became so.
    turn: Option<(Hash, Time)>,
    /// Time that was seen to pass beyond what each seat reported.
    unreported: [Duration; 2],
    /// How many items each seat last showed that it held.
    held: [usize; 2],
}

#[derive(Clone, Copy)]
pub struct Attendance {
    pub now: Time,
    /// Since the pairing, or since the server came back up.
    pub counted_from: Time,
    pub seen_at: [Time; 2],
}

impl Attendance {
    fn silence(&self, seat: Seat) -> Duration {
        self.now.since(self.seen_at[seat].max(self.counted_from))
    }
}

#[derive(Debug, PartialEq)]
pub enum Decision {
    /// Look again then, or when something changes.
    Wait(Option<Time>),
    Rule {
        winner: Option<Seat>,
        reason: Reason,
    },
    /// A player never took part. The other, if they are still there, goes back in the queue.
    Abort {
        requeue: Option<Seat>,
    },
}

impl Notes {
    /// Records an upload of `held` items, after which the match's log is `log`.
    pub fn uploaded(&mut self, seat: Seat, held: usize, log: &Log, grew: bool, at: Attendance) {
        self.held[seat] = held;
        if grew {
            self.changed_at = at.now;
        }
        let head = log.position().head;
        if let Some((before, since)) = self.turn.filter(|(before, _)| *before != head) {
            // With several new entries, there is no telling whose time it was. A limit per move
            // carries nothing over.
            let is_carried = matches!(log.header().terms.clock, TimeControl::Fischer { .. });
            if let Some((writer, entry)) =
                log.line().last().filter(|(_, entry)| entry.after == before && is_carried)
            {
                let seen = at.now.since(since.max(at.counted_from)).saturating_sub(LAG_ALLOWANCE);
                self.unreported[*writer] +=
                    seen.saturating_sub(Duration::from_millis(entry.spent_ms.into()));
            }
            self.turn = None;
        }
    }

    pub fn decide(&mut self, log: &Log, at: Attendance) -> Decision {
        let silent_for = |span| Seat::BOTH.map(|seat| at.silence(seat) >= span);
        if !log.has_started() {
            let deadline = at.counted_from + NO_SHOW;
            let requeue = Seat::BOTH.into_iter().find(|&seat| log.is_signed_by(seat));
            return if at.now < deadline {
                Decision::Wait(Some(deadline))
            } else {
                Decision::Abort { requeue }
            };
        }
        self.is_supervised |= log.is_final() || silent_for(ASK_AFTER).contains(&true);
        if let Some(outcome) = log.outcome() {
            // An uncertified ending may be a log cut short: whoever did not bring it gets to answer.
            let is_accepted = |seat: Seat| self.held[seat] == log.items().len();
            let answer_by = |seat: Seat| {
                let asked_at = self.changed_at.max(at.counted_from);
                asked_at + if at.seen_at[seat] > asked_at { ANSWER_TIME } else { FORFEIT_AFTER }
            };
            let due =
                Seat::BOTH.into_iter().filter(|&seat| !is_accepted(seat)).map(answer_by).max();
            return match due.filter(|&due| !outcome.certified && at.now < due) {
                Some(due) => Decision::Wait(Some(due.min(at.now + ANSWER_TIME))),
                None => Decision::Rule { winner: outcome.winner, reason: outcome.reason },
            };
        }
        if let Some(absent) = Seat::BOTH.into_iter().find(|&seat| silent_for(FORFEIT_AFTER)[seat]) {
            // One who left moments after the other has not outlasted them.
            let stayer = Some(absent.other()).filter(|&seat| !silent_for(ASK_AFTER)[seat]);
            return match stayer {
                Some(_) if log.has_written(absent) => {
                    Decision::Rule { winner: stayer, reason: Reason::Abandoned }
                }
                _ => Decision::Abort { requeue: stayer },
            };
        }
        if self.is_supervised { self.keep_clock(log, at) } else { Decision::Wait(None) }
    }

    fn keep_clock(&mut self, log: &Log, at: Attendance) -> Decision {
        let (position, writer) = (log.position(), log.position().writer());
        let (_, since) = *self.turn.get_or_insert((position.head, at.now));
        let Some(left) = position.clocks.left(writer) else { return Decision::Wait(None) };
        let falls_at = since.max(at.counted_from)
            + left.saturating_sub(self.unreported[writer])
            + FLAG_ALLOWANCE;
        if at.now < falls_at {
            Decision::Wait(Some(falls_at))
        } else if log.has_written(writer) {
            Decision::Rule { winner: Some(writer.other()), reason: Reason::Time }
        } else {
            Decision::Abort { requeue: Some(writer.other()) }
        }
    }
}

#[cfg(test)]
mod tests;
