//! Both ends of a match that a server paired: the [`Referee`] there, and each player's [`Reporter`].
//!
//! Nothing here does I/O or reads a clock. It serves this workspace alone, and is no public API.
// Hidden from rustdoc alone, or the lint below would skip the whole crate.
#![cfg_attr(doc, doc(hidden))]
#![warn(missing_docs)]

mod answer;
mod notes;
mod referee;
mod reporter;
mod uptime;

pub use answer::{Appeal, MatchAnswer, Witness, WitnessedTurn};
pub use notes::{LONGEST_POLL, Notes};
pub use referee::{Attendance, DORMANT_AFTER, Heard, Referee, Verdict, is_worth_hearing};
pub use reporter::{Bulletin, Reporter};
pub use uptime::{Beat, Uptime};
