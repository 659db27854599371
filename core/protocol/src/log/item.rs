//! The signed items. Postcard is not self-describing: fields never change, and enums only grow at
//! the end. `tests/formats.rs` pins the bytes.

use std::fmt;

use serde::{Deserialize, Serialize};
use wuzi_rules::{Move, Seat};

use super::Reason;
use crate::{GameId, Hash, Name, Nonce, PlayerKey, Signable, Signed, Terms};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Item {
    /// The header with one seat's signature. A game needs both.
    Header {
        seat: Seat,
        header: Box<Signed<Header>>,
    },
    Entry(Signed<Entry>),
    Statement(Signed<Statement>),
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

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Player {
    pub key: PlayerKey,
    pub name: Name,
    /// As the player's own app declares.
    pub is_bot: bool,
    pub nonce: Nonce,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Header {
    pub terms: Terms,
    pub players: [Player; 2],
    /// Seconds since 1970, for display only.
    pub date: u64,
    pub origin: Origin,
}

/// How a game came about.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Origin {
    Hall,
    /// A rematch or a restart of that game.
    Follows(GameId),
    Paired(Box<Signed<Pairing>>),
}

/// A server's word that two tickets make a match. It fixes the whole header, so the match has one
/// possible game id.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pairing {
    pub server: PlayerKey,
    /// The lower number has the first seat.
    pub tickets: [u64; 2],
    pub is_rated: bool,
    pub terms: Terms,
    pub players: [Player; 2],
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
    pub serial: u32,
    pub winner: Option<Seat>,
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
    pub fn id(&self) -> GameId {
        GameId(self.hash(()).0)
    }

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

    pub fn seat_of(&self, key: PlayerKey) -> Option<Seat> {
        Seat::BOTH.into_iter().find(|&seat| self.players[seat].key == key)
    }
}

/// One step of the game, written by the player to act.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    pub seq: u32,
    pub after: Hash,
    pub action: Action,
    pub spent_ms: u32,
}

impl Signable for Entry {
    const LABEL: &'static str = "wuzi/1/entry";
    type Scope = GameId;
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Action {
    Move(Move),
    Agreed(Signed<Consent>),
    /// The writer's own clock ran out.
    Flag,
}

/// The waiting player's yes to a proposal, void as soon as another entry is written.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Consent {
    pub after: Hash,
    pub proposal: Proposal,
}

impl Signable for Consent {
    const LABEL: &'static str = "wuzi/1/consent";
    type Scope = GameId;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Proposal {
    Takeback {
        plies: u8,
    },
    Draw,
    /// End this game with no result, to start another.
    Restart,
}

/// Something either player may say at any time.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Statement {
    pub seat: Seat,
    /// The last entry that its signer held.
    pub after: Hash,
    pub kind: StatementKind,
}

impl Signable for Statement {
    const LABEL: &'static str = "wuzi/1/statement";
    type Scope = GameId;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum StatementKind {
    Resignation,
    /// Countersigns the opponent's final entry.
    Seal,
    Claim(Claim),
}

/// What a waiting player says of the opponent. It proves nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Claim {
    Absent,
    OutOfTime,
}
