//! From games to a network.

mod batch;
mod export;
mod fit;
mod gradient;
mod import;
mod model;
mod sample;
#[cfg(test)]
mod tests;
mod traits;
mod vector;

pub use fit::{Schedule, fit};
pub use model::Model;
