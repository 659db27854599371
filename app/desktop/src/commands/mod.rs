//! The subcommands, and what they share.

mod account;
pub(crate) mod bot;
mod connection;
pub(crate) mod doctor;
pub(crate) mod event;
pub(crate) mod explore;
mod follower;
pub(crate) mod games;
pub(crate) mod guests;
pub(crate) mod nearby;
pub(crate) mod output;
pub(crate) mod profile;
pub(crate) mod puzzles;
pub(crate) mod review;
pub(crate) mod show;
pub(crate) mod solve;
mod terms;
pub(crate) mod verify;
pub(crate) mod watch;
