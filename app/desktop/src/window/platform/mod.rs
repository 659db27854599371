//! What the window needs of the operating system.

pub(super) mod chooser;
pub(super) mod fonts;
pub(super) mod handover;
#[cfg(target_os = "linux")]
pub(super) mod libraries;
pub(super) mod notification;
pub(super) mod placement;
pub(super) mod sound;
