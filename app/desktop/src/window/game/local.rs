//! A game at this keyboard: between two people, or against the computer.

use tr::tr;
use wuzi_client::{LocalCommand, LocalGame};
use wuzi_protocol::Terms;
use wuzi_rules::{Move, Opening, Seat, TimeControl};
use wuzi_ui::{SeatCard, Tone};

use super::{Diagram, Scene, caption, idle_row_banner, opening, review_button, seat_card};
use crate::window::{
    blocks::{Block, Button, banner, button},
    coach::CoachAct,
    intent::{Dialog, Draft, Page, TermsFor},
    state::State,
    words::{self, when},
};

fn terms(local: &LocalGame) -> Terms {
    Terms { setup: local.game().setup(), clock: local.clock(), ..Terms::default() }
}

fn name(local: &LocalGame, seat: Seat) -> String {
    match (local.computer(), local.game().setup().opening) {
        (Some(computer), _) if computer.seat == seat => words::opponent(&computer.opponent),
        (Some(_), _) => tr!("You"),
        (None, Opening::Free | Opening::Pro) => words::colour(local.game().colour_of(seat)),
        // Where colours can be swapped, they do not name a player.
        (None, _) => tr!("Player {}", seat as u8 + 1),
    }
}

pub(super) fn scene(state: &State, local: &LocalGame) -> Scene {
    let (game, clocks, is_on) = (local.game(), local.clocks(), local.end().is_none());
    let is_persons_turn = is_on && local.computer_to_act().is_none();
    let play = |action| LocalCommand::Play(action).into();
    let guide =
        opening::guide(game, &name(local, game.seat_to_act()), is_persons_turn.then_some(&play));
    let card = |seat: Seat| {
        let is_active = is_on && game.seat_to_act() == seat;
        let status = match local.computer() {
            None => tr!("To move"),
            Some(_) if is_persons_turn => tr!("Your move"),
            Some(_) => when(fault(state, local).is_none(), tr!("Thinking…")),
        };
        let card = SeatCard {
            name: name(local, seat).into(),
            status: when(is_active, status).into(),
            tone: Tone::Good,
            is_active,
            ..seat_card(game, seat, clocks, local.running_clock())
        };
        (card, None)
    };
    let upper = local.computer().map_or(Seat::First, |computer| computer.seat);
    let mut diagram = Diagram::of_game(game, state.refused);
    let hinted = state.coach.hint().flatten().and_then(|action| match action {
        Move::Choose(wuzi_rules::Choice::Offer(point)) => Some(point),
        other => other.point(),
    });
    hinted.into_iter().for_each(|point| diagram.suggest(point, ""));
    let banners = [
        result(state, local).or(guide),
        fault(state, local),
        hint(state, local),
        idle_row_banner(game),
    ];
    Scene {
        diagram,
        can_place: is_persons_turn && game.choices().is_empty(),
        back: button(tr!("‹ Back"), Page::Home).spoken(tr!("Back")),
        terms: caption(game, words::terms(&terms(local))),
        seats: [upper, upper.other()].map(card),
        actions: actions(state, local, is_persons_turn),
        chat: None,
        panel: Vec::new(),
        banners: banners.into_iter().flatten().collect(),
        ticks_from: (is_on && local.clock() != TimeControl::None).then(wuzi_client::now),
    }
}

fn actions(state: &State, local: &LocalGame, is_persons_turn: bool) -> Vec<Button> {
    let is_on = local.end().is_none();
    let undo = button(tr!("Undo"), LocalCommand::Undo).enabled(local.can_undo()).shortcut('z');
    let pass = button(tr!("Pass"), LocalCommand::Play(Move::Pass))
        .enabled(is_persons_turn && local.game().check(Move::Pass).is_ok());
    let (third, draft) = match local.computer() {
        Some(_) => {
            let hint = button(tr!("Hint"), CoachAct::Hint).shortcut('i');
            (
                hint.enabled(is_persons_turn && state.may_use_engine()),
                Draft::against_computer(state),
            )
        }
        None => {
            let draft = Draft {
                purpose: TermsFor::Local,
                is_detailed: false,
                terms: terms(local),
                seat: None,
            };
            (button(tr!("Draw"), LocalCommand::Draw).enabled(is_on), draft)
        }
    };
    let new_game = button(tr!("New game"), Dialog::Terms(draft)).shortcut('n');
    vec![undo, pass, third, button(tr!("Resign"), Dialog::Resign).enabled(is_on), new_game]
}

fn result(state: &State, local: &LocalGame) -> Option<Block> {
    let (winner, reason) = local.end()?;
    let (tone, title) = match (winner, local.computer()) {
        (None, _) => (Tone::Plain, tr!("Draw")),
        (Some(winner), Some(computer)) if winner == computer.seat => {
            (Tone::Plain, tr!("The computer wins"))
        }
        (Some(_), Some(_)) => (Tone::Good, tr!("You win")),
        (Some(winner), None) => (Tone::Good, tr!("{} wins", name(local, winner))),
    };
    let again = button(tr!("Play again"), LocalCommand::Restart).primary();
    Some(banner(tone, title).detail(words::reason(reason)).buttons([review_button(state), again]))
}

fn fault(state: &State, local: &LocalGame) -> Option<Block> {
    let opponent = local.computer_to_act()?;
    if !state.may_use_engine() {
        return Some(banner(
            Tone::Plain,
            tr!("The engine is off until your network game is over."),
        ));
    }
    let title = words::engine_fault(opponent, state.coach.rival_fault()?);
    Some(banner(Tone::Bad, title).detail(tr!("The game is kept.")).buttons([
        button(
            tr!("Use Wuzi's engine"),
            LocalCommand::SetOpponent(wuzi_client::Opponent::Level(wuzi_engine::Level::MAX)),
        ),
        button(tr!("Ask again"), CoachAct::Retry).primary(),
    ]))
}

fn hint(state: &State, local: &LocalGame) -> Option<Block> {
    let title = match state.coach.hint()? {
        None => tr!("Looking for a good move…"),
        Some(Move::Choose(choice)) => tr!("Hint: {}", opening::choice_label(local.game(), choice)),
        Some(action) => tr!("Hint: {}", words::action(action)),
    };
    Some(banner(Tone::Plain, title))
}
