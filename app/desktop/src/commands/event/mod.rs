//! `wuzi event`, and a bot's part in an event.

mod copy;
pub(super) mod entrant;
mod export;
mod lines;
mod plan;
mod rows;
mod run;
mod show;

use clap::Subcommand;

use crate::cli::PlayerArgs;

#[derive(Subcommand)]
pub(crate) enum Action {
    /// Direct a tournament or keep a ladder, with no window; the same command resumes it
    Run(run::Options),
    /// Verify an event with all its games, and print its standings
    Show(show::Options),
    /// Write an event in the format that the new name's extension stands for
    #[command(allow_missing_positional = true)]
    Export(export::Options),
}

pub(crate) fn run(player: &PlayerArgs, action: &Action) -> anyhow::Result<()> {
    match action {
        Action::Run(options) => run::run(player, options),
        Action::Show(options) => show::run(player, options),
        Action::Export(options) => export::run(player, options),
    }
}
