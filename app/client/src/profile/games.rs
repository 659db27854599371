//! The profile's `.wuzi` files.

use std::{
    collections::HashMap,
    fs::{self, OpenOptions},
    io::{self, Write},
    path::{Path, PathBuf},
    sync::Arc,
};

use wuzi_protocol::{
    GameId, PlayerKey, TurnStart,
    log::{
        Item, Log,
        file::{self, FileError},
    },
};

use super::{
    Problem, Record, Summary,
    disk::{self, Durability},
    history::{FileStamp, HistoryFile},
};

#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Log(#[from] FileError),
}

/// Reads and verifies a `.wuzi` file.
pub fn read_log(path: &Path) -> Result<Log, ReadError> {
    Ok(file::read(&disk::read_capped(path, file::MAX_FILE_BYTES)?)?)
}

pub(crate) struct Games {
    folder: PathBuf,
    key: PlayerKey,
    history: HistoryFile,
    /// Oldest first.
    finished: Arc<Vec<Summary>>,
    records: HashMap<PlayerKey, Record>,
}

impl Games {
    pub(crate) fn new(profile: &Path, key: PlayerKey) -> Self {
        let history = HistoryFile(profile.join("history.jsonl"));
        let (finished, records) = Default::default();
        Self { folder: profile.join("games"), key, history, finished, records }
    }

    /// Lists the finished games, and returns the others for the node to take up.
    pub(crate) fn open(&mut self, problems: &mut Vec<Problem>) -> Vec<(Log, Option<TurnStart>)> {
        let mut known = self.history.read();
        let (mut finished, mut unsettled) = (Vec::new(), Vec::new());
        for entry in fs::read_dir(&self.folder).into_iter().flatten().flatten() {
            let path = entry.path();
            if path.extension().is_none_or(|extension| extension != "wuzi") {
                continue;
            }
            let id = path.file_stem().and_then(|stem| stem.to_str()?.parse().ok());
            let stamp = entry.metadata().ok().map(FileStamp::from);
            match id.and_then(|id| known.remove(&id)) {
                Some((was, summary)) if Some(&was) == stamp.as_ref() => finished.push(summary),
                _ => match read_mending(&path, problems) {
                    // A copy under another name is no place to append to.
                    Ok(log) if Some(log.id()) != id => {}
                    Ok(log) => {
                        finished.extend(Summary::of(&log, self.key));
                        let turn = fs::read(self.turn_path(log.id())).unwrap_or_default();
                        unsettled.push((log, serde_json::from_slice(&turn).ok()));
                    }
                    Err(why) => {
                        problems.push(Problem::Damaged { file: path, reason: why.to_string() })
                    }
                },
            }
        }
        finished.sort_by_key(|summary: &Summary| summary.date);
        unsettled.sort_by_key(|(log, _)| log.header().date);
        self.finished = Arc::new(finished);
        self.count_records();
        unsettled
    }

    pub(crate) fn path(&self, game: GameId) -> PathBuf {
        self.folder.join(format!("{game}.wuzi"))
    }

    pub(crate) fn finished(&self) -> &Arc<Vec<Summary>> {
        &self.finished
    }

    pub(crate) fn record_against(&self, opponent: PlayerKey) -> Record {
        self.records.get(&opponent).copied().unwrap_or_default()
    }

    /// The score over a run of rematches that ends with `last`.
    pub(crate) fn series(&self, last: GameId) -> Record {
        let (mut record, mut wanted) = (Record::default(), Some(last));
        for summary in self.finished.iter().rev() {
            if Some(summary.game) == wanted {
                record.add(summary.outcome, summary.seat);
                wanted = summary.follows;
            }
        }
        record
    }

    pub(crate) fn store(&self, game: GameId, item: &Item) -> Result<(), Problem> {
        let path = self.path(game);
        self.append(&path, &file::record(item)).map_err(Problem::cannot_save(&path))
    }

    /// Losing this only restarts the current turn, so it is neither synced nor reported.
    pub(crate) fn note_turn(&self, game: GameId, turn: TurnStart) {
        let json = serde_json::to_vec(&turn).unwrap_or_default();
        let _ = disk::replace(&self.turn_path(game), &json, Durability::Cached);
    }

    /// A file that stays behind is discarded again at the next launch.
    pub(crate) fn discard(&self, game: GameId) {
        let _ = fs::remove_file(self.path(game));
        let _ = fs::remove_file(self.turn_path(game));
    }

    /// Lists a game that has an outcome, in place of any earlier one.
    pub(crate) fn list(&mut self, log: &Log) {
        let summary = Summary::of(log, self.key);
        let at = self.finished.iter().rposition(|listed| listed.game == log.id());
        if at.map(|at| &self.finished[at]) == summary.as_ref() {
            return;
        }
        let finished = Arc::make_mut(&mut self.finished);
        finished.splice(at.map_or(finished.len()..finished.len(), |at| at..at + 1), summary);
        self.count_records();
    }

    /// If this fails, the next launch reads the game's file instead.
    pub(crate) fn archive(&mut self, log: &Log) {
        self.list(log);
        let _ = fs::remove_file(self.turn_path(log.id()));
        let summary = Summary::of(log, self.key);
        if let (Ok(metadata), Some(summary)) = (fs::metadata(self.path(log.id())), summary) {
            let _ = self.history.append(metadata.into(), &summary);
        }
    }

    fn count_records(&mut self) {
        self.records.clear();
        for summary in self.finished.iter() {
            self.records.entry(summary.opponent).or_default().add(summary.outcome, summary.seat);
        }
    }

    fn turn_path(&self, game: GameId) -> PathBuf {
        self.path(game).with_extension("turn")
    }

    fn append(&self, path: &Path, record: &[u8]) -> io::Result<()> {
        let mut file = match OpenOptions::new().append(true).open(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                fs::create_dir_all(&self.folder)?;
                return disk::replace(
                    path,
                    &[&file::preamble(), record].concat(),
                    Durability::Synced,
                );
            }
            other => other?,
        };
        let length = file.metadata()?.len();
        // Half a record would make those after it unreadable.
        let written = file.write_all(record).and_then(|()| file.sync_data());
        written.inspect_err(|_| {
            _ = OpenOptions::new().write(true).open(path).map(|f| f.set_len(length))
        })
    }
}

/// A power cut can leave half of the last item. It was never sent, so the game goes on without it.
fn read_mending(path: &Path, problems: &mut Vec<Problem>) -> Result<Log, ReadError> {
    match read_log(path) {
        Err(ReadError::Log(cut @ FileError::Cut { number: 2.., whole })) => {
            problems.push(disk::set_aside(path, cut)?);
            OpenOptions::new().write(true).open(path)?.set_len(whole as u64)?;
            read_log(path)
        }
        other => other,
    }
}
