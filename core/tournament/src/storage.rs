//! What tournaments need of a profile.

use serde::{Deserialize, Serialize};
use wuzi_protocol::{EventId, GameId, log::Log};

use crate::{Conduct, signed::Application};

/// What a profile keeps beside a tournament's file, and shows to nobody.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Notes {
    /// How this player runs it, if they created it.
    pub conduct: Option<Conduct>,
    /// The last that this player made.
    pub application: Option<Application>,
}

/// The disk refused. Telling the player is the storage's job.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DiskFailed;

/// A profile's files. Only an append may be left half done by a crash.
pub trait Storage {
    /// Makes these bytes the tournament's file, durably.
    fn replace(&mut self, event: EventId, bytes: &[u8]) -> Result<(), DiskFailed>;
    /// Adds to that file. With `is_own`, the bytes hold a posting of this player's, and must
    /// survive a power cut.
    fn append(&mut self, event: EventId, bytes: &[u8], is_own: bool) -> Result<(), DiskFailed>;
    /// Replaces the notes beside it.
    fn note(&mut self, event: EventId, notes: &Notes) -> Result<(), DiskFailed>;
    /// Whether all that the node has signed is on the disk, and so may be shown to others.
    fn has_stored_all_games(&self) -> bool;
    /// The player's own log of a game, put aside or not. It fails if there is an unreadable one.
    fn own_game(&mut self, game: GameId) -> Result<Option<Log>, DiskFailed>;
    /// Keeps a copy of a log where the node will not find it.
    fn put_aside(&mut self, log: &Log) -> Result<(), DiskFailed>;
    /// Stores a log where the node's own are, unless one of that game is there.
    fn bring_back(&mut self, log: &Log) -> Result<(), DiskFailed>;
}
