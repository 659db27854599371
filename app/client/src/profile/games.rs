//! The profile's `.wuzi` files.

use std::{
    collections::{HashMap, HashSet},
    fs::{self, File, OpenOptions},
    io::{self, Write},
    path::{Path, PathBuf},
    sync::Arc,
};

use wuzi_protocol::{
    GameId, PlayerKey, TurnNote, TurnStart,
    log::{
        Item, Log,
        file::{self, FileError},
    },
};

use super::{
    Problem, Summary, Tally,
    disk::{self, Durability},
    history::HistoryFile,
    survey::{Findings, Survey, read_mending},
};
use crate::clock::{now, uptime};

/// Up to this many files, a launch goes through them before it shows anything.
const FEW_FILES: usize = 64;
pub(super) const MARKS_FOLDER: &str = "unsettled";

/// Why a `.wuzi` file gave no log.
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Log(#[from] FileError),
}

pub(crate) const LOG_EXTENSION: &str = "wuzi";

pub(crate) fn log_name(game: GameId) -> String {
    format!("{game}.{LOG_EXTENSION}")
}

pub(crate) fn is_log(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == LOG_EXTENSION)
}

/// Reads and verifies a `.wuzi` file.
pub fn read_log(path: &Path) -> Result<Log, ReadError> {
    Ok(file::read(&disk::read_capped(path, file::MAX_FILE_BYTES)?)?)
}

/// Where a profile keeps signed logs. The others are apart from its own, which are appended to.
#[derive(Clone, Copy)]
pub enum LogFolder {
    Own,
    Watched,
    Downloaded,
}

impl LogFolder {
    pub(crate) const ALL: [Self; 3] = [Self::Own, Self::Watched, Self::Downloaded];

    pub(crate) fn within(self, profile: &Path) -> PathBuf {
        profile.join(match self {
            Self::Own => "games",
            Self::Watched => "watched",
            Self::Downloaded => "downloads",
        })
    }

    pub fn path(self, profile: &Path, game: GameId) -> PathBuf {
        self.within(profile).join(log_name(game))
    }
}

/// A stored game for the node to take up.
pub(crate) type Unsettled = (Log, Option<TurnStart>);

pub(crate) struct GameFiles {
    folder: PathBuf,
    /// Has an empty file for each unsettled game, so that a launch finds those at once.
    marks: PathBuf,
    /// The player's key, and any that the profile had before.
    keys: Vec<PlayerKey>,
    history: HistoryFile,
    /// Games that this run has read or written, until the survey is in.
    in_hand: Option<HashSet<GameId>>,
    /// Oldest first.
    finished: Arc<Vec<Summary>>,
    tallies: HashMap<PlayerKey, Tally>,
}

impl GameFiles {
    pub(crate) fn new(profile: &Path, keys: Vec<PlayerKey>) -> Self {
        Self {
            folder: LogFolder::Own.within(profile),
            marks: profile.join(MARKS_FOLDER),
            keys,
            history: HistoryFile(profile.join(HistoryFile::NAME)),
            in_hand: None,
            finished: Arc::default(),
            tallies: HashMap::new(),
        }
    }

    /// The games that are known to be unsettled. A [`GameFiles::survey`] finds the rest.
    pub(crate) fn open(&mut self, problems: &mut Vec<Problem>) -> Vec<Unsettled> {
        self.in_hand = Some(HashSet::new());
        let marks = fs::read_dir(&self.marks).into_iter().flatten().flatten();
        let marked = marks.filter_map(|mark| mark.file_name().to_str()?.parse().ok());
        self.take_up(marked.collect(), problems)
    }

    pub(crate) fn are_few(&self) -> bool {
        fs::read_dir(&self.folder).into_iter().flatten().nth(FEW_FILES).is_none()
    }

    pub(crate) fn are_all_listed(&self) -> bool {
        self.in_hand.is_none()
    }

    pub(crate) fn survey(&self) -> Survey {
        Survey {
            folder: self.folder.clone(),
            history: self.history.clone(),
            keys: self.keys.clone(),
            known: self.in_hand.clone().unwrap_or_default(),
        }
    }

    /// Lists the finished games that a survey found, and returns the others.
    pub(crate) fn adopt(
        &mut self,
        findings: Findings,
        problems: &mut Vec<Problem>,
    ) -> Vec<Unsettled> {
        let Findings { mut finished, mut unsettled, problems: found } = findings;
        let in_hand = self.in_hand.take().unwrap_or_default();
        problems.extend(found);
        finished.retain(|summary| !in_hand.contains(&summary.game));
        finished.extend(self.finished.iter().cloned());
        finished.sort_by_key(|summary| summary.date);
        self.finished = Arc::new(finished);
        self.count_tallies();
        unsettled.retain(|game| !in_hand.contains(game));
        self.take_up(unsettled, problems)
    }

    pub(crate) fn path(&self, game: GameId) -> PathBuf {
        self.folder.join(log_name(game))
    }

    pub(crate) fn finished(&self) -> &Arc<Vec<Summary>> {
        &self.finished
    }

    pub(crate) fn tally_against(&self, opponent: PlayerKey) -> Tally {
        self.tallies.get(&opponent).copied().unwrap_or_default()
    }

    /// The score over a run of rematches that ends with `last`.
    pub(crate) fn series(&self, last: GameId) -> Tally {
        let (mut tally, mut wanted) = (Tally::default(), Some(last));
        for summary in self.finished.iter().rev() {
            if Some(summary.game) == wanted {
                tally.add(summary.outcome, summary.seat);
                wanted = summary.follows;
            }
        }
        tally
    }

    pub(crate) fn store(&mut self, game: GameId, item: &Item) -> Result<(), Problem> {
        let path = self.path(game);
        self.mark(game);
        self.append(&path, &file::record(item)).map_err(Problem::cannot_save(&path))
    }

    /// Losing this only restarts the current turn, so it is neither synced nor reported.
    pub(crate) fn note_turn(&self, game: GameId, turn: TurnStart, stands: bool) {
        let note = TurnNote::new(turn, stands, now(), uptime());
        // One disk sector, written in place: a full disk takes it, and a rename would slow each move.
        let json = format!("{:512}", serde_json::to_string(&note).unwrap_or_default());
        let file =
            OpenOptions::new().write(true).create(true).truncate(false).open(self.turn_path(game));
        let _ = file.and_then(|mut file| file.write_all(json.as_bytes()));
    }

    /// A file that stays behind is discarded again at the next launch.
    pub(crate) fn discard(&mut self, game: GameId) {
        if self.finished.iter().any(|listed| listed.game == game) {
            Arc::make_mut(&mut self.finished).retain(|listed| listed.game != game);
            self.count_tallies();
        }
        let _ = fs::remove_file(self.path(game));
        self.unmark(game);
    }

    pub(crate) fn rewrite(&self, log: &Log) -> Result<(), Problem> {
        disk::save(&self.path(log.id()), &file::write(log))
    }

    /// Adds what a settled game's file lacks of this log of it.
    pub(crate) fn amend(&mut self, fuller: &Log) -> Result<(), Problem> {
        let Ok(mut log) = read_log(&self.path(fuller.id())) else { return Ok(()) };
        for item in fuller.items() {
            if log.insert(item) == Ok(true) {
                self.store(log.id(), item)?;
            }
        }
        self.archive(&log);
        Ok(())
    }

    /// Lists a game that has an outcome, in place of any earlier one.
    pub(crate) fn list(&mut self, log: &Log) {
        let summary = Summary::of(log, &self.keys);
        self.in_hand.iter_mut().for_each(|in_hand| _ = in_hand.insert(log.id()));
        let at = self.finished.iter().rposition(|listed| listed.game == log.id());
        if at.map(|at| &self.finished[at]) == summary.as_ref() {
            return;
        }
        let finished = Arc::make_mut(&mut self.finished);
        finished.splice(at.map_or(finished.len()..finished.len(), |at| at..at + 1), summary);
        self.count_tallies();
    }

    /// If this fails, the next launch reads the game's file instead.
    pub(crate) fn archive(&mut self, log: &Log) {
        self.list(log);
        let summary = Summary::of(log, &self.keys);
        if let (Ok(metadata), Some(summary)) = (fs::metadata(self.path(log.id())), summary) {
            let _ = self.history.append(&metadata.into(), &summary);
        }
        self.unmark(log.id());
    }

    fn take_up(&mut self, games: Vec<GameId>, problems: &mut Vec<Problem>) -> Vec<Unsettled> {
        let mut unsettled = Vec::new();
        for game in games {
            let file = self.path(game);
            match read_mending(&file, problems) {
                Ok(log) if log.id() == game && log.header().seat_of(self.keys[0]).is_some() => {
                    let note = fs::read(self.turn_path(game)).unwrap_or_default();
                    let note = serde_json::from_slice::<TurnNote>(&note).ok();
                    self.mark(game);
                    self.list(&log);
                    unsettled.push((log, note.map(|note| note.resumed(now(), uptime()))));
                }
                // It is of an earlier key.
                Ok(log) => {
                    self.list(&log);
                    self.unmark(game);
                }
                Err(ReadError::Io(error)) if error.kind() == io::ErrorKind::NotFound => {
                    self.unmark(game)
                }
                Err(why) => {
                    self.in_hand.iter_mut().for_each(|in_hand| _ = in_hand.insert(game));
                    problems.push(Problem::Damaged { file, reason: why.to_string() });
                }
            }
        }
        unsettled.sort_by_key(|(log, _)| log.header().date);
        unsettled
    }

    /// Without its mark, a game is found by the survey instead.
    fn mark(&mut self, game: GameId) {
        self.in_hand.iter_mut().for_each(|in_hand| _ = in_hand.insert(game));
        let mark = self.marks.join(game.to_string());
        if !mark.exists() {
            let _ = fs::create_dir_all(&self.marks).and_then(|()| File::create(mark));
        }
    }

    fn unmark(&self, game: GameId) {
        let _ = fs::remove_file(self.turn_path(game));
        let _ = fs::remove_file(self.marks.join(game.to_string()));
    }

    fn count_tallies(&mut self) {
        self.tallies.clear();
        for summary in self.finished.iter() {
            self.tallies.entry(summary.opponent).or_default().add(summary.outcome, summary.seat);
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
