//! Argon2id, off the async threads and a few at a time. Each hash takes 19 MB, which is used again:
//! the allocator keeps such blocks when they are freed, and a burst would leave hundreds of MB.

use std::{
    hash::{BuildHasher, RandomState},
    sync::{Arc, Mutex, PoisonError},
    time::Duration,
};

use argon2::{
    Algorithm, Argon2, Block, Params, PasswordHash, Version,
    password_hash::phc::{Output, Salt},
};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use wuzi_protocol::api::{MAX_PASSWORD_CHARS, MIN_PASSWORD_CHARS, Secret};

use crate::error::{Error, Result};

const MAX_AT_ONCE: usize = 4;
const QUEUE_PATIENCE: Duration = Duration::from_secs(15);
const NAME_LOCKS: usize = 64;

type SpareMemory = Arc<Mutex<Vec<Vec<Block>>>>;

pub struct Passwords {
    slots: Arc<Semaphore>,
    memory: SpareMemory,
    names: ([Semaphore; NAME_LOCKS], RandomState),
}

/// The right to hash. It goes with the work, which outlives a request that is abandoned.
#[derive(Clone)]
pub struct Slot {
    memory: SpareMemory,
    _permit: Arc<OwnedSemaphorePermit>,
}

impl Passwords {
    pub fn new() -> Self {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        Self {
            slots: Semaphore::new(cores.min(MAX_AT_ONCE)).into(),
            memory: SpareMemory::default(),
            names: (std::array::from_fn(|_| Semaphore::new(1)), RandomState::new()),
        }
    }

    pub async fn hash(&self, password: &Secret) -> Result<String> {
        if !(MIN_PASSWORD_CHARS..=MAX_PASSWORD_CHARS).contains(&password.0.chars().count()) {
            return Err(Error::BadPassword);
        }
        let slot = patiently(self.slot()).await?;
        let mut hash = fresh_recipe()?;
        hash.hash = Some(slot.run(password, &hash).await?);
        Ok(hash.to_string())
    }

    /// Waits until no other password is being tried for this name, so that each wrong one is
    /// counted before the next is let in, and no right one need be.
    pub async fn turn_for(&self, name: &str) -> Result<(Slot, impl Send + use<'_>)> {
        let (locks, hasher) = &self.names;
        patiently(async {
            let lock = locks[hasher.hash_one(name) as usize % NAME_LOCKS].acquire().await;
            Ok((self.slot().await?, lock.map_err(Error::internal)?))
        })
        .await
    }

    async fn slot(&self) -> Result<Slot> {
        let permit = self.slots.clone().acquire_owned().await.map_err(Error::internal)?;
        Ok(Slot { memory: self.memory.clone(), _permit: permit.into() })
    }
}

impl Slot {
    /// Takes as long with no hash as with one, so that timing does not tell which names exist.
    pub async fn verify(&self, password: &Secret, hash: Option<&str>) -> Result<bool> {
        let stored = hash.and_then(|hash| PasswordHash::new(hash).ok());
        let stored = stored.map_or_else(fresh_recipe, Ok)?;
        // Outputs are compared in constant time.
        Ok(Some(self.run(password, &stored).await?) == stored.hash)
    }

    async fn run(&self, password: &Secret, recipe: &PasswordHash) -> Result<Output> {
        let (slot, password, salt) = (self.clone(), password.normalized(), recipe.salt);
        let params = Params::try_from(recipe).map_err(Error::internal)?;
        let work = move || -> anyhow::Result<Output> {
            let slot = slot;
            let spare = || slot.memory.lock().unwrap_or_else(PoisonError::into_inner);
            let mut memory = spare().pop().unwrap_or_default();
            memory.resize(params.block_count(), Block::default());
            let mut output = vec![0; params.output_len().unwrap_or(Params::DEFAULT_OUTPUT_LEN)];
            let salt = salt.as_ref().map_or(&[][..], |salt| salt.as_ref());
            Argon2::from(params).hash_password_into_with_memory(
                password.as_bytes(),
                salt,
                &mut output,
                &mut memory,
            )?;
            spare().push(memory);
            Ok(Output::new(&output)?)
        };
        tokio::task::spawn_blocking(work).await.map_err(Error::internal)?.map_err(Error::Internal)
    }
}

/// The default parameters and a new salt, with no output yet.
fn fresh_recipe() -> Result<PasswordHash> {
    Ok(PasswordHash {
        algorithm: Algorithm::default().ident(),
        version: Some(Version::default().into()),
        params: Params::default().try_into().map_err(Error::internal)?,
        salt: Some(Salt::new(&rand::random::<[u8; 16]>()).map_err(Error::internal)?),
        hash: None,
    })
}

async fn patiently<T>(queue: impl Future<Output = Result<T>>) -> Result<T> {
    tokio::time::timeout(QUEUE_PATIENCE, queue).await.map_err(|_| Error::Overloaded)?
}
