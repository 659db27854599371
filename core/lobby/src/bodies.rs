//! The JSON of requests and answers. Fields are only ever added.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use wuzi_protocol::{
    GameId, Terms,
    api::{Blob, Credentials, MatchRecord, Ticket, TicketRequest},
};
use wuzi_referee::MatchAnswer;
use wuzi_rules::Rule;

/// How many of each list a page of the [`Lobby`] holds.
pub const LOBBY_PAGE: u32 = 50;

macro_rules! json {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
        $item
    )*};
}

json! {
    /// What registering takes.
    pub struct Registration {
        /// The new account's name and password.
        #[serde(flatten)]
        pub credentials: Credentials,
        /// A code from the operator, where the server asks for one.
        pub invitation: Option<String>,
    }

    /// A request for a ticket.
    pub struct SeekRequest {
        /// All that 0.1.0 knows of.
        #[serde(flatten)]
        pub ticket: TicketRequest,
        /// Pair at once with this ticket from the lobby or a challenge, on its terms, or refuse.
        pub accepts: Option<u64>,
        /// If the friend is already waiting for you on other terms, play on theirs.
        #[serde(default)]
        pub any_terms: bool,
        /// Keep the game out of the lobby and from spectators, whatever its terms say.
        #[serde(default)]
        pub private: bool,
    }

    /// A ticket, as its owner is told of it.
    pub struct TicketAnswer {
        /// All that 0.1.0 knows of.
        #[serde(flatten)]
        pub ticket: Ticket,
        /// It was cancelled by the friend whom it named.
        #[serde(default)]
        pub declined: bool,
    }

    /// A match, as one of its players follows it.
    pub struct FollowedMatch {
        /// Its state, and what the server has seen.
        #[serde(flatten)]
        pub answer: MatchAnswer,
        /// The rating for its rule before and after, once it has changed that.
        #[cfg_attr(feature = "openapi", schema(value_type = Option<Vec<i32>>))]
        pub rule_rating: Option<[i32; 2]>,
    }

    /// A line of a player's history.
    pub struct PlayedMatch {
        /// All that 0.1.0 knows of.
        #[serde(flatten)]
        pub record: MatchRecord,
        /// What it was played under.
        #[cfg_attr(feature = "openapi", schema(value_type = Option<String>))]
        pub rule: Option<Rule>,
        /// The rating for that rule before and after, if the match changed it.
        #[cfg_attr(feature = "openapi", schema(value_type = Option<Vec<i32>>))]
        pub rule_rating: Option<[i32; 2]>,
    }

    /// A waiting ticket, as others see it.
    pub struct Seek {
        /// What to give as `accepts`.
        pub ticket: u64,
        /// Whose it is. They will play black.
        pub username: String,
        /// What they want to play.
        #[cfg_attr(feature = "openapi", schema(value_type = Object))]
        pub terms: Terms,
        /// Whether the game will be rated.
        pub rated: bool,
        /// Whether a program chooses their moves.
        pub bot: bool,
        /// Theirs for this rule, if they have one.
        pub rating: Option<RuleRating>,
    }

    /// An account's strength under one rule.
    #[derive(Copy)]
    pub struct RuleRating {
        /// By Glicko-2.
        pub rating: i32,
        /// Rated games played under the rule.
        pub games: u32,
        /// The rating's deviation is 110 or more.
        pub provisional: bool,
    }

    /// A game that anyone may watch.
    pub struct OpenGame {
        /// Its id.
        #[cfg_attr(feature = "openapi", schema(value_type = String))]
        pub game: GameId,
        /// The username of the earlier ticket, who opens.
        pub black: String,
        /// The other's.
        pub white: String,
        /// What they are playing.
        #[cfg_attr(feature = "openapi", schema(value_type = Object))]
        pub terms: Terms,
    }

    /// An account, and what it is doing.
    pub struct Member {
        /// As it was registered.
        pub username: String,
        /// It is connected, or has a ticket.
        pub online: bool,
        /// It is in a match.
        pub playing: bool,
        /// That match's game, unless it is private.
        #[cfg_attr(feature = "openapi", schema(value_type = Option<String>))]
        pub game: Option<GameId>,
    }

    /// One page of each of the server's lists.
    #[derive(Default)]
    pub struct Lobby {
        /// Differs whenever the rest does.
        pub revision: u64,
        /// Oldest first.
        pub seeks: Vec<Seek>,
        /// Newest first.
        pub games: Vec<OpenGame>,
        /// Who is online, in order of registration.
        pub players: Vec<Member>,
        /// How long the whole lists are.
        pub totals: Totals,
    }

    /// The lengths of the lobby's lists.
    #[derive(Copy, Default)]
    pub struct Totals {
        /// Tickets that anyone may accept.
        pub seeks: u32,
        /// Games that anyone may watch.
        pub games: u32,
        /// Accounts that are online.
        pub players: u32,
    }

    /// An account's dealings with others.
    #[derive(Default)]
    pub struct Friends {
        /// Differs whenever the rest does.
        pub revision: u64,
        /// By name.
        pub friends: Vec<Member>,
        /// Usernames, in order.
        pub blocked: Vec<String>,
        /// The waiting tickets that name this account, oldest first.
        pub challenges: Vec<Seek>,
    }

    /// What anyone who is logged in may know of an account.
    pub struct PlayerPage {
        /// Differs whenever the rest does.
        pub revision: u64,
        /// Who it is.
        #[serde(flatten)]
        pub member: Member,
        /// For each rule under which it has played a rated game.
        pub ratings: BTreeMap<String, RatingHistory>,
        /// The asker's games against it.
        pub score: Score,
    }

    /// A rating, and how it came about.
    pub struct RatingHistory {
        /// As it is now.
        #[serde(flatten)]
        pub now: RuleRating,
        /// Before and after each of the last 200 games, oldest first.
        pub history: Vec<DatedRating>,
    }

    /// A point of a rating's graph.
    #[derive(Copy)]
    pub struct DatedRating {
        /// Seconds since 1970.
        pub date: u64,
        /// What it was then.
        pub rating: i32,
    }

    /// Results between two players, from one's side.
    #[derive(Copy, Default)]
    pub struct Score {
        /// Games won.
        pub wins: u32,
        /// Games drawn.
        pub draws: u32,
        /// Games lost.
        pub losses: u32,
    }

    /// A game as a spectator is told of it. It holds no address of either player.
    pub struct Broadcast {
        /// Grows with every change.
        pub revision: u64,
        /// A `.wuzi` file in base 64, once a player has signed.
        #[cfg_attr(feature = "openapi", schema(value_type = Option<String>))]
        pub log: Option<Blob>,
        /// How long ago the log last grew.
        pub turn_ms: u64,
        /// The server has ruled, and nothing more will come.
        pub over: bool,
    }
}

impl From<TicketRequest> for SeekRequest {
    fn from(ticket: TicketRequest) -> Self {
        Self { ticket, accepts: None, any_terms: false, private: false }
    }
}

impl PlayedMatch {
    /// The change to show. A server of version 0.1.0 has one rating for all rules.
    pub fn rating(&self) -> Option<[i32; 2]> {
        self.rule_rating.or(self.record.rating)
    }
}

impl Totals {
    /// How many pages the longest list fills, and at least one.
    pub fn pages(self) -> u32 {
        self.seeks.max(self.games).max(self.players).div_ceil(LOBBY_PAGE).max(1)
    }
}
