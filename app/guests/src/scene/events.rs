//! Tournaments and ladders, as an entrant or a member follows them.

use serde_json::{Value, json};
use wuzi_client::{
    View,
    ladder::{LadderView, Membership},
    tournament::{
        Alarm, Awaited, EncounterView, Format, LegState, Participation, Plan, Source, Stage,
        TournamentView,
    },
};
use wuzi_protocol::EventId;

use super::with;

/// Those that are over are listed only for someone who played in them.
pub(super) fn tournaments(view: &View) -> Value {
    let shown = view.tournaments.iter().filter(|it| it.is_kept || !it.stage.is_over());
    shown.map(|it| tournament(it)).collect()
}

pub(super) fn ladders(view: &View) -> Value {
    view.ladders.iter().map(|it| ladder(it)).collect()
}

pub(super) fn plan(id: EventId, plan: &Plan) -> Value {
    let (format, rounds) = match plan.format {
        Format::Swiss { rounds } => ("swiss", Some(rounds)),
        Format::RoundRobin { is_league: true, .. } => ("league", None),
        Format::RoundRobin { .. } => ("round_robin", None),
        Format::Knockout => ("knockout", None),
        Format::Arena { .. } => ("arena", None),
    };
    let title = plan.title.to_string();
    json!({ "id": id, "title": title, "format": format, "rounds": rounds, "terms": plan.terms })
}

fn tournament(event: &TournamentView) -> Value {
    let own = &event.own;
    let calls = own.calls.iter().map(|call| {
        json!({
            "leg": call.leg,
            "opponent": entrant(event, call.opponent),
            "seat": call.seat,
            "is_ready": call.is_ready,
            "is_opponent_ready": call.is_opponent_ready,
            "is_opponent_present": call.is_opponent_present,
        })
    });
    let standings = event.standings.iter().map(|row| {
        let is_withdrawn = event.entrants.get(row.entrant).is_some_and(|it| it.is_withdrawn);
        // The first tie-break, and a later one if that decided.
        let shown = row.tie_breaks.iter().enumerate();
        let shown = shown.filter(|(at, it)| *at == 0 || row.decided_by == Some(it.kind));
        let scores = json!({
            "rank": (event.stage != Stage::Entering).then_some(row.rank),
            "first": row.points.to_string(),
            "second": shown.map(|(_, it)| it.value.to_string()).collect::<Vec<_>>().join(" / "),
            "is_out": row.is_eliminated || is_withdrawn,
        });
        with(entrant(event, row.entrant), scores)
    });
    let round = event.current_round().checked_sub(1).and_then(|round| event.rounds.get(round));
    let boards = round.iter().flat_map(|round| &round.encounters).map(|it| encounter(event, it));
    let legs = event.rounds.iter().flat_map(|round| &round.encounters).flat_map(|it| &it.legs);
    let own_legs = legs.filter(|leg| own.entrant.is_some_and(|own| leg.seats.contains(&own)));
    let countdown = event.countdown.map(|countdown| {
        let to = match countdown.to {
            Awaited::NextRound => "round",
            Awaited::NoShow => "no_show",
            Awaited::ArenaEnd | Awaited::Close => "end",
        };
        json!({ "until": countdown.until, "to": to })
    });
    let progress = json!({
        "stage": match event.stage {
            Stage::Entering => "entering",
            Stage::Playing => "playing",
            Stage::Between => "between",
            Stage::Closed => "closed",
            Stage::Cancelled => "cancelled",
        },
        "round": event.current_round(),
        "director": event.director.name.as_str(),
        "is_director_present": event.is_director_present,
        "is_paused": event.is_paused,
        "is_forked": event.alarms.iter().any(|alarm| matches!(alarm, Alarm::Forked { .. })),
        "countdown": countdown,
        "entry": match own.entry {
            Participation::None => "none",
            Participation::Applied => "applied",
            Participation::Refused => "refused",
            Participation::Entered => "entered",
            Participation::Withdrawn => "withdrawn",
        },
        "can_enter": own.can_enter,
        "has_bye": own.has_bye,
        "calls": calls.collect::<Value>(),
        "standings": standings.collect::<Value>(),
        "boards": boards.collect::<Value>(),
        "own_games": own_legs.map(|leg| leg.game).collect::<Vec<_>>(),
    });
    // Until the start, the entrants so far say nothing of how many rounds there will be.
    let rounds =
        (event.stage != Stage::Entering).then(|| json!({ "rounds": event.rounds_planned }));
    with(with(plan(event.id, &event.plan), progress), rounds.unwrap_or_default())
}

fn encounter(event: &TournamentView, met: &EncounterView) -> Value {
    let is_decided = |state| matches!(state, LegState::Over { by, .. } if !matches!(by, Source::Log | Source::Provisional));
    json!({
        "players": met.players.map(|player| entrant(event, player)),
        "score": met.score.map(|points| points.to_string()),
        "is_over": met.is_over,
        "is_directors_word": met.legs.iter().any(|leg| is_decided(leg.state)),
    })
}

fn entrant(event: &TournamentView, entrant: usize) -> Value {
    let key = event.entrants.get(entrant).map(|it| it.key.to_string());
    json!({ "key": key.unwrap_or_default(), "name": event.label(entrant) })
}

fn ladder(ladder: &LadderView) -> Value {
    let standings = ladder.rows.iter().map(|row| {
        json!({
            "key": row.key,
            "name": ladder.label(row.key),
            "rank": row.rank,
            "first": format!("{}{}", row.rating, if row.is_provisional { "?" } else { "" }),
            "second": row.games.to_string(),
        })
    });
    json!({
        "id": ladder.id,
        "title": ladder.title.to_string(),
        "membership": match ladder.membership {
            Membership::None | Membership::Left | Membership::Host => "none",
            Membership::Joining => "joining",
            Membership::Member => "member",
            Membership::Excluded => "excluded",
        },
        "members": ladder.members,
        "standings": standings.collect::<Value>(),
    })
}
