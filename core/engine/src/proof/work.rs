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
const QUIET_WEIGHT: f32 = 3.0;
const FOUR_WEIGHT: f32 = 2.0;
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

/// The legal moves among `cells`, each with how many times dearer than the likeliest it seems.
pub fn weighted(
    walker: &mut Walker,
    known: &Known,
    role: Role,
    cells: CellSet,
) -> Vec<(Cell, f32)> {
    let ranked = walker.ranked(cells);
    let (position, top) = (&walker.position, ranked.first().map_or(0, |&(rank, _)| rank));
    let answer = position.stones().last().and_then(|(reply, _)| known.answers[reply.index()]);
    let weigh = |(rank, cell)| {
        let doubt = ((top - rank) as f32 / RANK_PER_LOGIT).min(20.0);
        let by_rank = libm::expf(TRUST_IN_RANK * doubt);
        let weight = match position.threat(position.turn(), cell) {
            _ if role == Role::Defender => by_rank,
            _ if position.faces_four() || answer == Some(cell) => 1.0,
            Threat::None => by_rank * QUIET_WEIGHT,
            Threat::Four | Threat::FourAndMore => by_rank * FOUR_WEIGHT,
            _ => by_rank,
        };
        (cell, weight)
    };
    ranked.into_iter().map(weigh).collect()
}
