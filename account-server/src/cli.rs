use std::{
    net::{IpAddr, SocketAddr},
    path::PathBuf,
};

use clap::{Parser, Subcommand};
use wuzi_protocol::api::Username;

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
    /// A certificate chain in PEM, to serve HTTPS
    #[arg(long, env = "WUZI_TLS_CERT", value_name = "FILE", requires = "tls_key")]
    pub tls_cert: Option<PathBuf>,
    /// The certificate's private key in PEM
    #[arg(long, env = "WUZI_TLS_KEY", value_name = "FILE", requires = "tls_cert")]
    pub tls_key: Option<PathBuf>,
    /// Believe X-Forwarded-For from this address; may repeat
    #[arg(long, env = "WUZI_TRUSTED_PROXY", value_name = "ADDR", value_delimiter = ',')]
    pub trusted_proxy: Vec<IpAddr>,
}

#[derive(Subcommand)]
pub enum Operation {
    /// Give an account a new random password, print it, and log the account out everywhere
    ResetPassword { username: Username },
    /// Log an account out everywhere, and keep it from logging in
    Ban { username: Username },
    /// Lift a ban
    Unban { username: Username },
}
