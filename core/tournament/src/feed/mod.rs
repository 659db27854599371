//! One player's whole side of every tournament.

mod copies;
mod exchange;
mod fetch;
mod links;
mod listing;
pub mod message;
mod outlet;
pub(crate) mod peers;

use std::{collections::BTreeSet, sync::Arc, time::Duration};

use copies::Copies;
use exchange::Exchange;
use links::Telling;
use listing::Listing;
use message::Message;
use wuzi_protocol::{
    Company, EventId, Feed, Identity, Name, Node, Nonce, PlayerKey, Status, TableView, Time, Title,
    log::Log, wire,
};
use wuzi_scoring::PAIRING_VERSION;

use crate::{
    Conduct, Direction, Dossier, LegId, Notes, Plan, Refused, Storage, TournamentView,
    owner::Owner,
    publicity::audience,
    signed::Charter,
    tables::{Running, Tables},
    tournament::Tournament,
};

const SAVE_RETRY: Duration = Duration::from_secs(1);

/// It is told the time. After each call that takes `&mut self`, and at the
/// [deadline](Self::deadline), call [`Tournaments::advance`]; then carry out the node's effects, and
/// send the [frames](Feed::next_frame).
pub struct Tournaments {
    owner: Owner,
    /// The title that a bot enters.
    enters: Option<Title>,
    is_in_hall: bool,
    running: Vec<Running>,
    copies: Copies,
    exchange: Exchange,
    listing: Listing,
    save_at: Option<Time>,
    deadline: Option<Time>,
}

impl Tournaments {
    /// The name of its protocol.
    pub const PROTOCOL: &str = "/wuzi/tournament/1";
    /// Room for a batch that ends in the longest proof.
    pub const MAX_FRAME_BYTES: usize = 384 << 10;

    /// With `enters`, the player enters the tournament of that title, and is always ready.
    pub fn new(identity: Identity, name: Name, is_bot: bool, enters: Option<Title>) -> Self {
        let (key, is_always_ready) = (identity.key(), enters.is_some());
        Self {
            owner: Owner { identity, key, name, is_bot, is_always_ready },
            enters,
            is_in_hall: true,
            running: Vec::new(),
            copies: Copies::default(),
            exchange: Exchange::default(),
            listing: Listing::default(),
            save_at: None,
            deadline: None,
        }
    }

    /// The profile has files of these, which are left alone until they have been read.
    pub fn expect(&mut self, events: impl IntoIterator<Item = EventId>) {
        self.copies.awaited.extend(events);
    }

    /// Whether none is still [expected](Self::expect).
    pub fn are_all_read(&self) -> bool {
        self.copies.awaited.is_empty()
    }

    /// Takes up a stored tournament. Unless `is_whole`, its file is written again.
    pub fn restore(&mut self, dossier: Dossier, notes: Notes, is_whole: bool, now: Time) {
        self.copies.awaited.remove(&dossier.id());
        let tournament = Tournament::stored(dossier, notes, is_whole).found_at(now);
        self.copies.all.insert(tournament.id(), tournament);
    }

    /// An expected file could not be read. With its notes, the tournament is fetched anew if
    /// anyone offers it; with none, it is left alone.
    pub fn give_up_on(&mut self, event: EventId, notes: Option<Notes>) {
        self.copies.awaited.remove(&event);
        match notes {
            Some(notes) => _ = self.copies.orphaned.insert(event, notes),
            None => _ = self.copies.shunned.insert(event),
        }
    }

    /// Keeps a tournament from a file, or adds what it holds to the copy that is here.
    pub fn import(&mut self, dossier: Dossier, now: Time) {
        self.copies.shunned.remove(&dossier.id());
        let Some(known) = self.copies.all.get_mut(&dossier.id()) else {
            return self.restore(dossier, Notes::default(), false, now);
        };
        let head = known.replica.dossier().head();
        // Only a limit can refuse what has been verified.
        known.replica.take_batch(|take| dossier.records().for_each(|record| _ = take(&record)));
        known.keep();
        if known.replica.dossier().head() != head {
            known.note_postings(false, now);
        }
    }

    /// `seed` must be new for each. With `plays`, the director enters it too.
    pub fn create(
        &mut self,
        (plan, conduct, plays): (Plan, Conduct, bool),
        seed: Nonce,
        now: Time,
    ) -> Result<EventId, Refused> {
        self.check_can_join()?;
        let (director, date) = (self.owner.person(), now.0 / 1000);
        let charter = Charter { plan, director, date, seed, pairing: PAIRING_VERSION };
        let dossier = Dossier::new(self.owner.identity.sign((), charter));
        let dossier = dossier.map_err(|_| Refused::BadPlan)?;
        let mut tournament = Tournament::created(dossier, conduct, &self.owner, now);
        tournament.apply(plays, &self.owner)?;
        Ok(self.copies.all.entry(tournament.id()).or_insert(tournament).id())
    }

    /// Asks the director for a place.
    pub fn enter(&mut self, event: EventId) -> Result<(), Refused> {
        self.check_can_join()?;
        self.copies.get_mut(event)?.apply(true, &self.owner)
    }

    /// Gives a place up, or the asking for one.
    pub fn leave(&mut self, event: EventId) -> Result<(), Refused> {
        self.copies.get_mut(event)?.apply(false, &self.owner)
    }

    /// A leg's header is signed only while this holds.
    pub fn set_ready(
        &mut self,
        event: EventId,
        leg: LegId,
        is_on: bool,
        now: Time,
    ) -> Result<(), Refused> {
        self.copies.get_mut(event)?.set_ready(leg, is_on, now)
    }

    /// Acts as the director.
    pub fn direct(&mut self, event: EventId, what: Direction, now: Time) -> Result<(), Refused> {
        self.copies.get_mut(event)?.direct(what, (self.owner.key, &self.exchange.peers), now)
    }

    /// Lets go of one that does not count on this player. Deleting its files is left to the caller.
    pub fn forget(&mut self, event: EventId, now: Time) -> Result<(), Refused> {
        if self.copies.get_mut(event)?.needs(self.owner.key) {
            return Err(Refused::StillOpen);
        }
        self.copies.all.remove(&event);
        self.copies.shunned.insert(event);
        self.stop_telling(event, now);
        Ok(())
    }

    /// The copy of one that is held.
    pub fn dossier(&self, event: EventId) -> Option<&Dossier> {
        Some(self.copies.all.get(&event)?.replica.dossier())
    }

    /// Takes in the player's nickname, the hall, and the games at the node.
    pub fn see(&mut self, name: &Name, company: Company, tables: &[TableView], now: Time) {
        (self.owner.name, self.is_in_hall) = (name.clone(), company.is_in_hall);
        let running = tables.iter().filter(|table| table.seat.is_some() && table.is_running);
        let running = running.map(|it| Running { game: it.id, is_alone: it.absence.is_some() });
        self.running = running.collect();

        let mut gone: BTreeSet<PlayerKey> = self.exchange.peers.keys().collect();
        let mut has_newcomer = false;
        for (peer, presence) in company.present() {
            self.exchange.peers.see(*peer, matches!(presence.status, Status::Playing(_)));
            if !gone.remove(peer) {
                self.exchange.links.open(*peer, now);
                has_newcomer = true;
            }
        }
        if has_newcomer || !gone.is_empty() {
            gone.into_iter().for_each(|peer| self.exchange.part_with(peer));
            self.mark_all_stale();
        }
        self.listing.see(&self.copies, company);
    }

    /// Must see each message before the node does, which would deny a game that is just beginning.
    /// Says whether the node is to see it too.
    #[must_use]
    pub fn overhear(
        &mut self,
        (peer, message): (PlayerKey, &wire::Message),
        node: &mut Node,
        storage: &mut dyn Storage,
        now: Time,
    ) -> bool {
        match message {
            wire::Message::Items { game, items } if node.log(*game).is_none() => {
                let mut tables = Tables { node, storage, running: &self.running, now };
                for tournament in self.copies.all.values_mut() {
                    tournament.answer_opponent([self.owner.key, peer], *game, items, &mut tables);
                }
                true
            }
            // The node would resign, and so take the blame for aborting the leg.
            wire::Message::Unknown(game) => {
                let is_leg = |it: &Tournament| it.replica.state().schedule.leg_of(*game).is_some();
                let is_unplayed = |log: &Log| log.has_started() && log.position().seq == 0;
                !(node.log(*game).is_some_and(is_unplayed) && self.copies.all.values().any(is_leg))
            }
            _ => true,
        }
    }

    /// Does all that is due: plays, directs, stores, and only then speaks.
    pub fn advance(&mut self, node: &mut Node, storage: &mut dyn Storage, now: Time) {
        if self.exchange.peers.drop_old_sayings(now) {
            self.mark_all_stale();
        }
        let offered = self.exchange.peers.offered();
        for event in self.copies.prune(&offered, now) {
            self.stop_telling(event, now);
        }
        self.enter_by_title();
        let may_save = self.save_at.is_none_or(|at| at <= now);
        self.save_at.take_if(|_| may_save);
        let (mut tables, mut is_silenced) =
            (Tables { node, storage, running: &self.running, now }, false);
        let Exchange { peers, links, .. } = &mut self.exchange;
        for (&event, tournament) in &mut self.copies.all {
            tournament.advance(&self.owner, peers, &mut tables);
            let director = tournament.replica.state().director.key;
            for log in tournament.take_own_endings(now) {
                if director != self.owner.key {
                    links.tell(director, &Message::Ending { event, log });
                } else if tournament.take_ending(director, &log).is_ok() {
                    tournament.advance(&self.owner, peers, &mut tables);
                }
            }
            if may_save && tournament.save(tables.storage).is_err() {
                self.save_at = Some(now + SAVE_RETRY);
            }
            is_silenced |= tournament.replica.owes_disk();
            let telling = telling_of(tournament, self.owner.key, peers, now);
            links.publish(event, Some(telling), peers, now);
            links.announce(event, tournament.replica.take_news(), peers);
        }
        self.exchange.fetch(&offered, &self.copies, now);
        if !is_silenced {
            self.exchange.links.flush(&self.exchange.peers, now);
        }
        let sending = self.exchange.links.deadline().filter(|_| !is_silenced);
        let others = [sending, self.exchange.deadline(), self.copies.deadline(), self.save_at];
        let own = self.copies.all.values().map(|tournament| tournament.deadline(now));
        self.deadline = own.chain(others).flatten().min();
    }

    /// When [`Tournaments::advance`] is next due.
    pub fn deadline(&self) -> Option<Time> {
        self.deadline
    }

    /// Whether [`Tournaments::refresh_views`] may find something new.
    pub fn has_changed(&self) -> bool {
        self.listing.is_stale(&self.copies)
    }

    /// Builds the views that have changed.
    pub fn refresh_views(&mut self) {
        self.listing.refresh(&mut self.copies, self.owner.key, &self.exchange.peers);
    }

    /// As last [built](Self::refresh_views): open ones first, newest first.
    pub fn views(&self) -> &Arc<Vec<Arc<TournamentView>>> {
        self.listing.views()
    }

    fn check_can_join(&self) -> Result<(), Refused> {
        if !self.is_in_hall {
            return Err(Refused::OutsideHall);
        }
        self.copies.check_room_to_join(self.owner.key)
    }

    fn mark_all_stale(&mut self) {
        self.copies.all.values_mut().for_each(Tournament::mark_stale);
    }

    fn stop_telling(&mut self, event: EventId, now: Time) {
        self.exchange.links.publish(event, None, &self.exchange.peers, now);
    }

    /// Only one whose director is here, and whose journal has been fetched as far as they hold it.
    fn enter_by_title(&mut self) {
        let Some(title) = self.enters.as_ref().filter(|_| self.are_all_read()) else { return };
        let (key, peers) = (self.owner.key, &self.exchange.peers);
        let is_called_so = |it: &&Tournament| {
            let state = it.replica.state();
            let directors = peers.bulletin(state.director.key, state.id);
            !state.is_closed
                && directors.is_some_and(|theirs| it.replica.dossier().knows(theirs.holding.head))
                && state.plan().title.is(title)
        };
        let open: Vec<_> = self.copies.all.values().filter(is_called_so).collect();
        let newest = open.iter().max_by_key(|it| it.replica.state().charter.date);
        if let Some(event) = newest.filter(|it| !it.involves(key)).map(|it| it.id()) {
            // If there is no place, there may be one later.
            let _ = self.enter(event);
        }
    }
}

fn telling_of(tournament: &Tournament, key: PlayerKey, peers: &peers::Peers, now: Time) -> Telling {
    let state = tournament.replica.state();
    let keeps_time = state.is_running() && !state.plan().is_league();
    Telling {
        bulletin: tournament.bulletin(key, now),
        audience: audience(state, peers),
        is_closed: state.is_closed,
        timekeeper: keeps_time.then_some(state.director.key),
    }
}

impl Feed for Tournaments {
    fn connected(&mut self, peer: PlayerKey, now: Time) {
        if self.exchange.peers.has(peer) {
            self.exchange.peers.renew(peer);
            self.exchange.links.open(peer, now);
        }
    }

    fn disconnected(&mut self, peer: PlayerKey, _: Time) {
        self.exchange.part_with(peer);
        self.mark_all_stale();
    }

    fn receive(&mut self, peer: PlayerKey, frame: &[u8], now: Time) {
        self.exchange.receive(peer, frame, &mut self.copies, now);
    }

    fn next_frame(&mut self) -> Option<(PlayerKey, Vec<u8>)> {
        self.exchange.links.next_frame()
    }
}
