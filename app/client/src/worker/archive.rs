//! Opening, importing and deleting games. Whatever may take long is done on another thread.

use std::{
    path::PathBuf,
    sync::{Arc, atomic::Ordering::Relaxed},
    time::Duration,
};

use tokio::task::JoinSet;
use wuzi_protocol::{Denied, GameId, TableView};
use wuzi_records::Record;

use super::{Timer, Worker};
use crate::{
    ArchiveCommand, ArchiveView, Contents, GameRef, ImportReport, OpenError, Problem, Source,
    Update, Volume,
    archive::{Import, Shelf, read_text},
    profile::disk,
    read_games, read_log,
};

const PROGRESS_EVERY: Duration = Duration::from_millis(100);

pub(super) enum Done {
    Loaded(Vec<Arc<Volume>>, Vec<Problem>),
    Opened(Result<Contents, OpenError>),
    Imported(ImportReport, Result<(), Problem>),
}

#[derive(Default)]
pub(super) struct Archive {
    view: ArchiveView,
    pub(super) jobs: JoinSet<Done>,
    import: Option<Arc<Import>>,
}

impl Worker {
    pub(super) fn on_archive_command(&mut self, command: ArchiveCommand) {
        match command {
            ArchiveCommand::Load if self.archive.view.volumes.is_some() => {}
            ArchiveCommand::Load => self.load_archive(),
            ArchiveCommand::Open(GameRef::Signed(game)) => self.open_signed(game),
            ArchiveCommand::Open(GameRef::Unsigned(id)) => {
                let place = |volume: &Arc<Volume>| {
                    Some((volume.clone(), volume.games.iter().position(|game| game.id == id)?))
                };
                if let Some((volume, place)) =
                    self.archive.view.volumes.iter().flat_map(|all| all.iter()).find_map(place)
                {
                    self.open_with(move || {
                        Ok(Contents { games: vec![volume.read(place)?], signed: None })
                    });
                }
            }
            ArchiveCommand::OpenFile(path) => self.open_with(move || read_games(&path, None)),
            ArchiveCommand::OpenText(text) => self.open_with(move || read_text(&text)),
            ArchiveCommand::ImportFiles(paths) => self.import(paths, None),
            ArchiveCommand::ImportGames(games) => self.import(Vec::new(), Some(games)),
            ArchiveCommand::CancelImport => self
                .archive
                .import
                .iter()
                .for_each(|import| import.is_cancelled.store(true, Relaxed)),
            ArchiveCommand::SaveAnalysis(number, record) => {
                self.shelve(Source::Analysis, number, &record)
            }
            ArchiveCommand::Export(path, bytes) => match disk::export(&path, &bytes) {
                Ok(()) => (self.publish)(Update::Saved(path)),
                Err(problem) => self.report(Err(problem)),
            },
            ArchiveCommand::Delete(game) => self.archive.view.deleted.push(game),
            ArchiveCommand::Undelete => _ = self.archive.view.deleted.pop(),
        }
    }

    pub(super) fn on_archive_done(&mut self, done: Done) {
        match done {
            Done::Loaded(volumes, problems) => {
                self.archive.view.volumes = Some(volumes.into());
                problems.into_iter().for_each(|problem| self.report(Err(problem)));
            }
            Done::Opened(contents) => {
                self.archive.view.is_opening = false;
                (self.publish)(Update::Opened(contents));
            }
            Done::Imported(report, result) => {
                self.archive.import = None;
                self.archive.view.deleted.retain(
                    |game| !matches!(game, GameRef::Unsigned(id) if report.revived.contains(id)),
                );
                self.report(result);
                (self.publish)(Update::Imported(report));
                self.load_archive();
            }
        }
        self.publish_now();
    }

    pub(super) fn archive_view(&mut self) -> ArchiveView {
        let importing = self
            .archive
            .import
            .as_ref()
            .map(|import| (import.done.load(Relaxed), import.found.load(Relaxed)));
        if importing.is_some() {
            self.set_timer(Timer::Publish, PROGRESS_EVERY);
        }
        ArchiveView { importing, ..self.archive.view.clone() }
    }

    pub(super) fn shelve(&mut self, source: Source, number: u64, record: &Record) {
        match (self.shelf().save(source, number, record), &mut self.archive.view.volumes) {
            (Ok(saved), Some(volumes)) => {
                let others = volumes
                    .iter()
                    .filter(|volume| !volume.is_same_file(&saved))
                    .cloned()
                    .collect::<Vec<_>>();
                *volumes = Arc::new([others, vec![Arc::new(saved)]].concat());
            }
            (saved, _) => self.report(saved.map(drop)),
        }
    }

    /// Carries out the deletions that were not undone.
    pub(super) fn close_archive(&mut self) {
        self.on_archive_command(ArchiveCommand::CancelImport);
        let ArchiveView { volumes, deleted, .. } = &self.archive.view;
        for volume in volumes.iter().flat_map(|all| all.iter()).filter(|_| !deleted.is_empty()) {
            volume.purge(|id| deleted.contains(&GameRef::Unsigned(id)));
        }
        for game in deleted {
            if let GameRef::Signed(game) = game {
                self.games.discard(*game);
            }
        }
    }

    fn shelf(&self) -> Shelf {
        Shelf(self.profile.folder.join("archive"))
    }

    fn load_archive(&mut self) {
        let shelf = self.shelf();
        self.archive.jobs.spawn_blocking(move || {
            let (volumes, problems) = shelf.load();
            Done::Loaded(volumes, problems)
        });
    }

    fn open_with(&mut self, read: impl FnOnce() -> Result<Contents, OpenError> + Send + 'static) {
        self.archive.view.is_opening = true;
        self.archive.jobs.spawn_blocking(|| Done::Opened(read()));
    }

    fn open_signed(&mut self, game: GameId) {
        let file = self.games.path(game);
        match read_log(&file) {
            Ok(log) => self.show_log(&log),
            Err(why) => self.report(Err(Problem::Damaged { file, reason: why.to_string() })),
        }
    }

    pub(super) fn show_log(&mut self, log: &wuzi_protocol::log::Log) {
        let seat = log.header().seat_of(self.profile.identity.key());
        (self.publish)(Update::Opened(Ok(TableView { seat, ..TableView::of(log) }.into())));
    }

    fn import(&mut self, paths: Vec<PathBuf>, games: Option<Arc<Vec<Record>>>) {
        if self.archive.import.is_some() {
            return (self.publish)(Update::Denied(Denied::NotNow));
        }
        let (shelf, progress) = (
            self.shelf(),
            self.archive
                .import
                .insert(Arc::new(Import {
                    deleted: self.archive.view.deleted.clone(),
                    ..Import::default()
                }))
                .clone(),
        );
        self.archive.jobs.spawn_blocking(move || {
            let (mut report, mut unreadable) = (ImportReport::default(), Vec::new());
            let files = paths.into_iter().filter_map(|path| {
                read_games(&path, None).map_err(|why| unreadable.push((path, why))).ok()
            });
            let result = shelf.import(
                games.into_iter().chain(files.map(|file| Arc::new(file.games))),
                &progress,
                &mut report,
            );
            Done::Imported(ImportReport { unreadable, ..report }, result)
        });
    }
}
