use std::{
    sync::{
        LazyLock,
        atomic::{AtomicU64, Ordering},
    },
    time::{Instant, SystemTime},
};

use wuzi_protocol::Time;

/// The time by which games are clocked. It counts sleep, which the monotonic clock misses, and
/// never runs backwards, as the wall clock can.
pub fn now() -> Time {
    static STARTED: LazyLock<Instant> = LazyLock::new(Instant::now);
    static OFFSET: AtomicU64 = AtomicU64::new(0);
    let wall = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64;
    let monotonic = STARTED.elapsed().as_millis() as u64;
    let offset = wall.saturating_sub(monotonic);
    Time(monotonic + OFFSET.fetch_max(offset, Ordering::Relaxed).max(offset))
}

/// Waits for a deadline, or for ever if there is none.
pub(crate) async fn until(deadline: Option<Time>) {
    match deadline {
        Some(deadline) => tokio::time::sleep(deadline.since(now())).await,
        None => std::future::pending().await,
    }
}
