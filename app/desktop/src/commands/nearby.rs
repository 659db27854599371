use std::{collections::BTreeSet, fmt, time::Duration};

use clap::Args;
use serde::Serialize;
use wuzi_client::{Destination, Neighbour, View, now, peer_id};
use wuzi_protocol::{PlayerKey, Role, Status};

use super::{
    connection::{Connection, Wake},
    output::{Output, warn},
};
use crate::cli::PlayerArgs;

#[derive(Args)]
pub(crate) struct Options {
    /// How long to listen; each player is printed as soon as found
    #[arg(long, value_name = "SECONDS", default_value = "2", value_parser = seconds)]
    wait: Duration,
    /// Dial this address or invitation too
    #[arg(long, value_name = "HOST:PORT")]
    connect: Option<Destination>,
    #[command(flatten)]
    output: Output,
}

fn seconds(text: &str) -> anyhow::Result<Duration> {
    Ok(Duration::try_from_secs_f64(text.parse()?)?)
}

#[derive(Serialize)]
struct Listing<'a> {
    name: &'a str,
    peer: String,
    status: &'static str,
    key: PlayerKey,
    bot: bool,
    #[serde(skip)]
    label: String,
}

impl<'a> Listing<'a> {
    fn of(neighbour: &'a Neighbour, view: &View) -> Self {
        Self {
            name: neighbour.name.as_str(),
            peer: peer_id(neighbour.key).map(|peer| peer.to_string()).unwrap_or_default(),
            status: match neighbour.status {
                Ok(Status::Free) => "free",
                Ok(Status::Seeking(_)) => "seeking",
                Ok(Status::Hosting { .. }) => "room",
                Ok(Status::Playing(_)) => "playing",
                Ok(Status::Watching(_)) => "watching",
                Err(_) => "needs-update",
            },
            key: neighbour.key,
            bot: neighbour.is_bot,
            label: view.label(neighbour.key, &neighbour.name),
        }
    }
}

impl fmt::Display for Listing<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = if self.bot { " (bot)" } else { "" };
        write!(f, "{:.8}  {:<12}  {}{kind}", self.key, self.status, self.label)
    }
}

pub(crate) fn run(player: &PlayerArgs, options: &Options) -> anyhow::Result<()> {
    let (profile, client) = player.open()?;
    let client = wuzi_client::Options { role: Role::Observer, without_games: true, ..client };
    let end = now() + options.wait;
    let mut connection = Connection::open(profile, client, options.connect.as_ref())?;
    let mut listed = BTreeSet::new();
    while now() < end && !matches!(connection.wait(Some(end))?, Wake::Interrupted) {
        let view = &connection.view;
        for neighbour in view.nearby.iter().filter(|neighbour| listed.insert(neighbour.key)) {
            options.output.print(&Listing::of(neighbour, view))?;
        }
    }
    if listed.is_empty() && !options.output.json {
        warn("nobody is nearby; `wuzi doctor` checks the network");
    }
    Ok(())
}
