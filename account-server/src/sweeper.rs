//! What happens because time has passed. Every process does all of it; doing it twice is harmless.

use std::time::Duration;

use wuzi_protocol::Time;

use crate::{error::Result, http::Server, now};

const SECOND: Duration = Duration::from_secs(1);
/// A logout or a ban reaches every relay within this long.
const TIDY_EVERY: Duration = Duration::from_secs(30);

/// Never returns.
pub async fn run(server: &Server) {
    let store = &server.store;
    tokio::join!(
        store.listen_to_other_processes(),
        every(SECOND, || async {
            store.heartbeat().await?;
            server.guests.admit(store.relay_keys_since(now().before(3 * SECOND)).await?, now());
            store.expire_tickets().await
        }),
        every(SECOND, || async {
            // After an outage of the database, this moves the start of everyone's absence.
            store.heartbeat().await?;
            store.review_matches(&server.identity).await
        }),
        every(TIDY_EVERY, || tidy(server)),
    );
}

pub async fn tidy(server: &Server) -> Result<()> {
    let began = now();
    server.store.forget_unwatched();
    server.store.delete_expired().await?;
    server.guests.admit(server.store.relay_keys_since(Time::default()).await?, began);
    server.guests.dismiss_unconfirmed(began);
    Ok(())
}

async fn every<F: Future<Output = Result<()>>>(period: Duration, chore: impl Fn() -> F) {
    loop {
        tokio::time::sleep(period).await;
        chore().await.unwrap_or_else(|error| error.log());
    }
}
