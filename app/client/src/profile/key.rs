//! The profile's key, and those that it had before.

use std::{fs, io, path::Path};

use wuzi_protocol::{Identity, PlayerKey};

use super::{
    Problem,
    disk::{self, Durability},
};

pub(super) const FILE: &str = "key";
const FORMER: &str = "former";

pub(super) fn read(path: &Path) -> io::Result<Option<Identity>> {
    Ok(Identity::from_file(&disk::read_capped(path, 1024)?).ok())
}

pub(super) fn load(path: &Path, problems: &mut Vec<Problem>) -> io::Result<Identity> {
    match read(path) {
        Ok(Some(identity)) => return Ok(identity),
        Ok(None) => problems.push(disk::set_aside(path, "it holds no key, so a new one was made")?),
        Err(error) if error.kind() == io::ErrorKind::NotFound => {}
        Err(error) => return Err(error),
    }
    make(path)
}

/// The old key is kept beside the new one: the profile's games were played under it.
pub(super) fn renew(path: &Path, old: &Identity) -> io::Result<Identity> {
    disk::replace(&disk::free_name(path, FORMER), old.to_file().as_bytes(), Durability::Synced)?;
    make(path)
}

pub(super) fn former(folder: &Path) -> Vec<PlayerKey> {
    let prefix = format!("{FILE}.{FORMER}-");
    let files = fs::read_dir(folder).into_iter().flatten().flatten();
    let files = files.filter(|file| file.file_name().to_string_lossy().starts_with(&prefix));
    files.filter_map(|file| Some(read(&file.path()).ok()??.key())).collect()
}

fn make(path: &Path) -> io::Result<Identity> {
    let identity = Identity::from_secret(rand::random());
    disk::replace(path, identity.to_file().as_bytes(), Durability::Synced)?;
    Ok(identity)
}
