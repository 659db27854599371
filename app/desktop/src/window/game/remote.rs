//! A signed game: played, watched, or opened from the archive.

use tr::tr;
use wuzi_client::{Table, View};
use wuzi_protocol::{Act, Command, OfferKind, Path, TableView, log::Proposal};
use wuzi_rules::{Move, Seat, TimeControl};
use wuzi_ui::{ChatLine, SeatCard, Tone};

use super::{Chat, Scene, remote_banners, seat_card};
use crate::window::{
    blocks::{Button, button},
    intent::{Dialog, Intent, Page},
    state::is_playing,
    words::{self, dotted, when},
};

pub(super) fn finished_scene<'a>(view: &View, table: &'a TableView) -> Scene<'a> {
    let lower = table.seat.unwrap_or(Seat::Second);
    let card = |seat: Seat| {
        let player = &table.header.players[seat];
        let card = seat_card(&table.position.game, seat, table.position.clocks, table.clock);
        (SeatCard { name: view.label(player.key, &player.name).into(), ..card }, None)
    };
    Scene {
        game: &table.position.game,
        can_place: false,
        back: button(tr!("‹ Back"), Page::Home).spoken(tr!("Back")),
        terms: if table.header.pairing().is_some() {
            words::online_terms(&table.header.terms)
        } else {
            words::terms(&table.header.terms)
        },
        seats: [lower.other(), lower].map(card),
        actions: Vec::new(),
        chat: None,
        banners: remote_banners::result(table, None).into_iter().collect(),
        is_ticking: false,
    }
}

pub(super) fn scene<'a>(view: &View, table: &'a Table) -> Scene<'a> {
    let game = &table.game;
    let mut scene = finished_scene(view, game);
    let lower = game.seat.unwrap_or(Seat::Second);
    for ((card, more), seat) in scene.seats.iter_mut().zip([lower.other(), lower]) {
        let (status, tone) = status(table, seat);
        (card.status, card.tone) = (status.into(), tone);
        let player = &game.header.players[seat];
        let about = Dialog::Person(player.key, player.name.clone());
        *more = (player.key != view.key)
            .then(|| button("…", about).spoken(tr!("More about {}", card.name)));
    }
    if game.seat.is_some() && game.header.pairing().is_some() {
        scene.back.intent = Page::Online.into();
    }
    if is_playing(table) {
        scene.back.intent = Dialog::LeaveGame(game.id).into();
    }
    Scene {
        can_place: game.is_my_turn(),
        actions: game
            .seat
            .filter(|_| !game.is_final)
            .map(|seat| actions(game, seat))
            .unwrap_or_default(),
        chat: Some(chat(view, game)),
        banners: remote_banners::live(view, table),
        is_ticking: game.is_running
            && (game.header.terms.clock != TimeControl::None || game.absence.is_some()),
        ..scene
    }
}

fn status(table: &Table, seat: Seat) -> (String, Tone) {
    let game = &table.game;
    let is_to_move = game.is_running && game.position.writer() == seat;
    if game.seat == Some(seat) {
        let turn = when(is_to_move, tr!("Your move"));
        return (
            dotted([turn, words::record(table.series)]),
            if is_to_move { Tone::Good } else { Tone::Plain },
        );
    }
    let Some(link) = game.links[seat] else {
        return if game.is_running {
            (tr!("Reconnecting…"), Tone::Bad)
        } else {
            (tr!("Not connected"), Tone::Plain)
        };
    };
    let path = if link.path == Path::Direct { tr!("Direct") } else { tr!("Relayed") };
    let round_trip = link
        .round_trip
        .filter(|_| game.is_running)
        .map(|time| tr!("{} ms", time.as_millis().max(1)));
    (dotted([when(is_to_move, tr!("To move")), path, round_trip.unwrap_or_default()]), Tone::Plain)
}

fn actions(game: &TableView, seat: Seat) -> Vec<Button> {
    let act = |label: String, act| button(label, Command::Act(game.id, act));
    let offer = |label, kind| act(label, Act::Offer(kind)).enabled(game.offers.made.is_none());
    let plies = game.position.game.plies_to_undo(seat);
    let can_undo = game.position.allows(Proposal::Takeback { plies }).is_ok();
    vec![
        offer(tr!("Undo"), OfferKind::Takeback)
            .spoken(tr!("Ask for a takeback"))
            .enabled(can_undo && game.offers.made.is_none()),
        act(tr!("Pass"), Act::Play(Move::Pass))
            .enabled(game.is_my_turn() && game.header.terms.setup.passing),
        offer(tr!("Draw"), OfferKind::Draw).spoken(tr!("Offer a draw")),
        offer(tr!("Restart"), OfferKind::Restart)
            .spoken(tr!("Ask for a restart"))
            .enabled(game.position.allows(Proposal::Restart).is_ok() && game.offers.made.is_none()),
        button(tr!("Resign"), Dialog::Resign),
    ]
}

fn chat(view: &View, game: &TableView) -> Chat {
    let names: Vec<&str> = game.spectators.iter().map(|name| name.as_str()).collect();
    let audience = if game.seat.is_none() && !game.is_final {
        tr!("The players see your chat after the game.")
    } else {
        when(!names.is_empty(), tr!("{} watching: {}", names.len(), names.join(", ")))
    };
    let lines = game.chat.iter().map(|line| {
        let label = view.label(line.author, &line.name);
        let name = if line.by_spectator { format!("({label})") } else { label };
        let about = if line.author == view.key {
            Intent::CloseDialog
        } else {
            Dialog::Person(line.author, line.name.clone()).into()
        };
        (ChatLine { name: name.into(), text: (*line.text).into(), ..ChatLine::default() }, about)
    });
    let phrases = [tr!("Hello"), tr!("Nice move"), tr!("Good game"), tr!("Thanks")];
    let phrases = phrases
        .into_iter()
        .filter_map(|text| Some(button(&text, Command::Say(game.id, text.parse().ok()?))));
    Chat { audience, lines: lines.collect(), phrases: phrases.collect() }
}
