//! Proofs of a win by unbroken threats. They never rest on an estimate.

mod fours;
mod threes;

pub use fours::{Reach, Refuted};
