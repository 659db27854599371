//! Home: the ways to play, the people nearby, the player's own games and the hall's chat.

mod event;

use std::cmp::Reverse;

use slint::{ComponentHandle, Model, SharedString};
use tr::tr;
use wuzi_client::{
    ArchiveCommand, Command, LocalCommand, Mismatch, Neighbour, Setting, Source, View,
};
use wuzi_protocol::{Command as NodeCommand, Status, Terms};
use wuzi_rules::{Opening, Setup, TimeControl};
use wuzi_ui::{Approach, ChatLine, HomeUi, MainWindow, PlayerRow, Presence, Unfinished};

use crate::window::{
    action::{Dialog, Screen, TermsFor},
    common::{
        adapter::{Adapter, Context, Link},
        chat,
        entry::Entry,
        events, faces,
        models::{held, updated},
        unfinished,
    },
    words::{self, dotted, when},
};

const LAST_GAMES: usize = 8;
const CHAT_LINES: usize = 100;

#[derive(Default)]
pub(super) struct Home {
    /// The list of players then holds its order.
    is_pointed_at: bool,
}

pub(super) fn connect(window: &MainWindow, link: &Link<Home>) {
    let ui = window.global::<HomeUi>();
    ui.on_sought(link.send(NodeCommand::Seek(Terms::default())));
    ui.on_chose_computer(link.send(Dialog::Terms(TermsFor::Computer)));
    ui.on_chose_terms(link.send(Dialog::Terms(TermsFor::Challenges)));
    ui.on_chose_room(link.send(Dialog::Terms(TermsFor::Room)));
    ui.on_invited(link.send(Dialog::Join));
    ui.on_invited_phone(link.send(Dialog::Guests));
    ui.on_checked_network(link.send(Dialog::Checkup));
    ui.on_listed_unfinished(link.send(Dialog::Unfinished));
    ui.on_chose_two_players(link.call(|_, cx| {
        let last = cx.view.local.as_ref().filter(|local| local.computer().is_none());
        let (setup, clock) = last.map_or((Setup::default(), TimeControl::None), |last| {
            (last.game().setup(), last.clock())
        });
        cx.send(LocalCommand::New(setup, clock));
        cx.send(Screen::Local);
    }));
    ui.on_toggled_swap2(link.call(|_, cx| {
        let mut terms = cx.view.settings.terms;
        terms.setup.opening =
            if terms.setup.opening == Opening::Swap2 { Opening::Free } else { Opening::Swap2 };
        cx.send(Setting::Terms(terms));
        if terms.setup.opening == Opening::Swap2 {
            cx.toast(tr!(
                "Swap2: one player sets out three stones, and the other chooses a colour."
            ));
        }
    }));
    ui.on_followed_event(
        link.call(|_, cx| cx.send_all(event::featured(&cx.view).unwrap_or_default().1)),
    );
    ui.on_chose_ladder(link.call(|_, cx| {
        let ladder = events::own_ladder(&cx.view).or(cx.view.ladders.first().map(AsRef::as_ref));
        ladder.into_iter().for_each(|ladder| cx.send(Screen::Ladder(ladder.id)))
    }));
    ui.on_toggled_hall(link.call(|_, cx| cx.send(Setting::Invisible(!cx.view.settings.invisible))));
    ui.on_renamed(link.call(|_, cx| {
        cx.view
            .alternative_to(&cx.view.settings.name)
            .into_iter()
            .for_each(|name| cx.send(Setting::Name(name)));
    }));
    ui.on_approached(link.call_with(|_, cx, key| approach(cx, &key)));
    ui.on_asked_about(link.call_with(|_, cx, key| ask_about(cx, &key)));
    ui.on_pointed_at(link.call_with(|home, cx, is_pointed_at| {
        home.is_pointed_at = is_pointed_at;
        home.show_players(cx);
    }));
    ui.on_replayed(link.call_with(|_, cx, id: SharedString| {
        let game = last_games(&cx.view).into_iter().find(|entry| entry.id() == id);
        game.into_iter().for_each(|entry| cx.send(ArchiveCommand::Open(entry.game())));
    }));
    ui.on_continued(
        link.call(|_, cx| unfinished::all(&cx.view).take(1).for_each(|game| game.resume(cx))),
    );
    ui.on_said(link.call_with(|_, cx, text: SharedString| {
        chat::say(cx, &text, cx.view.hall_chat.pause, |line| Command::SayInHall(line).into())
    }));
}

fn approach(cx: &Context, key: &SharedString) {
    let Some(neighbour) = key.parse().ok().and_then(|key| cx.view.neighbour(key)) else { return };
    match &neighbour.status {
        Ok(Status::Free | Status::Watching(_)) => cx.send(Command::Challenge(neighbour.key)),
        Ok(Status::Seeking(terms)) => cx.send(NodeCommand::Seek(*terms)),
        Ok(Status::Hosting { .. }) => cx.send(NodeCommand::JoinRoom(neighbour.key)),
        Ok(Status::Playing(_)) => cx.send(NodeCommand::Watch(neighbour.key)),
        Err(_) => {}
    }
}

fn ask_about(cx: &Context, key: &SharedString) {
    let Some(key) = key.parse().ok().filter(|key| *key != cx.view.key) else { return };
    let listed = cx.view.neighbour(key).map(|neighbour| &neighbour.name);
    let spoke = || Some(&cx.view.hall_chat.lines.iter().rfind(|line| line.author == key)?.name);
    listed.or_else(spoke).into_iter().for_each(|name| cx.send(Dialog::Person(key, name.clone())));
}

impl Home {
    fn show_players(&self, cx: &Context) {
        let (ui, view) = (cx.ui::<HomeUi>(), &*cx.view);
        let mut rows: Vec<_> =
            view.nearby.iter().map(|neighbour| player_row(view, neighbour)).collect();
        rows.sort_by_key(|row| !matches!(row.approach, Approach::Challenge | Approach::Join));
        if self.is_pointed_at {
            let gone = |row| PlayerRow {
                status: tr!("Has left").into(),
                presence: Presence::Busy,
                is_enabled: false,
                ..row
            };
            rows = held(ui.get_players().iter(), rows, |row| &row.person.key, gone);
        }
        ui.set_players(updated(ui.get_players(), rows));
        let alternative = view.alternative_to(&view.settings.name);
        ui.set_alternative(alternative.map(|name| name.as_str().into()).unwrap_or_default());
        ui.set_player_count(view.nearby.len() as i32);
        ui.set_headcount(
            match view.nearby.len() {
                _ if view.settings.invisible => tr!("Invisible"),
                0 => tr!("Nobody else on this network yet"),
                count => tr!("{n} person on this network" | "{n} people on this network" % count),
            }
            .into(),
        );
    }
}

impl Adapter for Home {
    fn enter(&mut self, cx: &Context) {
        self.is_pointed_at = false;
        cx.send(ArchiveCommand::Load);
    }

    fn show(&mut self, cx: &Context) {
        let (ui, view) = (cx.ui::<HomeUi>(), &*cx.view);
        let has_new_settings = cx.changed(|view| &view.settings);
        if has_new_settings {
            let terms = &view.settings.terms;
            ui.set_is_in_hall(!view.settings.invisible);
            ui.set_quick_terms(
                dotted([words::terms(&Terms::default()), tr!("anyone nearby")]).into(),
            );
            ui.set_terms(
                dotted([words::terms(terms), words::colours(cx.preferences.colours)]).into(),
            );
            ui.set_is_swap2(terms.setup.opening == Opening::Swap2);
        }
        let has_new_ladders = cx.replaced(|view| &view.ladders);
        if has_new_ladders || cx.replaced(|view| &view.tournaments) {
            ui.set_event(event::featured(view).unwrap_or_default().0);
            ui.set_has_ladder(!view.ladders.is_empty());
        }
        if has_new_settings
            || has_new_ladders
            || cx.replaced(|view| &view.nearby)
            || cx.changed(|view| &view.hall.requests)
            || cx.changed(|view| &view.hall.asking)
        {
            self.show_players(cx);
        }
        if cx.replaced(|view| &view.finished)
            || archive_changed(cx)
            || cx.changed(|view| &view.is_finished_listed)
        {
            let rows = last_games(view).into_iter().map(|entry| entry.row(&view.settings.name));
            ui.set_last_games(updated(ui.get_last_games(), rows));
            ui.set_is_loading(!view.is_finished_listed || view.archive.volumes.is_none());
        }
        if cx.replaced(|view| &view.hall_chat.lines) {
            ui.set_chat(updated(ui.get_chat(), chat_lines(view)));
        }
        ui.set_guest_count(if cx.guests.is_on { cx.guests.connected() as i32 } else { -1 });
        ui.set_can_undelete(view.can_undelete_local);
        ui.set_unfinished_count(unfinished::all(view).count() as i32);
        if let Some(latest) = unfinished::all(view).next() {
            let (sketch, stone) = (latest.sketch(), faces::stone(latest.game.colour_to_move()));
            ui.set_unfinished(Unfinished {
                sketch,
                stone,
                title: latest.title.into(),
                detail: latest.detail.into(),
            });
        }
    }
}

fn archive_changed(cx: &Context) -> bool {
    let address = |view: &View| view.archive.volumes.as_ref().map(std::sync::Arc::as_ptr);
    cx.shown.as_ref().is_none_or(|shown| address(shown) != address(&cx.view))
        || cx.changed(|view| &view.archive.deleted)
}

/// The finished games that were played here or over a network, newest first.
fn last_games(view: &View) -> Vec<Entry<'_>> {
    let is_kept = |entry: &Entry| !view.archive.deleted.contains(&entry.game());
    let signed = view.finished.iter().rev().map(Entry::Signed).filter(is_kept).take(LAST_GAMES);
    let volumes = view.archive.volumes.iter().flat_map(|volumes| volumes.iter());
    let local = volumes.filter(|volume| volume.source == Source::Local).flat_map(|volume| {
        volume
            .games
            .iter()
            .filter(|game| game.result.is_some())
            .map(|game| Entry::Unsigned(volume, game))
    });
    let mut games: Vec<_> = signed.chain(local.filter(is_kept)).collect();
    games.sort_by_key(|entry| Reverse(entry.date()));
    games.truncate(LAST_GAMES);
    games
}

fn chat_lines(view: &View) -> impl Iterator<Item = ChatLine> {
    let lines = &view.hall_chat.lines;
    lines[lines.len().saturating_sub(CHAT_LINES)..].iter().filter_map(|line| {
        Some(ChatLine {
            text: line.text.as_deref()?.into(),
            author: faces::person(view, line.author, &line.name),
            aside: words::date(line.date.0 / 1000).into(),
        })
    })
}

fn player_row(view: &View, neighbour: &Neighbour) -> PlayerRow {
    let (status, presence, approach) = match &neighbour.status {
        Ok(Status::Free) => (tr!("Free"), Presence::Free, Approach::Challenge),
        Ok(Status::Watching(_)) => (tr!("Watching a game"), Presence::Free, Approach::Challenge),
        Ok(Status::Seeking(terms)) => {
            (dotted([tr!("Wants a game"), words::terms(terms)]), Presence::Eager, Approach::Join)
        }
        Ok(Status::Hosting { room, terms, host_seat }) => {
            let status = [
                tr!("Room {}", room),
                words::terms(terms),
                words::part(terms, Some(host_seat.other())),
            ];
            (dotted(status), Presence::Eager, Approach::Join)
        }
        Ok(Status::Playing(Some(game))) => (
            tr!("Playing {}", view.label(game.opponent, &game.opponent_name)),
            Presence::Busy,
            if game.opponent == view.key { Approach::None } else { Approach::Watch },
        ),
        Ok(Status::Playing(None)) => {
            (tr!("Playing a private game"), Presence::Busy, Approach::None)
        }
        Err(Mismatch::TheyNeedUpdate) => {
            (tr!("Needs an update to play with you"), Presence::Doubtful, Approach::None)
        }
        Err(Mismatch::WeNeedUpdate) => (
            tr!("Has a newer Wuzi: you need an update to play them"),
            Presence::Doubtful,
            Approach::None,
        ),
    };
    let status = dotted([
        when(neighbour.has_new_key, tr!("New key: may not be the player you know")),
        status,
        when(neighbour.is_bot, tr!("Computer")),
        neighbour.host.as_ref().map(|host| tr!("guest of {}", host)).unwrap_or_default(),
        words::tally(neighbour.record),
    ]);
    let rated = events::own_ladder(view).and_then(|ladder| ladder.row_of(neighbour.key));
    let mut arrangements = view.hall.asking.iter().chain(&view.hall.requests);
    PlayerRow {
        person: faces::person(view, neighbour.key, &neighbour.name),
        status: status.into(),
        rating: rated.map(words::ladder_rating).unwrap_or_default().into(),
        presence: if neighbour.has_new_key { Presence::Doubtful } else { presence },
        approach,
        is_enabled: arrangements.all(|(peer, _)| *peer != neighbour.key),
    }
}
