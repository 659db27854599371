//! The network's side of dialling: leads come in, and the dialer's plans become connections.

use std::{net::SocketAddr, time::Duration};

use libp2p::swarm::{
    ConnectionId, DialError,
    dial_opts::{DialOpts, PeerCondition},
};
use wuzi_protocol::{PlayerKey, Time};

use super::{
    Interest, NetEvent, Network, Transport,
    dialer::{Lead, Target},
    discovery::{Discovery, Sighting},
    links::Connection,
    peer_id,
};
use crate::now;

/// A newcomer dials everyone at once. Those already there wait this long, to spare a second link.
const NEWCOMERS_HEAD_START: Duration = Duration::from_millis(200);
const NEWCOMER_FOR: Duration = Duration::from_secs(1);
/// A link that ends sooner was probably refused, and is not retried any faster for having been up.
const STEADY_LINK: Duration = Duration::from_secs(3);

impl Network {
    pub(crate) fn remember(&mut self, peer: PlayerKey, address: SocketAddr) {
        self.learn(Target::Player(peer), &[address], now());
    }

    /// Whether the player has announced themselves on this network.
    pub(crate) fn has_heard(&self, peer: PlayerKey) -> bool {
        self.dialer.leads().any(|(target, lead)| target == Target::Player(peer) && lead.is_heard)
    }

    pub(crate) fn retry_all(&mut self) {
        self.dialer.hurry();
    }

    /// For a checkup: looks for everyone again, and tries UDP with those who are linked without it.
    pub(crate) fn try_every_way(&mut self) {
        self.dialer.hurry();
        self.discovery.iter_mut().for_each(Discovery::speak_up);
        self.try_udp();
    }

    fn try_udp(&mut self) {
        let without_udp = self.dialer.leads().filter_map(|(target, lead)| match target {
            Target::Player(peer) if !lead.has_udp => Some((target, self.address_of(peer)?)),
            _ => None,
        });
        for (target, address) in without_udp.collect::<Vec<_>>() {
            self.dial(target, &[address], Transport::Quic);
        }
    }

    pub(super) fn learn(
        &mut self,
        target: Target,
        addresses: &[SocketAddr],
        at: Time,
    ) -> &mut Lead {
        self.dialer.learn(target, addresses, at, &self.interfaces)
    }

    pub(super) fn on_reached_by_udp(&mut self, peer: PlayerKey) {
        self.learn(Target::Player(peer), &[], now()).has_udp = true;
    }

    /// Dials what the user typed until it answers, or until they type something else.
    pub(crate) fn join(&mut self, peer: Option<PlayerKey>, addresses: &[SocketAddr]) {
        let typed = self.dialer.leads().map(|(target, _)| target);
        for old in typed.filter(|target| matches!(target, Target::Address(_))).collect::<Vec<_>>() {
            self.dialer.forget(old);
        }
        let targets = match peer {
            Some(peer) => vec![(Target::Player(peer), addresses)],
            None => addresses.chunks(1).map(|one| (Target::Address(one[0]), one)).collect(),
        };
        for (target, addresses) in targets {
            let lead = self.learn(target, addresses, now());
            (lead.is_typed, lead.attempts) = (true, 0);
        }
        if let Some(peer) = peer.filter(|&peer| self.links.current(peer).is_some()) {
            self.on_linked(peer);
        }
    }

    pub(super) fn on_sighting(&mut self, sighting: Sighting) {
        match sighting {
            Sighting::Found(peer, addresses) => {
                if peer == self.key {
                    self.look_for_twin(&addresses);
                }
                let is_newcomer = now() < self.discovering_since + NEWCOMER_FOR;
                let at = if is_newcomer { now() } else { now() + NEWCOMERS_HEAD_START };
                let lead = self.learn(Target::Player(peer), &addresses, at);
                if !std::mem::replace(&mut lead.is_heard, true) {
                    lead.attempts = lead.attempts.min(1);
                }
            }
            Sighting::Gone(key_prefix) => self.dialer.mark_gone(&key_prefix),
            Sighting::Deaf => {
                tracing::warn!("discovery has stopped, and starts again");
                self.discovery = None;
            }
        }
    }

    pub(super) fn next_dial(&self, interest: &impl Fn(PlayerKey) -> Interest) -> Option<Time> {
        self.dialer.deadline(|target| self.interest_in(target, interest))
    }

    pub(super) fn dial_due(&mut self, interest: &impl Fn(PlayerKey) -> Interest) {
        let mut dialer = std::mem::take(&mut self.dialer);
        let due = dialer.take_due(|target| self.interest_in(target, interest), now());
        self.dialer = dialer;
        for (target, mut addresses, earlier_attempts) in due {
            addresses.retain(|address| self.listeners.may_dial(address.ip()));
            // Where the first guess works, as it mostly does, one handshake is all it takes.
            if earlier_attempts == 0 {
                addresses.truncate(1);
            }
            if earlier_attempts > 0 || !self.listeners.has(Transport::Quic) {
                self.dial(target, &addresses, Transport::Tcp);
            }
            self.dial(target, &addresses, Transport::Quic);
            if let Target::Player(peer) = target
                && let (Some(circuit), Some(id)) =
                    (self.circuit_to(peer, earlier_attempts), peer_id(peer))
            {
                let options = DialOpts::peer_id(id).condition(PeerCondition::Always);
                let _ = self.swarm.dial(options.addresses(vec![circuit]).build());
            }
        }
    }

    pub(super) fn on_dial_answered(&mut self, id: ConnectionId, peer: Option<PlayerKey>) {
        if let (Some(typed @ Target::Address(address)), Some(peer)) = (self.dials.remove(&id), peer)
            && self.dialer.forget(typed).is_some()
        {
            self.learn(Target::Player(peer), &[address], now() + STEADY_LINK).is_typed = true;
        }
    }

    pub(super) fn on_dial_failed(&mut self, id: ConnectionId, error: &DialError) {
        let Some(lead) = self.dials.remove(&id).and_then(|target| self.dialer.lead(target)) else {
            return;
        };
        lead.last_error = Some(match error {
            DialError::WrongPeerId { .. } | DialError::LocalPeerId { .. } => {
                "another player is there".into()
            }
            DialError::Transport(errors) if !errors.is_empty() => root_cause(&errors[0].1),
            other => root_cause(other),
        });
    }

    pub(super) fn on_linked(&mut self, peer: PlayerKey) {
        let address = self.address_of(peer);
        let lead = self.learn(Target::Player(peer), address.as_slice(), now());
        lead.last_error = None;
        lead.attempts = lead.attempts.max(1);
        if std::mem::take(&mut lead.is_typed) {
            self.events.push_back(NetEvent::Reached(peer));
        }
    }

    pub(super) fn on_unlinked(&mut self, closed: &Connection) {
        let was_steady = closed.greeting.as_ref().is_some_and(|(.., at)| *at + STEADY_LINK < now());
        if let Some(lead) = self.dialer.lead(Target::Player(closed.peer)).filter(|_| was_steady) {
            lead.attempts = 0;
        }
    }

    fn interest_in(&self, target: Target, interest: &impl Fn(PlayerKey) -> Interest) -> Interest {
        match target {
            Target::Player(peer) if self.links.current(peer).is_some() => Interest::None,
            Target::Player(peer) if self.banned_until.contains_key(&peer) => Interest::None,
            Target::Player(peer) => interest(peer),
            Target::Address(_) => Interest::Normal,
        }
    }

    fn dial(&mut self, target: Target, addresses: &[SocketAddr], transport: Transport) {
        let addresses: Vec<_> = addresses.iter().map(|address| transport.at(*address)).collect();
        let options = match (target, addresses.first().cloned()) {
            (_, None) => return,
            (Target::Address(_), Some(address)) => {
                let options = DialOpts::unknown_peer_id().address(address);
                // Windows refuses the same pair of ports again for two minutes.
                if transport == Transport::Tcp { options.allocate_new_port() } else { options }
                    .build()
            }
            (Target::Player(key), _) => {
                let Some(peer) = peer_id(key) else { return };
                let options =
                    DialOpts::peer_id(peer).condition(PeerCondition::Always).addresses(addresses);
                // Two TCP dials between the listening ports would merge, with both ends as dialler.
                if transport == Transport::Tcp { options.allocate_new_port() } else { options }
                    .build()
            }
        };
        let id = options.connection_id();
        self.dials.insert(id, target);
        if let Err(error) = self.swarm.dial(options) {
            self.on_dial_failed(id, &error);
        }
    }
}

fn root_cause(error: &(dyn std::error::Error + 'static)) -> String {
    let causes = std::iter::successors(Some(error), |error| error.source());
    causes.map(ToString::to_string).filter(|text| !text.is_empty()).last().unwrap_or_default()
}
