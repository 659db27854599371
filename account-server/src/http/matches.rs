use axum::{
    Json,
    body::Bytes,
    extract::{Path, Query, State},
    http::{StatusCode, header::CONTENT_DISPOSITION},
    response::IntoResponse,
};
use serde::Deserialize;
use utoipa::IntoParams;
use wuzi_lobby::{FollowedMatch, PlayedMatch};
use wuzi_protocol::{GameId, api::Failure, log::file};
use wuzi_referee::Appeal;

use super::{Known, Shared};
use crate::{
    error::{Error, Result},
    store::Login,
};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Paging {
    /// Only matches with a lower ticket than this.
    before: Option<i64>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Asking {
    /// The link is down or the opponent is overdue: pass items on, and count their absence and
    /// their turn, until an upload says otherwise.
    #[serde(default)]
    referee: bool,
    /// The opponent is thinking long: time their turn, until an upload says otherwise.
    #[serde(default)]
    clock: bool,
}

/// Your settled matches, newest first, fifty at a time
#[utoipa::path(get, path = "/v1/matches", security(("token" = [])), params(Paging), responses(
    (status = 200, body = Vec<PlayedMatch>), (status = 401, body = Failure),
))]
pub async fn history(
    State(server): Shared,
    login: Login,
    Query(paging): Query<Paging>,
) -> Result<Json<Vec<PlayedMatch>>> {
    server.store.history(login.account, paging.before.unwrap_or(i64::MAX)).await.map(Json)
}

/// Follow your match, which a minute without doing so forfeits once your opponent has asked for the referee
#[utoipa::path(get, path = "/v1/matches/{game}", security(("token" = [])), params(("game" = String, Path), Known), responses(
    (status = 200, body = FollowedMatch), (status = 401, body = Failure), (status = 404, body = Failure),
))]
pub async fn follow(
    State(server): Shared,
    login: Login,
    Path(game): Path<GameId>,
    Query(known): Query<Known>,
) -> Result<Json<FollowedMatch>> {
    server.polled_by(&login).followed(game, known.revision).await.map(Json)
}

/// Upload all that you hold of your match, as a .wuzi file
///
/// A match that a restored database has lost is taken back, with any ruling that the file holds.
#[utoipa::path(put, path = "/v1/matches/{game}/log", security(("token" = [])), params(("game" = String, Path), Asking),
    request_body(content_type = "application/octet-stream"), responses(
    (status = 204), (status = 401, body = Failure), (status = 404, body = Failure), (status = 413, body = Failure), (status = 422, body = Failure),
))]
pub async fn upload(
    State(server): Shared,
    login: Login,
    Path(game): Path<GameId>,
    Query(asking): Query<Asking>,
    body: Bytes,
) -> Result<StatusCode> {
    let (store, seat) = (&server.store, server.store.seat_in(game, login.account).await?);
    store.hear(login.account);
    let log =
        tokio::task::spawn_blocking(move || file::read(&body)).await.map_err(Error::internal)?;
    let log = log.map_err(|why| why.to_string()).and_then(|log| {
        if log.id() == game { Ok(log) } else { Err("it is of another game".into()) }
    });
    let (seat, log) = match (seat, log) {
        (Some(seat), log) => (seat, log.map_err(Error::BadLog)?),
        (None, Ok(log)) => (store.recover(&log, &login, server.identity.key()).await?, log),
        (None, Err(_)) => return Err(Error::NotFound),
    };
    let appeal = Appeal::of(asking.referee, asking.clock);
    store.upload(seat, &log, appeal, &server.identity).await.map(|()| StatusCode::NO_CONTENT)
}

/// Download your match's log, with the ruling once there is one
#[utoipa::path(get, path = "/v1/matches/{game}/log", security(("token" = [])), params(("game" = String, Path)), responses(
    (status = 200, content_type = "application/octet-stream"), (status = 401, body = Failure), (status = 404, body = Failure),
))]
pub async fn download(
    State(server): Shared,
    login: Login,
    Path(game): Path<GameId>,
) -> Result<impl IntoResponse> {
    let log = server
        .store
        .followed(game, login.account)
        .await?
        .told
        .answer
        .state
        .log
        .ok_or(Error::NotFound)?;
    Ok(([(CONTENT_DISPOSITION, format!("attachment; filename=\"{game}.wuzi\""))], log.0))
}
