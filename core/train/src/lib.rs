//! Puzzles, lessons and a player's progress with them, with no I/O and no clock. It serves this
//! workspace alone, and is no public API. docs/training.md describes it.
// Hidden from rustdoc alone, or the lint below would skip the whole crate.
#![cfg_attr(doc, doc(hidden))]
#![warn(missing_docs)]

mod attempt;
mod book;
mod check;
mod grading;
mod journal;
mod lessons;
mod miner;
mod mistakes;
mod progress;
mod puzzle;
mod trainer;

pub use attempt::{Ask, Attempt, Hint, Outcome, Stage};
pub use book::{BadBook, Book, Filter};
pub use check::{Check, Finding, Flaw, Refutation};
pub use journal::{Day, Fact, Journal, Note, Timestamp};
pub use lessons::{CHAPTERS, Chapter, Exercise, Lesson, Words};
pub use miner::Miner;
pub use mistakes::{Mistake, OwnGame};
pub use progress::{Comeback, Origin, Progress};
pub use puzzle::{Goal, Puzzle, PuzzleId, Theme, Themes};
pub use trainer::{Course, Drill, Subject, TrainAct, Trainer};
