//! Opening, importing, exporting and deleting games. Whatever may take long is done on another
//! thread.

use std::{
    path::{Path, PathBuf},
    sync::{Arc, atomic::Ordering::Relaxed},
    time::Duration,
};

use tokio::task::JoinSet;
use wuzi_protocol::{
    Denied, GameId, Name, Node, PlayerKey, TableView, Time,
    log::{Log, file},
};

use super::{Effect, Effects, next_done, report, tell};
use crate::{
    ArchiveCommand, ArchiveView, Bundle, Contents, GameRef, ImportReport, LocalGame, OpenError,
    Problem, Update, Volume,
    archive::{Found, Import, Shelf, read_file, read_text, read_to_import},
    profile::{LogFolder, disk},
    read_log,
};

const PROGRESS_EVERY: Duration = Duration::from_millis(100);

pub(crate) enum Done {
    Loaded(Vec<Arc<Volume>>, Vec<Problem>),
    Opened(Result<Found, OpenError>),
    Imported(ImportReport, Result<(), Problem>),
    Exported(PathBuf, Result<(), Problem>),
}

pub(crate) struct Archive {
    folder: PathBuf,
    /// The player's key, and any that the profile had before.
    keys: Vec<PlayerKey>,
    shelf: Shelf,
    view: ArchiveView,
    jobs: JoinSet<Done>,
    has_asked_for_volumes: bool,
    /// How many of the jobs are exports, which quitting waits for.
    exports: usize,
    /// With the time at which its progress is next shown.
    import: Option<(Arc<Import>, Time)>,
    /// It may be from a file that the profile does not hold.
    last_opened: Option<Log>,
    /// A game that was asked for before the volumes had been listed.
    awaited: Option<u128>,
}

impl Archive {
    pub(crate) fn new(folder: &Path, keys: Vec<PlayerKey>) -> Self {
        Self {
            folder: folder.into(),
            shelf: Shelf::new(folder, keys.clone()),
            keys,
            view: ArchiveView::default(),
            jobs: JoinSet::new(),
            has_asked_for_volumes: false,
            exports: 0,
            import: None,
            last_opened: None,
            awaited: None,
        }
    }

    pub(crate) fn command(&mut self, command: ArchiveCommand, node: &Node, now: Time) -> Effects {
        match command {
            ArchiveCommand::Load => self.load_once(),
            ArchiveCommand::Open(GameRef::Signed(game)) => return self.open_own(game),
            ArchiveCommand::Open(GameRef::Unsigned(id)) => return self.open_unsigned(id),
            ArchiveCommand::OpenFile(path) => self.open_with(move || read_file(&path, None)),
            ArchiveCommand::OpenText(text) => self.open_with(move || read_text(&text)),
            ArchiveCommand::ImportFiles(paths) => return self.import(paths, None, now),
            ArchiveCommand::ImportGames(games) => {
                return self.import(Vec::new(), Some(Found::Records(games)), now);
            }
            ArchiveCommand::AddLog(game) => {
                let Some(log) = self.log(game, node) else { return gone() };
                return self.import(Vec::new(), Some(Found::Log(log.into())), now);
            }
            ArchiveCommand::CancelImport => self.cancel_import(),
            ArchiveCommand::SaveAnalysis(number, record) => {
                return self.list(self.shelf.save_analysis(number, &record));
            }
            ArchiveCommand::Export(path, bytes) => return export(path, &bytes),
            ArchiveCommand::ExportLog(game, path) => {
                let Some(log) = self.log(game, node) else { return gone() };
                return export(path, &file::write(&log));
            }
            ArchiveCommand::Delete(game) => {
                self.view.deleted.push(game);
                return self.local_game(game).map(Effect::WithdrawLocal).into_iter().collect();
            }
            ArchiveCommand::Undelete => {
                let local = self.view.deleted.pop().and_then(|game| self.local_game(game));
                return local.map(Effect::ReturnLocal).into_iter().collect();
            }
        }
        Effects::new()
    }

    pub(crate) fn export_profile(&mut self, to: PathBuf) {
        let folder = self.folder.clone();
        self.exports += 1;
        self.jobs.spawn_blocking(move || {
            let written = Bundle::export(&folder, &to)
                .map_err(|why| Problem::CannotSave { file: to.clone(), reason: why.to_string() });
            Done::Exported(to, written)
        });
    }

    pub(crate) async fn next(&mut self) -> Done {
        next_done(&mut self.jobs).await
    }

    pub(crate) fn handle(&mut self, done: Done) -> Effects {
        match done {
            Done::Loaded(volumes, problems) => {
                self.view.volumes = Some(volumes.into());
                let opened = self.awaited.take().map(|id| self.open_unsigned(id));
                problems.into_iter().map(Effect::Report).chain(opened.unwrap_or_default()).collect()
            }
            Done::Opened(found) => {
                self.view.is_opening = false;
                match found {
                    Ok(Found::Log(log)) => self.show(*log),
                    other => tell(Update::Opened(other.map(Contents::from))),
                }
            }
            Done::Imported(imported, result) => {
                self.import = None;
                self.view.deleted.retain(|game| !imported.revived.contains(game));
                self.load();
                report(result).into_iter().chain(tell(Update::Imported(imported))).collect()
            }
            Done::Exported(file, written) => {
                self.exports -= 1;
                if written.is_ok() { tell(Update::Saved(file)) } else { report(written) }
            }
        }
    }

    pub(crate) fn deadline(&self) -> Option<Time> {
        self.import.as_ref().map(|(_, shown_at)| *shown_at)
    }

    pub(crate) fn tick(&mut self, now: Time) {
        self.import.iter_mut().for_each(|(_, shown_at)| *shown_at = now + PROGRESS_EVERY);
    }

    /// Opens a log, from this player's side if it is theirs.
    pub(crate) fn show(&mut self, log: Log) -> Effects {
        let seat = self.keys.iter().find_map(|&key| log.header().seat_of(key));
        let table = TableView { seat, ..TableView::of(self.last_opened.insert(log)) };
        tell(Update::Opened(Ok(table.into())))
    }

    pub(crate) fn shelve_local(&mut self, game: &LocalGame, person: &Name) -> Effects {
        self.list(self.shelf.save_local(game, person))
    }

    pub(crate) fn unshelve_local(&mut self, started: Time) -> Effects {
        if let Some(volumes) = &mut self.view.volumes {
            Arc::make_mut(volumes).retain(|volume| volume.local_game() != Some(started));
        }
        report(self.shelf.remove_local(started))
    }

    pub(crate) fn view(&self) -> ArchiveView {
        let progress = self.import.as_ref().map(|(import, _)| import);
        let importing =
            progress.map(|import| (import.done.load(Relaxed), import.found.load(Relaxed)));
        ArchiveView { importing, ..self.view.clone() }
    }

    /// Carries out the deletions that were not undone, and returns those of the player's own logs.
    pub(crate) async fn close(&mut self) -> Vec<GameId> {
        self.cancel_import();
        while self.exports > 0 {
            self.exports -= usize::from(matches!(self.next().await, Done::Exported(..)));
        }
        let deleted = &self.view.deleted;
        for volume in self.volumes().filter(|_| !deleted.is_empty()) {
            volume.purge(|id| deleted.contains(&GameRef::Unsigned(id)));
        }
        let signed = deleted.iter().filter_map(|game| match game {
            GameRef::Signed(game) => Some(*game),
            GameRef::Unsigned(_) => None,
        });
        signed.collect()
    }

    fn volumes(&self) -> impl Iterator<Item = &Arc<Volume>> {
        self.view.volumes.iter().flat_map(|all| all.iter())
    }

    fn find(&self, id: u128) -> Option<(Arc<Volume>, usize)> {
        self.volumes().find_map(|volume| {
            Some((volume.clone(), volume.games.iter().position(|game| game.id == id)?))
        })
    }

    fn local_game(&self, game: GameRef) -> Option<Time> {
        let GameRef::Unsigned(id) = game else { return None };
        self.find(id)?.0.local_game()
    }

    /// The fullest copy, wherever it is held.
    fn log(&self, game: GameId, node: &Node) -> Option<Log> {
        let files = LogFolder::ALL.map(|kind| kind.path(&self.folder, game));
        let files = files.into_iter().chain([self.shelf.log_path(game)]);
        let in_memory = node.log(game).into_iter().chain(&self.last_opened).cloned();
        let copies = files.filter_map(|path| read_log(&path).ok()).chain(in_memory);
        copies.filter(|log| log.id() == game).max_by_key(|log| log.items().len())
    }

    /// Lists a volume that was just saved, in place of the one that it replaces.
    fn list(&mut self, saved: Result<Volume, Problem>) -> Effects {
        report(saved.map(|saved| {
            if let Some(volumes) = self.view.volumes.as_mut().map(Arc::make_mut) {
                volumes.retain(|volume| !volume.is_same_file(&saved));
                volumes.push(saved.into());
            }
        }))
    }

    fn load_once(&mut self) {
        if !self.has_asked_for_volumes {
            self.load();
        }
    }

    fn load(&mut self) {
        self.has_asked_for_volumes = true;
        let shelf = self.shelf.clone();
        self.jobs.spawn_blocking(move || {
            let (volumes, problems) = shelf.load();
            Done::Loaded(volumes, problems)
        });
    }

    fn open_with(&mut self, read: impl FnOnce() -> Result<Found, OpenError> + Send + 'static) {
        self.view.is_opening = true;
        self.jobs.spawn_blocking(|| Done::Opened(read()));
    }

    fn open_unsigned(&mut self, id: u128) -> Effects {
        match self.find(id) {
            Some((volume, place)) => self.open_with(move || volume.read(place)),
            None if self.view.volumes.is_some() => return gone(),
            None => {
                self.awaited = Some(id);
                self.load_once();
            }
        }
        Effects::new()
    }

    fn open_own(&mut self, game: GameId) -> Effects {
        let file = LogFolder::Own.path(&self.folder, game);
        match read_log(&file) {
            Ok(log) => self.show(log),
            Err(why) => report(Err(Problem::Damaged { file, reason: why.to_string() })),
        }
    }

    fn cancel_import(&mut self) {
        self.import.iter().for_each(|(import, _)| import.is_cancelled.store(true, Relaxed));
    }

    fn import(&mut self, paths: Vec<PathBuf>, found: Option<Found>, now: Time) -> Effects {
        if self.import.is_some() {
            return tell(Update::Denied(Denied::NotNow));
        }
        let progress = Arc::new(Import { deleted: self.view.deleted.clone(), ..Import::default() });
        self.import = Some((progress.clone(), now + PROGRESS_EVERY));
        let shelf = self.shelf.clone();
        self.jobs.spawn_blocking(move || {
            let (mut report, mut unreadable) = (ImportReport::default(), Vec::new());
            let files = paths.into_iter().filter_map(|path| {
                read_to_import(&path).map_err(|why| unreadable.push((path, why))).ok()
            });
            let result = shelf.import(found.into_iter().chain(files), &progress, &mut report);
            Done::Imported(ImportReport { unreadable, ..report }, result)
        });
        Effects::new()
    }
}

fn export(path: PathBuf, bytes: &[u8]) -> Effects {
    match disk::export(&path, bytes) {
        Ok(()) => tell(Update::Saved(path)),
        failed => report(failed),
    }
}

fn gone() -> Effects {
    tell(Update::Denied(Denied::Gone))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_game_asked_for_during_the_listing_waits_for_that_listing() {
        let home = tempfile::tempdir().unwrap();
        let mut archive = Archive::new(home.path(), Vec::new());
        archive.load_once();
        archive.open_unsigned(1);
        assert_eq!((archive.jobs.len(), archive.awaited), (1, Some(1)));
    }
}
