use std::sync::Arc;

use axum::{Json, extract::State, http::StatusCode};
use wuzi_lobby::Registration;
use wuzi_protocol::api::{
    Confirmation, Credentials, Failure, PasswordChange, PlayerRating, Secret, Session, Username,
};

use super::{Server, Shared, extract::Origin};
use crate::{
    cli::Admission,
    error::{Error, Result},
    store::{Account, Limit, Login},
};

/// Each in fifteen minutes. An address may be a whole office.
const GUESSES_PER_ACCOUNT: i64 = 10;
const GUESSES_PER_ADDRESS: i64 = 300;
const REGISTRATIONS_PER_ADDRESS: i64 = 300;

/// Register
#[utoipa::path(post, path = "/v1/accounts", request_body = Registration, responses(
    (status = 201, body = PlayerRating), (status = 403, body = Failure), (status = 409, body = Failure), (status = 422, body = Failure), (status = 429, body = Failure),
))]
pub async fn register(
    State(server): Shared,
    origin: Origin,
    Json(Registration { credentials, invitation }): Json<Registration>,
) -> Result<(StatusCode, Json<PlayerRating>)> {
    let invitation = match server.registration {
        Admission::Open => None,
        Admission::Invite => Some(invitation.ok_or(Error::BadInvitation)?),
        Admission::Closed => return Err(Error::RegistrationClosed),
    };
    let name: Username = credentials.username.parse()?;
    if let Some(limit) = origin.limit("register", REGISTRATIONS_PER_ADDRESS) {
        server.store.attempt(&limit).await?;
    }
    if let Some(code) = &invitation {
        server.store.check_invitation(code).await?;
    }
    let hash = server.passwords.hash(&credentials.password).await?;
    let account = server.store.create_account(&name, &hash, invitation.as_deref()).await?;
    tracing::info!(account, "registered");
    Ok((StatusCode::CREATED, Json(server.store.standing(account).await?)))
}

/// Log in
#[utoipa::path(post, path = "/v1/sessions", request_body = Credentials, responses(
    (status = 200, body = Session), (status = 401, body = Failure), (status = 403, body = Failure), (status = 429, body = Failure),
))]
pub async fn log_in(
    State(server): Shared,
    origin: Origin,
    Json(body): Json<Credentials>,
) -> Result<Json<Session>> {
    let account = server.check_password(&body.username, &body.password, &origin).await?;
    let token = server.store.create_session(&account, &origin.0.to_string()).await?;
    tracing::info!(account = account.id, "logged in");
    Ok(Json(Session { token, username: account.username, server: server.identity.key() }))
}

/// Log out
#[utoipa::path(delete, path = "/v1/sessions", security(("token" = [])), responses((status = 204), (status = 401, body = Failure)))]
pub async fn log_out(State(server): Shared, login: Login) -> Result<StatusCode> {
    server.store.end_session(&login).await.map(|()| StatusCode::NO_CONTENT)
}

/// Your name and rating
#[utoipa::path(get, path = "/v1/me", security(("token" = [])), responses((status = 200, body = PlayerRating), (status = 401, body = Failure)))]
pub async fn me(State(server): Shared, login: Login) -> Result<Json<PlayerRating>> {
    server.store.standing(login.account).await.map(Json)
}

/// Change your password, and log out everywhere else
#[utoipa::path(put, path = "/v1/me/password", security(("token" = [])), request_body = PasswordChange, responses(
    (status = 204), (status = 401, body = Failure), (status = 422, body = Failure), (status = 429, body = Failure),
))]
pub async fn change_password(
    State(server): Shared,
    login: Login,
    origin: Origin,
    Json(body): Json<PasswordChange>,
) -> Result<StatusCode> {
    server.check_password(&login.username, &body.password, &origin).await?;
    let hash = server.passwords.hash(&body.new_password).await?;
    server
        .store
        .set_password(login.account, &hash, Some(&login))
        .await
        .map(|()| StatusCode::NO_CONTENT)
}

/// Delete your account
#[utoipa::path(delete, path = "/v1/me", security(("token" = [])), request_body = Confirmation, responses(
    (status = 204), (status = 401, body = Failure), (status = 429, body = Failure),
))]
pub async fn delete(
    State(server): Shared,
    login: Login,
    origin: Origin,
    Json(body): Json<Confirmation>,
) -> Result<StatusCode> {
    server.check_password(&login.username, &body.password, &origin).await?;
    tracing::info!(account = login.account, "deleted");
    server.store.delete_account(login.account).await.map(|()| StatusCode::NO_CONTENT)
}

impl Origin {
    /// Behind a proxy that is not trusted, everyone comes from loopback and would share one limit.
    fn limit(&self, what: &str, attempts: i64) -> Option<Limit> {
        (!self.0.is_loopback()).then(|| Limit { subject: format!("{what} {}", self.0), attempts })
    }
}

impl Server {
    /// An unknown name is counted, timed and answered as a wrong password is.
    ///
    /// It is a task of its own, or a guesser could hang up before a slow answer and go uncounted.
    async fn check_password(
        self: &Arc<Self>,
        name: &str,
        password: &Secret,
        origin: &Origin,
    ) -> Result<Account> {
        let (server, name, password, origin) =
            (self.clone(), name.to_owned(), password.clone(), Origin(origin.0));
        let check =
            tokio::spawn(async move { server.try_password(&name, &password, &origin).await });
        check.await.map_err(Error::internal)?
    }

    async fn try_password(
        &self,
        name: &str,
        password: &Secret,
        origin: &Origin,
    ) -> Result<Account> {
        let name: Username = name.parse().map_err(|_| Error::WrongCredentials)?;
        let (account, address) = (self.store.account_named(&name).await?, origin.0.to_string());
        // Where the owner is logged in has a count of its own, so a stranger cannot lock them out.
        let is_home = self
            .store
            .has_session_from(account.as_ref().map_or(0, |found| found.id), &address)
            .await?;
        let subject = format!("account {} {}", name.folded(), if is_home { &address } else { "" });
        let own = Limit { subject, attempts: GUESSES_PER_ACCOUNT };
        let limits: Vec<Limit> =
            origin.limit("guess", GUESSES_PER_ADDRESS).into_iter().chain([own]).collect();
        let (slot, _turn) = self.passwords.turn_for(&name.folded()).await?;
        for limit in &limits {
            self.store.check(limit).await?;
        }
        let hash = account.as_ref().map(|found| found.password_hash.as_str());
        let is_right = slot.verify(password, hash).await?;
        let Some(account) = account.filter(|_| is_right) else {
            for limit in &limits {
                self.store.attempt(limit).await?;
            }
            return Err(Error::WrongCredentials);
        };
        if account.is_banned { Err(Error::Banned) } else { Ok(account) }
    }
}
