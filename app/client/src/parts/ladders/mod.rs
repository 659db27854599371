//! Ladders. Their state machine and files are lent to another thread for each batch of inputs, since
//! this one keeps the games' clocks.

mod worker;

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
    sync::Arc,
};

use bytes::Bytes;
use tokio::task::JoinSet;
use worker::{Input, Worker};
use wuzi_ladder::{LadderView, Own};
use wuzi_protocol::{Company, EventId, GameId, Name, PlayerKey, Role, TableView, Time, Title};

use super::{Effect, Effects, next_done};
use crate::{Language, Options, Summary};

/// What one peer may have waiting for the worker. More is dropped, and asked for again.
const MAX_WAITING_BYTES: usize = 2 << 20;
/// So that empty frames fill that too.
const FRAME_OVERHEAD_BYTES: usize = 16 << 10;

/// Something that a front asks for a ladder. [`crate::Update::LadderRefused`] says if it cannot be.
#[derive(Clone, Debug)]
pub enum LadderCommand {
    /// Founds one, invites the hall, and answers with [`crate::Update::EventCreated`].
    Create {
        /// What it is called.
        title: Title,
        /// Whether the founder joins it.
        plays: bool,
        /// Whether bots may join it.
        admits_bots: bool,
    },
    /// Joins one that is kept or announced.
    Join(EventId),
    /// Leaves one. The games played so far go on counting.
    Leave(EventId),
    /// Tells the hall of it for ten minutes.
    Invite(EventId),
    /// Tells the hall of it until the app quits.
    InviteAlways(EventId),
    /// For the founder: excludes a key, or with `false` lifts that.
    Exclude(EventId, PlayerKey, bool),
    /// Writes it in the format that the name ends in, and answers with [`crate::Update::Saved`].
    Export(EventId, PathBuf),
    /// Deletes the profile's copy, after leaving.
    Forget(EventId),
}

pub(crate) struct Done(Box<Worker>, Effects);

pub(crate) struct Ladders {
    /// Nothing while it is at work.
    worker: Option<Box<Worker>>,
    job: JoinSet<Done>,
    inbox: Vec<Input>,
    waiting_bytes: BTreeMap<PlayerKey, usize>,
    told: Told,
    views: Arc<Vec<Arc<LadderView>>>,
}

/// How things stood when the worker was last told.
struct Told {
    name: Name,
    present: BTreeSet<PlayerKey>,
    playing: Option<GameId>,
    finished: Arc<Vec<Summary>>,
}

impl Ladders {
    pub(crate) fn open(folder: &Path, own: Own, options: &Options) -> Self {
        let (name, present, finished) = (own.name.clone(), BTreeSet::new(), Arc::default());
        let mut ladders = Self {
            worker: Some(Worker::new(folder, own).into()),
            job: JoinSet::new(),
            inbox: Vec::new(),
            waiting_bytes: BTreeMap::new(),
            told: Told { name, present, playing: None, finished },
            views: Arc::default(),
        };
        // An observer's key is not the profile's, so the profile's ladders are not theirs.
        if options.role != Role::Observer {
            ladders.send(Input::Open { sought: options.enters.clone() });
        }
        ladders
    }

    pub(crate) fn command(&mut self, command: LadderCommand, language: Language) {
        self.send(Input::Command(command, language));
    }

    pub(crate) fn linked(&mut self, peer: PlayerKey) {
        self.send(Input::Linked(peer));
    }

    pub(crate) fn unlinked(&mut self, peer: PlayerKey) {
        self.send(Input::Unlinked(peer));
    }

    pub(crate) fn hear(&mut self, peer: PlayerKey, frame: Bytes) {
        let waiting = self.waiting_bytes.entry(peer).or_default();
        if *waiting < MAX_WAITING_BYTES {
            *waiting += FRAME_OVERHEAD_BYTES + frame.len();
            self.send(Input::Frame(peer, frame));
        }
    }

    pub(crate) fn observe(
        &mut self,
        company: Company,
        name: &Name,
        tables: &[TableView],
        finished: &Arc<Vec<Summary>>,
    ) {
        let (told, inbox) = (&mut self.told, &mut self.inbox);
        if told.name != *name {
            told.name = name.clone();
            inbox.push(Input::Name(name.clone()));
        }
        let present: BTreeSet<_> = company.present().map(|(key, _)| *key).collect();
        if told.present != present {
            told.present = present.clone();
            inbox.push(Input::Present(present));
        }
        let mut in_progress = tables.iter().filter(|table| table.outcome.is_none());
        if let Some((table, seat)) = in_progress.find_map(|table| Some((table, table.seat?)))
            && told.playing.replace(table.id) != Some(table.id)
        {
            inbox.push(Input::Playing(table.id, table.header.players[seat.other()].key));
        }
        if !Arc::ptr_eq(&told.finished, finished) {
            told.finished = finished.clone();
            inbox.push(Input::Finished(finished.clone()));
        }
        self.work_if_needed();
    }

    pub(crate) async fn next(&mut self) -> Done {
        next_done(&mut self.job).await
    }

    pub(crate) fn handle(&mut self, Done(worker, mut effects): Done) -> Effects {
        if !Arc::ptr_eq(&self.views, worker.views()) {
            self.views = worker.views().clone();
            effects.push(Effect::Refresh);
        }
        self.worker = Some(worker);
        self.work_if_needed();
        effects
    }

    pub(crate) fn deadline(&self) -> Option<Time> {
        self.worker.as_ref()?.deadline()
    }

    pub(crate) fn tick(&mut self, now: Time) {
        if self.deadline().is_some_and(|at| at <= now) {
            self.work();
        }
    }

    pub(crate) fn view(&self) -> Arc<Vec<Arc<LadderView>>> {
        self.views.clone()
    }

    /// Carries out the commands that are still waiting, and lets go of the files.
    pub(crate) async fn close(&mut self) -> Effects {
        self.inbox.retain(|input| !matches!(input, Input::Frame(..)));
        let mut effects = Effects::new();
        while let Some(Ok(done)) = self.job.join_next().await {
            effects.extend(self.handle(done));
        }
        effects
    }

    fn send(&mut self, input: Input) {
        self.inbox.push(input);
        self.work_if_needed();
    }

    fn work_if_needed(&mut self) {
        if !self.inbox.is_empty() {
            self.work();
        }
    }

    fn work(&mut self) {
        let Some(mut worker) = self.worker.take() else { return };
        let inputs = std::mem::take(&mut self.inbox);
        self.waiting_bytes.clear();
        self.job.spawn_blocking(move || {
            let effects = worker.run(inputs);
            Done(worker, effects)
        });
    }
}
