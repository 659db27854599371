//! The computer player and coach. docs/engine.md describes how it works and how it is tuned.
#![warn(missing_docs)]

mod engine;
mod glance;
mod level;
#[allow(missing_docs, reason = "only the tuner sees inside")]
mod network;
mod opening;
#[allow(missing_docs, reason = "only the tuner sees inside")]
mod position;
mod proof;
mod query;
#[allow(missing_docs, reason = "only the tuner sees inside")]
mod quick_wins;
mod review;
mod score;
#[allow(missing_docs, reason = "only the tuner sees inside")]
mod search;
mod slip;
mod tactic;
#[cfg(feature = "tuning")]
#[doc(hidden)]
pub mod tuning;

pub use engine::{Engine, Options};
pub use level::{BadLevel, Level, Style};
#[doc(hidden)]
pub use proof::{Defences, Means, Proof, Solution, Solver};
pub use query::{Analysis, Line, Query};
pub use review::{Grade, Review, Reviewed};
pub use score::Score;
pub use search::{Limits, Stop};
#[doc(hidden)]
pub use slip::Slip;
pub use tactic::{ForcedWin, Tactic};
