//! The event that home points to.

use tr::tr;
use wuzi_client::{
    LadderCommand, TournamentCommand, View,
    ladder::Membership,
    tournament::{Participation, Stage, TournamentView},
};
use wuzi_ui::FeaturedEvent;

use crate::window::{
    action::{Action, Screen},
    common::events,
    words::{self, dotted},
};

/// After so many, a ladder is no news to those who have not joined it.
const NEW_LADDER_GAMES: usize = 20;

/// With what a click on it does. A league lasts for days, so any other tournament comes first.
pub(super) fn featured(view: &View) -> Option<(FeaturedEvent, Vec<Action>)> {
    let is_own = |it: &TournamentView| it.desk.is_some() || it.own.entry == Participation::Entered;
    let open = view.tournaments.iter().filter(|tournament| {
        !tournament.stage.is_over() && (tournament.is_director_present || is_own(tournament))
    });
    let tournament = open.min_by_key(|tournament| {
        let is_entering = tournament.stage == Stage::Entering;
        (tournament.plan.is_league() && !is_entering, !is_own(tournament), !is_entering)
    });
    let Some(tournament) = tournament else { return ladder_to_join(view) };
    let can_join = tournament.own.can_enter
        && tournament.desk.is_none()
        && (tournament.stage == Stage::Entering || tournament.plan.is_arena());
    let face = FeaturedEvent {
        id: tournament.id.to_string().into(),
        title: tournament.plan.title.to_string().into(),
        detail: dotted([words::stage(tournament), events::bustle(tournament)]).into(),
        rounds: events::rounds(tournament),
        can_join,
    };
    let enter = can_join.then(|| TournamentCommand::Enter(tournament.id).into());
    Some((face, enter.into_iter().chain([Screen::Tournament(tournament.id).into()]).collect()))
}

fn ladder_to_join(view: &View) -> Option<(FeaturedEvent, Vec<Action>)> {
    let mut ladders = view.ladders.iter().filter(|ladder| ladder.games < NEW_LADDER_GAMES);
    let ladder = ladders.find(|ladder| ladder.membership == Membership::None)?;
    let face = FeaturedEvent {
        id: ladder.id.to_string().into(),
        title: ladder.title.to_string().into(),
        detail: dotted([tr!("Ladder"), words::ladder_size(ladder)]).into(),
        can_join: true,
        ..FeaturedEvent::default()
    };
    Some((face, vec![LadderCommand::Join(ladder.id).into(), Screen::Ladder(ladder.id).into()]))
}
