//! The port and the interfaces to listen on.

use std::{
    collections::BTreeMap,
    io,
    net::{IpAddr, Ipv4Addr, Ipv6Addr, TcpListener, UdpSocket},
};

use libp2p::{Swarm, core::transport::ListenerId, swarm::NetworkBehaviour};

use super::{Transport, address::is_dialable};

/// For both QUIC and TCP. Unassigned, and below the ranges that systems hand out at random.
pub const DEFAULT_PORT: u16 = 29_455;
const SPARE_PORTS: u16 = 15;

/// Each interface's usable addresses.
pub(super) fn interfaces() -> BTreeMap<String, Vec<IpAddr>> {
    let mut found = BTreeMap::<String, Vec<IpAddr>>::new();
    for interface in if_addrs::get_if_addrs().unwrap_or_default() {
        if is_dialable(interface.ip()) && (interface.is_oper_up() || interface.is_loopback()) {
            found.entry(interface.name.clone()).or_default().push(interface.ip());
        }
    }
    found
}

/// The interfaces that are up.
pub fn interface_names() -> Vec<String> {
    interfaces().into_keys().collect()
}

pub(crate) fn loopback_name() -> String {
    let loopback = interfaces().into_iter().find(|(_, ips)| ips.iter().any(IpAddr::is_loopback));
    loopback.map(|(name, _)| name).unwrap_or_default()
}

pub(super) struct Listeners {
    pub(super) port: u16,
    /// Empty means all of them.
    pub(super) chosen: Vec<String>,
    open: BTreeMap<IpAddr, Vec<ListenerId>>,
}

impl Listeners {
    /// Takes the port that was asked for, or else the default, one after it, or any.
    pub(super) fn open<B: NetworkBehaviour>(
        swarm: &mut Swarm<B>,
        wanted: Option<u16>,
        chosen: Vec<String>,
    ) -> io::Result<Self> {
        let ports = match wanted {
            Some(port @ 1..) => vec![port],
            Some(0) => vec![0; 8],
            None => (DEFAULT_PORT..=DEFAULT_PORT + SPARE_PORTS).chain([0; 8]).collect(),
        };
        let mut listeners = Self { port: 0, chosen, open: BTreeMap::new() };
        let mut result = Ok(());
        for port in ports {
            result = listeners.claim(swarm, port);
            if result.is_ok() {
                break;
            }
        }
        result.map(|()| listeners)
    }

    /// Follows the chosen interfaces as their addresses change.
    pub(super) fn refresh<B: NetworkBehaviour>(&mut self, swarm: &mut Swarm<B>) {
        let wanted = self.wanted_ips();
        for (_, ids) in self.open.extract_if(.., |ip, _| !wanted.contains(ip)) {
            ids.into_iter().for_each(|id| _ = swarm.remove_listener(id));
        }
        for ip in wanted {
            // A machine may lack IPv6, and a new address may not be ready yet.
            let _ = self.listen(swarm, ip);
        }
    }

    pub(super) fn uses(&self, interface: &str) -> bool {
        self.chosen.is_empty() || self.chosen.iter().any(|name| name == interface)
    }

    pub(super) fn own_ips(&self) -> Vec<IpAddr> {
        interfaces()
            .into_iter()
            .filter(|(name, _)| self.uses(name))
            .flat_map(|(_, ips)| ips)
            .collect()
    }

    /// With only loopback chosen, nothing may leave the machine.
    pub(super) fn may_dial(&self, ip: IpAddr) -> bool {
        ip.is_loopback() || self.open.keys().any(|own| !own.is_loopback())
    }

    fn wanted_ips(&self) -> Vec<IpAddr> {
        if self.chosen.is_empty() {
            vec![Ipv4Addr::UNSPECIFIED.into(), Ipv6Addr::UNSPECIFIED.into()]
        } else {
            self.own_ips()
        }
    }

    fn claim<B: NetworkBehaviour>(&mut self, swarm: &mut Swarm<B>, port: u16) -> io::Result<()> {
        let first = self.wanted_ips().into_iter().min().unwrap_or(Ipv4Addr::LOCALHOST.into());
        // libp2p would share a TCP port silently, so it is tried here. Against another Wuzi that is
        // starting at the same moment, the QUIC socket decides.
        self.port = TcpListener::bind((first, port))?.local_addr()?.port();
        drop(UdpSocket::bind((first, self.port))?);
        self.listen(swarm, first)?;
        self.refresh(swarm);
        Ok(())
    }

    fn listen<B: NetworkBehaviour>(&mut self, swarm: &mut Swarm<B>, ip: IpAddr) -> io::Result<()> {
        if !self.open.contains_key(&ip) {
            let mut on =
                |transport: Transport| swarm.listen_on(transport.at((ip, self.port).into()));
            let quic = on(Transport::Quic).map_err(|_| io::ErrorKind::AddrInUse)?;
            let ids = on(Transport::Tcp).into_iter().chain([quic]).collect();
            self.open.insert(ip, ids);
        }
        Ok(())
    }
}
