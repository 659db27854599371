//! Files that a kill at any moment leaves whole.

use std::{
    fs::{self, File},
    io::{self, Read, Write},
    path::{Path, PathBuf},
    thread,
    time::Duration,
};

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{Problem, ProfileError};

const VERSION: u32 = 1;
pub(super) const MAX_JSON_BYTES: usize = 4 << 20;

/// Reads at most one byte more than `limit`, so that a caller can tell that it was passed.
pub(crate) fn read_capped(path: &Path, limit: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// In order of name. A folder that cannot be read has none.
pub(crate) fn files_in(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut paths: Vec<_> =
        paths.filter(|path| path.extension().is_some_and(|it| it == extension)).collect();
    paths.sort();
    paths
}

/// A file that is not there counts as removed.
pub(crate) fn remove(path: &Path) -> Result<(), Problem> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        removed => removed.map_err(Problem::cannot_save(path)),
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Durability {
    /// Survives a power cut.
    Synced,
    /// Survives a kill, and is quick enough to write on every move.
    Cached,
}

/// Replaces a file in one step. On Unix, the new file is readable by its owner only.
pub(crate) fn replace(path: &Path, bytes: &[u8], durability: Durability) -> io::Result<()> {
    replace_with(path, bytes, durability, &tempfile::Builder::new())
}

fn replace_with(
    path: &Path,
    bytes: &[u8],
    durability: Durability,
    new_file: &tempfile::Builder,
) -> io::Result<()> {
    let folder = path.parent().unwrap_or(Path::new("."));
    // tempfile's own errors name the temporary file, which would make each retry a new problem.
    let mut file = new_file.tempfile_in(folder).map_err(|error| error.kind())?;
    file.as_file_mut().write_all(bytes)?;
    if durability == Durability::Synced {
        file.as_file().sync_all()?;
    }
    let draft = file.into_temp_path().keep().map_err(|error| error.error)?;
    rename(&draft, path).inspect_err(|_| _ = fs::remove_file(&draft))?;
    if durability == Durability::Synced && cfg!(unix) {
        File::open(folder)?.sync_all()?;
    } else if durability == Durability::Synced {
        // Windows cannot open a folder. Syncing the file flushes its new name, unless it is held.
        let _ = File::options().write(true).open(path).and_then(|file| file.sync_all());
    }
    Ok(())
}

/// On Windows, a virus scanner or the indexer holds each new file for a moment, and a file that is
/// held can be neither moved nor replaced. Unlike `tempfile`'s, this gets past our own readers.
fn rename(from: &Path, to: &Path) -> io::Result<()> {
    const SHARING_VIOLATION: i32 = 32;
    const WAITS_IN_MS: &[u64] = if cfg!(windows) { &[5, 15, 45, 135] } else { &[] };
    let is_held = |error: &io::Error| {
        error.kind() == io::ErrorKind::PermissionDenied
            || error.raw_os_error() == Some(SHARING_VIOLATION)
    };
    for &wait in WAITS_IN_MS {
        match fs::rename(from, to) {
            Err(error) if is_held(&error) => thread::sleep(Duration::from_millis(wait)),
            result => return result,
        }
    }
    fs::rename(from, to)
}

/// Saves a file durably, making its folder if need be.
pub(crate) fn save(path: &Path, bytes: &[u8]) -> Result<(), Problem> {
    let folder = fs::create_dir_all(path.parent().unwrap_or(path));
    folder
        .and_then(|()| replace(path, bytes, Durability::Synced))
        .map_err(Problem::cannot_save(path))
}

/// Writes a file for others to use. One that is there stays whole if this fails, and otherwise
/// keeps its permissions and the links to it.
pub fn export(path: &Path, bytes: &[u8]) -> Result<(), Problem> {
    let write = || {
        #[cfg_attr(not(unix), allow(unused_mut))]
        let mut new_file = tempfile::Builder::new();
        #[cfg(unix)]
        new_file.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        let Ok(old) = fs::metadata(path) else {
            return replace_with(&std::path::absolute(path)?, bytes, Durability::Synced, &new_file);
        };
        // A pipe or a device has nothing to lose, and must not be replaced.
        if !old.is_file() {
            return fs::write(path, bytes);
        }
        // Renaming would get past a file's being read-only.
        File::options().write(true).open(path)?;
        let target = fs::canonicalize(path)?;
        #[cfg(unix)]
        new_file.permissions(old.permissions());
        replace_with(&target, bytes, Durability::Synced, &new_file)?;
        // Some file systems have no permissions to set.
        let _ = fs::set_permissions(target, old.permissions());
        Ok(())
    };
    write().map_err(Problem::cannot_save(path))
}

/// A name beside `path` that no file has, such as `key.damaged-2`.
pub(super) fn free_name(path: &Path, label: &str) -> PathBuf {
    let mut names = (1..).map(|number| path.with_added_extension(format!("{label}-{number}")));
    names.find(|name| !name.exists()).unwrap_or_default()
}

/// Gives a damaged file another name, which takes no room on the disk.
pub(crate) fn set_aside(path: &Path, reason: impl ToString) -> io::Result<Problem> {
    let kept = free_name(path, "damaged");
    rename(path, &kept)?;
    Ok(Problem::Damaged { file: kept, reason: reason.to_string() })
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u32,
    #[serde(flatten)]
    content: T,
}

/// Adds the version.
pub fn save_json(path: &Path, content: &impl Serialize, how: Durability) -> Result<(), Problem> {
    serde_json::to_vec_pretty(&Versioned { version: VERSION, content })
        .map_err(io::Error::from)
        .and_then(|bytes| replace(path, &bytes, how))
        .map_err(Problem::cannot_save(path))
}

pub(super) enum BadJson {
    Newer,
    Damaged(serde_json::Error),
}

pub(super) fn parse_json<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, BadJson> {
    #[derive(Deserialize)]
    struct Anything {}

    let json = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    if serde_json::from_slice::<Versioned<Anything>>(json).is_ok_and(|file| file.version > VERSION)
    {
        return Err(BadJson::Newer);
    }
    serde_json::from_slice::<Versioned<T>>(json).map(|file| file.content).map_err(BadJson::Damaged)
}

/// Gives nothing for a missing file, and for a damaged one, which is kept and reported.
pub fn load_json<T: DeserializeOwned>(
    path: &Path,
    problems: &mut Vec<Problem>,
) -> Result<Option<T>, ProfileError> {
    let bytes = match read_capped(path, MAX_JSON_BYTES) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        other => other.map_err(ProfileError::at(path))?,
    };
    match parse_json(&bytes) {
        Ok(content) => Ok(Some(content)),
        Err(BadJson::Newer) => Err(ProfileError::Newer(path.into())),
        Err(BadJson::Damaged(error)) => {
            problems.push(set_aside(path, error).map_err(ProfileError::at(path))?);
            Ok(None)
        }
    }
}
