//! The games on a guest's board: played, watched, and against the computer.

use serde_json::{Value, json};
use wuzi_client::{Computer, GameView, Opponent, View};
use wuzi_protocol::{
    Purpose, STALL_LIMIT, Terms,
    log::{Claim, Proposal},
};
use wuzi_rules::{Game, Move, Seat, TimeControl};

use super::{board, hall::tally, person, with};

pub(super) fn signed(view: &View) -> Value {
    view.tables.iter().map(|table| signed_table(view, table)).collect()
}

pub(super) fn local(view: &View) -> Value {
    let Some(local) = &view.local else { return Value::Null };
    let Some(Computer { seat: theirs, opponent: Opponent::Level(level) }) = local.computer() else {
        return Value::Null;
    };
    let (game, seat, is_over) = (local.game(), theirs.other(), local.end().is_some());
    let can_act = !is_over && game.seat_to_act() == seat;
    let players = Seat::BOTH.map(|at| {
        let who = match at == seat {
            true => person(view, view.key, &view.settings.name),
            false => json!({ "key": "", "name": "", "level": level }),
        };
        with(who, json!({ "colour": game.colour_of(at), "is_linked": true }))
    });
    let outcome = local
        .end()
        .map(|(winner, reason)| json!({ "winner": winner.map(index), "reason": reason }));
    let own = json!({
        "id": null,
        "turn": local.revision(),
        "terms": Terms { setup: game.setup(), ..Terms::default() },
        "seat": index(seat),
        "players": players,
        "outcome": outcome,
        "is_running": !is_over,
        "is_final": is_over,
        "is_engine_off": view.computer.is_off,
        "can": { "takeback": local.can_undo(), "pass": can_pass(game, can_act), "restart": true },
    });
    with(position(game, can_act), own)
}

fn signed_table(view: &View, table: &GameView) -> Value {
    let (game, state) = (&table.game, &table.game.position);
    let can_act = game.is_my_turn() && table.catching_up.is_none();
    let players = Seat::BOTH.map(|seat| {
        let player = &game.header.players[seat];
        let state = json!({
            "colour": state.game.colour_of(seat),
            "left": state.clocks.left(seat).map(|left| left.as_millis() as u64),
            "is_linked": game.seat == Some(seat) || game.links[seat].is_some(),
        });
        with(person(view, player.key, &player.name), state)
    });
    let outcome = game.outcome.map(|end| {
        json!({ "winner": end.winner.map(index), "reason": end.reason, "is_certified": end.certified })
    });
    let chat = game.chat.iter().map(|line| {
        let author = person(view, line.author, &line.name);
        json!({ "author": author, "text": &*line.text, "is_spectator": line.by_spectator })
    });
    // While catching up, the player's clock stands at what they had spent.
    let standing = table.catching_up.filter(|_| game.is_my_turn());
    let public = json!({
        "id": game.id,
        "turn": state.seq,
        "terms": game.header.terms,
        "seat": game.seat.map(index),
        "players": players,
        "outcome": outcome,
        "is_running": game.is_running,
        "is_final": game.is_final,
        "clock_since": game.clock.filter(|_| standing.is_none()).map(|clock| clock.since),
        "clock_stands": standing.map(|wait| wait.spent.as_millis() as u64),
        "chat": chat.collect::<Value>(),
        "spectators": game.spectators.iter().map(|name| name.as_str()).collect::<Value>(),
        "can": {},
    });
    let own = game.seat.map(|seat| seated(view, table, seat, can_act));
    with(with(position(&state.game, can_act), public), own.unwrap_or_default())
}

/// What only a player of the game is told.
fn seated(view: &View, table: &GameView, seat: Seat, can_act: bool) -> Value {
    let (game, state) = (&table.game, &table.game.position);
    let can_offer =
        |proposal| !game.is_final && game.offers.made.is_none() && state.allows(proposal).is_ok();
    let is_asked =
        view.hall.asking.as_ref().is_some_and(|(_, it)| it.purpose == Purpose::Rematch(game.id));
    let rematch = match () {
        () if is_asked => Some("asked"),
        () if table.is_rematch_offered => Some("offered"),
        () => (game.is_final && game.links[seat.other()].is_some()).then_some("possible"),
    };
    let has_no_clock = game.header.terms.clock == TimeControl::None;
    json!({
        "can": {
            "takeback": can_offer(Proposal::Takeback { plies: state.game.plies_to_undo(seat) }),
            "draw": can_offer(Proposal::Draw),
            "restart": can_offer(Proposal::Restart),
            "pass": can_pass(&state.game, can_act),
        },
        "would_abort": game.line.iter().all(|(writer, _)| *writer != seat),
        "offer_made": game.offers.made.map(offer),
        "offer_received": game.offers.received.map(offer),
        "absence": game.absence.map(|it| json!({ "since": it.since, "until": it.until })),
        "claim": game.next_claim.map(|(at, claim)| json!({ "at": at, "is_time": claim == Claim::OutOfTime })),
        "stalls_at": game.clock.filter(|_| has_no_clock).map(|clock| clock.since + STALL_LIMIT),
        "is_claimed_against": game.is_claimed_against,
        "is_catching_up": table.catching_up.is_some() && game.is_running,
        "times_look_false": game.times_look_false,
        "series": tally(table.series),
        "rematch": rematch,
    })
}

fn position(game: &Game, can_act: bool) -> Value {
    json!({
        "board": board::of_game(game, can_act),
        "step": board::step(game),
        "moves": game.moves().len(),
        "to_act": index(game.seat_to_act()),
        "next_stone": game.colour_to_move(),
        "idle_row": game.idle_row(),
        "has_passed": game.moves().last() == Some(&Move::Pass),
        "can_act": can_act,
    })
}

fn can_pass(game: &Game, can_act: bool) -> bool {
    can_act && game.check(Move::Pass).is_ok()
}

fn offer(proposal: Proposal) -> &'static str {
    match proposal {
        Proposal::Takeback { plies: 1 } => "one_back",
        Proposal::Takeback { .. } => "two_back",
        Proposal::Draw => "draw",
        Proposal::Restart => "restart",
    }
}

fn index(seat: Seat) -> usize {
    seat as usize
}
