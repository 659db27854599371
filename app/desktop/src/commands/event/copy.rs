//! A verified copy of an event, from a file or from a profile.

use std::{
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

use anyhow::{Context, bail};
use clap::Args;
use wuzi_client::{
    Profile,
    ladder::{self, Ledger},
    tournament::{self, Dossier},
};
use wuzi_protocol::Title;

use crate::{cli::PlayerArgs, commands::output::warn};

/// Which event a command is about.
#[derive(Args)]
#[group(required = true, multiple = false)]
pub(super) struct Which {
    /// A .wuzi-event or .wuzi-ladder file
    file: Option<PathBuf>,
    /// Take the profile's own copy of the event with this title, also while Wuzi is running
    #[arg(long, value_name = "T")]
    title: Option<Title>,
}

pub(super) enum Contents {
    Tournament(Box<Dossier>),
    Ladder(Box<Ledger>),
}

impl Which {
    pub(super) fn read(&self, player: &PlayerArgs) -> anyhow::Result<Contents> {
        match (&self.file, &self.title) {
            (Some(file), _) => verify(file).with_context(|| file.display().to_string()),
            (None, Some(title)) => {
                let copies = titled(&Profile::find(player.profile.as_deref())?, title);
                if copies.len() > 1 {
                    warn(format_args!(
                        "{} events have that title; this is the newest",
                        copies.len()
                    ));
                }
                let newest = copies.into_iter().next();
                newest.with_context(|| format!("this profile holds no event called \"{title}\""))
            }
            (None, None) => bail!("name a file, or give --title"),
        }
    }
}

fn verify(file: &Path) -> anyhow::Result<Contents> {
    // The start says how much is worth reading.
    const START_BYTES: u64 = 64;
    let (mut file, mut bytes) = (File::open(file)?, Vec::new());
    (&mut file).take(START_BYTES).read_to_end(&mut bytes)?;
    if tournament::file::is_tournament(&bytes) {
        file.take(tournament::file::MAX_BYTES as u64).read_to_end(&mut bytes)?;
        Ok(Contents::Tournament(tournament::file::read(&bytes)?.into()))
    } else if ladder::file::is_ladder(&bytes) {
        file.take(ladder::file::MAX_BYTES as u64).read_to_end(&mut bytes)?;
        Ok(Contents::Ladder(ladder::file::verify(&bytes)?.into()))
    } else {
        bail!("it does not start as a Wuzi tournament or ladder does")
    }
}

/// A profile's events of that title: its tournaments, newest first, and then its ladders.
pub(super) fn titled(profile: &Path, title: &Title) -> Vec<Contents> {
    let (tournaments, problems) = wuzi_client::stored_tournaments(profile);
    let (ladders, more_problems) = wuzi_client::stored_ladders(profile);
    problems.iter().chain(&more_problems).for_each(warn);
    let tournaments = tournaments.into_iter().filter(|(_, it)| it.view().plan.title.is(title));
    let ladders = ladders.into_iter().filter(|ledger| ledger.title().is(title));
    let tournaments = tournaments.map(|(_, dossier)| Contents::Tournament(dossier.into()));
    tournaments.chain(ladders.map(|ledger| Contents::Ladder(ledger.into()))).collect()
}
