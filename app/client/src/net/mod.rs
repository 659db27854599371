//! Links to other players: libp2p over QUIC and TCP, with addresses from mDNS, contacts and the user.

mod address;
mod channel;
mod connections;
mod dialer;
mod dialing;
mod discovery;
mod doctor;
mod interfaces;
mod invitation;
mod links;
mod listen;
mod relay;
mod siblings;
mod streams;
mod topic_channels;
mod topics;
mod twin;

use std::{
    collections::{BTreeMap, HashMap, VecDeque},
    io,
    net::SocketAddr,
    time::Duration,
};

pub use address::{Transport, peer_id};
use channel::Report;
pub(crate) use dialer::Interest;
use dialer::{Dialer, Target};
use discovery::{Discovery, Plan};
pub(crate) use doctor::Patient;
pub use doctor::{Checkup, Finding, Interface, PeerCheck, ServerCheck};
use futures::StreamExt;
use interfaces::Interfaces;
pub(crate) use interfaces::loopback_name;
pub use interfaces::{InterfaceKind, interface_names};
pub use invitation::{BadDestination, Destination, Invitation};
use libp2p::{
    Swarm, SwarmBuilder, connection_limits, dcutr, identify, noise,
    swarm::{ConnectionId, NetworkBehaviour},
    tcp, yamux,
};
use links::Links;
pub use listen::DEFAULT_PORT;
use listen::Listeners;
pub(crate) use siblings::Family;
use siblings::Sibling;
use streams::Streams;
use tokio::sync::mpsc;
pub(crate) use topics::Topic;
use topics::Topics;
use wuzi_protocol::{
    Identity, Malformed, Name, Path, PlayerKey, Time,
    wire::{Message, VERSIONS},
};

use crate::{mdns::Mdns, now};

const MAX_CONNECTIONS: u32 = 256;
const MAX_CONNECTIONS_PER_PEER: u32 = 8;
const MAX_HANDSHAKES: u32 = 128;
const BAN: Duration = Duration::from_secs(30);
const CHORES_EVERY: Duration = Duration::from_secs(2);
const FAREWELL_PATIENCE: Duration = Duration::from_secs(1);

pub(crate) enum NetEvent {
    Connected(PlayerKey, Path),
    Disconnected(PlayerKey),
    Message(PlayerKey, Message),
    /// A frame of one of the protocols beside `/wuzi`.
    Topic(PlayerKey, Topic, bytes::Bytes),
    /// The peer has been dropped for it.
    BadFrame(PlayerKey, Malformed),
    /// An address or invitation that the user gave has answered.
    Reached(PlayerKey),
    /// Another machine has proved that it holds this player's key.
    SameKey,
    /// Something else that a view shows has changed.
    Changed,
}

#[derive(NetworkBehaviour)]
struct Behaviour {
    limits: connection_limits::Behaviour,
    streams: Streams,
    topics: Topics,
    relay: libp2p::relay::client::Behaviour,
    /// Learns this machine's public address from the relay, for `hole_punch` to offer.
    identify: identify::Behaviour,
    hole_punch: dcutr::Behaviour,
}

pub(crate) struct Network {
    key: PlayerKey,
    swarm: Swarm<Behaviour>,
    listeners: Listeners,
    interfaces: Interfaces,
    /// The nickname, while the player is in the hall.
    name: Option<Name>,
    mdns: Mdns,
    wants_discovery: bool,
    discovery: Option<Discovery>,
    discovery_error: Option<String>,
    discovering_since: Time,
    dialer: Dialer,
    dials: HashMap<ConnectionId, Target>,
    reservation: Option<relay::Reservation>,
    /// The relay at which each opponent from a server is to be found.
    routes: BTreeMap<PlayerKey, relay::Route>,
    links: Links,
    /// For a guest's player.
    sibling: Option<Sibling>,
    banned_until: BTreeMap<PlayerKey, Time>,
    reports: (channel::Reports, mpsc::Receiver<(ConnectionId, Report)>),
    events: VecDeque<NetEvent>,
    chores_at: Time,
    twin: twin::Twin,
}

impl Network {
    pub(crate) fn start(
        identity: &Identity,
        port: Option<u16>,
        interfaces: Vec<String>,
        mdns: &Mdns,
    ) -> io::Result<Self> {
        let limits = connection_limits::ConnectionLimits::default()
            .with_max_established(Some(MAX_CONNECTIONS))
            .with_max_established_per_peer(Some(MAX_CONNECTIONS_PER_PEER))
            .with_max_pending_incoming(Some(MAX_HANDSHAKES));
        let Ok(builder) = SwarmBuilder::with_existing_identity(address::keypair(identity))
            .with_tokio()
            .with_tcp(tcp::Config::new().nodelay(true), noise::Config::new, yamux::Config::default)
            .map_err(io::Error::other)?
            .with_quic_config(|mut quic| {
                // The protocol's own heartbeats are enough, and an idle hall is half as busy.
                quic.keep_alive_interval = Duration::from_secs(15);
                quic.max_idle_timeout = 20_000;
                quic
            })
            .with_relay_client(noise::Config::new, yamux::Config::default)
            .map_err(io::Error::other)?
            .with_behaviour(|keypair, relay| Behaviour {
                relay,
                identify: identify::Behaviour::new(
                    identify::Config::new("wuzi".into(), keypair.public())
                        .with_hide_listen_addrs(true)
                        .with_cache_size(0),
                ),
                hole_punch: dcutr::Behaviour::new(keypair.public().to_peer_id()),
                limits: connection_limits::Behaviour::new(limits),
                topics: Topics::default(),
                streams: Streams::new(keypair.public().to_peer_id()),
            });
        let mut swarm = builder.build();
        let (chosen, interfaces) = (interfaces, Interfaces::read());
        let listeners = Listeners::open(&mut swarm, port, chosen, &interfaces)?;
        let (udp, tcp) = (listeners.has(Transport::Quic), listeners.has(Transport::Tcp));
        tracing::info!(port = listeners.port, udp, tcp, ips = ?interfaces.best_ips(), "listening");
        Ok(Self {
            key: identity.key(),
            swarm,
            interfaces,
            listeners,
            name: None,
            mdns: mdns.clone(),
            wants_discovery: false,
            discovery: None,
            discovery_error: None,
            discovering_since: now(),
            dialer: Dialer::default(),
            dials: HashMap::new(),
            reservation: None,
            routes: BTreeMap::new(),
            links: Links::default(),
            sibling: None,
            banned_until: BTreeMap::new(),
            reports: mpsc::channel(256),
            events: VecDeque::new(),
            chores_at: now() + CHORES_EVERY,
            twin: twin::Twin::default(),
        })
    }

    /// The others of that family are then reached directly, and never dialled.
    pub(crate) fn join_family(&mut self, family: &Family) {
        self.sibling = Some(Sibling::join(family, self.key, now()));
    }

    fn sibling_linked_to(&self, peer: PlayerKey) -> Option<&Sibling> {
        self.sibling.as_ref().filter(|sibling| sibling.is_linked_to(peer))
    }

    pub(crate) fn set_name(&mut self, name: Option<Name>) {
        self.name = name;
    }

    /// An empty list means all interfaces. Links that are up stay up.
    pub(crate) fn set_interfaces(&mut self, chosen: Vec<String>) {
        if std::mem::replace(&mut self.listeners.chosen, chosen) == self.listeners.chosen {
            return;
        }
        self.listeners.refresh(&mut self.swarm, &self.interfaces);
        self.keep_discovering();
    }

    pub(crate) fn set_discovering(&mut self, is_on: bool) {
        self.wants_discovery = is_on;
        self.keep_discovering();
    }

    pub(crate) fn invitation(&self) -> Invitation {
        let mut ips = self.interfaces.chosen(&self.listeners.chosen).best_ips();
        if ips.iter().any(|ip| !ip.is_loopback()) {
            ips.retain(|ip| !ip.is_loopback());
        }
        ips.truncate(invitation::MAX_ADDRESSES);
        Invitation { key: self.key, port: self.listeners.port, ips }
    }

    pub(crate) fn address_of(&self, peer: PlayerKey) -> Option<SocketAddr> {
        self.links.current(peer)?.address()
    }

    /// Peers in the hall who speak no version that this app does, and whether theirs is newer.
    pub(crate) fn incompatible(&self) -> impl Iterator<Item = (PlayerKey, &Name, bool)> {
        self.links.all().filter_map(|connection| {
            let hello = connection.hello().filter(|hello| !hello.is_compatible())?;
            Some((connection.peer, hello.name.as_ref()?, hello.versions.start() > VERSIONS.end()))
        })
    }

    pub(crate) fn send(&mut self, peer: PlayerKey, message: &Message) {
        if let Some(sibling) = self.sibling_linked_to(peer) {
            return sibling.send(peer, |own| NetEvent::Message(own, message.clone()));
        }
        let frames = self.links.current(peer).and_then(|connection| connection.frames.as_ref());
        let sent = frames.map(|frames| frames.try_send(message.encode().into()));
        if let Some(Err(mpsc::error::TrySendError::Full(_))) = sent {
            self.disconnect(peer);
        }
    }

    pub(crate) fn disconnect(&mut self, peer: PlayerKey) {
        self.sibling.iter().for_each(|sibling| sibling.unlink(peer, now()));
        let mut ids = self.links.ids_of(peer);
        // Closing the current one first would promote another.
        ids.sort_by_key(|&id| self.links.is_current(peer, id));
        ids.into_iter().for_each(|id| self.close(id));
    }

    /// Ends the link once all that was sent on it has been read.
    fn part_from(&mut self, peer: PlayerKey) {
        for connection in
            self.links.connections.values_mut().filter(|connection| connection.peer == peer)
        {
            connection.frames = None;
        }
    }

    pub(crate) fn disconnect_all(&mut self) {
        let linked = self.links.all().map(|connection| connection.peer);
        let peers: Vec<_> = linked.chain(self.sibling.iter().flat_map(Sibling::all)).collect();
        peers.into_iter().for_each(|peer| self.disconnect(peer));
    }

    pub(crate) fn ban(&mut self, peer: PlayerKey) {
        self.banned_until.insert(peer, now() + BAN);
        self.disconnect(peer);
    }

    /// Runs the network until something happens. It may be cancelled at any point.
    pub(crate) async fn next(&mut self, interest: impl Fn(PlayerKey) -> Interest) -> NetEvent {
        loop {
            if let Some(event) = self.events.pop_front() {
                return event;
            }
            let siblings = self.sibling.as_ref().map(Sibling::all).unwrap_or_default();
            let in_dialling =
                |peer| if siblings.contains(&peer) { Interest::None } else { interest(peer) };
            let wake_at = self.next_dial(&in_dialling).into_iter().fold(self.chores_at, Time::min);
            let sighting = async {
                match &self.discovery {
                    Some(discovery) => discovery.next().await,
                    None => std::future::pending().await,
                }
            };
            let from_sibling = async { self.sibling.as_mut()?.next().await };
            tokio::select! {
                // A connection's last messages must be read before its closing is.
                biased;
                Some((id, report)) = self.reports.1.recv() => self.on_report(id, report),
                Some(event) = from_sibling => return event,
                event = self.swarm.select_next_some() => self.on_swarm_event(event),
                sighting = sighting => self.on_sighting(sighting),
                () = crate::clock::until(Some(wake_at)) => {
                    self.do_chores();
                    self.dial_due(&in_dialling);
                    let is_wanted = |peer| !matches!(interest(peer), Interest::None) && !self.banned_until.contains_key(&peer);
                    self.sibling.iter().for_each(|sibling| sibling.link(is_wanted, now()));
                }
            }
        }
    }

    /// Says goodbye, and waits a moment for every peer to have read all that was sent.
    pub(crate) async fn shut_down(mut self) {
        self.links.connections.retain(|_, connection| connection.frames.take().is_some());
        let _ = tokio::time::timeout(FAREWELL_PATIENCE, async {
            while !self.links.connections.is_empty() {
                tokio::select! {
                    Some((id, report)) = self.reports.1.recv() => if let Report::Closed(_) = report {
                        self.links.connections.remove(&id);
                    },
                    _ = self.swarm.next() => {}
                }
            }
        })
        .await;
    }

    fn do_chores(&mut self) {
        let now = now();
        if now < self.chores_at {
            return;
        }
        let has_slept = now > self.chores_at + CHORES_EVERY;
        self.chores_at = now + CHORES_EVERY;
        self.banned_until.retain(|_, until| *until > now);
        self.close_superseded(now);
        self.keep_reservation();
        let interfaces = Interfaces::recent(now);
        if interfaces != self.interfaces || has_slept {
            tracing::info!(has_slept, ips = ?interfaces.best_ips(), "the network may have changed");
            self.interfaces = interfaces;
            self.dialer.hurry();
            self.discovery.iter_mut().for_each(Discovery::speak_up);
            self.events.push_back(NetEvent::Changed);
        }
        self.listeners.refresh(&mut self.swarm, &self.interfaces);
        self.keep_discovering();
    }

    /// Starts, stops or restarts discovery, if it is not as it should be.
    fn keep_discovering(&mut self) {
        let plan = Plan::new(&self.listeners.chosen, self.interfaces.names().cloned().collect());
        self.discovery.take_if(|discovery| !self.wants_discovery || discovery.is_outdated(&plan));
        if !self.wants_discovery || self.discovery.is_some() {
            return;
        }
        match Discovery::start(
            &self.mdns,
            self.key,
            self.twin.name_suffix(),
            self.listeners.port,
            plan,
        ) {
            Ok(discovery) => {
                (self.discovery, self.discovery_error) = (Some(discovery), None);
                self.discovering_since = now();
                self.dialer.hurry();
            }
            Err(error) if self.discovery_error.is_none() => {
                tracing::warn!(%error, "discovery cannot start");
                self.discovery_error = Some(error.to_string());
            }
            Err(_) => {}
        }
    }
}
