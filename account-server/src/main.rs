//! Wuzi's account server. It introduces players and referees; their moves go peer to peer.

mod cli;
mod error;
mod http;
mod metrics;
mod passwords;
mod relay;
mod serve;
mod store;
mod sweeper;

use std::{process::ExitCode, time::SystemTime};

use cli::{Cli, Operation};
use tracing_subscriber::EnvFilter;
use wuzi_protocol::{
    Time,
    api::{Secret, Username},
};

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
        Some(operation) => operate(&cli, operation).await,
    };
    result
        .inspect_err(|error| eprintln!("wuzi-server: {error:#}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

async fn operate(cli: &Cli, operation: &Operation) -> anyhow::Result<()> {
    let store =
        store::Store::open(&cli.data, cli.database.as_deref(), store::IfMissing::Refuse).await?;
    let find = async |name: &Username| {
        let account = store.account_named(name).await?;
        account
            .map(|account| account.id)
            .ok_or_else(|| anyhow::anyhow!("no account is named {}", name.name()))
    };
    match operation {
        Operation::ResetPassword { username } => {
            let password = Secret(
                data_encoding::BASE32_NOPAD.encode(&rand::random::<[u8; 10]>()).to_lowercase(),
            );
            let hash = passwords::Passwords::new().hash(&password).await?;
            store.set_password(find(username).await?, &hash, None).await?;
            println!("{}", password.0);
        }
        Operation::Ban { username } => store.set_banned(find(username).await?, true).await?,
        Operation::Unban { username } => store.set_banned(find(username).await?, false).await?,
    }
    Ok(())
}
