//! Who plays whom in a tournament, and how they stand. It serves this workspace alone, and is no
//! public API.
//!
//! Everything is a function of a [`Sheet`], in integers, so every copy of a tournament gets the same
//! answers. Entrants are indices in the order of admission.
// Hidden from rustdoc alone, or the lint below would skip the whole crate.
#![cfg_attr(doc, doc(hidden))]
#![warn(missing_docs)]

mod card;
mod encounter;
mod format;
mod pairing;
mod points;
mod sheet;
mod standings;
mod tie_breaks;

pub use encounter::{Encounter, Leg, Pace, Progress};
pub use format::{Format, MAX_SWISS_ROUNDS, most_swiss_rounds};
pub use pairing::{Next, PAIRING_VERSION, Proposal, Slot, Unpairable};
pub use points::Points;
pub use sheet::{Round, Sheet};
pub use standings::Standing;
pub use tie_breaks::{Share, TieBreak, TieBreakScore};
