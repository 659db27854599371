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

/// Keeps a key beside the profile's own, since games were played under it.
pub(super) fn keep_former(folder: &Path, old: &Identity) -> io::Result<()> {
    if former(folder).contains(&old.key()) {
        return Ok(());
    }
    write(&disk::free_name(&folder.join(FILE), FORMER), old)
}

pub(super) fn is_former(file_name: &str) -> bool {
    let number = file_name.strip_prefix(&format!("{FILE}.{FORMER}-"));
    number.is_some_and(|number| number.parse::<u32>().is_ok())
}

pub(super) fn former(folder: &Path) -> Vec<PlayerKey> {
    let files = fs::read_dir(folder).into_iter().flatten().flatten();
    let files = files.filter(|file| is_former(&file.file_name().to_string_lossy()));
    files.filter_map(|file| Some(read(&file.path()).ok()??.key())).collect()
}

pub(super) fn write(path: &Path, identity: &Identity) -> io::Result<()> {
    disk::replace(path, identity.to_file().as_bytes(), Durability::Synced)
}

pub(super) fn make(path: &Path) -> io::Result<Identity> {
    let identity = Identity::from_secret(rand::random());
    write(path, &identity).map(|()| identity)
}
