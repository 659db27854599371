//! The profile's `.wuzi-ladder` files.

use std::{
    collections::{BTreeMap, btree_map::Entry},
    fs::{self, OpenOptions},
    io::{self, Write},
    path::{Path, PathBuf},
};

use wuzi_ladder::{
    Ledger,
    file::{self, Condition},
};
use wuzi_protocol::EventId;

use super::{Problem, disk};

const FOLDER: &str = "ladders";

/// The ladders of the profile in `folder`, and the files that could not be read whole. It takes no
/// lock and writes nothing, so another process may hold the profile.
pub fn stored_ladders(folder: &Path) -> (Vec<Ledger>, Vec<Problem>) {
    let mut problems = Vec::new();
    let stored = read_all(&folder.join(FOLDER), &mut problems);
    for (file, condition) in stored.iter().flat_map(|stored| &stored.files) {
        if let Condition::Damaged(why) = condition {
            problems.push(Problem::Damaged { file: file.clone(), reason: why.to_string() });
        }
    }
    (stored.into_iter().map(|stored| stored.ledger).collect(), problems)
}

/// An imported profile may have brought a second file of one ladder.
struct Stored {
    ledger: Ledger,
    files: Vec<(PathBuf, Condition)>,
}

fn read_all(folder: &Path, problems: &mut Vec<Problem>) -> Vec<Stored> {
    let mut all = BTreeMap::<EventId, Stored>::new();
    for path in disk::files_in(folder, file::EXTENSION) {
        let bytes = disk::read_capped(&path, file::MAX_BYTES);
        match bytes.and_then(|bytes| file::restore(&bytes).map_err(io::Error::other)) {
            Ok((ledger, condition)) => match all.entry(ledger.id()) {
                Entry::Vacant(free) => {
                    _ = free.insert(Stored { ledger, files: vec![(path, condition)] })
                }
                Entry::Occupied(mut held) => {
                    held.get_mut().ledger.merge(&ledger);
                    held.get_mut().files.push((path, condition));
                }
            },
            Err(why) => problems.push(Problem::Damaged { file: path, reason: why.to_string() }),
        }
    }
    all.into_values().collect()
}

pub(crate) struct LadderFiles {
    folder: PathBuf,
    /// The length of each ladder's file, or nothing if that lacks something and must be replaced.
    lengths: BTreeMap<EventId, Option<usize>>,
}

impl LadderFiles {
    pub(crate) fn new(profile: &Path) -> Self {
        Self { folder: profile.join(FOLDER), lengths: BTreeMap::new() }
    }

    pub(crate) fn folder(&self) -> &Path {
        &self.folder
    }

    /// Reads every ladder, and leaves each in one whole file. Each comes with whether it was damaged.
    pub(crate) fn open(&mut self, problems: &mut Vec<Problem>) -> Vec<(Ledger, bool)> {
        let all = read_all(&self.folder, problems);
        all.iter().for_each(|stored| self.take_up(stored, problems));
        let is_damaged = |(_, condition): &(_, _)| matches!(condition, Condition::Damaged(_));
        all.into_iter().map(|it| (it.ledger, it.files.iter().any(is_damaged))).collect()
    }

    /// Those whose last save failed.
    pub(crate) fn unsaved(&self) -> Vec<EventId> {
        self.lengths.iter().filter(|(_, length)| length.is_none()).map(|(id, _)| *id).collect()
    }

    /// Appends the ledger's new records, or else writes all of it.
    pub(crate) fn save(&mut self, ledger: &Ledger, records: &[u8]) -> Result<(), Problem> {
        let (id, path) = (ledger.id(), self.path(ledger.id()));
        if !self.lengths.contains_key(&id) && path.exists() {
            // It could not be read, and that has been reported.
            disk::set_aside(&path, "").map_err(Problem::cannot_save(&path))?;
        }
        let grown = self.lengths.insert(id, None).flatten().map(|length| length + records.len());
        let length = match grown.filter(|&length| !file::is_bloated(ledger, length)) {
            Some(length) if append(&path, records).is_ok() => length,
            _ => {
                let bytes = file::write(ledger);
                disk::save(&path, &bytes).map(|()| bytes.len())?
            }
        };
        self.lengths.insert(id, Some(length));
        Ok(())
    }

    pub(crate) fn remove(&mut self, id: EventId) -> Result<(), Problem> {
        self.lengths.remove(&id);
        disk::remove(&self.path(id))
    }

    fn path(&self, id: EventId) -> PathBuf {
        self.folder.join(format!("{id}.{}", file::EXTENSION))
    }

    fn take_up(&mut self, Stored { ledger, files }: &Stored, problems: &mut Vec<Problem>) {
        let (id, path) = (ledger.id(), self.path(ledger.id()));
        if let ([(only, Condition::Whole)], Ok(metadata)) = (&files[..], fs::metadata(&path))
            && *only == path
        {
            self.lengths.insert(id, Some(metadata.len() as usize));
            return;
        }
        for (file, condition) in files {
            if let Condition::Damaged(why) = condition {
                let kept = disk::free_name(file, "damaged");
                let file = if fs::copy(file, &kept).is_ok() { kept } else { file.clone() };
                problems.push(Problem::Damaged { file, reason: why.to_string() });
            }
            if *file == path {
                self.lengths.insert(id, None);
            }
        }
        let mut spares = files.iter().map(|(file, _)| file).filter(|file| **file != path);
        let tidied =
            self.save(ledger, &[]).and_then(|()| spares.try_for_each(|it| disk::remove(it)));
        problems.extend(tidied.err());
    }
}

fn append(path: &Path, records: &[u8]) -> io::Result<()> {
    let mut file = OpenOptions::new().append(true).open(path)?;
    file.write_all(records)?;
    file.sync_data()
}
