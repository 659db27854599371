use std::{
    fmt,
    path::{Path, PathBuf},
};

use anyhow::{Context, bail, ensure};
use clap::Subcommand;
use serde::Serialize;
use wuzi_client::{Bundle, BundleError, Profile};
use wuzi_protocol::{Name, PlayerKey};

use super::output::Output;
use crate::cli::PlayerArgs;

#[derive(Subcommand)]
pub(crate) enum Action {
    /// Give a copied profile a key of its own; it keeps its games and settings
    NewKey(Output),
    /// Write your key, settings, contacts and games as one file, for another computer
    Export {
        /// Whoever has this file can play as you
        file: PathBuf,
        #[command(flatten)]
        output: Output,
    },
    /// Become the player in an exported file; the games that are here stay
    Import {
        /// What `wuzi profile export` wrote
        file: PathBuf,
        /// Go ahead though the profile has another key, which is kept beside the new one
        #[arg(long)]
        replace: bool,
        #[command(flatten)]
        output: Output,
    },
}

#[derive(Serialize)]
#[serde(untagged)]
enum Done<'a> {
    NewKey { key: PlayerKey },
    Exported { file: String },
    Imported { name: &'a Name, key: PlayerKey },
}

impl fmt::Display for Done<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NewKey { key } => write!(f, "This profile's key is now {key}"),
            Self::Exported { file } => {
                write!(f, "Saved as {file:?}. It holds your key: keep it to yourself.")
            }
            Self::Imported { name, key } => {
                write!(f, "This profile is now {name}, with the key {key}")
            }
        }
    }
}

pub(crate) fn run(player: &PlayerArgs, action: &Action) -> anyhow::Result<()> {
    match action {
        Action::NewKey(output) => renew_key(player, *output),
        Action::Export { file, output } => export(player, file, *output),
        Action::Import { file, replace, output } => import(player, file, *replace, *output),
    }
}

fn open_alone(player: &PlayerArgs) -> anyhow::Result<Profile> {
    let (profile, _) = player.open()?;
    ensure!(!profile.is_extra(), "the profile is in use: close Wuzi first");
    Ok(profile)
}

fn renew_key(player: &PlayerArgs, output: Output) -> anyhow::Result<()> {
    let mut profile = open_alone(player)?;
    ensure!(
        !profile.has_game_in_progress(),
        "a game in progress needs the old key: finish it first"
    );
    profile.renew_key()?;
    Ok(output.print(&Done::NewKey { key: profile.key() })?)
}

fn export(player: &PlayerArgs, file: &Path, output: Output) -> anyhow::Result<()> {
    let folder = Profile::find(player.profile.as_deref())?;
    Bundle::export(&folder, file)
        .with_context(|| format!("cannot export to {}", file.display()))?;
    Ok(output.print(&Done::Exported { file: file.display().to_string() })?)
}

fn import(player: &PlayerArgs, file: &Path, replace: bool, output: Output) -> anyhow::Result<()> {
    let failure = || format!("cannot import {}", file.display());
    // Opening the profile first would give a new one a key, which the next try would have to replace.
    let bundle = Bundle::read(file).with_context(failure)?;
    match open_alone(player)?.import(&bundle, replace) {
        Err(other @ BundleError::OtherKey { .. }) => {
            bail!(
                "{other}. Add --replace to become that player, or name a new folder with --profile"
            )
        }
        imported => _ = imported.with_context(failure)?,
    }
    Ok(output.print(&Done::Imported { name: bundle.name(), key: bundle.key() })?)
}
