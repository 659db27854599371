//! All that a player has done in training, as lines of JSON that are only ever added to. Progress
//! follows from them, so two computers' journals merge, and a damaged line loses only itself.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use wuzi_engine::Level;

use crate::{Mistake, Outcome, PuzzleId};

const VERSION: u32 = 1;

/// A date by the player's own calendar, as days since 1970.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Day(pub u32);

impl Day {
    pub(crate) fn plus(self, days: u32) -> Self {
        Self(self.0.saturating_add(days))
    }
}

/// When something happened.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Timestamp {
    /// Milliseconds since 1970.
    pub at: u64,
    /// The date where the player was.
    pub day: Day,
}

/// Something that counts towards progress.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fact {
    /// A puzzle was solved or failed.
    Tried {
        /// Which one.
        puzzle: PuzzleId,
        /// Its rating, if it is a built-in one.
        rating: Option<u16>,
        /// How it went.
        outcome: Outcome,
    },
    /// That day's puzzle was played to its end, however many tries it took.
    Daily(Day),
    /// The lesson with that id was finished.
    Lesson(String),
    /// A game of the player's own was examined.
    Game {
        /// See [`crate::OwnGame::id`].
        id: String,
        /// When it was played.
        played: Day,
        /// Against whom.
        opponent: String,
        /// The level of the computer, if the player beat it.
        beaten: Option<Level>,
        /// What was found.
        mistakes: Vec<Mistake>,
    },
}

/// One line of the journal.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Note {
    version: u32,
    /// When it was written.
    pub time: Timestamp,
    /// What it says.
    pub fact: Fact,
}

impl Note {
    /// In this version's format.
    pub fn new(time: Timestamp, fact: Fact) -> Self {
        Self { version: VERSION, time, fact }
    }

    /// What is added to the file. Starting with the line break keeps it clear of a line that was
    /// cut short.
    pub fn line(&self) -> String {
        format!("\n{}", serde_json::to_string(self).unwrap_or_default())
    }

    fn is_readable(&self) -> bool {
        let is_sound = |mistake: &Mistake| {
            mistake.puzzle.is_well_formed() && mistake.puzzle.size.contains(mistake.played)
        };
        self.version <= VERSION
            && match &self.fact {
                Fact::Game { mistakes, .. } => mistakes.iter().all(is_sound),
                _ => true,
            }
    }
}

/// What some journal files hold.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Journal {
    /// Oldest first, each once.
    pub notes: Vec<Note>,
    /// How many lines are damaged, or were written by a newer Wuzi.
    pub unread: usize,
}

impl Journal {
    /// Merges the files' lines.
    pub fn read(files: &[Vec<u8>]) -> Self {
        let (mut journal, mut seen) = (Self::default(), HashSet::new());
        let lines = files.iter().flat_map(|file| file.split(|&byte| byte == b'\n'));
        for line in lines.map(<[u8]>::trim_ascii).filter(|it| !it.is_empty() && seen.insert(*it)) {
            match serde_json::from_slice(line).ok().filter(Note::is_readable) {
                Some(note) => journal.notes.push(note),
                None => journal.unread += 1,
            }
        }
        journal.notes.sort_by_key(|note| note.time.at);
        journal
    }
}
