//! What becomes of each connection: opened, greeted, superseded and closed.

use std::time::Duration;

use libp2p::{
    identify,
    swarm::{ConnectionId, DialError, ListenError, SwarmEvent},
};
use wuzi_protocol::{
    Path, PlayerKey, Time,
    wire::{Hello, VERSIONS},
};

use super::{
    BehaviourEvent, NetEvent, Network, Transport, address,
    channel::{self, Report},
    links::Connection,
    streams::NewStream,
};
use crate::now;

/// The peer with the lower key closes spare connections at once. The other waits this long, or the
/// two could each close a different one.
const SPARE_PATIENCE: Duration = Duration::from_secs(5);

impl Network {
    pub(super) fn close_superseded(&mut self, now: Time) {
        for (id, peer, since) in self.links.superseded() {
            if self.key < peer || since + SPARE_PATIENCE <= now {
                self.close(id);
            }
        }
    }

    pub(super) fn on_swarm_event(&mut self, event: SwarmEvent<BehaviourEvent>) {
        match event {
            SwarmEvent::ConnectionEstablished { peer_id, connection_id, endpoint, .. } => {
                let peer =
                    address::key_of(peer_id).filter(|key| !self.banned_until.contains_key(key));
                self.on_dial_answered(connection_id, peer);
                let Some(peer) = peer else { return self.close(connection_id) };
                let path = if endpoint.is_relayed() { Path::Relayed } else { Path::Direct };
                let remote = address::split(endpoint.get_remote_address());
                if path == Path::Direct && matches!(remote, Some((_, Transport::Quic))) {
                    self.on_reached_by_udp(peer);
                }
                let (frames, topics, greeting) = Default::default();
                let connection = Connection { peer, path, remote, frames, topics, greeting };
                self.links.connections.insert(connection_id, connection);
            }
            SwarmEvent::Behaviour(BehaviourEvent::Streams(NewStream {
                connection: id,
                stream,
            })) => {
                let hello = Hello {
                    versions: VERSIONS,
                    port: self.listeners.port,
                    name: self.name.clone(),
                };
                if let Some(Connection { frames: frames @ None, greeting: None, .. }) =
                    self.links.connections.get_mut(&id)
                {
                    *frames = Some(channel::spawn(id, stream, &hello, self.reports.0.clone()));
                }
            }
            SwarmEvent::Behaviour(BehaviourEvent::Topics((id, stream))) => {
                self.on_topic_stream(id, stream)
            }
            SwarmEvent::Behaviour(BehaviourEvent::Identify(identify::Event::Received {
                peer_id,
                ..
            })) => {
                self.on_identified(peer_id);
            }
            SwarmEvent::ListenerClosed { listener_id, .. } => {
                self.listeners.forget(listener_id);
                self.on_listener_closed(listener_id);
            }
            SwarmEvent::IncomingConnectionError {
                error: ListenError::LocalPeerId { .. },
                send_back_addr,
                ..
            } => self.on_own_key_at(&send_back_addr, false),
            SwarmEvent::ConnectionClosed { connection_id, .. } => self.close(connection_id),
            SwarmEvent::OutgoingConnectionError { connection_id, error, .. } => {
                if let DialError::LocalPeerId { address } = &error {
                    self.on_own_key_at(address, true);
                }
                self.on_dial_failed(connection_id, &error);
            }
            _ => {}
        }
    }

    pub(super) fn on_report(&mut self, id: ConnectionId, report: Report) {
        let Some(peer) = self.links.connections.get(&id).map(|connection| connection.peer) else {
            return;
        };
        match report {
            Report::Greeted(hello) => {
                self.links.greet(id, hello, now());
                self.announce_link(peer);
                self.read_topics(id);
                self.close_superseded(now());
                self.on_linked(peer);
            }
            Report::Message(message) => self.events.push_back(NetEvent::Message(peer, message)),
            Report::Topic(topic, frame) => {
                self.events.push_back(NetEvent::Topic(peer, topic, frame))
            }
            Report::Closed(None) => self.close(id),
            Report::Closed(Some(fault)) => {
                self.ban(peer);
                self.events.push_back(NetEvent::BadFrame(peer, fault));
            }
        }
    }

    pub(super) fn close(&mut self, id: ConnectionId) {
        self.swarm.close_connection(id);
        let was_current =
            self.links.connections.get(&id).is_some_and(|c| self.links.is_current(c.peer, id));
        if let Some(closed) = self.links.remove(id).filter(|_| was_current) {
            self.announce_link(closed.peer);
            self.on_unlinked(&closed);
        }
    }

    fn announce_link(&mut self, peer: PlayerKey) {
        let usable =
            self.links.current(peer).filter(|link| link.hello().is_some_and(Hello::is_compatible));
        self.events.push_back(match usable {
            Some(link) => NetEvent::Connected(peer, link.path),
            None => NetEvent::Disconnected(peer),
        });
    }
}
