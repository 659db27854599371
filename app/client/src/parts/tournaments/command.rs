//! What a front asks about tournaments.

use std::path::PathBuf;

use wuzi_protocol::{EventId, GameId};
use wuzi_tournament::{Conduct, Direction, LegId, Plan, file};

/// A refusal is answered with [`crate::Update::TournamentRefused`].
#[derive(Clone, Debug)]
pub enum TournamentCommand {
    /// Answers with [`crate::Update::EventCreated`].
    Create {
        plan: Plan,
        conduct: Conduct,
        /// Whether the director enters it too.
        plays: bool,
    },
    Enter(EventId),
    Leave(EventId),
    /// Says that the player is ready for a leg, or no longer is.
    Ready(EventId, LegId, bool),
    Direct(EventId, Direction),
    /// Deletes the copy of one that is over, or that the player has left.
    Forget(EventId),
    /// Answers with [`crate::Update::Opened`].
    OpenGame(EventId, GameId),
    /// Writes the kind of file that the extension names, and answers with [`crate::Update::Saved`].
    Export(EventId, PathBuf),
    /// Verifies a file and keeps it, and answers with [`crate::Update::EventOpened`].
    Import(PathBuf),
}

/// Why a file gave no tournament.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum EventFileError {
    #[error("{0}")]
    Io(String),
    #[error(transparent)]
    File(#[from] file::FileError),
}
