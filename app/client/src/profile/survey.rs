//! Going through all of a profile's `.wuzi` files, which with thousands of them takes a while.

use std::{
    collections::HashSet,
    fs::{self, OpenOptions},
    path::{Path, PathBuf},
};

use wuzi_protocol::{
    GameId, PlayerKey,
    log::{Log, file::FileError},
};

use super::{
    Problem, ReadError, Summary, disk,
    history::{FileStamp, HistoryFile},
    is_log, read_log,
};

pub(crate) struct Survey {
    pub(super) folder: PathBuf,
    pub(super) history: HistoryFile,
    pub(super) keys: Vec<PlayerKey>,
    /// Games that are in hand already, and whose files may be growing.
    pub(super) known: HashSet<GameId>,
}

#[derive(Default)]
pub(crate) struct Findings {
    pub(super) finished: Vec<Summary>,
    /// Games that the node should take up.
    pub(super) unsettled: Vec<GameId>,
    pub(super) problems: Vec<Problem>,
}

impl Survey {
    pub(crate) fn run(self) -> Findings {
        let (mut history, mut findings) = (self.history.read(), Findings::default());
        for entry in fs::read_dir(&self.folder).into_iter().flatten().flatten() {
            let path = entry.path();
            let id = path.file_stem().and_then(|stem| stem.to_str()?.parse().ok());
            // A copy under another name is no place to append to.
            let Some(id) = id.filter(|id| is_log(&path) && !self.known.contains(id)) else {
                continue;
            };
            let Ok(stamp) = entry.metadata().map(FileStamp::from) else { continue };
            match history.remove(&id) {
                Some((was, summary)) if was == stamp => findings.finished.push(summary),
                settled => {
                    let was_settled = settled.is_some_and(|(was, _)| was.has_length_of(&stamp));
                    self.verify(id, path, stamp, was_settled, &mut findings);
                }
            }
        }
        findings
    }

    /// Copying a profile gives its files new times, and may leave its history behind.
    fn verify(
        &self,
        id: GameId,
        path: PathBuf,
        stamp: FileStamp,
        was_settled: bool,
        into: &mut Findings,
    ) {
        match read_log(&path) {
            Ok(log) if log.id() != id => {}
            // An opponent who lacks the end of a game asks for it.
            Ok(log) if was_settled || (log.is_final() && !log.awaits_ruling()) => {
                let summary = Summary::of(&log, &self.keys);
                summary.iter().for_each(|summary| _ = self.history.append(&stamp, summary));
                into.finished.extend(summary);
            }
            Ok(_) | Err(ReadError::Log(FileError::Cut { number: 2.., .. })) => {
                into.unsettled.push(id)
            }
            Err(why) => {
                into.problems.push(Problem::Damaged { file: path, reason: why.to_string() })
            }
        }
    }
}

/// A power cut can leave half of the last item. It was never sent, so the game goes on without it.
pub(super) fn read_mending(path: &Path, problems: &mut Vec<Problem>) -> Result<Log, ReadError> {
    match read_log(path) {
        Err(ReadError::Log(cut @ FileError::Cut { number: 2.., whole })) => {
            // On a full disk the game matters more than a copy of half an item.
            let kept = disk::free_name(path, "damaged");
            let file = if fs::copy(path, &kept).is_ok() { kept } else { path.into() };
            problems.push(Problem::Damaged { file, reason: cut.to_string() });
            OpenOptions::new().write(true).open(path)?.set_len(whole as u64)?;
            read_log(path)
        }
        other => other,
    }
}
