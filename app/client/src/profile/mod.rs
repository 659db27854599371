//! A player's folder: key, settings, contacts and games. One process holds it at a time.

mod bundle;
mod contacts;
pub(crate) mod disk;
mod games;
mod history;
mod import;
mod journal;
mod key;
mod ladders;
mod listing;
mod preferences;
mod settings;
mod survey;

use std::{
    fs::{self, File, TryLockError},
    io,
    path::{Path, PathBuf},
};

pub use bundle::{Bundle, BundleError};
pub(crate) use contacts::Contacts;
use disk::Durability;
pub(crate) use games::{GameFiles, LOG_EXTENSION, Unsettled, is_log, log_name};
pub use games::{LogFolder, ReadError, read_log};
pub use history::{Summary, Tally};
pub(crate) use journal::JournalFiles;
pub(crate) use ladders::LadderFiles;
pub use ladders::stored_ladders;
pub use listing::{StoredGame, stored_games};
pub use preferences::{Colours, Language, Preferences, Theme};
pub use settings::Settings;
pub(crate) use survey::Findings;
use wuzi_protocol::{Identity, Name, PlayerKey};

use crate::{account::Account, local::LocalGames};

const LOCK_FILE: &str = "lock";
const NOTE_FILE: &str = "window";
const MAX_PLAYERS_PER_MACHINE: u32 = 100;

/// Why a profile cannot be opened.
#[derive(Debug, thiserror::Error)]
pub enum ProfileError {
    #[error("this system has no folder for application data: name one with --profile")]
    NoHome,
    #[error("cannot use {path}: {reason}")]
    Io { path: PathBuf, reason: io::Error },
    #[error("{0} was written by a newer Wuzi and is left untouched: update this one")]
    Newer(PathBuf),
    #[error("{MAX_PLAYERS_PER_MACHINE} copies of Wuzi are already using {0}")]
    Crowded(PathBuf),
    #[error("there is no profile in {0}")]
    Missing(PathBuf),
}

impl ProfileError {
    fn at(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |reason| Self::Io { path: path.into(), reason }
    }
}

/// Something wrong that does not stop the app.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Problem {
    #[error("a damaged file is kept as {file}: {reason}")]
    Damaged { file: PathBuf, reason: String },
    #[error("cannot save {file}: {reason}")]
    CannotSave { file: PathBuf, reason: String },
    #[error("network play is unavailable: {0}")]
    NoNetwork(String),
    #[error(
        "another computer has this profile's key, so the two cannot meet: run `wuzi profile new-key` on the copy"
    )]
    SameKey,
}

impl Problem {
    /// Whether it is a signed game that cannot be saved.
    pub fn is_unsaved_game(&self) -> bool {
        matches!(self, Self::CannotSave { file, .. } if is_log(file))
    }

    pub(crate) fn cannot_save(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |error| Self::CannotSave { file: path.into(), reason: error.to_string() }
    }
}

/// A player's folder, locked, and what it holds.
pub struct Profile {
    pub(crate) home: Home,
    pub(crate) settings: Settings,
    pub(crate) account: Account,
    pub(crate) contacts: Contacts,
    pub(crate) local: LocalGames,
    pub(crate) problems: Vec<Problem>,
    /// It had no key before it was opened, and nobody has played from it since.
    pub(crate) is_new: bool,
}

/// The folder, its lock and its key.
pub(crate) struct Home {
    pub(crate) folder: PathBuf,
    pub(crate) identity: Identity,
    is_extra: bool,
    _lock: File,
}

impl Home {
    pub(crate) fn key(&self) -> PlayerKey {
        self.identity.key()
    }

    /// The key, then those that the profile had before.
    pub(crate) fn keys(&self) -> Vec<PlayerKey> {
        [vec![self.key()], key::former(&self.folder)].concat()
    }

    pub(crate) fn asked_for_key(&self) -> PlayerKey {
        let held = key::read(&self.asked_for_folder().join(key::FILE)).ok().flatten();
        held.map_or(self.key(), |identity| identity.key())
    }

    fn asked_for_folder(&self) -> &Path {
        self.folder.parent().filter(|_| self.is_extra).unwrap_or(&self.folder)
    }
}

impl Profile {
    /// Whether the one in that folder has a signed game going, without opening it.
    pub fn has_unsettled_games(folder: &Path) -> bool {
        fs::read_dir(folder.join(games::MARKS_FOLDER)).is_ok_and(|mut marks| marks.next().is_some())
    }

    /// Opens the profile in `root`, by default the platform's usual folder. If another process
    /// holds that one, this becomes the next player, with a folder inside it. `name` is the nickname
    /// for a profile that is new.
    pub fn open(root: Option<&Path>, name: Option<&Name>) -> Result<Self, ProfileError> {
        let root = root_folder(root)?;
        for player in 1..=MAX_PLAYERS_PER_MACHINE {
            let folder =
                if player == 1 { root.clone() } else { root.join(format!("player-{player}")) };
            if let Some(lock) = lock(&folder).map_err(ProfileError::at(&folder))? {
                let profile = Self::load(folder, lock, player > 1, || {
                    name.cloned().unwrap_or_else(|| system_name(player))
                })?;
                return Ok(profile);
            }
        }
        Err(ProfileError::Crowded(root))
    }

    /// The folder of the profile in `root`, by default the platform's usual one, if it has a key.
    /// It is neither made nor locked.
    pub fn find(root: Option<&Path>) -> Result<PathBuf, ProfileError> {
        let root = root_folder(root)?;
        if root.join(key::FILE).is_file() { Ok(root) } else { Err(ProfileError::Missing(root)) }
    }

    /// Where it is.
    pub fn folder(&self) -> &Path {
        &self.home.folder
    }

    /// Who it is.
    pub fn key(&self) -> PlayerKey {
        self.home.key()
    }

    /// As they are stored, without this run's flags.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The folder of the profile that was asked for, even if another process holds it.
    pub fn asked_for_folder(&self) -> &Path {
        self.home.asked_for_folder()
    }

    /// Makes this another player, who keeps the games and the settings.
    pub fn renew_key(&mut self) -> Result<(), Problem> {
        let path = self.folder().join(key::FILE);
        let renewed =
            key::keep_former(self.folder(), &self.home.identity).and_then(|()| key::make(&path));
        self.home.identity = renewed.map_err(Problem::cannot_save(&path))?;
        self.leave_former_self()
    }

    /// Whether a signed game has begun and not ended.
    pub fn has_game_in_progress(&self) -> bool {
        let unsettled = GameFiles::new(self.folder(), self.home.keys()).open(&mut Vec::new());
        unsettled.iter().any(|(log, _)| log.has_started() && log.outcome().is_none())
    }

    /// Whether the profile that was asked for is held by another process.
    pub fn is_extra(&self) -> bool {
        self.home.is_extra
    }

    /// Leaves a line, readable by the profile's owner only, for later launches to find.
    pub fn leave_note(&self, note: &str) -> io::Result<()> {
        disk::replace(&self.folder().join(NOTE_FILE), note.as_bytes(), Durability::Cached)
    }

    /// The note of the process that holds the profile in `root`, if one does.
    pub fn holders_note(root: Option<&Path>) -> Option<String> {
        let root = root_folder(root).ok()?;
        lock(&root).ok()?.is_none().then(|| fs::read_to_string(root.join(NOTE_FILE)).ok())?
    }

    /// Drops what went with the key that the profile had.
    fn leave_former_self(&mut self) -> Result<(), Problem> {
        self.problems.retain(|problem| *problem != Problem::SameKey);
        // The session may be the original's, which a logout here would end.
        self.account.session.take().map_or(Ok(()), |_| self.account.save(self.folder()))
    }

    fn load(
        folder: PathBuf,
        lock: File,
        is_extra: bool,
        name: impl FnOnce() -> Name,
    ) -> Result<Self, ProfileError> {
        let mut problems = Vec::new();
        // An earlier holder's note no longer holds.
        let _ = fs::remove_file(folder.join(NOTE_FILE));
        let stored = disk::load_json(&folder.join(Settings::FILE), &mut problems)?;
        let contacts = disk::load_json(&folder.join(Contacts::FILE), &mut problems)?;
        let account =
            disk::load_json(&folder.join(Account::FILE), &mut problems)?.unwrap_or_default();
        let local = LocalGames::load(&folder, &mut problems)?;
        let key_file = folder.join(key::FILE);
        let is_new = !key_file.exists();
        let identity = key::load(&key_file, &mut problems).map_err(ProfileError::at(&key_file))?;
        let settings = stored.unwrap_or_else(|| {
            let settings = Settings::new(name());
            problems.extend(settings.save(&folder).err());
            settings
        });
        let contacts = contacts.unwrap_or_default();
        let home = Home { folder, identity, is_extra, _lock: lock };
        Ok(Self { home, settings, account, contacts, local, problems, is_new })
    }
}

fn root_folder(given: Option<&Path>) -> Result<PathBuf, ProfileError> {
    match given {
        Some(root) => std::path::absolute(root).map_err(ProfileError::at(root)),
        None => Ok(directories::ProjectDirs::from("", "", "Wuzi")
            .ok_or(ProfileError::NoHome)?
            .data_local_dir()
            .into()),
    }
}

/// The system releases the lock when its process ends, however it ends.
fn lock(folder: &Path) -> io::Result<Option<File>> {
    fs::create_dir_all(folder)?;
    // Windows enforces a lock, so the file must not be emptied while another has it.
    let file =
        File::options().write(true).create(true).truncate(false).open(folder.join(LOCK_FILE))?;
    match file.try_lock() {
        Ok(()) => Ok(Some(file)),
        Err(TryLockError::WouldBlock) => Ok(None),
        Err(TryLockError::Error(error)) => Err(error),
    }
}

fn system_name(player: u32) -> Name {
    const IMPERSONAL: [&str; 5] = ["root", "user", "admin", "administrator", "ubuntu"];
    let user = whoami::username().ok().filter(|user| !IMPERSONAL.contains(&&*user.to_lowercase()));
    let name = Name::fitted(&user.or_else(|| whoami::hostname().ok()).unwrap_or_default());
    if player == 1 { name } else { name.numbered(player) }
}
