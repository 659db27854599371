use std::fmt;

use anyhow::ensure;
use clap::Subcommand;
use serde::Serialize;
use wuzi_protocol::PlayerKey;

use super::output::Output;
use crate::cli::PlayerArgs;

#[derive(Subcommand)]
pub(crate) enum Action {
    /// Give a copied profile a key of its own; it keeps its games and settings
    NewKey(Output),
}

#[derive(Serialize)]
struct NewKey {
    key: PlayerKey,
}

impl fmt::Display for NewKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "This profile's key is now {}", self.key)
    }
}

pub(crate) fn run(player: &PlayerArgs, action: &Action) -> anyhow::Result<()> {
    let Action::NewKey(output) = action;
    let (mut profile, _) = player.open()?;
    ensure!(!profile.is_extra(), "the profile is in use: close Wuzi first");
    ensure!(
        !profile.has_game_in_progress(),
        "a game in progress needs the old key: finish it first"
    );
    profile.renew_key()?;
    Ok(output.print(&NewKey { key: profile.key() })?)
}
