//! A backup is an SQLite file with the server's tables and its key, whichever database it was made
//! of. So it can be restored into either, and an older one is migrated like any database.

use std::{path::Path, time::Duration};

use anyhow::{Context, ensure};
use futures::TryStreamExt;
use sqlx::{AnyConnection, AnyPool, AssertSqlSafe, Executor, Row};
use tempfile::NamedTempFile;
use wuzi_protocol::Identity;

use super::database::{Database, IfMissing, MIGRATIONS, migrate};

/// Longer than a heartbeat takes to come round.
const LISTEN_FOR_HEARTBEAT: Duration = Duration::from_millis(1500);

/// A table's name, and its columns' names and types.
type Table = (String, Vec<(String, String)>);

/// A checked copy of a backup, brought up to this version.
pub struct Backup {
    pool: AnyPool,
    pub key: Identity,
    _copy: tempfile::TempDir,
}

impl Database {
    /// Copies the database as it is at one moment, while it runs. The file appears whole or not at all.
    pub async fn back_up(&self, key: &Identity, file: &Path) -> anyhow::Result<()> {
        let pool = self.connect(IfMissing::Refuse).await?;
        let mut source = pool.begin().await?;
        if self.sqlite_file.is_none() {
            source.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ").await?;
            source.execute("SET LOCAL idle_in_transaction_session_timeout = 0").await?;
        }
        let (version, owner): (i64, Option<String>) = sqlx::query_as(
            "SELECT (SELECT MAX(version) FROM _sqlx_migrations), server_key FROM uptime",
        )
        .fetch_one(&mut *source)
        .await?;
        ensure!(MIGRATIONS.version_exists(version), "the database is from a newer wuzi-server");
        ensure!(
            owner.is_none_or(|owner| owner == key.key().to_string()),
            "this database belongs to another key than the data folder's"
        );

        // On Unix, only its owner can read it.
        let draft = NamedTempFile::new_in(std::path::absolute(file)?.with_file_name(""))?;
        let copy = Database::in_file(draft.path())?.connect(IfMissing::Create).await?;
        MIGRATIONS.run_to(version, &copy).await?;
        let tables = tables(&copy).await?;
        let mut target = copy.begin().await?;
        replace_rows(&tables, &mut source, &mut target).await?;
        target.execute("CREATE TABLE _backup (key_file TEXT NOT NULL)").await?;
        sqlx::query("INSERT INTO _backup VALUES ($1)")
            .bind(key.to_file())
            .execute(&mut *target)
            .await?;
        target.commit().await?;
        copy.close().await;
        draft.persist(file)?;
        Ok(())
    }

    /// Makes the database hold what the backup does, and nothing else, or leaves it as it was.
    pub async fn restore(&self, backup: &Backup, may_replace: bool) -> anyhow::Result<()> {
        let pool = self.connect(IfMissing::Create).await?;
        let beat = async || {
            sqlx::query_scalar::<_, i64>("SELECT beat_at FROM uptime").fetch_one(&pool).await.ok()
        };
        if let Some(before) = beat().await {
            tokio::time::sleep(LISTEN_FOR_HEARTBEAT).await;
            ensure!(
                beat().await == Some(before),
                "a server is running on it: stop every process first"
            );
        }
        let accounts = sqlx::query_scalar::<_, i64>("SELECT COUNT(*) FROM accounts");
        let accounts = accounts.fetch_one(&pool).await.unwrap_or(0);
        ensure!(
            may_replace || accounts == 0,
            "the database has accounts of its own ({accounts}): add --replace to give them up"
        );
        let replace = async {
            migrate(&pool).await?;
            let tables = tables(&backup.pool).await?;
            let mut target = pool.begin().await?;
            replace_rows(&tables, &mut *backup.pool.acquire().await?, &mut target).await?;
            anyhow::Ok(target.commit().await?)
        };
        replace.await.context("if the database in place is damaged, move it aside first")?;
        pool.close().await;
        Ok(())
    }
}

impl Backup {
    /// The copy is made in `folder`, which has room for a database.
    pub async fn open(file: &Path, folder: &Path) -> anyhow::Result<Self> {
        const NO_BACKUP: &str = "it is damaged, or was not made by wuzi-server backup";
        let folder = tempfile::tempdir_in(folder)?;
        let copy = folder.path().join("wuzi.db");
        ensure!(std::fs::metadata(file)?.is_file(), NO_BACKUP);
        std::io::copy(&mut std::fs::File::open(file)?, &mut std::fs::File::create(&copy)?)?;
        let pool = Database::in_file(&copy)?.connect(IfMissing::Create).await.context(NO_BACKUP)?;
        let text = async |query: &'static str| {
            sqlx::query_scalar::<_, String>(query).fetch_one(&pool).await.context(NO_BACKUP)
        };
        ensure!(text("PRAGMA integrity_check").await? == "ok", NO_BACKUP);
        let key = Identity::from_file(text("SELECT key_file FROM _backup").await?.as_bytes());
        migrate(&pool).await?;
        Ok(Self { pool, key: key.context(NO_BACKUP)?, _copy: folder })
    }

    /// Windows would not delete the copy while it is open.
    pub async fn close(self) {
        self.pool.close().await;
    }
}

/// In the order that they were made, so each comes after those that it refers to.
async fn tables(sqlite: &AnyPool) -> sqlx::Result<Vec<Table>> {
    let columns: Vec<(String, String, String)> = sqlx::query_as(
        "SELECT made.name, columns.name, columns.type FROM sqlite_schema made, pragma_table_info(made.name) columns
         WHERE made.type = 'table' AND made.name GLOB '[a-z]*' AND made.name NOT GLOB 'sqlite_*'
         ORDER BY made.rowid, cid",
    )
    .fetch_all(sqlite)
    .await?;
    let table = |columns: &[(String, String, String)]| {
        let typed = columns.iter().map(|(_, name, kind)| (name.clone(), kind.clone()));
        (columns[0].0.clone(), typed.collect())
    };
    Ok(columns.chunk_by(|one, next| one.0 == next.0).map(table).collect())
}

async fn replace_rows(
    tables: &[Table],
    source: &mut AnyConnection,
    target: &mut AnyConnection,
) -> sqlx::Result<()> {
    let quoted = |name: &str| format!("\"{}\"", name.replace('"', "\"\""));
    for (table, _) in tables.iter().rev() {
        target.execute(AssertSqlSafe(format!("DELETE FROM {}", quoted(table)))).await?;
    }
    for (table, columns) in tables {
        let table = quoted(table);
        let names: Vec<_> = columns.iter().map(|(name, _)| quoted(name)).collect();
        let places: Vec<_> = (1..=columns.len()).map(|place| format!("${place}")).collect();
        let (names, places) = (names.join(","), places.join(","));
        let insert = format!("INSERT INTO {table} ({names}) VALUES ({places})");
        let select = format!("SELECT {names} FROM {table}");
        let mut rows = sqlx::query(AssertSqlSafe(select)).fetch(&mut *source);
        while let Some(row) = rows.try_next().await? {
            let mut insert = sqlx::query(AssertSqlSafe(insert.as_str()));
            for (place, (_, kind)) in columns.iter().enumerate() {
                insert = match kind.as_str() {
                    "BIGINT" => insert.bind(row.try_get::<Option<i64>, _>(place)?),
                    "DOUBLE PRECISION" => insert.bind(row.try_get::<f64, _>(place)?),
                    "BYTEA" => insert.bind(row.try_get::<Option<Vec<u8>>, _>(place)?),
                    _ => insert.bind(row.try_get::<Option<String>, _>(place)?),
                };
            }
            insert.execute(&mut *target).await?;
        }
    }
    Ok(())
}
