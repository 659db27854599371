//! Where guests are served, and the link that leads there.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use wuzi_client::{Interface, InterfaceKind};

use crate::{Obstacle, register::Secret};

/// What a guest opens.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Link {
    /// With the secret in it.
    pub url: String,
    /// Where it leads.
    pub address: SocketAddr,
    /// The name of the interface that has that address.
    pub interface: String,
    /// The URL, for a camera.
    pub code: QrCode,
}

/// A square of modules. It needs a light margin of four.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct QrCode {
    side: usize,
    is_dark: Vec<bool>,
}

impl Link {
    /// It is taken from `known` if it is there, since a code takes a while to draw.
    pub(crate) fn new(
        address: SocketAddr,
        interface: &str,
        secret: &Secret,
        known: &[Self],
    ) -> Self {
        let url = format!("http://{address}/{secret}");
        if let Some(same) = known.iter().find(|link| link.url == url) {
            return same.clone();
        }
        // It fails only for thousands of characters.
        let code = qrcode::QrCode::new(&url).map(|code| QrCode {
            side: code.width(),
            is_dark: code.into_colors().into_iter().map(|it| it == qrcode::Color::Dark).collect(),
        });
        Self { url, address, interface: interface.into(), code: code.unwrap_or_default() }
    }
}

impl QrCode {
    /// How many modules it is wide and high.
    pub fn side(&self) -> usize {
        self.side
    }

    /// Both count from the top left. All outside it is light.
    pub fn is_dark(&self, column: usize, row: usize) -> bool {
        column.max(row) < self.side && self.is_dark[row * self.side + column]
    }
}

/// An address to listen on, and its interface.
pub(crate) type Site = (IpAddr, String);

/// The likeliest first. A VPN or a bridge is served only if it was chosen, or is all that there is.
pub(crate) fn sites(
    interfaces: &[Interface],
    is_chosen: bool,
    listen: Option<IpAddr>,
) -> Vec<Site> {
    let site = |ip: IpAddr| {
        let owner = interfaces.iter().find(|interface| interface.addresses.contains(&ip));
        (ip, owner.map(|interface| interface.name.clone()).unwrap_or_default())
    };
    if let Some(ip) = listen.filter(|ip| !ip.is_unspecified()) {
        return vec![site(ip)];
    }
    let mut found: Vec<_> = in_use(interfaces).filter(|(_, ip)| is_private(*ip)).collect();
    let is_network = |(kind, _): &(InterfaceKind, _)| *kind == InterfaceKind::Network;
    if !is_chosen && found.iter().any(is_network) {
        found.retain(is_network);
    }
    // A machine is the first host of each network that it makes for containers, and Windows gives
    // an idle adapter a link-local address.
    found.sort_by_key(|&(kind, ip)| (kind, ip.is_link_local(), ip.octets()[3] == 1, ip));
    let loopback = (found.is_empty() || listen.is_some()).then_some(Ipv4Addr::LOCALHOST);
    found.into_iter().map(|(_, ip)| ip).chain(loopback).map(|ip| site(ip.into())).collect()
}

/// Why nobody may have reached `best`.
pub(crate) fn obstacles(
    interfaces: &[Interface],
    best: SocketAddr,
    has_company: bool,
) -> Vec<Obstacle> {
    if best.ip().is_loopback() {
        let is_public = in_use(interfaces).any(|(_, ip)| !ip.is_loopback() && !is_private(ip));
        return vec![if is_public { Obstacle::PublicNetwork } else { Obstacle::NoNetwork }];
    }
    let has_vpn = interfaces.iter().any(|interface| interface.kind == InterfaceKind::Vpn);
    let all = [
        has_vpn.then_some(Obstacle::Vpn),
        Some(Obstacle::OtherWifi),
        Some(Obstacle::Firewall { port: best.port() }),
        (!has_company).then_some(Obstacle::ClientIsolation),
    ];
    all.into_iter().flatten().collect()
}

fn in_use(interfaces: &[Interface]) -> impl Iterator<Item = (InterfaceKind, Ipv4Addr)> {
    interfaces.iter().filter(|interface| interface.in_use).flat_map(|interface| {
        interface.addresses.iter().filter_map(|ip| match ip {
            IpAddr::V4(ip) => Some((interface.kind, *ip)),
            IpAddr::V6(_) => None,
        })
    })
}

/// Those of RFC 1918, 3927 and 6598, none of which the internet routes.
fn is_private(ip: Ipv4Addr) -> bool {
    ip.is_private() || ip.is_link_local() || matches!(ip.octets(), [100, 64..128, ..])
}

#[cfg(test)]
mod tests {
    use InterfaceKind::{Loopback, Network, Virtual, Vpn};

    use super::*;

    fn machine(interfaces: &[(InterfaceKind, &str)]) -> Vec<Interface> {
        let interface = |&(kind, ip): &(InterfaceKind, &str)| Interface {
            name: format!("{kind:?}"),
            addresses: vec![ip.parse().unwrap()],
            kind,
            in_use: true,
        };
        interfaces.iter().chain(&[(Loopback, "127.0.0.1")]).map(interface).collect()
    }

    fn served(interfaces: &[Interface], is_chosen: bool, listen: &str) -> Vec<String> {
        sites(interfaces, is_chosen, listen.parse().ok())
            .iter()
            .map(|it| it.0.to_string())
            .collect()
    }

    #[test]
    fn only_the_chosen_private_networks_are_served() {
        let mut all = machine(&[
            (Virtual, "172.17.0.1"),
            (Network, "203.0.113.9"),
            (Vpn, "10.8.0.4"),
            (Network, "192.168.1.24"),
            (Network, "2001:db8::1"),
        ]);
        assert_eq!(served(&all, false, ""), ["192.168.1.24"]);
        assert_eq!(served(&all, false, "0.0.0.0"), ["192.168.1.24", "127.0.0.1"]);
        assert_eq!(served(&all, false, "203.0.113.9"), ["203.0.113.9"]);
        assert_eq!(served(&all, true, ""), ["192.168.1.24", "10.8.0.4", "172.17.0.1"]);
        all.iter_mut().for_each(|interface| interface.in_use = interface.kind == Vpn);
        assert_eq!(served(&all, true, ""), ["10.8.0.4"]);
    }

    #[test]
    fn the_obstacles_follow_from_the_networks() {
        let check = |interfaces: &[(InterfaceKind, &str)], has_company| {
            let all = machine(interfaces);
            obstacles(&all, (sites(&all, false, None)[0].0, 8015).into(), has_company)
        };
        let usual = [Obstacle::OtherWifi, Obstacle::Firewall { port: 8015 }];
        assert_eq!(check(&[], false), [Obstacle::NoNetwork]);
        assert_eq!(check(&[(Network, "203.0.113.9")], false), [Obstacle::PublicNetwork]);
        assert_eq!(check(&[(Network, "10.0.0.9")], true), usual);
        assert_eq!(
            check(&[(Network, "10.0.0.9"), (Vpn, "10.8.0.4")], false),
            [Obstacle::Vpn, usual[0], usual[1], Obstacle::ClientIsolation]
        );
    }
}
