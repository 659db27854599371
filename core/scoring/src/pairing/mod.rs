//! The next round of any format.

pub(crate) mod arena;
mod by_hand;
mod completion;
pub(crate) mod knockout;
mod lots;
mod matching;
mod round_robin;
mod seats;
mod swiss;

use serde::{Deserialize, Serialize};

pub use by_hand::Unpairable;
pub(crate) use by_hand::check;
pub use knockout::Slot;
use round_robin::Fixtures;

use crate::{Format, Sheet};

/// Names the pairings that this crate computes. Whatever changes one of them takes a new number.
pub const PAIRING_VERSION: u16 = 1;

/// A round before it is played. It is signed, so its shape never changes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Proposal {
    /// By board, each with its first seat first.
    pub encounters: Vec<[usize; 2]>,
    /// Who scores the round without playing.
    pub byes: Vec<usize>,
}

impl Proposal {
    pub(crate) fn entrants(&self) -> impl Iterator<Item = usize> {
        self.encounters.iter().flatten().chain(&self.byes).copied()
    }
}

/// What a tournament needs next.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Next {
    /// The next round or, in a league, all that remain.
    Rounds(Vec<Proposal>),
    /// The end of an encounter.
    Waiting,
    /// A second entrant.
    TooFew,
    /// A decision: this Swiss has rounds left, but none without a repeat or a second bye.
    Stuck,
    /// Nothing.
    Finished,
}

pub(crate) fn next(sheet: &Sheet) -> Next {
    if sheet.rounds.is_empty() && sheet.active().len() < 2 {
        return Next::TooFew;
    }
    let one = |proposal| Next::Rounds(vec![proposal]);
    match sheet.format {
        Format::Arena { .. } => arena::pair(sheet, &sheet.active()).map_or(Next::Waiting, one),
        Format::RoundRobin { is_league: true, .. } => {
            let rounds: Vec<Proposal> = Fixtures::of(sheet).collect();
            match (rounds.is_empty(), sheet.is_settled()) {
                (false, _) => Next::Rounds(rounds),
                (true, false) => Next::Waiting,
                (true, true) => Next::Finished,
            }
        }
        _ if !sheet.is_settled() => Next::Waiting,
        Format::RoundRobin { .. } => Fixtures::of(sheet).next().map_or(Next::Finished, one),
        Format::Knockout => knockout::pair(sheet).map_or(Next::Finished, one),
        Format::Swiss { .. } => match swiss::rounds_left(sheet) {
            0 => Next::Finished,
            left => swiss::pair(sheet, left - 1).map_or(Next::Stuck, one),
        },
    }
}

pub(crate) fn is_computed(sheet: &Sheet, proposal: &Proposal) -> bool {
    let computed = match sheet.format {
        Format::Arena { .. } => arena::pair(sheet, &proposal.entrants().collect::<Vec<_>>()),
        Format::RoundRobin { is_league: true, .. } => Fixtures::of(sheet).next(),
        _ => match next(sheet) {
            Next::Rounds(rounds) => rounds.into_iter().next(),
            _ => None,
        },
    };
    computed.as_ref() == Some(proposal)
}

pub(crate) fn rounds_planned(sheet: &Sheet) -> Option<usize> {
    match sheet.format {
        Format::Swiss { .. } => Some(sheet.rounds.len() + swiss::rounds_left(sheet)),
        Format::RoundRobin { .. } => Some(sheet.rounds.len() + Fixtures::of(sheet).count()),
        Format::Knockout => Some(knockout::bracket(sheet).len()),
        Format::Arena { .. } => None,
    }
}

pub(crate) fn admits_late(sheet: &Sheet) -> bool {
    sheet.rounds.is_empty()
        || match sheet.format {
            Format::Swiss { .. } | Format::Arena { .. } => true,
            Format::RoundRobin { is_league, .. } => {
                !is_league && round_robin::numbered(sheet).contains(&None)
            }
            Format::Knockout => false,
        }
}
