//! The `.wuzi-event` file: a magic, a version, a form, then records, each after its length and that
//! length's complement. Integers are little-endian. A growing file is appended to. A sealed one is
//! written whole and ends with the SHA-256 of all before, so that no byte of it can be cut off.

use wuzi_protocol::{
    Hash,
    encoding::{decode, encode},
};

use crate::{
    Dossier, Fault, Taken, dossier::MAX_UNPOSTED_BYTES, journal::MAX_JOURNAL_BYTES,
    proof::MAX_PROOF_BYTES, signed::Record,
};

/// What such a file's name ends in.
pub const EXTENSION: &str = "wuzi-event";
/// More than a dossier at all of its limits. A growing file may hold each game twice.
pub const MAX_BYTES: usize = 2 * MAX_JOURNAL_BYTES + MAX_UNPOSTED_BYTES + (1 << 20);

const MAGIC: &[u8; 10] = b"WUZI-EVENT";
const VERSION: u16 = 1;
const GROWING: u8 = b'G';
const SEALED: u8 = b'S';
const PREAMBLE_BYTES: usize = MAGIC.len() + 3;
const MAX_RECORD_BYTES: usize = MAX_PROOF_BYTES + 4096;

/// Why bytes are no valid tournament. Records are numbered from 1.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FileError {
    /// The magic is missing.
    #[error("it does not start as a Wuzi tournament does")]
    NotATournament,
    /// It has this format version, which is unknown here.
    #[error("its format version is {0}, and this Wuzi reads version {VERSION}: it needs an update")]
    Version(u16),
    /// It is larger than [`MAX_BYTES`].
    #[error("it is larger than any tournament (the limit is {} MiB)", MAX_BYTES >> 20)]
    TooLarge,
    /// It is not as it was sealed.
    #[error("it was changed or cut short after it was written")]
    Changed,
    /// A growing file ends in half a record.
    #[error("record {number} is cut short")]
    Cut {
        /// The record that the file ends in.
        number: usize,
        /// Where that record starts. All before is whole.
        whole: usize,
    },
    /// A record cannot be decoded.
    #[error("record {0} is damaged")]
    Malformed(usize),
    /// A record breaks the rules of a journal.
    #[error("record {number} is invalid: {fault}")]
    Invalid {
        /// Which.
        number: usize,
        /// Which rule.
        fault: Fault,
    },
}

/// Whether the bytes start as such a file does.
pub fn is_tournament(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC)
}

/// A sealed file.
pub fn write(dossier: &Dossier) -> Vec<u8> {
    let mut bytes = whole(SEALED, dossier);
    bytes.extend(Hash::of(&bytes).0);
    bytes
}

/// The file as a profile keeps it: growing until the journal is closed.
pub(crate) fn write_own(dossier: &Dossier) -> Vec<u8> {
    if dossier.state().is_closed { write(dossier) } else { whole(GROWING, dossier) }
}

/// What appending a record adds to a file.
pub(crate) fn framed(record: &Record) -> Vec<u8> {
    let body = encode(record);
    let length = body.len() as u32;
    [&length.to_le_bytes()[..], &(!length).to_le_bytes(), &body].concat()
}

/// Checks every signature, replays every game, and holds every posting to the rules.
pub fn read(bytes: &[u8]) -> Result<Dossier, FileError> {
    let after_magic = bytes.strip_prefix(MAGIC).and_then(<[u8]>::split_first_chunk);
    let (&[low, high, form], _) = after_magic.ok_or(FileError::NotATournament)?;
    match u16::from_le_bytes([low, high]) {
        VERSION if bytes.len() > MAX_BYTES => return Err(FileError::TooLarge),
        VERSION => {}
        other => return Err(FileError::Version(other)),
    }
    let content = match (form, bytes.split_last_chunk()) {
        (GROWING, _) => bytes,
        (SEALED, Some((content, sum))) if Hash::of(content).0 == *sum => content,
        _ => return Err(FileError::Changed),
    };
    let mut records = (1..).zip(split(content)?);
    let mut dossier = match records.next() {
        Some((number, Record::Charter(charter))) => {
            Dossier::new(charter).map_err(|fault| FileError::Invalid { number, fault })?
        }
        _ => return Err(FileError::Malformed(1)),
    };
    for (number, record) in records {
        match dossier.take(&record) {
            Ok(Taken::Added) => {}
            Ok(_) => return Err(FileError::Invalid { number, fault: Fault::Repeated }),
            Err(fault) => return Err(FileError::Invalid { number, fault }),
        }
    }
    if form == GROWING && dossier.state().is_closed {
        return Err(FileError::Changed);
    }
    Ok(dossier)
}

/// Reads a profile's own copy, which an interrupted append may have left with half a record. Says
/// whether that had to be left out.
pub fn read_own(bytes: &[u8]) -> Result<(Dossier, bool), FileError> {
    match read(bytes) {
        Err(FileError::Cut { number: 2.., whole }) if bytes.starts_with(&preamble(GROWING)) => {
            Ok((read(&bytes[..whole])?, true))
        }
        read => Ok((read?, false)),
    }
}

fn preamble(form: u8) -> Vec<u8> {
    [&MAGIC[..], &VERSION.to_le_bytes(), &[form]].concat()
}

fn whole(form: u8, dossier: &Dossier) -> Vec<u8> {
    let mut bytes = preamble(form);
    dossier.records().for_each(|record| bytes.extend(framed(&record)));
    bytes
}

fn split(content: &[u8]) -> Result<Vec<Record>, FileError> {
    let (mut records, mut rest) = (Vec::new(), content.get(PREAMBLE_BYTES..).unwrap_or_default());
    while !rest.is_empty() {
        let number = records.len() + 1;
        let cut = FileError::Cut { number, whole: content.len() - rest.len() };
        let (length, tail) = rest.split_first_chunk().ok_or(cut.clone())?;
        let (complement, tail) = tail.split_first_chunk().ok_or(cut.clone())?;
        let length = u32::from_le_bytes(*length);
        if length != !u32::from_le_bytes(*complement) {
            // After a power cut, a file may be longer than what was written to it.
            let is_blank = rest.iter().all(|&byte| byte == 0);
            return Err(if is_blank { cut } else { FileError::Malformed(number) });
        }
        let (body, tail) = tail.split_at_checked(length as usize).ok_or(cut)?;
        records.push(decode(body, MAX_RECORD_BYTES).map_err(|_| FileError::Malformed(number))?);
        rest = tail;
    }
    Ok(records)
}
