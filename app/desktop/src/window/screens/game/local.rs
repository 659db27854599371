//! A game at this keyboard: between two people, or against the computer.

use tr::tr;
use wuzi_client::{ComputerCommand, Contents, LocalCommand, LocalGame, Opponent};
use wuzi_engine::Level;
use wuzi_protocol::Terms;
use wuzi_rules::{Colour, Move, Opening, Seat};
use wuzi_ui::{GameKind, GameResult, Person, Rematch, SeatFace, Tone, Tools};

use super::{
    opening,
    scene::{self, Control, Scene},
};
use crate::window::{
    action::{Action, Dialog, Prompt, Screen, TermsFor},
    common::{adapter::Context, faces},
    words::{self, dotted, when},
};

/// The avatars' hues: slate blue for the first seat, and rust for the second.
const HUES: [u8; 2] = [1, 0];

fn name(local: &LocalGame, seat: Seat) -> String {
    match (local.computer(), local.game().setup().opening) {
        (Some(computer), _) if computer.seat == seat => words::opponent(&computer.opponent),
        (Some(_), _) => tr!("You"),
        (None, Opening::Free | Opening::Pro) => words::colour(local.game().colour_of(seat)),
        // Where colours can be swapped, they do not name a player.
        (None, _) => tr!("Player {}", seat as u8 + 1),
    }
}

fn person(cx: &Context, local: &LocalGame, seat: Seat) -> Person {
    let face = faces::keyless(&name(local, seat), HUES[seat]);
    match local.computer() {
        Some(computer) if computer.seat != seat => Person {
            name: face.name,
            ..faces::keyless(cx.view.settings.name.as_str(), cx.view.key.0[31])
        },
        Some(computer) => match &computer.opponent {
            Opponent::Level(level) => Person { initial: slint::format!("{level}"), hue: 3, ..face },
            Opponent::Program(_) => face,
        },
        None => Person { initial: slint::format!("{}", seat as u8 + 1), ..face },
    }
}

pub(super) fn scene<'a>(cx: &Context, local: &'a LocalGame) -> Scene<'a> {
    let (game, is_on) = (local.game(), local.end().is_none());
    let can_act = is_on && local.computer_to_act().is_none();
    let fault = fault(cx, local);
    let seat = |seat: Seat| {
        let is_to_move = is_on && game.seat_to_act() == seat;
        let turn = match local.computer() {
            None => tr!("To move"),
            Some(_) if can_act => tr!("Your move"),
            Some(_) => when(fault.is_none(), tr!("Thinking…")),
        };
        let colour = words::colour(game.colour_of(seat));
        let colour = when(colour != name(local, seat), colour.clone());
        SeatFace {
            person: person(cx, local, seat),
            stone: faces::stone(game.colour_of(seat)),
            status: dotted([colour, when(is_to_move, turn)]).into(),
            tone: if is_to_move { Tone::Good } else { Tone::Plain },
            is_to_move,
        }
    };
    let upper = local.computer().map_or(Seat::First, |computer| computer.seat);
    let seats = [upper, upper.other()].map(seat);
    let guide = opening::guide(game, &name(local, game.seat_to_act()), can_act).filter(|_| is_on);
    Scene {
        kind: if local.computer().is_some() { GameKind::Computer } else { GameKind::TwoPlayers },
        game,
        terms: words::terms(&Terms {
            setup: game.setup(),
            clock: local.clock(),
            ..Terms::default()
        }),
        can_act,
        hint: cx.view.computer.hint.flatten().filter(|_| can_act),
        upper,
        seats,
        clocks: local.clocks(),
        running: local.running_clock(),
        tools: Tools {
            can_undo: local.can_undo(),
            can_pass: can_act && game.check(Move::Pass).is_ok(),
            can_hint: can_act && local.computer().is_some() && !cx.view.computer.is_off,
            can_draw: is_on,
            can_restart: true,
            can_resign: is_on,
            ..Tools::default()
        },
        result: result(cx, local).unwrap_or_default(),
        prompts: [fault, guide, hint(cx, local), scene::idle_row(game)]
            .into_iter()
            .flatten()
            .collect(),
        countdown: None,
    }
}

fn result(cx: &Context, local: &LocalGame) -> Option<GameResult> {
    let (winner, reason) = local.end()?;
    let title = match (winner, local.computer()) {
        (None, _) => tr!("Draw"),
        (Some(winner), Some(computer)) if winner == computer.seat => tr!("The computer wins"),
        (Some(_), Some(_)) => tr!("You win"),
        (Some(winner), None) => tr!("{} wins", name(local, winner)),
    };
    Some(GameResult {
        title: title.into(),
        reason: scene::reason(local.game(), reason).into(),
        proof: tr!("Kept in Games").into(),
        rematch: Rematch::Possible,
        can_review: !cx.view.computer.is_off,
        ..GameResult::default()
    })
}

fn fault(cx: &Context, local: &LocalGame) -> Option<Prompt<Control>> {
    let opponent = local.computer_to_act()?;
    if cx.view.computer.is_off {
        return Some(Prompt::new(
            Tone::Plain,
            tr!("The engine is off until your network game is over."),
        ));
    }
    let prompt =
        Prompt::new(Tone::Bad, words::engine_fault(opponent, cx.view.computer.fault.as_ref()?))
            .detail(tr!("The game is kept."))
            .answer(tr!("Use Wuzi's engine"), Control::UseOwnEngine)
            .answer(tr!("Ask again"), Control::RetryEngine);
    Some(prompt.likely())
}

fn hint(cx: &Context, local: &LocalGame) -> Option<Prompt<Control>> {
    let title = match cx.view.computer.hint? {
        None => tr!("Looking for a good move…"),
        Some(Move::Choose(choice)) => tr!("Hint: {}", opening::choice_label(local.game(), choice)),
        Some(action) => tr!("Hint: {}", words::action(action)),
    };
    Some(Prompt::new(Tone::Plain, title))
}

pub(super) fn work(cx: &Context, local: &LocalGame, control: Control) {
    let game = local.game();
    match control {
        Control::Play(action) => cx.send(LocalCommand::Play(action)),
        Control::Undo => cx.send(LocalCommand::Undo),
        Control::Pass => {
            cx.send(Dialog::Question(scene::pass_question(LocalCommand::Play(Move::Pass))))
        }
        Control::Hint => cx.send(ComputerCommand::Hint),
        Control::Draw => cx.send(LocalCommand::Draw),
        Control::Restart if local.computer().is_some() => {
            cx.send(Dialog::Terms(TermsFor::Computer))
        }
        Control::Restart => cx.send(Dialog::Terms(TermsFor::TwoPlayers)),
        Control::Resign => {
            let loser =
                local.computer().map_or(game.seat_to_act(), |computer| computer.seat.other());
            let detail = tr!("{} will lose.", words::colour(game.colour_of(loser)));
            let resign = |prompt: Prompt| prompt.answer(tr!("Yes, resign"), LocalCommand::Resign);
            cx.send(Dialog::Question(scene::question(tr!("Resign this game?"), detail, resign)));
        }
        Control::Leave => cx.send(Screen::Home),
        Control::Rematch => cx.send(LocalCommand::Restart),
        Control::Review => {
            let contents =
                Contents { games: vec![local.record(&cx.view.settings.name)], signed: None };
            cx.send(Action::Review(Box::new((contents, game.clone()))));
        }
        Control::Share => {
            let players = [Colour::Black, Colour::White].map(|colour| match local.computer() {
                Some(computer) if computer.seat != game.seat_of(colour) => {
                    cx.view.settings.name.to_string()
                }
                _ => name(local, game.seat_of(colour)),
            });
            let winner =
                local.end().and_then(|(winner, _)| winner).map(|seat| game.colour_of(seat));
            cx.send(scene::share(
                &scene(cx, local),
                players,
                words::winner(winner),
                local.started().0 / 1000,
            ));
        }
        Control::RetryEngine => cx.send(ComputerCommand::Retry),
        Control::UseOwnEngine => cx.send(LocalCommand::SetOpponent(Opponent::Level(Level::MAX))),
        Control::Nothing
        | Control::Choose(_)
        | Control::Act(_)
        | Control::DropRematch
        | Control::Search => {}
    }
}
