//! What travels on the live feed. Each frame states a current value.

use serde::{Deserialize, Serialize};
use wuzi_rules::{Board, Colour, Point, Seat, Size};

use super::LiveBoard;
use crate::{
    GameId, TableView, Time,
    time::{millis, span},
    wire::Stamp,
};

const POINTS_PER_BYTE: usize = 4;
/// What each value of a point's two bits means.
const CONTENTS: [Option<Colour>; 3] = [None, Some(Colour::Black), Some(Colour::White)];

/// A variant's place is its tag.
#[derive(Serialize, Deserialize)]
pub(super) enum Frame {
    /// The game of the receiver's whose board the sender wants, if any.
    Follow { stamp: Stamp, game: Option<GameId> },
    /// The sender's game, whose turn has lasted that long.
    Board { stamp: Stamp, elapsed_ms: u32, snapshot: Snapshot },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Snapshot {
    pub(super) game: GameId,
    pub(super) sender: Colour,
    to_act: Colour,
    moves: u16,
    last: Option<Point>,
    /// Black's, then White's.
    left_ms: Option<[u32; 2]>,
    /// Two bits for each point, in the order of [`Size::points`], from each byte's low end.
    stones: Vec<u8>,
}

impl Snapshot {
    pub(super) fn of(table: &TableView, sender: Seat) -> Self {
        let (game, clocks) = (&table.position.game, table.position.clocks);
        let size = game.setup().size;
        let mut stones = vec![0; size.area().div_ceil(POINTS_PER_BYTE)];
        for (place, point) in size.points().enumerate() {
            let bits = game.board().get(point).map_or(0, |colour| colour as u8 + 1);
            stones[place / POINTS_PER_BYTE] |= bits << shift(place);
        }
        let left_ms = |colour| clocks.left(game.seat_of(colour)).map(millis);
        Self {
            game: table.id,
            sender: game.colour_of(sender),
            to_act: game.colour_of(game.seat_to_act()),
            moves: game.moves().len().try_into().unwrap_or(u16::MAX),
            last: game.moves().last().and_then(|action| action.point()),
            left_ms: left_ms(Colour::Black).zip(left_ms(Colour::White)).map(Into::into),
            stones,
        }
    }

    /// Nothing, unless it is a board of that size with a stone where the last move was.
    pub(super) fn board(&self, size: Size, since: Time) -> Option<LiveBoard> {
        if self.stones.len() != size.area().div_ceil(POINTS_PER_BYTE) {
            return None;
        }
        let mut board = Board::new(size);
        for (place, point) in size.points().enumerate() {
            let bits = self.stones[place / POINTS_PER_BYTE] >> shift(place) & 0b11;
            board.set(point, *CONTENTS.get(usize::from(bits))?);
        }
        self.last.is_none_or(|last| board.get(last).is_some()).then(|| LiveBoard {
            board,
            moves: self.moves.into(),
            last: self.last,
            to_move: self.to_act,
            left: self.left_ms.map(|left| left.map(span)),
            since,
        })
    }
}

fn shift(place: usize) -> usize {
    2 * (place % POINTS_PER_BYTE)
}
