//! The rules of Gomoku, pure and deterministic: a state and an action give a new state or a named
//! [`Refusal`]. Nothing here knows of players' keys, files, networks or the time of day.

mod board;
mod clock;
mod game;
mod point;
mod setup;

pub use board::{Board, Colour, DIRECTIONS};
pub use clock::{BadTimeControl, Clocks, TimeControl};
pub use game::{Ending, Game, Move, Refusal, Seat};
pub use point::{BadPoint, Point};
pub use setup::{BadSize, Opening, Rule, Setup, Size, UnknownRule};
