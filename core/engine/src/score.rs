use std::ops::Neg;

/// A win now. One in `n` plies scores `n` less.
pub(crate) const WIN: i32 = 30_000;
pub(crate) const INFINITE: i32 = WIN + 1;
/// Scores from here up are proofs, and estimates stay within `MAX_ESTIMATE`.
pub const PROVEN: i32 = WIN - 1_000;
pub(crate) const MAX_ESTIMATE: i32 = 4_000;
/// The score that multiplies the network's odds of winning by e.
pub const PER_LOGIT: f32 = 200.0;
/// The same for the odds that are shown. A deep search defends better than those that the network
/// learnt from, so a lead is worth less to it.
const PER_SHOWN_LOGIT: f32 = 260.0;

/// How good a position is for one side. Better scores compare greater.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Score(pub(crate) i32);

impl Score {
    pub(crate) const EVEN: Self = Self(0);

    pub(crate) fn win(plies: usize) -> Self {
        Self(WIN - plies as i32)
    }

    /// The same outcome as the opponent saw it one move before.
    pub(crate) fn a_move_earlier(self) -> Self {
        Self(-self.0 + if self.0.abs() >= PROVEN { self.0.signum() } else { 0 })
    }

    pub(crate) fn is_won(self) -> bool {
        self.0 >= PROVEN
    }

    pub(crate) fn is_lost(self) -> bool {
        (-self).is_won()
    }

    /// The chance of winning, from 0 to 1. A draw counts as half.
    pub fn chance(self) -> f32 {
        1.0 / (1.0 + libm::expf(-self.0 as f32 / PER_SHOWN_LOGIT))
    }

    /// For a forced win, the moves of both sides up to the five.
    pub fn wins_in(self) -> Option<u32> {
        (self.0 >= PROVEN).then(|| (WIN - self.0) as u32)
    }

    /// For a forced loss, the moves of both sides up to the five.
    pub fn loses_in(self) -> Option<u32> {
        (-self).wins_in()
    }
}

impl Neg for Score {
    type Output = Self;

    fn neg(self) -> Self {
        Self(-self.0)
    }
}
