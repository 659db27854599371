//! Whose guest each player is. A guest's player says so once on each link. It is their own word,
//! as a nickname is.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use wuzi_protocol::{Name, PlayerKey, encoding::encode};

use super::{Effect, Effects, NetOrder};
use crate::net::Topic;

/// A variant's place is its tag.
#[derive(Serialize, Deserialize)]
enum Frame {
    GuestOf(Name),
}

pub(crate) struct Hosts {
    own: Option<Name>,
    claimed: BTreeMap<PlayerKey, Name>,
}

impl Hosts {
    pub(crate) const PROTOCOL: &str = "/wuzi/guest/1";
    pub(crate) const MAX_FRAME_BYTES: usize = 512;

    pub(crate) fn new(own: Option<Name>) -> Self {
        Self { own, claimed: BTreeMap::new() }
    }

    pub(crate) fn linked(&self, peer: PlayerKey) -> Effects {
        let frame = self.own.iter().map(|host| encode(&Frame::GuestOf(host.clone())));
        frame.map(|frame| Effect::Net(NetOrder::Tell(peer, Topic::Guest, frame))).collect()
    }

    pub(crate) fn unlinked(&mut self, peer: PlayerKey) {
        self.claimed.remove(&peer);
    }

    /// A later version may add tags, and fields at a frame's end.
    pub(crate) fn hear(&mut self, peer: PlayerKey, frame: &[u8]) -> Effects {
        if let Ok(Frame::GuestOf(host)) = postcard::from_bytes(frame) {
            self.claimed.insert(peer, host);
        }
        Effects::new()
    }

    pub(crate) fn of(&self, peer: PlayerKey) -> Option<Name> {
        self.claimed.get(&peer).cloned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_claim_has_fixed_bytes_and_anything_else_is_skipped() {
        let (peer, ada) = (PlayerKey([1; 32]), "ada".parse::<Name>().unwrap());
        assert_eq!(encode(&Frame::GuestOf(ada.clone())), b"\x00\x03ada");
        let mut hosts = Hosts::new(None);
        for frame in [&b"\x00\x03ada and more"[..], b"\x01\x02bo", b"\x00\x00", b""] {
            hosts.hear(peer, frame);
            assert_eq!(hosts.of(peer), Some(ada.clone()));
        }
        hosts.unlinked(peer);
        assert_eq!(hosts.of(peer), None);
    }
}
