//! The game screen, which is the same for every kind of game.

mod local;
mod remote;
mod remote_banners;

use std::time::Duration;

use slint::ComponentHandle;
use tr::tr;
use wuzi_client::{LocalCommand, now};
use wuzi_protocol::{Act, Command, RunningClock};
use wuzi_rules::{Clocks, Colour, Ending, Game, Move, Point, Seat, Size};
use wuzi_ui::{Intersection, MainWindow, Mark, SeatCard, Stone, Table, Tone};

use super::{
    binder::{Binder, updated},
    blocks::{Block, Button, banner, stone},
    intent::{Intent, Page},
    state::State,
    words,
};

const LOW_TIME: Duration = Duration::from_secs(15);

pub(super) struct Scene<'a> {
    game: &'a Game,
    can_place: bool,
    back: Button,
    terms: String,
    /// The upper card, then the lower.
    seats: [(SeatCard, Option<Button>); 2],
    actions: Vec<Button>,
    chat: Option<Chat>,
    pub(super) banners: Vec<Block>,
    pub(super) is_ticking: bool,
}

struct Chat {
    audience: String,
    /// Each with what a click on its author's name does.
    lines: Vec<(wuzi_ui::ChatLine, Intent)>,
    phrases: Vec<Button>,
}

pub(super) fn scene(state: &State) -> Option<Scene<'_>> {
    match &state.page {
        Page::Local => state.view.local.as_ref().map(local::scene),
        Page::Table(_) => state.table().map(|table| remote::scene(&state.view, table)),
        Page::Opened(table) => Some(remote::finished_scene(&state.view, table)),
        Page::Home | Page::Online | Page::Settings => None,
    }
}

/// What a click on the board means.
pub(super) fn placement(state: &State, index: i32) -> Option<Intent> {
    let scene = scene(state).filter(|scene| scene.can_place)?;
    let action = Move::Place(points_from_top(scene.game.setup().size).nth(index.try_into().ok()?)?);
    Some(match state.page {
        Page::Table(game) => Command::Act(game, Act::Play(action)).into(),
        _ => LocalCommand::Play(action).into(),
    })
}

impl Scene<'_> {
    pub(super) fn show(self, window: &MainWindow, binder: &mut Binder) {
        let (table, game) = (window.global::<Table>(), self.game);
        let lines = game.setup().size.get();
        table.set_lines(lines.into());
        table.set_letters(updated(table.get_letters(), ('A'..).take(lines.into()).map(Into::into)));
        table.set_points(updated(
            table.get_points(),
            points_from_top(game.setup().size).map(|at| intersection(game, at)),
        ));
        table.set_ghost(if self.can_place { stone(game.colour_to_move()) } else { Stone::None });
        table.set_moves(updated(
            table.get_moves(),
            game.moves().iter().map(|&m| words::action(m).into()),
        ));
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

fn points_from_top(size: Size) -> impl Iterator<Item = Point> {
    size.points().map(move |point| Point { row: size.get() - 1 - point.row, ..point })
}

fn intersection(game: &Game, point: Point) -> Intersection {
    let (colour, name) = (game.board().get(point), words::action(Move::Place(point)));
    let mark = match game.ending() {
        Some(Ending::Five { stones, .. }) if stones.contains(&point) => Mark::Winning,
        _ if game.moves().last() == Some(&Move::Place(point)) => Mark::Last,
        _ => Mark::None,
    };
    let spoken = match colour {
        None => tr!("{}, empty", name),
        Some(Colour::Black) => tr!("{}, black", name),
        Some(Colour::White) => tr!("{}, white", name),
    };
    Intersection {
        stone: colour.map_or(Stone::None, stone),
        mark,
        is_star: is_star(game.setup().size, point),
        spoken: spoken.into(),
    }
}

fn is_star(size: Size, point: Point) -> bool {
    let inset = if size.get() < 12 { 2 } else { 3 };
    let is_corner =
        [point.column, point.row].iter().all(|&at| at == inset || at == size.get() - 1 - inset);
    is_corner || (size.get() % 2 == 1 && point == size.centre())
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

fn overline_banner(game: &Game) -> Option<Block> {
    let explanation = || {
        banner(Tone::Plain, tr!("Six in a row does not win"))
            .detail(words::rule_hint(game.setup().rule))
    };
    game.last_move_is_idle_overline().then(explanation)
}
