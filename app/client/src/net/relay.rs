//! Being found at a server's relay, and finding an opponent at theirs. libp2p then punches a hole if
//! it can, and the direct connection takes over like any better one.

use std::{net::SocketAddr, time::Duration};

use libp2p::{
    Multiaddr, PeerId,
    core::transport::ListenerId,
    multiaddr::Protocol,
    swarm::dial_opts::{DialOpts, PeerCondition},
};
use wuzi_protocol::PlayerKey;

use super::{Network, Transport, dialer::Target, peer_id};
use crate::{account::tasks::Located, now};

/// One relayed connection is enough, and two would spoil each other's hole punch. So the player with
/// the higher key dials only if the other has not got through by then.
const SECOND_DIALLERS_WAIT: Duration = Duration::from_secs(3);

#[derive(Clone, PartialEq)]
pub(super) struct Route {
    pub(super) relay: PeerId,
    addresses: Vec<SocketAddr>,
}

impl Route {
    fn of((key, addresses): Located) -> Option<Self> {
        Some(Self { relay: peer_id(key)?, addresses }).filter(|route| !route.addresses.is_empty())
    }

    /// QUIC comes first, since it is what punches holes best. Then TCP, then the next address.
    fn address(&self, attempt: u32) -> Multiaddr {
        let transport = if attempt.is_multiple_of(2) { Transport::Quic } else { Transport::Tcp };
        transport
            .at(self.addresses[attempt as usize / 2 % self.addresses.len()])
            .with(Protocol::P2p(self.relay))
    }

    pub(super) fn circuit(&self, attempt: u32) -> Multiaddr {
        self.address(attempt).with(Protocol::P2pCircuit)
    }
}

pub(super) struct Reservation {
    pub(super) route: Route,
    attempts: u32,
    /// Whether the relay has said what this machine's public address is.
    is_identified: bool,
    listener: Option<ListenerId>,
}

impl Network {
    /// Always starts afresh: a connection to a relay that has restarted takes long to die.
    pub(crate) fn sit_at_relay(&mut self, relay: Option<Located>) {
        if let Some(old) = self.reservation.take() {
            old.listener.into_iter().for_each(|listener| _ = self.swarm.remove_listener(listener));
            let _ = self.swarm.disconnect_peer_id(old.route.relay);
        }
        self.reservation = relay.and_then(Route::of).map(|route| Reservation {
            route,
            attempts: 0,
            is_identified: false,
            listener: None,
        });
        self.keep_reservation();
    }

    pub(crate) fn has_relay(&self) -> bool {
        self.reservation.is_some()
    }

    pub(crate) fn route_to(&mut self, peer: PlayerKey, relay: Located) {
        let wait = if self.key < peer { Duration::ZERO } else { SECOND_DIALLERS_WAIT };
        self.routes.extend(Route::of(relay).map(|route| (peer, route)));
        self.learn(Target::Player(peer), &[], now() + wait);
    }

    /// Drops a player who was met through a server only.
    pub(crate) fn forget_stranger(&mut self, peer: PlayerKey) {
        self.routes.remove(&peer);
        if self.dialer.lead(Target::Player(peer)).is_none_or(|lead| !lead.is_heard) {
            self.dialer.forget(Target::Player(peer));
            self.part_from(peer);
        }
    }

    /// Hole punching works from the public address that was known when the circuit opened.
    pub(super) fn circuit_to(&self, peer: PlayerKey, attempt: u32) -> Option<Multiaddr> {
        self.reservation.as_ref().filter(|reservation| reservation.is_identified)?;
        Some(self.routes.get(&peer)?.circuit(attempt))
    }

    pub(super) fn on_identified(&mut self, peer: PeerId) {
        if let Some(reservation) = self
            .reservation
            .as_mut()
            .filter(|reservation| reservation.route.relay == peer && !reservation.is_identified)
        {
            reservation.is_identified = true;
            self.dialer.hurry();
            self.keep_reservation();
        }
    }

    pub(super) fn on_listener_closed(&mut self, listener: ListenerId) {
        if let Some(reservation) =
            self.reservation.as_mut().filter(|reservation| reservation.listener == Some(listener))
        {
            reservation.listener = None;
            reservation.is_identified = self.swarm.is_connected(&reservation.route.relay);
        }
    }

    /// Takes the next step towards a reservation, if there is none.
    pub(super) fn keep_reservation(&mut self) {
        let Some(reservation) =
            self.reservation.as_mut().filter(|reservation| reservation.listener.is_none())
        else {
            return;
        };
        if reservation.is_identified {
            reservation.listener = self
                .swarm
                .listen_on(reservation.route.circuit(reservation.attempts.saturating_sub(1)))
                .ok();
        } else {
            let address = reservation.route.address(reservation.attempts);
            // Windows refuses the same pair of TCP ports again for two minutes.
            let needs_new_port =
                cfg!(windows) && address.iter().any(|part| matches!(part, Protocol::Tcp(_)));
            let options = DialOpts::peer_id(reservation.route.relay)
                .condition(PeerCondition::Always)
                .addresses(vec![address]);
            let options = if needs_new_port { options.allocate_new_port() } else { options };
            let _ = self.swarm.dial(options.build());
            reservation.attempts += 1;
        }
    }
}
