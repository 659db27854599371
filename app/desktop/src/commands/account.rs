//! A command's dealings with an account server.

use std::time::Duration;

use anyhow::{Context, bail};
use clap::Args;
use wuzi_client::{
    ApiError, Client, OnlineCommand, OnlineView, ServerAddress, lobby::ServerLink, now,
};
use wuzi_protocol::{Time, api::Secret};

use super::output::warn;

const LOGIN_RETRY: Duration = Duration::from_secs(2);

#[derive(Args)]
#[group(id = "account")]
#[command(next_help_heading = "Internet")]
pub(crate) struct Options {
    /// Go through this account server, or an invitation's link to one, with the password in WUZI_PASSWORD
    #[arg(long, value_name = "URL", value_parser = as_typed)]
    #[arg(requires = "user", conflicts_with = "connect")]
    server: Option<String>,
    /// The account's name
    #[arg(long, value_name = "NAME", requires = "server")]
    user: Option<String>,
    /// Make the account first, unless it exists
    #[arg(long, requires = "server")]
    register: bool,
}

/// What was left out of an address says where else to look for the server.
fn as_typed(text: &str) -> Result<String, ApiError> {
    address_in(text).map(|_| text.into())
}

fn address_in(text: &str) -> Result<ServerAddress, ApiError> {
    ServerLink::read(text).address.parse()
}

pub(super) struct Login {
    server: String,
    username: String,
    password: Secret,
    register: bool,
    /// Why the account could not be made. It may be there already.
    refusal: Option<ApiError>,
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
        if address_in(server)?.is_plain() {
            warn("this connection is not encrypted; use it only on a network that you trust");
        }
        Ok(Some(Self {
            server: server.clone(),
            username,
            password,
            register: options.register,
            refusal: None,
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
        (self.is_in, self.was_in, self.refusal) = (true, true, None);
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
        } else if self.register && ["registration_closed", "bad_invitation"].contains(&error.code())
        {
            (self.register, self.refusal, self.ask_at) = (false, Some(error.clone()), Some(now()));
        } else if let Some(refusal) =
            self.refusal.as_ref().filter(|_| error.code() == "wrong_credentials")
        {
            bail!("{refusal} If the account exists, the password is wrong.");
        } else if error.code() == "seek_gone" {
            // A challenger has thought better of it.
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
