//! A real `wuzi-server` process, on SQLite or on a PostgreSQL of its own.

use std::{
    path::{Path, PathBuf},
    process::Command,
};

use sha2::{Digest, Sha256};
use tempfile::TempDir;
use wuzi_client::AccountClient;
use wuzi_protocol::api::Secret;

use crate::{Host, Player, Postgres, Process, program};

/// All that outlives a server's process.
pub struct Storage {
    folder: TempDir,
    pub postgres: Option<Postgres>,
}

pub struct Server {
    pub process: Process,
    pub url: String,
}

impl Storage {
    pub fn sqlite() -> Self {
        Self { folder: tempfile::tempdir().unwrap(), postgres: None }
    }

    pub fn postgres() -> Self {
        Self { postgres: Some(Postgres::new(None)), ..Self::sqlite() }
    }

    pub fn postgres_on(host: &Host) -> Self {
        Self { postgres: Some(Postgres::new(Some(host))), ..Self::sqlite() }
    }

    /// Quiet, since it meets outages on purpose.
    pub fn serve_on(&self, host: &Host) -> Server {
        let own_relay = self.postgres.iter().map(|_| ("WUZI_PUBLIC_ADDRESS", &host.ip));
        Server::start(
            self.command(|program| host.command(program)).envs(own_relay).env("WUZI_LOG", "off"),
        )
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub fn database_url(&self) -> String {
        self.postgres.as_ref().map_or_else(
            || format!("sqlite://{}", self.folder().join("wuzi.db").display()),
            Postgres::url,
        )
    }

    pub async fn connect(&self) -> sqlx::AnyPool {
        sqlx::any::install_default_drivers();
        sqlx::AnyPool::connect(&self.database_url()).await.unwrap()
    }

    /// Of the seeded account with that number, from 1.
    pub fn token(number: usize) -> Secret {
        Secret(format!("token-{number}"))
    }

    /// Puts accounts straight into the database: hashing many passwords would take minutes.
    pub async fn seed(&self, api: &AccountClient, accounts: usize) -> Vec<Player> {
        let rows =
            |row: &dyn Fn(usize) -> String| (1..=accounts).map(row).collect::<Vec<_>>().join(",");
        let hash = |id| data_encoding::HEXLOWER.encode(&Sha256::digest(Self::token(id).0));
        let sql = format!(
            "INSERT INTO accounts (id, username, folded_name, password_hash, rating, deviation, volatility) VALUES {};
             INSERT INTO sessions (token_hash, account, address, expires_at) VALUES {}",
            rows(&|id| format!("({id}, 'p{id}', 'p{id}', '', 1500, 350, 0.06)")),
            rows(&|id| format!("('{}', {id}, '', {})", hash(id), i64::MAX)),
        );
        let pool = self.connect().await;
        sqlx::raw_sql(sqlx::AssertSqlSafe(sql)).execute(&pool).await.unwrap();
        pool.close().await;
        (1..=accounts).map(|id| Player::with_token(api, Self::token(id))).collect()
    }

    /// `wuzi-server` on this storage, run by `command`.
    pub fn command(&self, command: impl FnOnce(PathBuf) -> Command) -> Command {
        let mut command = command(program("wuzi-server"));
        command
            .arg("--data")
            .arg(self.folder())
            .envs(self.postgres.iter().map(|cluster| ("WUZI_DATABASE", cluster.url())));
        command.env("WUZI_LOG", "error");
        command
    }

    pub fn serve(&self, arguments: &str) -> Server {
        let mut command = self.command(Command::new);
        Server::start(
            command
                .env("WUZI_LISTEN", "127.0.0.1:0")
                .env("WUZI_RELAY_PORT", "0")
                .args(arguments.split_whitespace()),
        )
    }
}

impl Server {
    pub fn start(command: &mut Command) -> Self {
        let mut process = Process::spawn(command);
        let url =
            process.wait_for(|_| true).as_str().unwrap().rsplit(' ').next().unwrap().to_owned();
        Self { process, url }
    }
}
