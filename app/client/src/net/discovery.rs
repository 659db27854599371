//! mDNS, which only finds addresses. Everything else comes over the authenticated link.

use std::{net::SocketAddr, time::Duration};

use mdns_sd::{IfKind, Receiver, ServiceDaemon, ServiceEvent, ServiceInfo};
use wuzi_protocol::PlayerKey;

const SERVICE: &str = "_wuzi._udp.local.";

pub(super) enum Sighting {
    Found(PlayerKey, Vec<SocketAddr>),
    /// The start of the key of a player who said goodbye.
    Gone(String),
}

pub(super) struct Discovery {
    daemon: ServiceDaemon,
    events: Receiver<ServiceEvent>,
    own: ServiceInfo,
}

impl Discovery {
    pub(super) fn start(key: PlayerKey, port: u16, interfaces: &[String]) -> mdns_sd::Result<Self> {
        let daemon = ServiceDaemon::new()?;
        daemon.set_ip_check_interval(2)?;
        if !interfaces.is_empty() {
            daemon.disable_interface(IfKind::All)?;
            daemon.enable_interface(interfaces.iter().collect::<Vec<_>>())?;
        }
        // Names made from the key cannot clash, so there is no need to wait for a probe.
        let (name, text) = (format!("{key:.32}"), [("key", key.to_string())]);
        let host = format!("wuzi-{name}.local.");
        let mut own =
            ServiceInfo::new(SERVICE, &name, &host, (), port, &text[..])?.enable_addr_auto();
        own.set_requires_probe(false);
        let events = daemon.browse(SERVICE)?;
        daemon.register(own.clone())?;
        Ok(Self { daemon, events, own })
    }

    /// Browsing slows to one query an hour, so a player who was cut off must speak up again.
    pub(super) fn announce_again(&self) {
        let _ = self.daemon.register(self.own.clone());
    }

    pub(super) async fn next(&self) -> Sighting {
        loop {
            match self.events.recv_async().await {
                Ok(ServiceEvent::ServiceResolved(service)) => {
                    if let Some(Ok(key)) = service.get_property_val_str("key").map(str::parse) {
                        let ips = service.addresses.iter().map(|ip| ip.to_ip_addr());
                        return Sighting::Found(
                            key,
                            ips.map(|ip| (ip, service.port).into()).collect(),
                        );
                    }
                }
                Ok(ServiceEvent::ServiceRemoved(_, name)) => {
                    return Sighting::Gone(name.split('.').next().unwrap_or_default().into());
                }
                Ok(_) => {}
                Err(_) => std::future::pending().await,
            }
        }
    }
}

/// The daemon says goodbye only when it is shut down and waited for.
impl Drop for Discovery {
    fn drop(&mut self) {
        // A daemon blocked on a full queue of events would never see the request.
        self.events.drain();
        if let Ok(done) = self.daemon.shutdown() {
            let _ = done.recv_timeout(Duration::from_millis(500));
        }
    }
}
