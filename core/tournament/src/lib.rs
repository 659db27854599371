//! Tournaments with no server, no I/O and no clock. `docs/tournament-protocol.md` gives the
//! reasoning. It serves this workspace alone, and is no public API.
// Hidden from rustdoc alone, or the lint below would skip the whole crate.
#![cfg_attr(doc, doc(hidden))]
#![warn(missing_docs)]

mod catch_up;
mod command;
mod director;
mod dossier;
pub mod export;
mod feed;
pub mod file;
mod journal;
mod own_games;
mod owner;
mod plan;
mod proof;
mod publicity;
mod refusal;
mod replica;
mod scores;
mod show;
pub mod signed;
mod storage;
mod tables;
mod tournament;
mod view;

pub use command::Direction;
pub use dossier::{Dossier, Taken};
pub use feed::{Tournaments, message};
pub use plan::{Conduct, MAX_ENTRANTS, Person, Plan};
pub use proof::Proof;
pub use refusal::{Fault, Refused};
pub use signed::{LegId, Verdict};
pub use storage::{DiskFailed, Notes, Storage};
pub use view::{
    Alarm, Awaited, Call, Countdown, Decided, DecisionView, Desk, EncounterView, EntrantView,
    LegState, LegView, Matter, OwnPart, Participation, RoundView, Source, Stage, TournamentView,
    Trouble,
};
pub use wuzi_scoring::{
    Format, MAX_SWISS_ROUNDS, Points, Proposal, Share, Sheet, Slot, Standing, TieBreak,
    TieBreakScore, Unpairable,
};
