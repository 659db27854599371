//! Guesses at how much work a proof will take. They order the search, and decide nothing.

use super::{known::Known, walker::Walker};
use crate::{
    network::RANK_PER_LOGIT,
    position::{Cell, CellSet, Threat},
    score::PER_LOGIT,
};

/// How far the network's logits sway the guesses.
const TRUST_IN_RANK: f32 = 0.5;
const TRUST_IN_SCORE: f32 = 0.3;
/// A move that makes no three seldom threatens anything, and most fours only waste a chance.
const QUIET_WEIGHT: f32 = 4.0;
const FOUR_WEIGHT: f32 = 2.0;
/// Each threat makes a line this much dearer, so that short wins are tried before long ones.
const THREAT_WEIGHT: f32 = 1.5;
/// The proof against a counter-four mostly repeats one that is needed anyway.
const COUNTER_FOUR_SHARE: f32 = 0.5;
/// Nothing and infinity mean settled, so sums and products are kept well away from both.
const UNSETTLED: [f32; 2] = [1e-20, 1e20];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Attacker,
    Defender,
}

impl Role {
    pub fn other(self) -> Self {
        if self == Self::Attacker { Self::Defender } else { Self::Attacker }
    }
}

/// The work left until the side to move is shown to get its way, and until it is shown not to.
#[derive(Clone, Copy)]
pub struct Work {
    pub succeed: f32,
    pub fail: f32,
}

impl Work {
    pub const SUCCEEDED: Self = Self { succeed: 0.0, fail: f32::INFINITY };
    pub const FAILED: Self = Self { succeed: f32::INFINITY, fail: 0.0 };
    pub const UNBOUNDED: Self = Self { succeed: f32::INFINITY, fail: f32::INFINITY };

    /// For a defender who faces no threat, as far as a quick look shows.
    pub const UNTHREATENED: Self = Self { succeed: 0.1, fail: 30.0 };

    pub fn unsettled(succeed: f32, fail: f32) -> Self {
        let [succeed, fail] = [succeed, fail].map(|work| work.clamp(UNSETTLED[0], UNSETTLED[1]));
        Self { succeed, fail }
    }

    /// For a position one move on from the walker's, which has not been seen yet.
    pub fn after_any_move(walker: &mut Walker) -> Self {
        let lead = (walker.estimate() as f32 / PER_LOGIT).clamp(-8.0, 8.0);
        let odds = libm::expf(TRUST_IN_SCORE * lead);
        Self { succeed: odds, fail: odds.recip() }
    }

    pub fn is_settled(self) -> bool {
        self.succeed == 0.0 || self.fail == 0.0
    }
}

/// How a move's work counts in that of the position before it.
#[derive(Clone, Copy)]
pub struct Cost {
    /// From 1: how many times dearer it is taken to be to succeed with this move.
    pub weight: f32,
    /// Up to 1: how much of the work of refuting it counts. Unlikely moves are soon refuted.
    pub share: f32,
}

/// The legal moves among `cells`, the likeliest first.
pub fn costs(walker: &mut Walker, known: &Known, role: Role, cells: CellSet) -> Vec<(Cell, Cost)> {
    let ranked = walker.ranked(cells);
    let (position, top) = (&walker.position, ranked.first().map_or(0, |&(rank, _)| rank));
    let answer = position.stones().last().and_then(|(reply, _)| known.answers[reply.index()]);
    let cost = |rank: i32, cell| {
        let doubt = ((top - rank) as f32 / RANK_PER_LOGIT).min(20.0);
        let by_rank = libm::expf(TRUST_IN_RANK * doubt);
        let threat = position.threat(position.turn(), cell);
        if position.faces_four() {
            return Cost { weight: 1.0, share: 1.0 };
        } else if role == Role::Defender {
            let share = if threat >= Threat::Four { COUNTER_FOUR_SHARE } else { 1.0 };
            return Cost { weight: by_rank, share: share / by_rank.sqrt() };
        }
        let weight = THREAT_WEIGHT
            * match threat {
                _ if answer == Some(cell) => 1.0,
                Threat::None => by_rank * QUIET_WEIGHT,
                Threat::Four | Threat::FourAndMore => by_rank * FOUR_WEIGHT,
                _ => by_rank,
            };
        Cost { weight, share: weight.recip() }
    };
    ranked.into_iter().map(|(rank, cell)| (cell, cost(rank, cell))).collect()
}
