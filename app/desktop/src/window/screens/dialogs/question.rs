//! A question that must be answered before something that cannot be undone.

use slint::ComponentHandle;
use tr::tr;
use wuzi_ui::{MainWindow, QuestionUi, Tone};

use crate::window::{
    action::{Action, Dialog, Prompt},
    common::{
        adapter::{Adapter, Context, Link},
        faces,
    },
};

#[derive(Default)]
pub(in crate::window::screens) struct Question;

pub(in crate::window) fn quit_question() -> Prompt {
    Prompt::new(Tone::Plain, tr!("Quit during a game?"))
        .detail(tr!("The game resumes when you start Wuzi again, but your clock goes on and your opponent may claim the win."))
        .answer(tr!("Quit"), Action::Quit)
        .answer(tr!("Keep playing"), Action::Close)
        .likely()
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
