//! Between Wuzi's keys and socket addresses and libp2p's names for them.

use std::net::{IpAddr, SocketAddr};

use libp2p::{Multiaddr, PeerId, identity, multiaddr::Protocol};
use wuzi_protocol::{Identity, PlayerKey};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Transport {
    Quic,
    Tcp,
}

impl Transport {
    pub(super) fn at(self, address: SocketAddr) -> Multiaddr {
        let host = Multiaddr::from(address.ip());
        match self {
            Self::Quic => host.with(Protocol::Udp(address.port())).with(Protocol::QuicV1),
            Self::Tcp => host.with(Protocol::Tcp(address.port())),
        }
    }
}

pub(super) fn split(address: &Multiaddr) -> Option<(SocketAddr, Transport)> {
    let mut parts = address.iter();
    let ip: IpAddr = match parts.next()? {
        Protocol::Ip4(ip) => ip.into(),
        Protocol::Ip6(ip) => ip.into(),
        _ => return None,
    };
    match parts.next()? {
        Protocol::Udp(port) => Some(((ip, port).into(), Transport::Quic)),
        Protocol::Tcp(port) => Some(((ip, port).into(), Transport::Tcp)),
        _ => None,
    }
}

/// libp2p cannot name the interface that a link-local IPv6 address needs.
pub(super) fn is_dialable(ip: IpAddr) -> bool {
    let is_link_local = matches!(ip, IpAddr::V6(ip) if ip.is_unicast_link_local());
    !is_link_local && !ip.is_unspecified() && !ip.is_multicast()
}

pub(super) fn keypair(identity: &Identity) -> identity::Keypair {
    identity::Keypair::ed25519_from_bytes(identity.secret()).expect("any 32 bytes are a secret key")
}

/// The libp2p name of a key, if it is one.
pub fn peer_id(key: PlayerKey) -> Option<PeerId> {
    let key = identity::ed25519::PublicKey::try_from_bytes(&key.0).ok()?;
    Some(identity::PublicKey::from(key).to_peer_id())
}

pub(super) fn key_of(peer: PeerId) -> Option<PlayerKey> {
    let key = identity::PublicKey::try_decode_protobuf(peer.as_ref().digest()).ok()?;
    Some(PlayerKey(key.try_into_ed25519().ok()?.to_bytes()))
}
