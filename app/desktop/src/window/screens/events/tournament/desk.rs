//! The director's tools.

use tr::tr;
use wuzi_client::{
    TournamentCommand, View,
    tournament::{Direction, TournamentView},
};
use wuzi_protocol::PlayerKey;
use wuzi_ui::{DeskState, DeskTool, Tone};

use crate::window::{
    action::{Action, Dialog, Form, Prompt},
    common::forms::alternative,
};

/// Those who could take over, with their names.
fn heirs(view: &View, tournament: &TournamentView) -> Vec<(PlayerKey, String)> {
    let entrants = tournament.entrants.iter().enumerate();
    let able = entrants.filter(|(_, entrant)| {
        entrant.is_present && !entrant.is_bot && !entrant.is_withdrawn && entrant.key != view.key
    });
    able.map(|(place, entrant)| (entrant.key, tournament.label(place))).collect()
}

pub(super) fn state(view: &View, tournament: &TournamentView) -> DeskState {
    let Some(desk) = tournament.desk.as_ref().filter(|_| !tournament.stage.is_over()) else {
        return DeskState::default();
    };
    let has_started = !tournament.rounds.is_empty();
    let goes_by_rounds = !tournament.plan.is_league() && !tournament.plan.is_arena();
    DeskState {
        is_shown: true,
        has_started,
        can_advance: has_started && goes_by_rounds && desk.proposal.is_some(),
        can_pause: has_started,
        is_paused: tournament.is_paused,
        can_pair: goes_by_rounds && (desk.proposal.is_some() || desk.is_stuck),
        can_hand_over: !heirs(view, tournament).is_empty(),
    }
}

pub(super) fn action(view: &View, tournament: &TournamentView, tool: DeskTool) -> Action {
    let id = tournament.id;
    let direct = move |direction| Action::from(TournamentCommand::Direct(id, direction));
    match tool {
        DeskTool::Advance => direct(Direction::NextRound),
        DeskTool::Pause => direct(Direction::Pause(!tournament.is_paused)),
        DeskTool::Pair => Dialog::Seating(id).into(),
        DeskTool::HandOver => {
            let (keys, names): (Vec<_>, Vec<_>) = heirs(view, tournament).into_iter().unzip();
            Form {
                title: tr!("Hand the tournament over"),
                detail: tr!("They direct it from then on, and only they can hand it back."),
                alternatives: names.into_iter().map(|name| alternative(name, "".into())).collect(),
                chosen: None,
                field: String::new(),
                confirm: tr!("Yes, hand over"),
                submit: Box::new(move |_, chosen, _| Ok(direct(Direction::HandOver(keys[chosen])))),
            }
            .into()
        }
        DeskTool::Close => {
            let question = match tournament.rounds.is_empty() {
                true => Prompt::new(Tone::Plain, tr!("Call this tournament off?"))
                    .detail(tr!("Those who have entered are told. It cannot be opened again."))
                    .answer(tr!("Yes, call it off"), direct(Direction::Close)),
                false => Prompt::new(Tone::Plain, tr!("End this tournament now?"))
                    .detail(tr!(
                        "The standings become final as they are, and games in play do not count."
                    ))
                    .answer(tr!("Yes, end it"), direct(Direction::Close)),
            };
            Dialog::Question(question.answer(tr!("Cancel"), Action::Close).likely()).into()
        }
    }
}
