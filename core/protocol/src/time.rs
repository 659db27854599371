use std::{ops::Add, time::Duration};

use serde::{Deserialize, Serialize};

/// Milliseconds since 1970 by this machine's reckoning. It never runs backwards within a process,
/// and is never compared with another machine's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Time(pub u64);

impl Time {
    /// The span from an earlier time. It is zero if that time is later.
    pub fn since(self, earlier: Self) -> Duration {
        Duration::from_millis(self.0.saturating_sub(earlier.0))
    }

    /// The time that long ago.
    pub fn before(self, span: Duration) -> Self {
        Self(self.0.saturating_sub(millis(span).into()))
    }
}

impl Add<Duration> for Time {
    type Output = Self;

    fn add(self, span: Duration) -> Self {
        Self(self.0.saturating_add(millis(span).into()))
    }
}

/// A span as the log and the wire carry it: milliseconds, up to 49 days.
pub(crate) fn millis(span: Duration) -> u32 {
    span.as_millis().try_into().unwrap_or(u32::MAX)
}

pub(crate) fn span(millis: u32) -> Duration {
    Duration::from_millis(millis.into())
}
