//! Noticing another machine with this player's key, as a disk image or a copied profile makes.
//! Anyone can announce a key, so only a handshake with it counts.

use std::{collections::BTreeSet, net::SocketAddr};

use libp2p::{Multiaddr, swarm::dial_opts::DialOpts};

use super::{NetEvent, Network, Transport, address};

const MAX_TRIED: usize = 64;

#[derive(Default)]
pub(super) struct Twin {
    /// Where this key has been announced, and was looked for.
    tried: BTreeSet<SocketAddr>,
    name_suffix: String,
}

impl Twin {
    pub(super) fn is_found(&self) -> bool {
        !self.name_suffix.is_empty()
    }

    /// Two announcements of one name would hide each other from everyone else.
    pub(super) fn name_suffix(&self) -> &str {
        &self.name_suffix
    }
}

impl Network {
    /// Dials those of these addresses that are not this app's own.
    pub(crate) fn look_for_twin(&mut self, addresses: &[SocketAddr]) {
        for &at in addresses {
            let is_own = self.interfaces.owns(at.ip()) && at.port() == self.listeners.port;
            let may_try = address::is_dialable(at.ip()) && self.listeners.may_dial(at.ip());
            if !is_own && may_try && self.twin.tried.len() < MAX_TRIED && self.twin.tried.insert(at)
            {
                for transport in [Transport::Quic, Transport::Tcp] {
                    let dial = DialOpts::unknown_peer_id().address(transport.at(at));
                    let _ = self.swarm.dial(dial.allocate_new_port().build());
                }
            }
        }
    }

    /// A handshake, in or out, has shown this player's own key at that address.
    pub(super) fn on_own_key_at(&mut self, remote: &Multiaddr, was_dialled: bool) {
        let Some((at, _)) = address::split(remote) else { return };
        // A remembered address may have become this machine's, and then it has dialled itself.
        let is_elsewhere =
            !self.interfaces.owns(at.ip()) || (was_dialled && at.port() != self.listeners.port);
        if is_elsewhere && !self.twin.is_found() {
            self.twin.name_suffix = format!("-{:08x}", rand::random::<u32>());
            self.discovery = None;
            self.keep_discovering();
            self.events.push_back(NetEvent::SameKey);
        }
    }
}
