//! The app's side of an account server.

mod address;
mod api;
mod error;
pub(crate) mod reminder;
pub(crate) mod tasks;

use std::{path::Path, sync::Arc};

pub use address::ServerAddress;
pub use api::AccountClient;
pub use error::ApiError;
use serde::{Deserialize, Serialize};
use wuzi_protocol::{
    GameId, Terms, Time,
    api::{MatchRecord, PlayerRating, Secret, Session},
};

use crate::{Problem, profile::disk};

/// What a front asks of the account server.
#[derive(Clone, Debug)]
pub enum OnlineCommand {
    LogIn {
        server: String,
        username: String,
        password: Secret,
        register: bool,
    },
    LogOut,
    ChangePassword {
        password: Secret,
        new_password: Secret,
    },
    DeleteAccount {
        password: Secret,
    },
    /// Fetches the rating, the history and the leaderboard.
    Refresh,
    MoreHistory,
    Search {
        terms: Terms,
        friend: Option<String>,
    },
    /// Offers or accepts another game after that one. It is a search that names the opponent.
    Rematch(GameId),
    CancelSearch,
    /// Saves a match's log in the profile, and opens it.
    Download(GameId),
    DismissError,
}

/// The account, as the server last told it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct OnlineView {
    /// As last used, and kept after logging out.
    pub server: String,
    pub username: String,
    pub is_logged_in: bool,
    /// A request that the player made is under way.
    pub is_busy: bool,
    pub error: Option<ApiError>,
    pub standing: Option<PlayerRating>,
    pub search: Option<Search>,
    pub history: Arc<Vec<MatchRecord>>,
    pub has_more_history: bool,
    pub leaderboard: Arc<Vec<PlayerRating>>,
}

/// A wait for an opponent.
#[derive(Clone, Debug, PartialEq)]
pub struct Search {
    pub terms: Terms,
    pub friend: Option<String>,
    pub since: Time,
    pub ticket: Option<u64>,
    /// The server does not answer just now.
    pub is_retrying: bool,
}

/// What the profile keeps, in a file that only its owner can read.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Account {
    pub(crate) server: String,
    pub(crate) username: String,
    pub(crate) session: Option<Session>,
}

impl Account {
    pub(crate) const FILE: &str = "account.json";

    pub(crate) fn save(&self, folder: &Path) -> Result<(), Problem> {
        disk::save_json(&folder.join(Self::FILE), self, disk::Durability::Synced)
    }
}
