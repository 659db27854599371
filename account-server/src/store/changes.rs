//! Wakes whoever waits, in this process directly and in others through PostgreSQL's NOTIFY. A socket
//! may wait for hours, so wherever a wake-up may have been lost, everybody is woken.

use std::{
    collections::HashMap,
    sync::{Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use serde::{Deserialize, Serialize};
use sqlx::postgres::PgListener;
use tokio::{sync::watch, time::timeout};
use wuzi_protocol::GameId;

use super::{AccountId, Store, Work};
use crate::error::{Error, Result};

const CHANNEL: &str = "wuzi";
/// Every heartbeat notifies, so a listener that hears nothing for this long is cut off.
const LISTENER_SILENCE: Duration = Duration::from_secs(5);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Topic {
    Ticket(i64),
    Match(GameId),
    Lobby,
    /// What others see of an account.
    Player(AccountId),
    /// Its friends, its blocks, and the challenges to it.
    Friends(AccountId),
    /// One of its sessions has ended.
    Sessions(AccountId),
    Heartbeat,
}

pub(super) struct Changes {
    /// Tells this process's own notifications from others'.
    process: u64,
    watched: Mutex<HashMap<Topic, watch::Sender<()>>>,
}

/// To one topic or more. Subscribe before reading, or a change between the two is missed.
pub struct Subscription(Vec<watch::Receiver<()>>);

impl Subscription {
    pub async fn changed(&mut self) {
        let changes = self.0.iter_mut().map(|topic| Box::pin(topic.changed()));
        // A topic's sender outlives its receivers.
        drop(futures::future::select_all(changes).await);
        self.take_change();
    }

    pub fn take_change(&mut self) -> bool {
        self.0.iter_mut().fold(false, |any, topic| topic.borrow_and_update().has_changed() | any)
    }

    pub fn extend(&mut self, other: Self) {
        self.0.extend(other.0);
    }
}

impl Default for Changes {
    fn default() -> Self {
        Self { process: rand::random(), watched: Mutex::default() }
    }
}

impl Changes {
    fn watched(&self) -> MutexGuard<'_, HashMap<Topic, watch::Sender<()>>> {
        self.watched.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn wake(&self, topics: &[Topic]) {
        let watched = self.watched();
        topics
            .iter()
            .filter_map(|topic| watched.get(topic))
            .for_each(|sender| sender.send_replace(()));
    }

    pub(super) fn wake_all(&self) {
        self.watched().values().for_each(|sender| sender.send_replace(()));
    }
}

impl Store {
    pub fn subscribe(&self, topic: Topic) -> Subscription {
        Subscription(vec![self.changes.watched().entry(topic).or_default().subscribe()])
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
        let lost = || sqlx::Error::Protocol("other processes are no longer heard".into());
        let connect = async {
            let mut listener = PgListener::connect(url).await?;
            listener.listen(CHANNEL).await.map(|()| listener)
        };
        let mut listener = timeout(LISTENER_SILENCE, connect).await.map_err(|_| lost())??;
        self.changes.wake_all();
        loop {
            // `recv` would reconnect without a word.
            let heard =
                timeout(LISTENER_SILENCE, listener.try_recv()).await.map_err(|_| lost())??;
            let heard =
                serde_json::from_str::<(u64, Vec<Topic>)>(heard.ok_or_else(lost)?.payload());
            if let Some((_, topics)) =
                heard.ok().filter(|(process, _)| *process != self.changes.process)
            {
                self.changes.wake(&topics);
            }
        }
    }
}

impl Work<'_> {
    pub(super) async fn commit(self) -> Result<()> {
        let Self { store, mut db, changed } = self;
        if store.postgres_url.is_some() {
            // A notification holds at most 8,000 bytes.
            for topics in changed.chunks(64) {
                let payload = serde_json::json!([store.changes.process, topics]).to_string();
                sqlx::query("SELECT 1 FROM pg_notify($1, $2)")
                    .bind(CHANNEL)
                    .bind(payload)
                    .execute(&mut *db)
                    .await?;
            }
        }
        // A task of its own, so that a caller who hangs up cannot part the commit from its wake-ups.
        let changes = store.changes.clone();
        let commit = tokio::spawn(async move {
            let committed = db.commit().await;
            changes.wake(&changed);
            committed
        });
        Ok(commit.await.map_err(Error::internal)??)
    }
}
