//! Replaying, editing and reviewing a game tree, with no I/O and no clock. It serves this workspace
//! alone, and is no public API.
// Hidden from rustdoc alone, or the lint below would skip the whole crate.
#![cfg_attr(doc, doc(hidden))]
#![warn(missing_docs)]

mod act;
mod attack;
mod clipboard;
mod edits;
mod explorer;
mod history;
mod moves;
mod review;
mod study;
mod tree;
mod turned;

pub use act::StudyAct;
pub use attack::Attack;
pub use clipboard::{copied, pasted};
pub use edits::{MAX_LABEL_CHARS, Sign};
pub use explorer::{Exploration, GameIndex, Reply, Results, is_library};
pub use history::MAX_UNDONE_EDITS;
pub use review::{losing_move, moves_at, opening_moves, query_at, reviewed_nodes};
pub use study::Study;
pub use tree::{Knot, Proposal, drawn_tree};
pub use turned::turned_review;
