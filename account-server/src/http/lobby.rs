//! What anyone who is logged in may look at.

use std::sync::Arc;

use axum::{
    Json,
    extract::{Path, Query, State},
};
use serde::Deserialize;
use utoipa::IntoParams;
use wuzi_lobby::{Broadcast, Lobby, PlayerPage};
use wuzi_protocol::{GameId, api::Failure};

use super::{Known, Shared};
use crate::{error::Result, store::Login};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Paging {
    /// Fifty of each list to a page, from 0.
    #[serde(default)]
    #[param(maximum = 65535)]
    page: u16,
}

/// Who is seeking and on what terms, the games in progress, and who is online
#[utoipa::path(get, path = "/v1/lobby", security(("token" = [])), params(Paging, Known), responses(
    (status = 200, body = Lobby), (status = 401, body = Failure),
))]
pub async fn lobby(
    State(server): Shared,
    login: Login,
    Query(paging): Query<Paging>,
    Query(known): Query<Known>,
) -> Result<Json<Arc<Lobby>>> {
    server.polled_by(&login).lobby(paging.page, known.revision).await.map(Json)
}

/// A player's rating for each rule with its history, what they are doing, and your score against them
#[utoipa::path(get, path = "/v1/players/{name}", security(("token" = [])), params(("name" = String, Path), Known), responses(
    (status = 200, body = PlayerPage), (status = 401, body = Failure), (status = 404, body = Failure),
))]
pub async fn player(
    State(server): Shared,
    login: Login,
    Path(name): Path<String>,
    Query(known): Query<Known>,
) -> Result<Json<PlayerPage>> {
    server.polled_by(&login).player(&name, known.revision).await.map(Json)
}

/// Watch a game that is in progress and not private
#[utoipa::path(get, path = "/v1/games/{game}", security(("token" = [])), params(("game" = String, Path), Known), responses(
    (status = 200, body = Broadcast), (status = 401, body = Failure), (status = 404, body = Failure),
))]
pub async fn watch(
    State(server): Shared,
    login: Login,
    Path(game): Path<GameId>,
    Query(known): Query<Known>,
) -> Result<Json<Broadcast>> {
    server.polled_by(&login).game(game, known.revision).await.map(Json)
}
