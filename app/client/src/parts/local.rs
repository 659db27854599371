//! Games at this keyboard: the one on the board, and the unfinished ones that were put aside.

use std::{
    cmp::Reverse,
    path::{Path, PathBuf},
    sync::Arc,
};

use wuzi_protocol::{Denied, Time, log::Invalid};
use wuzi_rules::TimeControl;

use super::{Effect, Effects, report, tell};
use crate::{LocalCommand, LocalGame, Update, local::LocalGames};

pub(crate) struct Local {
    folder: PathBuf,
    games: LocalGames,
    unfinished: Arc<Vec<LocalGame>>,
    /// Deleted here, in that order. Until the app exits, they can be brought back.
    deleted: Vec<LocalGame>,
    /// The same, for those deleted from the archive.
    withdrawn: Vec<LocalGame>,
}

impl Local {
    pub(crate) fn new(folder: &Path, games: LocalGames) -> Self {
        let (unfinished, deleted, withdrawn) = Default::default();
        let mut local = Self { folder: folder.into(), games, unfinished, deleted, withdrawn };
        local.list();
        local
    }

    pub(crate) fn command(&mut self, command: LocalCommand, now: Time) -> Effects {
        let effects = match command {
            LocalCommand::New(..) | LocalCommand::Against(..) | LocalCommand::Restart => {
                self.start(command, now)
            }
            LocalCommand::Resume(started) => self.resume(started, now),
            LocalCommand::Delete(started) => self.delete(started, now),
            LocalCommand::Undelete => self.undelete(),
            command => self.apply(command, now),
        };
        self.list();
        effects
    }

    pub(crate) fn deadline(&self) -> Option<Time> {
        self.on_board()?.deadline()
    }

    pub(crate) fn tick(&mut self, now: Time) -> Effects {
        if self.deadline().is_none_or(|at| at > now) {
            return Effects::new();
        }
        // Any command first lets a flag fall that is due.
        self.command(LocalCommand::SetPaused(false), now)
    }

    /// Stops the clocks of the game on the board, if they run.
    pub(crate) fn pause(&mut self, now: Time) -> Effects {
        match self.on_board().and_then(LocalGame::running_clock) {
            Some(_) => self.command(LocalCommand::SetPaused(true), now),
            None => Effects::new(),
        }
    }

    pub(crate) fn can_undelete(&self) -> bool {
        !self.deleted.is_empty()
    }

    /// Deletes a game that the archive no longer lists.
    pub(crate) fn withdraw(&mut self, started: Time, now: Time) -> Effects {
        let (game, effects) = self.remove(started, now);
        self.withdrawn.extend(game);
        self.list();
        effects
    }

    /// Undoes [`Local::withdraw`].
    pub(crate) fn bring_back(&mut self, started: Time) -> Effects {
        let game = self.withdrawn.extract_if(.., |game| game.started() == started).last();
        let effects = game.map(|game| self.put_aside(game)).unwrap_or_default();
        self.list();
        effects
    }

    pub(crate) fn on_board(&self) -> Option<&LocalGame> {
        self.games.on_board()
    }

    pub(crate) fn unfinished(&self) -> &Arc<Vec<LocalGame>> {
        &self.unfinished
    }

    pub(crate) fn close(self) -> LocalGames {
        self.games
    }

    fn start(&mut self, command: LocalCommand, now: Time) -> Effects {
        let mut game = match (self.on_board(), &command) {
            (Some(last), _) => last.clone(),
            (None, LocalCommand::Restart) => return Effects::new(),
            (None, _) => LocalGame::new(Default::default(), TimeControl::None, now),
        };
        if let Err(refusal) = game.apply(command, now) {
            return tell(Update::Denied(Invalid::Illegal(refusal).into()));
        }
        let is_taken = |started| {
            let mut all = self.games.all().chain(&self.deleted).chain(&self.withdrawn);
            all.any(|other| other.started() == started)
        };
        game.set_apart(is_taken);
        self.put_on_board(game, now)
    }

    fn resume(&mut self, started: Time, now: Time) -> Effects {
        let Some(game) = self.games.all().find(|game| game.started() == started).cloned() else {
            return tell(Update::Denied(Denied::Gone));
        };
        let mut effects = Effects::new();
        if self.on_board().is_none_or(|on_board| on_board.started() != started) {
            effects = self.put_on_board(game, now);
        }
        effects.extend(self.apply(LocalCommand::SetPaused(false), now));
        effects
    }

    fn delete(&mut self, started: Time, now: Time) -> Effects {
        let (game, mut effects) = self.remove(started, now);
        effects.extend(game.is_some().then_some(Effect::Unshelve(started)));
        self.deleted.extend(game);
        effects
    }

    fn undelete(&mut self) -> Effects {
        let Some(game) = self.deleted.pop() else { return Effects::new() };
        shelve(&game).into_iter().chain(self.put_aside(game)).collect()
    }

    fn apply(&mut self, command: LocalCommand, now: Time) -> Effects {
        let Some(mut game) = self.on_board().cloned() else { return Effects::new() };
        let mut effects = match game.apply(command, now) {
            Ok(()) => Effects::new(),
            Err(refusal) => tell(Update::Denied(Invalid::Illegal(refusal).into())),
        };
        effects.extend(shelve(&game).filter(|_| game.running_clock().is_none()));
        effects.extend(report(self.games.put_on_board(&self.folder, game)));
        effects
    }

    /// The game that was there is saved first, so that a kill in between loses neither.
    fn put_on_board(&mut self, game: LocalGame, now: Time) -> Effects {
        let mut effects = Effects::new();
        if let Some(mut last) = self.on_board().cloned() {
            last.pause(now);
            effects.extend(shelve(&last));
            effects.extend(self.put_aside(last));
        }
        effects.extend(report(self.games.put_on_board(&self.folder, game)));
        effects
    }

    fn put_aside(&mut self, game: LocalGame) -> Effects {
        report(if game.is_unfinished() { self.games.put_aside(&self.folder, game) } else { Ok(()) })
    }

    fn remove(&mut self, started: Time, now: Time) -> (Option<LocalGame>, Effects) {
        let mut game = self.games.all().find(|game| game.started() == started).cloned();
        game.iter_mut().for_each(|game| game.pause(now));
        (game, report(self.games.remove(&self.folder, started)))
    }

    fn list(&mut self) {
        let mut unfinished: Vec<_> =
            self.games.all().filter(|game| game.is_unfinished()).cloned().collect();
        unfinished.sort_by_key(|game| Reverse(game.started()));
        if *self.unfinished != unfinished {
            self.unfinished = unfinished.into();
        }
    }
}

fn shelve(game: &LocalGame) -> Option<Effect> {
    (!game.game().moves().is_empty()).then(|| Effect::Shelve(game.clone().into()))
}
