use std::fmt;

use anyhow::ensure;
use clap::Args;
use serde::Serialize;
use wuzi_client::{Checkup, Command, Destination, ServerAddress, Transport};
use wuzi_protocol::Role;

use super::{
    connection::{Connection, Wake},
    output::Output,
};
use crate::{cli::PlayerArgs, diagnostics};

#[derive(Args)]
pub(crate) struct Options {
    /// Try this address or invitation too
    #[arg(long, value_name = "HOST:PORT")]
    connect: Option<Destination>,
    /// Try this account server [default: the one that the profile is logged in to]
    #[arg(long, value_name = "URL")]
    server: Option<ServerAddress>,
    #[command(flatten)]
    output: Output,
}

#[derive(Serialize)]
struct Report<'a> {
    #[serde(flatten)]
    checkup: &'a Checkup,
    advice: Vec<String>,
    log: String,
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Checkup { port, interfaces, discovery_error, peers, server, .. } = self.checkup;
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
        if let Some(server) = server {
            let route = server.proxy.as_ref().map(|proxy| format!(" through {proxy}"));
            let answer = server.error.as_ref().map_or("it answers".into(), ToString::to_string);
            let answer = answer.replace(char::is_control, " ");
            writeln!(f, "Server {}{}: {answer}", server.address, route.unwrap_or_default())?;
        }
        writeln!(f, "Log, to attach to a report: {}", self.log)?;
        f.write_str(&if self.advice.is_empty() {
            "All is well.".into()
        } else {
            self.advice.join("\n")
        })
    }
}

pub(crate) fn run(player: &PlayerArgs, options: &Options) -> anyhow::Result<()> {
    let (profile, client) = player.open()?;
    let log = diagnostics::file(profile.asked_for_folder()).display().to_string();
    let client = wuzi_client::Options { role: Role::Observer, without_games: true, ..client };
    let mut connection = Connection::open(profile, client, options.connect.as_ref())?;
    connection.client.send(Command::CheckNetwork(options.server.clone()));
    let checkup = loop {
        ensure!(!matches!(connection.wait(None)?, Wake::Interrupted), "interrupted");
        if let Some(checkup) = &connection.view.checkup {
            break checkup;
        }
    };
    let advice = checkup.findings.iter().map(ToString::to_string).collect();
    options.output.print(&Report { checkup, advice, log })?;
    ensure!(!checkup.findings.iter().any(|finding| finding.is_fault()), "the network has a fault");
    let has_failed = checkup.server.as_ref().is_some_and(|server| server.error.is_some());
    ensure!(!(has_failed && options.server.is_some()), "the server cannot be used");
    Ok(())
}
