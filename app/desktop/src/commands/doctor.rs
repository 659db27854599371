use std::fmt;

use anyhow::ensure;
use clap::Args;
use serde::Serialize;
use wuzi_client::{Checkup, Command, Destination, Transport};
use wuzi_protocol::Role;

use super::{
    connection::{Connection, Wake},
    output::Output,
};
use crate::cli::PlayerArgs;

#[derive(Args)]
pub(crate) struct Options {
    /// Try this address or invitation too
    #[arg(long, value_name = "HOST:PORT")]
    connect: Option<Destination>,
    #[command(flatten)]
    output: Output,
}

#[derive(Serialize)]
struct Report<'a> {
    #[serde(flatten)]
    checkup: &'a Checkup,
    advice: Vec<String>,
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Checkup { port, interfaces, discovery_error, peers, .. } = self.checkup;
        writeln!(f, "Ports: {port} (UDP and TCP) for games, 5353 (UDP) for discovery")?;
        if let Some(error) = discovery_error {
            writeln!(f, "Discovery could not start: {error}")?;
        }
        writeln!(f, "Interfaces:")?;
        for interface in interfaces {
            let usage = if interface.in_use { "in use" } else { "not chosen" };
            writeln!(
                f,
                "  {}: {:?} ({:?}, {usage})",
                interface.name, interface.addresses, interface.kind
            )?;
        }
        writeln!(f, "Players:{}", if peers.is_empty() { " none heard or remembered" } else { "" })?;
        for peer in peers {
            let name = peer.name.as_ref().map_or("unknown", |name| name.as_str());
            let source = if peer.heard { "heard" } else { "not heard" };
            let link = match (peer.linked, &peer.error) {
                (Some(Transport::Quic), _) => "reached over UDP",
                (Some(Transport::Tcp), _) => "reached over TCP",
                (None, error) => error.as_deref().unwrap_or("no answer"),
            };
            writeln!(f, "  {name}: {:?}, {source}, {link}", peer.addresses)?;
        }
        f.write_str(&if self.advice.is_empty() {
            "All is well.".into()
        } else {
            self.advice.join("\n")
        })
    }
}

pub(crate) fn run(player: &PlayerArgs, options: &Options) -> anyhow::Result<()> {
    let (profile, client) = player.open()?;
    let client = wuzi_client::Options { role: Role::Observer, without_games: true, ..client };
    let mut connection = Connection::open(profile, client, options.connect.as_ref())?;
    connection.client.send(Command::CheckNetwork);
    let checkup = loop {
        ensure!(!matches!(connection.wait(None)?, Wake::Interrupted), "interrupted");
        if let Some(checkup) = &connection.view.checkup {
            break checkup;
        }
    };
    let advice = checkup.findings.iter().map(ToString::to_string).collect();
    options.output.print(&Report { checkup, advice })?;
    ensure!(!checkup.findings.iter().any(|finding| finding.is_fault()), "the network has a fault");
    Ok(())
}
