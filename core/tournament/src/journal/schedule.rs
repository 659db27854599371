//! The legs that the rounds call for, and the one header that each can be played under.

use std::collections::HashMap;

use wuzi_protocol::{
    EventId, GameId, Nonce, Terms,
    log::{Header, Origin, Player},
};
use wuzi_rules::Seat;
use wuzi_scoring::Pace;

use super::Entrant;
use crate::{LegId, Verdict, signed::Charter};

/// All that a header depends on beside the charter and the entrants. It names no round or board, so
/// that a game of a round that a fork dropped still counts when the same two are paired again.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Occasion {
    pub(crate) seats: [usize; 2],
    /// How often they were paired to sit so before. For a playoff, to sit either way.
    pub(crate) earlier: u32,
    /// The leg's index if it is a playoff, or else 0.
    pub(crate) playoff: u8,
    pub(crate) pace: Pace,
    pub(crate) replays: u8,
}

impl Occasion {
    pub(crate) fn terms(&self, charter: &Charter) -> Terms {
        charter.plan.terms_at(self.pace)
    }

    pub(crate) fn header(&self, id: EventId, charter: &Charter, entrants: &[Entrant]) -> Header {
        let mut count = [0; 32];
        count[..4].copy_from_slice(&self.earlier.to_le_bytes());
        count[4..6].copy_from_slice(&[self.playoff, self.replays]);
        let player = |seat: Seat| {
            let Entrant { person, is_bot, .. } = &entrants[self.seats[seat]];
            let nonce = Nonce([id.0, count][seat]);
            Player { key: person.key, name: person.name.clone(), is_bot: *is_bot, nonce }
        };
        let (terms, players) = (self.terms(charter), Seat::BOTH.map(player));
        Header { terms, players, date: charter.date, origin: Origin::Hall }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Leg {
    pub(crate) occasion: Occasion,
    pub(crate) game: GameId,
    /// The last, unless that was a replay.
    pub(crate) verdict: Option<Verdict>,
}

impl Leg {
    pub(crate) fn seats(&self) -> [usize; 2] {
        self.occasion.seats
    }

    pub(crate) fn seat_of(&self, entrant: usize) -> Option<Seat> {
        Seat::BOTH.into_iter().find(|&seat| self.seats()[seat] == entrant)
    }

    pub(crate) fn entrant_at(&self, seat: Option<Seat>) -> Option<usize> {
        seat.map(|seat| self.seats()[seat])
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Board {
    /// By the seats of the first leg: how often the player there had the first seat before.
    pub(super) earlier: [u32; 2],
    /// A correction can make a playoff needless. It then stays here, beyond those that count.
    pub(super) legs: Vec<Leg>,
    pub(super) counted: usize,
}

impl Board {
    pub(crate) fn legs(&self) -> &[Leg] {
        &self.legs[..self.counted]
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Round {
    pub(crate) boards: Vec<Board>,
    pub(crate) is_by_hand: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Schedule {
    pub(crate) rounds: Vec<Round>,
    /// Every game that has been called for, those since replayed included.
    pub(super) games: HashMap<GameId, LegId>,
    /// How many regular legs there have been with these seats.
    pub(super) sittings: HashMap<[usize; 2], u32>,
}

impl Schedule {
    pub(crate) fn leg(&self, id: LegId) -> Option<&Leg> {
        self.rounds.get(id.round)?.boards.get(id.board)?.legs().get(id.leg)
    }

    /// The leg that a game is or was played for.
    pub(crate) fn place_of(&self, game: GameId) -> Option<LegId> {
        self.games.get(&game).copied()
    }

    /// The leg that a game would count for now.
    pub(crate) fn leg_of(&self, game: GameId) -> Option<&Leg> {
        self.leg(self.place_of(game)?).filter(|leg| leg.game == game)
    }

    /// The games that no longer count.
    pub(crate) fn replaced(&self) -> Vec<(LegId, GameId)> {
        let replaced = self.games.iter().filter(|(game, _)| self.leg_of(**game).is_none());
        let mut replaced: Vec<_> = replaced.map(|(game, id)| (*id, *game)).collect();
        replaced.sort();
        replaced
    }

    /// In order of play.
    pub(crate) fn legs(&self) -> impl Iterator<Item = (LegId, &Leg)> {
        self.rounds.iter().enumerate().flat_map(|(round, paired)| {
            paired.boards.iter().enumerate().flat_map(move |(board, met)| {
                met.legs()
                    .iter()
                    .enumerate()
                    .map(move |(leg, it)| (LegId { round, board, leg }, it))
            })
        })
    }

    /// That of the first leg, were these two paired next.
    pub(crate) fn next_occasion(&self, seats: [usize; 2]) -> Occasion {
        let earlier = self.sittings.get(&seats).copied().unwrap_or(0);
        Occasion { seats, earlier, playoff: 0, pace: Pace::Regular, replays: 0 }
    }

    /// Notes that two are paired, and returns their board, with no leg yet.
    pub(super) fn seat(&mut self, [first, second]: [usize; 2], legs: u8) -> Board {
        let ways = [[first, second], [second, first]];
        let earlier = ways.map(|seats| self.next_occasion(seats).earlier);
        for seats in ways.into_iter().take(legs.into()) {
            *self.sittings.entry(seats).or_default() += 1;
        }
        Board { earlier, legs: Vec::new(), counted: 0 }
    }
}
