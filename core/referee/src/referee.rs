//! Judging one match. The server's own silence is not a player's: nobody is ruled against except
//! while their opponent is being heard, and has appealed.

use std::time::Duration;

use wuzi_protocol::{
    STALL_LIMIT, Time,
    log::{Item, Log, Reason, Ruling},
};
use wuzi_rules::{Seat, TimeControl};

use crate::{
    Appeal, Notes,
    notes::{CURRENT_AFTER, Doubt, LONGEST_POLL, TimedTurn},
};

/// How long a player has to sign the header. It outlasts a gap that does not show in the polls.
const NO_SHOW: Duration = Duration::from_secs(18);
const FORFEIT_AFTER: Duration = Duration::from_secs(60);
/// How long a player is waited for whose silence may be the server's fault. Then nobody wins.
const DOUBT_PATIENCE: Duration = Duration::from_secs(5 * 60);
/// How long a player who is there may leave an ending unanswered.
const ANSWER_TIME: Duration = Duration::from_secs(20);
/// A move may be this late without a gap showing in the polls.
const LAG_ALLOWANCE: Duration = Duration::from_secs(20);
/// After this much silence from both players, they may queue again.
pub const DORMANT_AFTER: Duration = Duration::from_secs(60);
const UNSTARTED_DORMANT_AFTER: Duration = Duration::from_secs(20);
const LAPSE_AFTER: Duration = Duration::from_secs(30 * 60);

/// What the server knows of both players. All times are its [`crate::Uptime`].
#[derive(Clone, Copy, Debug)]
pub struct Attendance {
    /// The time of the request in hand.
    pub now: Time,
    /// Of the process that is asking.
    pub up_since: Time,
    /// By seat.
    pub seats: [Heard; 2],
}

/// A player's last request about the match, before the one in hand.
#[derive(Clone, Copy, Debug)]
pub struct Heard {
    /// When it came.
    pub at: Time,
    /// Since when the process that took it has been up, if it is. If none is known to have taken
    /// one, this is for every process at once.
    pub process_up_since: Option<Time>,
}

/// A match has been decided. Its `ruling` is to be signed and given to [`Referee::record`].
#[derive(Clone, Debug, PartialEq)]
pub struct Verdict {
    /// Who won, and why.
    pub ruling: Ruling,
    /// The opponent never took part, so this player goes back to their place in the queue.
    pub requeue: Option<Seat>,
    /// It replaces an earlier verdict, whose change of ratings is to be undone.
    pub overrules: bool,
}

/// Whether a poll needs the referee. Most do not, and so cost no write.
pub fn is_worth_hearing(is_listening: bool, last_heard_at: Time, now: Time) -> bool {
    is_listening || now.since(last_heard_at) >= DORMANT_AFTER
}

/// A match's state on the server. It is stored after each step, and loaded for the next.
#[derive(Clone, Debug)]
pub struct Referee {
    /// The union of both players' uploads.
    pub log: Log,
    /// What has been seen of the players.
    pub notes: Notes,
    /// Grows whenever the players have something to learn.
    pub revision: u64,
}

/// What will be ruled at a time, if the player who is being heard still is and nothing changes.
struct Prospect {
    due: Time,
    winner: Option<Seat>,
    reason: Reason,
    requeue: Option<Seat>,
}

impl Prospect {
    fn of(due: Time, winner: Option<Seat>, reason: Reason) -> Self {
        Self { due, winner, reason, requeue: None }
    }
}

impl Referee {
    /// For a match that has just been paired.
    pub fn new(log: Log, now: Time) -> Self {
        let mut notes = Notes { grew_at: now, ..Notes::default() };
        notes.seats.iter_mut().for_each(|seat| (seat.heard_at, seat.steady_since) = (now, now));
        Self { log, notes, revision: 1 }
    }

    /// For a match that this server paired and its database has lost.
    pub fn recovered(log: Log, now: Time) -> Self {
        let mut referee = Self::new(log, now);
        referee.notes.seats.iter_mut().for_each(|seat| seat.doubt = Some(Doubt::Forgotten));
        referee
    }

    /// Whether the players should upload every item.
    pub fn wants_log(&self) -> bool {
        self.notes.is_supervised
    }

    /// Has the players upload every item from now on.
    pub fn supervise(&mut self) {
        self.revision += u64::from(!std::mem::replace(&mut self.notes.is_supervised, true));
    }

    /// Whether both players have been silent for so long that they may queue again.
    pub fn is_dormant(&self) -> bool {
        self.notes.is_dormant
    }

    /// Whether every poll should come to [`Referee::poll`].
    pub fn is_listening(&self) -> bool {
        let matters = |seat: Seat| {
            self.notes.seats[seat].appeal != Appeal::None || self.notes.seats[seat].doubt.is_some()
        };
        let is_in_play = self.log.has_started() && !self.log.is_final();
        self.log.awaits_ruling()
            && (!is_in_play || self.notes.is_dormant || Seat::BOTH.into_iter().any(matters))
    }

    /// When to call [`Referee::review`]. Call it too once both have been silent for [`DORMANT_AFTER`].
    pub fn review_at(&self, now: Time) -> Option<Time> {
        let is_unstarted = !self.log.has_started() && !self.notes.is_dormant;
        let is_due = self.log.awaits_ruling() && (is_unstarted || self.log.is_final());
        is_due.then(|| now + UNSTARTED_DORMANT_AFTER)
    }

    /// When the player in `seat` should next be heard, if that may be sooner than a poll ends.
    pub fn next_hearing(&self, seat: Seat, at: Attendance) -> Option<Time> {
        let own = &self.notes.seats[seat];
        let current_at = (own.appeal != Appeal::None).then(|| own.steady_since + CURRENT_AFTER);
        let due = self.prospect(seat, at).map(|prospect| prospect.due);
        current_at.into_iter().chain(due).filter(|&time| time > at.now).min()
    }

    /// A player follows the match, and has seen it as far as `revision`.
    pub fn poll(&mut self, seat: Seat, revision: Option<u64>, at: Attendance) -> Option<Verdict> {
        if !self.log.awaits_ruling() {
            return None;
        }
        let is_up_to_date = revision == Some(self.revision);
        self.hear(seat, self.notes.seats[seat].appeal, at);
        self.time_turn(seat, is_up_to_date, at);
        self.decide(seat, at)
    }

    /// A player sends all that they hold of the match, verified.
    pub fn upload(
        &mut self,
        seat: Seat,
        upload: &Log,
        appeal: Appeal,
        at: Attendance,
    ) -> Option<Verdict> {
        // Only a database that has gone back lacks a ruling of its own server's. That one came first.
        let lost = rulings(upload).filter(|&lost| rulings(&self.log).all(|held| held != lost));
        let lost = lost.max_by_key(|ruling| ruling.serial).cloned();
        let before = self.log.outcome().filter(|_| !self.log.awaits_ruling());
        if let Some(lost) = lost {
            self.merge(upload, at.now);
            let Some(before) = before else {
                return Some(Verdict { ruling: lost, requeue: None, overrules: false });
            };
            let serial = rulings(&self.log).map(|ruling| ruling.serial).max()?.saturating_add(1);
            let differs = (before.winner, before.reason) != (lost.winner, lost.reason);
            let ruling = Ruling { serial, ..lost };
            return differs.then_some(Verdict { ruling, requeue: None, overrules: true });
        }
        if before.is_some() {
            return None;
        }
        self.hear(seat, appeal, at);
        self.merge(upload, at.now);
        self.notes.seats[seat].holds_all = upload.items().len() == self.log.items().len();
        if appeal != Appeal::None || self.log.is_final() {
            self.supervise();
        }
        self.time_turn(seat, upload.position().head == self.log.position().head, at);
        self.decide(seat, at)
    }

    /// Time has passed, and perhaps nobody is being heard.
    pub fn review(&mut self, at: Attendance) -> Option<Verdict> {
        let last_heard = self.last_heard(at);
        let patience = if self.log.has_started() { DORMANT_AFTER } else { UNSTARTED_DORMANT_AFTER };
        if !self.log.awaits_ruling() || at.now < last_heard + patience {
            return None;
        }
        self.notes.is_dormant = true;
        // An ending stands even if its winner has left.
        let outcome = self.log.outcome()?;
        let since = last_heard.max(at.up_since);
        let due = Seat::BOTH.map(|seat| self.patience_with(seat, since, at).0).into_iter().max()?;
        (due <= at.now).then(|| verdict(Prospect::of(due, outcome.winner, outcome.reason)))
    }

    /// Adds a verdict's ruling, once it is signed.
    pub fn record(&mut self, ruling: &Item) {
        // Only a log that already has its limit of rulings refuses one.
        let _ = self.log.insert(ruling);
        self.revision += 1;
    }

    fn last_heard(&self, at: Attendance) -> Time {
        let heard_at = |seat: Seat| self.notes.seats[seat].heard_at.max(at.seats[seat].at);
        heard_at(Seat::First).max(heard_at(Seat::Second))
    }

    fn hear(&mut self, seat: Seat, appeal: Appeal, at: Attendance) {
        if at.now.since(self.last_heard(at)) >= LAPSE_AFTER {
            self.notes.seats[seat.other()].doubt = Some(Doubt::Lapsed);
        }
        let [first, second] = &mut self.notes.seats;
        let (own, other) = if seat == Seat::First { (first, second) } else { (second, first) };
        let was_current = own.keeps_log_current(at.up_since, at.now);
        own.has_had_time = other.appeal == Appeal::Absence
            && other.is_steady(at.up_since, at.now)
            && own.heard_at >= other.steady_since.max(at.up_since) + FORFEIT_AFTER;
        let is_unbroken = own.is_steady(at.up_since, at.now);
        if !is_unbroken || appeal != own.appeal {
            (own.steady_since, other.has_had_time) = (at.now, false);
        }
        (own.heard_at, own.appeal, own.doubt) = (at.now, appeal, None);
        self.revision += u64::from(!was_current && own.keeps_log_current(at.up_since, at.now));
        self.notes.is_dormant = false;
        if !is_unbroken && seat != self.log.position().writer() {
            self.notes.timed = None;
        }
    }

    fn merge(&mut self, upload: &Log, now: Time) {
        let (known, seq) = (self.log.items().len(), self.log.position().seq);
        for item in upload.items() {
            // Each is valid, so only a size limit can keep one out, and that is no fault of the uploader's.
            let _ = self.log.insert(item);
        }
        if self.log.items().len() == known {
            return;
        }
        self.revision += 1;
        self.notes.grew_at = now;
        self.notes.seats.iter_mut().for_each(|seat| seat.holds_all = false);
        // A limit per move carries nothing over.
        let is_carried = matches!(self.log.header().terms.clock, TimeControl::Fischer { .. });
        for (writer, entry) in self.log.line().into_iter().skip(seq as usize) {
            let notes = &mut self.notes.seats[writer];
            // A new move shows that its writer is playing, even one who cannot reach the server.
            notes.wrote_at = now;
            if let Some(turn) =
                self.notes.timed.filter(|turn| turn.after == entry.after && is_carried)
            {
                let reported = Duration::from_millis(entry.spent_ms.into());
                notes.unreported =
                    (notes.unreported + turn.spent()).saturating_sub(reported + LAG_ALLOWANCE);
            }
        }
    }

    fn time_turn(&mut self, heard: Seat, is_up_to_date: bool, at: Attendance) {
        let (head, writer) = (self.log.position().head, self.log.position().writer());
        let waiter = self.notes.seats[writer.other()];
        let is_wanted = waiter.appeal != Appeal::None && waiter.is_steady(at.up_since, at.now);
        let up_since = at.seats[writer].process_up_since.map(|since| since.max(at.up_since));
        let is_unbroken =
            |turn: &TimedTurn| up_since.is_some_and(|since| turn.was_heard_since(since));
        self.notes.timed.take_if(|turn| !is_wanted || turn.after != head || !is_unbroken(turn));
        if is_wanted && heard == writer && self.log.has_started() {
            self.notes.timed.get_or_insert(TimedTurn::new(head)).hear_player(is_up_to_date, at.now);
        }
    }

    fn decide(&self, seat: Seat, at: Attendance) -> Option<Verdict> {
        self.prospect(seat, at).filter(|prospect| prospect.due <= at.now).map(verdict)
    }

    fn prospect(&self, seat: Seat, at: Attendance) -> Option<Prospect> {
        let (log, own) = (&self.log, &self.notes.seats[seat]);
        if !log.has_started() {
            let requeue = Seat::BOTH.into_iter().find(|&signer| log.is_signed_by(signer));
            let due = own.steady_since.max(self.notes.grew_at) + NO_SHOW;
            return Some(Prospect { requeue, ..Prospect::of(due, None, Reason::Aborted) });
        }
        let Some(outcome) = log.outcome() else {
            let grounds =
                self.absence_of(seat.other(), at).into_iter().chain(self.flag_of(seat, at));
            return grounds.min_by_key(|prospect| prospect.due);
        };
        // An uncertified ending may be a log cut short: whoever did not bring it gets to answer.
        let asked_at = own.steady_since.max(self.notes.grew_at);
        let due = match [seat, seat.other()].map(|seat| self.notes.seats[seat].holds_all) {
            _ if outcome.certified => at.now,
            [true, true] => at.now,
            [true, false] => self.patience_with(seat.other(), asked_at, at).0,
            [false, _] => asked_at + ANSWER_TIME,
        };
        Some(Prospect::of(due, outcome.winner, outcome.reason))
    }

    /// Until when a player is waited for who has been silent since then, and whether the silence
    /// is surely their own.
    fn patience_with(&self, seat: Seat, since: Time, at: Attendance) -> (Time, bool) {
        match (at.seats[seat].process_up_since, self.notes.seats[seat].doubt) {
            (_, Some(Doubt::Lapsed)) => (since + FORFEIT_AFTER, false),
            (None, _) | (_, Some(Doubt::Forgotten)) => (since + DOUBT_PATIENCE, false),
            (Some(up_since), None) => (since.max(up_since) + FORFEIT_AFTER, true),
        }
    }

    fn absence_of(&self, seat: Seat, at: Attendance) -> Option<Prospect> {
        let (own, waiter) = (&self.notes.seats[seat], &self.notes.seats[seat.other()]);
        let last_sign = (own.heard_at.max(at.seats[seat].at) + LONGEST_POLL).max(own.wrote_at);
        let (due, is_own) = self.patience_with(seat, last_sign.max(waiter.steady_since), at);
        let prospect = if is_own {
            self.loss(seat, due, Reason::Abandoned)
        } else {
            Prospect::of(due, None, Reason::Aborted)
        };
        (waiter.appeal == Appeal::Absence).then_some(prospect)
    }

    /// An honest app flags itself, and has been told each figure on the way.
    fn flag_of(&self, seat: Seat, at: Attendance) -> Option<Prospect> {
        let turn = self.notes.timed.filter(|_| seat == self.log.position().writer())?;
        let allowed = self.log.position().clocks.left(seat).unwrap_or(STALL_LIMIT) + LAG_ALLOWANCE;
        let left = allowed.saturating_sub(turn.spent() + self.notes.seats[seat].unreported);
        Some(self.loss(seat, at.now + left, Reason::Time))
    }

    /// One who never moved has not taken part.
    fn loss(&self, seat: Seat, due: Time, reason: Reason) -> Prospect {
        if self.log.has_written(seat) {
            Prospect::of(due, Some(seat.other()), reason)
        } else {
            Prospect { requeue: Some(seat.other()), ..Prospect::of(due, None, Reason::Aborted) }
        }
    }
}

fn verdict(Prospect { winner, reason, requeue, .. }: Prospect) -> Verdict {
    Verdict { ruling: Ruling { serial: 1, winner, reason }, requeue, overrules: false }
}

fn rulings(log: &Log) -> impl Iterator<Item = &Ruling> {
    log.items().iter().filter_map(|item| match item {
        Item::Ruling(ruling) => Some(&ruling.body),
        _ => None,
    })
}
