//! The app's side of an account server.

mod address;
mod api;
mod error;
pub(crate) mod reminder;
mod socket;
pub(crate) mod tasks;

use std::{path::Path, sync::Arc};

pub use address::ServerAddress;
pub use api::AccountClient;
pub use error::ApiError;
use serde::{Deserialize, Serialize};
use wuzi_lobby::{Friends, Lobby, PlayedMatch, PlayerPage, Seek};
use wuzi_protocol::{
    GameId, Terms, Time,
    api::{PlayerRating, Secret, Session, Username},
};
use wuzi_rules::Rule;

use crate::{Problem, profile::disk};

/// What a front asks of the account server.
#[derive(Clone, Debug)]
pub enum OnlineCommand {
    LogIn {
        /// An address, or a line with a [`wuzi_lobby::ServerLink`] in it.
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
    /// Fetches the leaderboard of that rule, now and at each refresh.
    RankBy(Rule),
    /// Shows the player as online and hears of challenges, if they are logged in. Logging in does too.
    Connect,
    /// Keeps that page of the lobby in the view, or stops.
    FollowLobby(Option<u16>),
    /// The same for a player's page.
    FollowPlayer(Option<Username>),
    /// Takes a seek from the lobby, or a challenge.
    Accept(Box<Seek>),
    /// Turns down the challenge with that ticket.
    Decline(u64),
    /// Puts a player on a list, or takes them off it.
    Relate(Username, Relation, bool),
    /// Watches a game through the server.
    Watch(GameId),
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

/// What one player has made of another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Friend,
    Blocked,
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
    /// With the ratings by rule, if the server keeps those.
    pub own_page: Option<Arc<PlayerPage>>,
    pub history: Arc<Vec<PlayedMatch>>,
    pub has_more_history: bool,
    pub leaderboard: Arc<Vec<PlayerRating>>,
    /// What the leaderboard was asked for under.
    pub ranked_by: Option<Rule>,
    pub lobby: LobbyView,
}

/// What the server pushes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LobbyView {
    pub reach: Reach,
    pub friends: Arc<Friends>,
    /// The one that is asked for.
    pub page: u16,
    pub lobby: Option<Arc<Lobby>>,
    /// Whose page is asked for, and the answer once there is one.
    pub player: Option<(Username, Option<PageAnswer>)>,
    /// The game that is watched through the server.
    pub watched: Option<GameId>,
}

pub type PageAnswer = Result<Arc<PlayerPage>, ApiError>;

/// Whether the server is being heard.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Reach {
    #[default]
    Connecting,
    Open,
    /// Tries go on.
    Lost,
    /// It is of version 0.1.0, which has only the queue.
    OldServer,
}

impl OnlineView {
    /// The challenge from the player of that name.
    pub fn challenge_from(&self, username: &str) -> Option<&Seek> {
        self.lobby.friends.challenges.iter().find(|seek| seek.username == username)
    }
}

/// A wait for an opponent.
#[derive(Clone, Debug, PartialEq)]
pub struct Search {
    pub terms: Terms,
    pub friend: Option<String>,
    /// The seek or challenge that it takes.
    pub accepts: Option<Box<Seek>>,
    /// The game is to have no spectators, whatever the terms say.
    pub is_private: bool,
    pub since: Time,
    pub ticket: Option<u64>,
    /// The server does not answer just now.
    pub is_retrying: bool,
}

impl Search {
    pub(crate) fn new(terms: Terms, friend: Option<String>, is_private: bool, since: Time) -> Self {
        let (accepts, ticket) = (None, None);
        Self { terms, friend, accepts, is_private, since, ticket, is_retrying: false }
    }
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
