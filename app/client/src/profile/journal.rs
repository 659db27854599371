//! The training journal on disk. An imported profile's lies beside the profile's own.

use std::{
    fs::{self, OpenOptions},
    io::Write,
    path::{Path, PathBuf},
};

use wuzi_train::{Journal, Note};

use super::{Problem, disk};

const FOLDER: &str = "training";
const EXTENSION: &str = "jsonl";
/// Hundreds of puzzles a day for years. The rest of a longer file is not read.
const MAX_BYTES: usize = 64 << 20;

#[derive(Clone)]
pub(crate) struct JournalFiles {
    folder: PathBuf,
    /// What the disk has refused so far.
    unwritten: String,
}

impl JournalFiles {
    pub(crate) fn new(profile: &Path) -> Self {
        Self { folder: profile.join(FOLDER), unwritten: String::new() }
    }

    /// With the files that could not be read, which are left as they are.
    pub(crate) fn read(&self) -> (Journal, Vec<Problem>) {
        let (mut files, mut problems) = (Vec::new(), Vec::new());
        for file in disk::files_in(&self.folder, EXTENSION) {
            match disk::read_capped(&file, MAX_BYTES) {
                Ok(bytes) => files.push(bytes),
                Err(why) => problems.push(Problem::Damaged { file, reason: why.to_string() }),
            }
        }
        (Journal::read(&files), problems)
    }

    /// What fails is tried again with the next notes. A line that is there twice counts once.
    pub(crate) fn append(&mut self, notes: &[Note]) -> Result<(), Problem> {
        if notes.is_empty() {
            return Ok(());
        }
        self.unwritten.extend(notes.iter().map(Note::line));
        let path = self.folder.join("journal").with_extension(EXTENSION);
        fs::create_dir_all(&self.folder)
            .and_then(|()| OpenOptions::new().create(true).append(true).open(&path))
            .and_then(|mut file| file.write_all(self.unwritten.as_bytes()))
            .map(|()| self.unwritten.clear())
            .map_err(Problem::cannot_save(&path))
    }
}
