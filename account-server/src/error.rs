use axum::{
    Json,
    http::{StatusCode, header::RETRY_AFTER},
    response::{IntoResponse, Response},
};
use wuzi_protocol::{
    Terms,
    api::{BadUsername, Failure, MAX_PASSWORD_CHARS, MIN_PASSWORD_CHARS},
};

pub type Result<T> = std::result::Result<T, Error>;

/// Each message is for the player, and says what to do.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    BadUsername(#[from] BadUsername),
    #[error("Choose a password of {MIN_PASSWORD_CHARS} to {MAX_PASSWORD_CHARS} characters.")]
    BadPassword,
    #[error("That name is taken. Choose another.")]
    NameTaken,
    #[error("This server takes no new accounts. Ask its operator.")]
    RegistrationClosed,
    #[error(
        "This server needs an invitation that is unused and under 30 days old. Ask its operator."
    )]
    BadInvitation,
    #[error("The name or the password is wrong. Check both and try again.")]
    WrongCredentials,
    #[error("You are not logged in, or your login has expired. Log in again.")]
    NotLoggedIn,
    #[error("This account is banned. Ask the server's operator.")]
    Banned,
    #[error("Too many attempts. Try again in {seconds} seconds.")]
    TooMany { seconds: u64 },
    #[error("Those terms are impossible. A rated game needs a clock and no takebacks.")]
    BadTerms,
    #[error("No other account has that name. Check the spelling of your friend's name.")]
    NoSuchFriend,
    #[error("No other player has that name. Check its spelling.")]
    NoSuchPlayer,
    #[error("That game is over or private. Choose another from the lobby.")]
    NoSuchGame,
    #[error("That seek has been taken or withdrawn. Choose another from the lobby.")]
    SeekGone,
    #[error("Your friend is waiting for you on other terms: {}. Ask for those.", describe(.0))]
    OtherTerms(Terms),
    #[error("That list holds {0} players at most. Take one off it first.")]
    ListFull(i64),
    #[error(
        "This server does not know that question. See /openapi.json for what the socket takes."
    )]
    UnknownQuestion,
    #[error("This account is in a match. Finish that first.")]
    InMatch,
    #[error("There is no such ticket or match of yours. Check its number.")]
    NotFound,
    #[error("That log is refused: {0}. Upload this match's own, unchanged.")]
    BadLog(String),
    #[error("The server is too busy. Try again in a moment.")]
    Overloaded,
    #[error("The server's disk is full. Try again later, or tell its operator.")]
    DiskFull,
    #[error("The server cannot use its database. Try again later, or tell its operator.")]
    Database(#[source] sqlx::Error),
    #[error("Something went wrong on the server. Try again, or tell its operator.")]
    Internal(#[source] anyhow::Error),
}

fn describe(Terms { setup, clock, takebacks, private, .. }: &Terms) -> String {
    let (rule, size, opening) = (setup.rule, setup.size.get(), setup.opening);
    let extras =
        [(setup.passing, ", passing"), (*takebacks, ", takebacks"), (*private, ", private")];
    let extras: String = extras.into_iter().filter(|(has, _)| *has).map(|(_, word)| word).collect();
    format!("{rule}, {size}×{size}, {opening} opening, clock {clock}{extras}")
}

impl From<sqlx::Error> for Error {
    fn from(error: sqlx::Error) -> Self {
        use std::io::ErrorKind::{QuotaExceeded, StorageFull};
        // SQLITE_FULL, and PostgreSQL's disk_full.
        let is_full = match &error {
            sqlx::Error::Database(refusal) => {
                matches!(refusal.code().as_deref(), Some("13" | "53100"))
            }
            sqlx::Error::Io(failure) => matches!(failure.kind(), StorageFull | QuotaExceeded),
            _ => false,
        };
        if is_full { Self::DiskFull } else { Self::Database(error) }
    }
}

impl Error {
    pub fn internal(error: impl Into<anyhow::Error>) -> Self {
        Self::Internal(error.into())
    }

    /// The cause goes to the log, never to the player.
    pub fn log(&self) {
        match self {
            Self::Internal(cause) => {
                tracing::error!(cause = format!("{cause:#}"), "internal error")
            }
            Self::Database(cause) => tracing::error!(%cause, "database error"),
            Self::DiskFull => tracing::error!("the disk is full"),
            _ => {}
        }
    }

    /// Logs it, and gives what the player is told.
    pub fn report(&self) -> (StatusCode, Failure) {
        self.log();
        let (status, code) = match self {
            Self::BadUsername(_) => (StatusCode::UNPROCESSABLE_ENTITY, "bad_username"),
            Self::BadPassword => (StatusCode::UNPROCESSABLE_ENTITY, "bad_password"),
            Self::NameTaken => (StatusCode::CONFLICT, "name_taken"),
            Self::WrongCredentials => (StatusCode::UNAUTHORIZED, "wrong_credentials"),
            Self::NotLoggedIn => (StatusCode::UNAUTHORIZED, "not_logged_in"),
            Self::Banned => (StatusCode::FORBIDDEN, "banned"),
            Self::TooMany { .. } => (StatusCode::TOO_MANY_REQUESTS, "too_many"),
            Self::BadTerms => (StatusCode::UNPROCESSABLE_ENTITY, "bad_terms"),
            Self::NoSuchFriend => (StatusCode::UNPROCESSABLE_ENTITY, "no_such_friend"),
            Self::RegistrationClosed => (StatusCode::FORBIDDEN, "registration_closed"),
            Self::BadInvitation => (StatusCode::FORBIDDEN, "bad_invitation"),
            Self::NoSuchPlayer => (StatusCode::NOT_FOUND, "no_such_player"),
            Self::NoSuchGame => (StatusCode::NOT_FOUND, "no_such_game"),
            Self::SeekGone => (StatusCode::CONFLICT, "seek_gone"),
            Self::OtherTerms(_) => (StatusCode::CONFLICT, "other_terms"),
            Self::ListFull(_) => (StatusCode::CONFLICT, "list_full"),
            Self::UnknownQuestion => (StatusCode::BAD_REQUEST, "unknown_question"),
            Self::InMatch => (StatusCode::CONFLICT, "in_match"),
            Self::NotFound => (StatusCode::NOT_FOUND, "not_found"),
            Self::BadLog(_) => (StatusCode::UNPROCESSABLE_ENTITY, "bad_log"),
            Self::Overloaded => (StatusCode::SERVICE_UNAVAILABLE, "overloaded"),
            Self::DiskFull => (StatusCode::SERVICE_UNAVAILABLE, "disk_full"),
            Self::Database(_) => (StatusCode::SERVICE_UNAVAILABLE, "database"),
            Self::Internal(_) => (StatusCode::INTERNAL_SERVER_ERROR, "internal"),
        };
        (status, Failure { error: code.into(), message: self.to_string() })
    }
}

impl IntoResponse for Error {
    fn into_response(self) -> Response {
        let (status, failure) = self.report();
        let mut response = (status, Json(failure)).into_response();
        if let Self::TooMany { seconds } = self {
            response.headers_mut().insert(RETRY_AFTER, seconds.into());
        }
        response
    }
}
