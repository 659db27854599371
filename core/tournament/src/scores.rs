//! How a tournament stands once provisional results are counted. It is computed when the dossier
//! changes, and not for each view.

use std::collections::BTreeSet;

use wuzi_rules::Seat;
use wuzi_scoring::{Leg as Scored, Sheet, Standing};

use crate::{Dossier, LegId, LegState, Source, Verdict, journal::Leg};

#[derive(Debug)]
pub(crate) struct Scores {
    pub(crate) sheet: Sheet,
    pub(crate) standings: Vec<Standing>,
    pub(crate) rounds_planned: Option<usize>,
    /// The legs that have no result and wait for no other, in order of play.
    pub(crate) due: BTreeSet<LegId>,
    /// Those of which a certified log says otherwise.
    pub(crate) contradicted: BTreeSet<LegId>,
}

impl Scores {
    pub(crate) fn of(dossier: &Dossier) -> Self {
        let state = dossier.state();
        let (mut sheet, mut due) = (state.sheet.clone(), BTreeSet::new());
        // Outside a league a player has one game at a time, even when an old one is replayed.
        let (mut engaged, mut waiting_board) = (BTreeSet::new(), None);
        for (id, leg) in state.schedule.legs() {
            match result_of(dossier, leg) {
                Some((winner, Source::Provisional)) => {
                    sheet.rounds[id.round].encounters[id.board].legs[id.leg] =
                        Scored::Played { winner };
                }
                Some(_) => {}
                None => {
                    let is_first =
                        waiting_board.replace((id.round, id.board)) != Some((id.round, id.board));
                    let are_free = leg.seats().map(|entrant| engaged.insert(entrant)) == [true; 2];
                    if is_first && !state.is_closed && (are_free || state.plan().is_league()) {
                        due.insert(id);
                    }
                }
            }
        }
        let contradicted = dossier.proofs().filter_map(|proof| {
            let id = state.schedule.place_of(proof.game)?;
            let leg = state.schedule.leg(id)?;
            let winner = leg.entrant_at(proof.winner);
            let agrees = result_of(dossier, leg).is_none_or(|(shown, by)| {
                shown == winner && (winner.is_some() || by != Source::Forfeit)
            });
            (!agrees).then_some(id)
        });
        let (standings, rounds_planned) = (sheet.standings(), sheet.rounds_planned());
        Self { standings, rounds_planned, sheet, due, contradicted: contradicted.collect() }
    }
}

/// The winner, if any, and what that rests on.
pub(crate) fn result_of(dossier: &Dossier, leg: &Leg) -> Option<(Option<usize>, Source)> {
    let posted = dossier.state().posted_winner(leg);
    Some(match leg.verdict {
        Some(Verdict::Forfeit { winner }) => (winner, Source::Forfeit),
        Some(Verdict::RealBoard { winner }) => (winner, Source::RealBoard),
        Some(Verdict::Correct { winner }) if posted == Some(winner) => (winner, Source::Log),
        Some(Verdict::Correct { winner }) => (winner, Source::Correction),
        Some(Verdict::Replay) | None => match posted {
            Some(winner) => (winner, Source::Log),
            // The standings of a closed journal are final.
            None if dossier.state().is_closed => return None,
            None => (leg.entrant_at(dossier.proof(leg.game)?.winner), Source::Provisional),
        },
    })
}

/// Nothing for a leg with no result.
pub(crate) fn final_state(dossier: &Dossier, leg: &Leg) -> Option<LegState> {
    let (winner, by) = result_of(dossier, leg)?;
    let black = dossier.proof(leg.game).map_or(Seat::First, |proof| proof.black);
    Some(LegState::Over { winner, by, black: leg.seats()[black] })
}
