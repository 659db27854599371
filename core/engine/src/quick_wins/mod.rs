//! The search's quick look for a win by unbroken threats. It never rests on an estimate.

mod fours;
mod threes;

pub use fours::{Reach, Refuted};
