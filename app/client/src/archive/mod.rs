//! Games beside the player's own signed ones: local games, analyses and imports.

mod files;
mod shelf;

use std::{path::PathBuf, sync::Arc};

pub use files::{Contents, OpenError, read_games};
pub(crate) use files::{Found, day, note_reason, read_file, read_text, read_to_import};
use serde::{Deserialize, Serialize};
pub(crate) use shelf::{Import, Shelf, import_id};
use wuzi_protocol::GameId;
use wuzi_records::Record;
use wuzi_rules::{Colour, Rule};

/// What a front does with stored games and files.
#[derive(Clone, Debug)]
pub enum ArchiveCommand {
    /// Lists the unsigned games, if that has not been done.
    Load,
    Open(GameRef),
    OpenFile(PathBuf),
    /// Pasted text, which may also be the path of a file.
    OpenText(String),
    /// Adds the games in these files. A signed log stays signed.
    ImportFiles(Vec<PathBuf>),
    ImportGames(Arc<Vec<Record>>),
    /// Adds a log that is being watched, was watched or downloaded, or was last opened.
    AddLog(GameId),
    CancelImport,
    /// Saves an analysis, in place of any earlier one with this number.
    SaveAnalysis(u64, Arc<Record>),
    Export(PathBuf, Vec<u8>),
    /// Writes such a log, or one that is listed, as a `.wuzi` file.
    ExportLog(GameId, PathBuf),
    /// Hides a game, and deletes it when the app exits.
    Delete(GameRef),
    Undelete,
}

/// A game that the profile holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum GameRef {
    /// One of the player's own signed games.
    Signed(GameId),
    /// One of a [`Volume`], by its [`Listed::id`].
    Unsigned(u128),
}

/// How the games of a volume came here.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Source {
    Local,
    Analysis,
    Import,
}

/// A game of a volume, as the archive lists it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Listed {
    /// A hash of all its content.
    pub id: u128,
    pub black: Box<str>,
    pub white: Box<str>,
    pub event: Box<str>,
    pub date: Box<str>,
    pub rule: Option<Rule>,
    pub moves: u32,
    /// The winner, or none for a draw, if the result is known.
    pub result: Option<Option<Colour>>,
    /// This player's colour, against the computer or in a signed log.
    pub own: Option<Colour>,
    /// Whether it is kept as a signed log.
    pub is_signed: bool,
}

/// One file of games.
#[derive(Debug, PartialEq)]
pub struct Volume {
    pub source: Source,
    /// Seconds since 1970.
    pub saved: u64,
    pub games: Vec<Listed>,
    path: PathBuf,
}

/// The archive, and the work going on in it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ArchiveView {
    /// Nothing until they are loaded.
    pub volumes: Option<Arc<Vec<Arc<Volume>>>>,
    /// In the order of deletion.
    pub deleted: Vec<GameRef>,
    /// How many games an import has dealt with, and how many it has found.
    pub importing: Option<(usize, usize)>,
    pub is_opening: bool,
}

/// What came of an import.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ImportReport {
    pub added: usize,
    pub already_held: usize,
    /// Games that were cut short at a bad move.
    pub with_warnings: usize,
    pub unreadable: Vec<(PathBuf, OpenError)>,
    /// Deleted games that were imported again, and so are kept after all.
    pub(crate) revived: Vec<GameRef>,
}
