//! A signed game: played or watched.

use tr::tr;
use wuzi_client::{GameView, OnlineCommand, View, now};
use wuzi_protocol::{
    Act, Command, OfferKind, Path, Purpose, RunningClock, TableView, log::Proposal,
};
use wuzi_rules::{Colour, Move, Seat};
use wuzi_ui::{ChatLine, GameKind, GameResult, Person, Rematch, SeatFace, Tone, Tools};

use super::{
    scene::{self, Control, Scene},
    signed_prompts,
};
use crate::window::{
    action::{Action, Dialog, Prompt, Screen},
    common::{adapter::Context, chat, events, faces, members},
    navigation::{awaits_online_rematch, is_playing, signed_game},
    words::{self, dotted, when},
};

fn on_screen(cx: &Context) -> Option<&TableView> {
    let Screen::Signed(game) = cx.screen else { return None };
    Some(&signed_game(&cx.view, game)?.game)
}

fn is_online(game: &TableView) -> bool {
    game.header.pairing().is_some()
}

pub(super) fn scene<'a>(cx: &Context, table: &'a GameView) -> Scene<'a> {
    let game = &table.game;
    // While catching up, the player's clock stands at what they had spent.
    let standing = table
        .catching_up
        .filter(|_| game.is_my_turn())
        .map(|wait| RunningClock { seat: game.position.writer(), since: now().before(wait.spent) });
    let can_act = game.is_my_turn() && table.catching_up.is_none();
    let upper = game.seat.unwrap_or(Seat::Second).other();
    let tournament = events::tournament_of(&cx.view, game.id);
    let mut tools = game
        .seat
        .filter(|_| !game.is_final)
        .map(|seat| tools(game, seat, can_act))
        .unwrap_or_default();
    // A game that follows a restart would not count.
    tools.can_restart &= tournament.is_none();
    let terms = match tournament {
        Some((tournament, leg)) => dotted([
            tournament.plan.title.to_string(),
            words::leg(tournament, leg),
            words::terms(&game.header.terms),
        ]),
        None if is_online(game) => words::online_terms(&game.header.terms),
        None => words::terms(&game.header.terms),
    };
    Scene {
        kind: GameKind::Signed,
        game: &game.position.game,
        terms,
        can_act,
        hint: None,
        upper,
        seats: [upper, upper.other()].map(|seat| seat_face(&cx.view, table, seat)),
        clocks: game.position.clocks,
        running: standing.or(game.clock),
        tools,
        result: result(&cx.view, table).unwrap_or_default(),
        prompts: signed_prompts::all(table, can_act),
        countdown: signed_prompts::countdown(table),
    }
}

fn seat_face(view: &View, table: &GameView, seat: Seat) -> SeatFace {
    let (game, player) = (&table.game, &table.game.header.players[seat]);
    let (colour, is_to_move) =
        (game.position.game.colour_of(seat), game.is_running && game.position.writer() == seat);
    let (status, tone) = match game.links[seat] {
        _ if game.seat == Some(seat) => (
            dotted([
                if is_to_move { tr!("Your move") } else { tr!("you") },
                when(!game.is_final, words::tally(table.series)),
            ]),
            if is_to_move { Tone::Good } else { Tone::Plain },
        ),
        None if table.is_broadcast => (when(is_to_move, tr!("To move")), Tone::Plain),
        None if game.is_running => (tr!("Reconnecting…"), Tone::Bad),
        None => (tr!("Not connected"), Tone::Plain),
        Some(link) => {
            let path = if link.path == Path::Direct { tr!("Direct") } else { tr!("Relayed") };
            let round_trip = link
                .round_trip
                .filter(|_| game.is_running)
                .map(|time| tr!("{} ms", time.as_millis().max(1)));
            (
                dotted([when(is_to_move, tr!("To move")), path, round_trip.unwrap_or_default()]),
                Tone::Plain,
            )
        }
    };
    let mut person = faces::person(view, player.key, &player.name);
    if is_online(game) {
        person.hue = members::person(player.name.as_str()).hue;
    }
    SeatFace {
        person: if player.key == view.key { Person { key: "".into(), ..person } } else { person },
        stone: faces::stone(colour),
        status: dotted([words::colour(colour), when(player.is_bot, tr!("Computer")), status])
            .into(),
        tone,
        is_to_move,
    }
}

/// A player who gives up before they have made a step leaves no result.
fn would_abort(game: &TableView) -> bool {
    game.line.iter().all(|(writer, _)| Some(*writer) != game.seat)
}

fn tools(game: &TableView, seat: Seat, can_act: bool) -> Tools {
    let can_offer = |proposal| game.offers.made.is_none() && game.position.allows(proposal).is_ok();
    Tools {
        can_undo: can_offer(Proposal::Takeback { plies: game.position.game.plies_to_undo(seat) }),
        can_pass: can_act && game.position.game.check(Move::Pass).is_ok(),
        can_draw: game.offers.made.is_none(),
        can_restart: can_offer(Proposal::Restart),
        can_resign: true,
        is_abort: would_abort(game),
        ..Tools::default()
    }
}

fn result(view: &View, table: &GameView) -> Option<GameResult> {
    let game = &table.game;
    let outcome = game.outcome.filter(|_| signed_prompts::dispute(game).is_none())?;
    let opponent = game.seat.map(|seat| &game.header.players[seat.other()]);
    let opponent = opponent.map(|player| view.label(player.key, &player.name)).unwrap_or_default();
    let is_in_tournament = events::tournament_of(view, game.id).is_some();
    let rematch = if is_in_tournament { Rematch::None } else { rematch(view, table) };
    let news = match rematch {
        // Online, the earlier ticket plays black.
        Rematch::Offered if game.header.pairing().is_some() => {
            tr!("{} asks for a rematch, as Black", opponent)
        }
        Rematch::Offered => tr!("{} asks for a rematch", opponent),
        _ => tr!("Waiting for {} to answer…", opponent),
    };
    let on_ladder = || {
        view.ladders
            .iter()
            .find_map(|ladder| Some((ladder.change_by(game.id)?, ladder.title.to_string())))
    };
    let [rating, change, rating_name] = table
        .rating
        .map(|change| (change, tr!("Your rating")))
        .or_else(on_ladder)
        .map(|([before, after], name)| {
            [after.to_string(), format!("{:+}", after.saturating_sub(before)), name]
        })
        .unwrap_or_default();
    Some(GameResult {
        title: words::verdict(game, game.seat)?.into(),
        reason: scene::reason(&game.position.game, outcome.reason).into(),
        rating: rating.into(),
        rating_name: rating_name.into(),
        change: change.into(),
        proof: words::proof(game).into(),
        is_certified: outcome.certified && !game.awaits_ruling,
        series: when(!is_online(game), words::tally(table.series)).into(),
        rematch,
        rematch_news: news.into(),
        opponent: opponent.into(),
        is_online: is_online(game) && game.seat.is_some(),
        can_search: can_search(view),
        can_review: game.is_final && !view.computer.is_off,
        way_back: when(is_in_tournament, tr!("Back to the standings")).into(),
    })
}

fn can_search(view: &View) -> bool {
    view.online.is_logged_in && view.online.search.is_none()
}

fn rematch(view: &View, table: &GameView) -> Rematch {
    let game = &table.game;
    let Some(seat) = game.seat else { return Rematch::None };
    let has_asked = view
        .hall
        .asking
        .as_ref()
        .is_some_and(|(_, request)| request.purpose == Purpose::Rematch(game.id));
    let is_possible = match is_online(game) {
        true => can_search(view),
        false => game.is_final && game.links[seat.other()].is_some(),
    };
    if has_asked || awaits_online_rematch(view, table) {
        Rematch::Asked
    } else if table.is_rematch_offered {
        Rematch::Offered
    } else if is_possible {
        Rematch::Possible
    } else {
        Rematch::Impossible
    }
}

pub(super) fn work(cx: &Context, table: &GameView, control: Control) {
    let game = &table.game;
    let act = |act| Command::Act(game.id, act);
    let ask = |question| cx.send(Dialog::GameQuestion(game.id, question));
    let opponent = &game.header.players[game.seat.unwrap_or(Seat::First).other()];
    let way_out = match events::tournament_of(&cx.view, game.id) {
        Some((tournament, _)) => Screen::Tournament(tournament.id),
        None if table.is_broadcast || (game.seat.is_some() && is_online(game)) => Screen::Online,
        None => Screen::Home,
    };
    match control {
        Control::Play(action) => cx.send(act(Act::Play(action))),
        Control::Act(answer) => cx.send(act(answer)),
        Control::Undo => cx.send(act(Act::Offer(OfferKind::Takeback))),
        Control::Draw => cx.send(act(Act::Offer(OfferKind::Draw))),
        Control::Restart => cx.send(act(Act::Offer(OfferKind::Restart))),
        Control::Pass => ask(scene::pass_question(act(Act::Play(Move::Pass)))),
        Control::Resign => {
            let (title, detail, yes) = match would_abort(game) {
                true => (
                    tr!("Abort this game?"),
                    tr!("You have not moved yet, so it ends with no result."),
                    tr!("Yes, abort"),
                ),
                false => {
                    (tr!("Resign this game?"), tr!("Your opponent will win."), tr!("Yes, resign"))
                }
            };
            ask(scene::question(title, detail, |prompt| prompt.answer(yes, act(Act::Resign))));
        }
        Control::Leave if is_playing(table) => {
            let give_up =
                if would_abort(game) { tr!("Abort and leave") } else { tr!("Resign and leave") };
            let ways = |prompt: Prompt| {
                prompt
                    .answer(give_up, act(Act::Resign))
                    .then(Command::Leave(game.id))
                    .then(way_out)
                    .answer(tr!("Step away"), Screen::Home)
            };
            ask(scene::question(
                tr!("Leave this game?"),
                tr!("You can step away and come back, but the game and its clock go on."),
                ways,
            ));
        }
        Control::Leave => cx.send(way_out),
        Control::Rematch if is_online(game) => cx.send(OnlineCommand::Rematch(game.id)),
        Control::Rematch if table.is_rematch_offered => cx.send(Command::Accept(opponent.key)),
        Control::Rematch => cx.send(Command::Rematch(game.id)),
        Control::DropRematch if is_online(game) => {
            let offer = cx.view.online.challenge_from(opponent.name.as_str());
            cx.send(
                offer.map_or(OnlineCommand::CancelSearch, |it| OnlineCommand::Decline(it.ticket)),
            );
        }
        Control::DropRematch if table.is_rematch_offered => cx.send(Command::Decline(opponent.key)),
        Control::DropRematch => cx.send(Command::Withdraw),
        Control::Search => {
            cx.send(OnlineCommand::Search { terms: game.header.terms, friend: None })
        }
        Control::Review => {
            cx.send(Action::Review(Box::new((game.clone().into(), game.position.game.clone()))))
        }
        Control::Share => {
            let name =
                |colour| game.header.players[game.position.game.seat_of(colour)].name.to_string();
            let title = words::verdict(game, None).unwrap_or_default();
            cx.send(scene::share(
                &scene(cx, table),
                [Colour::Black, Colour::White].map(name),
                title,
                game.header.date,
            ));
        }
        Control::Nothing
        | Control::Choose(_)
        | Control::Hint
        | Control::RetryEngine
        | Control::UseOwnEngine => {}
    }
}

/// Who is reading, and what has been said.
pub(super) fn chat(cx: &Context) -> Option<(String, Vec<ChatLine>)> {
    let game = on_screen(cx)?;
    let names: Vec<&str> = game.spectators.iter().map(|name| name.as_str()).collect();
    let audience = if cx.view.online.lobby.watched == Some(game.id) {
        tr!("You watch through the server, which carries no chat.")
    } else if game.seat.is_none() && !game.is_final {
        tr!("The players see your chat after the game.")
    } else {
        when(!names.is_empty(), tr!("{} watching: {}", names.len(), names.join(", ")))
    };
    let lines = game.chat.iter().map(|line| ChatLine {
        author: faces::person(&cx.view, line.author, &line.name),
        aside: when(line.by_spectator, tr!("watching")).into(),
        text: (*line.text).into(),
    });
    Some((audience, lines.collect()))
}

pub(super) fn say(cx: &Context, text: &str) -> bool {
    on_screen(cx).filter(|game| cx.view.online.lobby.watched != Some(game.id)).is_some_and(|game| {
        chat::say(cx, text, game.chat_pause, |line| Command::Say(game.id, line).into())
    })
}

pub(super) fn ask_about(cx: &Context, key: &str) {
    let Some((game, key)) = on_screen(cx).zip(key.parse().ok().filter(|key| *key != cx.view.key))
    else {
        return;
    };
    let players = game.header.players.iter().map(|player| (player.key, &player.name));
    let mut everyone = players.chain(game.chat.iter().map(|line| (line.author, &line.name)));
    if let Some((key, name)) = everyone.find(|(other, _)| *other == key) {
        cx.send(Dialog::Person(key, name.clone()));
    }
}
