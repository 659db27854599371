//! Building the view of a tournament.

use wuzi_protocol::GameId;
use wuzi_rules::Seat;
use wuzi_scoring::Pace;

use crate::{
    Alarm, Awaited, Call, Dossier, EncounterView, EntrantView, LegId, LegState, LegView, OwnPart,
    Participation, RoundView, Stage, TournamentView,
    feed::{
        message::Report,
        peers::{Attendance, Peers},
    },
    journal::{Leg, State},
    scores::{Scores, final_state},
};

pub(crate) fn stranger_view(dossier: &Dossier, scores: &Scores) -> TournamentView {
    let all =
        Attendance { peers: &Peers::default(), event: dossier.id(), own: None, is_busy: false };
    public_view(dossier, scores, all)
}

/// All but what is this player's alone.
pub(crate) fn public_view(dossier: &Dossier, scores: &Scores, all: Attendance) -> TournamentView {
    let state = dossier.state();
    let directors_word = all.stance(state.director.key).filter(|_| !state.is_closed);
    let countdown = directors_word.and_then(|stance| stance.countdown);
    let entrants =
        state.entrants.iter().zip(&state.sheet.is_active).map(|(it, is_active)| EntrantView {
            key: it.key(),
            name: it.shown.clone(),
            is_bot: it.is_bot,
            is_withdrawn: !is_active,
            is_present: all.is_present(it.key()),
            is_late: it.is_late,
        });
    let entrants: Vec<_> = entrants.collect();
    let holds_it = |entrant: &EntrantView| match all.peers.bulletin(entrant.key, state.id) {
        Some(bulletin) => bulletin.holding.head == dossier.head(),
        None => entrant.is_withdrawn || !all.peers.has(entrant.key),
    };
    let fork = dossier.fork().map(|(by, number)| Alarm::Forked { by: by.clone(), number });
    let contradicted = scores.contradicted.iter().copied().map(Alarm::LogDisagrees);
    let mut strays: Vec<GameId> = dossier.strays().map(|proof| proof.game).collect();
    strays.dedup();
    let is_arena_on = state.plan().is_arena() && countdown.is_none_or(|it| it.to != Awaited::Close);
    TournamentView {
        id: state.id,
        plan: state.plan().clone(),
        date: state.charter.date,
        director: state.director.clone(),
        is_director_present: all.is_present(state.director.key),
        stage: match (state.has_started(), state.is_closed) {
            (false, false) => Stage::Entering,
            (false, true) => Stage::Cancelled,
            (true, true) => Stage::Closed,
            (true, false) if is_arena_on || !scores.sheet.is_settled() => Stage::Playing,
            (true, false) => Stage::Between,
        },
        is_paused: state.is_paused && !state.is_closed,
        rounds_planned: scores.rounds_planned,
        countdown,
        is_held_by_all: entrants.iter().all(holds_it),
        entrants,
        rounds: (0..state.sheet.rounds.len())
            .map(|at| round_view(dossier, scores, all, at))
            .collect(),
        standings: scores.standings.clone(),
        sheet: scores.sheet.clone(),
        decisions: state.decisions.clone(),
        alarms: fork.into_iter().chain(contradicted).collect(),
        strays,
        replaced: state.schedule.replaced(),
        own: OwnPart::default(),
        desk: None,
        is_kept: false,
    }
}

pub(crate) fn own_part(
    state: &State,
    calls: &[(LegId, GameId)],
    ready: &[GameId],
    all: Attendance,
) -> OwnPart {
    let Some((key, stance)) = all.own else { return OwnPart::default() };
    let entrant = state.entrant(key);
    let is_turned_down = |serial| {
        all.stance(state.director.key).is_some_and(|theirs| theirs.refused.contains(&(key, serial)))
    };
    let has_place = state.has_place_for(key).is_ok();
    let entry = match stance.application.as_ref().map(|signed| &signed.body) {
        Some(wish) if !wish.is_entering => Participation::Withdrawn,
        Some(wish) if !has_place || is_turned_down(wish.serial) => Participation::Refused,
        Some(_) => Participation::Applied,
        None if state.is_active(key) => Participation::Entered,
        None if entrant.is_some() => Participation::Withdrawn,
        None => Participation::None,
    };
    let call = |&(id, game): &(LegId, GameId)| {
        let leg = state.schedule.leg(id)?;
        let seat = leg.seat_of(entrant?)?;
        let opponent = leg.seats()[seat.other()];
        let theirs = state.entrants[opponent].key();
        Some(Call {
            leg: id,
            opponent,
            seat,
            is_ready: ready.contains(&game),
            is_opponent_ready: all.stance(theirs).is_some_and(|it| it.ready.contains(&game)),
            is_opponent_present: all.is_present(theirs),
        })
    };
    let last_round =
        state.sheet.rounds.last().filter(|_| !state.is_closed && !state.plan().is_league());
    OwnPart {
        entry,
        entrant,
        calls: calls.iter().filter_map(call).collect(),
        has_bye: last_round.zip(entrant).is_some_and(|(round, own)| round.byes.contains(&own)),
        can_enter: !matches!(entry, Participation::Applied | Participation::Entered)
            && (has_place || (state.is_active(key) && !state.is_closed)),
    }
}

fn round_view(dossier: &Dossier, scores: &Scores, all: Attendance, round: usize) -> RoundView {
    let (state, scored) = (dossier.state(), &scores.sheet.rounds[round]);
    let paired = &state.schedule.rounds[round];
    let encounters = paired.boards.iter().zip(&scored.encounters).enumerate();
    let encounters = encounters.map(|(board, (held, encounter))| {
        let legs = held.legs().iter().enumerate().map(|(index, leg)| {
            let id = LegId { round, board, leg: index };
            LegView {
                id,
                game: leg.game,
                seats: leg.seats(),
                terms: leg.occasion.terms(&state.charter),
                is_playoff: leg.occasion.pace != Pace::Regular,
                replays: leg.occasion.replays,
                state: match final_state(dossier, leg) {
                    Some(over) => over,
                    None if scores.due.contains(&id) => due_state(state, leg, all),
                    None => LegState::Later,
                },
            }
        });
        let progress = scores.sheet.progress(encounter);
        let (players, score, is_over) = (encounter.players, progress.score, progress.is_over);
        EncounterView { players, legs: legs.collect(), score, is_over }
    });
    RoundView {
        encounters: encounters.collect(),
        byes: scored.byes.clone(),
        is_by_hand: paired.is_by_hand,
    }
}

fn due_state(state: &State, leg: &Leg, all: Attendance) -> LegState {
    let stances = Seat::BOTH.map(|seat| all.stance(state.entrants[leg.seats()[seat]].key()));
    let reports = stances.map(|stance| stance?.report(leg.game));
    match reports {
        [Some(Report::Playing { .. }), _] | [_, Some(Report::Playing { .. })] => LegState::Playing,
        [Some(_), _] | [_, Some(_)] => LegState::Undecided,
        [None, None] => LegState::Waiting {
            ready: stances.map(|stance| stance.is_some_and(|it| it.ready.contains(&leg.game))),
        },
    }
}
