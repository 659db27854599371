//! The archive's folder: plain SGF collections and signed logs, each with an index beside it that is only a cache.

use std::{
    collections::HashSet,
    fs, io,
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
    },
    time::SystemTime,
};

use sha2::{Digest, Sha256};
use wuzi_protocol::{
    GameId, Name, PlayerKey, TableView, Time,
    log::{Log, file},
};
use wuzi_records::{Record, Score};
use wuzi_rules::Colour;

use super::{
    Found, GameRef, ImportReport, Listed, OpenError, Source, Volume, files::record_of, read_file,
    read_games,
};
use crate::{
    LocalGame, Opponent, Problem, now,
    profile::{
        LOG_EXTENSION, LogFolder,
        disk::{self, Durability},
        log_name,
    },
    read_log,
};

/// A game is opened by reading its whole volume, which at this size takes a few milliseconds.
const VOLUME_BYTES: usize = 512 * 1024;
/// Change it when `Listed` does, and every index is made again.
const INDEX_VERSION: u32 = 3;
/// How a game against the computer begins, by the person's colour. Other programs skip the property.
const OWN_COLOUR_MARKS: [(Colour, &str); 2] =
    [(Colour::Black, "(;WUZI[B]"), (Colour::White, "(;WUZI[W]")];

type Stamp = (u32, u64, SystemTime);

fn stamp(path: &Path) -> io::Result<Stamp> {
    fs::metadata(path)
        .and_then(|metadata| Ok((INDEX_VERSION, metadata.len(), metadata.modified()?)))
}

/// Imports are one game wherever they stand. Others that are move for move the same are still two.
fn listed(record: &Record, sgf: &str, path: &Path) -> Listed {
    let name = path.file_name().filter(|_| Source::of(path) != Source::Import).unwrap_or_default();
    let (info, position) = (&record.info, record.final_position());
    let claimed =
        info.score.map(|score| if let Score::Win(colour) = score { Some(colour) } else { None });
    let short = |text: &str| text.chars().take(80).collect::<String>().into();
    Listed {
        id: Sha256::new()
            .chain_update(name.as_encoded_bytes())
            .chain_update(sgf)
            .finalize()
            .first_chunk()
            .map_or(0, |bytes| u128::from_le_bytes(*bytes)),
        black: short(&info.black),
        white: short(&info.white),
        event: short(&info.event),
        date: short(&info.date),
        rule: info.rule,
        moves: position.moves.len() as u32,
        result: claimed.or(position.end.map(|end| Some(end.winner))),
        own: None,
        is_signed: false,
    }
}

/// The id that a game has once it is imported.
pub(crate) fn import_id(record: &Record) -> u128 {
    listed(record, &wuzi_records::sgf(record), Path::new("")).id
}

/// The id that version 0.1.0, which kept no properties, gave an import. Marks make another game of it.
fn bare_id(record: &Record) -> Option<u128> {
    let is_marked = |node| !record.properties(node).marks(record.size).is_empty();
    (!record.line_from(Record::ROOT).any(is_marked)).then(|| {
        let mut bare = record.clone();
        bare.clear_properties();
        import_id(&bare)
    })
}

/// Its id stays the same when a fuller copy takes its place.
fn listed_log(log: &Log, keys: &[PlayerKey]) -> Listed {
    let seat = keys.iter().find_map(|&key| log.header().seat_of(key));
    Listed {
        own: seat.map(|seat| log.position().game.colour_of(seat)),
        is_signed: true,
        ..listed(&record_of(&TableView::of(log)), &log.id().to_string(), Path::new(""))
    }
}

/// Version 0.1.0 left no mark, and so only the computer's name tells.
fn own_colour(record: &Record, path: &Path) -> Option<Colour> {
    (Source::of(path) == Source::Local).then_some(())?;
    let start = disk::read_capped(path, 16).unwrap_or_default();
    let marked = OWN_COLOUR_MARKS.iter().find(|(_, mark)| start.starts_with(mark.as_bytes()));
    let rivals = [(Colour::Black, &record.info.white), (Colour::White, &record.info.black)];
    let named = rivals.iter().find(|(_, rival)| rival.starts_with(Opponent::BUILT_IN));
    marked.map(|(colour, _)| *colour).or(named.map(|(colour, _)| *colour))
}

impl Source {
    fn of(path: &Path) -> Self {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        [Self::Local, Self::Analysis]
            .into_iter()
            .find(|source| name.starts_with(source.prefix()))
            .unwrap_or(Self::Import)
    }

    fn prefix(self) -> &'static str {
        match self {
            Self::Local => "local-",
            Self::Analysis => "analysis-",
            Self::Import => "import-",
        }
    }
}

impl Volume {
    fn new(path: PathBuf, (.., modified): Stamp, games: Vec<Listed>) -> Self {
        let saved = modified.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_secs();
        Self { source: Source::of(&path), saved, games, path }
    }

    fn open(path: PathBuf, keys: &[PlayerKey]) -> Result<Self, OpenError> {
        let stamp = stamp(&path).map_err(|error| OpenError::Io(error.to_string()))?;
        let index = fs::read(path.with_extension("index")).unwrap_or_default();
        if let Some((_, games)) =
            postcard::from_bytes::<(Stamp, _)>(&index).ok().filter(|(was, _)| *was == stamp)
        {
            return Ok(Self::new(path, stamp, games));
        }
        let list = |game: &Record| Listed {
            own: own_colour(game, &path),
            ..listed(game, &wuzi_records::sgf(game), &path)
        };
        let games = match read_file(&path, None)? {
            Found::Records(games) => games.iter().map(list).collect(),
            Found::Log(log) => vec![listed_log(&log, keys)],
        };
        Ok(Self::indexed(path, stamp, games))
    }

    fn indexed(path: PathBuf, stamp: Stamp, games: Vec<Listed>) -> Self {
        let index = postcard::to_stdvec(&(stamp, &games)).unwrap_or_default();
        // Without it, the volume is only slower to open.
        let _ = disk::replace(&path.with_extension("index"), &index, Durability::Cached);
        Self::new(path, stamp, games)
    }

    fn write(path: PathBuf, bytes: &[u8], games: Vec<Listed>) -> Result<Self, Problem> {
        let written = disk::save(&path, bytes)
            .and_then(|()| stamp(&path).map_err(Problem::cannot_save(&path)))?;
        Ok(Self::indexed(path, written, games))
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn is_same_file(&self, other: &Self) -> bool {
        self.path == other.path
    }

    /// When the local game in it started, if that is what it holds.
    pub(crate) fn local_game(&self) -> Option<Time> {
        let number = self.path.file_stem()?.to_str()?.strip_prefix(Source::Local.prefix())?;
        number.parse().ok().map(Time)
    }

    pub(crate) fn read(&self, place: usize) -> Result<Found, OpenError> {
        match read_file(&self.path, None)? {
            Found::Records(games) => {
                let game = games.get(place).ok_or(wuzi_records::ReadError::Empty)?;
                Ok(Found::Records(vec![game.clone()].into()))
            }
            log => Ok(log),
        }
    }

    /// Writes the volume again without these games, or removes it if it has no others.
    pub(crate) fn purge(&self, is_deleted: impl Fn(u128) -> bool) {
        let Some(Ok(contents)) =
            self.games.iter().any(|game| is_deleted(game.id)).then(|| read_games(&self.path, None))
        else {
            return;
        };
        let kept =
            contents.games.iter().zip(&self.games).filter(|(_, listed)| !is_deleted(listed.id));
        let (sgf, games): (String, Vec<Listed>) =
            kept.map(|(game, listed)| (wuzi_records::sgf(game), listed.clone())).unzip();
        // If this fails, the games are listed again at the next launch.
        if games.is_empty() {
            let _ = fs::remove_file(&self.path)
                .and_then(|()| fs::remove_file(self.path.with_extension("index")));
        } else {
            let _ = Self::write(self.path.clone(), sgf.as_bytes(), games);
        }
    }
}

/// How an import is going, shared with the thread that does it.
#[derive(Default)]
pub(crate) struct Import {
    pub(crate) done: AtomicUsize,
    pub(crate) found: AtomicUsize,
    pub(crate) is_cancelled: AtomicBool,
    /// Games that are still on the shelf, but only until the app exits.
    pub(crate) deleted: Vec<GameRef>,
}

impl Import {
    fn note_held(&self, game: GameRef, report: &mut ImportReport) {
        report.revived.extend(self.deleted.contains(&game).then_some(game));
        report.already_held += 1;
    }
}

#[derive(Clone)]
pub(crate) struct Shelf {
    profile: PathBuf,
    /// By which a signed log is known for the player's.
    keys: Vec<PlayerKey>,
}

impl Shelf {
    pub(crate) fn new(profile: &Path, keys: Vec<PlayerKey>) -> Self {
        Self { profile: profile.into(), keys }
    }

    pub(crate) fn load(&self) -> (Vec<Arc<Volume>>, Vec<Problem>) {
        let (mut volumes, mut problems) = (Vec::new(), Vec::new());
        for path in
            ["sgf", LOG_EXTENSION].into_iter().flat_map(|kind| disk::files_in(&self.folder(), kind))
        {
            match Volume::open(path.clone(), &self.keys) {
                Ok(volume) => volumes.push(Arc::new(volume)),
                Err(why) => problems.push(Problem::Damaged { file: path, reason: why.to_string() }),
            }
        }
        (volumes, problems)
    }

    /// Takes the place of any that was saved under the same number.
    pub(crate) fn save_analysis(&self, number: u64, record: &Record) -> Result<Volume, Problem> {
        self.save(self.path(Source::Analysis, number), record, None)
    }

    /// `person` is the name of whoever plays the computer.
    pub(crate) fn save_local(&self, game: &LocalGame, person: &Name) -> Result<Volume, Problem> {
        self.save(
            self.path(Source::Local, game.started().0),
            &game.record(person),
            game.own_colour(),
        )
    }

    pub(crate) fn has_local(&self, started: Time) -> bool {
        self.path(Source::Local, started.0).exists()
    }

    pub(crate) fn remove_local(&self, started: Time) -> Result<(), Problem> {
        let path = self.path(Source::Local, started.0);
        disk::remove(&path).and_then(|()| disk::remove(&path.with_extension("index")))
    }

    pub(crate) fn listed_log(&self, log: &Log) -> Listed {
        listed_log(log, &self.keys)
    }

    pub(crate) fn log_path(&self, game: GameId) -> PathBuf {
        self.folder().join(format!("{}{}", Source::Import.prefix(), log_name(game)))
    }

    /// Adds the games that are not held yet. A cancelled import keeps those that it has dealt with.
    pub(crate) fn import(
        &self,
        batches: impl Iterator<Item = Found>,
        progress: &Import,
        report: &mut ImportReport,
    ) -> Result<(), Problem> {
        let mut held: HashSet<u128> =
            self.load().0.iter().flat_map(|volume| &volume.games).map(|game| game.id).collect();
        let held_before = held.clone();
        let (mut text, mut games, started) = (String::new(), Vec::new(), now().0);
        let flush = |text: &mut String, games: &mut Vec<Listed>, report: &mut ImportReport| {
            let (path, count) = (
                self.folder().join(format!(
                    "{}{started}-{:07}.sgf",
                    Source::Import.prefix(),
                    report.added
                )),
                games.len(),
            );
            Volume::write(path, std::mem::take(text).as_bytes(), std::mem::take(games))
                .map(|_| report.added += count)
        };
        for batch in batches.take_while(|_| !progress.is_cancelled.load(Relaxed)) {
            let batch = match batch {
                Found::Records(records) => records,
                Found::Log(log) => {
                    self.import_log(&log, progress, report)?;
                    continue;
                }
            };
            progress.found.fetch_add(batch.len(), Relaxed);
            for record in batch.iter().take_while(|_| !progress.is_cancelled.load(Relaxed)) {
                progress.done.fetch_add(1, Relaxed);
                let sgf = wuzi_records::sgf(record);
                let game = listed(record, &sgf, Path::new(""));
                let earlier = || bare_id(record).filter(|id| held_before.contains(id));
                let earlier = (!held_before.is_empty()).then(earlier).flatten();
                if let Some(id) = earlier.or((!held.insert(game.id)).then_some(game.id)) {
                    progress.note_held(GameRef::Unsigned(id), report);
                    continue;
                }
                report.with_warnings += usize::from(!record.warnings.is_empty());
                text += &sgf;
                games.push(game);
                if text.len() >= VOLUME_BYTES {
                    flush(&mut text, &mut games, report)?;
                }
            }
        }
        if games.is_empty() { Ok(()) } else { flush(&mut text, &mut games, report) }
    }

    fn import_log(
        &self,
        log: &Log,
        progress: &Import,
        report: &mut ImportReport,
    ) -> Result<(), Problem> {
        progress.found.fetch_add(1, Relaxed);
        progress.done.fetch_add(1, Relaxed);
        if LogFolder::Own.path(&self.profile, log.id()).exists() {
            progress.note_held(GameRef::Signed(log.id()), report);
            return Ok(());
        }
        let (path, game) = (self.log_path(log.id()), listed_log(log, &self.keys));
        let (id, held) = (game.id, read_log(&path).ok());
        // Of two copies that each lack something, the first stays.
        let is_fuller = |held: &Log| held.items().iter().all(|item| log.items().contains(item));
        if held.as_ref().is_none_or(is_fuller) {
            Volume::write(path, &file::write(log), vec![game])?;
        }
        match held {
            Some(_) => progress.note_held(GameRef::Unsigned(id), report),
            None => report.added += 1,
        }
        Ok(())
    }

    fn save(&self, path: PathBuf, record: &Record, own: Option<Colour>) -> Result<Volume, Problem> {
        let sgf = wuzi_records::sgf(record);
        let game = Listed { own, ..listed(record, &sgf, &path) };
        let mark = OWN_COLOUR_MARKS.iter().find(|(colour, _)| Some(*colour) == own);
        let marked = sgf.replacen("(;", mark.map_or("(;", |(_, mark)| mark), 1);
        Volume::write(path, marked.as_bytes(), vec![game])
    }

    fn path(&self, source: Source, number: u64) -> PathBuf {
        self.folder().join(format!("{}{number}.sgf", source.prefix()))
    }

    fn folder(&self) -> PathBuf {
        self.profile.join("archive")
    }
}
