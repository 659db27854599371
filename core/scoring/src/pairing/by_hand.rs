//! What a round must obey, whoever paired it.

use super::round_robin::Fixtures;
use super::{Proposal, knockout, swiss};
use crate::{Format, Sheet};

/// Why a proposal cannot be the next round.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unpairable {
    /// An encounter is still being played.
    #[error("the last round has not ended")]
    Unfinished,
    /// The tournament has had all its rounds.
    #[error("every round has been played")]
    NoRoundsLeft,
    /// It has only byes.
    #[error("a round needs at least one game")]
    NoEncounters,
    /// There is no such entrant.
    #[error("one of the players has not entered")]
    Unknown(usize),
    /// This entrant is in it twice.
    #[error("a player is in the round twice")]
    Twice(usize),
    /// This entrant has withdrawn.
    #[error("one of the players has withdrawn")]
    Withdrawn(usize),
    /// This entrant is out of the knockout.
    #[error("one of the players has been knocked out")]
    Eliminated(usize),
    /// This entrant is still playing in the arena.
    #[error("one of the players is still playing")]
    Busy(usize),
    /// This entrant needs a place in it.
    #[error("a player has been left without an opponent")]
    LeftOut(usize),
    /// These two have no game left to play in the round robin.
    #[error("two of the players have no game left against each other")]
    Repeat([usize; 2]),
    /// An arena has no byes.
    #[error("an arena has no byes")]
    ByeInArena,
}

pub(crate) fn check(sheet: &Sheet, proposal: &Proposal) -> Result<(), Unpairable> {
    let is_placed = placed(sheet, proposal)?;
    let has_open_rounds = sheet.format.is_league() || matches!(sheet.format, Format::Arena { .. });
    if !has_open_rounds && !sheet.is_settled() {
        return Err(Unpairable::Unfinished);
    }
    let left_out = |wanted: &[usize]| {
        refuse(wanted.iter().copied().find(|&entrant| !is_placed[entrant]), Unpairable::LeftOut)
    };
    match sheet.format {
        Format::Swiss { .. } if swiss::rounds_left(sheet) == 0 => Err(Unpairable::NoRoundsLeft),
        Format::Swiss { .. } => Ok(()),
        // The first round gives out the numbers of the table, which has room for one bye.
        Format::RoundRobin { .. } if sheet.rounds.is_empty() => {
            left_out(&sheet.active())?;
            refuse(proposal.byes.get(1).copied(), Unpairable::LeftOut)
        }
        Format::RoundRobin { .. } => {
            let mut fixtures = Fixtures::of(sheet);
            let repeat = proposal.encounters.iter().copied().find(|&pair| !fixtures.is_open(pair));
            fixtures.next().ok_or(Unpairable::NoRoundsLeft)?;
            refuse(repeat, Unpairable::Repeat)
        }
        Format::Knockout => {
            let survivors = knockout::survivors(sheet);
            let beaten = proposal.entrants().find(|entrant| !survivors.contains(entrant));
            refuse(beaten, Unpairable::Eliminated)?;
            left_out(&survivors)
        }
        Format::Arena { .. } if !proposal.byes.is_empty() => Err(Unpairable::ByeInArena),
        Format::Arena { .. } => {
            let mut playing = sheet.unfinished().flat_map(|encounter| encounter.players);
            refuse(playing.find(|&entrant| is_placed.get(entrant) == Some(&true)), Unpairable::Busy)
        }
    }
}

/// For each entrant, whether the proposal has a place for them.
fn placed(sheet: &Sheet, proposal: &Proposal) -> Result<Vec<bool>, Unpairable> {
    let mut is_placed = vec![false; sheet.is_active.len()];
    for entrant in proposal.entrants() {
        let place = is_placed.get_mut(entrant).ok_or(Unpairable::Unknown(entrant))?;
        if std::mem::replace(place, true) {
            return Err(Unpairable::Twice(entrant));
        }
        if !sheet.has_active(entrant) {
            return Err(Unpairable::Withdrawn(entrant));
        }
    }
    if proposal.encounters.is_empty() { Err(Unpairable::NoEncounters) } else { Ok(is_placed) }
}

fn refuse<T>(culprit: Option<T>, why: fn(T) -> Unpairable) -> Result<(), Unpairable> {
    culprit.map(why).map_or(Ok(()), Err)
}
