//! Replaying, editing and reviewing a game tree, with no I/O and no clock. It serves this workspace
//! alone, and is no public API.
// Hidden from rustdoc alone, or the lint below would skip the whole crate.
#![cfg_attr(doc, doc(hidden))]
#![warn(missing_docs)]

mod history;
mod review;
mod study;

pub use history::MAX_UNDONE_EDITS;
pub use review::{losing_move, moves_at, opening_moves, query_at, reviewed_nodes};
pub use study::{Study, StudyAct};
