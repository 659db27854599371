//! The list of the player's games.

mod catalogue;

use catalogue::{Catalogue, Filter};
use slint::{ComponentHandle, SharedString};
use tr::tr;
use wuzi_client::{ArchiveCommand, GameRef, Source, Tally};
use wuzi_ui::{GamesUi, MainWindow};

use crate::window::{
    action::{Action, Dialog, FileTask},
    common::{
        adapter::{Adapter, Context, Link},
        entry::{Entry, Fortune},
        models::{nth, place_of, updated},
    },
    words::{self, dotted, when},
};

/// Enough to fill the tallest window.
const ROWS_AT_ONCE: usize = 28;
const RIVALS_SHOWN: usize = 3;
/// In the order of the screen's options.
const FILTERS: [Filter; 8] = [
    Filter::All,
    Filter::Ended(Fortune::Won),
    Filter::Ended(Fortune::Lost),
    Filter::Ended(Fortune::Drawn),
    Filter::Certified,
    Filter::From(Source::Local),
    Filter::From(Source::Analysis),
    Filter::From(Source::Import),
];

#[derive(Default)]
pub(super) struct Games {
    catalogue: Catalogue,
    filter: Filter,
    /// The first of the rows that are in view.
    first_row: usize,
}

pub(super) fn connect(window: &MainWindow, link: &Link<Games>) {
    let ui = window.global::<GamesUi>();
    let with_game = |action: fn(GameRef) -> Option<Action>| {
        link.call_with(move |games, cx, id: SharedString| {
            let game = games.in_view().find(|entry| entry.id() == id).map(Entry::game);
            game.and_then(action).into_iter().for_each(|action| cx.send(action));
        })
    };
    ui.on_replayed(with_game(|game| Some(ArchiveCommand::Open(game).into())));
    ui.on_deleted(with_game(|game| Some(ArchiveCommand::Delete(game).into())));
    ui.on_saved_log(with_game(|game| match game {
        GameRef::Signed(game) => Some(Action::Choose(FileTask::SaveLog(game))),
        GameRef::Unsigned(_) => None,
    }));
    ui.on_opened(link.send(Dialog::Open(None)));
    ui.on_imported(link.send(Action::Choose(FileTask::ImportGames)));
    ui.on_searched(link.call(|games, _| games.first_row = 0));
    ui.on_filtered(link.call_with(|games, _, index| {
        (games.filter, games.first_row) = (nth(&FILTERS, index).copied().unwrap_or_default(), 0);
    }));
    ui.on_scrolled(
        link.call_with(|games, _, row: i32| games.first_row = row.try_into().unwrap_or(0)),
    );
}

impl Games {
    fn in_view(&self) -> impl Iterator<Item = Entry<'_>> {
        self.catalogue.entries(self.first_row).take(ROWS_AT_ONCE)
    }
}

impl Adapter for Games {
    fn enter(&mut self, cx: &Context) {
        self.first_row = 0;
        cx.send(ArchiveCommand::Load);
    }

    fn show(&mut self, cx: &Context) {
        let (ui, view) = (cx.ui::<GamesUi>(), &*cx.view);
        let query = ui.get_query();
        self.catalogue.update(view, &query, self.filter);
        let (count, totals) = (self.catalogue.len(), self.catalogue.totals);
        let totals = when(
            totals != Tally::default(),
            tr!("{} won, {} drawn, {} lost", totals.wins, totals.draws, totals.losses),
        );
        ui.set_totals(dotted([tr!("{n} game" | "{n} games" % count), totals]).into());
        let rivals = self.catalogue.rivals.iter().take(RIVALS_SHOWN);
        let rivals: Vec<_> =
            rivals.map(|(name, tally)| tr!("{}: {}", name, words::tally(*tally))).collect();
        ui.set_rivals(rivals.join("      ").into());
        ui.set_filter(place_of(&FILTERS, &self.filter));
        ui.set_can_import(view.archive.importing.is_none());
        let vacancy = if view.archive.volumes.is_none() || !view.is_finished_listed {
            tr!("Loading…")
        } else if self.filter != Filter::All || !query.is_empty() {
            tr!("No game matches.")
        } else {
            tr!("Games that you play, analyse or import are kept here.")
        };
        ui.set_vacancy(vacancy.into());
        ui.set_row_count(count as i32);
        ui.set_first_row(self.first_row as i32);
        ui.set_rows(updated(
            ui.get_rows(),
            self.in_view().map(|entry| entry.row(&view.settings.name)),
        ));
    }
}
