//! The game screen, which is the same for every kind of game.

mod diagram;
mod local;
mod opening;
mod remote;
mod remote_banners;
mod replay;

use std::time::Duration;

use diagram::Diagram;
use slint::ComponentHandle;
use tr::tr;
use wuzi_client::{LocalCommand, now};
use wuzi_protocol::{Act, Command, RunningClock};
use wuzi_rules::{Clocks, Game, Move, Rule, Seat};
use wuzi_ui::{MainWindow, SeatCard, Stone, Table, Tone};

use super::{
    binder::{Binder, updated},
    blocks::{Block, Button, banner, stone},
    intent::{Intent, Page},
    state::State,
    study::StudyAct,
    words,
};

/// More than any game has. A file can hold any number of passes.
const MAX_LISTED_MOVES: usize = 1000;
const LOW_TIME: Duration = Duration::from_secs(15);

pub(super) struct Scene {
    diagram: Diagram,
    can_place: bool,
    back: Button,
    terms: String,
    /// The upper card, then the lower.
    seats: [(SeatCard, Option<Button>); 2],
    actions: Vec<Button>,
    chat: Option<Chat>,
    /// The controls of the analysis board.
    panel: Vec<Block>,
    pub(super) banners: Vec<Block>,
    pub(super) is_ticking: bool,
}

struct Chat {
    audience: String,
    /// Each with what a click on its author's name does.
    lines: Vec<(wuzi_ui::ChatLine, Intent)>,
    phrases: Vec<Button>,
}

pub(super) fn scene(state: &State) -> Option<Scene> {
    match &state.page {
        Page::Local => state.view.local.as_ref().map(|local| local::scene(local, state.refused)),
        Page::Table(_) => {
            state.table().map(|table| remote::scene(&state.view, table, state.refused))
        }
        Page::Study => Some(replay::scene(state)),
        Page::Home | Page::Archive | Page::Online | Page::Settings => None,
    }
}

/// What a click on the board means.
pub(super) fn placement(state: &State, index: i32) -> Option<Intent> {
    let scene = scene(state).filter(|scene| scene.can_place)?;
    let point = diagram::points_from_top(scene.diagram.size).nth(index.try_into().ok()?)?;
    Some(match state.page {
        Page::Table(id) => {
            Command::Act(id, Act::Play(state.table()?.game.position.game.move_at(point))).into()
        }
        Page::Local => LocalCommand::Play(state.view.local.as_ref()?.game().move_at(point)).into(),
        _ => StudyAct::Play(Move::Place(point)).into(),
    })
}

impl Scene {
    pub(super) fn show(self, window: &MainWindow, binder: &mut Binder) {
        let (table, diagram) = (window.global::<Table>(), self.diagram);
        let lines = diagram.size.get();
        table.set_lines(lines.into());
        table.set_letters(updated(table.get_letters(), ('A'..).take(lines.into()).map(Into::into)));
        table.set_points(updated(table.get_points(), diagram.points));
        table.set_ghost(if self.can_place { stone(diagram.to_move) } else { Stone::None });
        table.set_moves(updated(
            table.get_moves(),
            diagram.moves.iter().take(MAX_LISTED_MOVES).map(|&m| words::action(m).into()),
        ));
        table.set_played(diagram.played as i32);
        table.set_is_study(!self.panel.is_empty());
        table.set_panel(binder.blocks(table.get_panel(), self.panel));
        table.set_back(binder.choice(self.back));
        table.set_terms(self.terms.into());
        let [upper, lower] = self.seats.map(|(card, more)| SeatCard {
            more: more.map(|more| binder.choice(more)).unwrap_or_default(),
            ..card
        });
        table.set_upper(upper);
        table.set_lower(lower);
        table.set_actions(binder.choices(table.get_actions(), self.actions));
        table.set_has_chat(self.chat.is_some());
        if let Some(chat) = self.chat {
            table.set_audience(chat.audience.into());
            let lines = chat
                .lines
                .into_iter()
                .map(|(line, intent)| wuzi_ui::ChatLine { id: binder.id(intent), ..line });
            table.set_chat(updated(table.get_chat(), lines));
            table.set_phrases(binder.choices(table.get_phrases(), chat.phrases));
        }
    }
}

/// A card with the stone and the clock filled in.
fn seat_card(game: &Game, seat: Seat, clocks: Clocks, running: Option<RunningClock>) -> SeatCard {
    let since = running.filter(|clock| clock.seat == seat).map(|clock| clock.since);
    let left = clocks
        .left(seat)
        .map(|left| left.saturating_sub(since.map(|at| now().since(at)).unwrap_or_default()));
    SeatCard {
        stone: stone(game.colour_of(seat)),
        is_active: since.is_some(),
        clock: left.map(words::clock).unwrap_or_default().into(),
        is_low: left.is_some_and(|left| left < LOW_TIME),
        ..SeatCard::default()
    }
}

/// Says why a row of five or more has not won.
fn idle_row_banner(game: &Game) -> Option<Block> {
    let title = if game.idle_row()? > 5 {
        tr!("Six in a row does not win")
    } else {
        tr!("A five blocked at both ends does not win")
    };
    Some(banner(Tone::Plain, title).detail(words::rule_hint(game.setup().rule)))
}

/// A game's terms, or its opening's name once it has one.
fn caption(game: &Game, terms: String) -> String {
    let name = words::named_opening(game.moves(), game.setup().size);
    words::dotted([words::when(game.setup().rule == Rule::Renju, name), terms])
}
