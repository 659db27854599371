//! Another player: the score against them, their key, and silencing them.

use slint::ComponentHandle;
use tr::tr;
use wuzi_client::{Setting, Tally};
use wuzi_ui::{MainWindow, PersonUi};

use crate::window::{
    action::Dialog,
    common::{
        adapter::{Adapter, Context, Link},
        faces,
    },
    words,
};

#[derive(Default)]
pub(in crate::window::screens) struct Person;

pub(in crate::window::screens) fn connect(window: &MainWindow, link: &Link<Person>) {
    let ui = window.global::<PersonUi>();
    ui.on_toggled_mute(link.call(|_, cx| {
        if let Some(Dialog::Person(key, name)) = &cx.dialog {
            cx.send(Setting::Muted(
                *key,
                (!cx.view.settings.muted.contains_key(key)).then(|| name.clone()),
            ));
        }
    }));
    ui.on_toggled_block(link.call(|_, cx| {
        if let Some(Dialog::Person(key, name)) = &cx.dialog {
            cx.send(Setting::Blocked(
                *key,
                (!cx.view.settings.blocked.contains_key(key)).then(|| name.clone()),
            ));
        }
    }));
}

impl Adapter for Person {
    fn show(&mut self, cx: &Context) {
        let Some(Dialog::Person(key, name)) = &cx.dialog else { return };
        let (ui, view) = (cx.ui::<PersonUi>(), &*cx.view);
        let mut tally = Tally::default();
        view.finished
            .iter()
            .filter(|game| game.opponent == *key)
            .for_each(|game| tally.add(game.outcome, game.seat));
        ui.set_tally(
            if tally == Tally::default() { tr!("No games yet") } else { words::tally(tally) }
                .into(),
        );
        ui.set_person(faces::person(view, *key, name));
        ui.set_has_new_key(view.neighbour(*key).is_some_and(|neighbour| neighbour.has_new_key));
        ui.set_is_muted(view.settings.muted.contains_key(key));
        ui.set_is_blocked(view.settings.blocked.contains_key(key));
    }
}
