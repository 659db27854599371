//! The rules of Gomoku, pure and deterministic: a state and an action give a new state or a named
//! [`Refusal`]. Nothing here knows of players' keys, files, networks or the time of day.
#![warn(missing_docs)]

mod board;
mod clock;
mod game;
mod judge;
mod opening;
mod point;
mod setup;
mod symmetry;

pub use board::{Board, Colour, DIRECTIONS};
pub use clock::{BadTimeControl, Clocks, TimeControl};
pub use game::{Ending, Game, Move, Refusal, Seat};
pub use judge::{Foul, Verdict};
pub use opening::{Choice, Opening, Step, UnknownOpening, Zone};
pub use point::{BadPoint, Point};
pub use setup::{BadSize, Rule, Setup, Size, UnknownRule};
pub use symmetry::NamedOpening;
