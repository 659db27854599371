//! The games in progress in the hall: a few on home, all on their own page, and a tournament's on its.

use std::time::Duration;

use slint::{ComponentHandle, Model, SharedString};
use tr::tr;
use wuzi_client::View;
use wuzi_protocol::{Command as NodeCommand, LiveGame};
use wuzi_ui::{LiveRow, LiveUi, MainWindow, Sketch};

use crate::window::{
    action::Screen,
    common::{
        adapter::{Adapter, Context, Link},
        events, faces, live,
        models::{held, updated},
    },
    words::{self, when},
};

const ON_HOME: usize = 6;

#[derive(Default)]
pub(super) struct Live {
    /// The boards then hold their places.
    is_pointed_at: bool,
}

pub(super) fn connect(window: &MainWindow, link: &Link<Live>) {
    let ui = window.global::<LiveUi>();
    ui.on_watched(link.call_with(|_, cx, id: SharedString| {
        find(&cx.view, &id).into_iter().for_each(|game| cx.send(NodeCommand::Watch(game.host)));
    }));
    ui.on_pointed_at(link.call_with(|live, cx, is_pointed_at| {
        live.is_pointed_at = is_pointed_at;
        live.show_boards(cx);
    }));
}

fn find<'a>(view: &'a View, id: &str) -> Option<&'a LiveGame> {
    let id = id.parse().ok()?;
    view.live.iter().find(|game| game.id == id)
}

fn row(view: &View, game: &LiveGame) -> LiveRow {
    let [black, white] = game.players.each_ref().map(|(key, name)| view.label(*key, name).into());
    let empty =
        || Sketch { lines: game.terms.setup.size.get().into(), stones: SharedString::new() };
    LiveRow {
        id: game.id.to_string().into(),
        sketch: game
            .board
            .as_ref()
            .map_or_else(empty, |live| faces::sketch(&live.board, live.last)),
        black,
        white,
        terms: words::terms(&game.terms).into(),
        remark: when(game.board.is_none(), tr!("Click to see the board")).into(),
        is_over: false,
    }
}

impl Live {
    fn show_boards(&self, cx: &Context) {
        let (ui, view) = (cx.ui::<LiveUi>(), &*cx.view);
        let belongs = |game: &&LiveGame| match cx.screen {
            Screen::Tournament(id) => {
                events::tournament(view, id).is_some_and(|it| it.leg_of(game.id).is_some())
            }
            _ => true,
        };
        let most = if cx.screen == Screen::Home { ON_HOME } else { usize::MAX };
        let shown = view.live.iter().filter(belongs).take(most);
        let mut rows: Vec<_> = shown.map(|game| row(view, game)).collect();
        if self.is_pointed_at {
            let gone = |old: LiveRow| match find(view, &old.id) {
                Some(game) => row(view, game),
                None => LiveRow { remark: tr!("The game is over.").into(), is_over: true, ..old },
            };
            rows = held(ui.get_games().iter(), rows, |row| &row.id, gone);
        }
        ui.set_games(updated(ui.get_games(), rows));
        ui.set_count(view.live.len() as i32);
    }
}

impl Adapter for Live {
    fn enter(&mut self, _: &Context) {
        self.is_pointed_at = false;
    }

    fn show(&mut self, cx: &Context) {
        if cx.replaced(|view| &view.live) || cx.replaced(|view| &view.tournaments) {
            self.show_boards(cx);
        }
    }

    fn tick(&mut self, cx: &Context) -> Option<Duration> {
        let ui = cx.ui::<LiveUi>();
        let clocks: Vec<_> = ui
            .get_games()
            .iter()
            .map(|row| {
                live::read_clocks(find(&cx.view, &row.id).and_then(|game| game.board.as_ref()))
            })
            .collect();
        let is_running = clocks.iter().any(|clocks| clocks.black >= 0);
        ui.set_clocks(updated(ui.get_clocks(), clocks));
        is_running.then(live::until_next_second)
    }
}
