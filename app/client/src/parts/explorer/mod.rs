//! What was played from a position in the player's games, imports and opened files. Indexing and
//! searching are done on a thread of their own, which starts when they are first wanted.

mod library;
mod worker;

use std::{
    path::{Path, PathBuf},
    sync::{Arc, mpsc},
};

use library::Holdings;
use tokio::sync::watch;
use worker::Order;
use wuzi_records::Record;
use wuzi_rules::{Board, Colour, Rule};
use wuzi_study::Reply;

use crate::{ArchiveView, Summary};

/// What a front asks of the explorer.
#[derive(Clone, Debug)]
pub enum ExplorerCommand {
    /// Looks up this position in place of any other, and again whenever the games change. The
    /// archive's games count once [`ArchiveCommand::Load`](crate::ArchiveCommand::Load) has listed them.
    Explore(Option<Arc<ExploreTask>>),
    /// Counts a collection or a library that was opened, until the app exits.
    Include(Arc<Vec<Record>>),
}

/// A position to look up.
#[derive(Clone, Debug, PartialEq)]
pub struct ExploreTask {
    pub board: Board,
    pub to_move: Colour,
    pub scope: Scope,
}

/// Which games count.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Scope {
    #[default]
    All,
    /// Those played on this profile.
    Own,
    /// Those that name this rule.
    Rule(Rule),
}

/// What was found for a position.
#[derive(Clone, Debug, PartialEq)]
pub struct Explored {
    pub task: Arc<ExploreTask>,
    /// In the games that are indexed so far.
    pub replies: Vec<Reply>,
    /// How many games are indexed, and of how many.
    pub indexed: [usize; 2],
}

pub(crate) struct Explorer {
    folder: PathBuf,
    orders: Option<mpsc::Sender<Order>>,
    answers: watch::Receiver<Option<Arc<Explored>>>,
    answerer: watch::Sender<Option<Arc<Explored>>>,
    is_wanted: bool,
    /// Like the engine, it helps nobody who has a signed game going.
    is_off: bool,
    /// As the thread last heard of them.
    holdings: Option<Holdings>,
}

impl Explorer {
    pub(crate) fn new(folder: &Path) -> Self {
        let (answerer, answers) = watch::channel(None);
        Self {
            folder: folder.into(),
            orders: None,
            answers,
            answerer,
            is_wanted: false,
            is_off: false,
            holdings: None,
        }
    }

    pub(crate) fn command(&mut self, command: ExplorerCommand) {
        if let ExplorerCommand::Explore(task) = &command {
            self.is_wanted = task.is_some();
        }
        self.order(Order::Command(command));
    }

    pub(crate) fn observe(
        &mut self,
        archive: ArchiveView,
        signed: &Arc<Vec<Summary>>,
        is_off: bool,
    ) {
        self.is_off = is_off;
        let Some(volumes) = archive.volumes.filter(|_| self.is_wanted) else { return };
        let holdings = Holdings { volumes, signed: signed.clone(), deleted: archive.deleted };
        if !self.holdings.as_ref().is_some_and(|told| told.is_same(&holdings)) {
            self.holdings = Some(holdings.clone());
            self.order(Order::Hold(holdings));
        }
    }

    /// Waits for a new answer.
    pub(crate) async fn next(&mut self) {
        // It holds a sender, so the channel never closes.
        let _ = self.answers.changed().await;
    }

    pub(crate) fn view(&self) -> Option<Arc<Explored>> {
        self.answers.borrow().clone().filter(|_| self.is_wanted && !self.is_off)
    }

    fn order(&mut self, order: Order) {
        let orders = self.orders.get_or_insert_with(|| {
            let (orders, inbox) = mpsc::channel();
            let (folder, answerer) = (self.folder.clone(), self.answerer.clone());
            let thread = std::thread::Builder::new().name("explorer".into());
            if let Err(error) = thread.spawn(move || worker::run(folder, &inbox, &answerer)) {
                tracing::warn!(%error, "the explorer cannot start");
            }
            orders
        });
        let _ = orders.send(order);
    }
}
