//! The routes, one module for each resource.

mod accounts;
mod description;
mod extract;
mod friends;
mod lobby;
mod matches;
mod socket;
mod status;
mod tickets;

use std::{
    net::IpAddr,
    sync::Arc,
    time::{Duration, Instant},
};

use axum::{
    Json, Router,
    extract::{DefaultBodyLimit, MatchedPath, Request, State},
    http::{
        Method, StatusCode,
        header::{CONTENT_LENGTH, CONTENT_TYPE},
    },
    middleware::{self, Next},
    response::{IntoResponse, Response},
    routing::get,
};
use serde::Deserialize;
use tokio_util::sync::CancellationToken;
use utoipa::openapi::{Info, OpenApiBuilder};
use utoipa_axum::{router::OpenApiRouter, routes};
use wuzi_protocol::{Identity, api};

use crate::{
    cli::Admission,
    lobby::LobbyPages,
    metrics::Metrics,
    passwords::Passwords,
    relay::RelayUsers,
    store::{Login, Store},
    sweeper::Health,
    waits::{Asker, Turns},
};

const MAX_JSON_BYTES: usize = 8 * 1024;
/// About twice a log of 1,000 entries.
const MAX_LOG_BYTES: usize = 256 * 1024;
const REQUEST_PATIENCE: Duration = Duration::from_secs(30);

pub struct Server {
    pub store: Arc<Store>,
    pub lobby: LobbyPages,
    pub turns: Turns,
    pub registration: Admission,
    /// Tells this process from others on the same database, and stays when it restarts.
    pub process: String,
    pub health: Health,
    pub identity: Identity,
    pub relay_users: RelayUsers,
    pub relay: api::Relay,
    pub passwords: Passwords,
    pub metrics: Metrics,
    pub trusted_proxies: Vec<IpAddr>,
    pub pace: extract::Pace,
    pub stopping: CancellationToken,
}

type Shared = State<Arc<Server>>;

#[derive(Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Known {
    /// Hold the answer for up to ten seconds while it has this revision.
    revision: Option<u64>,
}

pub fn router(server: Arc<Server>) -> Router {
    let description =
        OpenApiBuilder::new().info(Info::new("Wuzi account server", env!("CARGO_PKG_VERSION")));
    let (router, description) = OpenApiRouter::with_openapi(description.build())
        .routes(routes!(matches::upload, matches::download))
        .layer(DefaultBodyLimit::max(MAX_LOG_BYTES))
        .routes(routes!(accounts::register))
        .routes(routes!(accounts::log_in, accounts::log_out))
        .routes(routes!(accounts::me, accounts::delete))
        .routes(routes!(accounts::change_password))
        .routes(routes!(tickets::relay))
        .routes(routes!(tickets::take))
        .routes(routes!(tickets::follow, tickets::cancel))
        .routes(routes!(matches::history))
        .routes(routes!(matches::follow))
        .routes(routes!(lobby::lobby))
        .routes(routes!(lobby::player))
        .routes(routes!(lobby::watch))
        .routes(routes!(friends::list))
        .routes(routes!(friends::add, friends::remove))
        .routes(routes!(friends::block, friends::unblock))
        .routes(routes!(friends::decline))
        .routes(routes!(socket::open))
        .routes(routes!(status::leaderboard))
        .routes(routes!(status::health))
        .routes(routes!(status::metrics))
        .split_for_parts();
    router
        .route("/", get(status::page))
        .route("/openapi.json", get(Json(Arc::new(description::complete(description)))))
        .layer(DefaultBodyLimit::max(MAX_JSON_BYTES))
        .layer(middleware::from_fn_with_state(server.clone(), around))
        .with_state(server)
}

/// Gives every request a time limit, a place in the metrics, and its error the API's shape.
async fn around(
    State(server): Shared,
    route: Option<MatchedPath>,
    request: Request,
    next: Next,
) -> Response {
    let (start, route) = (Instant::now(), route.as_ref().map_or("", MatchedPath::as_str));
    let may_wait = route.ends_with('}') || ["/v1/lobby", "/v1/friends"].contains(&route);
    let is_long_poll = request.method() == Method::GET && may_wait;
    let response = tokio::time::timeout(REQUEST_PATIENCE, next.run(request)).await;
    let response = response.unwrap_or_else(|_| StatusCode::REQUEST_TIMEOUT.into_response());
    let status = response.status();
    server
        .metrics
        .requests
        .get_or_create(&vec![("route", route.into()), ("status", status.as_str().into())])
        .inc();
    if !is_long_poll {
        server.metrics.request_seconds.observe(start.elapsed().as_secs_f64());
    }
    tracing::debug!(route, status = status.as_u16(), "answered");
    let is_json =
        response.headers().get(CONTENT_TYPE).is_some_and(|kind| kind == "application/json");
    if status.is_client_error() && !is_json { reshaped(response).await } else { response }
}

/// axum refuses a malformed request in plain text, or in none.
async fn reshaped(response: Response) -> Response {
    let (mut head, body) = response.into_parts();
    let detail = axum::body::to_bytes(body, MAX_JSON_BYTES).await.unwrap_or_default();
    let reason = head.status.canonical_reason().unwrap_or("Bad Request");
    let detail = str::from_utf8(&detail).ok().filter(|text| !text.is_empty()).unwrap_or(reason);
    let message = format!("{detail}. See /openapi.json for what each route takes.");
    head.headers.remove(CONTENT_TYPE);
    head.headers.remove(CONTENT_LENGTH);
    (head, Json(api::Failure { error: reason.to_lowercase().replace(' ', "_"), message }))
        .into_response()
}

impl Server {
    fn polled_by(&self, login: &Login) -> Asker<'_> {
        Asker { server: self, account: login.account, socket: None }
    }
}
