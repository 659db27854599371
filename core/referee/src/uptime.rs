//! The server's own time. It runs only while some process can write to the database, all processes
//! share it, and no step of a wall clock moves it.

use std::time::Duration;

use wuzi_protocol::Time;

/// A process that has not beaten for this long is out, or its database is.
const OUTAGE: Duration = Duration::from_secs(5);
/// Only the wall clock knows how long every process was down, and it may be wrong by years.
const LONGEST_DOWNTIME: Duration = Duration::from_secs(60 * 60);

/// The last heartbeat of any process, as the database holds it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Beat {
    /// By the server's own time.
    pub time: Time,
    /// By the wall clock of the process that made it.
    pub wall: Time,
}

/// One process's hold on the shared time. Each `monotonic` is that process's monotonic clock.
#[derive(Clone, Copy, Debug)]
pub struct Uptime {
    time: Time,
    read_at: Duration,
    up_since: Time,
}

impl Uptime {
    /// Goes on from the last beat, and a new database from the wall clock.
    pub fn start(last: Beat, wall: Time, monotonic: Duration) -> Self {
        let downtime = wall.since(last.wall).min(LONGEST_DOWNTIME);
        let time = if last.time == Time::default() { wall } else { last.time + downtime };
        Self { time, read_at: monotonic, up_since: time }
    }

    /// The shared time. It soon stands still if no heartbeat is stored.
    pub fn now(&self, monotonic: Duration) -> Time {
        self.time + monotonic.saturating_sub(self.read_at).min(OUTAGE)
    }

    /// Since when this process has been able to hear players without a break.
    pub fn up_since(&self, monotonic: Duration) -> Time {
        let is_out = monotonic.saturating_sub(self.read_at) >= OUTAGE;
        if is_out { self.now(monotonic) } else { self.up_since }
    }

    /// A heartbeat has stored the later of this process's time and the database's, which is `shared`.
    pub fn beaten(&mut self, shared: Time, monotonic: Duration) {
        let (own, is_unbroken) = (self.now(monotonic), self.up_since(monotonic) == self.up_since);
        let time = own.max(shared);
        // Time that leaps was not seen to pass.
        if !is_unbroken || time.since(own) >= OUTAGE {
            self.up_since = time;
        }
        (self.time, self.read_at) = (time, monotonic);
    }

    /// Since when all of these processes have been up, if they are. Each is given by its last beat
    /// and its own [`Uptime::up_since`].
    pub fn all_up_since(
        processes: impl IntoIterator<Item = (Time, Time)>,
        now: Time,
    ) -> Option<Time> {
        processes.into_iter().try_fold(Time::default(), |latest, (beat_at, up_since)| {
            (now.since(beat_at) < OUTAGE).then(|| latest.max(up_since))
        })
    }
}
