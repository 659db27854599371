use std::time::Duration;

use crate::{Denied, Time};

const FIRST_WAIT: Duration = Duration::from_secs(5);
const LONGEST_WAIT: Duration = Duration::from_secs(300);

/// The wait before an offer that came to nothing may be repeated. It doubles each time.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct CoolDown {
    wait: Duration,
    began: Time,
}

impl CoolDown {
    pub(crate) fn begin(&mut self, now: Time) {
        self.wait = (self.wait * 2).clamp(FIRST_WAIT, LONGEST_WAIT);
        self.began = now;
    }

    pub(crate) fn check(&self, now: Time) -> Result<(), Denied> {
        match (self.began + self.wait).since(now) {
            Duration::ZERO => Ok(()),
            left => Err(Denied::CoolingDown { seconds: left.as_millis().div_ceil(1000) as u32 }),
        }
    }

    /// For the receiving side, which allows half the wait so that lag never counts against anyone.
    pub(crate) fn is_flouted(&self, now: Time) -> bool {
        now < self.began + self.wait / 2
    }
}
