use axum::{
    Json,
    body::Bytes,
    extract::{Path, Query, State},
    http::{StatusCode, header::CONTENT_DISPOSITION},
    response::IntoResponse,
};
use serde::Deserialize;
use utoipa::IntoParams;
use wuzi_protocol::{
    GameId,
    api::{Failure, MatchRecord, MatchState},
    log::file,
};

use super::{Server, Shared};
use crate::{
    error::{Error, Result},
    store::{AccountId, Login, Topic},
};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Paging {
    /// Only matches with a lower ticket than this.
    before: Option<i64>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Known {
    /// Hold the answer for up to ten seconds while the match is at this revision.
    revision: Option<u64>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Appeal {
    /// The link is down or the opponent is overdue: pass items on and keep the clocks from now on.
    #[serde(default)]
    referee: bool,
}

/// Counts a player as there until their poll ends, however it ends.
struct Present<'a>(&'a Server, AccountId);

impl<'a> Present<'a> {
    fn from_now(server: &'a Server, account: AccountId) -> Self {
        server.store.hear(account);
        Self(server, account)
    }
}

impl Drop for Present<'_> {
    fn drop(&mut self) {
        self.0.store.hear(self.1);
    }
}

/// Your settled matches, newest first, fifty at a time
#[utoipa::path(get, path = "/v1/matches", security(("token" = [])), params(Paging), responses(
    (status = 200, body = Vec<MatchRecord>), (status = 401, body = Failure),
))]
pub async fn history(
    State(server): Shared,
    login: Login,
    Query(paging): Query<Paging>,
) -> Result<Json<Vec<MatchRecord>>> {
    server.store.history(login.account, paging.before.unwrap_or(i64::MAX)).await.map(Json)
}

/// Follow your match, which a minute without doing so forfeits
#[utoipa::path(get, path = "/v1/matches/{game}", security(("token" = [])), params(("game" = String, Path), Known), responses(
    (status = 200, body = MatchState), (status = 401, body = Failure), (status = 404, body = Failure),
))]
pub async fn follow(
    State(server): Shared,
    login: Login,
    Path(game): Path<GameId>,
    Query(known): Query<Known>,
) -> Result<Json<MatchState>> {
    let _present = Present::from_now(&server, login.account);
    let is_news = |state: &MatchState| Some(state.revision) != known.revision;
    server
        .long_poll(Topic::Match(game), || server.store.match_state(game, login.account), is_news)
        .await
}

/// Upload all that you hold of your match, as a .wuzi file
#[utoipa::path(put, path = "/v1/matches/{game}/log", security(("token" = [])), params(("game" = String, Path), Appeal),
    request_body(content_type = "application/octet-stream"), responses(
    (status = 204), (status = 401, body = Failure), (status = 404, body = Failure), (status = 413, body = Failure), (status = 422, body = Failure),
))]
pub async fn upload(
    State(server): Shared,
    login: Login,
    Path(game): Path<GameId>,
    Query(appeal): Query<Appeal>,
    body: Bytes,
) -> Result<StatusCode> {
    let seat = server.store.seat_in(game, login.account).await?;
    server.store.hear(login.account);
    let log =
        tokio::task::spawn_blocking(move || file::read(&body)).await.map_err(Error::internal)?;
    let log = log.map_err(|why| Error::BadLog(why.to_string()))?;
    if log.id() != game {
        return Err(Error::BadLog("it is of another game".into()));
    }
    server
        .store
        .upload(seat, log, appeal.referee, &server.identity)
        .await
        .map(|()| StatusCode::NO_CONTENT)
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
    let log = server.store.match_state(game, login.account).await?.log.ok_or(Error::NotFound)?;
    Ok(([(CONTENT_DISPOSITION, format!("attachment; filename=\"{game}.wuzi\""))], log.0))
}
