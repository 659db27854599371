//! A libp2p circuit relay for players who are logged in, which leads each to their opponents alone.

mod gate;

use std::{
    collections::HashMap,
    net::{IpAddr, Ipv4Addr, TcpListener, UdpSocket},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use anyhow::Context;
use futures::{FutureExt, StreamExt};
use gate::Gate;
use libp2p::{
    Multiaddr, PeerId, Swarm, SwarmBuilder, connection_limits, identify, identity,
    multiaddr::Protocol,
    noise, relay,
    swarm::{NetworkBehaviour, SwarmEvent},
    tcp, yamux,
};
use prometheus_client::metrics::gauge::Gauge;
use sha2::{Digest, Sha256};
use wuzi_protocol::{Identity, PlayerKey, Time, api};

use crate::{cli::Cli, store::Store};

const DEFAULT_PORT: u16 = 29_481;
const MAX_PLAYERS: usize = 10_000;
/// libp2p's defaults are two minutes and 128 KiB. A game takes about 1 MB an hour.
const MAX_CIRCUIT_TIME: Duration = Duration::from_secs(24 * 60 * 60);
const MAX_CIRCUIT_BYTES: u64 = 128 << 20;
/// A call may come before the signature of the one who is called.
const SIGNATURE_PATIENCE: Duration = Duration::from_secs(6);
const FIRST_LOOK_AGAIN: Duration = Duration::from_millis(25);

fn key_of(peer: PeerId) -> Option<PlayerKey> {
    let key = identity::PublicKey::try_decode_protobuf(peer.as_ref().digest()).ok()?;
    Some(PlayerKey(key.try_into_ed25519().ok()?.to_bytes()))
}

async fn may_reach(store: Arc<Store>, keys: Option<(PlayerKey, PlayerKey)>) -> bool {
    let Some((caller, called)) = keys else { return false };
    let signed = async {
        let mut pause = FIRST_LOOK_AGAIN;
        while !store.may_reach(caller, called).await.unwrap_or(false) {
            tokio::time::sleep(pause).await;
            pause *= 2;
        }
    };
    tokio::time::timeout(SIGNATURE_PATIENCE, signed).await.is_ok()
}

/// The keys that may use the relay, each with the time that it was last known to.
#[derive(Clone, Default)]
pub struct RelayUsers(Arc<Mutex<HashMap<PlayerKey, Time>>>);

impl RelayUsers {
    pub fn admit(&self, keys: impl IntoIterator<Item = PlayerKey>, now: Time) {
        self.keys().extend(keys.into_iter().map(|key| (key, now)));
    }

    pub fn dismiss_unconfirmed(&self, since: Time) {
        self.keys().retain(|_, confirmed| *confirmed >= since);
    }

    fn includes(&self, peer: PeerId) -> bool {
        key_of(peer).is_some_and(|key| self.keys().contains_key(&key))
    }

    fn keys(&self) -> MutexGuard<'_, HashMap<PlayerKey, Time>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[derive(NetworkBehaviour)]
struct Behaviour {
    limits: connection_limits::Behaviour,
    relay: Gate,
    /// Tells each player their public address, which hole punching needs.
    identify: identify::Behaviour,
}

pub struct Relay {
    swarm: Swarm<Behaviour>,
    pub address: api::Relay,
}

impl Relay {
    pub fn bind(
        server: &Identity,
        cli: &Cli,
        http_ip: IpAddr,
        relay_users: &RelayUsers,
        store: &Arc<Store>,
    ) -> anyhow::Result<Self> {
        let (ip, host) = (cli.relay_listen.unwrap_or(http_ip), cli.public_address.clone());
        let port = match cli.relay_port {
            Some(port) => free_port(ip, port),
            None => free_port(ip, DEFAULT_PORT).or_else(|_| free_port(ip, 0)),
        };
        let port = port.context("cannot listen on the relay's port")?;
        // Each process needs a peer id of its own, or an app would take one relay for another. It
        // stays the same across restarts.
        let secret = Sha256::digest(
            serde_json::json!(["wuzi/relay", server.secret(), host, ip, port]).to_string(),
        );
        let identity = Identity::from_secret(secret.into());

        let only_users = || -> Vec<Box<dyn relay::RateLimiter>> {
            let relay_users = relay_users.clone();
            vec![Box::new(move |peer, _: &Multiaddr, _| relay_users.includes(peer))]
        };
        let config = relay::Config {
            max_reservations: MAX_PLAYERS,
            max_circuits: MAX_PLAYERS,
            max_circuits_per_peer: 16,
            max_circuit_duration: MAX_CIRCUIT_TIME,
            max_circuit_bytes: MAX_CIRCUIT_BYTES,
            reservation_rate_limiters: only_users(),
            circuit_src_rate_limiters: only_users(),
            ..relay::Config::default()
        };
        let (users, store) = (relay_users.clone(), store.clone());
        let check = Box::new(move |caller, called| {
            let keys = key_of(caller).zip(key_of(called)).filter(|_| users.includes(caller));
            may_reach(store.clone(), keys).boxed()
        });
        let limits = connection_limits::ConnectionLimits::default()
            .with_max_established(Some(2 * MAX_PLAYERS as u32))
            .with_max_established_per_peer(Some(8))
            .with_max_pending_incoming(Some(512));
        let mut swarm = SwarmBuilder::with_existing_identity(
            identity::Keypair::ed25519_from_bytes(identity.secret())?,
        )
        .with_tokio()
        .with_tcp(tcp::Config::new().nodelay(true), noise::Config::new, yamux::Config::default)?
        .with_quic()
        .with_behaviour(|keypair| Behaviour {
            limits: connection_limits::Behaviour::new(limits),
            relay: Gate::new(relay::Behaviour::new(keypair.public().to_peer_id(), config), check),
            identify: identify::Behaviour::new(
                identify::Config::new("wuzi".into(), keypair.public())
                    .with_hide_listen_addrs(true)
                    .with_cache_size(0),
            ),
        })?
        .build();

        // libp2p keeps an IPv6 socket to IPv6, where the HTTP listener on :: takes both.
        let also_v4 = (ip.is_ipv6() && ip.is_unspecified()).then_some(Ipv4Addr::UNSPECIFIED.into());
        for host in [ip].into_iter().chain(also_v4).map(Multiaddr::from) {
            let quic = host.clone().with(Protocol::Udp(port)).with(Protocol::QuicV1);
            swarm.listen_on(host.with(Protocol::Tcp(port)))?;
            if let Err(error) = swarm.listen_on(quic.clone()) {
                tracing::warn!(?error, "the relay has no UDP, and takes TCP alone");
            }
            // A reservation must name some address. Players dial the one that the API gives them.
            swarm.add_external_address(quic);
        }
        Ok(Self { swarm, address: api::Relay { key: identity.key(), host, port } })
    }

    pub async fn run(mut self, circuits: Gauge) {
        let mut open = HashMap::<(PeerId, PeerId), u32>::new();
        while let Some(event) = self.swarm.next().await {
            match event {
                SwarmEvent::Behaviour(BehaviourEvent::Relay(
                    relay::Event::CircuitReqAccepted { src_peer_id, dst_peer_id },
                )) => {
                    *open.entry((src_peer_id, dst_peer_id)).or_default() += 1;
                    circuits.inc();
                }
                // This also comes for a circuit that was never accepted.
                SwarmEvent::Behaviour(BehaviourEvent::Relay(relay::Event::CircuitClosed {
                    src_peer_id,
                    dst_peer_id,
                    ..
                })) => {
                    if let Some(count) = open.remove(&(src_peer_id, dst_peer_id)) {
                        open.extend((count > 1).then_some(((src_peer_id, dst_peer_id), count - 1)));
                        circuits.dec();
                    }
                }
                _ => {}
            }
        }
    }
}

/// libp2p would share a TCP port with another process silently, so it is tried first.
fn free_port(ip: IpAddr, port: u16) -> std::io::Result<u16> {
    let port = TcpListener::bind((ip, port))?.local_addr()?.port();
    match UdpSocket::bind((ip, port)) {
        Err(error) if error.kind() == std::io::ErrorKind::AddrInUse => Err(error),
        _ => Ok(port),
    }
}
