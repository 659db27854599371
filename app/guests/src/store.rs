//! The guests' folder in the host's profile.

use std::{
    fs,
    io::{self, Read, Write},
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use crate::{GuestId, Trouble, register::Book};

/// The hyphen keeps it out of an exported profile.
const FOLDER: &str = "browser-guests";
const VERSION: u32 = 1;
const MAX_BYTES: u64 = 1 << 20;

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u32,
    #[serde(flatten)]
    content: T,
}

#[derive(Deserialize)]
struct Anything {}

#[derive(Clone)]
pub(crate) struct Store(PathBuf);

impl Store {
    pub(crate) fn new(profile: &Path) -> Self {
        Self(profile.join(FOLDER))
    }

    /// The profile of that guest's player.
    pub(crate) fn folder_of(&self, guest: GuestId) -> PathBuf {
        self.0.join(guest.to_string())
    }

    /// Gives a blank book for a file that is missing. A damaged one is set aside.
    pub(crate) fn load(&self) -> Result<Book, Trouble> {
        let (file, mut bytes) = (self.file(), Vec::new());
        let unreadable = |reason: String| Trouble::Unreadable { file: file.clone(), reason };
        match fs::File::open(&file).and_then(|it| it.take(MAX_BYTES).read_to_end(&mut bytes)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Book::blank()),
            read => read.map_err(|error| unreadable(error.to_string()))?,
        };
        let json = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
        if serde_json::from_slice::<Versioned<Anything>>(json).is_ok_and(|it| it.version > VERSION)
        {
            return Err(unreadable("a newer Wuzi wrote it".into()));
        } else if let Ok(Versioned { content, .. }) = serde_json::from_slice(json) {
            return Ok(content);
        }
        let mut names = (1..).map(|number| file.with_added_extension(format!("damaged-{number}")));
        let kept = names.find(|name| !name.exists()).unwrap_or_default();
        fs::rename(&file, &kept).map_err(|error| unreadable(error.to_string()))?;
        Err(Trouble::Damaged { file: kept })
    }

    /// Replaces the file in one step. Only its owner can read the new one.
    pub(crate) fn save(&self, book: &Book) -> Result<(), Trouble> {
        let write = || -> io::Result<()> {
            let mut folder = fs::DirBuilder::new();
            #[cfg(unix)]
            std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
            folder.recursive(true).create(&self.0)?;
            // tempfile's own errors name the temporary file, and so differ each time.
            let mut file = tempfile::NamedTempFile::new_in(&self.0).map_err(|it| it.kind())?;
            let json = serde_json::to_vec_pretty(&Versioned { version: VERSION, content: book })?;
            file.as_file_mut().write_all(&json)?;
            file.as_file().sync_all()?;
            Ok(file.persist(self.file()).map(drop)?)
        };
        write()
            .map_err(|error| Trouble::CannotSave { file: self.file(), reason: error.to_string() })
    }

    fn file(&self) -> PathBuf {
        self.0.join("register.json")
    }
}
