//! A bot's dealings with an account server.

use std::time::Duration;

use anyhow::{Context, bail};
use clap::Args;
use wuzi_client::{ApiError, Client, OnlineCommand, OnlineView, ServerAddress, now};
use wuzi_protocol::{Time, api::Secret};

use super::output::warn;

const LOGIN_RETRY: Duration = Duration::from_secs(2);

#[derive(Args)]
#[group(id = "account")]
#[command(next_help_heading = "Internet")]
pub(crate) struct Options {
    /// Log in to this account server, with the password in WUZI_PASSWORD, and play whom it pairs
    #[arg(long, value_name = "URL", value_parser = as_typed)]
    #[arg(requires = "user", conflicts_with_all = ["challenge", "connect"])]
    server: Option<String>,
    /// The account's name
    #[arg(long, value_name = "NAME", requires = "server")]
    user: Option<String>,
    /// Make the account first, unless it exists
    #[arg(long, requires = "server")]
    register: bool,
    /// Be paired only with this account, which must name this one
    #[arg(long, value_name = "NAME", requires = "server")]
    pub(super) friend: Option<String>,
}

/// What was left out of an address says where else to look for the server.
fn as_typed(text: &str) -> Result<String, ApiError> {
    text.parse::<ServerAddress>().map(|_| text.into())
}

pub(super) struct Login {
    server: String,
    username: String,
    password: Secret,
    register: bool,
    /// When to ask, unless a request is under way or has succeeded.
    ask_at: Option<Time>,
    is_in: bool,
    was_in: bool,
}

impl Login {
    pub(super) fn new(options: &Options) -> anyhow::Result<Option<Self>> {
        let Some((server, username)) = options.server.as_ref().zip(options.user.clone()) else {
            return Ok(None);
        };
        let password = Secret(
            std::env::var("WUZI_PASSWORD").ok().context("put the password in WUZI_PASSWORD")?,
        );
        if server.parse::<ServerAddress>()?.is_plain() {
            warn("this connection is not encrypted; use it only on a network that you trust");
        }
        Ok(Some(Self {
            server: server.clone(),
            username,
            password,
            register: options.register,
            ask_at: Some(now()),
            is_in: false,
            was_in: false,
        }))
    }

    pub(super) fn deadline(&self) -> Option<Time> {
        self.ask_at
    }

    pub(super) fn is_in(&self) -> bool {
        self.is_in
    }

    pub(super) fn succeeded(&mut self) {
        (self.is_in, self.was_in) = (true, true);
    }

    /// Only a game in progress is reason to wait for a server that is down at the start.
    pub(super) fn failed(
        &mut self,
        error: &ApiError,
        online: &OnlineView,
        is_playing: bool,
    ) -> anyhow::Result<()> {
        if self.register && error.code() == "name_taken" {
            (self.register, self.ask_at) = (false, Some(now()));
        } else if error.code() == "not_logged_in" {
            // A restored database has forgotten the session.
            (self.is_in, self.ask_at) = (false, Some(now() + LOGIN_RETRY));
        } else if error.is_transient() && (self.was_in || is_playing) {
            self.ask_at = (!self.is_in).then(|| now() + LOGIN_RETRY);
        } else if is_playing && online.is_logged_in {
            warn(error);
        } else {
            bail!("{error}");
        }
        Ok(())
    }

    pub(super) fn ask_if_due(&mut self, client: &Client) {
        if self.ask_at.take_if(|at| *at <= now()).is_some() {
            let (server, username, password) =
                (self.server.clone(), self.username.clone(), self.password.clone());
            client.send(OnlineCommand::LogIn {
                server,
                username,
                password,
                register: self.register,
            });
        }
    }
}
