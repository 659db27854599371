use tr::tr;
use wuzi_client::{LocalCommand, LocalGame};
use wuzi_protocol::Terms;
use wuzi_rules::{Move, Seat, TimeControl};
use wuzi_ui::{SeatCard, Tone};

use super::{Scene, overline_banner, seat_card};
use crate::window::{
    blocks::{banner, button},
    intent::{Dialog, Draft, Page, TermsFor},
    words::{self, when},
};

pub(super) fn scene(local: &LocalGame) -> Scene<'_> {
    let (game, clocks, is_on) = (local.game(), local.clocks(), local.end().is_none());
    let terms = Terms { setup: game.setup(), clock: clocks.control(), ..Terms::default() };
    let card = |seat: Seat| {
        let is_active = is_on && game.seat_to_act() == seat;
        let card = SeatCard {
            name: words::colour(game.colour_of(seat)).into(),
            status: when(is_active, tr!("To move")).into(),
            tone: Tone::Good,
            is_active,
            ..seat_card(game, seat, clocks, local.running_clock())
        };
        (card, None)
    };
    let result = local.end().map(|(winner, reason)| {
        let winner = winner.map(|seat| words::colour(game.colour_of(seat)));
        let title = winner.map_or_else(|| tr!("Draw"), |winner| tr!("{} wins", winner));
        let again =
            button(tr!("Play again"), LocalCommand::New(terms.setup, terms.clock)).primary();
        banner(Tone::Good, title).detail(words::reason(reason)).button(again)
    });
    let new_game = Dialog::Terms(Draft { purpose: TermsFor::Local, terms, seat: None });
    Scene {
        game,
        can_place: is_on,
        back: button(tr!("‹ Back"), Page::Home).spoken(tr!("Back")),
        terms: words::terms(&terms),
        seats: Seat::BOTH.map(card),
        actions: vec![
            button(tr!("Undo"), LocalCommand::Undo).enabled(local.can_undo()),
            button(tr!("Pass"), LocalCommand::Play(Move::Pass))
                .enabled(is_on && terms.setup.passing),
            button(tr!("Draw"), LocalCommand::Draw).enabled(is_on),
            button(tr!("Resign"), Dialog::Resign).enabled(is_on),
            button(tr!("New game"), new_game),
        ],
        chat: None,
        banners: result.into_iter().chain(overline_banner(game)).collect(),
        is_ticking: is_on && terms.clock != TimeControl::None,
    }
}
