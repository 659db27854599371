//! One method for each of the server's routes.

use std::{error::Error, net::SocketAddr, time::Duration};

use reqwest::{Certificate, Method, RequestBuilder, redirect};
use serde::de::DeserializeOwned;
use tokio::net::lookup_host;
use wuzi_protocol::{
    GameId, PlayerKey,
    api::{
        Confirmation, Credentials, Failure, MatchRecord, MatchState, PasswordChange, Relay,
        RelayRequest, Secret, Session, Standing, Ticket, TicketRequest,
    },
};

use super::{ServerAddress, address::is_private};

const CONNECT_PATIENCE: Duration = Duration::from_secs(6);
/// Longer than the server's long polls and its queue for password hashing.
const ANSWER_PATIENCE: Duration = Duration::from_secs(18);
const MAX_ANSWER_BYTES: usize = 2 << 20;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ApiError {
    #[error("That is no server address. Type one such as wuzi.example.org or 192.168.1.5:29480.")]
    BadAddress,
    #[error(
        "Plain HTTP would show your password to the internet. Use the server's https:// address."
    )]
    Insecure,
    #[error("The server does not answer ({0}). Check its address and your connection.")]
    Unreachable(String),
    #[error("The server's certificate cannot be trusted ({0}). Tell its operator.")]
    Certificate(String),
    #[error(
        "What answered is not a Wuzi server. Check the address, and whether it needs https://."
    )]
    NotWuzi,
    #[error(
        "The server signed something other than was asked for. Log in again, or tell its operator."
    )]
    BadPairing,
    #[error("This account began to search somewhere else. Search again to take over.")]
    Replaced,
    #[error("{message}")]
    Refused { status: u16, code: String, message: String },
}

impl ApiError {
    pub fn code(&self) -> &str {
        if let Self::Refused { code, .. } = self { code } else { "" }
    }

    /// Whether the same request may work later.
    pub fn is_transient(&self) -> bool {
        matches!(
            self,
            Self::Unreachable(_) | Self::NotWuzi | Self::Refused { status: 408 | 429 | 500.., .. }
        )
    }
}

impl From<reqwest::Error> for ApiError {
    fn from(error: reqwest::Error) -> Self {
        let causes = std::iter::successors(Some(&error as &dyn Error), |&error| error.source());
        let cause = causes.last().map(ToString::to_string).unwrap_or_default();
        // reqwest gives TLS failures no kind of their own.
        if cause.to_lowercase().contains("certificate") {
            Self::Certificate(cause)
        } else {
            Self::Unreachable(cause)
        }
    }
}

type Result<T> = std::result::Result<T, ApiError>;

#[derive(Clone)]
pub struct AccountClient {
    http: reqwest::Client,
    address: ServerAddress,
    token: Option<Secret>,
}

/// Keeps plain HTTP to loopback and private addresses, whatever a name comes to mean.
struct PrivateOnly;

impl reqwest::dns::Resolve for PrivateOnly {
    fn resolve(&self, name: reqwest::dns::Name) -> reqwest::dns::Resolving {
        Box::pin(async move {
            let found: Vec<SocketAddr> =
                lookup_host((name.as_str(), 0)).await?.filter(|at| is_private(at.ip())).collect();
            if found.is_empty() {
                Err(ApiError::Insecure.into())
            } else {
                Ok(Box::new(found.into_iter()) as _)
            }
        })
    }
}

impl AccountClient {
    /// HTTPS trusts the system's certificate authorities, or only `authority` (PEM) if one is given.
    pub fn new(address: ServerAddress, authority: Option<&[u8]>) -> Result<Self> {
        let builder = reqwest::Client::builder().redirect(redirect::Policy::none());
        let builder = builder.connect_timeout(CONNECT_PATIENCE).timeout(ANSWER_PATIENCE);
        let builder = match authority {
            _ if address.is_plain() && address.host().parse().is_ok_and(|ip| !is_private(ip)) => {
                return Err(ApiError::Insecure);
            }
            // Needs no certificates, which a machine may be without.
            _ if address.is_plain() => {
                builder.no_proxy().dns_resolver(PrivateOnly).tls_certs_only([])
            }
            Some(pem) => builder.tls_certs_only([Certificate::from_pem(pem)?]),
            None => builder,
        };
        Ok(Self { http: builder.build()?, address, token: None })
    }

    pub fn with_token(&self, token: Secret) -> Self {
        Self { token: Some(token), ..self.clone() }
    }

    pub async fn register(&self, credentials: &Credentials) -> Result<Standing> {
        json(self.request(Method::POST, "accounts").json(credentials)).await
    }

    pub async fn log_in(&self, credentials: &Credentials) -> Result<Session> {
        json(self.request(Method::POST, "sessions").json(credentials)).await
    }

    pub async fn log_out(&self) -> Result<()> {
        send(self.request(Method::DELETE, "sessions")).await.map(drop)
    }

    pub async fn me(&self) -> Result<Standing> {
        json(self.request(Method::GET, "me")).await
    }

    pub async fn change_password(&self, password: Secret, new_password: Secret) -> Result<()> {
        send(
            self.request(Method::PUT, "me/password")
                .json(&PasswordChange { password, new_password }),
        )
        .await
        .map(drop)
    }

    pub async fn delete_account(&self, password: Secret) -> Result<()> {
        send(self.request(Method::DELETE, "me").json(&Confirmation { password })).await.map(drop)
    }

    pub async fn relay(&self, key: PlayerKey) -> Result<Relay> {
        json(self.request(Method::POST, "relay").json(&RelayRequest { key })).await
    }

    pub async fn locate(&self, relay: &Relay) -> Vec<SocketAddr> {
        let host = relay.host.as_deref().unwrap_or(self.address.host());
        lookup_host((host, relay.port)).await.into_iter().flatten().take(4).collect()
    }

    pub async fn take_ticket(&self, request: &TicketRequest) -> Result<Ticket> {
        json(self.request(Method::POST, "tickets").json(request)).await
    }

    /// With `wait`, a long poll for as long as the ticket waits.
    pub async fn ticket(&self, number: u64, wait: bool) -> Result<Ticket> {
        json(self.request(Method::GET, &format!("tickets/{number}?wait={wait}"))).await
    }

    pub async fn cancel_ticket(&self, number: u64) -> Result<()> {
        send(self.request(Method::DELETE, &format!("tickets/{number}"))).await.map(drop)
    }

    /// A long poll for as long as the match is at `revision`. Revisions start at 1.
    pub async fn match_state(&self, game: GameId, revision: u64) -> Result<MatchState> {
        json(self.request(Method::GET, &format!("matches/{game}?revision={revision}"))).await
    }

    pub async fn upload(&self, game: GameId, file: Vec<u8>, wants_referee: bool) -> Result<()> {
        send(
            self.request(Method::PUT, &format!("matches/{game}/log?referee={wants_referee}"))
                .body(file),
        )
        .await
        .map(drop)
    }

    pub async fn download(&self, game: GameId) -> Result<Vec<u8>> {
        send(self.request(Method::GET, &format!("matches/{game}/log"))).await
    }

    pub async fn history(&self, before_ticket: Option<u64>) -> Result<Vec<MatchRecord>> {
        let query = before_ticket.map(|ticket| format!("?before={ticket}")).unwrap_or_default();
        json(self.request(Method::GET, &format!("matches{query}"))).await
    }

    pub async fn leaderboard(&self) -> Result<Vec<Standing>> {
        json(self.request(Method::GET, "leaderboard")).await
    }

    fn request(&self, method: Method, route: &str) -> RequestBuilder {
        let request = self.http.request(method, format!("{}v1/{route}", self.address.0));
        match &self.token {
            Some(token) => request.bearer_auth(&token.0),
            None => request,
        }
    }
}

async fn json<T: DeserializeOwned>(request: RequestBuilder) -> Result<T> {
    serde_json::from_slice(&send(request).await?).map_err(|_| ApiError::NotWuzi)
}

async fn send(request: RequestBuilder) -> Result<Vec<u8>> {
    let (mut response, mut body) = (request.send().await?, Vec::new());
    while let Some(chunk) = response.chunk().await? {
        body.extend_from_slice(&chunk);
        if body.len() > MAX_ANSWER_BYTES {
            return Err(ApiError::NotWuzi);
        }
    }
    let status = response.status();
    if status.is_success() {
        return Ok(body);
    }
    Err(match serde_json::from_slice(&body) {
        Ok(Failure { error: code, message }) => {
            ApiError::Refused { status: status.as_u16(), code, message }
        }
        // A proxy whose server is down.
        Err(_) if status.is_server_error() => ApiError::Unreachable(status.to_string()),
        Err(_) => ApiError::NotWuzi,
    })
}
