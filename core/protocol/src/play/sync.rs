//! Keeping a match in step with the opponent's copy.

use std::time::Duration;

use super::{Context, Freshness, Match, catch_up::Tail};
use crate::{
    Effect, Hash, Notice, Time,
    log::{Claim, Consent, Invalid, Item, Log, StatementKind},
    time::millis,
    wire::{Message, Stamp, Stance},
};

impl Match {
    /// A link alone ends no absence: the app behind it may be unable to play.
    pub(crate) fn connected(&mut self, cx: &mut Context) {
        self.may_correct_turn = true;
        self.audit.watching_since = None;
        if self.is_settled() {
            return;
        }
        // An opponent for whom the game is settled would otherwise say nothing of it.
        if !matches!(self.freshness, Freshness::Current) {
            cx.out.send(self.opponent(), Message::Resend(self.log.id()));
        }
        self.send_everything(cx);
    }

    pub(crate) fn heard(&mut self) {
        self.absent_since = None;
    }

    pub(crate) fn disconnected(&mut self, now: Time) {
        self.absent_since.get_or_insert(now);
        self.offers.forget_theirs();
        self.audit.watching_since = None;
    }

    pub(crate) fn send_everything(&mut self, cx: &mut Context) {
        let (opponent, game) = (self.opponent(), self.log.id());
        match self.unconfirmed_tail() {
            Some(tail) => cx.out.send_items(opponent, game, &tail.cut_from(&self.log)),
            None => cx.out.send_items(opponent, game, self.log.items()),
        }
        // The opponent takes one correction of this clock, so it waits until the clock runs.
        if self.is_my_turn() && self.catching_up().is_none() {
            cx.out.send(self.opponent(), self.turn_message(cx.now));
        }
        self.sent_stance = None;
        self.advance(cx);
    }

    pub(crate) fn turn_message(&self, now: Time) -> Message {
        let elapsed_ms = millis(self.standing_at().unwrap_or(now.since(self.turn.at)));
        Message::Turn { game: self.log.id(), after: self.turn.after, elapsed_ms }
    }

    /// Takes items up to the first invalid one, and says whether any was new.
    pub(crate) fn receive(&mut self, items: &[Item], cx: &mut Context) -> Result<bool, Invalid> {
        self.heard();
        self.take(items, cx)
    }

    /// The same for items that came by way of the server.
    pub(crate) fn take(&mut self, items: &[Item], cx: &mut Context) -> Result<bool, Invalid> {
        self.drop_rivalled_tail(items, cx);
        let grew = items.iter().try_fold(false, |grew, item| match self.store(item, cx) {
            // One statement too many must not keep out what follows it, such as a ruling.
            Err(Invalid::TooManyItems) => Ok(grew),
            stored => Ok(stored? || grew),
        });
        // The entry may have been long on its way, which the opponent's clock should not show.
        if self.follow_position(cx) && self.is_my_turn() && self.running_clock().is_some() {
            cx.out.send(self.opponent(), self.turn_message(cx.now));
        }
        self.advance(cx);
        grew
    }

    /// The log has been compared with all that the opponent holds.
    pub(crate) fn caught_up(&mut self, cx: &mut Context) {
        if !matches!(self.freshness, Freshness::Current) {
            self.stop_waiting(Freshness::Current, cx);
            self.send_everything(cx);
        }
    }

    /// Takes the server's word that the player's own turn has lasted at least this long.
    pub(crate) fn charge_turn(&mut self, after: Hash, spent: Duration, cx: &mut Context) {
        let until =
            if let Freshness::Waiting { since, .. } = self.freshness { since } else { cx.now };
        if self.is_my_turn() && after == self.turn.after && until.before(spent) < self.turn.at {
            self.turn.at = until.before(spent);
            self.note_turn(cx);
            self.advance(cx);
        }
    }

    fn unconfirmed_tail(&self) -> Option<Tail> {
        (!matches!(self.freshness, Freshness::Current)).then(|| Tail::of(&self.log, self.seat))
    }

    /// If the opponent holds another entry of this player's in the place of one that was never
    /// sent, this log was an old copy. What was written on it goes, or the two would be a fork.
    fn drop_rivalled_tail(&mut self, theirs: &[Item], cx: &mut Context) {
        let Some(tail) = self.unconfirmed_tail() else { return };
        let (game, key) = (self.log.id(), self.log.header().players[self.seat].key);
        let is_own = |item: &Item| matches!(item, Item::Entry(entry) if entry.is_by(key, game));
        if !theirs.iter().any(|item| tail.is_rivalled_by(item) && is_own(item)) {
            return;
        }
        let kept = tail.cut_from(&self.log);
        let rebuilt = Log::new(self.log.header().clone()).and_then(|mut log| {
            kept.iter().try_for_each(|item| log.insert(item).map(drop)).map(|()| log)
        });
        if let Ok(log) = rebuilt {
            (self.log, self.archived) = (log, None);
            cx.out.push(Effect::Discard(game));
            kept.into_iter().for_each(|item| cx.out.push(Effect::Store { game, item }));
        }
    }

    /// Only the player to act knows when their turn began.
    pub(crate) fn hear_turn(&mut self, after: Hash, elapsed_ms: u32, now: Time) {
        if !self.is_my_turn()
            && after == self.turn.after
            && std::mem::take(&mut self.may_correct_turn)
        {
            self.turn.adopt(after, elapsed_ms, now);
        }
    }

    pub(crate) fn hear_stance(&mut self, stamp: Stamp, stance: Stance, cx: &mut Context) {
        self.heard();
        if !stamp.supersedes(&mut self.their_stamp) {
            return;
        }
        if let Some(kind) = self.offers.hear(stance.offer, stance.declined, cx.now) {
            cx.out.notify(Notice::OfferDeclined(kind));
        }
        if !stance.settled && stance.holds.is_some() && stance.holds == self.digest_once_over() {
            // They missed the confirmation, or never had one.
            self.sent_stance = None;
        }
        self.their_stance = stance;
        // On a new connection, a stance follows its sender's whole log.
        self.caught_up(cx);
        self.advance(cx);
    }

    /// The opponent does not have this game: they gave up waiting for it to start, or lost the file.
    pub(crate) fn disowned(&mut self, cx: &mut Context) {
        // They may just not have heard from the server yet, which will decide in any case.
        if self.log.header().pairing().is_some() {
            return;
        }
        self.disconnected(cx.now);
        self.stop_waiting(Freshness::Current, cx);
        if self.log.outcome().is_none() && !self.log.has_written(self.seat.other()) {
            // Either statement aborts a game in which the opponent has written nothing.
            let abort = if self.log.has_written(self.seat) {
                StatementKind::Claim(Claim::Absent)
            } else {
                StatementKind::Resignation
            };
            let _ = self.state(abort, cx);
        }
        self.archive(cx);
    }

    /// Stops waiting for the opponent to confirm that they hold a finished game.
    pub(crate) fn archive(&mut self, cx: &mut Context) {
        if !self.occupies_seat() && !self.is_settled() {
            self.archived = Some(self.log.items().len());
            cx.out.push(Effect::Archive(self.log.id()));
        }
    }

    pub(super) fn settle(&mut self, cx: &mut Context) {
        let is_safe = match self.log.header().pairing() {
            Some(_) => !self.log.awaits_ruling(),
            None => {
                self.their_stance.holds.is_some()
                    && self.their_stance.holds == self.digest_once_over()
            }
        };
        if is_safe {
            self.archive(cx);
        }
    }

    fn digest_once_over(&self) -> Option<Hash> {
        (!self.occupies_seat()).then(|| self.log.digest())
    }

    pub(super) fn tell_stance(&mut self, cx: &mut Context) {
        let (position, game) = (self.log.position(), self.log.id());
        let mut stance = Stance {
            holds: self.digest_once_over().filter(|_| matches!(self.freshness, Freshness::Current)),
            settled: self.is_settled(),
            ..Stance::default()
        };
        if !self.log.is_final() {
            (stance.offer, stance.declined) = self.offers.on_wire(position);
            let wanted = self.offers.wanted(position).filter(|_| !self.is_my_turn());
            stance.consent = wanted
                .map(|proposal| cx.identity.sign(game, Consent { after: position.head, proposal }));
        }
        if self.sent_stance.as_ref() != Some(&stance) {
            self.sent_stance = Some(stance.clone());
            let message =
                Message::Stance { game, stamp: cx.stamp.advance(), stance: stance.into() };
            cx.out.send(self.opponent(), message);
        }
    }
}
