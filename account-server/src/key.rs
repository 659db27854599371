//! The file that holds the server's key.

use std::{
    fs,
    io::Write,
    path::{Path, PathBuf},
};

use anyhow::Context;
use tempfile::NamedTempFile;
use wuzi_protocol::Identity;

pub struct KeyFile(pub PathBuf);

impl KeyFile {
    pub fn in_folder(data: &Path) -> Self {
        Self(data.join("server.key"))
    }

    pub fn read(&self) -> anyhow::Result<Identity> {
        let read = || {
            Identity::from_file(&fs::read(&self.0)?)
                .context("it holds no key: restore it from a backup")
        };
        read().with_context(|| format!("cannot use {}", self.0.display()))
    }

    /// Of two processes that make it at once, one wins and both use its.
    pub fn read_or_make(&self) -> anyhow::Result<Identity> {
        if !self.0.exists() {
            let _ = self.draft(&Identity::from_secret(rand::random()))?.persist_noclobber(&self.0);
        }
        self.read()
    }

    /// Beside the file, and readable by its owner alone.
    pub fn draft(&self, key: &Identity) -> anyhow::Result<NamedTempFile> {
        let write = || -> std::io::Result<_> {
            let mut file = NamedTempFile::new_in(self.0.with_file_name(""))?;
            file.write_all(key.to_file().as_bytes())?;
            file.as_file().sync_all().map(|()| file)
        };
        write().with_context(|| format!("cannot write {}", self.0.display()))
    }
}
