//! Finding tournaments and ladders in a view, and what several screens show of them.

use slint::{ModelRc, SharedString};
use tr::tr;
use wuzi_client::{
    View,
    ladder::{LadderView, Membership},
    tournament::{LegId, LegState, LegView, Stage, Standing, TournamentView},
};
use wuzi_protocol::{EventId, GameId};
use wuzi_ui::{Medallist, Person, RankRow, Rounds};

use super::{
    faces,
    models::{rebuilt, updated},
};
use crate::window::words::{self, dotted, when};

const PODIUM_PLACES: usize = 5;

pub(in crate::window) fn tournament(view: &View, id: EventId) -> Option<&TournamentView> {
    view.tournaments.iter().find(|tournament| tournament.id == id).map(AsRef::as_ref)
}

pub(in crate::window) fn ladder(view: &View, id: EventId) -> Option<&LadderView> {
    view.ladders.iter().find(|ladder| ladder.id == id).map(AsRef::as_ref)
}

/// The tournament that a game is played in.
pub(in crate::window) fn tournament_of(
    view: &View,
    game: GameId,
) -> Option<(&TournamentView, LegId)> {
    view.tournaments.iter().find_map(|tournament| Some((&**tournament, tournament.leg_of(game)?.0)))
}

/// The ladder whose ratings the hall shows.
pub(in crate::window) fn own_ladder(view: &View) -> Option<&LadderView> {
    view.ladders.iter().map(AsRef::as_ref).find(|ladder| is_member(ladder))
}

pub(in crate::window) fn is_member(ladder: &LadderView) -> bool {
    matches!(ladder.membership, Membership::Member | Membership::Host)
}

/// A founder who has left still hosts it.
pub(in crate::window) fn can_join(ladder: &LadderView) -> bool {
    matches!(ladder.membership, Membership::None | Membership::Left | Membership::Host)
}

pub(in crate::window) fn legs(tournament: &TournamentView) -> impl Iterator<Item = &LegView> {
    tournament.rounds.iter().flat_map(|round| &round.encounters).flat_map(|met| &met.legs)
}

/// The first round that is not over, or else the last, counted from 0.
pub(in crate::window) fn open_round(tournament: &TournamentView) -> usize {
    let mut rounds = tournament.rounds.iter();
    let open = rounds.position(|round| round.encounters.iter().any(|met| !met.is_over));
    open.unwrap_or(tournament.rounds.len().saturating_sub(1))
}

pub(in crate::window) fn entrant(tournament: &TournamentView, entrant: usize) -> Person {
    let Some(key) = tournament.entrants.get(entrant).map(|entrant| entrant.key) else {
        return Person::default();
    };
    Person { key: key.to_string().into(), ..faces::keyless(&tournament.label(entrant), key.0[31]) }
}

pub(in crate::window) fn rounds(tournament: &TournamentView) -> Rounds {
    let is_counted = !tournament.stage.is_over()
        && !tournament.plan.is_league()
        && !tournament.rounds.is_empty();
    let count = tournament.rounds_planned.filter(|_| is_counted).unwrap_or_default();
    Rounds { count: count as i32, current: tournament.current_round() as i32 }
}

/// How many players there are, and how many games in play.
pub(in crate::window) fn bustle(tournament: &TournamentView) -> String {
    let counts = |is_withdrawn: bool| !is_withdrawn || tournament.stage == Stage::Closed;
    let players = tournament.entrants.iter().filter(|entrant| counts(entrant.is_withdrawn)).count();
    let games = legs(tournament).filter(|leg| leg.state == LegState::Playing).count();
    dotted([
        words::player_count(players),
        when(
            games > 0 && !tournament.stage.is_over(),
            tr!("{n} game in play" | "{n} games in play" % games),
        ),
    ])
}

/// Before the start nobody has a rank, and who has left is not listed.
pub(in crate::window) fn standings(tournament: &TournamentView) -> Vec<&Standing> {
    let mut standings: Vec<_> = tournament.standings.iter().collect();
    if tournament.rounds.is_empty() {
        standings.retain(|standing| !tournament.entrants[standing.entrant].is_withdrawn);
        standings.sort_by_key(|standing| standing.entrant);
    }
    standings
}

/// The rows of those standings, in place of `old`.
pub(in crate::window) fn rank_rows(
    old: ModelRc<RankRow>,
    tournament: &TournamentView,
    standings: &[&Standing],
) -> ModelRc<RankRow> {
    let has_started = !tournament.rounds.is_empty();
    rebuilt(old, standings, |old, standing| {
        let (listed, person) =
            (&tournament.entrants[standing.entrant], entrant(tournament, standing.entrant));
        let values = standing.tie_breaks.iter().map(|tie_break| tie_break.value);
        let figures = [standing.points].into_iter().chain(values).filter(|_| has_started);
        let is_out = listed.is_withdrawn || (standing.is_eliminated && !tournament.stage.is_over());
        let remark = match () {
            () if listed.is_withdrawn => tr!("withdrawn"),
            () if is_out => tr!("knocked out"),
            () if !listed.is_present && !tournament.stage.is_over() => tr!("away"),
            () => when(listed.is_bot, tr!("Computer")),
        };
        RankRow {
            spoken: match has_started {
                true => {
                    tr!("{}, place {}, points: {}", person.name, standing.rank, standing.points)
                }
                false => tr!("{}, entered", person.name),
            }
            .into(),
            rank: when(has_started, standing.rank.to_string()).into(),
            remark: remark.into(),
            figures: updated(old.figures, figures.map(|value| slint::format!("{value}"))),
            is_own: tournament.own.entrant == Some(standing.entrant),
            is_faded: is_out,
            person,
        }
    })
}

/// Nobody, until it is closed. Those who share a rank stand on it all or none, unless it is the first.
pub(in crate::window) fn podium(tournament: &TournamentView) -> impl Iterator<Item = Medallist> {
    let unplaced = tournament.standings.get(PODIUM_PLACES).map_or(4, |next| next.rank.clamp(2, 4));
    let best = tournament.standings.iter().take(PODIUM_PLACES);
    let best =
        best.filter(move |standing| tournament.stage == Stage::Closed && standing.rank < unplaced);
    best.map(|standing| Medallist {
        person: entrant(tournament, standing.entrant),
        rank: standing.rank as i32,
        score: SharedString::from(words::points(standing.points)),
    })
}
