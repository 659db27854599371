//! The list of unfinished games.

use slint::{ComponentHandle, SharedString};
use wuzi_client::LocalCommand;
use wuzi_ui::{MainWindow, UnfinishedRow, UnfinishedUi};

use crate::window::common::{
    adapter::{Adapter, Context, Link},
    models::updated,
    unfinished::{self, Handle},
};

#[derive(Default)]
pub(in crate::window::screens) struct Unfinished;

pub(in crate::window::screens) fn connect(window: &MainWindow, link: &Link<Unfinished>) {
    let ui = window.global::<UnfinishedUi>();
    ui.on_continued(link.call_with(|_, cx, id: SharedString| {
        unfinished::all(&cx.view).filter(|game| game.id() == id).for_each(|game| game.resume(cx));
    }));
    ui.on_deleted(link.call_with(|_, cx, id: SharedString| {
        if let Some(Handle::Local(started)) =
            unfinished::all(&cx.view).find(|game| game.id() == id).map(|game| game.handle)
        {
            cx.send(LocalCommand::Delete(started));
        }
    }));
    ui.on_undeleted(link.send(LocalCommand::Undelete));
}

impl Adapter for Unfinished {
    fn show(&mut self, cx: &Context) {
        let rows = unfinished::all(&cx.view).map(|game| UnfinishedRow {
            id: game.id(),
            sketch: game.sketch(),
            can_delete: matches!(game.handle, Handle::Local(_)),
            title: game.title.into(),
            detail: game.detail.into(),
        });
        let ui = cx.ui::<UnfinishedUi>();
        ui.set_games(updated(ui.get_games(), rows));
        ui.set_can_undelete(cx.view.can_undelete_local);
    }
}
