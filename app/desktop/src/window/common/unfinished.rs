//! The games that can be gone back to.

use slint::SharedString;
use tr::tr;
use wuzi_client::{LocalCommand, View};
use wuzi_protocol::{GameId, Time};
use wuzi_rules::Game;
use wuzi_ui::Sketch;

use super::{adapter::Context, faces};
use crate::window::{action::Screen, words};

#[derive(Clone, Copy)]
pub(in crate::window) enum Handle {
    Signed(GameId),
    Local(Time),
}

pub(in crate::window) struct Unfinished<'a> {
    pub(in crate::window) handle: Handle,
    pub(in crate::window) game: &'a Game,
    pub(in crate::window) title: String,
    pub(in crate::window) detail: String,
}

/// Network games first, then the others from the newest.
pub(in crate::window) fn all(view: &View) -> impl Iterator<Item = Unfinished<'_>> {
    let signed = view.tables.iter().map(|table| &table.game).filter(|game| !game.is_final);
    let signed = signed.filter_map(|game| {
        let opponent = &game.header.players[game.seat?.other()];
        Some(Unfinished {
            handle: Handle::Signed(game.id),
            game: &game.position.game,
            title: tr!("Against {}", opponent.name),
            detail: game
                .outcome
                .map_or_else(|| tr!("In progress"), |end| words::reason(end.reason)),
        })
    });
    signed.chain(view.unfinished.iter().map(|local| Unfinished {
        handle: Handle::Local(local.started()),
        game: local.game(),
        title: local.computer().map_or_else(
            || tr!("Two at this screen"),
            |computer| words::opponent(&computer.opponent),
        ),
        detail: words::dotted([
            words::move_count(local.game().moves().len()),
            words::date(local.started().0 / 1000),
        ]),
    }))
}

impl Unfinished<'_> {
    pub(in crate::window) fn id(&self) -> SharedString {
        match self.handle {
            Handle::Signed(game) => slint::format!("{game}"),
            Handle::Local(started) => slint::format!("{}", started.0),
        }
    }

    pub(in crate::window) fn sketch(&self) -> Sketch {
        faces::sketch(self.game.board(), self.game.moves().last().and_then(|last| last.point()))
    }

    pub(in crate::window) fn resume(&self, cx: &Context) {
        match self.handle {
            Handle::Signed(game) => cx.send(Screen::Signed(game)),
            Handle::Local(started) => {
                cx.send(LocalCommand::Resume(started));
                cx.send(Screen::Local);
            }
        }
    }
}
