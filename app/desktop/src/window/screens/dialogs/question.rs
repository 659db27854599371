//! A question that must be answered before something that cannot be undone.

use slint::ComponentHandle;
use tr::tr;
use wuzi_client::View;
use wuzi_guests::GuestsView;
use wuzi_ui::{MainWindow, QuestionUi, Tone};

use crate::window::{
    action::{Action, Dialog, Prompt},
    common::{
        adapter::{Adapter, Context, Link},
        faces,
    },
    navigation::is_playing,
};

#[derive(Default)]
pub(in crate::window::screens) struct Question;

/// Nothing, if quitting holds nobody up.
pub(in crate::window) fn quit_question(view: &View, guests: &GuestsView) -> Option<Dialog> {
    let ask = |title, detail, stay| {
        let prompt = Prompt::new(Tone::Plain, title).detail(detail);
        prompt.answer(tr!("Quit"), Action::Quit).answer(stay, Action::Close).likely()
    };
    if guests.playing() > 0 {
        let detail = tr!(
            "They play through this computer. Their games resume when you start Wuzi again, but their clocks go on."
        );
        return Some(Dialog::Question(ask(
            tr!("Quit while guests are playing?"),
            detail,
            tr!("Stay"),
        )));
    }
    if let Some(table) = view.tables.iter().find(|table| is_playing(table)) {
        let detail = tr!(
            "The game resumes when you start Wuzi again, but your clock goes on and your opponent may claim the win."
        );
        let question = ask(tr!("Quit during a game?"), detail, tr!("Keep playing"));
        return Some(Dialog::GameQuestion(table.game.id, question));
    }
    let is_directing = view.tournaments.iter().any(|tournament| {
        let is_running = !tournament.stage.is_over() && !tournament.rounds.is_empty();
        tournament.desk.is_some() && is_running && !tournament.plan.is_league()
    });
    let detail = tr!(
        "Games go on, but nobody is paired again until you are back. You could hand it over first."
    );
    is_directing.then(|| {
        Dialog::Question(ask(tr!("Quit while you direct a tournament?"), detail, tr!("Stay")))
    })
}

fn asked(cx: &Context) -> Option<&Prompt> {
    match &cx.dialog {
        Some(Dialog::Question(prompt) | Dialog::GameQuestion(_, prompt)) => Some(prompt),
        _ => None,
    }
}

pub(in crate::window::screens) fn connect(window: &MainWindow, link: &Link<Question>) {
    window.global::<QuestionUi>().on_answered(link.call_with(|_, cx, answer| {
        cx.send(Action::Close);
        cx.send_all(faces::meaning(asked(cx), answer));
    }));
}

impl Adapter for Question {
    fn show(&mut self, cx: &Context) {
        let ui = cx.ui::<QuestionUi>();
        ui.set_question(faces::notice(ui.get_question(), asked(cx)));
    }
}
