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

/// The versions of [`Message`] that this app speaks.
pub const VERSIONS: RangeInclusive<u16> = 1..=1;
/// A longer frame costs its sender the link.
pub const MAX_FRAME_BYTES: usize = 64 * 1024;
pub(crate) const MAX_ITEMS_PER_MESSAGE: usize = 128;

/// The first frame. Its layout is the same in every version, so that a peer who cannot be played
/// can still be named: `WUZI`, the oldest and newest version spoken, the listening port (each
/// 16-bit little-endian), then a nickname in UTF-8, which is empty outside the hall.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hello {
    /// The oldest and newest version that the sender speaks.
    pub versions: RangeInclusive<u16>,
    /// Where the sender listens.
    pub port: u16,
    /// The sender's nickname, while they are in the hall.
    pub name: Option<Name>,
}

impl Hello {
    /// The frame, without its length.
    pub fn encode(&self) -> Vec<u8> {
        let numbers = [*self.versions.start(), *self.versions.end(), self.port];
        let name = self.name.as_ref().map_or("", Name::as_str);
        [b"WUZI", numbers.map(u16::to_le_bytes).as_flattened(), name.as_bytes()].concat()
    }

    /// Reads a hello of any version.
    pub fn decode(frame: &[u8]) -> Result<Self, Malformed> {
        let [b'W', b'U', b'Z', b'I', a, b, c, d, e, f, name @ ..] = frame else {
            return Err(Malformed::Undecodable);
        };
        let name = str::from_utf8(name).map_err(|_| Malformed::Undecodable)?;
        let [oldest, newest, port] = [[*a, *b], [*c, *d], [*e, *f]].map(u16::from_le_bytes);
        let name = (!name.is_empty()).then(|| Name::fitted(name));
        Ok(Self { versions: oldest..=newest, port, name })
    }

    /// Whether its sender and this app share a version.
    pub fn is_compatible(&self) -> bool {
        self.versions.start() <= VERSIONS.end() && VERSIONS.start() <= self.versions.end()
    }
}

/// Enums only grow at the end, and only with a new version.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Message {
    /// A heartbeat, to be answered with the same number.
    Ping(u64),
    /// That answer.
    Pong(u64),
    /// How the sender stands in the hall.
    Standing {
        /// Orders it among the sender's others.
        stamp: Stamp,
        /// How long the sender has been seeking a quick match.
        waited_ms: u32,
        /// Their presence, request and last refusal.
        standing: Box<HallState>,
    },
    /// Items of a log, which the receiver may already hold.
    Items {
        /// Whose log.
        game: GameId,
        /// Each after any that it follows.
        items: Vec<Item>,
    },
    /// "There is a gap: send all of it."
    Resend(GameId),
    /// "I do not have that game."
    Unknown(GameId),
    /// How the sender stands in a game.
    Stance {
        /// Which game.
        game: GameId,
        /// Orders it among the sender's others.
        stamp: Stamp,
        /// Their offers, answers and digest.
        stance: Box<Stance>,
    },
    /// How long the turn after that entry has lasted.
    Turn {
        /// Which game.
        game: GameId,
        /// The entry that began the turn.
        after: Hash,
        /// The time so far.
        elapsed_ms: u32,
    },
    /// The sender's own lines, each with an id that they never reuse.
    Chat {
        /// Whose chat.
        game: GameId,
        /// Oldest first.
        lines: Vec<(u64, ChatText)>,
    },
    /// "That game has all the spectators it can take."
    Crowded(GameId),
}

impl Message {
    /// The frame, without its length.
    pub fn encode(&self) -> Vec<u8> {
        encoding::encode(self)
    }

    /// Refuses any bytes but the one encoding of a message.
    pub fn decode(frame: &[u8]) -> Result<Self, Malformed> {
        encoding::decode(frame, MAX_FRAME_BYTES)
    }
}

/// Orders one sender's messages, so that an overtaken one is ignored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp {
    /// Differs each time the sender's app starts.
    pub run: u64,
    /// Rises with each stamped message of that run.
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
    /// How the sender appears to everyone.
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
    /// The sender's offer that awaits an answer.
    pub offer: Option<Offer>,
    /// The id of the receiver's offer that the sender last turned down.
    pub declined: Option<u64>,
    /// The waiting player's yes, for the player to act to write into the log.
    pub consent: Option<Signed<Consent>>,
    /// Once there is an outcome, the digest of the sender's log.
    pub holds: Option<Hash>,
    /// Whether the sender knows that the receiver holds the same.
    pub settled: bool,
}

/// An offer as it is sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Offer {
    /// Stays the same while the offer is renewed.
    pub id: u64,
    /// What is offered.
    pub kind: OfferKind,
    /// The entry that it was made after.
    pub after: Hash,
}
