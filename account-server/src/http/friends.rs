use axum::{
    Json,
    extract::{Path, Query, State},
    http::StatusCode,
};
use wuzi_lobby::Friends;
use wuzi_protocol::api::Failure;

use super::{Known, Server, Shared};
use crate::{
    error::{Error, Result},
    store::{AccountId, Login, Relation},
};

/// Your friends, whom you have blocked, and the challenges to you. Asking shows you as online
#[utoipa::path(get, path = "/v1/friends", security(("token" = [])), params(Known), responses(
    (status = 200, body = Friends), (status = 401, body = Failure),
))]
pub async fn list(
    State(server): Shared,
    login: Login,
    Query(known): Query<Known>,
) -> Result<Json<Friends>> {
    server.polled_by(&login).friends(known.revision).await.map(Json)
}

/// Add a friend. They are not asked or told
#[utoipa::path(put, path = "/v1/friends/{name}", security(("token" = [])), params(("name" = String, Path)), responses(
    (status = 204), (status = 401, body = Failure), (status = 404, body = Failure), (status = 409, body = Failure),
))]
pub async fn add(
    State(server): Shared,
    login: Login,
    Path(name): Path<String>,
) -> Result<StatusCode> {
    server.relate(&login, &name, Relation::Friend, true).await
}

/// Take a friend off your list
#[utoipa::path(delete, path = "/v1/friends/{name}", security(("token" = [])), params(("name" = String, Path)), responses(
    (status = 204), (status = 401, body = Failure), (status = 404, body = Failure),
))]
pub async fn remove(
    State(server): Shared,
    login: Login,
    Path(name): Path<String>,
) -> Result<StatusCode> {
    server.relate(&login, &name, Relation::Friend, false).await
}

/// Block a player: you are never paired, and they cannot challenge or watch you
#[utoipa::path(put, path = "/v1/blocks/{name}", security(("token" = [])), params(("name" = String, Path)), responses(
    (status = 204), (status = 401, body = Failure), (status = 404, body = Failure), (status = 409, body = Failure),
))]
pub async fn block(
    State(server): Shared,
    login: Login,
    Path(name): Path<String>,
) -> Result<StatusCode> {
    server.relate(&login, &name, Relation::Blocked, true).await
}

/// Lift a block
#[utoipa::path(delete, path = "/v1/blocks/{name}", security(("token" = [])), params(("name" = String, Path)), responses(
    (status = 204), (status = 401, body = Failure), (status = 404, body = Failure),
))]
pub async fn unblock(
    State(server): Shared,
    login: Login,
    Path(name): Path<String>,
) -> Result<StatusCode> {
    server.relate(&login, &name, Relation::Blocked, false).await
}

/// Decline a challenge. To accept one, take a ticket that `accepts` it
#[utoipa::path(delete, path = "/v1/challenges/{ticket}", security(("token" = [])), params(("ticket" = i64, Path)), responses(
    (status = 204), (status = 401, body = Failure), (status = 404, body = Failure),
))]
pub async fn decline(
    State(server): Shared,
    login: Login,
    Path(ticket): Path<i64>,
) -> Result<StatusCode> {
    server.store.decline_challenge(login.account, ticket).await.map(|()| StatusCode::NO_CONTENT)
}

impl Server {
    /// Text that is no username names nobody.
    pub async fn account_named(&self, name: &str) -> Result<Option<AccountId>> {
        let Ok(name) = name.parse() else { return Ok(None) };
        Ok(self.store.account_named(&name).await?.map(|account| account.id))
    }

    async fn relate(
        &self,
        login: &Login,
        name: &str,
        kind: Relation,
        is_on: bool,
    ) -> Result<StatusCode> {
        let other = self.account_named(name).await?.filter(|&id| id != login.account);
        let accounts = [login.account, other.ok_or(Error::NoSuchPlayer)?];
        self.store
            .relate(accounts, kind, is_on, &self.identity)
            .await
            .map(|()| StatusCode::NO_CONTENT)
    }
}
