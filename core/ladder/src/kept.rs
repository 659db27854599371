//! A ladder that this profile keeps: whom it is announced to, which of the player's own games it
//! takes, and when its table is worked out again.

use std::{sync::Arc, time::Duration};

use wuzi_protocol::{GameId, Hash, PlayerKey, Time, log::Outcome};

use crate::{
    LadderView, Ledger, Membership,
    exchange::{Audience, Exchange},
    frame::{Announcement, Frame, Outbox},
    games::{Mark, Precedence, short},
    table::Table,
};

const INVITATION: Duration = Duration::from_secs(600);
/// How many of the games that were last played here may be on a result card.
const JUST_PLAYED: usize = 3;
/// The least time between two views, and the same during a long fetch.
const VIEW_GAP: Duration = Duration::from_millis(250);
const FETCHING_VIEW_GAP: Duration = Duration::from_secs(1);

/// A finished game of this player's.
#[derive(Clone, Copy, Debug)]
pub struct OwnGame {
    /// The hash of its header.
    pub id: GameId,
    /// Who had the other seat.
    pub opponent: PlayerKey,
    /// As its header has it.
    pub date: u64,
    /// How it ended.
    pub outcome: Outcome,
}

pub(crate) struct Kept {
    own: PlayerKey,
    pub(crate) ledger: Ledger,
    pub(crate) exchange: Exchange,
    invites_until: Time,
    /// Its file was damaged, so a stranger may be a member whom it has lost.
    pub(crate) has_gaps: bool,
    /// Games that were seen in progress while both players were members, oldest first.
    witnessed: Vec<GameId>,
    /// With the digest of the games that it was fitted to.
    table: Option<(Hash, Table)>,
    shown: Option<Shown>,
}

struct Shown {
    view: Arc<LadderView>,
    revision: u64,
    at: Time,
}

impl Kept {
    pub(crate) fn new(own: PlayerKey, ledger: Ledger) -> Self {
        let (exchange, witnessed) = (Exchange::new(own), Vec::new());
        Self {
            own,
            ledger,
            exchange,
            invites_until: Time::default(),
            has_gaps: false,
            witnessed,
            table: None,
            shown: None,
        }
    }

    pub(crate) fn invite(&mut self, now: Time) {
        self.invites_until = self.invites_until.max(now + INVITATION);
    }

    pub(crate) fn invite_always(&mut self) {
        self.invites_until = Time(u64::MAX);
    }

    /// What the player has just done is shown without delay.
    pub(crate) fn show_at_once(&mut self) {
        self.shown.iter_mut().for_each(|shown| shown.at = Time::default());
    }

    pub(crate) fn witness(&mut self, game: GameId, opponent: PlayerKey) {
        if self.ledger.roster().plays(self.own) && self.ledger.roster().plays(opponent) {
            self.witnessed.push(game);
        }
    }

    /// Whether the game is missing, and was played while both were members. A game that was
    /// witnessed needs no date to show that, which spares it from clocks that disagree.
    pub(crate) fn wants(&self, game: OwnGame) -> bool {
        let roster = self.ledger.roster();
        let was_member = |key| {
            let is_dated_so = roster.declaration(key).is_some_and(|it| it.played_at(game.date));
            !roster.is_excluded(key) && (is_dated_so || self.witnessed.contains(&game.id))
        };
        let mark = Mark { game: short(game.id.0), precedence: Precedence::of(game.outcome) };
        was_member(game.opponent) && was_member(self.own) && self.ledger.lacks(mark)
    }

    /// What is announced, and whether that is to non-members too.
    pub(crate) fn announcement(&self, now: Time) -> Option<(Announcement, bool)> {
        let roster = self.ledger.roster();
        matches!(self.ledger.membership(self.own), Membership::Member | Membership::Host).then(
            || {
                let announcement = Announcement {
                    charter: self.ledger.charter().clone(),
                    members: roster.members() as u32,
                    games: self.ledger.games().len() as u32,
                    is_full: roster.is_full(),
                };
                (announcement, now < self.invites_until)
            },
        )
    }

    pub(crate) fn receive(&mut self, peer: PlayerKey, frame: Frame, now: Time) {
        if self.ledger.roster().knows(peer) || self.hears_strangers(now) {
            self.exchange.receive(peer, frame, &mut self.ledger, now);
        }
    }

    /// Says all that is due and renews the view. Returns when there is next something to do.
    pub(crate) fn advance(
        &mut self,
        audience: Audience,
        outbox: &mut Outbox,
        now: Time,
    ) -> Option<Time> {
        let is_inviting = self.announcement(now).is_some_and(|(_, is_open)| is_open);
        let audience = if self.hears_strangers(now) {
            audience
        } else {
            Audience { announces: &|_| false, ..audience }
        };
        let deadlines = [
            self.exchange.advance(&self.ledger, audience, outbox, now),
            self.show(is_inviting, now),
            Some(self.invites_until).filter(|&until| now < until && until <= now + INVITATION),
        ];
        deadlines.into_iter().flatten().min()
    }

    pub(crate) fn view(&self) -> Option<&Arc<LadderView>> {
        self.shown.as_ref().map(|shown| &shown.view)
    }

    /// Knowing the id is not enough to get in. To one who is joining, the members are strangers yet.
    fn hears_strangers(&self, now: Time) -> bool {
        let is_joining = self.ledger.membership(self.own) == Membership::Joining;
        now < self.invites_until || is_joining || self.has_gaps
    }

    fn show(&mut self, is_inviting: bool, now: Time) -> Option<Time> {
        let (revision, fetching) = (self.ledger.revision(), self.exchange.fetching(&self.ledger));
        let was_fetching = self.view().is_some_and(|view| view.fetching.is_some());
        let gap = if was_fetching && fetching.is_some() { FETCHING_VIEW_GAP } else { VIEW_GAP };
        let view = match &self.shown {
            Some(Shown { view, revision: shown, .. }) if *shown == revision => {
                if (view.fetching, view.is_inviting) == (fetching, is_inviting) {
                    return None;
                }
                LadderView::clone(view)
            }
            Some(shown) if now < shown.at + gap => return Some(shown.at + gap),
            _ => {
                let (games, own) = (self.ledger.games(), Some(self.own));
                self.table.take_if(|(digest, _)| *digest != games.digest());
                let just_played =
                    &self.witnessed[self.witnessed.len().saturating_sub(JUST_PLAYED)..];
                let fit = || (games.digest(), Table::of(games, own, just_played, now));
                self.ledger.view_with(own, &self.table.get_or_insert_with(fit).1)
            }
        };
        let view = LadderView { fetching, is_inviting, ..view }.into();
        self.shown = Some(Shown { view, revision, at: now });
        None
    }
}
