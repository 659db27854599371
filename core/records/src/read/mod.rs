//! Tells a file's format and reads it.

mod binary;
mod numbers;
mod playok;
mod rif;
mod sgf;
mod strings;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, SHIFT_JIS, WINDOWS_1251};
use wuzi_rules::{Move, Point, Rule, Size};

use crate::Record;

/// Twice renju.net's download of all its games.
pub const MAX_FILE_BYTES: usize = 128 << 20;
const MAX_GAMES: usize = 1_000_000;
const MAX_NODES: usize = 5_000_000;
/// RenLib's converters open a variation at every move, so this is above the longest game.
const MAX_NESTING: usize = 2_000;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    #[error("it is empty")]
    Empty,
    #[error(
        "it is not a Gomoku or Renju record (SGF, RenLib, Piskvork, PlayOK, RIF, Yixin, .pos or moves such as h8i9)"
    )]
    OtherKind,
    #[error("it is a record of another game than Gomoku (GM[{0}])")]
    OtherGame(u32),
    #[error("its board is {0:?}, and Wuzi's are square, with 9 to 20 lines")]
    BoardSize(String),
    #[error(
        "it is past a limit: 128 MiB, {MAX_GAMES} games, {MAX_NODES} nodes in a game, or variations {MAX_NESTING} deep"
    )]
    TooLarge,
    #[error("its XML is damaged: {0}")]
    Xml(String),
}

type Games = Result<Vec<Record>, ReadError>;

/// Goes by the content, and by `extension` only for the two formats that bear no mark. `size` is for
/// files that give none.
pub fn read(bytes: &[u8], extension: &str, size: Option<Size>) -> Games {
    let is = |wanted: &str| extension.eq_ignore_ascii_case(wanted);
    let mut games = match bytes {
        [] => Err(ReadError::Empty),
        _ if bytes.len() > MAX_FILE_BYTES => Err(ReadError::TooLarge),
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
    // XML is UTF-8 even where a few of its bytes are broken.
    let encoding = if bytes.trim_ascii_start().starts_with(b"<") {
        encoding_rs::UTF_8
    } else {
        guess_encoding(bytes)
    };
    let text = encoding.decode(bytes).0;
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
    } else if let Some(start) = sgf::start(text) {
        sgf::read(start, size)
    } else if text.starts_with('[') {
        playok::read(text)
    } else if text.starts_with('{') {
        strings::contest(text)
    } else {
        numbers::read(text).unwrap_or_else(|| strings::read(text, size))
    }
}

/// What files declare is wrong too often to be asked.
fn guess_encoding(bytes: &[u8]) -> &'static Encoding {
    const SAMPLE_BYTES: usize = 256 * 1024;
    const SHORT_TEXT_BYTES: usize = 16;
    let ascii = Encoding::ascii_valid_up_to(bytes);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    let sample = &bytes[ascii.saturating_sub(2)..];
    detector.feed(&sample[..sample.len().min(SAMPLE_BYTES)], sample.len() <= SAMPLE_BYTES);
    // Chinese is expected, since a few characters of it, or many among English, pass for other things.
    let is_short = sample.iter().filter(|byte| !byte.is_ascii()).nth(SHORT_TEXT_BYTES).is_none();
    let is_other = [SHIFT_JIS, WINDOWS_1251].contains(&detector.guess(None, Utf8Detection::Allow));
    detector.guess((is_short || !is_other).then_some(b"cn"), Utf8Detection::Allow)
}

fn push(games: &mut Vec<Record>, game: Record) -> Result<(), ReadError> {
    games.push(game);
    if games.len() > MAX_GAMES { Err(ReadError::TooLarge) } else { Ok(()) }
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

/// The rule meant by a name of a rule, an opening or a league, or by a Gomocup rule number.
fn rule_named(name: &str) -> Option<Rule> {
    let name = name.trim().to_lowercase();
    let names: [(Rule, &[&str], &str); 4] = [
        (Rule::Freestyle, &["0"], "free 无禁"),
        (Rule::Caro, &["8", "9"], "caro"),
        (Rule::Standard, &["1", "gomoku"], "standard swap2 gomoku"),
        (Rule::Renju, &["4"], "renju rif soos taraguchi yamaguchi tarannikov sakata 有禁 连珠"),
    ];
    let fits = |exact: &[&str], parts: &str| {
        exact.contains(&&*name) || parts.split(' ').any(|part| name.contains(part))
    };
    names.into_iter().find(|(_, exact, parts)| fits(exact, parts)).map(|(rule, ..)| rule)
}
