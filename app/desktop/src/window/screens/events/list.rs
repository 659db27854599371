//! The tournaments and ladders that this player keeps, and those in the hall.

use slint::{ComponentHandle, SharedString};
use tr::tr;
use wuzi_client::{
    LadderCommand, TournamentCommand, Update, View,
    ladder::LadderView,
    tournament::{Stage, TournamentView},
};
use wuzi_ui::{EventRow, EventsUi, MainWindow, Tone};

use crate::window::{
    action::{Action, Dialog, FileTask, Form, Screen},
    common::{
        adapter::{Adapter, Context, Link},
        events,
        models::updated,
    },
    navigation::event_page,
    words::{self, dotted, when},
};

#[derive(Default)]
pub(in crate::window::screens) struct EventList;

pub(in crate::window::screens) fn connect(window: &MainWindow, link: &Link<EventList>) {
    let ui = window.global::<EventsUi>();
    ui.on_chose_tournament(link.send(Dialog::Plan(None)));
    ui.on_chose_file(link.send(Action::Choose(FileTask::OpenEvent)));
    ui.on_chose_ladder(link.call(|_, cx| cx.send(new_ladder())));
    ui.on_opened(link.call_with(|_, cx, id: SharedString| {
        id.parse()
            .into_iter()
            .flat_map(|id| event_page(&cx.view, id))
            .for_each(|page| cx.send(page));
    }));
    ui.on_joined(link.call_with(|_, cx, id: SharedString| {
        let Some(page) = id.parse().ok().and_then(|id| event_page(&cx.view, id)) else { return };
        match page {
            Screen::Ladder(id) => cx.send(LadderCommand::Join(id)),
            Screen::Tournament(id) => cx.send(TournamentCommand::Enter(id)),
            _ => {}
        }
        cx.send(page);
    }));
}

fn new_ladder() -> Form {
    Form {
        title: tr!("New ladder"),
        detail: tr!(
            "Colleagues join with one click. From then on their games with each other count, and nobody needs to be in charge."
        ),
        alternatives: Vec::new(),
        chosen: Some(0),
        field: tr!("Title"),
        confirm: tr!("Create"),
        submit: Box::new(|_, _, text| {
            let title = text.parse().map_err(words::bad_text)?;
            Ok(LadderCommand::Create { title, plays: true, admits_bots: false }.into())
        }),
    }
}

fn tournament_row(tournament: &TournamentView) -> EventRow {
    let winner = tournament.standings.first().filter(|_| tournament.stage == Stage::Closed);
    EventRow {
        id: tournament.id.to_string().into(),
        title: tournament.plan.title.to_string().into(),
        detail: dotted([
            words::format(tournament.plan.format),
            events::bustle(tournament),
            match winner {
                Some(_) => words::winners(tournament),
                None => tr!("directed by {}", tournament.director.name),
            },
            words::date(tournament.date),
        ])
        .into(),
        badge: words::stage(tournament).into(),
        tone: match tournament.stage {
            Stage::Entering => Tone::Good,
            Stage::Playing | Stage::Between => Tone::Warning,
            Stage::Closed | Stage::Cancelled => Tone::Plain,
        },
        can_join: tournament.own.can_enter && tournament.desk.is_none(),
    }
}

fn ladder_row(view: &View, ladder: &LadderView) -> EventRow {
    let is_member = events::is_member(ladder);
    let rating = ladder.row_of(view.key).filter(|_| is_member).map(words::ladder_rating);
    EventRow {
        id: ladder.id.to_string().into(),
        title: ladder.title.to_string().into(),
        detail: dotted([
            words::ladder_size(ladder),
            when(!is_member, tr!("founded by {}", ladder.founder.1)),
        ])
        .into(),
        badge: rating.unwrap_or_default().into(),
        tone: if is_member { Tone::Good } else { Tone::Plain },
        can_join: events::can_join(ladder),
    }
}

impl Adapter for EventList {
    fn show(&mut self, cx: &Context) {
        let (ui, view) = (cx.ui::<EventsUi>(), &*cx.view);
        if cx.replaced(|view| &view.tournaments) {
            let rows = view.tournaments.iter().map(|tournament| tournament_row(tournament));
            ui.set_tournaments(updated(ui.get_tournaments(), rows));
        }
        if cx.replaced(|view| &view.ladders) {
            let rows = view.ladders.iter().map(|ladder| ladder_row(view, ladder));
            ui.set_ladders(updated(ui.get_ladders(), rows));
        }
    }

    fn hear(&mut self, cx: &Context, update: &Update) {
        match update {
            Update::EventCreated(id) | Update::EventOpened(Ok(id)) => {
                cx.send(Action::Await(*id));
            }
            Update::EventOpened(Err(error)) => cx.toast(words::event_file_error(error)),
            Update::TournamentRefused(refused)
                if !matches!(cx.dialog, Some(Dialog::Seating(_))) =>
            {
                cx.toast(words::refused(*refused))
            }
            Update::LadderRefused(refused) => cx.toast(words::ladder_refused(*refused)),
            _ => {}
        }
    }
}
