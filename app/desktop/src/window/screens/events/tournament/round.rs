//! One round: who sits where, and how each game stands.

use slint::SharedString;
use tr::tr;
use wuzi_client::{
    TournamentCommand, View,
    tournament::{Alarm, EncounterView, LegState, LegView, Source, TournamentView},
};
use wuzi_protocol::{Command as NodeCommand, Status};
use wuzi_ui::{LegRow, Stone, Tone, TournamentUi, Viewing};

use crate::window::{
    action::Screen,
    common::{
        adapter::Context,
        events,
        models::{rebuilt, updated},
    },
    navigation::signed_game,
    words::{self, when},
};

/// An arena has no rounds to turn, so its newest encounters are listed.
const ARENA_ENCOUNTERS: usize = 40;

pub(super) fn find<'a>(tournament: &'a TournamentView, game: &str) -> Option<&'a LegView> {
    tournament.leg(tournament.leg_of(game.parse().ok()?)?.0)
}

pub(super) fn view(cx: &Context, tournament: &TournamentView, game: &str) {
    let Some(leg) = find(tournament, game) else { return };
    match leg.state {
        LegState::Playing if signed_game(&cx.view, leg.game).is_some() => {
            cx.send(Screen::Signed(leg.game))
        }
        LegState::Playing => {
            let live = cx.view.live.iter().find(|live| live.id == leg.game);
            let host = live.map_or(tournament.entrants[leg.seats[0]].key, |live| live.host);
            cx.send(NodeCommand::Watch(host));
        }
        _ => cx.send(TournamentCommand::OpenGame(tournament.id, leg.game)),
    }
}

fn status(tournament: &TournamentView, leg: &LegView) -> (String, Tone) {
    match leg.state {
        LegState::Over { by, .. }
            if by != Source::Log && tournament.alarms.contains(&Alarm::LogDisagrees(leg.id)) =>
        {
            (tr!("Overruled"), Tone::Bad)
        }
        LegState::Over { by, .. } => match by {
            Source::Log => (when(leg.is_playoff, tr!("play-off")), Tone::Plain),
            Source::Provisional => (tr!("Provisional"), Tone::Plain),
            Source::Forfeit => (tr!("Forfeit"), Tone::Warning),
            Source::Correction => (tr!("Corrected"), Tone::Warning),
            Source::RealBoard => (tr!("Real board"), Tone::Warning),
        },
        _ if tournament.stage.is_over() => (tr!("Not played"), Tone::Plain),
        LegState::Later => (tr!("Next"), Tone::Plain),
        LegState::Waiting { ready: [false, false] } => (tr!("To be played"), Tone::Plain),
        LegState::Waiting { ready: [true, true] } => (tr!("Starting…"), Tone::Good),
        LegState::Waiting { ready: [is_first_ready, _] } => {
            let awaited = &tournament.entrants[leg.seats[usize::from(is_first_ready)]];
            (tr!("Awaits {}", awaited.name), Tone::Plain)
        }
        LegState::Playing => (tr!("In play"), Tone::Good),
        LegState::Undecided => (tr!("To be decided"), Tone::Bad),
    }
}

/// Both games of an encounter list its players in one order, and the stones change places.
fn row(
    view: &View,
    tournament: &TournamentView,
    met: &EncounterView,
    leg: &LegView,
    old: LegRow,
) -> LegRow {
    let black = if let LegState::Over { black, .. } = leg.state { black } else { leg.seats[0] };
    let [first_stone, second_stone] =
        met.players.map(|player| if player == black { Stone::Black } else { Stone::White });
    let scores = met.players.map(|player| match leg.state {
        LegState::Over { winner: Some(winner), .. } if winner == player => "1",
        LegState::Over { winner: Some(_), .. } | LegState::Over { by: Source::Forfeit, .. } => "0",
        LegState::Over { .. } => "½",
        _ => "",
    });
    let is_own = tournament.own.entrant.is_some_and(|own| met.players.contains(&own));
    let can_watch = !leg.terms.private && !matches!(view.hall.status, Status::Playing(_));
    let board =
        if tournament.plan.is_arena() { "·".into() } else { (leg.id.board + 1).to_string() };
    let ([first, second], (status, tone)) =
        (met.players.map(|player| tournament.label(player).into()), status(tournament, leg));
    LegRow {
        id: leg.game.to_string().into(),
        board: when(leg.id.leg == 0, board).into(),
        first,
        second,
        first_stone,
        second_stone,
        scores: updated(old.scores, scores.map(SharedString::from)),
        status: status.into(),
        tone,
        viewing: match leg.state {
            LegState::Playing if is_own || can_watch => Viewing::Watch,
            LegState::Over { by: Source::Log | Source::Provisional, .. } => Viewing::Replay,
            LegState::Over { .. }
                if leg.replays == 0 && tournament.alarms.contains(&Alarm::LogDisagrees(leg.id)) =>
            {
                Viewing::Replay
            }
            _ => Viewing::None,
        },
        is_own,
    }
}

enum Listed<'a> {
    Leg(&'a EncounterView, &'a LegView),
    Bye(usize),
}

pub(super) fn show(cx: &Context, tournament: &TournamentView, turned_to: Option<usize>) {
    let (ui, rounds) = (cx.ui::<TournamentUi>(), &tournament.rounds);
    let number =
        turned_to.filter(|&round| round < rounds.len()).unwrap_or(events::open_round(tournament));
    let round = rounds.get(number);
    let encounters: Vec<_> = match tournament.plan.is_arena() {
        true => {
            rounds.iter().rev().flat_map(|round| &round.encounters).take(ARENA_ENCOUNTERS).collect()
        }
        false => round.iter().flat_map(|round| &round.encounters).collect(),
    };
    let legs = encounters.iter().flat_map(|met| met.legs.iter().map(|leg| Listed::Leg(met, leg)));
    let byes = round.iter().flat_map(|round| &round.byes).map(|&entrant| Listed::Bye(entrant));
    ui.set_legs(rebuilt(ui.get_legs(), legs.chain(byes), |old, listed| match listed {
        Listed::Leg(met, leg) => row(&cx.view, tournament, met, leg, old),
        Listed::Bye(entrant) => LegRow {
            board: "–".into(),
            first: tournament.label(entrant).into(),
            scores: updated(old.scores, [tournament.plan.legs.to_string().into()]),
            status: tr!("Bye").into(),
            is_own: tournament.own.entrant == Some(entrant),
            ..LegRow::default()
        },
    }));
    let is_turned = !tournament.plan.is_arena() && round.is_some();
    ui.set_round_title(
        if is_turned { words::round(tournament, number) } else { tr!("Pairings") }.into(),
    );
    let is_by_hand = is_turned && round.is_some_and(|round| round.is_by_hand);
    ui.set_round_remark(when(is_by_hand, tr!("Paired by hand")).into());
    ui.set_has_earlier_round(is_turned && number > 0);
    ui.set_has_later_round(is_turned && number + 1 < rounds.len());
}
