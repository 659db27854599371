use tr::tr;
use wuzi_client::{LocalCommand, LocalGame};
use wuzi_protocol::Terms;
use wuzi_rules::{Move, Opening, Point, Seat, TimeControl};
use wuzi_ui::{SeatCard, Tone};

use super::{Diagram, Scene, caption, idle_row_banner, opening, seat_card};
use crate::window::{
    blocks::{banner, button},
    intent::{Dialog, Draft, Intent, Page, TermsFor},
    words::{self, when},
};

pub(super) fn scene(local: &LocalGame, refused: Option<Point>) -> Scene {
    let (game, clocks, is_on) = (local.game(), local.clocks(), local.end().is_none());
    let terms = Terms { setup: game.setup(), clock: clocks.control(), ..Terms::default() };
    // Where colours can be swapped, they do not name a player.
    let name = |seat: Seat| match terms.setup.opening {
        Opening::Free | Opening::Pro => words::colour(game.colour_of(seat)),
        _ => tr!("Player {}", seat as u8 + 1),
    };
    let guide = opening::guide(
        game,
        &name(game.seat_to_act()),
        Some(&|action| LocalCommand::Play(action).into()),
    );
    let card = |seat: Seat| {
        let is_active = is_on && game.seat_to_act() == seat;
        let card = SeatCard {
            name: name(seat).into(),
            status: when(is_active, tr!("To move")).into(),
            tone: Tone::Good,
            is_active,
            ..seat_card(game, seat, clocks, local.running_clock())
        };
        (card, None)
    };
    let result = local.end().map(|(winner, reason)| {
        let winner = winner.map(name);
        let title = winner.map_or_else(|| tr!("Draw"), |winner| tr!("{} wins", winner));
        let again =
            button(tr!("Play again"), LocalCommand::New(terms.setup, terms.clock)).primary();
        banner(Tone::Good, title)
            .detail(words::reason(reason))
            .buttons([button(tr!("Replay"), Intent::Replay), again])
    });
    let new_game =
        Dialog::Terms(Draft { purpose: TermsFor::Local, is_detailed: false, terms, seat: None });
    Scene {
        diagram: Diagram::of_game(game, refused),
        can_place: is_on && game.choices().is_empty(),
        back: button(tr!("‹ Back"), Page::Home).spoken(tr!("Back")),
        terms: caption(game, words::terms(&terms)),
        seats: Seat::BOTH.map(card),
        actions: vec![
            button(tr!("Undo"), LocalCommand::Undo).enabled(local.can_undo()),
            button(tr!("Pass"), LocalCommand::Play(Move::Pass))
                .enabled(is_on && game.check(Move::Pass).is_ok()),
            button(tr!("Draw"), LocalCommand::Draw).enabled(is_on),
            button(tr!("Resign"), Dialog::Resign).enabled(is_on),
            button(tr!("New game"), new_game),
        ],
        chat: None,
        panel: Vec::new(),
        banners: result.or(guide).into_iter().chain(idle_row_banner(game)).collect(),
        is_ticking: is_on && terms.clock != TimeControl::None,
    }
}
