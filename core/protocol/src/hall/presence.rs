//! What peers tell each other in the hall. These types are part of the wire format.

use serde::{Deserialize, Serialize};
use wuzi_rules::Seat;

use crate::{GameId, Name, Nonce, PlayerKey, Terms};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Presence {
    pub name: Name,
    pub is_bot: bool,
    pub status: Status,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Status {
    #[default]
    Free,
    Seeking(Terms),
    Hosting {
        room: u16,
        terms: Terms,
        host_seat: Seat,
    },
    /// The table is not told when the game is private or has yet to start.
    Playing(Option<AnnouncedGame>),
    Watching(GameId),
}

/// A game in progress, as one of its players announces it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AnnouncedGame {
    pub game: GameId,
    pub terms: Terms,
    pub opponent: PlayerKey,
    pub opponent_name: Name,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Request {
    /// Names this request, and goes into the header that answers it.
    pub nonce: Nonce,
    pub terms: Terms,
    /// Left open in a quick match, where the longer wait takes the first seat.
    pub asker_seat: Option<Seat>,
    pub purpose: Purpose,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Purpose {
    Challenge,
    JoinRoom,
    QuickMatch,
    /// A new game after that one.
    Rematch(GameId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Decline {
    No,
    Busy,
    TooSoon,
    /// The player left, or the room closed.
    Gone,
}
