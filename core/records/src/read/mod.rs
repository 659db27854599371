//! Tells a file's format and reads it.

mod binary;
mod charset;
mod contest;
mod lists;
mod numbers;
mod playok;
mod rif;
mod sgf;
mod strings;
mod tokens;

use std::io::Read;

use flate2::read::MultiGzDecoder;
use wuzi_rules::{Move, Point, Size};

use crate::Record;

/// Twice renju.net's download of all its games.
pub const MAX_FILE_BYTES: usize = 128 << 20;
const GZIP_MAGIC: &[u8] = b"\x1f\x8b\x08";
const MAX_GAMES: usize = 1_000_000;
const MAX_NODES: usize = 5_000_000;
/// RenLib's converters open a variation at every move, so this is above the longest game.
const MAX_NESTING: usize = 2_000;

/// Why a file gave no games.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// There is nothing in it.
    #[error("it is empty")]
    Empty,
    /// It is in no format that is known here.
    #[error(
        "it is not a Gomoku or Renju record (SGF, RenLib, Piskvork, PlayOK, RIF, Yixin, .pos or moves such as h8i9)"
    )]
    OtherKind,
    /// It is SGF for the game with this number.
    #[error("it is a record of another game than Gomoku (GM[{0}])")]
    OtherGame(u32),
    /// Its board has this size, as the file writes it.
    #[error("its board is {0:?}, and Wuzi's are square, with 9 to 20 lines")]
    BoardSize(String),
    /// It is past some limit. Only [`parse`](crate::parse) says which.
    #[error("it is too large")]
    TooLarge,
    /// It is RIF's XML, with this fault.
    #[error("its XML is damaged: {0}")]
    Xml(String),
    /// It has more than this many bytes.
    #[error("it is past the limit of {} MiB", .0 >> 20)]
    TooManyBytes(usize),
    /// It has more than this many games.
    #[error("it is past the limit of {0} games")]
    TooManyGames(usize),
    /// A game in it has more than this many nodes.
    #[error("a game in it is past the limit of {0} nodes")]
    TooManyNodes(usize),
    /// Its variations are nested deeper than this.
    #[error("its variations are nested past the limit of {0} levels")]
    TooDeep(usize),
    /// It is packed with gzip, and unpacking met this fault.
    #[error("it is packed with gzip, and is damaged or incomplete: {0}")]
    Gzip(String),
}

type Games = Result<Vec<Record>, ReadError>;

/// As [`parse`], except that every limit that is passed gives [`ReadError::TooLarge`].
pub fn read(bytes: &[u8], extension: &str, size: Option<Size>) -> Games {
    use ReadError::*;
    parse(bytes, extension, size).map_err(|error| match error {
        TooManyBytes(_) | TooManyGames(_) | TooManyNodes(_) | TooDeep(_) => TooLarge,
        other => other,
    })
}

/// Goes by the content, and by `extension` only for the two formats that bear no mark. `size` is for
/// files that give none. A file packed with gzip is unpacked first.
pub fn parse(bytes: &[u8], extension: &str, size: Option<Size>) -> Games {
    if !bytes.starts_with(GZIP_MAGIC) || bytes.len() > MAX_FILE_BYTES {
        return parse_unpacked(bytes, extension, size);
    }
    let mut unpacked = Vec::new();
    match MultiGzDecoder::new(bytes).take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut unpacked) {
        Ok(_) => parse_unpacked(&unpacked, extension, size),
        // A `.pos` of 31 stones can begin with the same bytes.
        Err(error) => parse_unpacked(bytes, extension, size)
            .ok()
            .filter(|_| extension.eq_ignore_ascii_case("pos"))
            .ok_or(ReadError::Gzip(error.to_string())),
    }
}

fn parse_unpacked(bytes: &[u8], extension: &str, size: Option<Size>) -> Games {
    let is = |wanted: &str| extension.eq_ignore_ascii_case(wanted);
    let mut games = match bytes {
        [] => Err(ReadError::Empty),
        _ if bytes.len() > MAX_FILE_BYTES => Err(ReadError::TooManyBytes(MAX_FILE_BYTES)),
        _ if bytes.starts_with(binary::RENLIB_MAGIC) => {
            binary::renlib(bytes.get(20..).unwrap_or_default())
        }
        [0x78, ..] if is("lib") => binary::renlib(bytes),
        _ => match is("pos").then(|| binary::pos(bytes)).flatten() {
            Some(record) => Ok(vec![record]),
            None => read_text(bytes, size),
        },
    }?;
    games.iter_mut().for_each(Record::prune);
    if games.is_empty() { Err(ReadError::OtherKind) } else { Ok(games) }
}

fn read_text(bytes: &[u8], size: Option<Size>) -> Games {
    let text = charset::decode(bytes);
    let text = if text.contains('\r') {
        text.replace("\r\n", "\n").replace('\r', "\n").into()
    } else {
        text
    };
    let text = text.trim();
    if text.is_empty() {
        Err(ReadError::Empty)
    } else if text.starts_with('<') {
        rif::read(text)
    } else if let Some(start) = tokens::start(text) {
        sgf::read(start, size)
    } else if let Some(start) = contest::start(text) {
        contest::read(start)
    } else if text.starts_with('[') && !text.starts_with("[1]") {
        playok::read(text)
    } else {
        numbers::read(text).unwrap_or_else(|| lists::read(text, size))
    }
}

fn push(games: &mut Vec<Record>, game: Record) -> Result<(), ReadError> {
    games.push(game);
    if games.len() > MAX_GAMES { Err(ReadError::TooManyGames(MAX_GAMES)) } else { Ok(()) }
}

/// A stone by its column and its row from the top, both from zero.
fn from_top(column: usize, row: usize, size: Size) -> Option<Move> {
    let point =
        Point::new(column.try_into().ok()?, (size.get() - 1).checked_sub(row.try_into().ok()?)?);
    size.contains(point).then_some(Move::Place(point))
}

fn square(width: &str, height: &str) -> Result<Size, ReadError> {
    let size = width.trim().parse().ok().filter(|_| width.trim() == height.trim());
    size.ok_or_else(|| ReadError::BoardSize(format!("{width:.9}x{height:.9}")))
}
