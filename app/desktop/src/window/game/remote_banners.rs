//! What a signed game has to say, most pressing first.

use std::time::Duration;

use tr::tr;
use wuzi_client::{GameView, OnlineCommand, View, now};
use wuzi_protocol::{
    Act, Command, Purpose, STALL_LIMIT, TableView, Time,
    log::{Claim, Proposal, Reason},
};
use wuzi_rules::{Seat, TimeControl};
use wuzi_ui::Tone;

use super::{idle_row_banner, opening};
use crate::window::{
    blocks::{Block, Button, banner, button},
    intent::{Dialog, Page},
    words::{self, dotted, when},
};

/// A shorter absence shows only on the opponent's card.
const COUNTDOWN_AFTER: Duration = Duration::from_secs(2);
/// How long before its limit a move in a game with no clock is counted down.
const STALL_WARNING: Duration = Duration::from_secs(3 * 60);

pub(super) fn live(view: &View, table: &GameView) -> Vec<Block> {
    let game = &table.game;
    let is_rematch =
        |request: &wuzi_protocol::Request| request.purpose == Purpose::Rematch(game.id);
    let is_arranging =
        view.hall.asking.iter().chain(&view.hall.requests).any(|(_, request)| is_rematch(request));
    let rematch = game.seat.filter(|_| game.is_final && !is_arranging).map(|seat| {
        button(tr!("Rematch"), Command::Rematch(game.id))
            .primary()
            .enabled(game.links[seat.other()].is_some())
    });
    let again = match game.seat.filter(|_| game.header.pairing().is_some()) {
        Some(seat) => searches(view, game, seat),
        None => rematch.into_iter().collect(),
    };
    let standing = dispute(game).or_else(|| Some(result(game, table.rating)?.buttons(again)));
    let suspicion = (game.times_look_false && !game.is_final).then(|| {
        banner(
            Tone::Bad,
            tr!("Your opponent's app reports much less thinking time than has passed."),
        )
    });
    let play = |action| Command::Act(game.id, Act::Play(action)).into();
    let actor = if game.is_my_turn() {
        tr!("You")
    } else {
        game.header.players[game.position.writer()].name.to_string()
    };
    let guide = opening::guide(&game.position.game, &actor, game.is_my_turn().then_some(&play));
    let (guide, idle_row) =
        (guide.filter(|_| !game.is_final), idle_row_banner(&game.position.game));
    let delay = catching_up(table).or_else(|| absence(game));
    [
        standing,
        stall(game),
        received_offer(game),
        guide,
        delay,
        made_offer(game),
        idle_row,
        suspicion,
    ]
    .into_iter()
    .flatten()
    .collect()
}

pub(super) fn result(game: &TableView, rating: Option<[i32; 2]>) -> Option<Block> {
    let outcome = game.outcome?;
    let (tone, title) = match (outcome.winner, game.seat) {
        (Some(winner), Some(seat)) if winner == seat => (Tone::Good, tr!("You win")),
        (Some(winner), _) => (Tone::Plain, tr!("{} wins", game.header.players[winner].name)),
        (None, _) if outcome.reason.is_result() => (Tone::Plain, tr!("Draw")),
        (None, _) => (Tone::Plain, tr!("No result")),
    };
    let proof = if game.awaits_ruling {
        tr!("awaiting the server's ruling")
    } else if outcome.certified {
        tr!("certified")
    } else {
        tr!("not certified")
    };
    Some(banner(tone, title).detail(dotted([
        words::reason(outcome.reason),
        when(outcome.reason.is_result(), proof),
        rating.map(words::rating_change).unwrap_or_default(),
    ])))
}

/// Online, a rematch is a search in which each names the other.
fn searches(view: &View, game: &TableView, seat: Seat) -> Vec<Button> {
    let search = |label: String, friend| {
        let search = button(label, OnlineCommand::Search { terms: game.header.terms, friend });
        search.enabled(view.online.is_logged_in && view.online.search.is_none())
    };
    let opponent = game.header.players[seat.other()].name.to_string();
    vec![search(tr!("Rematch"), Some(opponent)), search(tr!("New opponent"), None).primary()]
}

fn dispute(game: &TableView) -> Option<Block> {
    if game.is_claimed_against {
        let claimed = banner(Tone::Bad, tr!("Your opponent claimed the game while you were away"));
        let accept = button(tr!("Concede"), Dialog::Resign);
        return Some(claimed.detail(tr!("Concede, or make a move to play on.")).button(accept));
    }
    game.seat.and(game.outcome).filter(|outcome| outcome.reason == Reason::Disputed)?;
    Some(if game.is_my_turn() {
        banner(Tone::Warning, tr!("Your opponent is back and has played on"))
            .detail(tr!("Make a move to continue, or leave the game without a result."))
            .button(button(tr!("Leave"), Page::Home))
    } else {
        banner(Tone::Warning, words::reason(Reason::Disputed))
            .detail(tr!("The game continues if your opponent moves."))
    })
}

fn received_offer(game: &TableView) -> Option<Block> {
    let title = match game.offers.received? {
        Proposal::Takeback { plies: 1 } => tr!("Takeback asked: one move"),
        Proposal::Takeback { .. } => tr!("Takeback asked: two moves, yours too"),
        Proposal::Draw => tr!("Draw offered"),
        Proposal::Restart => tr!("Restart asked, with no result"),
    };
    let answer =
        |label: String, accept| button(label, Command::Act(game.id, Act::Answer { accept }));
    Some(
        banner(Tone::Warning, title)
            .buttons([answer(tr!("Decline"), false), answer(tr!("Accept"), true).primary()]),
    )
}

fn made_offer(game: &TableView) -> Option<Block> {
    let title = match game.offers.made? {
        Proposal::Takeback { plies: 1 } => tr!("You asked to take back one move…"),
        Proposal::Takeback { .. } => tr!("You asked to take back two moves…"),
        Proposal::Draw => tr!("You offered a draw…"),
        Proposal::Restart => tr!("You asked for a restart…"),
    };
    Some(banner(Tone::Plain, title))
}

fn catching_up(table: &GameView) -> Option<Block> {
    let detail = match table.catching_up.filter(|_| table.game.is_running)?.until {
        Some(until) => tr!(
            "Waiting for your opponent, for {} at most. This costs you no time.",
            words::clock(until.since(now()))
        ),
        None => tr!("Waiting for your opponent or the server. This costs you no time."),
    };
    Some(banner(Tone::Warning, tr!("Catching up with the game…")).detail(detail))
}

pub(super) fn stall_warning_at(game: &TableView) -> Option<Time> {
    let has_limit = game.seat.is_some() && game.header.terms.clock == TimeControl::None;
    game.clock.filter(|_| has_limit).map(|clock| clock.since + (STALL_LIMIT - STALL_WARNING))
}

fn stall(game: &TableView) -> Option<Block> {
    let warned_at = stall_warning_at(game).filter(|at| *at <= now())?;
    let left = (warned_at + STALL_WARNING).since(now());
    if !game.is_my_turn() {
        let title = tr!("Your opponent has {} left for this move", words::clock(left));
        return (!left.is_zero()).then(|| banner(Tone::Plain, title));
    }
    let detail = if game.awaits_ruling {
        tr!("Even with no clock, five minutes for one move lose the game.")
    } else {
        tr!("After five minutes for one move, your opponent can claim the game.")
    };
    Some(banner(Tone::Bad, tr!("{} left for this move", words::clock(left))).detail(detail))
}

fn absence(game: &TableView) -> Option<Block> {
    if let Some((_, claim)) = game.next_claim.filter(|(at, _)| *at <= now()) {
        let title = match claim {
            Claim::Absent => tr!("Your opponent has not come back"),
            Claim::OutOfTime => tr!("Your opponent's time has run out"),
        };
        let claim = button(tr!("Claim the game"), Command::Act(game.id, Act::Claim)).primary();
        return Some(
            banner(Tone::Bad, title).detail(tr!("Claim the game, or keep waiting.")).button(claim),
        );
    }
    let absence = game.absence.filter(|absence| now().since(absence.since) >= COUNTDOWN_AFTER)?;
    let detail = match absence.until.since(now()) {
        _ if game.awaits_ruling => {
            tr!("Moves go through the server meanwhile. A minute's absence loses the game.")
        }
        Duration::ZERO => tr!("Make your move, and you can claim the game."),
        left => tr!("You can claim the game in {}.", words::clock(left)),
    };
    Some(banner(Tone::Warning, tr!("Your opponent is not connected")).detail(detail))
}
