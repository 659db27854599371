//! The kinds of tournament.

use serde::{Deserialize, Serialize};

use crate::TieBreak;

/// The longest Swiss that may be asked for.
pub const MAX_SWISS_ROUNDS: u8 = 20;

/// How a tournament is paired. It is signed, so its shape never changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Format {
    /// Each round pairs entrants of near scores who have not met.
    Swiss {
        /// The rounds asked for. A small field allows fewer.
        rounds: u8,
    },
    /// Everybody meets everybody.
    RoundRobin {
        /// How often: once or twice.
        cycles: u8,
        /// Whether all rounds are open at once, to be played in any order.
        is_league: bool,
    },
    /// Whoever loses an encounter is out.
    Knockout,
    /// Whoever is free is paired again, until the time is up.
    Arena {
        /// How long it lasts.
        minutes: u16,
    },
}

impl Format {
    /// What separates entrants on equal points, in order.
    pub fn tie_breaks(self) -> &'static [TieBreak] {
        use TieBreak::*;
        match self {
            Self::Swiss { .. } => &[BuchholzCut1, Buchholz, SonnebornBerger, Wins],
            Self::RoundRobin { .. } => &[DirectEncounter, SonnebornBerger, Wins],
            Self::Knockout => &[],
            Self::Arena { .. } => &[FewerGames],
        }
    }

    /// Whether its numbers are in range.
    pub fn is_valid(self) -> bool {
        match self {
            Self::Swiss { rounds } => (1..=MAX_SWISS_ROUNDS).contains(&rounds),
            Self::RoundRobin { cycles, .. } => (1..=2).contains(&cycles),
            Self::Knockout => true,
            Self::Arena { minutes } => minutes >= 1,
        }
    }

    /// How many rounds so many players take. An arena has no set number.
    pub fn rounds_for(self, players: usize) -> Option<usize> {
        let to_meet_all = most_swiss_rounds(players);
        match self {
            Self::Swiss { rounds } => Some(to_meet_all.min(rounds.into())),
            Self::RoundRobin { cycles, .. } => Some(to_meet_all * usize::from(cycles)),
            Self::Knockout => Some(players.next_power_of_two().ilog2() as usize),
            Self::Arena { .. } => None,
        }
    }

    pub(crate) fn is_league(self) -> bool {
        matches!(self, Self::RoundRobin { is_league: true, .. })
    }
}

/// The most rounds in which nobody meets an opponent twice or has a second bye.
pub fn most_swiss_rounds(players: usize) -> usize {
    if players < 2 { 0 } else { players.next_multiple_of(2) - 1 }
}
