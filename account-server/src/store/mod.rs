//! The database, SQLite or PostgreSQL, which holds all that several processes must agree on.
//!
//! A transaction that reads and then writes loses updates on both, so each begins with a write that
//! takes its lock. Locks are taken in one order: a match, the queue, accounts by id.

mod accounts;
mod attempts;
mod backup;
mod broadcasts;
mod changes;
mod database;
mod friends;
mod heartbeat;
mod invitations;
mod lobby;
mod matches;
mod opponents;
mod pairing;
mod players;
mod presence;
mod queue;
mod ratings;
mod recovery;
mod results;
mod rule_ratings;

use std::{
    io::Write,
    path::{Path, PathBuf},
    sync::Arc,
};

pub use accounts::{Account, AccountId, Login};
use anyhow::Context;
pub use attempts::Limit;
pub use backup::Backup;
use changes::Changes;
pub use changes::{Subscription, Topic};
pub use database::{Database, IfMissing};
pub use friends::Relation;
use heartbeat::Pulse;
pub use matches::Followed;
use presence::Presence;
pub use presence::{LastSign, Subject};
pub use queue::{NewTicket, Opponent};
use serde::{Serialize, de::DeserializeOwned};
use sqlx::{Any, AnyPool, Executor};
use wuzi_protocol::Time;

use crate::error::{Error, Result};

/// Room for any one transaction.
const SPARE_BYTES: usize = 512 * 1024;

pub struct Store {
    pool: AnyPool,
    /// For reading that grows with the crowd, which must not hold up SQLite's one writer.
    scanner: AnyPool,
    /// For PostgreSQL, over which other processes are told of changes.
    postgres_url: Option<String>,
    sqlite_file: Option<PathBuf>,
    changes: Arc<Changes>,
    pulse: Pulse,
    presence: Presence,
}

/// A transaction, and what it has changed that someone may be waiting for.
struct Work<'a> {
    store: &'a Store,
    db: sqlx::Transaction<'static, Any>,
    changed: Vec<Topic>,
}

impl Store {
    pub async fn open(database: Database, if_missing: IfMissing) -> anyhow::Result<Self> {
        let pool = database.connect(if_missing).await?;
        if database.sqlite_file.is_some() {
            // The file keeps this. Failing as a connection opens, it would be tried for half a minute.
            pool.execute("PRAGMA journal_mode = WAL").await.context("cannot open the database")?;
        }
        database::migrate(&pool).await?;
        let scanner = database.connect_scanner(&pool).await?;
        let Database { url, sqlite_file } = database;
        Ok(Self {
            pulse: Pulse::start(&pool).await?,
            pool,
            scanner,
            postgres_url: sqlite_file.is_none().then(|| url.into()),
            sqlite_file,
            changes: Arc::default(),
            presence: Presence::default(),
        })
    }

    /// SQLite goes on taking small writes in room that it already has, so its disk is tried too.
    pub async fn check_health(&self) -> Result<()> {
        self.pool.execute("SELECT 1").await?;
        let Some(folder) = self.sqlite_file.as_ref().and_then(|file| file.parent()) else {
            return Ok(());
        };
        let folder = Path::new(".").join(folder);
        let probe = move || tempfile::tempfile_in(folder)?.write_all(&vec![1; SPARE_BYTES]);
        let written = tokio::task::spawn_blocking(probe).await.map_err(Error::internal)?;
        Ok(written.map_err(sqlx::Error::Io)?)
    }

    pub fn is_shared(&self) -> bool {
        self.postgres_url.is_some()
    }

    pub async fn close(&self) {
        self.scanner.close().await;
        self.pool.close().await;
    }

    async fn begin(&self) -> Result<Work<'_>> {
        Ok(Work { store: self, db: self.pool.begin().await?, changed: Vec::new() })
    }
}

impl Work<'_> {
    /// Adds to a counter, whose lock this transaction then holds.
    async fn count(&mut self, counter: &str, by: i64) -> Result<i64> {
        let query = sqlx::query_scalar(
            "UPDATE counters SET value = value + $1 WHERE name = $2 RETURNING value",
        );
        Ok(query.bind(by).bind(counter).fetch_one(&mut *self.db).await?)
    }
}

fn stamp(time: Time) -> i64 {
    time.0.try_into().unwrap_or(i64::MAX)
}

fn time(stamp: i64) -> Time {
    Time(stamp.try_into().unwrap_or(0))
}

/// A plain enum's name, as the API spells it.
fn word(value: impl Serialize) -> Option<String> {
    serde_json::to_value(value).ok()?.as_str().map(Into::into)
}

fn from_word<T: DeserializeOwned>(word: String) -> Result<T> {
    serde_json::from_value(word.into()).map_err(Error::internal)
}
