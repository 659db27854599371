//! The player's own calendar.

use chrono::{DateTime, Local, NaiveDate};
use wuzi_train::{Day, Timestamp};

use crate::now;

fn day_at(time: DateTime<Local>) -> Day {
    let days = (time.date_naive() - NaiveDate::default()).num_days();
    Day(days.try_into().unwrap_or_default())
}

/// The local date.
pub fn today() -> Day {
    day_at(Local::now())
}

/// The local date at that many seconds since 1970.
pub(super) fn day_of(seconds: u64) -> Day {
    let instant = seconds.try_into().ok().and_then(|seconds| DateTime::from_timestamp(seconds, 0));
    // The date of a signed game is whatever its maker's clock said.
    instant.map_or_else(today, |instant| day_at(instant.into()).min(today()))
}

pub(super) fn timestamp() -> Timestamp {
    Timestamp { at: now().0, day: today() }
}
