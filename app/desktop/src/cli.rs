use std::path::PathBuf;

use clap::{Args, Parser};
use wuzi_client::{Options, Profile};
use wuzi_protocol::Name;

use crate::{
    commands::{
        bot, doctor, event, explore, guests, nearby, output::Output, profile, puzzles, review,
        show, solve, verify, watch,
    },
    diagnostics,
};

/// Gomoku with the people around you. With no command, opens the window.
#[derive(Parser)]
#[command(name = "wuzi", version)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) command: Option<Subcommand>,
    /// A game record to open, in the window that is running if there is one
    pub(crate) file: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) player: PlayerArgs,
}

#[derive(clap::Subcommand)]
pub(crate) enum Subcommand {
    /// List who is on the network
    Nearby(nearby::Options),
    /// Run a computer player with no window; it accepts challenges until stopped
    Bot(bot::Options),
    /// Follow a player's game to its end
    Watch(watch::Options),
    /// Run, verify or export a tournament or a ladder
    #[command(subcommand)]
    Event(event::Action),
    /// Let others play from a browser, with no window here
    Guests(guests::Options),
    /// Check the network and say what is wrong
    Doctor(doctor::Options),
    /// List your games, oldest first
    Games(Output),
    /// Look after the folder that holds your key, settings and games
    #[command(subcommand)]
    Profile(profile::Action),
    /// Check every signature in a game log and replay its moves
    Verify(verify::Options),
    /// Draw each game in these files, with what the rules make of it
    Show(show::Options),
    /// Write a file's games in the format that the new name's extension stands for
    Convert(show::ConvertOptions),
    /// List the built-in puzzles, or find puzzles in a file's games
    Puzzles(puzzles::Options),
    /// Grade each move of a game with the engine
    Review(review::Options),
    /// Say whether the side to move has a forced win, in the last position of each game
    Solve(solve::Options),
    /// List what was played from a position in some files, and how it scored
    Explore(explore::Options),
}

#[derive(Args)]
#[command(next_help_heading = "Player")]
pub(crate) struct PlayerArgs {
    /// The folder for your key, settings and games [default: the platform's usual one]
    #[arg(long, global = true, value_name = "DIR")]
    pub(crate) profile: Option<PathBuf>,
    /// Your nickname for this run
    #[arg(long, global = true, value_name = "NICKNAME")]
    name: Option<Name>,
    /// The UDP and TCP port to listen on [default: 29455, or another if that is taken]
    #[arg(long, global = true, value_name = "N")]
    port: Option<u16>,
    /// Use only this network interface; may repeat
    #[arg(long = "interface", global = true, value_name = "NAME")]
    interfaces: Vec<String>,
}

impl PlayerArgs {
    pub(crate) fn open(&self) -> anyhow::Result<(Profile, Options)> {
        let present = wuzi_client::interface_names();
        if let Some(missing) = self.interfaces.iter().find(|name| !present.contains(name)) {
            anyhow::bail!(
                "no interface named {missing:?} is up; there are: {}",
                present.join(", ")
            );
        }
        let profile = Profile::open(self.profile.as_deref(), self.name.as_ref())?;
        diagnostics::start(profile.folder());
        let (name, port, interfaces) = (self.name.clone(), self.port, self.interfaces.clone());
        Ok((profile, Options { name, port, interfaces, ..Options::default() }))
    }
}
