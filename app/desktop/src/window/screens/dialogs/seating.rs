//! Pairing a round by hand, by exchanging players in the computed one.

use std::collections::BTreeSet;

use slint::ComponentHandle;
use tr::tr;
use wuzi_client::{
    TournamentCommand, Update,
    tournament::{Direction, Proposal, TournamentView},
};
use wuzi_protocol::EventId;
use wuzi_ui::{Chair, MainWindow, SeatingUi};

use crate::window::{
    action::{Action, Dialog},
    common::{
        adapter::{Adapter, Context, Link},
        events,
        models::updated,
    },
    words::{self, when},
};

#[derive(Default)]
pub(in crate::window::screens) struct Seating {
    /// The tournament, and how many rounds it had when the dialog opened.
    round: Option<(EventId, usize)>,
    /// The entrants two by two, then those with a bye.
    chairs: Vec<usize>,
    boards: usize,
    chosen: Option<usize>,
    complaint: String,
}

pub(in crate::window::screens) fn connect(window: &MainWindow, link: &Link<Seating>) {
    let ui = window.global::<SeatingUi>();
    ui.on_picked(link.call_with(|seating, _, index: i32| {
        let index = usize::try_from(index).ok().filter(|&index| index < seating.chairs.len());
        match (seating.chosen.take(), index) {
            (Some(first), Some(second)) => seating.chairs.swap(first, second),
            _ => seating.chosen = index,
        }
        seating.complaint.clear();
    }));
    ui.on_confirmed(link.call(|seating, cx| {
        let (seated, byes) = seating.chairs.split_at(2 * seating.boards);
        let proposal = Proposal { encounters: seated.as_chunks().0.into(), byes: byes.into() };
        seating.direct(cx, Direction::PairByHand(proposal));
    }));
}

fn have_met(tournament: &TournamentView, [one, other]: [usize; 2]) -> bool {
    let mut encounters = tournament.rounds.iter().flat_map(|round| &round.encounters);
    encounters.any(|met| met.players == [one, other] || met.players == [other, one])
}

/// The chairs of the computed round, and how many boards it has.
fn computed(tournament: &TournamentView) -> (Vec<usize>, usize) {
    if let Some(Proposal { encounters, byes }) =
        tournament.desk.as_ref().and_then(|desk| desk.proposal.as_ref())
    {
        return ([encounters.as_flattened(), byes].concat(), encounters.len());
    }
    // No round is left without a repeat, so the director starts from the standings.
    let ranked = tournament.standings.iter().map(|standing| standing.entrant);
    let chairs: Vec<_> =
        ranked.filter(|&entrant| !tournament.entrants[entrant].is_withdrawn).collect();
    let boards = chairs.len() / 2;
    (chairs, boards)
}

impl Seating {
    fn direct(&self, cx: &Context, direction: Direction) {
        if let Some((id, _)) = self.round {
            cx.send(TournamentCommand::Direct(id, direction));
        }
    }

    fn chair(&self, tournament: &TournamentView, place: usize) -> Chair {
        let (entrant, is_bye) = (self.chairs[place], place >= 2 * self.boards);
        let standing = tournament.standings.iter().find(|standing| standing.entrant == entrant);
        let is_second = !is_bye && place % 2 == 1;
        let had_bye = || tournament.rounds.iter().any(|round| round.byes.contains(&entrant));
        let remark = match is_second {
            true => when(have_met(tournament, [self.chairs[place - 1], entrant]), tr!("have met")),
            false => when(is_bye && had_bye(), tr!("second bye")),
        };
        Chair {
            name: tournament.label(entrant).into(),
            points: standing.map(|standing| standing.points).unwrap_or_default().to_string().into(),
            line: (if is_bye { place - self.boards } else { place / 2 }) as i32,
            is_second,
            is_bye,
            remark: remark.into(),
        }
    }
}

impl Adapter for Seating {
    fn enter(&mut self, cx: &Context) {
        *self = Self::default();
        let Some(Dialog::Seating(id)) = cx.dialog else { return };
        let Some(tournament) = events::tournament(&cx.view, id) else { return };
        self.round = Some((id, tournament.rounds.len()));
        (self.chairs, self.boards) = computed(tournament);
        self.direct(cx, Direction::Hold(true));
    }

    fn show(&mut self, cx: &Context) {
        let tournament = self.round.and_then(|(id, rounds)| {
            events::tournament(&cx.view, id)
                .filter(|tournament| tournament.rounds.len() == rounds && tournament.desk.is_some())
        });
        // The dialog stays until the round is there, so that a refusal loses no work.
        let Some(tournament) = tournament else { return cx.send(Action::Close) };
        let (chairs, boards) = computed(tournament);
        if BTreeSet::from_iter(&chairs) != BTreeSet::from_iter(&self.chairs) {
            let complaint = tr!("Somebody has come or gone, so the round was drawn again.");
            *self = Self { round: self.round, chairs, boards, chosen: None, complaint };
        }
        let (ui, places) = (cx.ui::<SeatingUi>(), 0..self.chairs.len());
        ui.set_title(tr!("Pair round {} by hand", tournament.rounds.len() + 1).into());
        ui.set_chairs(updated(ui.get_chairs(), places.map(|place| self.chair(tournament, place))));
        ui.set_chosen(self.chosen.map_or(-1, |chosen| chosen as i32));
        ui.set_complaint(self.complaint.as_str().into());
    }

    fn leave(&mut self, cx: &Context) {
        self.direct(cx, Direction::Hold(false));
    }

    fn hear(&mut self, _: &Context, update: &Update) {
        if let Update::TournamentRefused(refused) = update {
            self.complaint = words::refused(*refused);
        }
    }
}
