//! Reading and writing the tuner's files.

use std::{fs, path::Path};

use anyhow::{Context, Result, bail};
use serde::{Serialize, de::DeserializeOwned};

pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

/// Hours of work may be in the old file, so it stays until the new one is whole.
pub fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    let draft = path.with_added_extension("new");
    fs::write(&draft, bytes)
        .and_then(|()| fs::rename(draft, path))
        .with_context(|| format!("cannot write {}", path.display()))
}

/// A model or a network.
pub trait Learned: DeserializeOwned {
    /// Whether it has as many weights as this build's patterns call for.
    fn has_this_layout(&self) -> bool;
}

pub fn load<T: Learned>(path: &Path) -> Result<T> {
    match postcard::take_from_bytes::<T>(&read(path)?) {
        Ok((value, [])) if value.has_this_layout() => Ok(value),
        _ => bail!("{} is not of the kind that is needed", path.display()),
    }
}

pub fn save(path: &Path, value: &impl Serialize) -> Result<()> {
    replace(path, &postcard::to_stdvec(value)?)
}
