//! What a ladder's people sign. Postcard is not self-describing, so these never change; a fixture
//! pins their bytes.

use serde::{Deserialize, Serialize};
use wuzi_protocol::{EventId, Name, Nonce, PlayerKey, Signable, Signed, Title};

/// Older spells are dropped from a declaration: the games in them were added long ago.
pub(crate) const MAX_SPELLS: usize = 8;

/// What a founder signs to make a ladder.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Charter {
    /// What it is called.
    pub title: Title,
    /// The key that signs this, and any exclusion.
    pub founder: PlayerKey,
    /// Their nickname at the time.
    pub founder_name: Name,
    /// Whether bots may join, and their games count.
    pub admits_bots: bool,
    /// Makes the id unguessable, since whoever knows it can join.
    pub nonce: Nonce,
}

impl Signable for Charter {
    const LABEL: &'static str = "wuzi/ladder/1/charter";
    type Scope = ();
}

impl Charter {
    /// The id of the ladder that it makes.
    pub fn id(&self) -> EventId {
        EventId(self.hash(()).0)
    }
}

/// A player's own word on who they are, and when they have been a member.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Declaration {
    /// Its signer.
    pub key: PlayerKey,
    /// A higher one replaces a lower.
    pub serial: u64,
    /// Their nickname.
    pub name: Name,
    /// As their own app declares.
    pub is_bot: bool,
    /// Oldest first. A founder who has never played has none.
    pub spells: Vec<Spell>,
}

impl Signable for Declaration {
    const LABEL: &'static str = "wuzi/ladder/1/declaration";
    type Scope = EventId;
}

/// From a joining to a leaving, in seconds since 1970.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Spell {
    /// When they joined.
    pub from: u64,
    /// When they left, if they have.
    pub until: Option<u64>,
}

impl Declaration {
    pub(crate) fn plays(&self) -> bool {
        self.spells.last().is_some_and(|spell| spell.until.is_none())
    }

    pub(crate) fn played_at(&self, date: u64) -> bool {
        self.spells.iter().any(|spell| (spell.from..=spell.until.unwrap_or(date)).contains(&date))
    }
}

/// The founder's word that a key is out, or back in.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Exclusion {
    /// Whom it is about.
    pub key: PlayerKey,
    /// A higher one replaces a lower.
    pub serial: u64,
    /// What they were called, since their own declarations are no longer passed on.
    pub name: Name,
    /// Otherwise it lifts an earlier one.
    pub is_in_force: bool,
}

impl Signable for Exclusion {
    const LABEL: &'static str = "wuzi/ladder/1/exclusion";
    type Scope = EventId;
}

/// One signed part of a roster.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Note {
    /// By the player whom it is about.
    Declaration(Signed<Declaration>),
    /// By the founder.
    Exclusion(Signed<Exclusion>),
}

impl Note {
    /// Whom it is about.
    pub(crate) fn key(&self) -> PlayerKey {
        match self {
            Self::Declaration(signed) => signed.body.key,
            Self::Exclusion(signed) => signed.body.key,
        }
    }
}
