//! The profile's local games, in step with their files.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use wuzi_protocol::Time;

use super::LocalGame;
use crate::{
    Problem, ProfileError,
    profile::disk::{self, Durability},
};

/// A game that cannot be saved is still held until the app exits.
#[derive(Default)]
pub(crate) struct LocalGames {
    on_board: Option<LocalGame>,
    aside: BTreeMap<Time, LocalGame>,
}

impl LocalGames {
    /// The game on the board, finished or not.
    pub(crate) const FILE: &str = "local-game.json";
    /// Has a file for each other game that can be continued.
    pub(crate) const FOLDER: &str = "unfinished";

    pub(crate) fn load(profile: &Path, problems: &mut Vec<Problem>) -> Result<Self, ProfileError> {
        let on_board: Option<LocalGame> = disk::load_json(&profile.join(Self::FILE), problems)?;
        let mut aside = BTreeMap::new();
        for path in disk::files_in(&profile.join(Self::FOLDER), "json") {
            let game: Option<LocalGame> = disk::load_json(&path, problems)?;
            // A copy under another name could never be deleted.
            let game = game.filter(|game| path == aside_path(profile, game.started()));
            aside.extend(game.map(|game| (game.started(), game)));
        }
        Ok(Self { on_board, aside })
    }

    pub(crate) fn on_board(&self) -> Option<&LocalGame> {
        self.on_board.as_ref()
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = &LocalGame> {
        let on_board = self.on_board().map(LocalGame::started);
        let others = self.aside.values().filter(move |game| Some(game.started()) != on_board);
        self.on_board.iter().chain(others)
    }

    /// Takes the place of the game that was there, and of its own copy aside.
    pub(crate) fn put_on_board(&mut self, profile: &Path, game: LocalGame) -> Result<(), Problem> {
        let started = game.started();
        disk::save_json(&profile.join(Self::FILE), self.on_board.insert(game), Durability::Synced)?;
        self.remove_aside(profile, started)
    }

    pub(crate) fn put_aside(&mut self, profile: &Path, game: LocalGame) -> Result<(), Problem> {
        let (folder, path) = (profile.join(Self::FOLDER), aside_path(profile, game.started()));
        let saved = fs::create_dir_all(&folder)
            .map_err(Problem::cannot_save(&folder))
            .and_then(|()| disk::save_json(&path, &game, Durability::Synced));
        self.aside.insert(game.started(), game);
        saved
    }

    pub(crate) fn remove(&mut self, profile: &Path, started: Time) -> Result<(), Problem> {
        if self.on_board.take_if(|game| game.started() == started).is_some() {
            disk::remove(&profile.join(Self::FILE))?;
        }
        self.remove_aside(profile, started)
    }

    fn remove_aside(&mut self, profile: &Path, started: Time) -> Result<(), Problem> {
        self.aside.remove(&started).map_or(Ok(()), |_| disk::remove(&aside_path(profile, started)))
    }
}

fn aside_path(profile: &Path, started: Time) -> PathBuf {
    profile.join(LocalGames::FOLDER).join(format!("{}.json", started.0))
}
