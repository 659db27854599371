//! The routes, one module for each resource.

mod accounts;
mod extract;
mod matches;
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
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;
use utoipa::openapi::{
    Info, OpenApiBuilder,
    security::{Http, HttpAuthScheme, SecurityScheme},
};
use utoipa_axum::{router::OpenApiRouter, routes};
use wuzi_protocol::{Identity, api};
use wuzi_referee::LONGEST_POLL;

use crate::{
    error::Result, metrics::Metrics, passwords::Passwords, relay::RelayUsers, store::Store,
    sweeper::Health,
};

const MAX_JSON_BYTES: usize = 8 * 1024;
/// About twice a log of 1,000 entries.
const MAX_LOG_BYTES: usize = 256 * 1024;
/// Of random length, or the polls that a restart made simultaneous would stay so.
const LONG_POLL: std::ops::Range<Duration> = Duration::from_secs(6)..LONGEST_POLL;
const REQUEST_PATIENCE: Duration = Duration::from_secs(30);

pub struct Server {
    pub store: Store,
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

pub fn router(server: Arc<Server>) -> Router {
    let description =
        OpenApiBuilder::new().info(Info::new("Wuzi account server", env!("CARGO_PKG_VERSION")));
    let (router, mut description) = OpenApiRouter::with_openapi(description.build())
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
        .routes(routes!(status::leaderboard))
        .routes(routes!(status::health))
        .routes(routes!(status::metrics))
        .split_for_parts();
    let bearer = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
    description.components.get_or_insert_default().add_security_scheme("token", bearer);
    router
        .route("/", get(status::page))
        .route("/openapi.json", get(Json(description)))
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
    let is_long_poll = request.method() == Method::GET && route.ends_with('}');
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
    /// Answers a long poll as soon as `state` or a later reading is news, and otherwise after a
    /// while, or after `longest`. `changes` must be older than `state`.
    async fn hold<T, F>(
        &self,
        mut changes: watch::Receiver<()>,
        mut state: T,
        longest: Option<Duration>,
        read: impl Fn() -> F,
        is_news: impl Fn(&T) -> bool,
    ) -> Result<Json<T>>
    where
        F: Future<Output = Result<T>>,
    {
        let patience = rand::random_range(LONG_POLL).min(longest.unwrap_or(Duration::MAX));
        let deadline = tokio::time::Instant::now() + patience;
        loop {
            let changed = self
                .stopping
                .run_until_cancelled(tokio::time::timeout_at(deadline, changes.changed()));
            if is_news(&state) || !matches!(changed.await, Some(Ok(Ok(())))) {
                return Ok(Json(state));
            }
            state = read().await?;
        }
    }
}
