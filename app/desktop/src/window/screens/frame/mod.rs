//! What is there on every screen: the rail, the notices, and the client's passing words.

mod event_notices;
mod notices;

use std::time::Duration;

use slint::ComponentHandle;
use tr::tr;
use wuzi_client::{Command, OnlineCommand, Update};
use wuzi_protocol::Status;
use wuzi_ui::{FrameUi, MainWindow, NoticesUi, ScreenKind};

use crate::window::{
    action::{Action, Dialog, Prompt, Screen},
    common::{
        adapter::{Adapter, Context, Link},
        faces,
    },
    words,
};

#[derive(Default)]
pub(super) struct Frame {
    notices: Vec<Prompt>,
    /// The first of them, with a way to the rest.
    foremost: Option<Prompt>,
    /// What the client was last told about fetching live boards.
    follows_live: Option<bool>,
}

pub(super) fn connect(window: &MainWindow, link: &Link<Frame>) {
    let ui = window.global::<FrameUi>();
    ui.on_went(link.call_with(|_, cx, kind| {
        cx.send(match kind {
            ScreenKind::Home | ScreenKind::Game => Screen::Home,
            ScreenKind::Live => Screen::Live,
            ScreenKind::Events | ScreenKind::Tournament | ScreenKind::Ladder => Screen::Events,
            ScreenKind::Train | ScreenKind::Drill => Screen::Train,
            ScreenKind::Games => Screen::Games,
            ScreenKind::Study => Screen::Study,
            ScreenKind::Online => Screen::Online,
            ScreenKind::Settings => Screen::Settings,
        });
    }));
    ui.on_closed(link.send(Action::Close));
    ui.on_helped(link.send(Dialog::Shortcuts));
    ui.on_opened(link.send(Dialog::Open(None)));
    ui.on_muted(link.call(|_, cx| {
        cx.prefer(|preferences| preferences.sounds ^= true);
        cx.toast(if cx.preferences.sounds {
            tr!("Sounds are off.")
        } else {
            tr!("Sounds are on.")
        });
    }));
    ui.on_answered(link.call_with(|frame, cx, answer| {
        cx.send_all(faces::meaning(frame.foremost.as_ref(), answer))
    }));
    window.global::<NoticesUi>().on_answered(
        link.call_with(|frame, cx, answer| {
            cx.send_all(faces::meaning_among(&frame.notices, &answer))
        }),
    );
}

impl Frame {
    fn show_notices(&mut self, cx: &Context) {
        self.notices = notices::all(cx);
        self.foremost = self.notices.first().cloned().map(|mut first| {
            let more = self.notices.len() - 1;
            if more > 0 {
                first = first
                    .answer(format!("+{more}"), Dialog::Notices)
                    .spoken(tr!("{} more waiting", more));
                // At the left, it moves no other answer.
                first.answers.rotate_right(1);
            }
            first
        });
        let ui = cx.ui::<FrameUi>();
        ui.set_notice(faces::notice(ui.get_notice(), self.foremost.as_ref()));
        if let Some(Dialog::Notices) = cx.dialog {
            let ui = cx.ui::<NoticesUi>();
            ui.set_notices(faces::notices(ui.get_notices(), &self.notices));
            if self.notices.is_empty() {
                cx.send(Action::Close);
            }
        }
    }
}

impl Adapter for Frame {
    fn enter(&mut self, cx: &Context) {
        cx.send(OnlineCommand::Connect);
        self.follows_live = None;
    }

    fn show(&mut self, cx: &Context) {
        let shows_boards = matches!(cx.screen, Screen::Home | Screen::Live | Screen::Tournament(_))
            || cx.projected.is_some();
        if self.follows_live.replace(shows_boards) != Some(shows_boards) {
            cx.send(Command::FollowLive(shows_boards));
        }
        let (ui, view) = (cx.ui::<FrameUi>(), &*cx.view);
        if cx.changed(|view| &view.settings) || cx.replaced(|view| &view.nearby) {
            ui.set_title(format!("Wuzi – {}", view.settings.name).into());
            ui.set_me(faces::person(view, view.key, &view.settings.name));
            ui.set_is_in_hall(!view.settings.invisible);
        }
        let mut games = view.tables.iter().map(|table| &table.game);
        ui.set_is_awaited(
            games.any(|game| game.is_my_turn() && cx.screen != Screen::Signed(game.id)),
        );
        ui.set_has_event_news(
            event_notices::calls(cx).chain(event_notices::for_director(cx)).next().is_some(),
        );
        self.show_notices(cx);
    }

    fn tick(&mut self, cx: &Context) -> Option<Duration> {
        let is_searching =
            matches!(cx.view.hall.status, Status::Seeking(_)) || cx.view.online.search.is_some();
        is_searching.then(|| {
            self.show_notices(cx);
            Duration::from_millis(250)
        })
    }

    fn hear(&mut self, cx: &Context, update: &Update) {
        cx.toast(match update {
            Update::Notice(notice) => words::notice(notice),
            Update::Denied(denied) => words::denied(*denied),
            Update::Imported(report) => words::import_report(report),
            Update::Saved(file) => tr!("Saved as {}", file.display()),
            Update::OnlineFailed(error) if error.is_news() => words::api_error(error).0,
            _ => return,
        });
    }
}
