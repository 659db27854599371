//! What the network looks like from here, and what is likely to be wrong with it.

use std::net::{IpAddr, SocketAddr};

use serde::Serialize;
use wuzi_protocol::{Name, PlayerKey};

use super::{Network, Transport, dialer::Target, listen};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum InterfaceKind {
    Loopback,
    Network,
    Vpn,
    Virtual,
}

impl InterfaceKind {
    /// No system says outright, so this goes by the names that common software uses.
    fn guess(name: &str, ips: &[IpAddr]) -> Self {
        let name = name.to_lowercase();
        let starts = |prefixes: &str| prefixes.split(' ').any(|prefix| name.starts_with(prefix));
        if ips.iter().all(IpAddr::is_loopback) {
            Self::Loopback
        } else if name.contains("vpn")
            || starts("tun tap utun wg wireguard ppp tailscale zt zerotier")
        {
            Self::Vpn
        } else if starts("docker br- veth virbr vmnet vmware vbox virtualbox lxc lxd cni podman") {
            Self::Virtual
        } else {
            Self::Network
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Interface {
    pub name: String,
    pub addresses: Vec<IpAddr>,
    pub kind: InterfaceKind,
    pub in_use: bool,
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
pub enum Finding {
    #[error("You are outside the hall, so nothing is announced or looked for. Enter the hall.")]
    OutsideHall,
    #[error("No network is in use. Connect to one, or choose other interfaces.")]
    NoNetwork,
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
    #[error("Every link uses TCP, so UDP is probably blocked. Games work all the same.")]
    UdpBlocked,
    #[error(
        "A VPN is active and may hide the local network. Allow local traffic in it, or choose only \
         your office interface."
    )]
    Vpn,
}

impl Finding {
    /// Whether it keeps players apart, as opposed to being worth knowing.
    pub fn is_fault(self) -> bool {
        matches!(
            self,
            Self::OutsideHall | Self::NoNetwork | Self::MulticastBlocked | Self::Unreachable
        )
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Checkup {
    pub port: u16,
    pub interfaces: Vec<Interface>,
    pub discovery_error: Option<String>,
    pub peers: Vec<PeerCheck>,
    pub findings: Vec<Finding>,
}

impl Network {
    pub(crate) fn interfaces(&self) -> Vec<Interface> {
        let describe = |(name, addresses): (String, Vec<IpAddr>)| Interface {
            kind: InterfaceKind::guess(&name, &addresses),
            in_use: self.listeners.uses(&name),
            name,
            addresses,
        };
        listen::interfaces().into_iter().map(describe).collect()
    }

    pub(crate) fn check_up(
        &self,
        is_invisible: bool,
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
                linked: link.and_then(|link| Some(link.remote?.1)),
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
        let findings = if is_invisible {
            vec![Finding::OutsideHall]
        } else {
            diagnose(&interfaces, &peers, hears_itself)
        };
        let (port, discovery_error) = (self.listeners.port, self.discovery_error.clone());
        Checkup { port, interfaces, discovery_error, peers, findings }
    }
}

fn diagnose(interfaces: &[Interface], peers: &[PeerCheck], hears_itself: bool) -> Vec<Finding> {
    let has_network = interfaces.iter().any(|i| i.in_use && i.kind != InterfaceKind::Loopback);
    let anyone_heard = peers.iter().any(|peer| peer.heard);
    let links: Vec<Transport> = peers.iter().filter_map(|peer| peer.linked).collect();
    let is_deaf = !anyone_heard && (!hears_itself || !links.is_empty());
    [
        (Finding::NoNetwork, !has_network),
        (Finding::MulticastBlocked, has_network && is_deaf),
        (Finding::NobodyHeard, has_network && !is_deaf && !anyone_heard),
        (Finding::Unreachable, peers.iter().any(|peer| peer.heard && peer.linked.is_none())),
        (Finding::UdpBlocked, !links.is_empty() && !links.contains(&Transport::Quic)),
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
        hears: bool,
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
            addresses: vec![],
            heard,
            linked,
            error: None,
        });
        diagnose(&interfaces.split(' ').map(interface).collect::<Vec<_>>(), peer.as_slice(), hears)
    }

    #[test]
    fn each_symptom_has_its_cause() {
        assert_eq!(findings("lo eth0 docker0", Some((true, Some(Transport::Quic))), true), []);
        assert_eq!(findings("lo", None, false), [NoNetwork]);
        assert_eq!(findings("eth0", None, false), [MulticastBlocked]);
        assert_eq!(
            findings("eth0", Some((false, Some(Transport::Quic))), true),
            [MulticastBlocked]
        );
        assert_eq!(findings("eth0 wg0", None, true), [NobodyHeard, Vpn]);
        assert_eq!(findings("eth0", Some((true, None)), true), [Unreachable]);
        assert_eq!(findings("eth0", Some((true, Some(Transport::Tcp))), true), [UdpBlocked]);
    }
}
