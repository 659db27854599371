//! The games between two entrants in one round, and what they add up to.

use std::cmp::Ordering;

use crate::Points;

/// Two entrants in a round.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Encounter {
    /// The first has the first seat in the first leg.
    pub players: [usize; 2],
    /// A leg that is missing is pending.
    pub legs: Vec<Leg>,
}

/// How one game of an encounter stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Leg {
    /// It has no result yet.
    Pending,
    /// It was played, whoever says how it ended.
    Played {
        /// An entrant, or nobody after a draw.
        winner: Option<usize>,
    },
    /// It was not played.
    Forfeited {
        /// An entrant, or nobody when both lose.
        winner: Option<usize>,
    },
}

/// How fast a leg is played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace {
    /// By the tournament's terms.
    Regular,
    /// Faster, since a knockout encounter is tied.
    Playoff,
    /// The last and fastest. If it is drawn, its second seat goes through.
    Decider,
}

/// What an encounter's legs add up to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    /// How many legs it has as things stand. Any beyond these are ignored.
    pub legs: usize,
    /// In the order of its players, with the playoffs.
    pub score: [Points; 2],
    /// Whether it needs no more games.
    pub is_over: bool,
    /// Who won it, once it is over. In a knockout nobody has only if both forfeited.
    pub winner: Option<usize>,
}

impl Leg {
    pub(crate) fn points_of(self, entrant: usize) -> Points {
        match self {
            Self::Played { winner: None } => Points::HALF,
            Self::Played { winner } | Self::Forfeited { winner } if winner == Some(entrant) => {
                Points::ONE
            }
            _ => Points::ZERO,
        }
    }
}

impl Encounter {
    /// The entrants in the first and the second seat of a leg.
    pub fn seats(&self, leg: usize) -> [usize; 2] {
        [self.players[leg % 2], self.players[1 - leg % 2]]
    }

    pub(crate) fn first_legs(&self, count: usize) -> impl Iterator<Item = Leg> + Clone {
        (0..count).map(|leg| self.legs.get(leg).copied().unwrap_or(Leg::Pending))
    }

    /// How it stands if it ends after so many legs, tied or not.
    pub(crate) fn progress_over(&self, legs: usize) -> Progress {
        let score =
            self.players.map(|player| self.first_legs(legs).map(|leg| leg.points_of(player)).sum());
        let is_over = self.first_legs(legs).all(|leg| leg != Leg::Pending);
        let leader = match Points::cmp(&score[0], &score[1]) {
            Ordering::Greater => Some(self.players[0]),
            Ordering::Less => Some(self.players[1]),
            Ordering::Equal => None,
        };
        Progress { legs, score, is_over, winner: leader.filter(|_| is_over) }
    }

    /// How it stands if a tie calls for as many legs again, and then for a decider.
    pub(crate) fn progress_to_a_winner(&self, regular: usize) -> Progress {
        for (from, to) in [(0, regular), (regular, 2 * regular)] {
            let progress = self.progress_over(to);
            let is_deserted =
                self.first_legs(to).skip(from).all(|leg| leg == Leg::Forfeited { winner: None });
            if !progress.is_over || progress.winner.is_some() || is_deserted {
                return progress;
            }
        }
        let decider = 2 * regular;
        let mut progress = self.progress_over(decider + 1);
        if self.legs.get(decider) == Some(&Leg::Played { winner: None }) {
            progress.winner = Some(self.seats(decider)[1]);
        }
        progress
    }
}
