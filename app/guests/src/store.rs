//! The guests' folder in the host's profile.

use std::{
    fs,
    path::{Path, PathBuf},
};

use wuzi_client::{Durability, Problem, ProfileError, load_json, save_json};

use crate::{GuestId, Trouble, register::Book};

/// The hyphen keeps it out of an exported profile.
const FOLDER: &str = "browser-guests";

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
        let (file, mut problems) = (self.file(), Vec::new());
        let loaded = load_json(&file, &mut problems).map_err(|error| {
            let reason = match error {
                ProfileError::Io { reason, .. } => reason.to_string(),
                _ => "a newer Wuzi wrote it".into(),
            };
            Trouble::Unreadable { file, reason }
        })?;
        match problems.pop() {
            Some(Problem::Damaged { file, .. }) => Err(Trouble::Damaged { file }),
            _ => Ok(loaded.unwrap_or_else(Book::blank)),
        }
    }

    pub(crate) fn save(&self, book: &Book) -> Result<(), Trouble> {
        let mut folder = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
        let cannot_save = |reason| Trouble::CannotSave { file: self.file(), reason };
        folder.recursive(true).create(&self.0).map_err(|error| cannot_save(error.to_string()))?;
        save_json(&self.file(), book, Durability::Synced).map_err(|problem| match problem {
            Problem::CannotSave { reason, .. } => cannot_save(reason),
            other => cannot_save(other.to_string()),
        })
    }

    fn file(&self) -> PathBuf {
        self.0.join("register.json")
    }
}
