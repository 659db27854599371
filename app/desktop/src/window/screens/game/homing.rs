//! Taking a player back to the standings when their tournament game has ended.

use std::time::Duration;

use wuzi_client::now;
use wuzi_protocol::Time;
use wuzi_ui::GameUi;

use crate::window::{
    action::Screen,
    common::{adapter::Context, events},
    navigation::signed_game,
};

/// Long enough to take in the last move and the result.
const LINGERING: Duration = Duration::from_secs(8);

#[derive(Clone, Copy, Default)]
pub(super) enum Homing {
    /// The player came to a finished game, or has chosen to stay.
    #[default]
    Off,
    Playing,
    LeavesAt(Time),
}

impl Homing {
    /// Says how long the player has left at the board, once the game is over.
    pub(super) fn tick(&mut self, cx: &Context) -> Option<Duration> {
        let Screen::Signed(id) = cx.screen else { return None };
        let game = Some(&signed_game(&cx.view, id)?.game).filter(|game| game.seat.is_some())?;
        let (tournament, _) = events::tournament_of(&cx.view, id)?;
        let is_occupied = || cx.dialog.is_some() || !cx.ui::<GameUi>().get_draft().is_empty();
        *self = match *self {
            _ if !game.is_final => Self::Playing,
            Self::Playing => Self::LeavesAt(now() + LINGERING),
            Self::LeavesAt(_) if is_occupied() => Self::Off,
            Self::LeavesAt(time) if time <= now() => {
                cx.send(Screen::Tournament(tournament.id));
                Self::Off
            }
            unchanged => unchanged,
        };
        if let Self::LeavesAt(time) = self { Some(time.since(now())) } else { None }
    }
}
