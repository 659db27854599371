//! All of one player's ladders, and those that the hall announces, as a state machine.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
    time::Duration,
};

use wuzi_protocol::{EventId, Feed, GameId, Name, Nonce, PlayerKey, Time, Title, log::Log};

use crate::{
    LadderView, Ledger, MAX_LADDERS, Membership, Own, OwnGame, Refused,
    announcements::Announcements,
    exchange::Audience,
    file,
    frame::{self, Frame, Outbox},
    kept::Kept,
};

/// Everything is said again this long after a link comes up, then ever more seldom.
const FIRST_REPEAT: Duration = Duration::from_secs(15);
const LONGEST_REPEAT: Duration = Duration::from_secs(300);
/// Of ladders that are only announced.
const MAX_LISTED: usize = 32;

/// It takes frames and commands, and acts on them at the next [`Ladders::tick`]. Verifying games
/// and fitting ratings take a while, so it belongs on a thread that has no clock to keep.
pub struct Ladders {
    own: Own,
    kept: BTreeMap<EventId, Kept>,
    announcements: Announcements,
    /// When each linked peer is next told everything again, and the wait that leads up to that.
    repeats: BTreeMap<PlayerKey, (Time, Duration)>,
    present: BTreeSet<PlayerKey>,
    sought: Option<Title>,
    outbox: Outbox,
    views: Arc<Vec<Arc<LadderView>>>,
    deadline: Option<Time>,
}

impl Ladders {
    /// The name of its protocol.
    pub const PROTOCOL: &str = "/wuzi/ladder/1";
    /// No frame is larger.
    pub const MAX_FRAME_BYTES: usize = frame::MAX_FRAME_BYTES;

    /// With no ladder yet.
    pub fn new(own: Own) -> Self {
        Self {
            own,
            kept: BTreeMap::new(),
            announcements: Announcements::default(),
            repeats: BTreeMap::new(),
            present: BTreeSet::new(),
            sought: None,
            outbox: Outbox::default(),
            views: Arc::default(),
            deadline: None,
        }
    }

    /// Takes up a ladder that was stored.
    pub fn keep(&mut self, mut ledger: Ledger, now: Time) {
        self.own.bring_up_to_date(&mut ledger, now);
        self.kept.insert(ledger.id(), Kept::new(self.own.key(), ledger));
    }

    /// The same for one whose file was damaged. For this run it hears whoever knows its id.
    pub fn keep_damaged(&mut self, ledger: Ledger, now: Time) {
        let id = ledger.id();
        self.keep(ledger, now);
        self.kept.entry(id).and_modify(|kept| kept.has_gaps = true);
    }

    /// Joins the ladder of that title, as soon as one is kept or announced that takes this player.
    pub fn seek(&mut self, title: Title) {
        self.sought = Some(title);
    }

    /// Takes the player's new nickname.
    pub fn rename(&mut self, name: Name, now: Time) {
        self.own.name = name;
        self.kept.values_mut().for_each(|kept| self.own.bring_up_to_date(&mut kept.ledger, now));
    }

    /// Takes who is in the hall. Nothing is said to anyone else.
    pub fn see(&mut self, present: BTreeSet<PlayerKey>) {
        self.present = present;
    }

    /// Founds a ladder, and invites the hall to it.
    pub fn create(
        &mut self,
        title: Title,
        (plays, admits_bots): (bool, bool),
        nonce: Nonce,
        now: Time,
    ) -> Result<EventId, Refused> {
        let mut ledger = self.own.found(title, admits_bots, nonce, now);
        if plays {
            self.own.join(&mut ledger, now)?;
        }
        let id = self.add(ledger)?;
        self.invite(id, now).map(|()| id)
    }

    /// Joins one that is kept or announced.
    pub fn join(&mut self, id: EventId, now: Time) -> Result<(), Refused> {
        if let Ok(kept) = commanded(&mut self.kept, id) {
            return self.own.join(&mut kept.ledger, now);
        }
        let announced = self.announcements.among(&self.present);
        let (_, announcement) = announced.iter().find(|it| it.0 == id).ok_or(Refused::Unknown)?;
        if announcement.is_full {
            return Err(Refused::Full);
        }
        let mut ledger = Ledger::new(announcement.charter.clone()).map_err(|_| Refused::Unknown)?;
        self.own.join(&mut ledger, now)?;
        self.add(ledger).map(drop)
    }

    /// Leaves one, and keeps its copy.
    pub fn leave(&mut self, id: EventId, now: Time) -> Result<(), Refused> {
        self.own.leave(&mut commanded(&mut self.kept, id)?.ledger, now)
    }

    /// Announces one to the whole hall for ten minutes.
    pub fn invite(&mut self, id: EventId, now: Time) -> Result<(), Refused> {
        self.as_insider(id).map(|kept| kept.invite(now))
    }

    /// The same, until the app quits.
    pub fn invite_always(&mut self, id: EventId) -> Result<(), Refused> {
        self.as_insider(id).map(Kept::invite_always)
    }

    /// Excludes a key, or with `false` lifts its exclusion.
    pub fn exclude(
        &mut self,
        id: EventId,
        whom: (PlayerKey, bool),
        now: Time,
    ) -> Result<(), Refused> {
        self.own.exclude(&mut commanded(&mut self.kept, id)?.ledger, whom, now)
    }

    /// Drops a copy. A member leaves first, which only those who are present get to hear.
    pub fn forget(&mut self, id: EventId, now: Time) -> Result<(), Refused> {
        if self.leave(id, now).is_ok() {
            self.tick(now);
        }
        self.kept.remove(&id).map(drop).ok_or(Refused::Unknown)
    }

    /// Notes that this player is in a game now.
    pub fn witness(&mut self, game: GameId, opponent: PlayerKey) {
        self.kept.values_mut().for_each(|kept| kept.witness(game, opponent));
    }

    /// Whether the log of a game is worth reading for [`Ladders::offer`].
    pub fn wants(&self, game: OwnGame) -> bool {
        let is_proven = game.outcome.certified && game.outcome.reason.is_result();
        is_proven && self.kept.values().any(|kept| kept.wants(game))
    }

    /// Adds a game of this player's to each ladder that it counts on.
    pub fn offer(&mut self, log: &Log) {
        let header = log.header();
        let Some((seat, outcome)) = header.seat_of(self.own.key()).zip(log.outcome()) else {
            return;
        };
        let opponent = header.players[seat.other()].key;
        let game = OwnGame { id: log.id(), opponent, date: header.date, outcome };
        for kept in self.kept.values_mut().filter(|kept| kept.wants(game)) {
            if kept.ledger.add_log(log).is_ok() {
                kept.show_at_once();
            }
        }
    }

    /// Acts on all that has happened since the last tick, and on the time.
    pub fn tick(&mut self, now: Time) {
        self.join_sought(now);
        for (&peer, (at, wait)) in self.repeats.iter_mut().filter(|(_, (at, _))| *at <= now) {
            *wait = LONGEST_REPEAT.min(*wait * 2);
            *at = now + *wait;
            self.announcements.repeat(peer);
            self.kept.values_mut().for_each(|kept| kept.exchange.repeat(peer));
        }
        let present = self.present.iter().filter(|peer| self.repeats.contains_key(peer));
        let present = &present.copied().collect();
        self.announce(present, now);
        let repeat = self.repeats.values().map(|(at, _)| *at).min();
        let deadlines = self.kept.iter_mut().flat_map(|(&id, kept)| {
            let announces = &|peer| self.announcements.is_by(peer, id);
            [kept.advance(Audience { present, announces }, &mut self.outbox, now), repeat]
        });
        self.deadline = deadlines.flatten().min();
        self.list();
    }

    /// When a tick is next due, if nothing else happens.
    pub fn deadline(&self) -> Option<Time> {
        self.deadline
    }

    /// As of the last tick, with the player's own first. Each `Arc` is kept while it is unchanged.
    pub fn views(&self) -> &Arc<Vec<Arc<LadderView>>> {
        &self.views
    }

    /// The copy of one that is kept.
    pub fn ledger(&self, id: EventId) -> Option<&Ledger> {
        self.kept.get(&id).map(|kept| &kept.ledger)
    }

    /// What to append to the file of each ladder that has changed since this was last asked.
    pub fn take_unsaved(&mut self) -> Vec<(EventId, Vec<u8>)> {
        let all =
            self.kept.iter_mut().map(|(&id, kept)| (id, file::take_unsaved(&mut kept.ledger)));
        all.filter(|(_, records)| !records.is_empty()).collect()
    }

    fn add(&mut self, ledger: Ledger) -> Result<EventId, Refused> {
        if self.kept.len() >= MAX_LADDERS {
            return Err(Refused::TooManyLadders);
        }
        let id = ledger.id();
        self.kept.insert(id, Kept::new(self.own.key(), ledger));
        Ok(id)
    }

    fn as_insider(&mut self, id: EventId) -> Result<&mut Kept, Refused> {
        let kept = commanded(&mut self.kept, id)?;
        kept.ledger.roster().is_insider(self.own.key()).then_some(kept).ok_or(Refused::NotAMember)
    }

    fn join_sought(&mut self, now: Time) {
        let Some(title) = &self.sought else { return };
        let kept = self.kept.iter().map(|(&id, kept)| (id, kept.ledger.title()));
        let announced = self.announcements.among(&self.present).into_iter();
        let all = kept.chain(announced.map(|(id, it)| (id, &it.charter.body.title)));
        let named: Vec<EventId> = all.filter(|it| it.1.is(title)).map(|(id, _)| id).collect();
        if named.into_iter().any(|id| self.join(id, now).is_ok()) {
            self.sought = None;
        }
    }

    /// A member is always told, since they may have lost their copy.
    fn announce(&mut self, present: &BTreeSet<PlayerKey>, now: Time) {
        let kept = self.kept.values();
        let offered = kept.filter_map(|it| Some((it.ledger.roster(), it.announcement(now)?)));
        let offered: Vec<_> = offered.collect();
        for &peer in present {
            let list = offered.iter().filter(|(roster, (_, is_open))| {
                roster.is_insider(peer) || (*is_open && !roster.is_excluded(peer))
            });
            let list = list.map(|(_, (announcement, _))| announcement.clone()).collect();
            self.announcements.tell(peer, list, &mut self.outbox);
        }
    }

    fn list(&mut self) {
        let mut views: Vec<_> = self.kept.values().filter_map(Kept::view).cloned().collect();
        views.sort_by_cached_key(|view| {
            let is_past = matches!(view.membership, Membership::Left | Membership::Excluded);
            (is_past, view.title.to_string())
        });
        let announced = self.announcements.among(&self.present).into_iter();
        let announced = announced.filter(|(id, _)| !self.kept.contains_key(id)).take(MAX_LISTED);
        views.extend(announced.map(|(id, announcement)| {
            let view = Arc::new(announcement.view(id));
            self.views.iter().find(|shown| **shown == view).cloned().unwrap_or(view)
        }));
        if views != *self.views {
            self.views = views.into();
        }
    }
}

fn commanded(all: &mut BTreeMap<EventId, Kept>, id: EventId) -> Result<&mut Kept, Refused> {
    let kept = all.get_mut(&id).ok_or(Refused::Unknown)?;
    kept.show_at_once();
    Ok(kept)
}

impl Feed for Ladders {
    fn connected(&mut self, peer: PlayerKey, now: Time) {
        self.disconnected(peer, now);
        self.repeats.insert(peer, (now + FIRST_REPEAT, FIRST_REPEAT));
    }

    fn disconnected(&mut self, peer: PlayerKey, _: Time) {
        self.repeats.remove(&peer);
        self.announcements.forget(peer);
        self.kept.values_mut().for_each(|kept| kept.exchange.forget(peer));
    }

    fn receive(&mut self, peer: PlayerKey, frame: &[u8], now: Time) {
        match Frame::decode(frame).filter(|_| self.repeats.contains_key(&peer)) {
            Some(Frame::Announce(list)) => {
                // They may have turned a greeting away before they began to invite.
                for id in self.announcements.hear(peer, list) {
                    self.kept.get_mut(&id).into_iter().for_each(|kept| kept.exchange.repeat(peer));
                }
            }
            Some(
                frame @ (Frame::Greeting { ladder, .. }
                | Frame::Digest { ladder, .. }
                | Frame::Ask { ladder, .. }
                | Frame::Answer { ladder, .. }),
            ) => {
                if let Some(kept) = self.kept.get_mut(&ladder) {
                    kept.receive(peer, frame, now);
                }
            }
            None => {}
        }
    }

    fn next_frame(&mut self) -> Option<(PlayerKey, Vec<u8>)> {
        self.outbox.0.pop_front()
    }
}
