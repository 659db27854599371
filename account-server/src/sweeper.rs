//! What happens because time has passed. Every process does all of it; doing it twice is harmless.

use std::{
    sync::atomic::{AtomicU8, Ordering::Relaxed},
    time::Duration,
};

use crate::{
    error::{Error, Result},
    http::Server,
    store::Store,
};

const SECOND: Duration = Duration::from_secs(1);
/// A logout or a ban reaches every relay within this long.
const TIDY_EVERY: Duration = Duration::from_secs(30);
const SILENT_MATCHES_EVERY: Duration = Duration::from_secs(10);
/// A database behind a cut cable gives no error, only silence.
const DATABASE_PATIENCE: Duration = Duration::from_secs(5);

/// How the last heartbeat went, which is a write like any other.
#[derive(Default)]
pub struct Health(AtomicU8);

impl Health {
    const FINE: u8 = 0;
    const DISK_FULL: u8 = 1;
    const NO_WRITES: u8 = 2;

    pub async fn check(&self, store: &Store) -> Result<()> {
        promptly(store.check_health()).await?;
        match self.0.load(Relaxed) {
            Self::FINE => Ok(()),
            Self::DISK_FULL => Err(Error::DiskFull),
            _ => Err(sqlx::Error::Protocol("the last heartbeat was not written".into()).into()),
        }
    }

    fn note(&self, heartbeat: &Result<()>) {
        let state = match heartbeat {
            Ok(()) => Self::FINE,
            Err(Error::DiskFull) => Self::DISK_FULL,
            Err(_) => Self::NO_WRITES,
        };
        self.0.store(state, Relaxed);
    }
}

/// Never returns.
pub async fn run(server: &Server) {
    let store = &server.store;
    tokio::join!(
        store.listen_to_other_processes(),
        server.lobby.run(store),
        every(SECOND, || beat(server)),
        every(SECOND, || async {
            let lately = store.now().before(3 * SECOND);
            server.relay_users.admit(store.relay_keys_since(lately).await?, store.now());
            store.notice_logouts(lately.before(DATABASE_PATIENCE)).await?;
            store.expire_tickets().await
        }),
        every(SECOND, || store.review_due_matches(&server.identity)),
        every(SILENT_MATCHES_EVERY, || store.review_silent_matches(&server.identity)),
        every(TIDY_EVERY, || tidy(server)),
    );
}

pub async fn beat(server: &Server) -> Result<()> {
    let result = promptly(server.store.heartbeat(&server.process)).await;
    server.health.note(&result);
    result
}

pub async fn tidy(server: &Server) -> Result<()> {
    let began = server.store.now();
    server.store.forget_unwatched();
    server.relay_users.admit(server.store.all_relay_keys().await?, began);
    server.store.delete_expired().await?;
    server.relay_users.dismiss_unconfirmed(began);
    server.store.retire_processes().await
}

async fn promptly(work: impl Future<Output = Result<()>>) -> Result<()> {
    tokio::time::timeout(DATABASE_PATIENCE, work).await.map_err(|_| sqlx::Error::PoolTimedOut)?
}

async fn every<F: Future<Output = Result<()>>>(period: Duration, chore: impl Fn() -> F) {
    loop {
        tokio::time::sleep(period).await;
        chore().await.unwrap_or_else(|error| error.log());
    }
}
