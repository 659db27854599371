//! A game as a set of signed items. `docs/protocol.md` gives the reasoning.

mod certificate;
pub mod file;
mod item;
mod outcome;
mod state;

use std::{borrow::Cow, collections::BTreeMap};

#[doc(hidden)]
pub use certificate::Certificate;
pub use item::{
    Action, Claim, Consent, Entry, Header, Item, Origin, Pairing, Player, Proposal, Ruling,
    Statement, StatementKind,
};
pub use outcome::{Outcome, Reason};
#[allow(deprecated)]
pub use state::Position;
pub use state::{GameState, ending_of};
use wuzi_rules::{Refusal, Seat};

use crate::{GameId, Hash, Signable, Signed, encoding::encode};

/// Half of it is above the 800 entries of a full 20x20 board with a pass between all stones.
const MAX_ENTRIES: usize = 2000;
/// Per seat and kind, so that nobody can use up the room for another's resignation.
const MAX_STATEMENTS: usize = 64;

/// Why an item was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Invalid {
    /// The rules refuse its move.
    #[error("illegal move: {0}")]
    Illegal(#[from] Refusal),
    /// The waiting player signed it.
    #[error("out of turn: it is signed by the waiting player")]
    OutOfTurn,
    /// Nobody who could have made it signed it.
    #[error("bad signature")]
    BadSignature,
    /// It follows an item that the log does not hold yet.
    #[error("gap: the item that it follows is missing")]
    Gap,
    /// Its number is not one more than the last entry's.
    #[error("its sequence number is wrong")]
    WrongNumber,
    /// It is another game's header.
    #[error("it belongs to another game")]
    OtherGame,
    /// No game can have this header.
    #[error("the header's terms, seats or pairing are impossible")]
    BadHeader,
    /// Its consent is for another position, or by another key.
    #[error("its consent is stale or not the opponent's")]
    BadConsent,
    /// It is a takeback, which the terms forbid.
    #[error("this game's terms allow no takebacks")]
    TakebacksOff,
    /// It restarts a game that a server paired.
    #[error("a game that a server paired cannot be restarted")]
    RestartOff,
    /// It took longer than its writer had left, and is no flag.
    #[error("its writer's time had run out")]
    OutOfTime,
    /// It is a flag, though its writer had time left.
    #[error("it flags a clock that has not run out")]
    EarlyFlag,
    /// It seals something other than the opponent's final entry.
    #[error("it seals something other than the opponent's final entry")]
    BadSeal,
    /// It is a claim by the player to act, or in a finished game.
    #[error("only the waiting player of an unfinished game can claim")]
    BadClaim,
    /// The log has no room for it.
    #[error("the log has reached its size limit")]
    TooManyItems,
    /// It is a certificate that leaves out a signature, or proves no outcome.
    #[doc(hidden)]
    #[error("it proves no outcome")]
    Uncertified,
}

#[derive(Clone, Debug)]
struct Written {
    entry: Entry,
    writer: Seat,
}

/// Verified items only: the one way in is [`Log::insert`].
#[derive(Clone, Debug)]
pub struct Log {
    id: GameId,
    header: Header,
    signed_header: [bool; 2],
    /// In order of arrival, in which each follows all that it depends on.
    items: Vec<Item>,
    entries: BTreeMap<Hash, Written>,
    /// For each entry and the root, an entry that follows it.
    followed_by: BTreeMap<Hash, Hash>,
    statements: Vec<Statement>,
    rulings: BTreeMap<Hash, Ruling>,
    /// Where the entries end, or first fork.
    position: GameState,
}

impl Log {
    /// A log that holds no item yet, not even a signature on this header.
    pub fn new(header: Header) -> Result<Self, Invalid> {
        if !header.is_valid() {
            return Err(Invalid::BadHeader);
        }
        let id = header.id();
        Ok(Self {
            id,
            position: GameState::start(&header, id.root()),
            header,
            signed_header: [false; 2],
            items: Vec::new(),
            entries: BTreeMap::new(),
            followed_by: BTreeMap::new(),
            statements: Vec::new(),
            rulings: BTreeMap::new(),
        })
    }

    /// The hash of its header.
    pub fn id(&self) -> GameId {
        self.id
    }

    /// What the players signed up to.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// In the order that they were taken in.
    pub fn items(&self) -> &[Item] {
        &self.items
    }

    /// How the game stands after the entries of [`Log::line`].
    pub fn position(&self) -> &GameState {
        &self.position
    }

    /// Whether that seat has signed the header.
    pub fn is_signed_by(&self, seat: Seat) -> bool {
        self.signed_header[seat]
    }

    /// Whether both players have signed the header.
    pub fn has_started(&self) -> bool {
        self.signed_header == [true; 2]
    }

    /// Whether anyone has signed the header, without which the log makes no file.
    pub fn has_header(&self) -> bool {
        self.signed_header.contains(&true)
    }

    /// Whether that seat has written any entry.
    pub fn has_written(&self, seat: Seat) -> bool {
        self.entries.values().any(|written| written.writer == seat)
    }

    /// The entries up to the current position, each with its writer.
    pub fn line(&self) -> Vec<(Seat, &Entry)> {
        self.path_to(self.position.head).map(|(_, step)| (step.writer, &step.entry)).collect()
    }

    /// Equal for two logs exactly when they hold the same items.
    pub fn digest(&self) -> Hash {
        let mut statements: Vec<Hash> = self.statements.iter().map(|s| s.hash(self.id)).collect();
        statements.sort();
        let entries: Vec<&Hash> = self.entries.keys().chain(self.rulings.keys()).collect();
        Hash::of(&encode(&(self.id, self.signed_header, entries, statements)))
    }

    /// Adds an item and says whether it was new. A refused item changes nothing.
    pub fn insert(&mut self, item: &Item) -> Result<bool, Invalid> {
        // Most of a resent log is held already, and needs no second verification.
        if self.items.contains(item) {
            return Ok(false);
        }
        let is_new = match item {
            Item::Header { seat, header } => self.insert_header(*seat, header)?,
            Item::Ruling(ruling) => self.insert_ruling(ruling)?,
            _ if !self.has_started() => return Err(Invalid::Gap),
            Item::Entry(entry) => self.insert_entry(entry)?,
            Item::Statement(statement) => self.insert_statement(statement)?,
        };
        if is_new {
            self.items.push(item.clone());
        }
        Ok(is_new)
    }

    /// Whether this is the waiting player's signature on a proposal for this very position.
    pub(crate) fn is_consent_for(&self, position: &GameState, consent: &Signed<Consent>) -> bool {
        consent.body.after == position.head && self.is_by(position.writer().other(), consent)
    }

    fn is_by<T: Signable<Scope = GameId>>(&self, seat: Seat, signed: &Signed<T>) -> bool {
        signed.is_by(self.header.players[seat].key, self.id)
    }

    fn insert_header(&mut self, seat: Seat, header: &Signed<Header>) -> Result<bool, Invalid> {
        if !header.is_by(header.body.players[seat].key, ()) {
            return Err(Invalid::BadSignature);
        }
        if header.body != self.header {
            return Err(Invalid::OtherGame);
        }
        Ok(!std::mem::replace(&mut self.signed_header[seat], true))
    }

    fn insert_entry(&mut self, signed: &Signed<Entry>) -> Result<bool, Invalid> {
        let before = self.position_at(signed.body.after).ok_or_else(|| self.orphan(signed))?;
        let writer = before.writer();
        if !self.is_by(writer, signed) {
            let out_of_turn = self.is_by(writer.other(), signed);
            return Err(if out_of_turn { Invalid::OutOfTurn } else { Invalid::BadSignature });
        }
        self.insert_vouched(&signed.body)
    }

    /// Adds an entry that its writer is known to stand by.
    fn insert_vouched(&mut self, entry: &Entry) -> Result<bool, Invalid> {
        let before = self.position_at(entry.after).ok_or(Invalid::Gap)?;
        let (writer, hash) = (before.writer(), entry.hash(self.id));
        if self.entries.contains_key(&hash) {
            return Ok(false);
        }
        if entry.seq != before.seq + 1 {
            return Err(Invalid::WrongNumber);
        }
        if matches!(&entry.action, Action::Agreed(consent) if !self.is_consent_for(&before, consent))
        {
            return Err(Invalid::BadConsent);
        }
        if self.entries.len() >= MAX_ENTRIES {
            return Err(Invalid::TooManyItems);
        }
        let after = before.clone().into_owned().after(entry, hash)?;
        let forks = self.followed_by.contains_key(&entry.after);
        if forks && before.seq < self.position.seq {
            self.position = before.into_owned();
        } else if !forks && entry.after == self.position.head {
            self.position = after;
        }
        self.followed_by.insert(entry.after, hash);
        self.entries.insert(hash, Written { entry: entry.clone(), writer });
        Ok(true)
    }

    fn insert_statement(&mut self, signed: &Signed<Statement>) -> Result<bool, Invalid> {
        let statement = &signed.body;
        let at = self.position_at(statement.after).ok_or_else(|| self.orphan(signed))?;
        if !self.is_by(statement.seat, signed) {
            return Err(Invalid::BadSignature);
        }
        if self.statements.contains(statement) {
            return Ok(false);
        }
        match statement.kind {
            StatementKind::Seal if at.end.is_none() || at.last_writer == Some(statement.seat) => {
                return Err(Invalid::BadSeal);
            }
            StatementKind::Claim(_) if at.end.is_some() || at.writer() == statement.seat => {
                return Err(Invalid::BadClaim);
            }
            _ => {}
        }
        let alike = |held: &&Statement| held.seat == statement.seat && held.kind == statement.kind;
        if self.statements.iter().filter(alike).count() >= MAX_STATEMENTS {
            return Err(Invalid::TooManyItems);
        }
        self.statements.push(statement.clone());
        Ok(true)
    }

    fn insert_ruling(&mut self, ruling: &Signed<Ruling>) -> Result<bool, Invalid> {
        if !self.header.pairing().is_some_and(|pairing| ruling.is_by(pairing.server, self.id)) {
            return Err(Invalid::BadSignature);
        }
        if self.rulings.len() >= MAX_STATEMENTS {
            return Err(Invalid::TooManyItems);
        }
        Ok(self.rulings.insert(ruling.body.hash(self.id), ruling.body.clone()).is_none())
    }

    /// Names the fault of an item that follows nothing held here.
    fn orphan<T: Signable<Scope = GameId>>(&self, signed: &Signed<T>) -> Invalid {
        let is_ours = Seat::BOTH.into_iter().any(|seat| self.is_by(seat, signed));
        if is_ours { Invalid::Gap } else { Invalid::OtherGame }
    }

    fn position_at(&self, head: Hash) -> Option<Cow<'_, GameState>> {
        if head == self.position.head {
            return Some(Cow::Borrowed(&self.position));
        }
        let start = GameState::start(&self.header, self.id.root());
        let position =
            self.path_to(head).try_fold(start, |at, (hash, step)| at.after(&step.entry, hash));
        position.ok().filter(|position| position.head == head).map(Cow::Owned)
    }

    fn path_to(&self, head: Hash) -> impl Iterator<Item = (Hash, &Written)> {
        let step = |hash: Hash| Some((hash, self.entries.get(&hash)?));
        let path = std::iter::successors(step(head), |(_, last)| step(last.entry.after));
        path.collect::<Vec<_>>().into_iter().rev()
    }
}
