//! The clocks of a live board.

use std::time::Duration;

use wuzi_client::now;
use wuzi_protocol::LiveBoard;
use wuzi_rules::Colour;
use wuzi_ui::{LiveClocks, Stone};

use super::{clocks, faces};

pub(in crate::window) fn read_clocks(live: Option<&LiveBoard>) -> LiveClocks {
    let Some(live) = live else {
        return LiveClocks { black: -1, white: -1, to_move: Stone::None };
    };
    let [black, white] = [Colour::Black, Colour::White].map(|colour| {
        let spent = if colour == live.to_move { now().since(live.since) } else { Duration::ZERO };
        clocks::reading(
            live.left.map(|left| left[usize::from(colour == Colour::White)].saturating_sub(spent)),
        )
    });
    LiveClocks { black, white, to_move: faces::stone(live.to_move) }
}

/// All such clocks turn over together, so that they cost one frame a second.
pub(in crate::window) fn until_next_second() -> Duration {
    Duration::from_millis(1001 - now().0 % 1000)
}
