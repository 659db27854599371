//! How fast a guest may ask for things.

use std::time::Duration;

use wuzi_protocol::Time;

const TIME_PER_UNIT: Duration = Duration::from_millis(100);
const BURST: u32 = 100;

/// Ten units a second, of which a hundred can be saved up.
#[derive(Default)]
pub(crate) struct Allowance {
    repaid_at: Time,
}

impl Allowance {
    /// Says whether there was that much. If not, nothing is taken.
    pub(crate) fn spend(&mut self, units: u32, now: Time) -> bool {
        let repaid_at = self.repaid_at.max(now) + TIME_PER_UNIT * units;
        let is_within = repaid_at.since(now) <= TIME_PER_UNIT * BURST;
        if is_within {
            self.repaid_at = repaid_at;
        }
        is_within
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_burst_is_allowed_and_then_only_the_pace() {
        let mut allowance = Allowance::default();
        let mut spent_at = |now| (0..1000).filter(|_| allowance.spend(1, Time(now))).count();
        assert_eq!([spent_at(0), spent_at(1000), spent_at(600_000)], [100, 10, 100]);
    }
}
