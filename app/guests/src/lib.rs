//! Guests in a browser. Each gets a player of the client, with a key of its own, and a page that
//! draws that player's views and sends its commands. It serves this workspace alone, and is no
//! public API.
// Hidden from rustdoc alone, or the lint below would skip the whole crate.
#![cfg_attr(doc, doc(hidden))]
#![warn(missing_docs)]

mod allowance;
mod handle;
mod link;
mod order;
mod pages;
mod player;
mod players;
mod reception;
mod register;
mod scene;
mod server;
mod service;
mod store;
mod view;

pub use handle::{GuestCommand, Guests, Inviter, Setup, Term};
pub use link::{Link, QrCode};
#[doc(hidden)]
pub use order::Request;
pub use register::GuestId;
pub use view::{Attendance, Guest, GuestsView, Knock, Obstacle, Trouble};
