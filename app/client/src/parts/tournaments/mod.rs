//! Tournaments: their files, and their hold on the node. Whatever verifies a whole one is done on
//! another thread.

mod command;
mod files;

use std::{
    collections::VecDeque,
    path::{Path, PathBuf},
    sync::Arc,
};

pub use command::{EventFileError, TournamentCommand};
use files::{Files, Loaded};
pub use files::{stored_tournaments, tournament_file};
use tokio::task::JoinSet;
use wuzi_protocol::{
    Company, EventId, Feed, Identity, Name, Node, Nonce, PlayerKey, Role, TableView, Time,
    log::Log, wire::Message,
};
use wuzi_tournament::{
    Dossier, Refused, TournamentView,
    export::{self, Kind},
    file::{self, FileError},
};

use super::{Effect, Effects, frames_of, next_done, report, tell};
use crate::{Language, Options, Problem, Update, net::Topic, profile::disk};

pub(crate) enum Done {
    Loaded(Box<Loaded>),
    Imported(Result<Box<Dossier>, EventFileError>),
    Opened(Box<Log>),
    Exported(PathBuf, Result<(), Problem>),
}

pub(crate) struct Tournaments {
    feed: wuzi_tournament::Tournaments,
    files: Files,
    /// An observer has a key of its own, and no part in the profile's tournaments or the hall's.
    is_observer: bool,
    /// They are read one at a time, so that the launch has a core left.
    unread: VecDeque<EventId>,
    /// These wait until the profile's own are read, which they may be copies of.
    imported: Vec<Dossier>,
    jobs: JoinSet<Done>,
}

impl Tournaments {
    pub(crate) fn open(folder: &Path, identity: Identity, name: &Name, run: &Options) -> Self {
        let (is_bot, is_observer) = (run.role == Role::Bot, run.role == Role::Observer);
        let mut feed =
            wuzi_tournament::Tournaments::new(identity, name.clone(), is_bot, run.enters.clone());
        let unread = if is_observer { Vec::new() } else { files::list(folder) };
        feed.expect(unread.iter().copied());
        let mut part = Self {
            feed,
            files: Files::new(folder, !run.without_games),
            is_observer,
            unread: unread.into(),
            imported: Vec::new(),
            jobs: JoinSet::new(),
        };
        part.read_next();
        part
    }

    pub(crate) fn command(
        &mut self,
        command: TournamentCommand,
        language: Language,
        now: Time,
    ) -> Effects {
        match self.carry_out(command, language, now) {
            Ok(effects) => advanced(effects),
            Err(refused) => advanced(tell(Update::TournamentRefused(refused))),
        }
    }

    pub(crate) async fn next(&mut self) -> Done {
        next_done(&mut self.jobs).await
    }

    pub(crate) fn handle(&mut self, done: Done, now: Time) -> Effects {
        let mut effects = match done {
            Done::Loaded(loaded) => self.take_up(*loaded, now),
            Done::Imported(Ok(dossier)) => {
                self.imported.push(*dossier);
                Effects::new()
            }
            Done::Imported(Err(error)) => tell(Update::EventOpened(Err(error))),
            Done::Opened(log) => vec![Effect::Show(log)],
            Done::Exported(file, Ok(())) => tell(Update::Saved(file)),
            Done::Exported(_, failed) => report(failed),
        };
        if self.feed.are_all_read() {
            for dossier in self.imported.drain(..) {
                effects.push(Effect::Tell(Update::EventOpened(Ok(dossier.id()))));
                self.feed.import(dossier, now);
            }
        }
        advanced(effects)
    }

    pub(crate) fn linked(&mut self, peer: PlayerKey, now: Time) -> Effects {
        self.feed.connected(peer, now);
        advanced(Effects::new())
    }

    pub(crate) fn unlinked(&mut self, peer: PlayerKey, now: Time) {
        self.feed.disconnected(peer, now);
    }

    pub(crate) fn hear(&mut self, peer: PlayerKey, frame: &[u8], now: Time) -> Effects {
        self.feed.receive(peer, frame, now);
        advanced(Effects::new())
    }

    /// Says whether the node is to see the message too.
    pub(crate) fn overhear(
        &mut self,
        peer: PlayerKey,
        message: &Message,
        node: &mut Node,
        is_stored: bool,
        now: Time,
    ) -> bool {
        self.files.has_stored_all_games = is_stored;
        self.feed.overhear((peer, message), node, &mut self.files, now)
    }

    pub(crate) fn deadline(&self) -> Option<Time> {
        self.feed.deadline()
    }

    pub(crate) fn tick(&self, now: Time) -> Effects {
        let is_due = self.deadline().is_some_and(|at| at <= now);
        if is_due { advanced(Effects::new()) } else { Effects::new() }
    }

    pub(crate) fn observe(
        &mut self,
        company: Company,
        name: &Name,
        tables: &[TableView],
        now: Time,
    ) -> Effects {
        let is_in_hall = company.is_in_hall && !self.is_observer;
        self.feed.see(name, Company { is_in_hall, ..company }, tables, now);
        advanced(Effects::new())
    }

    /// `is_stored` says whether the disk holds all that the node has signed.
    pub(crate) fn advance(&mut self, node: &mut Node, is_stored: bool, now: Time) -> Effects {
        self.files.has_stored_all_games = is_stored;
        self.feed.advance(node, &mut self.files, now);
        let mut effects = std::mem::take(&mut self.files.effects);
        effects.extend(frames_of(&mut self.feed, Topic::Tournament));
        effects
    }

    pub(crate) fn has_changed(&self) -> bool {
        self.feed.has_changed()
    }

    pub(crate) fn refresh_view(&mut self) {
        self.feed.refresh_views();
    }

    pub(crate) fn view(&self) -> Arc<Vec<Arc<TournamentView>>> {
        self.feed.views().clone()
    }

    pub(crate) fn are_all_listed(&self) -> bool {
        self.feed.are_all_read()
    }

    fn carry_out(
        &mut self,
        command: TournamentCommand,
        language: Language,
        now: Time,
    ) -> Result<Effects, Refused> {
        match command {
            TournamentCommand::Create { plan, conduct, plays } => {
                let event = self.feed.create((plan, conduct, plays), Nonce(rand::random()), now)?;
                return Ok(tell(Update::EventCreated(event)));
            }
            TournamentCommand::Enter(event) => self.feed.enter(event)?,
            TournamentCommand::Leave(event) => self.feed.leave(event)?,
            TournamentCommand::Ready(event, leg, is_on) => {
                self.feed.set_ready(event, leg, is_on, now)?
            }
            TournamentCommand::Direct(event, what) => self.feed.direct(event, what, now)?,
            TournamentCommand::Forget(event) => {
                self.feed.forget(event, now)?;
                return Ok(report(self.files.delete(event)));
            }
            TournamentCommand::OpenGame(event, game) => {
                let proof = self.feed.dossier(event).and_then(|dossier| dossier.proof(game));
                let proof = proof.ok_or(Refused::Gone)?.clone();
                self.jobs.spawn_blocking(move || Done::Opened(proof.log().into()));
            }
            TournamentCommand::Export(event, path) => {
                let dossier = self.feed.dossier(event).ok_or(Refused::Gone)?.clone();
                self.jobs.spawn_blocking(move || {
                    let written = write(&dossier, &path, language);
                    Done::Exported(path, written)
                });
            }
            TournamentCommand::Import(path) => {
                let read = move || Ok(file::read(&files::read_bytes(&path)?)?.into());
                self.jobs.spawn_blocking(move || Done::Imported(read()));
            }
        }
        Ok(Effects::new())
    }

    fn read_next(&mut self) {
        if let Some(event) = self.unread.pop_front() {
            let profile = self.files.profile().to_owned();
            self.jobs.spawn_blocking(move || Done::Loaded(Loaded::read(&profile, event).into()));
        }
    }

    fn take_up(&mut self, Loaded { event, read, notes, problems }: Loaded, now: Time) -> Effects {
        self.read_next();
        match read {
            Ok((dossier, was_cut)) => self.feed.restore(dossier, notes, !was_cut, now),
            // It may be whole, for a later version or on a later try.
            Err(EventFileError::Io(_) | EventFileError::File(FileError::Version(_))) => {
                self.files.damaged.insert(event);
                self.feed.give_up_on(event, None);
            }
            Err(EventFileError::File(_)) => {
                self.files.damaged.insert(event);
                self.feed.give_up_on(event, Some(notes));
            }
        }
        problems.into_iter().map(Effect::Report).collect()
    }
}

/// Storing comes first, so that the front is told of nothing that a kill could undo.
fn advanced(effects: Effects) -> Effects {
    [Effect::AdvanceTournaments].into_iter().chain(effects).collect()
}

fn write(dossier: &Dossier, path: &Path, language: Language) -> Result<(), Problem> {
    let unfit = |reason: String| Problem::CannotSave { file: path.into(), reason };
    let extension = path.extension().unwrap_or_default().to_string_lossy();
    if extension.eq_ignore_ascii_case(file::EXTENSION) {
        return disk::export(path, &file::write(dossier));
    }
    let kind = Kind::of_extension(&extension).ok_or_else(|| {
        unfit(format!("its name must end in .{}, .csv, .html, .trf or .sgf", file::EXTENSION))
    })?;
    let logs = if kind == Kind::Sgf { dossier.logs() } else { Vec::new() };
    let logs: Vec<&Log> = logs.iter().collect();
    let bytes = export::write(kind, &dossier.view(), &logs, language.of_exports());
    disk::export(path, &bytes.map_err(|why| unfit(why.to_string()))?)
}
