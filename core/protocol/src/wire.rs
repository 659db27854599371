//! What travels over a link: a [`Hello`] from each side, then [`Message`]s, one to a frame.
//!
//! Every message is a statement of current state, never a change to it, so any may be lost,
//! repeated or overtaken: each new connection says everything again.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::{
    ChatText, Decline, GameId, Hash, Name, Nonce, OfferKind, Presence, Request, Signed,
    encoding::{self, Malformed},
    log::{Consent, Item},
};

pub const VERSIONS: RangeInclusive<u16> = 1..=1;
pub const MAX_FRAME_BYTES: usize = 64 * 1024;
pub(crate) const MAX_ITEMS_PER_MESSAGE: usize = 128;

/// The first frame. Its layout is the same in every version, so that a peer who cannot be played
/// can still be named: `WUZI`, the oldest and newest version spoken, the listening port (each
/// 16-bit little-endian), then a nickname in UTF-8, which is empty outside the hall.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hello {
    pub versions: RangeInclusive<u16>,
    pub port: u16,
    pub name: Option<Name>,
}

impl Hello {
    pub fn encode(&self) -> Vec<u8> {
        let numbers = [*self.versions.start(), *self.versions.end(), self.port];
        let name = self.name.as_ref().map_or("", Name::as_str);
        [b"WUZI", numbers.map(u16::to_le_bytes).as_flattened(), name.as_bytes()].concat()
    }

    pub fn decode(frame: &[u8]) -> Result<Self, Malformed> {
        let [b'W', b'U', b'Z', b'I', a, b, c, d, e, f, name @ ..] = frame else {
            return Err(Malformed::Undecodable);
        };
        let name = str::from_utf8(name).map_err(|_| Malformed::Undecodable)?;
        let [oldest, newest, port] = [[*a, *b], [*c, *d], [*e, *f]].map(u16::from_le_bytes);
        let name = (!name.is_empty()).then(|| Name::fitted(name));
        Ok(Self { versions: oldest..=newest, port, name })
    }

    pub fn is_compatible(&self) -> bool {
        self.versions.start() <= VERSIONS.end() && VERSIONS.start() <= self.versions.end()
    }
}

/// Enums only grow at the end, and only with a new version.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Message {
    Ping(u64),
    Pong(u64),
    Standing {
        stamp: Stamp,
        waited_ms: u32,
        standing: Box<HallState>,
    },
    Items {
        game: GameId,
        items: Vec<Item>,
    },
    /// "There is a gap: send all of it."
    Resend(GameId),
    /// "I do not have that game."
    Unknown(GameId),
    Stance {
        game: GameId,
        stamp: Stamp,
        stance: Box<Stance>,
    },
    /// How long the turn after that entry has lasted.
    Turn {
        game: GameId,
        after: Hash,
        elapsed_ms: u32,
    },
    /// The sender's own lines, each with an id that they never reuse.
    Chat {
        game: GameId,
        lines: Vec<(u64, ChatText)>,
    },
    /// "That game has all the spectators it can take."
    Crowded(GameId),
}

impl Message {
    pub fn encode(&self) -> Vec<u8> {
        encoding::encode(self)
    }

    pub fn decode(frame: &[u8]) -> Result<Self, Malformed> {
        encoding::decode(frame, MAX_FRAME_BYTES)
    }
}

/// Orders one sender's messages, so that an overtaken one is ignored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp {
    /// Differs each time the sender's app starts.
    pub run: u64,
    pub count: u64,
}

impl Stamp {
    pub(crate) fn advance(&mut self) -> Self {
        self.count += 1;
        *self
    }

    /// Records this stamp as the latest unless a later one has been seen.
    pub(crate) fn supersedes(self, latest: &mut Option<Self>) -> bool {
        let is_stale = latest.is_some_and(|seen| seen.run == self.run && seen.count >= self.count);
        if !is_stale {
            *latest = Some(self);
        }
        !is_stale
    }
}

/// All that one peer has to tell another in the hall.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HallState {
    pub presence: Presence,
    /// The game that the sender is asking the receiver for.
    pub request: Option<Request>,
    /// The receiver's request that the sender last turned down.
    pub declined: Option<(Nonce, Decline)>,
}

/// The name that 0.1.0 gave to [`HallState`].
#[deprecated = "use `HallState`"]
pub type Standing = HallState;

/// All that one player has to tell the other about a game, beside its log.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Stance {
    pub offer: Option<Offer>,
    /// The id of the receiver's offer that the sender last turned down.
    pub declined: Option<u64>,
    pub consent: Option<Signed<Consent>>,
    /// Once there is an outcome, the digest of the sender's log.
    pub holds: Option<Hash>,
    /// Whether the sender knows that the receiver holds the same.
    pub settled: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Offer {
    /// Stays the same while the offer is renewed.
    pub id: u64,
    pub kind: OfferKind,
    pub after: Hash,
}
