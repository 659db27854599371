//! The dialogs' adapters.

pub(super) mod account;
pub(super) mod file;
pub(super) mod form;
pub(super) mod guests;
pub(super) mod licences;
pub(super) mod member;
pub(super) mod network;
pub(super) mod person;
pub(super) mod plan;
pub(super) mod question;
pub(super) mod seating;
pub(super) mod share;
pub(super) mod standing;
pub(super) mod terms;
pub(super) mod unfinished;
