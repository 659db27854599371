//! mDNS, which only finds addresses. Everything else comes over the authenticated link.
//!
//! A player is announced on starting and when the network changes, never periodically (RFC 6762, 8.3).

use std::net::{Ipv4Addr, SocketAddr};

use mdns_sd::{ServiceEvent, ServiceInfo};
use socket2::{Domain, Socket, Type};
use wuzi_protocol::PlayerKey;

use super::listen::is_in_use;
use crate::mdns::{Announcement, Mdns, Scope};

const SERVICE: &str = "_wuzi._udp.local.";
const MDNS_PORT: u16 = 5353;
/// A daemon has one socket, and Linux lets that join a group on 20 interfaces.
const INTERFACES_PER_DAEMON: usize = 16;

pub(super) enum Sighting {
    Found(PlayerKey, Vec<SocketAddr>),
    /// The start of the key of a player who said goodbye.
    Gone(String),
    /// Nothing more will be heard, unless discovery is started again.
    Deaf,
}

/// All that decides how discovery is set up. When it changes, discovery starts again.
#[derive(Clone, PartialEq)]
pub(super) struct Plan {
    /// The interfaces of each daemon. An empty list is all, also those that come later.
    groups: Vec<Vec<String>>,
    is_port_held: bool,
}

impl Plan {
    pub(super) fn new(chosen: &[String], up: Vec<String>) -> Self {
        let groups = match if chosen.is_empty() { &up } else { chosen } {
            few if few.len() <= INTERFACES_PER_DAEMON => vec![chosen.to_vec()],
            many => many.chunks(INTERFACES_PER_DAEMON).map(Into::into).collect(),
        };
        Self { groups, is_port_held: false }
    }
}

pub(super) struct Discovery {
    pub(super) plan: Plan,
    announcements: Vec<Announcement>,
}

/// Whether another program holds mDNS's port for itself, where all should share it.
pub(super) fn is_port_held() -> bool {
    let bind = || {
        let socket = Socket::new(Domain::IPV4, Type::DGRAM, None)?;
        socket.set_reuse_address(true)?;
        #[cfg(unix)]
        socket.set_reuse_port(true)?;
        socket.bind(&SocketAddr::from((Ipv4Addr::UNSPECIFIED, MDNS_PORT)).into())
    };
    bind().is_err_and(|error| is_in_use(&error))
}

impl Discovery {
    /// `suffix` sets the name apart from that of another machine with the same key.
    pub(super) fn start(
        mdns: &Mdns,
        key: PlayerKey,
        suffix: &str,
        port: u16,
        plan: Plan,
    ) -> mdns_sd::Result<Self> {
        // Names made from the key clash with no other player's, so there is no need to wait for a probe.
        let (name, text) = (format!("{key:.32}{suffix}"), [("key", key.to_string())]);
        let host = format!("wuzi-{name}.local.");
        let mut own =
            ServiceInfo::new(SERVICE, &name, &host, (), port, &text[..])?.enable_addr_auto();
        own.set_requires_probe(false);
        let is_port_held = is_port_held();
        let scopes =
            plan.groups.iter().map(|group| Scope { interfaces: group.clone(), is_port_held });
        let announcements = scopes.map(|scope| mdns.announce(own.clone(), scope));
        let announcements = announcements.collect::<mdns_sd::Result<_>>()?;
        Ok(Self { plan: Plan { is_port_held, ..plan }, announcements })
    }

    /// Whether it should start again, to follow `plan` or to take a port that has come free.
    pub(super) fn is_outdated(&self, plan: &Plan) -> bool {
        self.plan.groups != plan.groups || (self.plan.is_port_held && !is_port_held())
    }

    /// Browsing slows to one query an hour, so a player who was cut off must speak up again.
    pub(super) fn speak_up(&mut self) {
        self.announcements.iter().for_each(|announcement| _ = announcement.speak_up());
    }

    pub(super) async fn next(&self) -> Sighting {
        let sightings = self.announcements.iter().map(|at| Box::pin(next_sighting(at)));
        futures::future::select_all(sightings).await.0
    }
}

async fn next_sighting(announcement: &Announcement) -> Sighting {
    loop {
        match announcement.next().await {
            Some(ServiceEvent::ServiceResolved(service)) => {
                if let Some(Ok(key)) = service.get_property_val_str("key").map(str::parse) {
                    let ips = service.addresses.iter().map(|ip| ip.to_ip_addr());
                    return Sighting::Found(key, ips.map(|ip| (ip, service.port).into()).collect());
                }
            }
            Some(ServiceEvent::ServiceRemoved(_, name)) => {
                return Sighting::Gone(name.split(['.', '-']).next().unwrap_or_default().into());
            }
            Some(_) => {}
            None => return Sighting::Deaf,
        }
    }
}
