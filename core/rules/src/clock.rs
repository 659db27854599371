use std::{fmt, str::FromStr, time::Duration};

use serde::{Deserialize, Serialize};

use crate::Seat;

/// The order of variants is part of the log format.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TimeControl {
    /// No clock.
    #[default]
    None,
    /// A total for the game, which each move adds to.
    Fischer {
        /// What each player starts with.
        base_seconds: u32,
        /// What each move earns.
        increment_seconds: u32,
    },
    /// The same limit for every move, with nothing carried over.
    PerMove {
        /// That limit.
        seconds: u32,
    },
}

impl TimeControl {
    const MAX_SECONDS: u32 = 24 * 60 * 60;

    /// Whether a game can be played at this pace: from one second to one day.
    pub fn is_valid(self) -> bool {
        let in_range = |seconds| (1..=Self::MAX_SECONDS).contains(&seconds);
        match self {
            Self::None => true,
            Self::Fischer { base_seconds, increment_seconds } => {
                in_range(base_seconds) && increment_seconds <= Self::MAX_SECONDS
            }
            Self::PerMove { seconds } => in_range(seconds),
        }
    }
}

impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::None => f.write_str("none"),
            Self::Fischer { base_seconds, increment_seconds } => {
                write!(f, "{}+{increment_seconds}", f64::from(base_seconds) / 60.0)
            }
            Self::PerMove { seconds } => write!(f, "{seconds}/move"),
        }
    }
}

/// Text that is no valid [`TimeControl`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a clock is none, MINUTES+SECONDS (5+3) or SECONDS/move (30/move), from 1 s to a day")]
pub struct BadTimeControl;

impl FromStr for TimeControl {
    type Err = BadTimeControl;

    fn from_str(text: &str) -> Result<Self, BadTimeControl> {
        let whole = |text: &str| text.trim().parse::<u32>().map_err(|_| BadTimeControl);
        let text = text.trim().to_ascii_lowercase();
        let control = if text == "none" {
            Self::None
        } else if let Some(seconds) = text.strip_suffix("/move") {
            Self::PerMove { seconds: whole(seconds)? }
        } else {
            let (minutes, increment) = text.split_once('+').ok_or(BadTimeControl)?;
            let minutes: f64 = minutes.trim().parse().map_err(|_| BadTimeControl)?;
            let base_seconds = (minutes * 60.0).round() as u32;
            Self::Fischer { base_seconds, increment_seconds: whole(increment)? }
        };
        control.is_valid().then_some(control).ok_or(BadTimeControl)
    }
}

/// Both seats' time, as it stood when the current turn began.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Clocks {
    control: TimeControl,
    left: [Duration; 2],
}

impl Clocks {
    /// Both as they are before the first move.
    pub fn new(control: TimeControl) -> Self {
        let seconds = match control {
            TimeControl::None => 0,
            TimeControl::Fischer { base_seconds, .. } => base_seconds,
            TimeControl::PerMove { seconds } => seconds,
        };
        Self { control, left: [Duration::from_secs(seconds.into()); 2] }
    }

    /// The pace that they keep.
    pub fn control(&self) -> TimeControl {
        self.control
    }

    /// `None` in a game without clocks.
    pub fn left(&self, seat: Seat) -> Option<Duration> {
        (self.control != TimeControl::None).then(|| self.left[seat])
    }

    /// Whether a turn that long uses up all that the seat has.
    pub fn runs_out(&self, seat: Seat, spent: Duration) -> bool {
        self.left(seat).is_some_and(|left| spent >= left)
    }

    /// Takes time from a seat that did something other than move: it earns nothing for it.
    pub fn charge(&mut self, seat: Seat, spent: Duration) {
        self.left[seat] = self.left[seat].saturating_sub(spent);
        self.renew_move_limit(seat.other());
    }

    /// Takes time for a step after which `next` is to act. In an opening a seat may take several in
    /// a row, and only the last earns anything.
    pub fn charge_step(&mut self, seat: Seat, spent: Duration, next: Seat) {
        self.charge(seat, spent);
        if next == seat {
            return;
        }
        self.renew_move_limit(seat);
        if let TimeControl::Fischer { increment_seconds, .. } = self.control {
            let increment = Duration::from_secs(increment_seconds.into());
            self.left[seat] = self.left[seat].saturating_add(increment);
        }
    }

    fn renew_move_limit(&mut self, seat: Seat) {
        if let TimeControl::PerMove { seconds } = self.control {
            self.left[seat] = Duration::from_secs(seconds.into());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn seconds(count: u64) -> Duration {
        Duration::from_secs(count)
    }

    fn clocks(text: &str) -> Clocks {
        Clocks::new(text.parse().unwrap())
    }

    #[test]
    fn only_a_move_earns_the_increment() {
        let mut clocks = clocks("5+3");
        clocks.charge_step(Seat::First, seconds(10), Seat::Second);
        clocks.charge(Seat::Second, seconds(10));
        assert_eq!(Seat::BOTH.map(|s| clocks.left(s)), [Some(seconds(293)), Some(seconds(290))]);
    }

    #[test]
    fn a_move_limit_renews_with_each_turn_but_not_within_one() {
        let mut clocks = clocks("30/move");
        clocks.charge(Seat::First, seconds(20));
        assert!(clocks.runs_out(Seat::First, seconds(10)));
        clocks.charge_step(Seat::Second, seconds(29), Seat::First);
        assert_eq!(Seat::BOTH.map(|s| clocks.left(s)), [Some(seconds(30)); 2]);
    }

    #[test]
    fn time_stops_at_zero_and_never_runs_out_without_a_clock() {
        let mut timed = clocks("1+0");
        timed.charge(Seat::First, seconds(1000));
        assert_eq!(timed.left(Seat::First), Some(Duration::ZERO));
        assert!(!clocks("none").runs_out(Seat::First, Duration::MAX));
    }

    #[test]
    fn time_controls_read_back_and_nonsense_is_refused() {
        for text in ["none", "5+3", "0.5+0", "30/move"] {
            assert_eq!(text.parse::<TimeControl>().unwrap().to_string(), text);
        }
        for text in ["", "5", "0+0", "-1+2", "nan+1", "inf+1", "5+-3", "0/move", "9999+0"] {
            assert_eq!(text.parse::<TimeControl>(), Err(BadTimeControl), "{text}");
        }
    }
}
