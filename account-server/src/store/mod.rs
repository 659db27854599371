//! The database, SQLite or PostgreSQL, which holds all that several processes must agree on.
//!
//! A transaction that reads and then writes loses updates on both, so each begins with a write that
//! takes its lock. Locks are taken in one order: a match, the queue, accounts by id.

mod accounts;
mod attempts;
mod changes;
mod heartbeat;
mod matches;
mod queue;
mod ratings;
mod recovery;
mod results;

use std::{
    io::Write,
    path::{Path, PathBuf},
};

pub use accounts::{Account, AccountId, Login};
use anyhow::Context;
pub use attempts::Limit;
use changes::Changes;
pub use changes::Topic;
use heartbeat::Pulse;
pub use queue::NewTicket;
use serde::{Serialize, de::DeserializeOwned};
use sqlx::{Any, AnyPool, Executor, any::AnyPoolOptions, sqlite::SqliteConnectOptions};
use wuzi_protocol::Time;

use crate::error::{Error, Result};

/// Room for any one transaction.
const SPARE_BYTES: usize = 512 * 1024;

pub struct Store {
    pool: AnyPool,
    /// For PostgreSQL, over which other processes are told of changes.
    postgres_url: Option<String>,
    sqlite_file: Option<PathBuf>,
    changes: Changes,
    pulse: Pulse,
}

/// What to do where there is no database yet.
#[derive(Clone, Copy, PartialEq)]
pub enum IfMissing {
    Create,
    Refuse,
}

/// A transaction, and what it has changed that someone may be waiting for.
struct Work<'a> {
    store: &'a Store,
    db: sqlx::Transaction<'static, Any>,
    changed: Vec<Topic>,
}

impl Store {
    pub async fn open(
        data: &Path,
        url: Option<&str>,
        if_missing: IfMissing,
    ) -> anyhow::Result<Self> {
        sqlx::any::install_default_drivers();
        if if_missing == IfMissing::Create {
            std::fs::create_dir_all(data)
                .with_context(|| format!("cannot make {}", data.display()))?;
        }
        let file = std::path::absolute(data.join("wuzi.db"))?;
        let default = url::Url::from_file_path(&file).ok().context("the data folder has no URL")?;
        let mut url: url::Url = url
            .map_or_else(|| format!("sqlite://{}", default.path()), Into::into)
            .parse()
            .context("--database is no URL")?;
        let is_postgres = url.scheme().starts_with("postgres");
        anyhow::ensure!(
            is_postgres || url.scheme() == "sqlite",
            "--database must start with postgres:// or sqlite://"
        );
        let sqlite = (!is_postgres).then(|| url.as_str().parse::<SqliteConnectOptions>());
        let sqlite_file = sqlite.transpose()?.map(|options| options.get_filename().to_owned());
        let refuse = |place: String| {
            anyhow::anyhow!(
                "there is no database at {place}: name the server's with --data or --database"
            )
        };
        if let Some(file) =
            sqlite_file.as_ref().filter(|file| if_missing == IfMissing::Refuse && !file.exists())
        {
            return Err(refuse(file.display().to_string()));
        }
        let options = if is_postgres {
            // A process that is frozen, or cut off, must not keep its locks from the others.
            AnyPoolOptions::new().max_connections(8).after_connect(|db, _| {
                Box::pin(async move {
                    db.execute("SET idle_in_transaction_session_timeout = '4s'").await.map(drop)
                })
            })
        } else {
            if !url.query_pairs().any(|(name, _)| name == "mode") {
                url.query_pairs_mut().append_pair("mode", "rwc");
            }
            // SQLite has one writer. Queueing for one connection is fairer than its busy-waiting.
            AnyPoolOptions::new()
                .max_connections(1)
                .idle_timeout(None)
                .max_lifetime(None)
                .after_connect(|db, _| {
                    Box::pin(async move { db.execute("PRAGMA journal_mode = WAL").await.map(drop) })
                })
        };
        let pool = options
            .test_before_acquire(false)
            .connect(url.as_str())
            .await
            .context("cannot open the database")?;
        if if_missing == IfMissing::Refuse && pool.execute("SELECT 1 FROM counters").await.is_err()
        {
            let place = sqlite_file.map(|file| file.display().to_string());
            return Err(refuse(place.unwrap_or(format!(
                "{}{}",
                url.host_str().unwrap_or_default(),
                url.path()
            ))));
        }
        sqlx::migrate!("../migrations").run(&pool).await.map_err(|error| match error {
            sqlx::migrate::MigrateError::VersionMissing(_) => {
                anyhow::anyhow!("the database is from a newer wuzi-server and is left untouched: update this one")
            }
            other => anyhow::Error::from(other).context("cannot migrate the database"),
        })?;
        let (changes, pulse) = (Changes::default(), Pulse::start(&pool).await?);
        Ok(Self {
            pool,
            postgres_url: is_postgres.then(|| url.into()),
            sqlite_file,
            changes,
            pulse,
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
