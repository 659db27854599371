//! Finding the database, and connecting to it.

use std::path::{Path, PathBuf};

use anyhow::Context;
use sqlx::{
    AnyPool, Executor,
    any::AnyPoolOptions,
    migrate::{MigrateError, Migrator},
    sqlite::SqliteConnectOptions,
};
use url::{Url, form_urlencoded};

pub(super) static MIGRATIONS: Migrator = sqlx::migrate!("../migrations");

/// What to do where there is no database yet.
#[derive(Clone, Copy, PartialEq)]
pub enum IfMissing {
    Create,
    Refuse,
}

pub struct Database {
    pub(super) url: Url,
    /// Nothing for PostgreSQL.
    pub(super) sqlite_file: Option<PathBuf>,
}

impl Database {
    /// The one at `url`, or else the data folder's own.
    pub fn locate(data: &Path, url: Option<&str>) -> anyhow::Result<Self> {
        url.map_or_else(|| Self::in_file(&data.join("wuzi.db")), Self::at)
    }

    pub(super) fn in_file(file: &Path) -> anyhow::Result<Self> {
        let file = std::path::absolute(file)?;
        let path = file.to_str().with_context(|| format!("{} has no URL", file.display()))?;
        // As one escaped word, a path keeps its drive or share on Windows.
        let escaped: String = form_urlencoded::byte_serialize(path.as_bytes()).collect();
        Self::at(&format!("sqlite:{}", escaped.replace('+', "%20")))
    }

    fn at(url: &str) -> anyhow::Result<Self> {
        let mut url: Url = url.parse().context("--database is no URL")?;
        if url.scheme().starts_with("postgres") {
            return Ok(Self { url, sqlite_file: None });
        }
        anyhow::ensure!(
            url.scheme() == "sqlite",
            "--database must start with postgres:// or sqlite://"
        );
        let file = url.as_str().parse::<SqliteConnectOptions>()?.get_filename().to_owned();
        if !url.query_pairs().any(|(name, _)| name == "mode") {
            url.query_pairs_mut().append_pair("mode", "rwc");
        }
        Ok(Self { url, sqlite_file: Some(file) })
    }

    pub fn file(&self) -> Option<&Path> {
        self.sqlite_file.as_deref()
    }

    /// A second connection to a file. Any other database is read through `pool` itself.
    pub(super) async fn connect_scanner(&self, pool: &AnyPool) -> sqlx::Result<AnyPool> {
        if !self.file().is_some_and(Path::is_file) {
            return Ok(pool.clone());
        }
        // It stays open and makes no files, since a crowd of apps may leave none to be had.
        AnyPoolOptions::new()
            .max_connections(1)
            .idle_timeout(None)
            .max_lifetime(None)
            .test_before_acquire(false)
            .after_connect(|db, _| {
                Box::pin(async move { db.execute("PRAGMA temp_store = MEMORY").await.map(drop) })
            })
            .connect(self.url.as_str())
            .await
    }

    /// Leaves its version as it is.
    pub(super) async fn connect(&self, if_missing: IfMissing) -> anyhow::Result<AnyPool> {
        sqlx::any::install_default_drivers();
        let missing = || {
            let (host, path) = (self.url.host_str().unwrap_or_default(), self.url.path());
            let file = self.sqlite_file.as_ref().map(|file| file.display().to_string());
            anyhow::anyhow!(
                "there is no database at {}: name the server's with --data or --database",
                file.unwrap_or(format!("{host}{path}"))
            )
        };
        let must_exist = if_missing == IfMissing::Refuse;
        let options = match &self.sqlite_file {
            Some(file) if must_exist && !file.exists() => return Err(missing()),
            // SQLite has one writer. Queueing for one connection is fairer than its busy-waiting.
            Some(_) => {
                AnyPoolOptions::new().max_connections(1).idle_timeout(None).max_lifetime(None)
            }
            // A process that is frozen, or cut off, must not keep its locks from the others.
            None => AnyPoolOptions::new().max_connections(8).after_connect(|db, _| {
                Box::pin(async move {
                    db.execute("SET idle_in_transaction_session_timeout = '4s'").await.map(drop)
                })
            }),
        };
        let pool = options
            .test_before_acquire(false)
            .connect(self.url.as_str())
            .await
            .context("cannot open the database")?;
        if must_exist && pool.execute("SELECT 1 FROM counters").await.is_err() {
            return Err(missing());
        }
        Ok(pool)
    }
}

pub(super) async fn migrate(pool: &AnyPool) -> anyhow::Result<()> {
    MIGRATIONS.run(pool).await.map_err(|error| match error {
        MigrateError::VersionMissing(_) => anyhow::anyhow!(
            "the database is from a newer wuzi-server and is left untouched: update this one"
        ),
        other => anyhow::Error::from(other).context("cannot migrate the database"),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_found_again_whatever_its_path_holds() {
        for name in ["wuzi.db", "五子 棋/a+b%20?#.db", r"C:\wuzi\wuzi.db"] {
            let file = std::path::absolute(name).unwrap();
            assert_eq!(Database::in_file(&file).unwrap().file(), Some(&*file));
        }
    }
}
