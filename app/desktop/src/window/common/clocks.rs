//! What a game's clocks read just now.

use std::time::Duration;

use wuzi_client::now;
use wuzi_protocol::RunningClock;
use wuzi_rules::{Clocks, Seat, TimeControl};

const LOW_TIME: Duration = Duration::from_secs(15);

pub(in crate::window) fn time_left(
    clocks: Clocks,
    seat: Seat,
    running: Option<RunningClock>,
) -> Option<Duration> {
    let spent = running.filter(|clock| clock.seat == seat).map(|clock| now().since(clock.since));
    Some(clocks.left(seat)?.saturating_sub(spent.unwrap_or_default()))
}

pub(in crate::window) fn is_low(clocks: Clocks, seat: Seat, running: Option<RunningClock>) -> bool {
    let low = match clocks.control() {
        TimeControl::PerMove { seconds } => LOW_TIME.min(Duration::from_secs(seconds.into()) / 3),
        _ => LOW_TIME,
    };
    time_left(clocks, seat, running).is_some_and(|left| left < low)
}

/// Rounded up, so that a clock reads 0:00 only when it has fallen. With no clock it is -1.
pub(in crate::window) fn reading(left: Option<Duration>) -> i32 {
    left.map_or(-1, |left| left.as_millis().div_ceil(1000).try_into().unwrap_or(i32::MAX))
}

/// How long a running clock keeps its reading.
pub(in crate::window) fn until_next_reading(left: Duration) -> Duration {
    Duration::from_millis((u64::from(left.subsec_millis()) + 999) % 1000 + 2)
}
