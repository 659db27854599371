//! Wuzi's account server. It introduces players and referees; their moves go peer to peer.

mod certificate;
mod cli;
mod error;
mod http;
mod key;
mod lobby;
mod metrics;
mod operations;
mod passwords;
mod relay;
mod serve;
mod store;
mod sweeper;
mod waits;

use std::{process::ExitCode, time::SystemTime};

use cli::Cli;
use tracing_subscriber::EnvFilter;
use wuzi_protocol::Time;

/// For dates alone. All else goes by [`store::Store::now`].
fn wall_clock() -> Time {
    Time(SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64)
}

#[tokio::main]
async fn main() -> ExitCode {
    let cli: Cli = wuzi_manual::parse();
    let filter =
        EnvFilter::try_from_env("WUZI_LOG").unwrap_or_else(|_| "error,wuzi_server=info".into());
    tracing_subscriber::fmt()
        .json()
        .flatten_event(true)
        .with_env_filter(filter)
        .with_writer(std::io::stderr)
        .init();
    let result = match &cli.operation {
        None => serve::run(&cli).await,
        Some(operation) => operations::run(&cli, operation).await,
    };
    result
        .inspect_err(|error| eprintln!("wuzi-server: {error:#}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
