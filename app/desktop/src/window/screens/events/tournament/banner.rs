//! How a tournament stands for this player, and what they can do about it.

use tr::tr;
use wuzi_client::{
    TournamentCommand,
    tournament::{Direction, Participation, Stage, TournamentView},
};
use wuzi_ui::Tone;

use crate::window::{
    action::{Form, Prompt},
    common::{calls, events, forms::alternative},
    words::{self, dotted, when},
};

pub(super) fn prompt(tournament: &TournamentView) -> Prompt {
    if tournament.stage == Stage::Closed {
        let own =
            tournament.standings.iter().find(|row| Some(row.entrant) == tournament.own.entrant);
        let place = own.map(|own| tr!("Your place: {}", own.rank)).unwrap_or_default();
        let detail = dotted([events::bustle(tournament), words::day(tournament.date), place]);
        return Prompt::new(Tone::Warning, words::winners(tournament)).detail(detail);
    }
    if tournament.stage == Stage::Cancelled {
        return Prompt::new(Tone::Plain, words::stage(tournament))
            .detail(tr!("The director ended it before the first round."));
    }
    if let Some(call) = calls::pressing(tournament) {
        let prompt = calls::prompt(tournament, call);
        let has_choice = tournament.own.calls.len() > 1 && !call.is_ready;
        return if has_choice {
            prompt.answer(tr!("New opponent"), league_games(tournament))
        } else {
            prompt
        };
    }
    let mut prompt = Prompt::new(Tone::Warning, words::stage(tournament))
        .detail(dotted([events::bustle(tournament), situation(tournament)]));
    let can_start = tournament.rounds.is_empty()
        && tournament.desk.as_ref().is_some_and(|desk| desk.proposal.is_some());
    if tournament.own.can_enter {
        prompt = prompt.answer(tr!("Join"), TournamentCommand::Enter(tournament.id));
        if tournament.desk.is_none() {
            return prompt.likely();
        }
    }
    if can_start {
        let start = TournamentCommand::Direct(tournament.id, Direction::NextRound);
        prompt.answer(tr!("Start"), start).likely()
    } else if tournament.own.calls.is_empty() {
        prompt
    } else {
        prompt.answer(tr!("Play a game"), league_games(tournament)).likely()
    }
}

/// What the player is waiting for.
fn situation(tournament: &TournamentView) -> String {
    let (own, director) = (&tournament.own, &tournament.director.name);
    let standing = tournament.standings.iter().find(|row| Some(row.entrant) == own.entrant);
    match (&tournament.desk, tournament.stage, own.entry) {
        (Some(desk), Stage::Entering, _) => match (&desk.proposal, desk.most_rounds) {
            (None, _) => tr!("It takes two to start."),
            (Some(_), Some(most)) => words::too_few_for_rounds(most),
            (Some(_), None) => {
                let players = events::standings(tournament).len();
                dotted([
                    words::length(tournament.plan.estimate(players)),
                    tr!("Start when everybody is in."),
                ])
            }
        },
        (Some(desk), ..) if desk.is_stuck => {
            tr!("Any further round repeats a pairing: pair it by hand, or end now.")
        }
        (.., Participation::Applied) => tr!("Waiting for {} to admit you…", director),
        (None, stage, _) if !tournament.is_director_present => match stage {
            Stage::Entering => tr!("{} is away", director),
            _ if tournament.plan.is_league() => String::new(),
            _ => tr!("{} is away. Games go on, but nobody new is paired.", director),
        },
        (.., Participation::Refused) => tr!("{} has not admitted you.", director),
        (.., Participation::Withdrawn) => tr!("You are not being paired."),
        (_, Stage::Entering, Participation::Entered) => {
            tr!("You are in. Waiting for {} to start…", director)
        }
        _ if standing.is_some_and(|standing| standing.is_eliminated) => tr!("You are knocked out."),
        _ if own.has_bye => tr!("You have a bye, which counts as a win."),
        (.., Participation::Entered) if tournament.plan.is_arena() && !tournament.is_paused => {
            tr!("You are paired as soon as someone is free.")
        }
        _ => String::new(),
    }
}

fn league_games(tournament: &TournamentView) -> Form {
    let mut calls = tournament.own.calls.clone();
    calls.sort_by_key(|call| !call.is_opponent_present);
    let faces = calls.iter().map(|call| {
        let hint = dotted([
            when(!call.is_opponent_present, tr!("away")),
            words::leg(tournament, call.leg),
        ]);
        alternative(tournament.label(call.opponent), hint)
    });
    let id = tournament.id;
    Form {
        title: tr!("Play a game"),
        detail: tr!("Your opponent is told, and the game starts when both of you are ready."),
        alternatives: faces.collect(),
        chosen: Some(0),
        field: String::new(),
        confirm: tr!("I'm ready"),
        submit: Box::new(move |_, chosen, _| {
            Ok(TournamentCommand::Ready(id, calls[chosen].leg, true).into())
        }),
    }
}
