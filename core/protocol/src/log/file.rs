//! The `.wuzi` file: `WUZI`, a version, then items, each after its length. Integers are 16-bit
//! little-endian. A file grows by appending.

use wuzi_rules::Seat;

use super::{Invalid, Item, Log};
use crate::encoding::{Malformed, decode, encode};

const MAGIC: &[u8; 4] = b"WUZI";
const VERSION: u16 = 1;
const MAX_ITEM_BYTES: usize = 2048;
/// More than a log at all of its limits.
pub const MAX_FILE_BYTES: usize = 1 << 20;

/// Why bytes are no valid log. Items are numbered from 1.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FileError {
    /// The magic is missing.
    #[error("it does not start as a Wuzi game log does")]
    NotALog,
    /// It has this format version, which is unknown here.
    #[error("its format version is {0}, and this Wuzi reads version {VERSION}: it needs an update")]
    Version(u16),
    /// It is larger than [`MAX_FILE_BYTES`].
    #[error("it is larger than any game log (the limit is 1 MiB)")]
    TooLarge,
    /// The first `whole` bytes hold whole items.
    #[error("item {number} is cut short")]
    Cut {
        /// The item that the file ends in.
        number: usize,
        /// Where that item starts.
        whole: usize,
    },
    /// An item cannot be decoded.
    #[error("item {number} is damaged: {fault}")]
    Malformed {
        /// Which.
        number: usize,
        /// What is wrong with its bytes.
        fault: Malformed,
    },
    /// An item breaks the rules of a log.
    #[error("item {number} ({item}) is invalid: {fault}")]
    Invalid {
        /// Which.
        number: usize,
        /// What it is, in words.
        item: String,
        /// Which rule.
        fault: Invalid,
    },
    /// It has no signed header.
    #[error("it holds no header")]
    NoHeader,
}

/// What a file starts with.
pub fn preamble() -> Vec<u8> {
    [&MAGIC[..], &VERSION.to_le_bytes()].concat()
}

/// What appending an item adds to a file.
pub fn record(item: &Item) -> Vec<u8> {
    let body = encode(item);
    [&(body.len() as u16).to_le_bytes()[..], &body].concat()
}

/// A whole file.
pub fn write(log: &Log) -> Vec<u8> {
    preamble().into_iter().chain(log.items().iter().flat_map(record)).collect()
}

/// Checks every signature and replays the rules. The order of items does not matter.
pub fn read(bytes: &[u8]) -> Result<Log, FileError> {
    let mut items: Vec<(usize, Item)> = (1..).zip(split(bytes)?).collect();
    items.sort_by_key(|(_, item)| match item {
        Item::Header { .. } => (0, 0),
        Item::Entry(entry) => (1, entry.body.seq),
        Item::Statement(_) | Item::Ruling(_) => (2, 0),
    });
    let Some((number, first @ Item::Header { header, .. })) = items.first() else {
        return Err(FileError::NoHeader);
    };
    let blame =
        |number, item: &Item, fault| FileError::Invalid { number, item: item.to_string(), fault };
    let mut log = Log::new(header.body.clone()).map_err(|why| blame(*number, first, why))?;
    for (number, item) in &items {
        match log.insert(item) {
            Ok(_) => {}
            Err(Invalid::Gap) => {
                // A damaged sequence number sorts its entry late, and the next one looks orphaned.
                let forged = items.iter().find(|(_, item)| is_forged_entry(&log, item));
                return Err(match forged {
                    Some((number, item)) => blame(*number, item, Invalid::BadSignature),
                    None => blame(*number, item, Invalid::Gap),
                });
            }
            Err(why) => return Err(blame(*number, item, why)),
        }
    }
    Ok(log)
}

fn is_forged_entry(log: &Log, item: &Item) -> bool {
    matches!(item, Item::Entry(entry) if !Seat::BOTH.into_iter().any(|seat| log.is_by(seat, entry)))
}

fn split(bytes: &[u8]) -> Result<Vec<Item>, FileError> {
    // Wuzi's other files start with `WUZI-` and a word.
    let after_magic = bytes.strip_prefix(MAGIC).filter(|rest| !rest.starts_with(b"-"));
    let (version, mut rest) =
        after_magic.and_then(<[u8]>::split_first_chunk).ok_or(FileError::NotALog)?;
    if u16::from_le_bytes(*version) != VERSION {
        return Err(FileError::Version(u16::from_le_bytes(*version)));
    }
    if bytes.len() > MAX_FILE_BYTES {
        return Err(FileError::TooLarge);
    }
    let mut items = Vec::new();
    while !rest.is_empty() {
        let number = items.len() + 1;
        let cut = FileError::Cut { number, whole: bytes.len() - rest.len() };
        let malformed = |fault| FileError::Malformed { number, fault };
        let (length, tail) = rest.split_first_chunk().ok_or(cut.clone())?;
        let Some((body, tail)) = tail.split_at_checked(u16::from_le_bytes(*length).into()) else {
            // A whole item after a wrong length is damage, not an interrupted write.
            let is_whole = postcard::from_bytes::<Item>(tail).is_ok();
            return Err(if is_whole { malformed(Malformed::Oversized) } else { cut });
        };
        items.push(decode(body, MAX_ITEM_BYTES).map_err(malformed)?);
        rest = tail;
    }
    Ok(items)
}
