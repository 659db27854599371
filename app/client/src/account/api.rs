//! One method for each of the server's routes.

use std::{net::SocketAddr, sync::Arc, time::Duration};

use hyper_util::client::proxy::matcher::Matcher;
use reqwest::{
    Certificate, Method, RequestBuilder, Response, StatusCode, Version, header, redirect,
};
use serde::de::DeserializeOwned;
use tokio::net::lookup_host;
use tokio_tungstenite::tungstenite::handshake::client::generate_key;
use wuzi_lobby::{PlayedMatch, Registration, SeekRequest, socket::Question};
use wuzi_protocol::{
    GameId, PlayerKey,
    api::{
        Confirmation, Credentials, Failure, PasswordChange, PlayerRating, Relay, RelayRequest,
        Secret, Session, Ticket, TicketRequest, Username,
    },
};
use wuzi_referee::{Appeal, MatchAnswer};
use wuzi_rules::Rule;

use super::{ApiError, Relation, ServerAddress, address::is_private, socket::Socket};

const CONNECT_PATIENCE: Duration = Duration::from_secs(6);
/// Longer than the server's long polls and its queue for password hashing.
const ANSWER_PATIENCE: Duration = Duration::from_secs(18);
/// Behind a proxy there may be no name server to answer.
const LOOKUP_PATIENCE: Duration = Duration::from_secs(2);
pub(super) const MAX_ANSWER_BYTES: usize = 2 << 20;

type Result<T> = std::result::Result<T, ApiError>;

/// Speaks to one server. Clones share their connections.
#[derive(Clone)]
pub struct AccountClient {
    http: reqwest::Client,
    address: ServerAddress,
    /// The one that the system's settings put in the way, without its password.
    proxy: Option<Arc<str>>,
    token: Option<Secret>,
    socket: Option<Socket>,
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
        let uri = address.url.as_str().parse().ok().filter(|_| !address.is_plain());
        let proxy = uri.and_then(|uri| Matcher::from_system().intercept(&uri));
        let proxy = proxy.and_then(|proxy| Some(proxy.uri().authority()?.as_str().into()));
        Ok(Self { http: builder.build()?, address, proxy, token: None, socket: None })
    }

    /// Finds which port a Wuzi server is at, if the address leaves that open.
    pub async fn find(address: ServerAddress) -> Result<Self> {
        let likely = Self::new(address.clone(), None)?;
        let Some(otherwise) = address.otherwise() else { return Ok(likely) };
        let Err(error) = likely.leaderboard(None).await else { return Ok(likely) };
        let other = Self { address: otherwise, ..likely.clone() };
        match error {
            ApiError::Refused { .. } => Ok(likely),
            _ => other.leaderboard(None).await.map(|_| other).map_err(|_| error),
        }
    }

    /// Where the server is.
    pub fn address(&self) -> &ServerAddress {
        &self.address
    }

    /// The proxy in the way, without its password.
    pub fn proxy(&self) -> Option<&str> {
        self.proxy.as_deref()
    }

    /// The same server, spoken to under that session.
    pub fn with_token(&self, token: Secret) -> Self {
        Self { token: Some(token), socket: None, ..self.clone() }
    }

    /// The same session, whose questions go over one connection where that can be had.
    pub fn with_socket(&self) -> Self {
        let socket = Socket::start(Self { socket: None, ..self.clone() });
        Self { socket: Some(socket), ..self.clone() }
    }

    /// Waits for news. It may also answer with none, after some seconds.
    pub async fn ask<T: DeserializeOwned>(&self, question: Question) -> Result<T> {
        let poll = self.request(Method::GET, &question.route());
        let pushed = match &self.socket {
            Some(socket) => socket.ask(question).await?,
            None => None,
        };
        match pushed {
            Some(body) => serde_json::from_slice(&body).map_err(|_| ApiError::NotWuzi),
            None => self.json(poll).await,
        }
    }

    /// Fails if there is no connection at all, and gives nothing if that is not made a socket.
    pub(super) async fn upgrade(&self) -> Result<Option<reqwest::Upgraded>> {
        let request = self
            .request(Method::GET, "socket")
            .version(Version::HTTP_11)
            .header(header::CONNECTION, "upgrade")
            .header(header::UPGRADE, "websocket")
            .header(header::SEC_WEBSOCKET_VERSION, "13")
            .header(header::SEC_WEBSOCKET_KEY, generate_key());
        match request.send().await {
            Ok(answer) if answer.status() == StatusCode::SWITCHING_PROTOCOLS => {
                Ok(answer.upgrade().await.ok())
            }
            Err(error) if error.is_connect() => Err(self.blame(error)),
            _ => Ok(None),
        }
    }

    /// Makes an account, without logging in.
    pub async fn register(
        &self,
        credentials: &Credentials,
        invitation: Option<String>,
    ) -> Result<PlayerRating> {
        let registration = Registration { credentials: credentials.clone(), invitation };
        self.json(self.request(Method::POST, "accounts").json(&registration)).await
    }

    /// Begins a session.
    pub async fn log_in(&self, credentials: &Credentials) -> Result<Session> {
        self.json(self.request(Method::POST, "sessions").json(credentials)).await
    }

    /// Ends this session.
    pub async fn log_out(&self) -> Result<()> {
        self.send(self.request(Method::DELETE, "sessions")).await.map(drop)
    }

    /// The account's rating.
    pub async fn me(&self) -> Result<PlayerRating> {
        self.json(self.request(Method::GET, "me")).await
    }

    /// Also ends the account's other sessions.
    pub async fn change_password(&self, password: Secret, new_password: Secret) -> Result<()> {
        self.send(
            self.request(Method::PUT, "me/password")
                .json(&PasswordChange { password, new_password }),
        )
        .await
        .map(drop)
    }

    /// Deletes the account for good.
    pub async fn delete_account(&self, password: Secret) -> Result<()> {
        self.send(self.request(Method::DELETE, "me").json(&Confirmation { password }))
            .await
            .map(drop)
    }

    /// Lets that key use the relay, and says where it is.
    pub async fn relay(&self, key: PlayerKey) -> Result<Relay> {
        self.json(self.request(Method::POST, "relay").json(&RelayRequest { key })).await
    }

    /// The relay's addresses, or none if its name cannot be looked up in time.
    pub async fn locate(&self, relay: &Relay) -> Vec<SocketAddr> {
        let host = relay.host.as_deref().unwrap_or(self.address.host());
        let found = tokio::time::timeout(LOOKUP_PATIENCE, lookup_host((host, relay.port))).await;
        found.into_iter().flatten().flatten().take(4).collect()
    }

    /// Joins the queue.
    pub async fn take_ticket(&self, request: &TicketRequest) -> Result<Ticket> {
        self.seek(&request.clone().into()).await
    }

    /// The same with what a 0.1.0 server leaves unread.
    pub async fn seek(&self, request: &SeekRequest) -> Result<Ticket> {
        self.json(self.request(Method::POST, "tickets").json(request)).await
    }

    /// Turns down the challenge with that ticket.
    pub async fn decline(&self, ticket: u64) -> Result<()> {
        self.send(self.request(Method::DELETE, &format!("challenges/{ticket}"))).await.map(drop)
    }

    /// Makes a player a friend or blocks them, or undoes that.
    pub async fn relate(&self, name: &Username, relation: Relation, is_on: bool) -> Result<()> {
        let list = match relation {
            Relation::Friend => "friends",
            Relation::Blocked => "blocks",
        };
        let method = if is_on { Method::PUT } else { Method::DELETE };
        self.send(self.request(method, &format!("{list}/{}", name.name()))).await.map(drop)
    }

    /// With `wait`, a long poll for as long as the ticket waits.
    pub async fn ticket(&self, number: u64, wait: bool) -> Result<Ticket> {
        self.json(self.request(Method::GET, &format!("tickets/{number}?wait={wait}"))).await
    }

    /// Leaves the queue.
    pub async fn cancel_ticket(&self, number: u64) -> Result<()> {
        self.send(self.request(Method::DELETE, &format!("tickets/{number}"))).await.map(drop)
    }

    /// A long poll for as long as the match is at `revision`. Revisions start at 1.
    pub async fn follow(&self, game: GameId, revision: u64) -> Result<MatchAnswer> {
        self.ask(Question::Match { game, revision }).await
    }

    /// Gives the server this player's log of a match.
    pub async fn upload(&self, game: GameId, file: Vec<u8>, appeal: Appeal) -> Result<()> {
        let (referee, clock) = (appeal == Appeal::Absence, appeal == Appeal::Clock);
        let route = format!("matches/{game}/log?referee={referee}&clock={clock}");
        self.send(self.request(Method::PUT, &route).body(file)).await.map(drop)
    }

    /// The server's log of a match, not yet verified.
    pub async fn download(&self, game: GameId) -> Result<Vec<u8>> {
        self.send(self.request(Method::GET, &format!("matches/{game}/log"))).await
    }

    /// A page of settled matches, newest first.
    pub async fn history(&self, before_ticket: Option<u64>) -> Result<Vec<PlayedMatch>> {
        let query = before_ticket.map(|ticket| format!("?before={ticket}")).unwrap_or_default();
        self.json(self.request(Method::GET, &format!("matches{query}"))).await
    }

    /// The best rated players, under a rule if the server can tell. It needs no session.
    pub async fn leaderboard(&self, rule: Option<Rule>) -> Result<Vec<PlayerRating>> {
        let query = rule.map(|rule| format!("?rule={rule}")).unwrap_or_default();
        self.json(self.request(Method::GET, &format!("leaderboard{query}"))).await
    }

    fn request(&self, method: Method, route: &str) -> RequestBuilder {
        let request = self.http.request(method, format!("{}v1/{route}", self.address.url));
        match &self.token {
            Some(token) => request.bearer_auth(&token.0),
            None => request,
        }
    }

    async fn json<T: DeserializeOwned>(&self, request: RequestBuilder) -> Result<T> {
        serde_json::from_slice(&self.send(request).await?).map_err(|_| ApiError::NotWuzi)
    }

    async fn send(&self, request: RequestBuilder) -> Result<Vec<u8>> {
        read(request.send().await.map_err(|error| self.blame(error))?).await
    }

    fn blame(&self, error: reqwest::Error) -> ApiError {
        match (error.is_connect(), error.into(), &self.proxy) {
            (true, ApiError::Unreachable(cause), Some(proxy)) => {
                ApiError::Proxy { proxy: proxy.to_string(), cause }
            }
            (_, error, _) => error,
        }
    }
}

async fn read(mut response: Response) -> Result<Vec<u8>> {
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await? {
        body.extend_from_slice(&chunk);
        if body.len() > MAX_ANSWER_BYTES {
            return Err(ApiError::NotWuzi);
        }
    }
    answer_of(response.status().as_u16(), body)
}

pub(super) fn answer_of(status: u16, body: Vec<u8>) -> Result<Vec<u8>> {
    let status = StatusCode::from_u16(status).map_err(|_| ApiError::NotWuzi)?;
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
