//! What the live boards and the hall's chat share. Each has a protocol of its own beside `/wuzi`,
//! which a peer may decline, and which never costs that peer its link.

use std::collections::VecDeque;

use serde::{Serialize, de::DeserializeOwned};

use crate::{PlayerKey, Presence, Time, encoding::encode};

/// Who is in the hall, and what this player thinks of them.
#[derive(Clone, Copy)]
pub struct Company<'a> {
    /// An invisible player may still be linked to an opponent, but is not in the hall with them.
    pub is_in_hall: bool,
    /// The linked peers, less those who were met through a server.
    pub peers: &'a [(PlayerKey, Presence)],
    /// Whether this player has blocked that one.
    pub is_blocked: &'a dyn Fn(PlayerKey) -> bool,
    /// Whether this player has muted that one.
    pub is_muted: &'a dyn Fn(PlayerKey) -> bool,
}

impl Company<'_> {
    /// Those whom a feed speaks to and hears.
    pub fn present(&self) -> impl Iterator<Item = &(PlayerKey, Presence)> {
        self.peers.iter().filter(|(key, _)| self.is_in_hall && !(self.is_blocked)(*key))
    }
}

/// A state machine that speaks such a protocol. Like a [`Node`](crate::Node), it is told the time,
/// and says everything again on each new connection.
pub trait Feed {
    /// A link has come up, or moved to another connection.
    fn connected(&mut self, peer: PlayerKey, now: Time);
    /// A link has gone down.
    fn disconnected(&mut self, peer: PlayerKey, now: Time);
    /// Takes a frame from a linked peer. One that makes no sense is skipped.
    fn receive(&mut self, peer: PlayerKey, frame: &[u8], now: Time);
    /// The next frame to send, and to whom.
    fn next_frame(&mut self) -> Option<(PlayerKey, Vec<u8>)>;
}

#[derive(Debug, Default)]
pub(crate) struct Frames(pub(crate) VecDeque<(PlayerKey, Vec<u8>)>);

impl Frames {
    pub(crate) fn send(&mut self, to: PlayerKey, frame: &impl Serialize) {
        self.0.push_back((to, encode(frame)));
    }
}

/// A later version may add tags, and fields at a frame's end.
pub(crate) fn decode<T: DeserializeOwned>(frame: &[u8]) -> Option<T> {
    postcard::from_bytes(frame).ok()
}
