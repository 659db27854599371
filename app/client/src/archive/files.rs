use std::{path::Path, sync::Arc};

use wuzi_protocol::{
    TableView,
    log::{Action, Log, Reason, file},
};
use wuzi_records::{Info, Record, Score};
use wuzi_rules::{Colour, Size};

use crate::profile::disk;

/// Why a file or a text gave no games.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum OpenError {
    #[error("{0}")]
    Io(String),
    #[error(transparent)]
    Log(#[from] file::FileError),
    #[error(transparent)]
    Record(#[from] wuzi_records::ReadError),
}

/// The games of a file or a text.
#[derive(Clone, Debug)]
pub struct Contents {
    pub games: Vec<Record>,
    /// If the file is a signed log, which has one game.
    pub signed: Option<Box<TableView>>,
}

/// What a file or a text holds.
pub(crate) enum Found {
    Records(Arc<Vec<Record>>),
    Log(Box<Log>),
}

/// Reads a file of any format that Wuzi knows. `size` is for one that gives none.
pub fn read_games(path: &Path, size: Option<Size>) -> Result<Contents, OpenError> {
    read_file(path, size).map(Contents::from)
}

pub(crate) fn read_file(path: &Path, size: Option<Size>) -> Result<Found, OpenError> {
    let bytes = disk::read_capped(path, wuzi_records::MAX_FILE_BYTES)
        .map_err(|error| OpenError::Io(error.to_string()))?;
    match file::read(&bytes) {
        Err(file::FileError::NotALog) => {
            let extension = path.extension().unwrap_or_default().to_string_lossy();
            Ok(Found::Records(wuzi_records::parse(&bytes, &extension, size)?.into()))
        }
        log => Ok(Found::Log(log?.into())),
    }
}

/// A RenLib library has no players, and would be listed with no name but for its file's.
pub(crate) fn read_to_import(path: &Path) -> Result<Found, OpenError> {
    let mut found = read_file(path, None)?;
    let is_library = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("lib"));
    if let (true, Found::Records(records), Some(name)) = (is_library, &mut found, path.file_stem())
    {
        for record in Arc::make_mut(records).iter_mut().filter(|it| it.info.event.is_empty()) {
            record.info.event = name.to_string_lossy().into();
        }
    }
    Ok(found)
}

pub(crate) fn read_text(text: &str) -> Result<Found, OpenError> {
    // Windows copies a path in quotes.
    let path = Path::new(text.trim().trim_matches('"'));
    if path.is_file() {
        return read_file(path, None);
    }
    Ok(Found::Records(wuzi_records::parse(text.as_bytes(), "", None)?.into()))
}

impl From<Found> for Contents {
    fn from(found: Found) -> Self {
        match found {
            Found::Records(games) => Self { games: Arc::unwrap_or_clone(games), signed: None },
            Found::Log(log) => TableView::of(&log).into(),
        }
    }
}

impl From<TableView> for Contents {
    fn from(table: TableView) -> Self {
        Self { games: vec![record_of(&table)], signed: Some(table.into()) }
    }
}

pub(crate) fn record_of(table: &TableView) -> Record {
    let game = &table.position.game;
    let name = |colour| table.header.players[game.seat_of(colour)].name.to_string();
    let result = table.outcome.filter(|outcome| outcome.reason.is_result());
    let score = result
        .map(|outcome| outcome.winner.map_or(Score::Draw, |seat| Score::Win(game.colour_of(seat))));
    let (black, white, date) = (name(Colour::Black), name(Colour::White), day(table.header.date));
    let mut record = Record::of_game(game, Info { black, white, date, score, ..Info::default() });
    let played = table.line.iter().filter_map(|(_, action)| match action {
        Action::Move(action) => Some(*action),
        Action::Agreed(_) | Action::Flag => None,
    });
    record.set_conditions(game.setup().opening, played, table.header.terms.clock);
    result.into_iter().for_each(|outcome| note_reason(&mut record, outcome.reason));
    record
}

/// The day here at so many seconds since 1970, as SGF writes it.
pub(crate) fn day(seconds: u64) -> String {
    let time = seconds.try_into().ok().and_then(|at| chrono::DateTime::from_timestamp(at, 0));
    // A peer may sign any date, and past this the time zone's offset could overflow.
    let time = time.filter(|time| chrono::Datelike::year(time) < 10_000);
    time.map(|time| time.with_timezone(&chrono::Local).date_naive().to_string()).unwrap_or_default()
}

/// Says how a win came about, where the moves do not show it.
pub(crate) fn note_reason(record: &mut Record, reason: Reason) {
    let Some(Score::Win(winner)) = record.info.score else { return };
    let how = match reason {
        Reason::Resignation => "R",
        Reason::Time => "T",
        _ => return,
    };
    let initial = if winner == Colour::Black { "B" } else { "W" };
    record.properties_mut(Record::ROOT).push("RE", &format!("{initial}+{how}"));
}
