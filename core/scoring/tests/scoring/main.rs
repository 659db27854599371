//! Pairings and standings, through the crate's public face.

mod arena;
mod knockout;
mod random_events;
mod round_robin;
mod sheets;
mod swiss;
mod tie_breaks;
