//! The port to listen on, by whichever of UDP and TCP, IPv4 and IPv6 this machine allows.

use std::{
    collections::BTreeMap,
    io,
    net::{IpAddr, Ipv4Addr, Ipv6Addr, TcpListener, UdpSocket},
};

use libp2p::{Swarm, core::transport::ListenerId, swarm::NetworkBehaviour};

use super::{Transport, interfaces::Interfaces};

/// For both QUIC and TCP. Unassigned, and below the ranges that systems hand out at random.
pub const DEFAULT_PORT: u16 = 29_455;
const SPARE_PORTS: u16 = 15;

/// Windows denies access to a port that is held exclusively, or reserved as for Hyper-V.
pub(super) fn is_in_use(error: &io::Error) -> bool {
    let is_denied = error.kind() == io::ErrorKind::PermissionDenied;
    error.kind() == io::ErrorKind::AddrInUse || (cfg!(windows) && is_denied)
}

pub(super) struct Listeners {
    pub(super) port: u16,
    /// Empty means all interfaces.
    pub(super) chosen: Vec<String>,
    open: BTreeMap<(IpAddr, Transport), ListenerId>,
}

impl Listeners {
    /// Takes the port that was asked for, or else the default, one after it, or any.
    pub(super) fn open<B: NetworkBehaviour>(
        swarm: &mut Swarm<B>,
        wanted: Option<u16>,
        chosen: Vec<String>,
        interfaces: &Interfaces,
    ) -> io::Result<Self> {
        let ports = match wanted {
            Some(port @ 1..) => vec![port],
            Some(0) => vec![0; 8],
            None => (DEFAULT_PORT..=DEFAULT_PORT + SPARE_PORTS).chain([0; 8]).collect(),
        };
        let mut listeners = Self { port: 0, chosen, open: BTreeMap::new() };
        let mut result = Ok(());
        for (tried, &port) in (1..).zip(&ports) {
            result = listeners.claim(swarm, port, tried == ports.len(), interfaces);
            if result.is_ok() {
                break;
            }
        }
        result.map(|()| listeners)
    }

    /// Follows the chosen interfaces as their addresses change, and takes what has become possible.
    pub(super) fn refresh<B: NetworkBehaviour>(
        &mut self,
        swarm: &mut Swarm<B>,
        interfaces: &Interfaces,
    ) {
        let wanted = self.wanted_ips(interfaces);
        for (_, id) in self.open.extract_if(.., |(ip, _), _| !wanted.contains(ip)) {
            swarm.remove_listener(id);
        }
        for ip in wanted {
            // A machine may lack IPv6 or UDP, and a new address may not be ready yet.
            self.listen(swarm, ip, Transport::Quic);
            self.listen(swarm, ip, Transport::Tcp);
        }
    }

    pub(super) fn forget(&mut self, closed: ListenerId) {
        self.open.retain(|_, id| *id != closed);
    }

    pub(super) fn has(&self, transport: Transport) -> bool {
        self.open.keys().any(|(_, open)| *open == transport)
    }

    /// With only loopback chosen, nothing may leave the machine.
    pub(super) fn may_dial(&self, ip: IpAddr) -> bool {
        ip.is_loopback() || self.open.keys().any(|(own, _)| !own.is_loopback())
    }

    fn wanted_ips(&self, interfaces: &Interfaces) -> Vec<IpAddr> {
        if self.chosen.is_empty() {
            vec![Ipv4Addr::UNSPECIFIED.into(), Ipv6Addr::UNSPECIFIED.into()]
        } else {
            interfaces.chosen(&self.chosen).best_ips()
        }
    }

    /// A port whose UDP side is in use is taken only as a last resort.
    fn claim<B: NetworkBehaviour>(
        &mut self,
        swarm: &mut Swarm<B>,
        port: u16,
        is_last_resort: bool,
        interfaces: &Interfaces,
    ) -> io::Result<()> {
        let rules_out = |error: &io::Error| match is_last_resort {
            true => error.kind() == io::ErrorKind::AddrInUse,
            false => is_in_use(error),
        };
        let first =
            self.wanted_ips(interfaces).into_iter().min().unwrap_or(Ipv4Addr::LOCALHOST.into());
        // Windows lets a socket for one address take a port from a socket for all of them.
        if cfg!(windows) && !first.is_loopback() {
            let every = vec![Ipv4Addr::UNSPECIFIED.into()];
            let overlapping = if first.is_unspecified() { interfaces.best_ips() } else { every };
            let mut refusals =
                overlapping.into_iter().filter_map(|ip| TcpListener::bind((ip, port)).err());
            refusals.find(rules_out).map_or(Ok(()), Err)?;
        }
        // libp2p would share a TCP port silently, so it is tried here.
        self.port = match TcpListener::bind((first, port)) {
            Ok(listener) => listener.local_addr()?.port(),
            Err(error) if rules_out(&error) || (port == 0 && !is_last_resort) => return Err(error),
            Err(error) => UdpSocket::bind((first, port)).map_err(|_| error)?.local_addr()?.port(),
        };
        // Against another Wuzi that is starting at the same moment, the QUIC socket decides.
        if !self.listen(swarm, first, Transport::Quic) && !is_last_resort {
            // QUIC may also fail on a port that is free, or UDP on all ports. Then TCP alone serves.
            let is_free = |port| UdpSocket::bind((first, port)).is_ok();
            if !is_free(self.port) && is_free(0) {
                return Err(io::ErrorKind::AddrInUse.into());
            }
        }
        self.refresh(swarm, interfaces);
        // A chosen interface that is down may come up later.
        let has_failed = self.open.is_empty() && !self.wanted_ips(interfaces).is_empty();
        if has_failed { Err(io::ErrorKind::AddrNotAvailable.into()) } else { Ok(()) }
    }

    /// Says whether it is listening there.
    fn listen<B: NetworkBehaviour>(
        &mut self,
        swarm: &mut Swarm<B>,
        ip: IpAddr,
        transport: Transport,
    ) -> bool {
        if !self.open.contains_key(&(ip, transport))
            && let Ok(id) = swarm.listen_on(transport.at((ip, self.port).into()))
        {
            self.open.insert((ip, transport), id);
        }
        self.open.contains_key(&(ip, transport))
    }
}
