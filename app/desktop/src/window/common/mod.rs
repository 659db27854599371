//! What several screens show in the same way.

pub(super) mod adapter;
pub(super) mod calls;
pub(super) mod chat;
pub(super) mod clocks;
pub(super) mod diagram;
pub(super) mod entry;
pub(super) mod events;
pub(super) mod faces;
pub(super) mod file_task;
pub(super) mod forms;
pub(super) mod guests;
pub(super) mod history;
pub(super) mod live;
pub(super) mod members;
pub(super) mod models;
pub(super) mod steps;
pub(super) mod unfinished;
