//! A profile as one file, for another computer: a magic, a version, each file's name and bytes in
//! postcard, and the SHA-256 of all that.

use std::{
    collections::BTreeMap,
    fs, io,
    path::{Path, PathBuf},
};

use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};
use wuzi_protocol::{Identity, Name, PlayerKey};

use super::{
    Contacts, Problem, Settings,
    disk::{self, BadJson, Durability},
    games::MARKS_FOLDER,
    history::HistoryFile,
    key,
};
use crate::{LocalGame, local::LocalGames};

const MAGIC: &[u8; 12] = b"WUZI-PROFILE";
const VERSION: u16 = 1;
const MAX_BYTES: usize = 256 << 20;
const MAX_FILES: usize = 200_000;
const MAX_NAME_BYTES: usize = 200;
/// What the profile makes again by itself, or what means nothing on another computer.
const CACHES: [&str; 2] = [".index", ".turn"];

/// Why a profile was not exported or imported.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BundleError {
    /// The import would change who the profile is.
    #[error("the file holds {name}, whose key is not this profile's")]
    OtherKey {
        /// The player in the file.
        name: Name,
    },
    /// It is a file of another kind.
    #[error("it is not a profile that Wuzi exported")]
    NotABundle,
    /// This version cannot read it.
    #[error("it was exported by a newer Wuzi: update this one")]
    Newer,
    /// It is not as it was written.
    #[error("it is damaged or cut short: export it again")]
    Damaged,
    /// It is over a limit.
    #[error("an exported profile holds at most {} MiB in {MAX_FILES} files", MAX_BYTES >> 20)]
    TooLarge,
    /// The profile has a signed game going.
    #[error("a game is in progress: finish it first")]
    Busy,
    /// The disk refused.
    #[error("{0}")]
    Io(String),
}

impl From<io::Error> for BundleError {
    fn from(error: io::Error) -> Self {
        Self::Io(error.to_string())
    }
}

impl From<Problem> for BundleError {
    fn from(problem: Problem) -> Self {
        Self::Io(problem.to_string())
    }
}

/// An exported profile that has been checked.
pub struct Bundle {
    pub(super) identity: Identity,
    pub(super) former: Vec<Identity>,
    pub(super) settings: Settings,
    pub(super) contacts: Contacts,
    pub(super) history: Vec<u8>,
    pub(super) local: Vec<LocalGame>,
    /// The files of the folders, each by a path that stays within a profile.
    pub(super) files: Vec<(PathBuf, Vec<u8>)>,
}

impl Bundle {
    /// Writes the profile in `folder` to a file. It has the key, so on Unix only its owner can read it.
    pub fn export(folder: &Path, to: &Path) -> Result<(), BundleError> {
        let (mut files, mut size) = (BTreeMap::new(), 0);
        let old = fs::canonicalize(to).ok();
        for (name, path) in carried_files(folder)? {
            if old.is_some() && fs::canonicalize(&path).ok() == old {
                return Err(BundleError::Io("that is one of the profile's own files".into()));
            }
            let bytes = disk::read_capped(&path, MAX_BYTES).map_err(|error| at(&path, error))?;
            size += bytes.len();
            if size > MAX_BYTES {
                return Err(BundleError::TooLarge);
            }
            files.insert(name, bytes);
        }
        let bytes = encode(&files)?;
        // Better to fail here than on the other computer.
        Self::decode(&bytes).map_err(|error| match error {
            BundleError::Damaged => BundleError::Io(format!(
                "the profile's {} or {} is missing or damaged: open Wuzi once, to have it mended",
                key::FILE,
                Settings::FILE
            )),
            other => other,
        })?;
        let to = std::path::absolute(to)?;
        let is_replaceable = |old: fs::Metadata| old.is_file() && !old.permissions().readonly();
        if !fs::metadata(&to).map_or(true, is_replaceable) {
            return Err(BundleError::Io("that is not a file which can be replaced".into()));
        }
        Ok(disk::replace(&to, &bytes, Durability::Synced)?)
    }

    /// Reads and checks a file, and changes nothing.
    pub fn read(path: &Path) -> Result<Self, BundleError> {
        Self::decode(&disk::read_capped(path, MAX_BYTES)?)
    }

    /// The player's key.
    pub fn key(&self) -> PlayerKey {
        self.identity.key()
    }

    /// The player's nickname.
    pub fn name(&self) -> &Name {
        &self.settings.name
    }

    pub(crate) fn check_key(&self, own: PlayerKey, replace: bool) -> Result<(), BundleError> {
        let may_import = replace || own == self.key();
        may_import.then_some(()).ok_or_else(|| BundleError::OtherKey { name: self.name().clone() })
    }

    fn decode(bytes: &[u8]) -> Result<Self, BundleError> {
        let mut files = decode_files(bytes)?;
        let identity = |bytes: &[u8]| Identity::from_file(bytes).ok();
        let mut bundle = Self {
            identity: files.remove(key::FILE).and_then(identity).ok_or(BundleError::Damaged)?,
            former: Vec::new(),
            settings: json(files.remove(Settings::FILE))?.ok_or(BundleError::Damaged)?,
            contacts: json(files.remove(Contacts::FILE))?.unwrap_or_default(),
            history: files.remove(HistoryFile::NAME).unwrap_or_default().into(),
            local: Vec::from_iter(json(files.remove(LocalGames::FILE))?),
            files: Vec::new(),
        };
        for (name, bytes) in files {
            match name.split_once('/') {
                None if key::is_former(name) => bundle.former.extend(identity(bytes)),
                Some((LocalGames::FOLDER, _)) => bundle.local.extend(json(Some(bytes))?),
                Some((folder, file)) if is_carried(folder) && file == plain_name(file) => {
                    bundle.files.push((Path::new(folder).join(file), bytes.into()));
                }
                _ => return Err(BundleError::Damaged),
            }
        }
        Ok(bundle)
    }
}

fn at(path: &Path, error: io::Error) -> BundleError {
    BundleError::Io(format!("{}: {error}", path.display()))
}

/// A file that was damaged before the export is left out, as the profile would set it aside.
fn json<T: DeserializeOwned>(bytes: Option<&[u8]>) -> Result<Option<T>, BundleError> {
    match bytes.filter(|bytes| bytes.len() <= disk::MAX_JSON_BYTES).map(disk::parse_json) {
        Some(Err(BadJson::Newer)) => Err(BundleError::Newer),
        parsed => Ok(parsed.and_then(Result::ok)),
    }
}

fn encode(files: &BTreeMap<String, Vec<u8>>) -> Result<Vec<u8>, BundleError> {
    let head = [&MAGIC[..], &VERSION.to_le_bytes()].concat();
    let mut bytes = postcard::to_extend(files, head).map_err(io::Error::other)?;
    bytes.extend(Sha256::digest(&bytes));
    Ok(bytes)
}

fn decode_files(bytes: &[u8]) -> Result<BTreeMap<&str, &[u8]>, BundleError> {
    let rest = bytes.strip_prefix(MAGIC).ok_or(BundleError::NotABundle)?;
    let (version, rest) = rest.split_first_chunk().ok_or(BundleError::Damaged)?;
    if u16::from_le_bytes(*version) > VERSION {
        return Err(BundleError::Newer);
    }
    if bytes.len() > MAX_BYTES {
        return Err(BundleError::TooLarge);
    }
    let (body, sum) = rest.split_last_chunk::<32>().ok_or(BundleError::Damaged)?;
    if Sha256::digest(&bytes[..bytes.len() - sum.len()])[..] != sum[..] {
        return Err(BundleError::Damaged);
    }
    match postcard::take_from_bytes::<usize>(body) {
        Ok((count, _)) if count > MAX_FILES => Err(BundleError::TooLarge),
        _ => postcard::from_bytes(body).map_err(|_| BundleError::Damaged),
    }
}

/// Each with its name in the bundle. The login, the logs and other players' folders stay behind.
fn carried_files(profile: &Path) -> Result<BTreeMap<String, PathBuf>, BundleError> {
    let entries = |folder: &Path| {
        let named =
            |entry: fs::DirEntry| (entry.file_name().to_string_lossy().into_owned(), entry.path());
        let all = fs::read_dir(folder).and_then(|all| all.map(|entry| entry.map(named)).collect());
        let mut all: Vec<(String, PathBuf)> = all.map_err(|error| at(folder, error))?;
        all.sort();
        Ok::<_, BundleError>(all)
    };
    let own = [key::FILE, Settings::FILE, Contacts::FILE, HistoryFile::NAME, LocalGames::FILE];
    let mut files = BTreeMap::new();
    for (name, path) in entries(profile)? {
        if path.is_dir() && is_carried(&name) {
            for (file, path) in entries(&path)?.into_iter().filter(|(_, path)| path.is_file()) {
                if !file.starts_with('.') && !CACHES.iter().any(|cache| file.ends_with(cache)) {
                    let numbered = (2..).map(|number| plain_name(&format!("{number}-{file}")));
                    let names = [plain_name(&file)].into_iter().chain(numbered);
                    let free = names
                        .map(|file| format!("{name}/{file}"))
                        .find(|it| !files.contains_key(it));
                    files.extend(free.map(|name| (name, path)));
                }
            }
        } else if own.contains(&&*name) || key::is_former(&name) {
            files.insert(name, path);
        }
    }
    Ok(files)
}

fn is_carried(folder: &str) -> bool {
    let is_word =
        folder.bytes().all(|byte| byte.is_ascii_lowercase()) && folder == plain_name(folder);
    // A folder under the name of one of the profile's own files would keep it from opening.
    is_word && ![MARKS_FOLDER, key::FILE, super::LOCK_FILE, super::NOTE_FILE].contains(&folder)
}

/// A name like this one that means one ordinary file on every system.
fn plain_name(name: &str) -> String {
    let is_special = |c: char| c.is_control() || r#"/\:*?"<>|"#.contains(c);
    let mut name = name.replace(is_special, "_").trim_matches(['.', ' ']).to_string();
    if name.len() > MAX_NAME_BYTES {
        let extension = name.split_off(name.ceil_char_boundary(name.len() - 8));
        name.truncate(name.floor_char_boundary(MAX_NAME_BYTES - 16));
        name += &extension;
    }
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_ascii_lowercase();
    let port = stem.strip_prefix("com").or(stem.strip_prefix("lpt"));
    let is_device = port.is_some_and(|number| number.chars().count() == 1)
        || ["", "con", "prn", "aux", "nul", "conin$", "conout$"].contains(&&*stem);
    if is_device { format!("_{name}") } else { name }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with_file(name: &str) -> Result<Vec<PathBuf>, BundleError> {
        let files = [
            (key::FILE.into(), Identity::from_secret([1; 32]).to_file().into_bytes()),
            (Settings::FILE.into(), br#"{"version":1,"name":"ada"}"#.into()),
            (name.into(), Vec::new()),
        ];
        let bundle = Bundle::decode(&encode(&files.into())?)?;
        Ok(bundle.files.into_iter().map(|(path, _)| path).collect())
    }

    #[test]
    fn only_plain_files_in_the_profiles_folders_are_taken() {
        assert_eq!(
            with_file("archive/棋谱 1.sgf"),
            Ok(vec![Path::new("archive").join("棋谱 1.sgf")])
        );
        let long = format!("games/{}", "x".repeat(300));
        for bad in [
            "../x",
            "/x",
            "x",
            "account.json",
            "games/",
            "games/..",
            "games/../../x",
            "games/a/b",
            "games/..\\x",
            "C:/x",
            "games/C:x",
            "games/a\0",
            "games/NUL.sgf",
            "con/x",
            "games/x.",
            "player-2/key",
            "window/x",
            "unsettled/x",
            &long,
        ] {
            assert_eq!(with_file(bad), Err(BundleError::Damaged), "{bad:?}");
        }
    }

    #[test]
    fn a_name_made_plain_is_taken() {
        for odd in ["a:b?.sgf", "aux.sgf", "x. ", &format!("{}.sgf", "棋".repeat(80))] {
            let plain = plain_name(odd);
            assert_eq!(
                with_file(&format!("archive/{plain}")).map(|files| files.len()),
                Ok(1),
                "{plain}"
            );
        }
    }

    #[test]
    fn a_count_over_the_limit_is_refused_before_anything_is_read() {
        let head = [&MAGIC[..], &VERSION.to_le_bytes()].concat();
        let mut bytes = postcard::to_extend(&(MAX_FILES + 1), head).unwrap();
        bytes.extend(Sha256::digest(&bytes));
        assert_eq!(decode_files(&bytes), Err(BundleError::TooLarge));
    }
}
