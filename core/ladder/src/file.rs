//! The `.wuzi-ladder` file: `WUZI-LADDER`, a 16-bit version, then records. Each is a 32-bit length,
//! eight bytes of its SHA-256, and a body in postcard. Integers are little-endian. The first record
//! holds the charter, and a file grows by appending.

use serde::{Deserialize, Serialize};
use wuzi_protocol::{
    Hash, Signed,
    encoding::{decode, encode},
};

use crate::{
    Charter, Invalid, Ledger, MAX_CERTIFICATE_BYTES, MAX_EXCLUSIONS, MAX_GAMES, MAX_MEMBERS,
    ledger::Addition,
};

/// What its name ends in.
pub const EXTENSION: &str = "wuzi-ladder";
/// More than a ladder at all of its limits, with as much again that has been replaced.
pub const MAX_BYTES: usize = 192 << 20;

const MAGIC: &[u8; 11] = b"WUZI-LADDER";
const VERSION: u16 = 1;
const MAX_RECORD_BYTES: usize = MAX_CERTIFICATE_BYTES + 256;
const CHECK_BYTES: usize = 8;

/// Why bytes are no valid ladder. Records are numbered from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FileError {
    /// The magic is missing.
    #[error("it does not start as a Wuzi ladder does")]
    NotALadder,
    /// It has this format version, which is unknown here.
    #[error("its format version is {0}, and this Wuzi reads version {VERSION}: it needs an update")]
    Version(u16),
    /// It has more bytes, members or games than the limits allow.
    #[error("it is larger than any ladder")]
    TooLarge,
    /// That record is not as it was written, or is missing.
    #[error("record {0} is damaged or cut short")]
    Damaged(usize),
    /// That record is whole, but false.
    #[error("record {0} is invalid: {1}")]
    Invalid(usize, Invalid),
}

#[derive(Serialize, Deserialize)]
struct Head {
    charter: Signed<Charter>,
    /// How many followed when the file was written, so that a cut between two is noticed.
    records: u32,
}

/// How much of a profile's own file could be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Condition {
    /// All of it.
    Whole,
    /// All but the end of an append that was interrupted.
    Torn,
    /// All but that record, and maybe others.
    Damaged(FileError),
}

/// Whether bytes begin as a ladder's file does.
pub fn is_ladder(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC)
}

/// A whole file. Equal ledgers may give different ones, by whose signature they got first.
pub fn write(ledger: &Ledger) -> Vec<u8> {
    let additions: Vec<Addition> = ledger.additions().collect();
    let mut bytes = [&MAGIC[..], &VERSION.to_le_bytes()].concat();
    append(
        &mut bytes,
        &Head { charter: ledger.charter().clone(), records: additions.len() as u32 },
    );
    additions.iter().for_each(|addition| append(&mut bytes, addition));
    bytes
}

/// Whether so much of a file of that length has been replaced that it is better written anew.
pub fn is_bloated(ledger: &Ledger, length: usize) -> bool {
    length > 2 * ledger.rough_size() + (1 << 20)
}

/// Checks every signature and replays every game.
pub fn verify(bytes: &[u8]) -> Result<Ledger, FileError> {
    let (mut ledger, additions, condition) = parse(bytes, false)?;
    if let Condition::Damaged(error) = condition {
        return Err(error);
    }
    for (number, addition) in additions {
        let checked = match &addition {
            Addition::Note(note) => ledger.roster().verify(note),
            Addition::Game(game) => (ledger.verify_game(&game.certificate))
                .and_then(|proven| (proven == *game).then_some(()).ok_or(Invalid::Impossible)),
        };
        checked.map_err(|fault| FileError::Invalid(number, fault))?;
        ledger.restore(addition);
    }
    // Lifting an exclusion can take a ladder past its limits, but no further than this.
    let is_possible = ledger.roster().declarations().count() <= MAX_MEMBERS + MAX_EXCLUSIONS
        && ledger.games().len() <= 2 * MAX_GAMES;
    is_possible.then_some(ledger).ok_or(FileError::TooLarge)
}

/// Reads what it can of a profile's own file. All in it was verified before it was written, so
/// only the checksums are checked.
pub fn restore(bytes: &[u8]) -> Result<(Ledger, Condition), FileError> {
    let (mut ledger, additions, condition) = parse(bytes, true)?;
    additions.into_iter().for_each(|(_, addition)| ledger.restore(addition));
    Ok((ledger, condition))
}

pub(crate) fn take_unsaved(ledger: &mut Ledger) -> Vec<u8> {
    let mut bytes = Vec::new();
    ledger.take_unsaved().iter().for_each(|addition| append(&mut bytes, addition));
    bytes
}

fn append(bytes: &mut Vec<u8>, record: &impl Serialize) {
    let body = encode(record);
    bytes.extend((body.len() as u32).to_le_bytes());
    bytes.extend(&Hash::of(&body).0[..CHECK_BYTES]);
    bytes.extend(body);
}

/// The record that the bytes begin with, and what follows it.
fn split<T: Serialize + for<'de> Deserialize<'de>>(bytes: &[u8]) -> Option<(T, &[u8])> {
    let (length, rest) = bytes.split_first_chunk()?;
    let (check, rest) = rest.split_first_chunk::<CHECK_BYTES>()?;
    let length = Some(u32::from_le_bytes(*length) as usize).filter(|&it| it <= MAX_RECORD_BYTES)?;
    let (body, rest) = rest.split_at_checked(length)?;
    let record = Hash::of(body).0.starts_with(check).then(|| decode(body, MAX_RECORD_BYTES))?;
    Some((record.ok()?, rest))
}

type Parsed = (Ledger, Vec<(usize, Addition)>, Condition);

/// An empty ledger, and the numbered additions with the notes first.
fn parse(bytes: &[u8], skips_damage: bool) -> Result<Parsed, FileError> {
    let after_magic = bytes.strip_prefix(MAGIC).and_then(<[u8]>::split_first_chunk);
    let (version, rest) = after_magic.ok_or(FileError::NotALadder)?;
    if u16::from_le_bytes(*version) != VERSION {
        return Err(FileError::Version(u16::from_le_bytes(*version)));
    }
    if bytes.len() > MAX_BYTES {
        return Err(FileError::TooLarge);
    }
    let (head, mut rest) = split::<Head>(rest).ok_or(FileError::Damaged(1))?;
    let ledger = Ledger::new(head.charter).map_err(|fault| FileError::Invalid(1, fault))?;
    let (mut additions, mut damaged, mut is_torn) = (Vec::new(), None, false);
    while !rest.is_empty() {
        let number = additions.len() + 2;
        if let Some((addition, after)) = split::<Addition>(rest) {
            additions.push((number, addition));
            rest = after;
        } else if !skips_damage {
            return Err(FileError::Damaged(number));
        } else if let Some(next) =
            (1..rest.len()).find(|&at| split::<Addition>(&rest[at..]).is_some())
        {
            damaged.get_or_insert(number);
            rest = &rest[next..];
        } else {
            (is_torn, rest) = (true, &[]);
        }
    }
    let missing = (additions.len() < head.records as usize).then_some(additions.len() + 2);
    let condition = match damaged.or(missing) {
        Some(number) => Condition::Damaged(FileError::Damaged(number)),
        None if is_torn => Condition::Torn,
        None => Condition::Whole,
    };
    additions.sort_by_key(|(_, addition)| matches!(addition, Addition::Game(_)));
    Ok((ledger, additions, condition))
}
