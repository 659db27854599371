//! Argon2id, off the async threads and a few at a time: each hash takes 19 MB.

use std::{sync::Arc, time::Duration};

use argon2::{Argon2, PasswordHasher, PasswordVerifier};
use tokio::sync::Semaphore;
use wuzi_protocol::api::{MAX_PASSWORD_CHARS, MIN_PASSWORD_CHARS, Secret};

use crate::error::{Error, Result};

const MAX_AT_ONCE: usize = 4;
const QUEUE_PATIENCE: Duration = Duration::from_secs(15);

pub struct Passwords(Arc<Semaphore>);

impl Passwords {
    pub fn new() -> Self {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        Self(Semaphore::new(cores.min(MAX_AT_ONCE)).into())
    }

    pub async fn hash(&self, password: &Secret) -> Result<String> {
        if !(MIN_PASSWORD_CHARS..=MAX_PASSWORD_CHARS).contains(&password.0.chars().count()) {
            return Err(Error::BadPassword);
        }
        let password = password.normalized();
        let hash = self.run(move || Argon2::default().hash_password(password.as_bytes())).await?;
        Ok(hash.map_err(Error::internal)?.to_string())
    }

    /// Takes as long with no hash as with one, so that timing does not tell which names exist.
    pub async fn verify(&self, password: &Secret, hash: Option<String>) -> Result<bool> {
        let password = password.normalized();
        self.run(move || match hash {
            Some(hash) => {
                Argon2::default().verify_password(password.as_bytes(), hash.as_str()).is_ok()
            }
            None => {
                let _ = std::hint::black_box(Argon2::default().hash_password(password.as_bytes()));
                false
            }
        })
        .await
    }

    async fn run<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
        let queued = tokio::time::timeout(QUEUE_PATIENCE, self.0.clone().acquire_owned()).await;
        let permit = queued.map_err(|_| Error::Overloaded)?.map_err(Error::internal)?;
        // The permit goes with the work, which outlives a request that is abandoned.
        tokio::task::spawn_blocking(move || (work(), permit).0).await.map_err(Error::internal)
    }
}
