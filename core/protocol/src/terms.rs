use std::time::Duration;

use serde::{Deserialize, Serialize};
use wuzi_rules::{Setup, TimeControl};

/// All that two players agree on before a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Terms {
    /// The rule, board and opening.
    pub setup: Setup,
    /// How much time each player has.
    pub clock: TimeControl,
    /// How long a player may be absent before the other can claim the game.
    pub grace_seconds: u16,
    /// Whether moves may be taken back by agreement.
    pub takebacks: bool,
    /// No spectators.
    pub private: bool,
}

impl Default for Terms {
    fn default() -> Self {
        Self {
            setup: Setup::default(),
            clock: TimeControl::None,
            grace_seconds: 60,
            takebacks: true,
            private: false,
        }
    }
}

impl Terms {
    /// The clock must be valid, and the grace from 10 s to an hour.
    pub fn is_valid(&self) -> bool {
        self.clock.is_valid() && (10..=3600).contains(&self.grace_seconds)
    }

    /// [`Terms::grace_seconds`] as a span.
    pub fn grace(&self) -> Duration {
        Duration::from_secs(self.grace_seconds.into())
    }
}
