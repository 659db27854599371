//! The archive's folder: plain SGF collections, each with an index beside it that is only a cache.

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
use wuzi_records::{Record, Score};

use super::{GameRef, ImportReport, Listed, OpenError, Source, Volume, read_games};
use crate::{
    Problem, now,
    profile::disk::{self, Durability},
};

/// A game is opened by reading its whole volume, which at this size takes a few milliseconds.
const VOLUME_BYTES: usize = 512 * 1024;
/// Change it when `Listed` does, and every index is made again.
const INDEX_VERSION: u32 = 1;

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
    }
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

    fn open(path: PathBuf) -> Result<Self, OpenError> {
        let stamp = stamp(&path).map_err(|error| OpenError::Io(error.to_string()))?;
        let index = fs::read(path.with_extension("index")).unwrap_or_default();
        if let Some((_, games)) =
            postcard::from_bytes::<(Stamp, _)>(&index).ok().filter(|(was, _)| *was == stamp)
        {
            return Ok(Self::new(path, stamp, games));
        }
        let games = read_games(&path, None)?
            .games
            .iter()
            .map(|game| listed(game, &wuzi_records::sgf(game), &path))
            .collect();
        Ok(Self::indexed(path, stamp, games))
    }

    fn indexed(path: PathBuf, stamp: Stamp, games: Vec<Listed>) -> Self {
        let index = postcard::to_stdvec(&(stamp, &games)).unwrap_or_default();
        // Without it, the volume is only slower to open.
        let _ = disk::replace(&path.with_extension("index"), &index, Durability::Cached);
        Self::new(path, stamp, games)
    }

    fn write(path: PathBuf, sgf: &str, games: Vec<Listed>) -> Result<Self, Problem> {
        let written = disk::save(&path, sgf.as_bytes())
            .and_then(|()| stamp(&path).map_err(Problem::cannot_save(&path)))?;
        Ok(Self::indexed(path, written, games))
    }

    pub(crate) fn is_same_file(&self, other: &Self) -> bool {
        self.path == other.path
    }

    pub(crate) fn read(&self, place: usize) -> Result<Record, OpenError> {
        read_games(&self.path, None)?
            .games
            .into_iter()
            .nth(place)
            .ok_or(wuzi_records::ReadError::Empty.into())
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
            let _ = Self::write(self.path.clone(), &sgf, games);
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

#[derive(Clone)]
pub(crate) struct Shelf(pub(crate) PathBuf);

impl Shelf {
    pub(crate) fn load(&self) -> (Vec<Arc<Volume>>, Vec<Problem>) {
        let (mut volumes, mut problems) = (Vec::new(), Vec::new());
        let paths = fs::read_dir(&self.0).into_iter().flatten().flatten().map(|entry| entry.path());
        for path in
            paths.filter(|path| path.extension().is_some_and(|extension| extension == "sgf"))
        {
            match Volume::open(path.clone()) {
                Ok(volume) => volumes.push(Arc::new(volume)),
                Err(why) => problems.push(Problem::Damaged { file: path, reason: why.to_string() }),
            }
        }
        volumes.sort_by(|a, b| a.path.cmp(&b.path));
        (volumes, problems)
    }

    /// Saves one game, in place of any that was saved under the same number.
    pub(crate) fn save(
        &self,
        source: Source,
        number: u64,
        record: &Record,
    ) -> Result<Volume, Problem> {
        let sgf = wuzi_records::sgf(record);
        let path = self.0.join(format!("{}{number}.sgf", source.prefix()));
        Volume::write(path.clone(), &sgf, vec![listed(record, &sgf, &path)])
    }

    /// Adds the games that are not held yet. A cancelled import keeps those that it has dealt with.
    pub(crate) fn import(
        &self,
        batches: impl Iterator<Item = Arc<Vec<Record>>>,
        progress: &Import,
        report: &mut ImportReport,
    ) -> Result<(), Problem> {
        let mut held: HashSet<u128> =
            self.load().0.iter().flat_map(|volume| &volume.games).map(|game| game.id).collect();
        let (mut text, mut games, started) = (String::new(), Vec::new(), now().0);
        let flush = |text: &mut String, games: &mut Vec<Listed>, report: &mut ImportReport| {
            let (path, count) = (
                self.0.join(format!(
                    "{}{started}-{:07}.sgf",
                    Source::Import.prefix(),
                    report.added
                )),
                games.len(),
            );
            Volume::write(path, &std::mem::take(text), std::mem::take(games))
                .map(|_| report.added += count)
        };
        for batch in batches.take_while(|_| !progress.is_cancelled.load(Relaxed)) {
            progress.found.fetch_add(batch.len(), Relaxed);
            for record in batch.iter().take_while(|_| !progress.is_cancelled.load(Relaxed)) {
                progress.done.fetch_add(1, Relaxed);
                let sgf = wuzi_records::sgf(record);
                let game = listed(record, &sgf, Path::new(""));
                if !held.insert(game.id) {
                    report.revived.extend(
                        progress.deleted.contains(&GameRef::Unsigned(game.id)).then_some(game.id),
                    );
                    report.already_held += 1;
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
}
