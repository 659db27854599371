//! What a server and its apps say beyond [`wuzi_protocol::api`]: the lobby, friends, ratings by
//! rule, spectators, and the socket over which changes are pushed.
//!
//! Nothing here does I/O or reads a clock. It serves this workspace alone, and is no public API.
// Hidden from rustdoc alone, or the lint below would skip the whole crate.
#![cfg_attr(doc, doc(hidden))]
#![warn(missing_docs)]

mod bodies;
mod link;
pub mod socket;

pub use bodies::*;
pub use link::ServerLink;
