//! The list of events, and the page of one tournament or ladder.

pub(super) mod ladder;
pub(super) mod list;
pub(super) mod tournament;
