//! The parts of a player. Each keeps its own state and files, takes commands, events and the time,
//! and returns [`Effect`]s for whatever is another's to do. None knows of another.
//!
//! They share these names: `next` waits for an event of the part's own, and may be cancelled at any
//! point; `handle` takes it; `tick` is called at `deadline`; `observe` acts on how the node now
//! stands, before each view; and `view` changes nothing.

pub(crate) mod archive;
pub(crate) mod chat;
pub(crate) mod computer;
pub(crate) mod doctor;
mod effect;
pub(crate) mod explorer;
pub(crate) mod games;
pub(crate) mod hall;
pub(crate) mod hosts;
pub(crate) mod ladders;
pub(crate) mod live;
pub(crate) mod local;
pub(crate) mod online;
pub(crate) mod problems;
pub(crate) mod settings;
pub(crate) mod tournaments;
pub(crate) mod training;

pub(crate) use effect::{Effect, Effects, NetOrder, frames_of, report, tell};
use tokio::task::JoinSet;

/// The result of the next job to end. With no job, it waits for ever.
async fn next_done<T: 'static>(jobs: &mut JoinSet<T>) -> T {
    loop {
        match jobs.join_next().await {
            Some(Ok(done)) => return done,
            // It was aborted, or its panic has been logged.
            Some(Err(_)) => {}
            None => std::future::pending().await,
        }
    }
}
