//! What the network looks like from here, and what is likely to be wrong with it.

use std::net::{IpAddr, SocketAddr};

use serde::Serialize;
use wuzi_protocol::{Name, PlayerKey};

use super::{InterfaceKind, Interfaces, Network, Transport, dialer::Target, discovery};
use crate::{AccountClient, ApiError, ServerAddress};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Interface {
    pub name: String,
    pub addresses: Vec<IpAddr>,
    pub kind: InterfaceKind,
    pub in_use: bool,
}

impl Interface {
    /// Those that are up now. Those that are `chosen` are in use, or all if none is.
    pub fn all(chosen: &[String]) -> Vec<Self> {
        describe(&Interfaces::read(), chosen)
    }
}

fn describe(interfaces: &Interfaces, chosen: &[String]) -> Vec<Interface> {
    let describe = |(name, addresses): (&String, Vec<IpAddr>)| Interface {
        kind: InterfaceKind::guess(name, &addresses),
        in_use: chosen.is_empty() || chosen.contains(name),
        name: name.clone(),
        addresses,
    };
    interfaces.usable().map(describe).collect()
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct PeerCheck {
    pub key: Option<PlayerKey>,
    pub name: Option<Name>,
    pub addresses: Vec<SocketAddr>,
    /// Whether it announced itself, as opposed to being remembered or typed in.
    pub heard: bool,
    pub linked: Option<Transport>,
    pub error: Option<String>,
}

/// Whether an account server answers.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ServerCheck {
    pub address: String,
    /// The one that the system's settings put in the way.
    pub proxy: Option<String>,
    #[serde(serialize_with = "as_text")]
    pub error: Option<ApiError>,
}

fn as_text<S: serde::Serializer>(error: &Option<ApiError>, to: S) -> Result<S::Ok, S::Error> {
    error.as_ref().map(ToString::to_string).serialize(to)
}

impl ServerCheck {
    pub(crate) async fn of(address: ServerAddress) -> Self {
        let api = match AccountClient::find(address.clone()).await {
            Ok(api) => api,
            Err(error) => {
                let proxy = if let ApiError::Proxy { proxy, .. } = &error {
                    Some(proxy.clone())
                } else {
                    None
                };
                return Self { address: address.to_string(), proxy, error: Some(error) };
            }
        };
        let (address, proxy) = (api.address().to_string(), api.proxy().map(Into::into));
        Self { address, proxy, error: api.leaderboard(None).await.err() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
pub enum Finding {
    #[error("You are outside the hall, so nothing is announced or looked for. Enter the hall.")]
    OutsideHall,
    #[error("No network is in use. Connect to one, or choose other interfaces.")]
    NoNetwork,
    #[error(
        "This machine has only IPv6 link-local addresses, on which Wuzi cannot play. Give it an \
         IPv4 address or a routed IPv6 one, by DHCP or by hand."
    )]
    LinkLocalOnly,
    #[error(
        "Another program holds UDP port 5353 for itself, and discovery needs to share it. Close \
         that program, or join by invitation."
    )]
    PortInUse,
    #[error(
        "This machine lets Wuzi open no UDP socket. Games use TCP instead; if nobody is found, \
         join by invitation."
    )]
    NoUdp,
    #[error(
        "Another computer has this profile's key, so the two cannot meet. Run `wuzi profile \
         new-key` on the copy."
    )]
    SameKey,
    #[error(
        "Announcements do not get through: multicast is blocked, or the players are on different \
         subnets. Allow UDP port 5353 in the firewall, or join by invitation."
    )]
    MulticastBlocked,
    #[error(
        "Nobody else was heard. If someone is running Wuzi, a firewall or the Wi-Fi's client \
         isolation may be in the way. Allow Wuzi in the firewall, avoid guest networks, or join by \
         invitation."
    )]
    NobodyHeard,
    #[error(
        "A player was heard but cannot be reached. Allow Wuzi's port (UDP and TCP) in both \
         firewalls. On Wi-Fi, client isolation does this too: use another network."
    )]
    Unreachable,
    #[error(
        "A player was heard only at an IPv6 link-local address, on which Wuzi cannot play. Their \
         machine needs an IPv4 address or a routed IPv6 one."
    )]
    PeerLinkLocalOnly,
    #[error("Every link uses TCP, so UDP is probably blocked. Games work all the same.")]
    UdpBlocked,
    #[error(
        "A VPN is active and may hide the local network. Allow local traffic in it, or choose only \
         your office interface."
    )]
    Vpn,
    #[error(
        "A proxy keeps Wuzi from the server. Check the system's proxy settings, or HTTPS_PROXY."
    )]
    Proxy,
    #[error(
        "The server's certificate is not trusted. If your company inspects HTTPS, add its \
         certificate authority to the system's."
    )]
    Certificate,
    #[error("The server does not answer. Check its address and your connection.")]
    NoServer,
}

impl Finding {
    /// Whether it keeps players on this network apart, as opposed to being worth knowing.
    pub fn is_fault(self) -> bool {
        use Finding::*;
        matches!(
            self,
            OutsideHall
                | NoNetwork
                | LinkLocalOnly
                | PortInUse
                | SameKey
                | MulticastBlocked
                | Unreachable
                | PeerLinkLocalOnly
        )
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Checkup {
    pub port: u16,
    pub interfaces: Vec<Interface>,
    pub discovery_error: Option<String>,
    pub peers: Vec<PeerCheck>,
    pub server: Option<ServerCheck>,
    pub findings: Vec<Finding>,
}

/// Whom a checkup is for. An observer runs under another key than its profile's.
pub(crate) struct Patient {
    pub(crate) key: PlayerKey,
    pub(crate) is_invisible: bool,
    pub(crate) server: Option<ServerCheck>,
}

/// What was seen beside the interfaces and the peers.
#[derive(Clone, Copy, Default)]
struct Signs {
    hears_itself: bool,
    has_link_local: bool,
    is_port_held: bool,
    lacks_udp: bool,
    has_twin: bool,
}

impl Network {
    pub(crate) fn interfaces(&self) -> Vec<Interface> {
        describe(&self.interfaces, &self.listeners.chosen)
    }

    pub(crate) fn check_up(
        &self,
        patient: Patient,
        known_as: impl Fn(PlayerKey) -> Option<Name>,
    ) -> Checkup {
        let peers = self.dialer.leads().filter(|(target, _)| *target != Target::Player(self.key));
        let peers = peers.map(|(target, lead)| {
            let key = if let Target::Player(key) = target { Some(key) } else { None };
            let link = key.and_then(|key| self.links.current(key));
            PeerCheck {
                key,
                name: link.and_then(|link| link.hello()?.name.clone()).or_else(|| known_as(key?)),
                addresses: lead.addresses.clone(),
                heard: lead.is_heard,
                // TCP and QUIC are dialled together, and whichever is greeted last becomes the link.
                linked: link.and_then(|link| {
                    Some(if lead.has_udp { Transport::Quic } else { link.remote?.1 })
                }),
                error: lead.last_error.clone().filter(|_| link.is_none()),
            }
        });
        let mut peers: Vec<PeerCheck> = peers.collect();
        peers.sort_by_key(|peer| (!peer.heard, peer.linked.is_none()));
        let interfaces = self.interfaces();
        // Multicast loops back, so a working interface hears at least its own announcement.
        let hears_itself = self.dialer.leads().any(|(target, lead)| {
            let is_outside = |address: &SocketAddr| !address.ip().is_loopback();
            target == Target::Player(self.key) && lead.addresses.iter().any(is_outside)
        });
        let is_twin = |peer: &PeerCheck| {
            let is_elsewhere = |address: &SocketAddr| !self.interfaces.owns(address.ip());
            peer.key == Some(patient.key) && peer.heard && peer.addresses.iter().any(is_elsewhere)
        };
        let signs = Signs {
            hears_itself,
            has_link_local: self.interfaces.chosen(&self.listeners.chosen).has_link_local(),
            is_port_held: discovery::is_port_held(),
            lacks_udp: !self.listeners.has(Transport::Quic),
            has_twin: self.twin.is_found() || peers.iter().any(is_twin),
        };
        let mut findings = if patient.is_invisible {
            vec![Finding::OutsideHall]
        } else {
            diagnose(&interfaces, &peers, signs)
        };
        findings.extend(patient.server.as_ref().and_then(|server| {
            Some(match server.error.as_ref()? {
                ApiError::Proxy { .. } => Finding::Proxy,
                ApiError::Certificate(_) | ApiError::UnknownAuthority => Finding::Certificate,
                _ => Finding::NoServer,
            })
        }));
        let (port, discovery_error) = (self.listeners.port, self.discovery_error.clone());
        Checkup { port, interfaces, discovery_error, peers, server: patient.server, findings }
    }
}

/// A cause that is known explains its symptoms, which are then not named as well.
fn diagnose(interfaces: &[Interface], peers: &[PeerCheck], signs: Signs) -> Vec<Finding> {
    let has_network = interfaces.iter().any(|i| i.in_use && i.kind != InterfaceKind::Loopback);
    let anyone_heard = peers.iter().any(|peer| peer.heard);
    let links: Vec<Transport> = peers.iter().filter_map(|peer| peer.linked).collect();
    let is_deaf = !anyone_heard && (!signs.hears_itself || !links.is_empty());
    let should_hear = has_network && !signs.is_port_held && !(signs.lacks_udp && is_deaf);
    let unreached = || peers.iter().filter(|peer| peer.heard && peer.linked.is_none());
    let is_link_local = signs.has_link_local && !has_network;
    [
        (Finding::NoNetwork, !has_network && !is_link_local),
        (Finding::LinkLocalOnly, is_link_local),
        (Finding::PortInUse, signs.is_port_held),
        (Finding::NoUdp, signs.lacks_udp),
        (Finding::SameKey, signs.has_twin),
        (Finding::MulticastBlocked, should_hear && is_deaf && !signs.has_twin),
        (Finding::NobodyHeard, should_hear && !is_deaf && !anyone_heard && !signs.has_twin),
        (Finding::Unreachable, has_network && unreached().any(|peer| !peer.addresses.is_empty())),
        (
            Finding::PeerLinkLocalOnly,
            has_network && !signs.is_port_held && unreached().any(|peer| peer.addresses.is_empty()),
        ),
        (
            Finding::UdpBlocked,
            !signs.lacks_udp && !links.is_empty() && !links.contains(&Transport::Quic),
        ),
        (Finding::Vpn, interfaces.iter().any(|i| i.kind == InterfaceKind::Vpn)),
    ]
    .into_iter()
    .filter_map(|(finding, holds)| holds.then_some(finding))
    .collect()
}

#[cfg(test)]
mod tests {
    use super::{Finding::*, *};

    fn findings(
        interfaces: &str,
        peer: Option<(bool, Option<Transport>)>,
        signs: Signs,
    ) -> Vec<Finding> {
        let interface = |name: &str| {
            let addresses =
                vec![if name == "lo" { "127.0.0.1" } else { "10.0.0.2" }.parse().unwrap()];
            let kind = InterfaceKind::guess(name, &addresses);
            Interface { name: name.into(), kind, addresses, in_use: true }
        };
        let peer = peer.map(|(heard, linked)| PeerCheck {
            key: None,
            name: None,
            addresses: vec!["10.0.0.3:1".parse().unwrap()],
            heard,
            linked,
            error: None,
        });
        diagnose(&interfaces.split(' ').map(interface).collect::<Vec<_>>(), peer.as_slice(), signs)
    }

    #[test]
    fn each_symptom_has_its_cause() {
        let (deaf, hearing) = (Signs::default(), Signs { hears_itself: true, ..Signs::default() });
        assert_eq!(findings("lo eth0 docker0", Some((true, Some(Transport::Quic))), hearing), []);
        assert_eq!(findings("lo", None, deaf), [NoNetwork]);
        assert_eq!(findings("eth0", None, deaf), [MulticastBlocked]);
        assert_eq!(
            findings("eth0", Some((false, Some(Transport::Quic))), hearing),
            [MulticastBlocked]
        );
        assert_eq!(findings("eth0 wg0", None, hearing), [NobodyHeard, Vpn]);
        assert_eq!(findings("eth0", Some((true, None)), hearing), [Unreachable]);
        assert_eq!(findings("eth0", Some((true, Some(Transport::Tcp))), hearing), [UdpBlocked]);
        let link_local = Signs { has_link_local: true, ..deaf };
        assert_eq!(findings("lo", Some((true, None)), link_local), [LinkLocalOnly]);
        assert_eq!(findings("eth0", None, Signs { is_port_held: true, ..deaf }), [PortInUse]);
        let by_tcp = Some((false, Some(Transport::Tcp)));
        assert_eq!(findings("eth0", by_tcp, Signs { lacks_udp: true, ..deaf }), [NoUdp]);
    }
}
