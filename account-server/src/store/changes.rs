//! Wakes long polls, in this process directly and in others through PostgreSQL's NOTIFY. A wake-up
//! that is lost only leaves a poll to run its time.

use std::{
    collections::HashMap,
    sync::{Mutex, PoisonError},
    time::Duration,
};

use serde::{Deserialize, Serialize};
use sqlx::postgres::PgListener;
use tokio::sync::watch;
use wuzi_protocol::GameId;

use super::{Store, Work};
use crate::error::{Error, Result};

const CHANNEL: &str = "wuzi";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Topic {
    Ticket(i64),
    Match(GameId),
}

pub(super) struct Changes {
    /// Tells this process's own notifications from others'.
    process: u64,
    watched: Mutex<HashMap<Topic, watch::Sender<()>>>,
}

impl Default for Changes {
    fn default() -> Self {
        Self { process: rand::random(), watched: Mutex::default() }
    }
}

impl Changes {
    fn watched(&self) -> std::sync::MutexGuard<'_, HashMap<Topic, watch::Sender<()>>> {
        self.watched.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn wake(&self, topics: &[Topic]) {
        let watched = self.watched();
        topics
            .iter()
            .filter_map(|topic| watched.get(topic))
            .for_each(|sender| sender.send_replace(()));
    }
}

impl Store {
    /// Subscribe before reading, or a change between the two is missed.
    pub fn subscribe(&self, topic: Topic) -> watch::Receiver<()> {
        self.changes.watched().entry(topic).or_default().subscribe()
    }

    pub fn forget_unwatched(&self) {
        self.changes.watched().retain(|_, sender| !sender.is_closed());
    }

    /// Never returns.
    pub async fn listen_to_other_processes(&self) {
        let Some(url) = &self.postgres_url else { return std::future::pending().await };
        loop {
            let Err(error) = self.listen(url).await;
            Error::from(error).log();
            tokio::time::sleep(Duration::from_secs(1)).await;
        }
    }

    async fn listen(&self, url: &str) -> sqlx::Result<std::convert::Infallible> {
        let mut listener = PgListener::connect(url).await?;
        listener.listen(CHANNEL).await?;
        loop {
            let heard = serde_json::from_str::<(u64, Vec<Topic>)>(listener.recv().await?.payload());
            if let Some((_, topics)) =
                heard.ok().filter(|(process, _)| *process != self.changes.process)
            {
                self.changes.wake(&topics);
            }
        }
    }
}

impl Work<'_> {
    pub(super) async fn commit(mut self) -> Result<()> {
        if self.store.postgres_url.is_some() {
            // A notification holds at most 8,000 bytes.
            for topics in self.changed.chunks(64) {
                let payload = serde_json::json!([self.store.changes.process, topics]).to_string();
                sqlx::query("SELECT 1 FROM pg_notify($1, $2)")
                    .bind(CHANNEL)
                    .bind(payload)
                    .execute(&mut *self.db)
                    .await?;
            }
        }
        self.db.commit().await?;
        self.store.changes.wake(&self.changed);
        Ok(())
    }
}
