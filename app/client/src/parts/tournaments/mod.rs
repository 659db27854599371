//! Tournaments.

mod command;

pub use command::{EventFileError, TournamentCommand};
