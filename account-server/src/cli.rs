use std::{
    net::{IpAddr, SocketAddr},
    path::PathBuf,
};

use anyhow::Context;
use clap::{Parser, Subcommand, ValueEnum};
use url::Url;
use wuzi_protocol::api::Username;

use crate::store::Database;

/// Wuzi's account server: logins, match tickets, rulings and a relay. With no command, it serves.
#[derive(Parser)]
#[command(name = "wuzi-server", version)]
pub struct Cli {
    #[command(subcommand)]
    pub operation: Option<Operation>,
    /// Where to answer HTTP or HTTPS
    #[arg(long, env = "WUZI_LISTEN", value_name = "ADDR:PORT", default_value = "0.0.0.0:29480")]
    pub listen: SocketAddr,
    /// The folder for the server's key and the default SQLite file
    #[arg(long, env = "WUZI_DATA", global = true, value_name = "DIR", default_value = "wuzi-data")]
    pub data: PathBuf,
    /// postgres://... or sqlite://... [default: wuzi.db in the data folder]
    #[arg(long, env = "WUZI_DATABASE", global = true, value_name = "URL", hide_env_values = true)]
    pub database: Option<String>,
    /// The relay's UDP and TCP port [default: 29481, or another if that is taken]
    #[arg(long, env = "WUZI_RELAY_PORT", value_name = "N")]
    pub relay_port: Option<u16>,
    /// The relay's own address to listen on, if not that of --listen (as behind a proxy)
    #[arg(long, env = "WUZI_RELAY_LISTEN", value_name = "ADDR")]
    pub relay_listen: Option<IpAddr>,
    /// The name or IP address at which players reach this process's relay
    #[arg(long, env = "WUZI_PUBLIC_ADDRESS", value_name = "HOST")]
    pub public_address: Option<String>,
    /// A certificate chain in PEM, to serve HTTPS; it is read again when it changes
    #[arg(long, env = "WUZI_TLS_CERT", value_name = "FILE", requires = "tls_key")]
    pub tls_cert: Option<PathBuf>,
    /// The certificate's private key in PEM
    #[arg(long, env = "WUZI_TLS_KEY", value_name = "FILE", requires = "tls_cert")]
    pub tls_key: Option<PathBuf>,
    /// Believe X-Forwarded-For from this address; may repeat
    #[arg(long, env = "WUZI_TRUSTED_PROXY", value_name = "ADDR", value_delimiter = ',')]
    pub trusted_proxy: Vec<IpAddr>,
    /// Who may make an account
    #[arg(long, env = "WUZI_REGISTRATION", value_name = "WHO", default_value = "open")]
    pub registration: Admission,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Admission {
    /// Anyone
    Open,
    /// Whoever has a code from the invite command
    Invite,
    /// Nobody
    Closed,
}

#[derive(Subcommand)]
pub enum Operation {
    /// Give an account a new random password, print it, and log the account out everywhere
    ResetPassword { username: Username },
    /// Log an account out everywhere, and keep it from logging in
    Ban { username: Username },
    /// Lift a ban
    Unban { username: Username },
    /// Print a code that lets one player register, within 30 days
    Invite {
        /// Print a link with the code in it, to the server at this address
        #[arg(long, value_name = "URL", value_parser = web_address)]
        link: Option<Url>,
    },
    /// Write the database and the key to one file, while the server runs
    Backup { file: PathBuf },
    /// Put a backup's database and key in place, while no server runs
    Restore {
        file: PathBuf,
        /// Give up the accounts and games that the database has now
        #[arg(long)]
        replace: bool,
    },
}

fn web_address(text: &str) -> Result<Url, &'static str> {
    let is_for_web =
        |url: &Url| matches!(url.scheme(), "http" | "https") && url.fragment().is_none();
    text.parse().ok().filter(is_for_web).ok_or("give one such as https://wuzi.example.org")
}

impl Cli {
    pub fn database(&self) -> anyhow::Result<Database> {
        Database::locate(&self.data, self.database.as_deref())
    }

    pub fn make_data_folder(&self) -> anyhow::Result<()> {
        std::fs::create_dir_all(&self.data)
            .with_context(|| format!("cannot make {}", self.data.display()))
    }
}
