//! All of a profile's games, read while another process may hold it.

use std::path::{Path, PathBuf};

use wuzi_protocol::{GameId, log::Log};
use wuzi_rules::Colour;

use super::{LOG_EXTENSION, LogFolder, Problem, disk, key, read_log};
use crate::{Listed, Source, archive::Shelf};

/// One of a profile's games.
#[derive(Clone, Debug, PartialEq)]
pub struct StoredGame {
    /// Its players, length and result.
    pub listed: Listed,
    /// Where in the archive it is. The player's own signed games are not there.
    pub source: Option<Source>,
    /// The id of one of those.
    pub game: Option<GameId>,
    /// Seconds since 1970: when it was signed, or else last saved.
    pub date: u64,
    /// The file that holds it, maybe among others.
    pub file: PathBuf,
}

impl StoredGame {
    /// Nothing for a draw, or a game with no result.
    pub fn winner(&self) -> Option<Colour> {
        self.listed.result.flatten()
    }
}

/// The games of the profile in `folder`, oldest first, and the files that could not be read.
pub fn stored_games(folder: &Path) -> (Vec<StoredGame>, Vec<Problem>) {
    let own = key::read(&folder.join(key::FILE)).ok().flatten().map(|identity| identity.key());
    let shelf = Shelf::new(folder, own.into_iter().chain(key::former(folder)).collect());
    let (volumes, mut problems) = shelf.load();
    let mut games = Vec::new();
    for file in disk::files_in(&LogFolder::Own.within(folder), LOG_EXTENSION) {
        // A copy under another name is not listed twice.
        let is_listed =
            |log: &Log| log.has_started() && file == LogFolder::Own.path(folder, log.id());
        match read_log(&file) {
            Ok(log) if is_listed(&log) => {
                let (listed, date) = (shelf.listed_log(&log), log.header().date);
                games.push(StoredGame { listed, source: None, game: Some(log.id()), date, file });
            }
            Ok(_) => {}
            Err(why) => problems.push(Problem::Damaged { file, reason: why.to_string() }),
        }
    }
    for volume in volumes {
        games.extend(volume.games.iter().map(|listed| StoredGame {
            listed: listed.clone(),
            source: Some(volume.source),
            game: None,
            date: volume.saved,
            file: volume.path().into(),
        }));
    }
    games.sort_by_key(|game| game.date);
    (games, problems)
}
