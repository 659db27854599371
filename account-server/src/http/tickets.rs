use axum::{
    Json,
    extract::{Path, Query, State},
    http::StatusCode,
};
use serde::Deserialize;
use wuzi_lobby::{SeekRequest, TicketAnswer};
use wuzi_protocol::api::{Failure, Relay, RelayRequest, TicketRequest};

use super::Shared;
use crate::{
    error::{Error, Result},
    store::{Login, NewTicket, Opponent},
};

#[derive(Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Waiting {
    /// Hold the answer for up to ten seconds while the ticket waits.
    #[serde(default)]
    wait: bool,
}

/// Let a key use the relay, and learn where that is
#[utoipa::path(post, path = "/v1/relay", security(("token" = [])), request_body = RelayRequest, responses(
    (status = 200, body = Relay), (status = 401, body = Failure),
))]
pub async fn relay(
    State(server): Shared,
    login: Login,
    Json(body): Json<RelayRequest>,
) -> Result<Json<Relay>> {
    // An app does not follow its match until this has been answered, so a full disk must not stop it.
    let noted = server.store.seat_at_relay(&login, body.key, &server.relay).await;
    noted.unwrap_or_else(|error| error.log());
    server.relay_users.admit([body.key], server.store.now());
    Ok(Json(server.relay.clone()))
}

/// Seek a game, challenge a player, or accept either
///
/// An account has one ticket. The same request gives the same ticket again, and another replaces it.
#[utoipa::path(post, path = "/v1/tickets", security(("token" = [])), request_body = SeekRequest, responses(
    (status = 201, body = TicketAnswer), (status = 200, body = TicketAnswer), (status = 401, body = Failure), (status = 409, body = Failure), (status = 422, body = Failure),
))]
pub async fn take(
    State(server): Shared,
    login: Login,
    Json(body): Json<SeekRequest>,
) -> Result<(StatusCode, Json<TicketAnswer>)> {
    let TicketRequest { key, terms, rated, friend, bot } = body.ticket;
    let is_rated = rated.unwrap_or(terms.can_be_rated());
    if !terms.is_valid() || (is_rated && !terms.can_be_rated()) {
        return Err(Error::BadTerms);
    }
    let opponent = match (body.accepts, friend) {
        (Some(number), _) => Opponent::Seeker(number.cast_signed()),
        (None, Some(name)) => {
            let account = server.account_named(&name).await?.filter(|&id| id != login.account);
            let account = account.ok_or(Error::NoSuchFriend)?;
            Opponent::Friend { account, on_any_terms: body.any_terms }
        }
        (None, None) => Opponent::Anyone,
    };
    server.store.hear(login.account);
    let wanted =
        NewTicket { key, terms, is_rated, is_bot: bot, is_private: body.private, opponent };
    let (number, is_new) =
        server.store.take_ticket(login.account, &wanted, &server.identity).await?;
    let status = if is_new { StatusCode::CREATED } else { StatusCode::OK };
    Ok((status, Json(server.store.ticket(login.account, number).await?)))
}

/// Follow your ticket, which expires within 20 seconds of the last time you do
#[utoipa::path(get, path = "/v1/tickets/{number}", security(("token" = [])), params(("number" = i64, Path), Waiting), responses(
    (status = 200, body = TicketAnswer), (status = 401, body = Failure), (status = 404, body = Failure),
))]
pub async fn follow(
    State(server): Shared,
    login: Login,
    Path(number): Path<i64>,
    Query(query): Query<Waiting>,
) -> Result<Json<TicketAnswer>> {
    server.polled_by(&login).ticket(number, query.wait).await.map(Json)
}

/// Leave the queue
#[utoipa::path(delete, path = "/v1/tickets/{number}", security(("token" = [])), params(("number" = i64, Path)), responses(
    (status = 204), (status = 401, body = Failure), (status = 404, body = Failure), (status = 409, body = Failure),
))]
pub async fn cancel(
    State(server): Shared,
    login: Login,
    Path(number): Path<i64>,
) -> Result<StatusCode> {
    server.store.cancel_ticket(login.account, number).await.map(|()| StatusCode::NO_CONTENT)
}
