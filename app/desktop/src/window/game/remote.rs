//! A signed game: played or watched.

use tr::tr;
use wuzi_client::{GameView, View, now};
use wuzi_protocol::{Act, Command, OfferKind, Path, RunningClock, TableView, log::Proposal};
use wuzi_rules::{Move, Seat, TimeControl};
use wuzi_ui::{ChatLine, SeatCard, Tone};

use super::{Chat, Diagram, Scene, caption, remote_banners, review_button, seat_card};
use crate::window::{
    blocks::{Button, button},
    intent::{Dialog, Intent, Page},
    state::{State, is_playing},
    words::{self, dotted, when},
};

pub(super) fn scene(state: &State, table: &GameView) -> Scene {
    let view = &*state.view;
    let (game, board) = (&table.game, &table.game.position.game);
    // While catching up, the player's clock stands at what they had spent.
    let standing = table
        .catching_up
        .filter(|_| game.is_my_turn())
        .map(|wait| RunningClock { seat: game.position.writer(), since: now().before(wait.spent) });
    let clock = standing.or(game.clock);
    let can_move = game.is_my_turn() && table.catching_up.is_none();
    let card = |seat: Seat| {
        let (player, (status, tone)) = (&game.header.players[seat], status(table, seat));
        let name = view.label(player.key, &player.name);
        let about = button("…", Dialog::Person(player.key, player.name.clone()))
            .spoken(tr!("More about {}", name));
        let card = SeatCard {
            name: name.into(),
            status: dotted([when(player.is_bot, tr!("Computer")), status]).into(),
            tone,
            ..seat_card(board, seat, game.position.clocks, clock)
        };
        (card, (player.key != view.key).then_some(about))
    };
    let is_online = game.header.pairing().is_some();
    let back: Intent = match game.seat {
        _ if is_playing(table) => Dialog::LeaveGame(game.id).into(),
        Some(_) if is_online => Page::Online.into(),
        _ => Page::Home.into(),
    };
    let lower = game.seat.unwrap_or(Seat::Second);
    let is_counting = game.header.terms.clock != TimeControl::None
        || game.absence.is_some()
        || table.catching_up.is_some();
    Scene {
        diagram: Diagram::of_game(board, state.refused),
        can_place: can_move && board.choices().is_empty(),
        back: button(tr!("‹ Back"), back).spoken(tr!("Back")),
        terms: caption(
            board,
            if is_online { words::online_terms } else { words::terms }(&game.header.terms),
        ),
        seats: [lower.other(), lower].map(card),
        actions: match game.seat {
            _ if game.is_final => vec![review_button(state)],
            seat => seat.map(|seat| actions(game, seat, can_move)).unwrap_or_default(),
        },
        chat: Some(chat(view, game)),
        panel: Vec::new(),
        banners: remote_banners::live(view, table),
        ticks_from: (game.is_running && is_counting)
            .then(now)
            .or(remote_banners::stall_warning_at(game)),
    }
}

fn status(table: &GameView, seat: Seat) -> (String, Tone) {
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

fn actions(game: &TableView, seat: Seat, can_move: bool) -> Vec<Button> {
    let act = |label: String, act| button(label, Command::Act(game.id, act));
    let offer = |label, kind| act(label, Act::Offer(kind)).enabled(game.offers.made.is_none());
    let plies = game.position.game.plies_to_undo(seat);
    let can_undo = game.position.allows(Proposal::Takeback { plies }).is_ok();
    vec![
        offer(tr!("Undo"), OfferKind::Takeback)
            .spoken(tr!("Ask for a takeback"))
            .shortcut('z')
            .enabled(can_undo && game.offers.made.is_none()),
        act(tr!("Pass"), Act::Play(Move::Pass))
            .enabled(can_move && game.position.game.check(Move::Pass).is_ok()),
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
