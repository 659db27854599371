//! What a player is asked when a tournament game of theirs can be played.

use tr::tr;
use wuzi_client::{
    TournamentCommand,
    tournament::{Call, TournamentView},
};
use wuzi_ui::Tone;

use crate::window::{
    action::Prompt,
    words::{self, dotted, when},
};

/// The call that needs an answer or awaits one. A league's games are played when both please, so
/// there it takes one of the two to be ready.
pub(in crate::window) fn pressing(tournament: &TournamentView) -> Option<&Call> {
    let presses =
        |call: &&Call| call.is_ready || call.is_opponent_ready || !tournament.plan.is_league();
    tournament.own.calls.iter().filter(presses).max_by_key(|call| call.is_ready)
}

pub(in crate::window) fn prompt(tournament: &TournamentView, call: &Call) -> Prompt {
    let opponent = tournament.label(call.opponent);
    let ready = |is_ready| TournamentCommand::Ready(tournament.id, call.leg, is_ready);
    let part = tournament.leg(call.leg).map(|leg| words::part(&leg.terms, Some(call.seat)));
    let detail = dotted([
        when(!call.is_opponent_present, tr!("{} is away", opponent)),
        when(call.is_opponent_ready && !call.is_ready, tr!("{} is waiting for you", opponent)),
        words::leg(tournament, call.leg),
        part.unwrap_or_default(),
        tournament.plan.title.to_string(),
    ]);
    match call.is_ready {
        true => Prompt::new(Tone::Good, tr!("Waiting for {} to be ready…", opponent))
            .detail(detail)
            .answer(tr!("Not yet"), ready(false)),
        false => Prompt::new(Tone::Good, tr!("Your game against {} is ready", opponent))
            .detail(detail)
            .answer(tr!("I'm ready"), ready(true))
            .likely(),
    }
}
