//! The least of a game's log that certifies its result. Unlike a ladder's certificate it keeps every
//! signature of the line, so that a tournament's file gives each game back as a log.

use std::sync::Arc;

use wuzi_protocol::{
    GameId, Hash,
    encoding::{decode, encode},
    log::{Claim, Header, Item, Log, Reason, StatementKind},
};
use wuzi_rules::{Colour, Seat};

use crate::Fault;

/// Above the longest line of entries that a log allows, takebacks included.
pub(crate) const MAX_PROOF_BYTES: usize = 256 << 10;

const ENDINGS: [StatementKind; 2] = [StatementKind::Resignation, StatementKind::Seal];
const CLAIMS: [StatementKind; 2] =
    [StatementKind::Claim(Claim::Absent), StatementKind::Claim(Claim::OutOfTime)];

/// A game and its winner, or nobody for a draw. Two proofs of one finding are as good as each other.
pub(crate) type Finding = (GameId, Option<Seat>);

/// It has been verified.
#[derive(Clone, Debug)]
pub struct Proof {
    pub(crate) header: Arc<Header>,
    pub(crate) game: GameId,
    pub(crate) winner: Option<Seat>,
    pub(crate) black: Seat,
    hash: Hash,
    bytes: Arc<[u8]>,
}

impl Proof {
    /// Nothing unless the log certifies a win or a draw.
    pub fn of(log: &Log) -> Option<Self> {
        let (_, winner) = finding_of(log)?;
        let bytes = encode(&essentials(log, &ENDINGS));
        (bytes.len() <= MAX_PROOF_BYTES).then(|| Self {
            header: log.header().clone().into(),
            game: log.id(),
            winner,
            black: log.position().game.seat_of(Colour::Black),
            hash: Hash::of(&bytes),
            bytes: bytes.into(),
        })
    }

    /// Signatures are checked only if `is_wanted` says yes to the header.
    pub(crate) fn verify(
        bytes: &[u8],
        is_wanted: impl FnOnce(&Header) -> bool,
    ) -> Result<Self, Fault> {
        let log = replay(bytes, is_wanted)?;
        Self::of(&log).filter(|proof| *proof.bytes == *bytes).ok_or(Fault::Unproven)
    }

    /// What a result cites it by.
    pub fn hash(&self) -> Hash {
        self.hash
    }

    /// As it is stored and sent.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The game again, which takes as long as verifying it did.
    pub fn log(&self) -> Log {
        replay(&self.bytes, |_| true).expect("a proof has been verified")
    }

    pub(crate) fn items(&self) -> Vec<Item> {
        decode(&self.bytes, MAX_PROOF_BYTES).unwrap_or_default()
    }

    pub(crate) fn finding(&self) -> Finding {
        (self.game, self.winner)
    }
}

/// What a log certifies, if anything.
pub(crate) fn finding_of(log: &Log) -> Option<Finding> {
    let outcome = log.outcome().filter(|end| end.certified && end.reason.is_result())?;
    Some((log.id(), outcome.winner))
}

/// What shows a director how a game ended with no certified result.
pub(crate) fn ending_of(log: &Log) -> Vec<u8> {
    encode(&essentials(log, &[ENDINGS, CLAIMS].concat()))
}

/// Both headers and the line; then the two entries of a fork, or else each seat's last statement of
/// these kinds.
fn essentials<'a>(log: &'a Log, kinds: &[StatementKind]) -> Vec<&'a Item> {
    let (position, line) = (log.position(), log.line());
    let find = |wanted: &dyn Fn(&Item) -> bool| log.items().iter().rfind(|item| wanted(item));
    let entries = log.items().iter().filter_map(|item| match item {
        Item::Entry(entry) => Some((item, &entry.body)),
        _ => None,
    });
    let mut items = Vec::new();
    for by in Seat::BOTH {
        items.extend(find(&|item| matches!(item, Item::Header { seat, .. } if *seat == by)));
    }
    // A log holds each entry after the one that it follows, so these are in order.
    let on_line = entries.clone().filter(|(_, entry)| {
        line.get(entry.seq as usize - 1).is_some_and(|(_, written)| written == entry)
    });
    items.extend(on_line.map(|(item, _)| item));
    if log.outcome().is_some_and(|end| end.reason == Reason::Fork) {
        let rivals = entries.filter(|(_, entry)| entry.after == position.head);
        items.extend(rivals.take(2).map(|(item, _)| item));
        return items;
    }
    for by in Seat::BOTH {
        items.extend(kinds.iter().filter_map(|&kind| {
            find(
                &|item| matches!(item, Item::Statement(it) if (it.body.seat, it.body.kind) == (by, kind)),
            )
        }));
    }
    items
}

pub(crate) fn replay(bytes: &[u8], is_wanted: impl FnOnce(&Header) -> bool) -> Result<Log, Fault> {
    /// Two headers, and each seat's statement of each kind.
    const MAX_OFF_LINE: usize = 2 + 2 * (ENDINGS.len() + CLAIMS.len());
    let items: Vec<Item> = decode(bytes, MAX_PROOF_BYTES).map_err(|_| Fault::Unproven)?;
    let Some(Item::Header { header, .. }) = items.first() else { return Err(Fault::Unproven) };
    if !is_wanted(&header.body) {
        return Err(Fault::Gap);
    }
    // Each item off the line costs a replay of the game, so their number is checked beforehand.
    let on_line = items.iter().fold(0, |seq, item| match item {
        Item::Entry(entry) if entry.body.seq as usize == seq + 1 => seq + 1,
        _ => seq,
    });
    if items.len() - on_line > MAX_OFF_LINE {
        return Err(Fault::Unproven);
    }
    let mut log = Log::new(header.body.clone())?;
    items.iter().try_for_each(|item| log.insert(item).map(drop))?;
    Ok(log)
}
