//! A PostgreSQL cluster of a test's own.

use std::{io::Write, process::Command};

use tempfile::TempDir;

use crate::Host;

/// It listens on a socket in its own folder, and at its host's address if it has a host.
pub struct Postgres {
    folder: TempDir,
    host: Option<Host>,
}

impl Postgres {
    pub fn new(host: Option<&Host>) -> Self {
        let cluster = Self { folder: tempfile::tempdir().unwrap(), host: host.cloned() };
        let folder = cluster.folder.path();
        assert!(
            Command::new("chown").arg("nobody").arg(folder).status().unwrap().success(),
            "this needs root"
        );
        cluster.run(
            "initdb",
            &["--auth=trust", "--username=wuzi", "--encoding=UTF8", "--locale=C", "--no-sync"],
        );
        let access = std::fs::File::options().append(true).open(folder.join("data/pg_hba.conf"));
        writeln!(access.unwrap(), "host all all samenet trust").unwrap();
        cluster.start();
        cluster
    }

    pub fn url(&self) -> String {
        match &self.host {
            Some(host) => format!("postgres://wuzi@{}/postgres", host.ip),
            None => {
                format!("postgres://wuzi@localhost/postgres?host={}", self.folder.path().display())
            }
        }
    }

    pub fn start(&self) {
        let address = self.host.as_ref().map_or("", |host| &host.ip);
        let options = format!("-c listen_addresses={address} -k {}", self.folder.path().display());
        self.run("pg_ctl", &["start", "--wait", "--log", "log", "-o", &options]);
    }

    /// With no checkpoint, so that the next start recovers as from a crash.
    pub fn kill(&self) {
        self.run("pg_ctl", &["stop", "--mode=immediate"]);
    }

    /// PostgreSQL refuses to run as root, and Debian keeps its programs off the path.
    fn run(&self, name: &str, arguments: &[&str]) {
        let versions =
            std::fs::read_dir("/usr/lib/postgresql").expect("install PostgreSQL").flatten();
        let path = versions
            .map(|version| version.path().join("bin").join(name))
            .filter(|path| path.exists())
            .max();
        let mut command =
            self.host.as_ref().map_or(Command::new("setpriv"), |host| host.command("setpriv"));
        command
            .args(["--reuid=nobody", "--regid=nogroup", "--clear-groups"])
            .arg(path.expect("install PostgreSQL"));
        let output = command
            .args(arguments)
            .env("PGDATA", "data")
            .current_dir(self.folder.path())
            .output()
            .unwrap();
        assert!(output.status.success() || std::thread::panicking(), "{output:?}");
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        self.kill();
    }
}
