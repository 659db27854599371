//! Who takes the first seat, which is Black unless an opening swaps colours.

use std::cmp::Ordering;

use crate::card::{Attendance, Card};

/// How an entrant's seats have fallen in the encounters that they played.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct SeatHistory {
    /// First seats less second seats.
    balance: i32,
    /// How many of the latest were alike: positive for the first seat.
    streak: i32,
}

/// How badly two entrants want the same seat.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Clash {
    None,
    /// One of them cannot alternate.
    Mild,
    /// One of them will have had a seat twice more than the other seat.
    Strong,
    /// One of them will have had a seat three times more, or three times running.
    Severe,
}

impl SeatHistory {
    pub fn of(card: &Card) -> Self {
        let played = card.lines.iter().filter(|line| line.attendance == Attendance::Played);
        played.fold(Self::default(), |history, line| history.after(line.is_first_seat))
    }

    fn after(self, is_first_seat: bool) -> Self {
        let step = if is_first_seat { 1 } else { -1 };
        let streak = if self.streak.signum() == step { self.streak + step } else { step };
        Self { balance: self.balance + step, streak }
    }

    /// How uneven that seat would leave them, gravest matter first.
    fn harm(self, is_first_seat: bool) -> Harm {
        let Self { balance, streak } = self.after(is_first_seat);
        let is_worse = balance.abs() > self.balance.abs();
        Harm {
            excess: if is_worse { (balance.abs() - 2).max(0) } else { 0 },
            long_streak: (streak.abs() - 2).max(0),
            imbalance: if is_worse { balance.abs() - 1 } else { 0 },
            repeat: streak.abs() - 1,
        }
    }

    /// `Less` if the first seat is better given to this entrant than to the other.
    pub fn claim_against(self, other: Self) -> Ordering {
        harm_to_both(self, other).cmp(&harm_to_both(other, self))
    }

    pub fn clash_with(self, other: Self) -> Clash {
        match harm_to_both(self, other).min(harm_to_both(other, self)) {
            Harm { excess: 1.., .. } | Harm { long_streak: 1.., .. } => Clash::Severe,
            Harm { imbalance: 1.., .. } => Clash::Strong,
            Harm { repeat: 1.., .. } => Clash::Mild,
            _ => Clash::None,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Harm {
    excess: i32,
    long_streak: i32,
    imbalance: i32,
    repeat: i32,
}

fn harm_to_both(first: SeatHistory, second: SeatHistory) -> Harm {
    let (first, second) = (first.harm(true), second.harm(false));
    Harm {
        excess: first.excess + second.excess,
        long_streak: first.long_streak + second.long_streak,
        imbalance: first.imbalance + second.imbalance,
        repeat: first.repeat + second.repeat,
    }
}

/// The two in their seats. The lot decides between equal claims.
pub fn seat([one, other]: [usize; 2], cards: &[Card], lot: u64) -> [usize; 2] {
    match SeatHistory::of(&cards[one]).claim_against(SeatHistory::of(&cards[other])) {
        Ordering::Less => [one, other],
        Ordering::Equal if lot.is_multiple_of(2) => [one, other],
        _ => [other, one],
    }
}
