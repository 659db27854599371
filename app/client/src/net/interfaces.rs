//! This machine's interfaces, and which addresses are the likeliest to lead to another player.

use std::{cell::RefCell, collections::BTreeMap, net::IpAddr, time::Duration};

use if_addrs::IfAddr;
use serde::Serialize;
use wuzi_protocol::Time;

use super::address::is_dialable;

const FRESH_FOR: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum InterfaceKind {
    Network,
    Vpn,
    Virtual,
    Loopback,
}

impl InterfaceKind {
    /// No system says outright, so this goes by the names that common software uses.
    pub(super) fn guess(name: &str, ips: &[IpAddr]) -> Self {
        let name = name.to_lowercase();
        let starts = |prefixes: &str| prefixes.split(' ').any(|prefix| name.starts_with(prefix));
        if ips.iter().all(IpAddr::is_loopback) {
            Self::Loopback
        } else if name.contains("vpn")
            || starts("tun tap utun wg wireguard ppp tailscale zt zerotier")
        {
            Self::Vpn
        } else if starts("vethernet") {
            // Hyper-V gives this name to its own switches, and also to a real adapter that it shares.
            if ips.iter().copied().any(is_like_a_bridge) { Self::Virtual } else { Self::Network }
        } else if starts("docker br- veth virbr vmnet vmware vbox virtualbox lxc lxd cni podman") {
            Self::Virtual
        } else {
            Self::Network
        }
    }
}

/// The interfaces that are up, as they were at one moment.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Interfaces(BTreeMap<String, Vec<IfAddr>>);

impl Interfaces {
    pub(super) fn read() -> Self {
        let mut found = Self::default();
        for interface in if_addrs::get_if_addrs().unwrap_or_default() {
            if interface.is_oper_up() || interface.is_loopback() {
                found.0.entry(interface.name).or_default().push(interface.addr);
            }
        }
        found
    }

    /// Listing them is slow on Windows, so the players of one host share a look.
    pub(super) fn recent(now: Time) -> Self {
        thread_local!(static LAST: RefCell<Option<(Time, Interfaces)>> = RefCell::default());
        LAST.with_borrow_mut(|last| {
            last.take_if(|(at, _)| !(*at..*at + FRESH_FOR).contains(&now));
            last.get_or_insert_with(|| (now, Self::read())).1.clone()
        })
    }

    /// Only those of these names, or all for an empty list.
    pub(super) fn chosen(&self, names: &[String]) -> Self {
        let mut chosen = self.clone();
        chosen.0.retain(|name, _| names.is_empty() || names.contains(name));
        chosen
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &String> {
        self.0.keys()
    }

    /// Each that has addresses which can be dialled, with those.
    pub(super) fn usable(&self) -> impl Iterator<Item = (&String, Vec<IpAddr>)> {
        let dialable = |addresses: &[IfAddr]| {
            addresses.iter().map(IfAddr::ip).filter(|&ip| is_dialable(ip)).collect::<Vec<_>>()
        };
        self.0
            .iter()
            .map(move |(name, all)| (name, dialable(all)))
            .filter(|(_, ips)| !ips.is_empty())
    }

    /// Whether some interface leads off this machine, though not in a way that can be dialled.
    pub(super) fn has_link_local(&self) -> bool {
        self.0.values().flatten().any(|address| !is_dialable(address.ip()))
    }

    pub(super) fn owns(&self, ip: IpAddr) -> bool {
        ip.is_loopback() || self.0.values().flatten().any(|own| own.ip() == ip)
    }

    /// This machine's addresses, with those that others are likeliest to reach first.
    pub(super) fn best_ips(&self) -> Vec<IpAddr> {
        let mut ranked = Vec::new();
        for (name, ips) in self.usable() {
            let kind = InterfaceKind::guess(name, &ips);
            ranked.extend(ips.into_iter().map(|ip| {
                // Windows gives one to each adapter that is up and has no other.
                let is_link_local = matches!(ip, IpAddr::V4(ip) if ip.is_link_local());
                (ip.is_loopback(), is_link_local, is_like_a_bridge(ip), kind, ip)
            }));
        }
        ranked.sort();
        ranked.into_iter().map(|(.., ip)| ip).collect()
    }

    /// Lower is likelier. An address that this machine has too is mostly a container bridge's.
    pub(super) fn rank(&self, theirs: IpAddr) -> impl Ord + use<> {
        let is_on_link = self.0.values().flatten().any(|own| match (own, theirs) {
            (IfAddr::V4(own), IpAddr::V4(ip)) => own.ip & own.netmask == ip & own.netmask,
            (IfAddr::V6(own), IpAddr::V6(ip)) => own.ip & own.netmask == ip & own.netmask,
            _ => false,
        });
        (!theirs.is_loopback(), self.owns(theirs), !is_on_link, is_like_a_bridge(theirs))
    }
}

/// A machine is the first host of each network that it makes for containers or guests.
fn is_like_a_bridge(ip: IpAddr) -> bool {
    matches!(ip, IpAddr::V4(ip) if ip.is_private() && ip.octets()[3] == 1)
}

/// The interfaces that are up.
pub fn interface_names() -> Vec<String> {
    Interfaces::read().usable().map(|(name, _)| name.clone()).collect()
}

pub(crate) fn loopback_name() -> String {
    let interfaces = Interfaces::read();
    let loopback = interfaces.usable().find(|(_, ips)| ips.iter().any(IpAddr::is_loopback));
    loopback.map(|(name, _)| name.clone()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use if_addrs::Ifv4Addr;

    use super::*;

    fn with_bridges(lan: &str) -> Interfaces {
        let interface = |name: String, ip: &str| {
            let (ip, netmask) = (ip.parse().unwrap(), [255, 255, 0, 0].into());
            (name, vec![IfAddr::V4(Ifv4Addr { ip, netmask, prefixlen: 16, broadcast: None })])
        };
        let bridges = (17..32).map(|net| interface(format!("a{net}"), &format!("172.{net}.0.1")));
        Interfaces(bridges.chain([interface("wlan0".into(), lan)]).collect())
    }

    #[test]
    fn hyper_v_names_do_not_hide_the_lan() {
        let kind = |name, ip: &str| InterfaceKind::guess(name, &[ip.parse().unwrap()]);
        assert_eq!(kind("vEthernet (Office)", "10.2.3.57"), InterfaceKind::Network);
        assert_eq!(kind("vEthernet (WSL)", "172.29.16.1"), InterfaceKind::Virtual);
    }

    #[test]
    fn an_address_that_an_idle_adapter_gave_itself_comes_last() {
        let own: IpAddr = "169.254.7.9".parse().unwrap();
        assert_eq!(with_bridges("169.254.7.9").best_ips().last(), Some(&own));
    }

    #[test]
    fn the_lan_comes_before_any_number_of_bridges() {
        let (own, theirs) = (with_bridges("192.168.0.7"), with_bridges("192.168.0.8"));
        assert_eq!(own.best_ips()[0].to_string(), "192.168.0.7");
        let best = theirs.best_ips().into_iter().rev().min_by_key(|&ip| own.rank(ip));
        assert_eq!(best.unwrap().to_string(), "192.168.0.8");
    }
}
