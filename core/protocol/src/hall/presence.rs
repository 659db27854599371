//! What peers tell each other in the hall. These types are part of the wire format.

use serde::{Deserialize, Serialize};
use wuzi_rules::Seat;

use crate::{GameId, Name, Nonce, PlayerKey, Terms};

/// How a player appears to the hall.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Presence {
    /// Their nickname.
    pub name: Name,
    /// As their own app declares.
    pub is_bot: bool,
    /// What they are doing.
    pub status: Status,
}

/// What a player is doing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Status {
    /// Nothing.
    #[default]
    Free,
    /// Waiting for a quick match on these terms.
    Seeking(Terms),
    /// Waiting in a room for anyone to join.
    Hosting {
        /// The room's number, which no other in the hall has for long.
        room: u16,
        /// The terms on offer.
        terms: Terms,
        /// The seat that the host will take.
        host_seat: Seat,
    },
    /// The table is not told when the game is private or has yet to start.
    Playing(Option<AnnouncedGame>),
    /// Watching that game, whose players answer by sending its log.
    Watching(GameId),
}

/// A game in progress, as one of its players announces it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AnnouncedGame {
    /// Its id.
    pub game: GameId,
    /// Its terms.
    pub terms: Terms,
    /// The other player.
    pub opponent: PlayerKey,
    /// Their nickname, as it is in the header.
    pub opponent_name: Name,
}

/// One player's asking another for a game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Request {
    /// Names this request, and goes into the header that answers it.
    pub nonce: Nonce,
    /// The terms on offer.
    pub terms: Terms,
    /// Left open in a quick match, where the longer wait takes the first seat.
    pub asker_seat: Option<Seat>,
    /// What prompted it.
    pub purpose: Purpose,
}

/// What prompted a [`Request`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Purpose {
    /// The asker chose this player, who must answer.
    Challenge,
    /// The asker enters this player's room.
    JoinRoom,
    /// Both seek a game on the same terms.
    QuickMatch,
    /// A new game after that one.
    Rematch(GameId),
}

/// Why a [`Request`] was turned down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Decline {
    /// The player said no.
    No,
    /// They are in a game, or have too many requests.
    Busy,
    /// It came too soon after the last that they declined.
    TooSoon,
    /// The player left, or the room closed.
    Gone,
}
