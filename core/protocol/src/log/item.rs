//! The signed items. Postcard is not self-describing: fields never change, and enums only grow at
//! the end. `tests/formats.rs` pins the bytes.

use std::fmt;

use serde::{Deserialize, Serialize};
use wuzi_rules::{Move, Seat};

use super::Reason;
use crate::{GameId, Hash, Name, Nonce, PlayerKey, Signable, Signed, Terms};

/// One signed part of a log.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Item {
    /// The header with one seat's signature. A game needs both.
    Header {
        /// Whose signature this copy bears.
        seat: Seat,
        /// The header.
        header: Box<Signed<Header>>,
    },
    /// A step of the game.
    Entry(Signed<Entry>),
    /// A resignation, seal or claim.
    Statement(Signed<Statement>),
    /// The server's decision.
    Ruling(Signed<Ruling>),
}

impl fmt::Display for Item {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Header { seat: Seat::First, .. } => f.write_str("the first seat's header"),
            Self::Header { seat: Seat::Second, .. } => f.write_str("the second seat's header"),
            Self::Ruling(ruling) => write!(f, "ruling {}", ruling.body.serial),
            Self::Entry(entry) => write!(f, "entry {}", entry.body.seq),
            Self::Statement(statement) => f.write_str(match statement.body.kind {
                StatementKind::Resignation => "a resignation",
                StatementKind::Seal => "a seal",
                StatementKind::Claim(_) => "a claim",
            }),
        }
    }
}

/// Who has a seat.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Player {
    /// The key that signs their items.
    pub key: PlayerKey,
    /// Their nickname, or their username in a game that a server paired.
    pub name: Name,
    /// As the player's own app declares.
    pub is_bot: bool,
    /// Makes this header differ from every other between the same two.
    pub nonce: Nonce,
}

/// What both players sign before a game. Its hash is the game's id.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Header {
    /// What they agreed on.
    pub terms: Terms,
    /// By seat.
    pub players: [Player; 2],
    /// Seconds since 1970, for display only.
    pub date: u64,
    /// How the game came about.
    pub origin: Origin,
}

/// How a game came about.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Origin {
    /// A challenge, a room or a quick match.
    Hall,
    /// A rematch or a restart of that game.
    Follows(GameId),
    /// A server's queue.
    Paired(Box<Signed<Pairing>>),
}

/// A server's word that two tickets make a match. It fixes the whole header, so the match has one
/// possible game id.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pairing {
    /// The key that signs this, and any ruling.
    pub server: PlayerKey,
    /// The lower number has the first seat.
    pub tickets: [u64; 2],
    /// Whether the result changes ratings.
    pub is_rated: bool,
    /// What both tickets asked for.
    pub terms: Terms,
    /// By seat.
    pub players: [Player; 2],
    /// Seconds since 1970.
    pub date: u64,
}

impl Signable for Pairing {
    const LABEL: &'static str = "wuzi/1/pairing";
    type Scope = ();
}

impl From<Signed<Pairing>> for Header {
    fn from(pairing: Signed<Pairing>) -> Self {
        let Pairing { terms, date, .. } = pairing.body;
        Self {
            terms,
            players: pairing.body.players.clone(),
            date,
            origin: Origin::Paired(pairing.into()),
        }
    }
}

/// The decision of the server that paired the game. A higher serial replaces a lower.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ruling {
    /// Its rank among this game's rulings.
    pub serial: u32,
    /// Nobody, for a draw or no result.
    pub winner: Option<Seat>,
    /// How the game ended.
    pub reason: Reason,
}

impl Signable for Ruling {
    const LABEL: &'static str = "wuzi/1/ruling";
    type Scope = GameId;
}

impl Signable for Header {
    const LABEL: &'static str = "wuzi/1/header";
    type Scope = ();
}

impl Header {
    /// The id of the game that it begins.
    pub fn id(&self) -> GameId {
        GameId(self.hash(()).0)
    }

    /// The pairing, if a server made this game.
    pub fn pairing(&self) -> Option<&Pairing> {
        if let Origin::Paired(pairing) = &self.origin { Some(&pairing.body) } else { None }
    }

    pub(super) fn is_valid(&self) -> bool {
        let is_as_paired = |pairing: &Signed<Pairing>| {
            let Pairing { server, tickets, is_rated, terms, .. } = pairing.body;
            tickets[0] < tickets[1]
                && (terms.can_be_rated() || !is_rated)
                && *self == Self::from(pairing.clone())
                && pairing.is_by(server, ())
        };
        self.terms.is_valid()
            && self.players[0].key != self.players[1].key
            && !matches!(&self.origin, Origin::Paired(pairing) if !is_as_paired(pairing))
    }

    /// Nothing for a key that does not play in it.
    pub fn seat_of(&self, key: PlayerKey) -> Option<Seat> {
        Seat::BOTH.into_iter().find(|&seat| self.players[seat].key == key)
    }
}

/// One step of the game, written by the player to act.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    /// Its place in the game, from 1.
    pub seq: u32,
    /// The hash of the entry before it, or [`GameId::root`].
    pub after: Hash,
    /// What its writer did.
    pub action: Action,
    /// The time that it took, by its writer's own word.
    pub spent_ms: u32,
}

impl Signable for Entry {
    const LABEL: &'static str = "wuzi/1/entry";
    type Scope = GameId;
}

/// What an [`Entry`] does.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Action {
    /// A stone, a pass or a choice in an opening.
    Move(Move),
    /// Carries out a proposal that the opponent has consented to.
    Agreed(Signed<Consent>),
    /// The writer's own clock ran out.
    Flag,
}

/// The waiting player's yes to a proposal, void as soon as another entry is written.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Consent {
    /// The entry that it must be used right after.
    pub after: Hash,
    /// What is consented to.
    pub proposal: Proposal,
}

impl Signable for Consent {
    const LABEL: &'static str = "wuzi/1/consent";
    type Scope = GameId;
}

/// What takes both players' agreement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Proposal {
    /// Undo the last moves.
    Takeback {
        /// How many, counting both players'.
        plies: u8,
    },
    /// End this game as a draw.
    Draw,
    /// End this game with no result, to start another.
    Restart,
}

/// Something either player may say at any time.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Statement {
    /// Its signer's.
    pub seat: Seat,
    /// The last entry that its signer held.
    pub after: Hash,
    /// What it says.
    pub kind: StatementKind,
}

impl Signable for Statement {
    const LABEL: &'static str = "wuzi/1/statement";
    type Scope = GameId;
}

/// What a [`Statement`] says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum StatementKind {
    /// Its signer gives up.
    Resignation,
    /// Countersigns the opponent's final entry.
    Seal,
    /// Its signer says that they have won without a move.
    Claim(Claim),
}

/// What a waiting player says of the opponent. It proves nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Claim {
    /// They have been away for the terms' grace.
    Absent,
    /// Their clock has run out, or with no clock they have stalled.
    OutOfTime,
}
