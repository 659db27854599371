//! Who is nearby, who has been met before, and reaching someone by address.

mod strangers;

use std::{
    net::SocketAddr,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use strangers::Strangers;
use tokio::task::JoinSet;
use wuzi_protocol::{
    Command, GameId, HallView, Name, Node, PlayerKey, Purpose, Status, TableView, Time,
};

use super::{Effect, Effects, NetOrder, next_done, report};
use crate::{
    Destination, Joining, Mismatch, Neighbour, Options, Tally, net::Network, profile::Contacts,
};

const JOIN_PATIENCE: Duration = Duration::from_secs(6);
const CONTACTS_SAVE_DELAY: Duration = Duration::from_secs(2);
const MAX_LOOKED_UP: usize = 8;

pub(crate) struct Hall {
    folder: PathBuf,
    key: PlayerKey,
    /// A front that came for one game stays with it.
    follows_rematches: bool,
    contacts: Contacts,
    save_at: Option<Time>,
    has_failed_to_save: bool,
    strangers: Strangers,
    nearby: Arc<Vec<Neighbour>>,
    /// The games after which the opponent asks for another.
    rematches_offered: Vec<GameId>,
    joining: Option<Joining>,
    join_verdict_at: Option<Time>,
    lookups: JoinSet<Vec<SocketAddr>>,
}

impl Hall {
    pub(crate) fn new(folder: &Path, key: PlayerKey, contacts: Contacts, run: &Options) -> Self {
        Self {
            folder: folder.into(),
            key,
            follows_rematches: !run.without_games,
            contacts,
            save_at: None,
            has_failed_to_save: false,
            strangers: Strangers::default(),
            nearby: Arc::default(),
            rematches_offered: Vec::new(),
            joining: None,
            join_verdict_at: None,
            lookups: JoinSet::new(),
        }
    }

    /// Looks for everyone where they last were.
    pub(crate) fn open(&self) -> Effects {
        let addresses = self.contacts.addresses();
        addresses.map(|(peer, at)| Effect::Net(NetOrder::Remember(peer, at))).collect()
    }

    pub(crate) fn join(&mut self, destination: Destination, now: Time) -> Effects {
        (self.joining, self.join_verdict_at) = (Some(Joining::Trying), Some(now + JOIN_PATIENCE));
        self.lookups = JoinSet::new();
        match destination {
            Destination::Invitation(to) => {
                let addresses = to.ips.iter().map(|&ip| (ip, to.port).into()).collect();
                if to.key != self.key {
                    return vec![Effect::Net(NetOrder::Join(Some(to.key), addresses))];
                }
                self.end_joining(Joining::OwnInvitation);
                vec![Effect::Net(NetOrder::LookForTwin(addresses))]
            }
            Destination::Host(host, port) => {
                self.lookups.spawn(async move {
                    let found = tokio::net::lookup_host((host, port)).await;
                    found.into_iter().flatten().take(MAX_LOOKED_UP).collect()
                });
                Effects::new()
            }
        }
    }

    pub(crate) async fn next(&mut self) -> Vec<SocketAddr> {
        next_done(&mut self.lookups).await
    }

    pub(crate) fn handle(&mut self, looked_up: Vec<SocketAddr>) -> Effects {
        if looked_up.is_empty() {
            self.end_joining(Joining::UnknownHost);
            return Effects::new();
        }
        vec![Effect::Net(NetOrder::Join(None, looked_up))]
    }

    pub(crate) fn linked(&mut self, peer: PlayerKey, path: wuzi_protocol::Path) {
        self.strangers.linked(peer, path);
    }

    /// What the player typed has answered.
    pub(crate) fn reached(&mut self, peer: PlayerKey) {
        self.strangers.befriend(peer);
        self.end_joining(Joining::Reached(peer));
    }

    pub(crate) fn deadline(&self) -> Option<Time> {
        self.save_at.into_iter().chain(self.join_verdict_at).min()
    }

    pub(crate) fn tick(&mut self, now: Time) -> Effects {
        if self.join_verdict_at.is_some_and(|at| at <= now) {
            self.end_joining(Joining::NoAnswer);
        }
        if self.save_at.is_some_and(|at| at <= now) { self.save() } else { Effects::new() }
    }

    /// `about` gives the record against a player, and whose guest they are.
    pub(crate) fn observe(
        &mut self,
        node: &Node,
        hall: &HallView,
        tables: &[TableView],
        network: Option<&Network>,
        about: impl Fn(PlayerKey) -> (Tally, Option<Name>),
        now: Time,
    ) -> Effects {
        let is_known = |key| self.contacts.name(key).is_some();
        let is_near = |key| {
            network.is_some_and(|network| network.has_heard(key))
                || hall.requests.iter().any(|(asker, _)| *asker == key)
        };
        let parted = self.strangers.review(&online_opponents(node, tables), is_known, is_near);
        let mut effects: Effects =
            parted.into_iter().map(|peer| Effect::Net(NetOrder::ForgetStranger(peer))).collect();

        let hall = self.view(hall.clone());
        self.note_contacts(&hall, tables, network, now);
        let nearby = self.neighbours(&hall, node, network, about);
        if *self.nearby != nearby {
            self.nearby = nearby.into();
        }
        let rematches = hall.requests.iter().filter_map(|(_, request)| match request.purpose {
            Purpose::Rematch(game) => Some(game),
            _ => None,
        });
        self.rematches_offered = rematches.collect();
        let next = rematch_to_watch(&hall, tables).filter(|_| self.follows_rematches);
        effects.extend(next.map(|player| Effect::Node(Command::Watch(player))));
        effects
    }

    pub(crate) fn save(&mut self) -> Effects {
        self.save_at = None;
        let saved =
            if self.contacts.is_unsaved() { self.contacts.save(&self.folder) } else { Ok(()) };
        let had_failed = std::mem::replace(&mut self.has_failed_to_save, saved.is_err());
        if had_failed { Effects::new() } else { report(saved) }
    }

    /// The node's hall, less those who are met through a server.
    pub(crate) fn view(&self, mut hall: HallView) -> HallView {
        hall.peers.retain(|(key, _)| !self.strangers.contains(*key));
        hall.requests.retain(|(key, _)| !self.strangers.contains(*key));
        hall
    }

    pub(crate) fn nearby(&self) -> &Arc<Vec<Neighbour>> {
        &self.nearby
    }

    pub(crate) fn is_rematch_offered(&self, game: GameId) -> bool {
        self.rematches_offered.contains(&game)
    }

    pub(crate) fn joining(&self) -> Option<Joining> {
        self.joining.clone()
    }

    pub(crate) fn name_of(&self, key: PlayerKey) -> Option<&Name> {
        self.contacts.name(key)
    }

    pub(crate) fn close(self) -> Contacts {
        self.contacts
    }

    fn end_joining(&mut self, verdict: Joining) {
        (self.joining, self.join_verdict_at) = (Some(verdict), None);
    }

    fn note_contacts(
        &mut self,
        hall: &HallView,
        tables: &[TableView],
        network: Option<&Network>,
        now: Time,
    ) {
        for (key, presence) in &hall.peers {
            let address = network.and_then(|network| network.address_of(*key));
            self.contacts.meet(*key, &presence.name, address, now);
        }
        tables.iter().filter_map(opponent_at).for_each(|opponent| self.contacts.play(opponent));
        if self.contacts.is_unsaved() {
            // An opponent's address is what resumes a game after a crash, so it does not wait.
            let is_urgent = !tables.is_empty() && !self.has_failed_to_save;
            let delay = if is_urgent { Duration::ZERO } else { CONTACTS_SAVE_DELAY };
            self.save_at = self.save_at.into_iter().chain([now + delay]).min();
        }
    }

    fn neighbours(
        &self,
        hall: &HallView,
        node: &Node,
        network: Option<&Network>,
        about: impl Fn(PlayerKey) -> (Tally, Option<Name>),
    ) -> Vec<Neighbour> {
        let present =
            hall.peers.iter().map(|(key, p)| (*key, &p.name, p.is_bot, Ok(p.status.clone())));
        let incompatible = network.into_iter().flat_map(Network::incompatible);
        let incompatible =
            incompatible.filter(|(key, ..)| node.welcomes(*key) && !self.strangers.contains(*key));
        let incompatible = incompatible.map(|(key, name, is_newer)| {
            let mismatch = if is_newer { Mismatch::WeNeedUpdate } else { Mismatch::TheyNeedUpdate };
            (key, name, false, Err(mismatch))
        });
        let neighbours = present.chain(incompatible).map(|(key, name, is_bot, status)| {
            let ((record, host), has_new_key) = (about(key), self.contacts.has_borrowed_name(key));
            Neighbour { key, name: name.clone(), is_bot, host, status, record, has_new_key }
        });
        let mut neighbours: Vec<_> = neighbours.collect();
        neighbours.sort_by_cached_key(|neighbour| {
            (neighbour.name.as_str().to_lowercase(), neighbour.key)
        });
        neighbours
    }
}

fn opponent_at(table: &TableView) -> Option<PlayerKey> {
    Some(table.header.players[table.seat?.other()].key)
}

/// Those whom a server has paired this player with, from the pairing until the table is left.
fn online_opponents(node: &Node, tables: &[TableView]) -> Vec<PlayerKey> {
    let paired = tables.iter().filter(|table| table.header.pairing().is_some());
    let awaited = node.awaiting_ruling().into_iter().map(|game| game.opponent);
    paired.filter_map(opponent_at).chain(awaited).collect()
}

/// A player of the watched game, once that is over and the same two have begun another.
fn rematch_to_watch(hall: &HallView, tables: &[TableView]) -> Option<PlayerKey> {
    let ended = tables.iter().find(|table| table.seat.is_none() && !table.is_running)?;
    let has_played = |key| ended.header.seat_of(key).is_some();
    hall.peers.iter().find_map(|(key, presence)| match &presence.status {
        Status::Playing(Some(next)) if next.game != ended.id => {
            (has_played(*key) && has_played(next.opponent)).then_some(*key)
        }
        _ => None,
    })
}
