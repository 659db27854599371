//! A real `wuzi-server` process, on SQLite or on a PostgreSQL of its own.

use std::{
    path::{Path, PathBuf},
    process::Command,
};

use tempfile::TempDir;

use crate::{Process, program};

/// A PostgreSQL cluster that listens on a socket in its own folder and nowhere else.
pub struct Postgres(TempDir);

impl Default for Postgres {
    fn default() -> Self {
        let cluster = Self(tempfile::tempdir().unwrap());
        assert!(
            Command::new("chown").arg("nobody").arg(cluster.0.path()).status().unwrap().success(),
            "this needs root"
        );
        cluster.run(
            "initdb",
            &["--auth=trust", "--username=wuzi", "--encoding=UTF8", "--locale=C", "--no-sync"],
        );
        let options = format!("-c listen_addresses= -k {}", cluster.0.path().display());
        cluster.run("pg_ctl", &["start", "--wait", "--log", "log", "-o", &options]);
        cluster
    }
}

impl Postgres {
    pub fn url(&self) -> String {
        format!("postgres://wuzi@localhost/postgres?host={}", self.0.path().display())
    }

    /// PostgreSQL refuses to run as root, and Debian keeps its programs off the path.
    fn run(&self, name: &str, arguments: &[&str]) {
        let versions =
            std::fs::read_dir("/usr/lib/postgresql").expect("install PostgreSQL").flatten();
        let path = versions
            .map(|version| version.path().join("bin").join(name))
            .filter(|path| path.exists())
            .max();
        let mut command = Command::new("setpriv");
        command
            .args(["--reuid=nobody", "--regid=nogroup", "--clear-groups"])
            .arg(path.expect("install PostgreSQL"));
        let output = command
            .args(arguments)
            .env("PGDATA", "data")
            .current_dir(self.0.path())
            .output()
            .unwrap();
        assert!(output.status.success() || std::thread::panicking(), "{output:?}");
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        self.run("pg_ctl", &["stop", "--mode=immediate"]);
    }
}

/// All that outlives a server's process.
pub struct Storage {
    folder: TempDir,
    postgres: Option<Postgres>,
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
        Self { postgres: Some(Postgres::default()), ..Self::sqlite() }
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
