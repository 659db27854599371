//! Scores, kept exactly.

use std::fmt;
use std::iter::Sum;
use std::ops::{Add, AddAssign};

/// A score or a tie-break's value, in quarters: half a point times half a point is the least.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Points(u32);

impl Points {
    /// A loss.
    pub const ZERO: Self = Self(0);
    /// A draw.
    pub const HALF: Self = Self(2);
    /// A win.
    pub const ONE: Self = Self(4);

    /// So many whole points.
    pub const fn whole(count: u32) -> Self {
        Self(count.saturating_mul(4))
    }

    /// The same value, which a float holds exactly.
    pub fn as_f64(self) -> f64 {
        f64::from(self.0) / 4.0
    }

    pub(crate) fn from_halves(halves: u32) -> Self {
        Self(halves.saturating_mul(2))
    }

    pub(crate) fn halves(self) -> u32 {
        self.0 / 2
    }

    /// Exact for scores, which are whole halves.
    pub(crate) fn times(self, other: Self) -> Self {
        Self(self.halves().saturating_mul(other.halves()))
    }

    pub(crate) fn divided_by(self, count: usize) -> Self {
        Self(self.0 / count.max(1) as u32)
    }
}

impl Add for Points {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl AddAssign for Points {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sum for Points {
    fn sum<I: Iterator<Item = Self>>(values: I) -> Self {
        values.fold(Self::ZERO, Add::add)
    }
}

impl fmt::Display for Points {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let fraction = ["", "¼", "½", "¾"][self.0 as usize % 4];
        match self.0 / 4 {
            0 if !fraction.is_empty() => formatter.pad(fraction),
            whole => formatter.pad(&format!("{whole}{fraction}")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn points_are_written_with_fractions() {
        let written = [0, 1, 2, 4, 10, 15].map(|quarters| Points(quarters).to_string());
        assert_eq!(written, ["0", "¼", "½", "1", "2½", "3¾"]);
    }
}
