//! The window. A screen's adapter turns a click into an [`action::Action`]; the shell hands that to
//! navigation or to the client; the client answers with a view, which the visible adapters show.
//! Imports run from the shell to the screens to navigation, never back or between screens.

mod action;
mod alerts;
mod art;
mod common;
mod navigation;
mod platform;
mod screens;
mod shell;
mod words;

use std::path::Path;

use anyhow::Context;
pub use shell::Shell;

use crate::cli::PlayerArgs;

pub(crate) fn run(player: &PlayerArgs, file: Option<&Path>) -> anyhow::Result<()> {
    if let Some(file) = file {
        anyhow::ensure!(
            file.is_file(),
            "{} is neither a file nor a command; see `wuzi --help`",
            file.display()
        );
        if platform::handover::send(player.profile.as_deref(), file) {
            return Ok(());
        }
    }
    #[cfg(target_os = "linux")]
    platform::libraries::check()?;
    let (profile, options) = player.open()?;
    let shell = Shell::open(profile, options)?;
    ctrlc::set_handler(|| _ = slint::quit_event_loop())?;
    // It ties the window to its launcher and icon. Only Linux has such a name.
    let _ = slint::set_xdg_app_id("wuzi");
    shell.run(file).context("cannot open the window")
}
