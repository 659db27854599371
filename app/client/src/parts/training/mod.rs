//! Puzzles and lessons: the journal on disk, and the searches, each on another thread.

mod calendar;
mod own_games;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use calendar::timestamp;
pub use calendar::today;
use own_games::Unexamined;
use tokio::task::{JoinSet, spawn_blocking};
use wuzi_engine::Stop;
use wuzi_train::{Check, Drill, Fact, Finding, Progress, TrainAct, Trainer};

use super::{Effect, Effects, next_done, report};
use crate::{ArchiveView, Problem, Summary, profile::JournalFiles};

/// A reply that came at once would seem part of the player's own move.
const REPLY_PAUSE: Duration = Duration::from_millis(350);

/// What a front does in training.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TrainCommand {
    /// Reads the journal, if that has not been done. Until then, nothing else has any effect.
    Load,
    /// Starts or stops searching the player's finished games for mistakes, newest first.
    Examine(bool),
    /// For the puzzle or the lesson on the board.
    Act(TrainAct),
}

/// How training stands.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TrainView {
    /// Like the engine, it helps nobody while they have a signed game going.
    pub is_off: bool,
    /// Nothing until it is loaded.
    pub progress: Option<Arc<Progress>>,
    /// What is on the board. There is nothing while training is off.
    pub drill: Option<Arc<Drill>>,
    /// How many games are still to be searched for mistakes.
    pub unexamined: usize,
    /// How many lines of the journal are damaged, or from a newer Wuzi.
    pub unread: usize,
}

pub(crate) enum Done {
    Loaded(Box<Progress>, usize, Vec<Problem>),
    /// With the signal of that search.
    Checked(Stop, Box<Check>, Finding),
    Examined(Stop, Option<Fact>),
}

/// A search about a subject. Dropping it stops the search.
struct Running<S>(S, Stop);

impl<S> Drop for Running<S> {
    fn drop(&mut self) {
        self.1.raise();
    }
}

pub(crate) struct Training {
    folder: PathBuf,
    files: JournalFiles,
    is_asked_for: bool,
    trainer: Option<Trainer>,
    unread: usize,
    is_off: bool,
    jobs: JoinSet<Option<Done>>,
    checking: Option<Running<Check>>,
    wants_examining: bool,
    /// How many signed games and volumes there were when the queue was made.
    listed: Option<[usize; 2]>,
    /// The newest is last.
    queue: Vec<Unexamined>,
    examining: Option<Running<String>>,
}

impl Training {
    pub(crate) fn new(folder: &Path) -> Self {
        Self {
            folder: folder.into(),
            files: JournalFiles::new(folder),
            is_asked_for: false,
            trainer: None,
            unread: 0,
            is_off: false,
            jobs: JoinSet::new(),
            checking: None,
            wants_examining: false,
            listed: None,
            queue: Vec::new(),
            examining: None,
        }
    }

    pub(crate) fn command(&mut self, command: TrainCommand) -> Effects {
        match command {
            TrainCommand::Load => self.load(),
            TrainCommand::Examine(is_on) => self.wants_examining = is_on,
            TrainCommand::Act(act) => {
                if let Some(trainer) = self.trainer.as_mut().filter(|_| !self.is_off) {
                    return report(self.files.append(&trainer.act(act, timestamp())));
                }
            }
        }
        Effects::new()
    }

    /// Starts the searches that are called for, and stops those that no longer are.
    pub(crate) fn observe(&mut self, is_off: bool, finished: &[Summary], archive: &ArchiveView) {
        self.is_off = is_off;
        self.keep_checking();
        self.keep_examining(finished, archive);
    }

    pub(crate) async fn next(&mut self) -> Option<Done> {
        next_done(&mut self.jobs).await
    }

    pub(crate) fn handle(&mut self, done: Option<Done>) -> Effects {
        let notes = match (done, &mut self.trainer) {
            (Some(Done::Loaded(progress, unread, problems)), _) => {
                (self.trainer, self.unread) =
                    (Some(Trainer::new(*progress, rand::random())), unread);
                return problems.into_iter().map(Effect::Report).collect();
            }
            (Some(Done::Checked(stop, check, finding)), Some(trainer)) if !stop.is_raised() => {
                self.checking = None;
                trainer.hear(&check, finding, timestamp())
            }
            (Some(Done::Examined(stop, fact)), Some(trainer)) if !stop.is_raised() => {
                self.examining = None;
                Vec::from_iter(fact.map(|fact| trainer.note(fact, timestamp())))
            }
            _ => Vec::new(),
        };
        report(self.files.append(&notes))
    }

    pub(crate) fn view(&self) -> TrainView {
        let trainer = self.trainer.as_ref();
        TrainView {
            is_off: self.is_off,
            progress: trainer.map(|trainer| trainer.progress().clone()),
            drill: trainer.and_then(Trainer::drill).filter(|_| !self.is_off).cloned(),
            unexamined: self.queue.len() + usize::from(self.examining.is_some()),
            unread: self.unread,
        }
    }

    fn load(&mut self) {
        if !std::mem::replace(&mut self.is_asked_for, true) {
            let files = self.files.clone();
            self.jobs.spawn_blocking(move || {
                let (journal, problems) = files.read();
                let progress: Progress = journal.notes.iter().collect();
                Some(Done::Loaded(progress.into(), journal.unread, problems))
            });
        }
    }

    fn keep_checking(&mut self) {
        let wanted = self.trainer.as_ref().filter(|_| !self.is_off).and_then(Trainer::check);
        self.checking.take_if(|running| Some(&running.0) != wanted.as_ref());
        let Some(check) = wanted.filter(|_| self.checking.is_none()) else { return };
        let stop = Stop::default();
        self.checking = Some(Running(check.clone(), stop.clone()));
        self.jobs.spawn(async move {
            let search = spawn_blocking(move || {
                let finding = check.run(&stop);
                Done::Checked(stop, check.into(), finding)
            });
            tokio::time::sleep(REPLY_PAUSE).await;
            search.await.ok()
        });
    }

    fn keep_examining(&mut self, finished: &[Summary], archive: &ArchiveView) {
        let trainer = self.trainer.as_ref().filter(|_| self.wants_examining && !self.is_off);
        let Some(trainer) = trainer else {
            (self.listed, self.queue, self.examining) = Default::default();
            return;
        };
        let listed = Some([finished.len(), archive.volumes.as_ref().map_or(0, |all| all.len())]);
        if std::mem::replace(&mut self.listed, listed) != listed {
            self.queue = Unexamined::all(&self.folder, finished, archive, trainer.progress());
            self.queue.retain(|game| self.examining.as_ref().is_none_or(|it| it.0 != game.id));
        }
        if let Some(game) = self.queue.pop_if(|_| self.examining.is_none()) {
            let stop = Stop::default();
            self.examining = Some(Running(game.id.clone(), stop.clone()));
            self.jobs.spawn_blocking(move || {
                let fact = game.read().and_then(|game| game.examine(&stop));
                Some(Done::Examined(stop, fact))
            });
        }
    }
}
