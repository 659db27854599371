//! A second window, which shows a tournament to the room.

use std::{rc::Rc, time::Duration};

use slint::{CloseRequestResponse, ComponentHandle, SharedString};
use tr::tr;
use wuzi_client::{
    View, now,
    tournament::{EncounterView, LegState, LegView, Stage, TournamentView},
};
use wuzi_protocol::LiveBoard;
use wuzi_rules::Colour;
use wuzi_ui::{MainWindow, ProjectorUi, ProjectorWindow, ShownBoard, ShownPairing, Theme};

use crate::window::{
    action::Action,
    art,
    common::{
        adapter::{Adapter, Context, Link},
        clocks, events, faces, guests, live,
        models::updated,
    },
    navigation::signed_game,
    words::{self, dotted, when},
};

/// What does not fit at once takes turns, each this long.
const TURN: Duration = Duration::from_secs(10);
const STANDINGS_AT_ONCE: usize = 12;
const BOARDS_AT_ONCE: usize = 6;
const PAIRINGS_AT_ONCE: usize = 16;

#[derive(Default)]
pub(super) struct Projector {
    window: Option<ProjectorWindow>,
    /// Tells the shell that the player has closed the window.
    on_close: Option<Rc<dyn Fn()>>,
    /// The turn that is on screen, unless all must be shown anew.
    turn: Option<usize>,
    boards: Vec<LiveBoard>,
}

pub(super) fn connect(_: &MainWindow, link: &Link<Projector>) {
    let on_close = link.send(Action::Project(None)).into();
    link.set_up(|projector| projector.on_close = Some(on_close));
}

/// The part of `items` whose turn it is.
fn in_turn<T>(items: &[T], at_once: usize, turn: usize) -> &[T] {
    items.chunks(at_once).cycle().nth(turn % items.len().div_ceil(at_once).max(1)).unwrap_or(&[])
}

/// The board of a game in play, with Black's name and White's. The feed leaves out this player's own.
fn board(view: &View, leg: &LegView) -> Option<(LiveBoard, [String; 2])> {
    if let Some(game) =
        signed_game(view, leg.game).map(|table| &table.game).filter(|game| game.seat.is_some())
    {
        let (position, clocks) = (&game.position.game, game.position.clocks);
        let seats = [Colour::Black, Colour::White].map(|colour| position.seat_of(colour));
        let board = LiveBoard {
            board: position.board().clone(),
            moves: position.moves().len(),
            last: position.moves().last().and_then(|action| action.point()),
            to_move: position.colour_of(position.seat_to_act()),
            left: clocks.left(seats[0]).zip(clocks.left(seats[1])).map(Into::into),
            since: game.clock.map_or_else(now, |clock| clock.since),
        };
        let names = seats.map(|seat| game.header.players[seat].name.to_string());
        return (!leg.terms.private).then_some((board, names));
    }
    let live = view.live.iter().find(|live| live.id == leg.game)?;
    Some((live.board.clone()?, live.players.each_ref().map(|(key, name)| view.label(*key, name))))
}

fn pairings(tournament: &TournamentView) -> Vec<ShownPairing> {
    let round = tournament.rounds.get(events::open_round(tournament));
    let encounters: Vec<&EncounterView> = match tournament.plan.is_arena() {
        true => tournament
            .rounds
            .iter()
            .rev()
            .flat_map(|round| &round.encounters)
            .take(PAIRINGS_AT_ONCE)
            .collect(),
        false => round.iter().flat_map(|round| &round.encounters).collect(),
    };
    let boards = (1..).zip(encounters).map(|(board, met)| {
        let has_score = met.legs.iter().any(|leg| matches!(leg.state, LegState::Over { .. }));
        let [first, second] = met.players.map(|player| tournament.label(player).into());
        let score =
            if has_score { format!("{} – {}", met.score[0], met.score[1]) } else { "–".into() };
        let board = when(!tournament.plan.is_arena(), format!("{board}")).into();
        ShownPairing { board, first, second, score: score.into() }
    });
    let byes = round.iter().flat_map(|round| &round.byes).map(|&entrant| ShownPairing {
        first: tournament.label(entrant).into(),
        score: tr!("Bye").into(),
        ..ShownPairing::default()
    });
    boards.chain(byes).collect()
}

impl Projector {
    fn open(&self) -> Result<ProjectorWindow, slint::PlatformError> {
        let window = ProjectorWindow::new()?;
        art::connect(&window.global());
        let theme = window.global::<Theme>();
        theme.set_follows_system(false);
        theme.set_prefers_dark(true);
        let fill_screen = |wanted: fn(bool) -> bool| {
            let handle = window.as_weak();
            move || {
                if let Some(shown) = handle.upgrade() {
                    shown.window().set_fullscreen(wanted(shown.window().is_fullscreen()));
                }
            }
        };
        window.global::<ProjectorUi>().on_toggled_full_screen(fill_screen(|is_full| !is_full));
        window.global::<ProjectorUi>().on_escaped(fill_screen(|_| false));
        let on_close = self.on_close.clone();
        window.window().on_close_requested(move || {
            on_close.iter().for_each(|on_close| on_close());
            CloseRequestResponse::HideWindow
        });
        window.show()?;
        Ok(window)
    }

    fn show_turn(&mut self, view: &View, tournament: &TournamentView, turn: usize) {
        let Some(window) = &self.window else { return };
        let (ui, has_started) = (window.global::<ProjectorUi>(), !tournament.rounds.is_empty());
        ui.set_title(tournament.plan.title.to_string().into());
        ui.set_stage(words::stage(tournament).into());
        ui.set_rounds(events::rounds(tournament));
        ui.set_caption(
            if has_started { tr!("Standings") } else { events::bustle(tournament) }.into(),
        );
        let has_tie_break = !tournament.plan.format.tie_breaks().is_empty();
        let headings = [
            when(has_tie_break, tr!("Points")),
            if has_tie_break { tr!("Tie-break") } else { tr!("Points") },
        ];
        let headings = headings.into_iter().filter(|heading| has_started && !heading.is_empty());
        ui.set_headings(updated(ui.get_headings(), headings.map(SharedString::from)));
        let standings = events::standings(tournament);
        let standings = in_turn(&standings, STANDINGS_AT_ONCE, turn);
        ui.set_standings(events::rank_rows(ui.get_standings(), tournament, standings));
        ui.set_podium(updated(ui.get_podium(), events::podium(tournament)));

        let in_play = events::legs(tournament).filter(|leg| leg.state == LegState::Playing);
        let boards: Vec<_> = in_play.filter_map(|leg| board(view, leg)).collect();
        let pairings = pairings(tournament);
        // While somebody has yet to sit down, every other turn shows who sits where.
        let is_seating = !tournament.plan.is_league()
            && events::legs(tournament)
                .any(|leg| leg.id.leg == 0 && matches!(leg.state, LegState::Waiting { .. }));
        let page = if is_seating && !boards.is_empty() { turn / 2 } else { turn };
        let boards =
            if is_seating && turn % 2 == 1 { &[] } else { in_turn(&boards, BOARDS_AT_ONCE, page) };
        let faces = boards.iter().map(|(live, [black, white])| ShownBoard {
            sketch: faces::sketch(&live.board, live.last),
            black: black.into(),
            white: white.into(),
        });
        ui.set_boards(updated(ui.get_boards(), faces));
        self.boards = boards.iter().map(|(live, _)| live.clone()).collect();
        let pairings = in_turn(&pairings, PAIRINGS_AT_ONCE, page).iter().cloned();
        ui.set_pairings(updated(ui.get_pairings(), pairings));
        ui.set_pairings_title(match tournament.plan.is_arena() {
            true => tr!("Pairings").into(),
            false => words::round(tournament, events::open_round(tournament)).into(),
        });
        let plan = &tournament.plan;
        ui.set_welcome(match tournament.stage {
            Stage::Entering if ui.get_link().is_empty() => tr!("Open Wuzi and click Join").into(),
            Stage::Entering => tr!("Click Join in Wuzi, or scan this").into(),
            _ => words::stage(tournament).into(),
        });
        ui.set_welcome_detail(
            dotted([words::format(plan.format), words::terms(&plan.terms)]).into(),
        );
    }
}

impl Adapter for Projector {
    fn show(&mut self, cx: &Context) {
        match (cx.projected, &self.window) {
            (Some(_), None) => match self.open() {
                Ok(window) => self.window = Some(window),
                Err(error) => {
                    cx.toast(tr!("The projector's window could not be opened: {}", error));
                    cx.send(Action::Project(None));
                }
            },
            (None, Some(window)) => {
                let _ = window.hide();
                self.window = None;
            }
            _ => {}
        }
        self.turn = None;
        let link = cx.guests.links.first();
        if let Some(ui) = self.window.as_ref().map(|window| window.global::<ProjectorUi>()) {
            let url = link.map(|link| link.url.trim_start_matches("http://")).unwrap_or_default();
            if ui.get_link() != url {
                ui.set_code(link.map(|link| guests::image(&link.code)).unwrap_or_default());
                ui.set_link(url.into());
            }
        }
    }

    fn tick(&mut self, cx: &Context) -> Option<Duration> {
        let tournament = events::tournament(&cx.view, cx.projected?)?;
        let turn = (u128::from(now().0) / TURN.as_millis()) as usize;
        if self.turn.replace(turn) != Some(turn) {
            self.show_turn(&cx.view, tournament, turn);
        }
        let ui = self.window.as_ref()?.global::<ProjectorUi>();
        let readings = self.boards.iter().map(|board| live::read_clocks(Some(board)));
        ui.set_clocks(updated(ui.get_clocks(), readings));
        let countdown = tournament.countdown.filter(|countdown| countdown.until > now());
        ui.set_awaited(
            countdown.map(|countdown| words::awaited(countdown.to)).unwrap_or_default().into(),
        );
        ui.set_seconds(clocks::reading(countdown.map(|countdown| countdown.until.since(now()))));
        Some(live::until_next_second())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_item_has_its_turn() {
        let turns: Vec<_> = (0..4).map(|turn| in_turn(&[1, 2, 3, 4, 5], 2, turn)).collect();
        assert_eq!(turns, [&[1, 2][..], &[3, 4], &[5], &[1, 2]]);
        assert_eq!(in_turn::<u8>(&[], 2, 7), [0; 0]);
    }
}
