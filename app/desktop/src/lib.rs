//! The `wuzi` program: a window and its commands, all of them fronts on one client. It is a library
//! only so that its tests can drive the window; none of it is public API.

mod cli;
mod commands;
mod diagnostics;
mod export;
#[doc(hidden)]
pub mod window;

use std::{io, process::ExitCode};

use cli::{Cli, Subcommand};
#[doc(hidden)]
pub use commands::output::warn;

#[doc(hidden)]
pub fn run(report: impl FnOnce(String)) -> ExitCode {
    let cli: Cli = wuzi_manual::parse();
    let result = match cli.command {
        None => window::run(&cli.player, cli.file.as_deref()),
        Some(Subcommand::Nearby(options)) => commands::nearby::run(&cli.player, &options),
        Some(Subcommand::Bot(options)) => commands::bot::run(&cli.player, &options),
        Some(Subcommand::Watch(options)) => commands::watch::run(&cli.player, &options),
        Some(Subcommand::Event(action)) => commands::event::run(&cli.player, &action),
        Some(Subcommand::Guests(options)) => commands::guests::run(&cli.player, &options),
        Some(Subcommand::Doctor(options)) => commands::doctor::run(&cli.player, &options),
        Some(Subcommand::Games(output)) => commands::games::run(&cli.player, output),
        Some(Subcommand::Profile(action)) => commands::profile::run(&cli.player, &action),
        Some(Subcommand::Show(options)) => commands::show::run(&options),
        Some(Subcommand::Puzzles(options)) => commands::puzzles::run(&options),
        Some(Subcommand::Convert(options)) => commands::show::convert(&options),
        Some(Subcommand::Review(options)) => commands::review::run(&options),
        Some(Subcommand::Solve(options)) => commands::solve::run(&options),
        Some(Subcommand::Explore(options)) => commands::explore::run(&options),
        Some(Subcommand::Verify(options)) => commands::verify::run(&options),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        // Whoever was reading, such as `head`, has seen enough.
        Err(error) if error.downcast_ref().is_some_and(is_broken_pipe) => ExitCode::SUCCESS,
        Err(error) => {
            report(format!("{error:#}"));
            ExitCode::FAILURE
        }
    }
}

fn is_broken_pipe(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::BrokenPipe
}
