use std::path::Path;

use wuzi_protocol::{TableView, log::file};
use wuzi_records::{Info, Record, Score};
use wuzi_rules::{Colour, Size};

use crate::profile::disk;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum OpenError {
    #[error("{0}")]
    Io(String),
    #[error(transparent)]
    Log(#[from] file::FileError),
    #[error(transparent)]
    Record(#[from] wuzi_records::ReadError),
}

#[derive(Clone, Debug)]
pub struct Contents {
    pub games: Vec<Record>,
    /// If the file is a signed log, which has one game.
    pub signed: Option<Box<TableView>>,
}

/// Reads a file of any format that Wuzi knows. `size` is for one that gives none.
pub fn read_games(path: &Path, size: Option<Size>) -> Result<Contents, OpenError> {
    let bytes = disk::read_capped(path, wuzi_records::MAX_FILE_BYTES)
        .map_err(|error| OpenError::Io(error.to_string()))?;
    match file::read(&bytes) {
        Err(file::FileError::NotALog) => {
            let extension = path.extension().unwrap_or_default().to_string_lossy();
            Ok(Contents { games: wuzi_records::parse(&bytes, &extension, size)?, signed: None })
        }
        log => Ok(Contents::from(TableView::of(&log?))),
    }
}

pub(crate) fn read_text(text: &str) -> Result<Contents, OpenError> {
    // Windows copies a path in quotes.
    let path = Path::new(text.trim().trim_matches('"'));
    if path.is_file() {
        return read_games(path, None);
    }
    Ok(Contents { games: wuzi_records::parse(text.as_bytes(), "", None)?, signed: None })
}

impl From<TableView> for Contents {
    fn from(table: TableView) -> Self {
        Self { games: vec![record_of(&table)], signed: Some(table.into()) }
    }
}

fn record_of(table: &TableView) -> Record {
    let game = &table.position.game;
    let name = |colour| table.header.players[game.seat_of(colour)].name.to_string();
    let result = table.outcome.filter(|outcome| outcome.reason.is_result());
    let score = result
        .map(|outcome| outcome.winner.map_or(Score::Draw, |seat| Score::Win(game.colour_of(seat))));
    Record::of_game(
        game,
        Info { black: name(Colour::Black), white: name(Colour::White), score, ..Info::default() },
    )
}
