//! From connections, of which a peer may have several, to one link for each peer.

use std::{
    collections::{BTreeMap, HashMap},
    net::SocketAddr,
};

use bytes::Bytes;
use libp2p::swarm::ConnectionId;
use tokio::sync::mpsc;
use wuzi_protocol::{Path, PlayerKey, Time, wire::Hello};

use super::{Transport, topic_channels::TopicChannels};

pub(super) struct Connection {
    pub(super) peer: PlayerKey,
    pub(super) path: Path,
    pub(super) remote: Option<(SocketAddr, Transport)>,
    pub(super) frames: Option<mpsc::Sender<Bytes>>,
    pub(super) topics: TopicChannels,
    /// Their first frame, its place among all first frames, and when it came.
    pub(super) greeting: Option<(Hello, u64, Time)>,
}

impl Connection {
    pub(super) fn hello(&self) -> Option<&Hello> {
        self.greeting.as_ref().map(|(hello, ..)| hello)
    }

    /// Where the peer can be dialled. Only the port is taken on trust, so that a peer cannot turn
    /// this app's dials on someone else.
    pub(super) fn address(&self) -> Option<SocketAddr> {
        let (remote, _) = self.remote.filter(|_| self.path == Path::Direct)?;
        Some((remote.ip(), self.hello()?.port).into())
    }
}

#[derive(Default)]
pub(super) struct Links {
    pub(super) connections: HashMap<ConnectionId, Connection>,
    /// The connection that each peer is spoken to on.
    current: BTreeMap<PlayerKey, ConnectionId>,
    greetings: u64,
}

impl Links {
    pub(super) fn current(&self, peer: PlayerKey) -> Option<&Connection> {
        self.connections.get(self.current.get(&peer)?)
    }

    pub(super) fn current_mut(
        &mut self,
        peer: PlayerKey,
    ) -> Option<(ConnectionId, &mut Connection)> {
        let id = *self.current.get(&peer)?;
        Some((id, self.connections.get_mut(&id)?))
    }

    pub(super) fn is_current(&self, peer: PlayerKey, id: ConnectionId) -> bool {
        self.current.get(&peer) == Some(&id)
    }

    pub(super) fn all(&self) -> impl Iterator<Item = &Connection> {
        self.current.values().filter_map(|id| self.connections.get(id))
    }

    pub(super) fn greet(&mut self, id: ConnectionId, hello: Hello, now: Time) -> Option<PlayerKey> {
        let connection = self.connections.get_mut(&id)?;
        self.greetings += 1;
        connection.greeting = Some((hello, self.greetings, now));
        let peer = connection.peer;
        self.choose(peer);
        Some(peer)
    }

    pub(super) fn remove(&mut self, id: ConnectionId) -> Option<Connection> {
        let connection = self.connections.remove(&id)?;
        self.choose(connection.peer);
        Some(connection)
    }

    pub(super) fn ids_of(&self, peer: PlayerKey) -> Vec<ConnectionId> {
        self.connections.iter().filter(|(_, c)| c.peer == peer).map(|(id, _)| *id).collect()
    }

    /// Greeted connections that a better one has replaced, each with the time that one came.
    pub(super) fn superseded(&self) -> Vec<(ConnectionId, PlayerKey, Time)> {
        let spare = self.connections.iter().filter(|(id, c)| !self.is_current(c.peer, **id));
        let dated = spare.filter_map(|(id, connection)| {
            let (.., own) = connection.greeting.as_ref()?;
            let (.., better) = self.current(connection.peer)?.greeting.as_ref()?;
            Some((*id, connection.peer, *own.max(better)))
        });
        dated.collect()
    }

    /// Direct beats relayed, and new beats old: the old one may be to an address that is gone.
    fn choose(&mut self, peer: PlayerKey) {
        let own = self.connections.iter().filter(|(_, connection)| connection.peer == peer);
        let ranked = own.filter_map(|(id, c)| Some((c.path, c.greeting.as_ref()?.1, *id)));
        match ranked.max() {
            Some((.., best)) => self.current.insert(peer, best),
            None => self.current.remove(&peer),
        };
    }
}
