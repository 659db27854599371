//! Tournaments with no server, no I/O and no clock. `docs/tournament-protocol.md` gives the
//! reasoning. It serves this workspace alone, and is no public API.
// Hidden from rustdoc alone, or the lint below would skip the whole crate.
#![cfg_attr(doc, doc(hidden))]
#![warn(missing_docs)]

mod command;
pub mod export;
mod plan;
mod refusal;
pub mod signed;
mod view;

pub use command::Direction;
pub use plan::{Conduct, MAX_ENTRANTS, Person, Plan};
pub use refusal::{Fault, Refused};
pub use signed::{LegId, Verdict};
pub use view::{
    Alarm, Awaited, Call, Countdown, Decided, DecisionView, Desk, EncounterView, EntrantView,
    LegState, LegView, Matter, OwnPart, Participation, RoundView, Source, Stage, TournamentView,
    Trouble,
};
pub use wuzi_scoring::{
    Format, MAX_SWISS_ROUNDS, Points, Proposal, Share, Sheet, Slot, Standing, TieBreak,
    TieBreakScore, Unpairable,
};
