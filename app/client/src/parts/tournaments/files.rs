//! The profile's tournaments, and the games that they ask about.

use std::{
    cmp::Reverse,
    collections::BTreeSet,
    fs::{self, OpenOptions},
    io::{self, Write},
    path::{Path, PathBuf},
};

use wuzi_protocol::{EventId, GameId, log, log::Log};
use wuzi_tournament::{DiskFailed, Dossier, Notes, Storage, file};

use super::EventFileError;
use crate::{
    Problem, ReadError,
    parts::{Effect, Effects},
    profile::{
        LogFolder,
        disk::{self, Durability},
        log_name,
    },
    read_log,
};

const FOLDER: &str = "events";
/// For games that a verdict ended while they were being played.
const ASIDE_FOLDER: &str = "aside";

/// Where the profile in that folder keeps its copy of a tournament.
pub fn tournament_file(profile: &Path, event: EventId) -> PathBuf {
    profile.join(FOLDER).join(format!("{event}.{}", file::EXTENSION))
}

/// The tournaments of the profile in that folder, newest first, and the files that could not be
/// read. Another process may hold the profile.
pub fn stored_tournaments(profile: &Path) -> (Vec<(PathBuf, Dossier)>, Vec<Problem>) {
    let (mut found, mut problems) = (Vec::new(), Vec::new());
    for event in list(profile) {
        let file = tournament_file(profile, event);
        match read_own(&file, event) {
            Ok((dossier, _)) => found.push((file, dossier)),
            Err(why) => problems.push(Problem::Damaged { file, reason: why.to_string() }),
        }
    }
    found.sort_by_key(|(_, dossier)| Reverse(dossier.date()));
    (found, problems)
}

/// The last written first, since those are likeliest to be open.
pub(super) fn list(profile: &Path) -> Vec<EventId> {
    let mut files = disk::files_in(&profile.join(FOLDER), file::EXTENSION);
    files.sort_by_cached_key(|path| Reverse(fs::metadata(path).and_then(|it| it.modified()).ok()));
    files.iter().filter_map(|path| path.file_stem()?.to_str()?.parse().ok()).collect()
}

pub(super) fn read_bytes(path: &Path) -> Result<Vec<u8>, EventFileError> {
    disk::read_capped(path, file::MAX_BYTES).map_err(|error| EventFileError::Io(error.to_string()))
}

fn read_own(path: &Path, event: EventId) -> Result<(Dossier, bool), EventFileError> {
    let read = file::read_own(&read_bytes(path)?)?;
    let misnamed = || EventFileError::Io("it holds another tournament than its name says".into());
    Some(read).filter(|(dossier, _)| dossier.id() == event).ok_or_else(misnamed)
}

fn notes_file(profile: &Path, event: EventId) -> PathBuf {
    tournament_file(profile, event).with_extension("json")
}

/// A stored tournament as it was found.
pub(crate) struct Loaded {
    pub(super) event: EventId,
    /// With whether half a record had to be left out.
    pub(super) read: Result<(Dossier, bool), EventFileError>,
    pub(super) notes: Notes,
    pub(super) problems: Vec<Problem>,
}

impl Loaded {
    pub(super) fn read(profile: &Path, event: EventId) -> Self {
        let (file, mut problems) = (tournament_file(profile, event), Vec::new());
        let notes = disk::load_json(&notes_file(profile, event), &mut problems);
        let read = match &notes {
            Ok(_) => read_own(&file, event),
            Err(error) => Err(EventFileError::Io(error.to_string())),
        };
        let damaged = |why: &EventFileError| Problem::Damaged { file, reason: why.to_string() };
        problems.extend(read.as_ref().err().map(damaged));
        Self { event, read, notes: notes.ok().flatten().unwrap_or_default(), problems }
    }
}

pub(super) struct Files {
    profile: PathBuf,
    /// Whether the node's games may be acted on now.
    pub(super) has_stored_all_games: bool,
    /// Whether this run takes the profile's own games up at all.
    is_playing_own: bool,
    /// Files that are left as they are, until there is a copy to take their place.
    pub(super) damaged: BTreeSet<EventId>,
    /// Tournaments whose last write failed.
    failing: BTreeSet<EventId>,
    pub(super) effects: Effects,
}

impl Files {
    pub(super) fn new(profile: &Path, is_playing_own: bool) -> Self {
        Self {
            profile: profile.into(),
            has_stored_all_games: false,
            is_playing_own,
            damaged: BTreeSet::new(),
            failing: BTreeSet::new(),
            effects: Effects::new(),
        }
    }

    pub(super) fn profile(&self) -> &Path {
        &self.profile
    }

    pub(super) fn delete(&self, event: EventId) -> Result<(), Problem> {
        disk::remove(&tournament_file(&self.profile, event))?;
        disk::remove(&notes_file(&self.profile, event))
    }

    fn aside_file(&self, game: GameId) -> PathBuf {
        self.profile.join(ASIDE_FOLDER).join(log_name(game))
    }

    fn report(&mut self, result: Result<(), Problem>) -> Result<(), DiskFailed> {
        result.map_err(|problem| {
            self.effects.push(Effect::Report(problem));
            DiskFailed
        })
    }

    fn note_write(
        &mut self,
        event: EventId,
        result: Result<(), Problem>,
    ) -> Result<(), DiskFailed> {
        if result.is_err() {
            self.failing.insert(event);
        } else if self.failing.remove(&event) && self.failing.is_empty() {
            self.effects.push(Effect::SavingWorks(self.profile.join(FOLDER)));
        }
        self.report(result)
    }
}

impl Storage for Files {
    fn replace(&mut self, event: EventId, bytes: &[u8]) -> Result<(), DiskFailed> {
        let path = tournament_file(&self.profile, event);
        if self.damaged.contains(&event) && path.exists() {
            let kept = disk::set_aside(&path, "a whole copy has taken its place");
            let kept = kept.map(|problem| self.effects.push(Effect::Report(problem)));
            self.note_write(event, kept.map_err(Problem::cannot_save(&path)))?;
        }
        self.damaged.remove(&event);
        self.note_write(event, disk::save(&path, bytes))
    }

    fn append(&mut self, event: EventId, bytes: &[u8], is_own: bool) -> Result<(), DiskFailed> {
        let path = tournament_file(&self.profile, event);
        let written = OpenOptions::new().append(true).open(&path).and_then(|mut file| {
            file.write_all(bytes)?;
            if is_own { file.sync_data() } else { Ok(()) }
        });
        self.note_write(event, written.map_err(Problem::cannot_save(&path)))
    }

    fn note(&mut self, event: EventId, notes: &Notes) -> Result<(), DiskFailed> {
        let path = notes_file(&self.profile, event);
        let folder =
            fs::create_dir_all(self.profile.join(FOLDER)).map_err(Problem::cannot_save(&path));
        self.note_write(
            event,
            folder.and_then(|()| disk::save_json(&path, notes, Durability::Synced)),
        )
    }

    fn has_stored_all_games(&self) -> bool {
        self.has_stored_all_games && self.is_playing_own
    }

    fn own_game(&mut self, game: GameId) -> Result<Option<Log>, DiskFailed> {
        let files = [LogFolder::Own.path(&self.profile, game), self.aside_file(game)];
        for file in files.into_iter().filter(|_| self.is_playing_own) {
            match read_log(&file) {
                Err(ReadError::Io(error)) if error.kind() == io::ErrorKind::NotFound => {}
                // The games' own part reports what is wrong with it.
                read => {
                    return read.ok().filter(|log| log.id() == game).map(Some).ok_or(DiskFailed);
                }
            }
        }
        Ok(None)
    }

    fn put_aside(&mut self, log: &Log) -> Result<(), DiskFailed> {
        self.report(disk::save(&self.aside_file(log.id()), &log::file::write(log)))
    }

    fn bring_back(&mut self, log: &Log) -> Result<(), DiskFailed> {
        let path = LogFolder::Own.path(&self.profile, log.id());
        match (self.is_playing_own, path.exists()) {
            (false, _) => Err(DiskFailed),
            (true, true) => Ok(()),
            (true, false) => self.report(disk::save(&path, &log::file::write(log))),
        }
    }
}
