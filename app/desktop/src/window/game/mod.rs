//! The game screen, which is the same for every kind of game.

mod diagram;
mod live;
mod local;
mod opening;
mod remote;
mod remote_banners;
mod replay;
mod review;

use std::time::Duration;

use diagram::Diagram;
pub(super) use diagram::point_named;
use slint::ComponentHandle;
use tr::tr;
use wuzi_client::{LocalCommand, now};
use wuzi_protocol::{Act, Command, RunningClock};
use wuzi_rules::{Clocks, Game, Move, Point, Rule, Seat, TimeControl};
use wuzi_ui::{MainWindow, SeatCard, Stone, Table, Tone};

use super::{
    binder::{Binder, updated},
    blocks::{Block, Button, banner, button, stone},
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
    /// From when something in it counts time.
    pub(super) ticks_from: Option<wuzi_protocol::Time>,
}

struct Chat {
    audience: String,
    /// Each with what a click on its author's name does.
    lines: Vec<(wuzi_ui::ChatLine, Intent)>,
    phrases: Vec<Button>,
}

pub(super) fn scene(state: &State) -> Option<Scene> {
    let mut scene = match &state.page {
        Page::Local => local::scene(state, state.view.local.as_ref()?),
        Page::Table(_) => remote::scene(state, state.table()?),
        Page::Study => replay::scene(state),
        Page::Home | Page::Archive | Page::Online | Page::Settings => return None,
    };
    if let Some(point) = state.aim.filter(|&point| scene.can_place && scene.diagram.aim(point)) {
        let confirm = play_at(state, point).map(|play| button(tr!("Confirm"), play).primary());
        let question = banner(Tone::Good, tr!("Play {}?", words::action(Move::Place(point))));
        let question = question.button(button(tr!("Cancel"), Intent::Aim(None))).buttons(confirm);
        scene.banners.insert(0, question);
    }
    Some(scene)
}

/// What a click on the board means.
pub(super) fn placement(state: &State, index: i32) -> Option<Intent> {
    let scene = scene(state).filter(|scene| scene.can_place)?;
    let point = diagram::points_from_top(scene.diagram.size).nth(index.try_into().ok()?)?;
    let is_free = scene.diagram.points[index as usize].stone == Stone::None
        || scene.diagram.points[index as usize].mark == wuzi_ui::Mark::Offered;
    let needs_confirming = state.preferences.confirm_moves && state.page != Page::Study && is_free;
    if needs_confirming && state.aim != Some(point) {
        Some(Intent::Aim(Some(point)))
    } else {
        play_at(state, point)
    }
}

fn play_at(state: &State, point: Point) -> Option<Intent> {
    Some(Intent::Aim(None).then(match state.page {
        Page::Table(id) => Intent::from(Command::Act(
            id,
            Act::Play(state.table()?.game.position.game.move_at(point)),
        )),
        Page::Local => LocalCommand::Play(state.view.local.as_ref()?.game().move_at(point)).into(),
        _ => StudyAct::Play(Move::Place(point)).into(),
    }))
}

fn review_button(state: &State) -> Button {
    button(tr!("Review"), Intent::Review).enabled(state.may_use_engine()).shortcut('r')
}

impl Scene {
    /// `news` is the most pressing banner's title.
    pub(super) fn show(self, news: String, window: &MainWindow, binder: &mut Binder) {
        let (table, diagram) = (window.global::<Table>(), self.diagram);
        let lines = diagram.size.get();
        table.set_announcement(words::dotted([diagram.announcement(), news]).into());
        table.set_is_won(diagram.is_won);
        table.set_lines(lines.into());
        table.set_letters(updated(table.get_letters(), ('A'..).take(lines.into()).map(Into::into)));
        table.set_points(updated(table.get_points(), diagram.points));
        table.set_ghost(if self.can_place { stone(diagram.to_move) } else { Stone::None });
        let marks = diagram.move_marks.into_iter().chain(std::iter::repeat(""));
        table.set_moves(updated(
            table.get_moves(),
            diagram
                .moves
                .iter()
                .take(MAX_LISTED_MOVES)
                .zip(marks)
                .map(|(&action, mark)| (words::action(action) + mark).into()),
        ));
        table.set_played(diagram.played as i32);
        table.set_is_study(!self.panel.is_empty());
        table.set_panel(binder.blocks(table.get_panel(), self.panel));
        table.set_back(binder.choice(self.back.shortcut('b')));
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

fn time_left(clocks: Clocks, seat: Seat, running: Option<RunningClock>) -> Option<Duration> {
    let spent = running.filter(|clock| clock.seat == seat).map(|clock| now().since(clock.since));
    Some(clocks.left(seat)?.saturating_sub(spent.unwrap_or_default()))
}

pub(super) fn is_low(clocks: Clocks, seat: Seat, running: Option<RunningClock>) -> bool {
    let low = match clocks.control() {
        TimeControl::PerMove { seconds } => LOW_TIME.min(Duration::from_secs(seconds.into()) / 3),
        _ => LOW_TIME,
    };
    time_left(clocks, seat, running).is_some_and(|left| left < low)
}

/// A card with the stone and the clock filled in.
fn seat_card(game: &Game, seat: Seat, clocks: Clocks, running: Option<RunningClock>) -> SeatCard {
    SeatCard {
        stone: stone(game.colour_of(seat)),
        is_active: running.is_some_and(|clock| clock.seat == seat),
        clock: time_left(clocks, seat, running).map(words::clock).unwrap_or_default().into(),
        is_low: is_low(clocks, seat, running),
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
