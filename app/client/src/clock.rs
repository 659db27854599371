use std::{
    sync::LazyLock,
    time::{Duration, SystemTime},
};

use wuzi_protocol::Time;

/// The time by which games are clocked: the wall clock at launch, plus the machine's uptime since.
/// It counts sleep, and no later step of the wall clock.
pub fn now() -> Time {
    static LAUNCH: LazyLock<(Duration, Duration)> =
        LazyLock::new(|| (SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default(), uptime()));
    let (wall, uptime_then) = *LAUNCH;
    Time((wall + uptime().saturating_sub(uptime_then)).as_millis() as u64)
}

/// How long ago the machine started, sleep included.
#[cfg(unix)]
pub(crate) fn uptime() -> Duration {
    use rustix::time::{ClockId, clock_gettime};
    #[cfg(any(target_os = "linux", target_os = "android"))]
    let clock = ClockId::Boottime;
    // On macOS this one counts sleep.
    #[cfg(not(any(target_os = "linux", target_os = "android")))]
    let clock = ClockId::Monotonic;
    clock_gettime(clock).try_into().unwrap_or_default()
}

#[cfg(windows)]
pub(crate) fn uptime() -> Duration {
    uptime_lib::get().unwrap_or_default()
}

/// Waits for a deadline, or for ever if there is none.
pub(crate) async fn until(deadline: Option<Time>) {
    match deadline {
        Some(deadline) => tokio::time::sleep(deadline.since(now())).await,
        None => std::future::pending().await,
    }
}
