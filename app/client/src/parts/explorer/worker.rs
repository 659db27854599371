//! The explorer's thread. It indexes a little at a time, and answers in between.

use std::{
    path::PathBuf,
    sync::{Arc, mpsc},
    time::{Duration, Instant},
};

use tokio::sync::watch;

use super::{
    Explored, ExplorerCommand,
    library::{Holdings, Library},
};

const PROGRESS_EVERY: Duration = Duration::from_millis(150);

pub(super) enum Order {
    Command(ExplorerCommand),
    Hold(Holdings),
}

/// Ends when nobody can send orders any more.
pub(super) fn run(
    folder: PathBuf,
    orders: &mpsc::Receiver<Order>,
    answers: &watch::Sender<Option<Arc<Explored>>>,
) {
    let (mut library, mut task) = (Library::new(folder), None);
    // When the answer must next be given, if it is out of date.
    let mut due: Option<Instant> = None;
    loop {
        let is_busy = due.is_some() || library.has_work(task.is_some());
        let order = if is_busy { orders.try_recv() } else { orders.recv().map_err(Into::into) };
        match order {
            Err(mpsc::TryRecvError::Disconnected) => return,
            Ok(order) => {
                match order {
                    Order::Command(ExplorerCommand::Explore(new)) => task = new,
                    Order::Command(ExplorerCommand::Include(games)) => library.include(games),
                    Order::Hold(holdings) => library.hold(holdings),
                }
                due = Some(Instant::now());
            }
            _ if library.has_work(task.is_some()) && due.is_none_or(|at| at > Instant::now()) => {
                library.work();
                due.get_or_insert(Instant::now() + PROGRESS_EVERY);
            }
            _ => {
                due = None;
                if let Some(explored) = task.as_ref().and_then(|task| library.explore(task)) {
                    answers.send_replace(Some(explored.into()));
                }
            }
        }
    }
}
