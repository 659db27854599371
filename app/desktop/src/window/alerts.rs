//! What calls for the player's ear, or for a notification while they look elsewhere.

use slint::winit_030::{WinitWindowAccessor, winit::window::UserAttentionType};
use tr::tr;
use wuzi_protocol::{GameId, PlayerKey};
use wuzi_rules::Seat;

use super::{game::is_low, intent::Page, sound::Sound, state::State};

/// As much of the state as alerts depend on. They come from the difference between two of these.
#[derive(Default)]
pub(super) struct Moment {
    game: Option<Course>,
    askers: Vec<PlayerKey>,
    /// Network games that wait for this player.
    turns: Vec<GameId>,
}

struct Course {
    page: Page,
    moves: usize,
    result: Option<Sound>,
    /// For each seat, whether it is played here and short of time.
    lows: [bool; 2],
}

fn result_sound(winner: Option<Seat>, own: Option<Seat>) -> Sound {
    match winner {
        None => Sound::Draw,
        Some(winner) if own == Some(winner.other()) => Sound::Loss,
        Some(_) => Sound::Win,
    }
}

impl Course {
    fn of(state: &State) -> Option<Self> {
        let (moves, result, lows) = if let Some(table) = state.table() {
            let game = &table.game;
            let result = game
                .outcome
                .filter(|_| game.is_final)
                .map(|end| result_sound(end.winner, game.seat));
            (
                game.position.game.moves().len(),
                result,
                Seat::BOTH.map(|seat| {
                    game.seat == Some(seat) && is_low(game.position.clocks, seat, game.clock)
                }),
            )
        } else {
            let local = state.view.local.as_ref().filter(|_| state.page == Page::Local)?;
            let own = local.computer().map(|computer| computer.seat.other());
            let result = local.end().map(|(winner, _)| result_sound(winner, own));
            (
                local.game().moves().len(),
                result,
                Seat::BOTH.map(|seat| is_low(local.clocks(), seat, local.running_clock())),
            )
        };
        Some(Self { page: state.page.clone(), moves, result, lows })
    }
}

impl Moment {
    pub(super) fn of(state: &State) -> Self {
        let games = state.view.tables.iter().map(|table| &table.game);
        Self {
            game: Course::of(state),
            askers: state.view.hall.requests.iter().map(|(asker, _)| *asker).collect(),
            turns: games.filter(|game| game.is_my_turn()).map(|game| game.id).collect(),
        }
    }

    fn new_asker(&self, earlier: &Self) -> Option<PlayerKey> {
        self.askers.iter().copied().find(|asker| !earlier.askers.contains(asker))
    }

    pub(super) fn sound_since(&self, earlier: &Self) -> Option<Sound> {
        let courses =
            self.game.as_ref().zip(earlier.game.as_ref()).filter(|(new, old)| new.page == old.page);
        let of_game = courses.into_iter().flat_map(|(new, old)| {
            [
                (new.moves > old.moves).then_some(Sound::Stone),
                Seat::BOTH
                    .into_iter()
                    .any(|seat| new.lows[seat] && !old.lows[seat])
                    .then_some(Sound::LowTime),
                new.result.filter(|_| old.result.is_none()),
            ]
        });
        of_game.chain([self.new_asker(earlier).map(|_| Sound::Challenge)]).flatten().max()
    }

    pub(super) fn news_since(&self, earlier: &Self, state: &State) -> Option<String> {
        let view = &state.view;
        let asker = self.new_asker(earlier).and_then(|asker| view.neighbour(asker));
        let challenge =
            asker.map(|asker| tr!("{} asks for a game", view.label(asker.key, &asker.name)));
        challenge.or_else(|| {
            let id = self.turns.iter().find(|id| !earlier.turns.contains(id))?;
            let game = &view.tables.iter().find(|table| table.game.id == *id)?.game;
            let opponent = &game.header.players[game.seat?.other()];
            Some(tr!("Your move against {}", opponent.name))
        })
    }
}

/// Does nothing if the window is the one in use.
pub(super) fn notify(window: &slint::Window, news: String) {
    window.with_winit_window(|window| {
        if !window.has_focus() {
            window.request_user_attention(Some(UserAttentionType::Informational));
            // A summary is plain text, where a body may be read as markup.
            let show = move || {
                // Otherwise macOS asks the player which application is meant.
                #[cfg(target_os = "macos")]
                let _ = notify_rust::set_application("wuzi.desktop");
                notify_rust::Notification::new()
                    .appname("Wuzi")
                    .icon("wuzi")
                    .summary(&news)
                    .show()
                    .is_ok()
            };
            let _ = std::thread::Builder::new().spawn(show);
        }
    });
}
