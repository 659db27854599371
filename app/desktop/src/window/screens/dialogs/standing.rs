//! Why an entrant stands where they do.

use slint::ComponentHandle;
use tr::tr;
use wuzi_client::{
    TournamentCommand,
    tournament::{Direction, Share, Standing, TieBreakScore, TournamentView},
};
use wuzi_ui::{MainWindow, Reckoning, StandingUi};

use crate::window::{
    action::{Dialog, Form},
    common::{
        adapter::{Adapter, Context, Link},
        events, forms,
        models::updated,
    },
    words::{self, dotted, when},
};

#[derive(Default)]
pub(in crate::window::screens) struct Explanation;

pub(in crate::window::screens) fn connect(window: &MainWindow, link: &Link<Explanation>) {
    window.global::<StandingUi>().on_withdrew(link.call(|_, cx| {
        let Some((tournament, &Standing { entrant, .. })) = asked(cx) else { return };
        let id = tournament.id;
        cx.send(Form {
            title: tr!("Withdraw {}?", tournament.label(entrant)),
            detail: tr!("They keep their results and are not paired again. Everyone is shown this as your word."),
            alternatives: Vec::new(),
            chosen: Some(0),
            field: tr!("Reason"),
            confirm: tr!("Yes, withdraw"),
            submit: Box::new(move |_, _, text| {
                let direction = Direction::Withdraw(entrant, forms::reason(text)?);
                Ok(TournamentCommand::Direct(id, direction).into())
            }),
        });
    }));
}

fn asked(cx: &Context) -> Option<(&TournamentView, &Standing)> {
    let Some(Dialog::Standing(id, entrant)) = cx.dialog else { return None };
    let tournament = events::tournament(&cx.view, id)?;
    Some((tournament, tournament.standings.iter().find(|standing| standing.entrant == entrant)?))
}

fn reckoning(tournament: &TournamentView, standing: &Standing, score: &TieBreakScore) -> Reckoning {
    let term = |share: &Share| {
        let source = match share.opponent {
            Some(opponent) => tournament.label(opponent),
            None => tr!("round {}, not played", share.round),
        };
        match share.is_cut {
            true => tr!("{} ({}: left out)", share.value, source),
            false => format!("{} ({source})", share.value),
        }
    };
    Reckoning {
        name: words::tie_break(score.kind).into(),
        value: score.value.to_string().into(),
        meaning: words::tie_break_meaning(score.kind).into(),
        sum: score.shares.iter().map(term).collect::<Vec<_>>().join(" + ").into(),
        is_deciding: standing.decided_by == Some(score.kind),
    }
}

/// Who else has these points, and what came of that.
fn tie(tournament: &TournamentView, standing: &Standing) -> String {
    let is_level =
        |other: &&Standing| other.points == standing.points && other.entrant != standing.entrant;
    let others = tournament.standings.iter().filter(is_level).count();
    if others == 0 || standing.tie_breaks.is_empty() {
        return String::new();
    }
    words::sentences([
        tr!("{n} other player has the same points."
            | "{n} other players have the same points." % others),
        match standing.decided_by {
            Some(_) => tr!("The first of these figures that differs decides."),
            None => tr!("No tie-break separates them, so the place is shared."),
        },
    ])
}

impl Adapter for Explanation {
    fn show(&mut self, cx: &Context) {
        let Some((tournament, standing)) = asked(cx) else { return };
        let (ui, has_started) = (cx.ui::<StandingUi>(), !tournament.rounds.is_empty());
        let entrant = &tournament.entrants[standing.entrant];
        ui.set_person(events::entrant(tournament, standing.entrant));
        ui.set_place(match has_started {
            true => tr!("Place {} with {}", standing.rank, words::points(standing.points)).into(),
            false => tr!("Has entered").into(),
        });
        let record =
            tr!("{} won, {} drawn, {} lost", standing.wins, standing.draws, standing.losses);
        let remarks = [
            when(entrant.is_late, tr!("entered late")),
            when(entrant.is_withdrawn, tr!("withdrawn")),
        ];
        ui.set_record(dotted([record].into_iter().chain(remarks)).into());
        ui.set_tie(when(has_started, tie(tournament, standing)).into());
        let scores = standing.tie_breaks.iter().filter(|_| has_started);
        let reckonings = scores.map(|score| reckoning(tournament, standing, score));
        ui.set_reckonings(updated(ui.get_reckonings(), reckonings));
        ui.set_can_withdraw(
            tournament.desk.is_some() && !tournament.stage.is_over() && !entrant.is_withdrawn,
        );
    }
}
