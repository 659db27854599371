//! A tournament in the formats that other programs read. None of them is signed.

mod csv;
mod html;
mod sgf;
#[cfg(test)]
mod tests;
mod trf;
mod words;

pub use words::Words;
pub use wuzi_pages::Language;
use wuzi_protocol::log::Log;

use crate::TournamentView;

/// A format to export.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// The standings, for a spreadsheet.
    Csv,
    /// Everything but the moves, as one page.
    Html,
    /// FIDE's Tournament Report File.
    Trf,
    /// The games, as one collection.
    Sgf,
}

impl Kind {
    /// The format of files with this extension, in any case.
    pub fn of_extension(extension: &str) -> Option<Self> {
        match &*extension.to_ascii_lowercase() {
            "csv" => Some(Self::Csv),
            "html" | "htm" => Some(Self::Html),
            "trf" => Some(Self::Trf),
            "sgf" => Some(Self::Sgf),
            _ => None,
        }
    }
}

/// Why a format cannot hold a tournament.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unfit {
    /// An SGF collection cannot be empty.
    #[error("this copy of the tournament holds no games")]
    NoGames,
    /// TRF has four columns for a score.
    #[error("TRF has no room for a score of 100 or more: use CSV")]
    ScoreTooHigh,
}

/// The bytes of the file. Only SGF uses `logs`, which may be in any order.
pub fn write(
    kind: Kind,
    view: &TournamentView,
    logs: &[&Log],
    language: Language,
) -> Result<Vec<u8>, Unfit> {
    let words = Words::new(view, language);
    match kind {
        Kind::Csv => Ok(csv::standings(view, words)),
        Kind::Html => Ok(html::page(view, words).into_bytes()),
        Kind::Trf => trf::report(view).map(String::into_bytes),
        Kind::Sgf => sgf::collection(view, logs, words).map(String::into_bytes),
    }
}
