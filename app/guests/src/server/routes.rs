//! What is answered to which request, and which are refused.

use std::{net::SocketAddr, sync::Arc};

use axum::{
    Extension, Router,
    extract::{Path, Query, Request, WebSocketUpgrade},
    http::{HeaderMap, HeaderValue, StatusCode, header},
    middleware::{self, Next},
    response::{IntoResponse, Response},
    routing::get,
};
use serde::Deserialize;

use super::{Connection, assets, session};
use crate::{
    reception::{Visit, ask},
    register::Credentials,
};

/// The longest line of chat takes half of it.
const MAX_MESSAGE_BYTES: usize = 4096;

type Caller = Extension<Arc<Connection>>;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Shown {
    secret: String,
    token: String,
}

pub(super) fn router() -> Router {
    Router::new()
        .route("/", get(|caller, headers| front_page(caller, Path(String::new()), headers)))
        .route("/{secret}", get(front_page))
        .route("/page/{*file}", get(file))
        .route("/guest/check", get(check))
        .route("/guest/socket", get(socket))
        .layer(middleware::from_fn(guard))
}

async fn guard(Extension(caller): Caller, request: Request, next: Next) -> Response {
    let host = own_host(request.headers(), caller.local);
    let mut response = match host {
        Some(_) => next.run(request).await,
        None => (StatusCode::FORBIDDEN, [(header::CONNECTION, "close")]).into_response(),
    };
    // Safari takes `'self'` to cover a WebSocket only since 15.4.
    let policy = format!(
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
         connect-src 'self' ws://{}; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
         require-trusted-types-for 'script'",
        host.unwrap_or_else(|| caller.local.to_string())
    );
    let headers = response.headers_mut();
    headers.extend(HeaderValue::try_from(policy).map(|it| (header::CONTENT_SECURITY_POLICY, it)));
    for (name, value) in [
        ("cache-control", "no-store"),
        ("cross-origin-resource-policy", "same-origin"),
        ("referrer-policy", "same-origin"),
        ("x-content-type-options", "nosniff"),
    ] {
        headers.insert(name, HeaderValue::from_static(value));
    }
    response
}

/// The request's `Host`, if it is this address and no other site has sent it. A name could be that
/// of another site, pointed here.
fn own_host(headers: &HeaderMap, local: SocketAddr) -> Option<String> {
    let host = headers.get(header::HOST)?.to_str().ok()?;
    let names = [local.to_string(), format!("localhost:{}", local.port())];
    let mut names = names.iter().take(if local.ip().is_loopback() { 2 } else { 1 });
    let is_own = names.any(|name| host == name || Some(host) == name.strip_suffix(":80"));
    let is_from_here = headers.get(header::ORIGIN).is_none_or(|it| *it == format!("http://{host}"));
    (is_own && is_from_here).then(|| host.into())
}

/// A refusal has the page as its body too. That says what is wrong, or takes a guest with a token
/// back in after the link was renewed.
async fn front_page(
    Extension(caller): Caller,
    Path(secret): Path<String>,
    headers: HeaderMap,
) -> Response {
    let is_invited = is_welcome(&caller, Credentials::new(&secret, "")).await;
    let status = if is_invited { StatusCode::OK } else { StatusCode::FORBIDDEN };
    (status, assets::respond("index.html", &headers)).into_response()
}

async fn file(Path(name): Path<String>, headers: HeaderMap) -> Response {
    assets::respond(&name, &headers)
}

/// A browser does not tell a page why a WebSocket failed, so the page asks here.
async fn check(Extension(caller): Caller, Query(shown): Query<Shown>) -> StatusCode {
    let is_welcome = is_welcome(&caller, Credentials::new(&shown.secret, &shown.token)).await;
    if is_welcome { StatusCode::NO_CONTENT } else { StatusCode::FORBIDDEN }
}

async fn socket(
    Extension(caller): Caller,
    Query(shown): Query<Shown>,
    headers: HeaderMap,
    upgrade: WebSocketUpgrade,
) -> Response {
    let shown = Credentials::new(&shown.secret, &shown.token);
    if !headers.contains_key(header::ORIGIN) || !is_welcome(&caller, shown).await {
        return StatusCode::FORBIDDEN.into_response();
    }
    upgrade
        .max_message_size(MAX_MESSAGE_BYTES)
        .max_frame_size(MAX_MESSAGE_BYTES)
        .read_buffer_size(MAX_MESSAGE_BYTES)
        .on_upgrade(move |socket| session::run(socket, caller, shown))
}

async fn is_welcome(caller: &Connection, shown: Credentials) -> bool {
    ask(&caller.shared.calls, |answer| Visit::Check(shown, answer)).await == Some(true)
}
