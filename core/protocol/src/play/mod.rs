//! One player's side of one game.

mod catch_up;
mod offers;
mod sync;
mod turn;

use std::time::Duration;

pub use catch_up::CatchingUp;
use catch_up::Freshness;
use offers::Offers;
pub use offers::{OfferKind, OfferView};
use turn::TimeAudit;
pub use turn::{RunningClock, TurnNote, TurnStart};
use wuzi_rules::{Move, Refusal, Seat};

use crate::{
    Denied, Effect, Identity, Notice, PlayerKey, Time,
    effect::Outbox,
    log::{Action, Claim, Entry, Invalid, Item, Log, Proposal, Statement, StatementKind},
    time::{millis, span},
    wire::{Stamp, Stance},
};

/// The longest that a move may take in a game with no clock, before the opponent can have the game.
pub const STALL_LIMIT: Duration = Duration::from_secs(5 * 60);

/// How far past zero the opponent's clock must seem to be before their silence can be claimed.
const FLAG_ALLOWANCE: Duration = Duration::from_secs(10);

/// How long a link may take to come up before the game goes through the server instead.
const LINK_ALLOWANCE: Duration = Duration::from_secs(3);

/// What a player can do in a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Act {
    /// Make a move.
    Play(Move),
    /// Give up, which before one's first move aborts the game.
    Resign,
    /// Put something to the opponent.
    Offer(OfferKind),
    /// Answer the opponent's offer.
    Answer {
        /// Yes or no.
        accept: bool,
    },
    /// Claim the game from an opponent who has left or run out of time.
    Claim,
}

/// An opponent who is not there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Absence {
    /// When they were last there.
    pub since: Time,
    /// When the grace period ends.
    pub until: Time,
}

/// What every state machine of a node needs to take a step.
pub(crate) struct Context<'a> {
    pub(crate) identity: &'a Identity,
    pub(crate) stamp: &'a mut Stamp,
    pub(crate) out: &'a mut Outbox,
    pub(crate) now: Time,
}

/// Where a match's log comes from.
#[derive(Clone, Copy)]
pub(crate) enum Source {
    JustSigned,
    Disk(Option<TurnStart>),
}

#[derive(Debug)]
pub(crate) struct Match {
    log: Log,
    seat: Seat,
    freshness: Freshness,
    turn: TurnStart,
    /// When the turn began as seen from here, whatever the opponent says.
    turn_seen_at: Time,
    /// The opponent may correct their clock once for each turn and connection, not keep it still.
    may_correct_turn: bool,
    offers: Offers,
    audit: TimeAudit,
    /// Since when the opponent has been unreachable, or without this game.
    absent_since: Option<Time>,
    their_stance: Stance,
    their_stamp: Option<Stamp>,
    sent_stance: Option<Stance>,
    /// How many items the log had when it was last archived.
    archived: Option<usize>,
}

impl Match {
    /// Takes up a stored log that this seat has signed. The opponent counts as absent until
    /// they speak of the game.
    pub(crate) fn new(log: Log, seat: Seat, source: Source, cx: &mut Context) -> Self {
        let head = log.position().head;
        let (freshness, noted) = match source {
            Source::JustSigned => (Freshness::Current, None),
            Source::Disk(noted) => (Freshness::Waiting { since: cx.now, held: None }, noted),
        };
        let noted = noted.filter(|turn| turn.after == head && turn.at <= cx.now);
        let game = Self {
            turn: noted.unwrap_or(TurnStart { after: head, at: cx.now }),
            turn_seen_at: cx.now,
            may_correct_turn: true,
            log,
            seat,
            freshness,
            offers: Offers::new(seat),
            audit: TimeAudit::default(),
            absent_since: Some(cx.now),
            their_stance: Stance::default(),
            their_stamp: None,
            sent_stance: None,
            archived: None,
        };
        // Even a turn that was noted before, since its clock may stand still from here on.
        game.note_turn(cx);
        game
    }

    pub(crate) fn log(&self) -> &Log {
        &self.log
    }

    pub(crate) fn seat(&self) -> Seat {
        self.seat
    }

    pub(crate) fn opponent(&self) -> PlayerKey {
        self.log.header().players[self.seat.other()].key
    }

    /// Whether this player is tied to the game. One who has claimed it is not, nor one who has
    /// answered a claim by playing on.
    pub(crate) fn occupies_seat(&self) -> bool {
        self.log.outcome().is_none() || self.is_claimed_against()
    }

    /// Whether the opponent's claim awaits an answer: resigning, or playing on.
    pub(crate) fn is_claimed_against(&self) -> bool {
        !self.log.is_final() && matches!(self.log.live_claim(self.seat.other()), Some((_, false)))
    }

    pub(crate) fn is_settled(&self) -> bool {
        self.archived == Some(self.log.items().len())
    }

    pub(crate) fn offers(&self) -> OfferView {
        if self.log.is_final() {
            OfferView::default()
        } else {
            self.offers.view(self.log.position())
        }
    }

    pub(crate) fn times_look_false(&self) -> bool {
        self.log.position().clocks.left(self.seat).is_some() && self.audit.is_suspicious()
    }

    pub(crate) fn absence(&self) -> Option<Absence> {
        let since = self.absent_since.filter(|_| self.log.outcome().is_none())?;
        Some(Absence { since, until: since + self.log.header().terms.grace() })
    }

    /// A claimant has left the table, so their clock stands still until they play again.
    pub(crate) fn running_clock(&self) -> Option<RunningClock> {
        let runs = self.log.has_started() && self.occupies_seat() && self.standing_at().is_none();
        runs.then(|| RunningClock { seat: self.log.position().writer(), since: self.turn.at })
    }

    pub(crate) fn catching_up(&self) -> Option<CatchingUp> {
        let Freshness::Waiting { since, .. } = self.freshness else { return None };
        let header = self.log.header();
        let until = header.pairing().is_none().then(|| since + header.terms.grace());
        (!self.log.is_final()).then(|| CatchingUp { spent: since.since(self.turn.at), until })
    }

    /// How much of the player's own turn has gone, if their clock stands still to catch up.
    pub(crate) fn standing_at(&self) -> Option<Duration> {
        self.catching_up().filter(|_| self.is_my_turn()).map(|wait| wait.spent)
    }

    /// Since when the opponent has been seen to be on the move.
    pub(crate) fn waiting_since(&self) -> Option<Time> {
        self.running_clock().filter(|clock| clock.seat != self.seat).map(|_| self.turn_seen_at)
    }

    /// When and on what ground this player can claim, if nothing changes.
    pub(crate) fn next_claim(&self) -> Option<(Time, Claim)> {
        self.grievance().filter(|_| self.log.header().pairing().is_none())
    }

    /// When a server should start passing items on and keeping the clocks, if nothing changes.
    pub(crate) fn needs_referee_at(&self) -> Option<Time> {
        let cut_off = self.absence().map(|absence| absence.since + LINK_ALLOWANCE);
        let correction = self.turn.at.since(self.turn_seen_at);
        let overdue = self.grievance().map(|(at, _)| at.before(correction));
        cut_off.into_iter().chain(overdue).min()
    }

    fn grievance(&self) -> Option<(Time, Claim)> {
        if self.is_my_turn() || !self.log.has_started() || self.log.outcome().is_some() {
            return None;
        }
        let absent = self.absence().map(|absence| (absence.until, Claim::Absent));
        let due = self.clock_falls_at().unwrap_or(self.turn.at + STALL_LIMIT);
        absent.into_iter().chain([(due + FLAG_ALLOWANCE, Claim::OutOfTime)]).min()
    }

    pub(crate) fn deadline(&self) -> Option<Time> {
        self.catching_up().map_or_else(|| self.own_flag_at(), |wait| wait.until)
    }

    pub(crate) fn act(&mut self, act: Act, cx: &mut Context) -> Result<(), Denied> {
        self.advance(cx);
        if !self.log.has_started() {
            return Err(Denied::NotNow);
        }
        if self.log.is_final() {
            return Err(Invalid::Illegal(Refusal::GameOver).into());
        }
        match act {
            Act::Play(_) if !self.is_my_turn() => return Err(Invalid::OutOfTurn.into()),
            Act::Play(action) => self.play(action, cx)?,
            Act::Resign => self.state(StatementKind::Resignation, cx)?,
            Act::Offer(kind) => self.offers.make(kind, self.log.position(), cx.now)?,
            Act::Answer { accept } => self.offers.answer(accept, self.log.position())?,
            Act::Claim => {
                let due = self.next_claim().filter(|(at, _)| *at <= cx.now);
                self.state(StatementKind::Claim(due.ok_or(Denied::NotNow)?.1), cx)?;
            }
        }
        self.advance(cx);
        Ok(())
    }

    /// Does whatever an honest app does by itself: flag, write an agreement, seal, tell its stance.
    pub(crate) fn advance(&mut self, cx: &mut Context) {
        if self.catching_up().and_then(|wait| wait.until).is_some_and(|until| until <= cx.now) {
            self.stop_waiting(Freshness::Unconfirmed, cx);
        }
        let position = self.log.position();
        let due = if self.own_flag_at().is_some_and(|falls| falls <= cx.now) {
            Some(Action::Flag)
        } else if self.is_my_turn() && !self.log.is_final() && self.catching_up().is_none() {
            let wanted = self.offers.wanted(position);
            let consent = self.their_stance.consent.as_ref().filter(|consent| {
                Some(consent.body.proposal) == wanted && self.log.is_consent_for(position, consent)
            });
            consent.cloned().map(Action::Agreed)
        } else {
            None
        };
        // A refusal here means that the log is full, which leaves the game as it stands.
        if let Some(action) = due {
            let _ = self.write(action, cx);
        }
        if self.owes_seal() {
            let _ = self.state(StatementKind::Seal, cx);
        }
        self.settle(cx);
        self.tell_stance(cx);
    }

    fn is_my_turn(&self) -> bool {
        self.log.position().writer() == self.seat
    }

    fn own_flag_at(&self) -> Option<Time> {
        self.clock_falls_at().filter(|_| self.is_my_turn())
    }

    fn clock_falls_at(&self) -> Option<Time> {
        let running = self.running_clock()?;
        Some(running.since + self.log.position().clocks.left(running.seat)?)
    }

    fn owes_seal(&self) -> bool {
        let position = self.log.position();
        position.end.is_some()
            && position.last_writer != Some(self.seat)
            && !self.log.is_forked()
            && !self.log.has_stated(self.seat, StatementKind::Seal)
    }

    fn play(&mut self, action: Move, cx: &mut Context) -> Result<(), Invalid> {
        let Freshness::Waiting { held, .. } = &mut self.freshness else {
            return self.write(Action::Move(action), cx);
        };
        self.log.position().game.check(action)?;
        *held = Some((self.log.position().head, action));
        Ok(())
    }

    /// Starts the player's clock again where it stood, and plays the move that was held.
    fn stop_waiting(&mut self, next: Freshness, cx: &mut Context) {
        let spent = self.standing_at();
        let before = std::mem::replace(&mut self.freshness, next);
        let Some(spent) = spent else { return };
        self.turn.at = cx.now.before(spent);
        self.note_turn(cx);
        if let Freshness::Waiting { held: Some((after, action)), .. } = before
            && after == self.log.position().head
        {
            // It is refused only if the clock had run out, which a flag then says.
            let _ = self.write(Action::Move(action), cx);
        }
    }

    fn write(&mut self, action: Action, cx: &mut Context) -> Result<(), Invalid> {
        let position = self.log.position();
        let spent_ms = self.running_clock().map_or(0, |clock| millis(cx.now.since(clock.since)));
        let entry = Entry { seq: position.seq + 1, after: position.head, action, spent_ms };
        self.publish(Item::Entry(cx.identity.sign(self.log.id(), entry)), cx)
    }

    fn state(&mut self, kind: StatementKind, cx: &mut Context) -> Result<(), Invalid> {
        let statement = Statement { seat: self.seat, after: self.log.position().head, kind };
        self.publish(Item::Statement(cx.identity.sign(self.log.id(), statement)), cx)
    }

    fn publish(&mut self, item: Item, cx: &mut Context) -> Result<(), Invalid> {
        self.store(&item, cx)?;
        if let Freshness::Current = self.freshness {
            cx.out.send_items(self.opponent(), self.log.id(), &[item]);
        }
        self.follow_position(cx);
        Ok(())
    }

    /// Verifies an item, whoever signed it, and stores it if it is new.
    fn store(&mut self, item: &Item, cx: &mut Context) -> Result<bool, Invalid> {
        let writer = self.log.position().writer();
        if !self.log.insert(item)? {
            return Ok(false);
        }
        let game = self.log.id();
        cx.out.push(Effect::Store { game, item: item.clone() });
        match item {
            Item::Header { .. } => {
                self.turn.at = cx.now;
                self.note_turn(cx);
            }
            Item::Entry(entry) if !self.log.is_forked() => {
                self.offers.after_entry(writer, &entry.body.action);
                if writer != self.seat {
                    self.audit.record(span(entry.body.spent_ms), cx.now);
                }
                if let Action::Agreed(consent) = &entry.body.action
                    && let Proposal::Takeback { plies } = consent.body.proposal
                {
                    cx.out.notify(Notice::TakenBack { game, plies });
                }
            }
            Item::Entry(_) | Item::Statement(_) | Item::Ruling(_) => {}
        }
        Ok(true)
    }

    /// Says whether a new turn has begun.
    fn follow_position(&mut self, cx: &mut Context) -> bool {
        let is_new = self.turn.follow(self.log.position(), cx.now);
        if is_new {
            (self.turn_seen_at, self.may_correct_turn) = (cx.now, true);
            let is_watched = self.absent_since.is_none() && self.log.outcome().is_none();
            self.audit.watching_since = is_watched.then_some(cx.now);
            self.note_turn(cx);
        }
        is_new
    }

    fn note_turn(&self, cx: &mut Context) {
        if self.log.has_started() && self.occupies_seat() {
            let at = self.standing_at().map_or(self.turn.at, |spent| cx.now.before(spent));
            let turn = TurnStart { at, ..self.turn };
            cx.out.push(Effect::NoteTurn { game: self.log.id(), turn });
        }
    }
}
