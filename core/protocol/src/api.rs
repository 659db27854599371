//! The JSON of the account server's routes. Fields are only ever added.

use std::{fmt, str::FromStr};

use data_encoding::BASE64;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use unicode_general_category::{GeneralCategory, get_general_category};
use unicode_normalization::UnicodeNormalization;
use wuzi_rules::{Colour, Setup, TimeControl};

use crate::{
    GameId, Name, PlayerKey, Signed, Terms,
    log::{Pairing, Reason},
};

/// The shortest password that a server takes.
pub const MIN_PASSWORD_CHARS: usize = 8;
/// The longest password that a server takes.
pub const MAX_PASSWORD_CHARS: usize = 256;

impl Terms {
    /// What the window and the bot ask a server for unless told otherwise.
    pub fn online() -> Self {
        let clock = TimeControl::Fischer { base_seconds: 600, increment_seconds: 5 };
        Self { setup: Setup::default(), clock, takebacks: false, ..Self::default() }
    }

    /// A rated game needs a clock and no takebacks.
    pub fn can_be_rated(&self) -> bool {
        self.clock != TimeControl::None && !self.takebacks
    }
}

/// An account's name: letters of any script, digits, and `-`, `_` or `.`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Username(Name);

/// Text that is no [`Username`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("A name has 1 to 32 letters or digits of any script, and may contain - _ and .")]
pub struct BadUsername;

impl FromStr for Username {
    type Err = BadUsername;

    fn from_str(text: &str) -> Result<Self, BadUsername> {
        let text: String = text.trim().nfkc().take(Name::MAX_CHARS + 1).collect();
        let is_mark = |c| {
            matches!(
                get_general_category(c),
                GeneralCategory::NonspacingMark | GeneralCategory::SpacingMark
            )
        };
        let is_plain = text.chars().all(|c| c.is_alphanumeric() || is_mark(c) || "-_.".contains(c));
        let is_valid = is_plain && text.contains(char::is_alphanumeric);
        text.parse()
            .ok()
            .filter(|name: &Name| is_valid && name.as_str() == text)
            .map(Self)
            .ok_or(BadUsername)
    }
}

impl Username {
    /// As it is shown, and signed in a pairing.
    pub fn name(&self) -> &Name {
        &self.0
    }

    /// Equal for names that differ only in case or width.
    pub fn folded(&self) -> String {
        caseless::default_case_fold_str(self.0.as_str()).nfkc().collect()
    }
}

/// A password or a token, which debugging output leaves out.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Secret(pub String);

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("<secret>")
    }
}

impl Secret {
    /// The same password, whichever keyboard composed its characters.
    pub fn normalized(&self) -> String {
        self.0.nfkc().collect()
    }
}

/// Bytes as base 64.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Blob(pub Vec<u8>);

impl Serialize for Blob {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(&BASE64.encode(&self.0))
    }
}

impl<'de> Deserialize<'de> for Blob {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        BASE64.decode(String::deserialize(from)?.as_bytes()).map(Self).map_err(de::Error::custom)
    }
}

impl From<&Signed<Pairing>> for Blob {
    fn from(pairing: &Signed<Pairing>) -> Self {
        Self(crate::encoding::encode(pairing))
    }
}

impl Blob {
    /// The pairing that these bytes hold. Its signature is not checked.
    pub fn pairing(&self) -> Option<Signed<Pairing>> {
        crate::encoding::decode(&self.0, crate::wire::MAX_FRAME_BYTES).ok()
    }
}

macro_rules! json {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
        $item
    )*};
}

json! {
    /// The body of every error.
    pub struct Failure {
        /// A stable code, such as `name_taken`.
        pub error: String,
        /// What to do about it.
        pub message: String,
    }

    /// What registering and logging in take.
    pub struct Credentials {
        /// The account's name, in any case or width.
        pub username: String,
        /// Its password.
        pub password: Secret,
    }

    /// The answer to logging in.
    pub struct Session {
        /// The bearer token for later requests.
        pub token: Secret,
        /// The account's name, as it was registered.
        pub username: String,
        /// The key that signs this server's pairings and rulings.
        #[cfg_attr(feature = "openapi", schema(value_type = String))]
        pub server: PlayerKey,
    }

    /// A request for a new password.
    pub struct PasswordChange {
        /// The current one.
        pub password: Secret,
        /// The one to replace it.
        pub new_password: Secret,
    }

    /// What deleting an account takes.
    pub struct Confirmation {
        /// The account's password.
        pub password: Secret,
    }

    /// An account's strength.
    #[cfg_attr(feature = "openapi", schema(as = Standing))]
    pub struct PlayerRating {
        /// Whose it is.
        pub username: String,
        /// By Glicko-2.
        pub rating: i32,
        /// Rated games played.
        pub games: u32,
        /// The rating's deviation is 110 or more.
        pub provisional: bool,
    }

    /// A request to use the server's relay.
    pub struct RelayRequest {
        /// The key that may use the relay for as long as this session lasts.
        #[cfg_attr(feature = "openapi", schema(value_type = String))]
        pub key: PlayerKey,
    }

    /// Where a relay listens, on UDP (QUIC) and TCP.
    pub struct Relay {
        /// The key inside its peer id.
        #[cfg_attr(feature = "openapi", schema(value_type = String))]
        pub key: PlayerKey,
        /// Null means the host that this answer came from.
        pub host: Option<String>,
        /// The same for both transports.
        pub port: u16,
    }

    /// A request for a place in the queue.
    pub struct TicketRequest {
        /// The key that will sign the game.
        #[cfg_attr(feature = "openapi", schema(value_type = String))]
        pub key: PlayerKey,
        /// Only tickets with equal terms are paired.
        #[serde(default = "Terms::online")]
        #[cfg_attr(feature = "openapi", schema(value_type = Object))]
        pub terms: Terms,
        /// By default, whenever the terms have a clock and no takebacks.
        pub rated: Option<bool>,
        /// Pair only with this account, whose ticket must name this one.
        pub friend: Option<String>,
        /// Whether a program chooses the moves. The opponent is shown this.
        #[serde(default)]
        pub bot: bool,
    }

    /// What has become of a ticket.
    #[derive(Copy)]
    #[serde(rename_all = "lowercase")]
    pub enum TicketState {
        /// It is in the queue.
        Waiting,
        /// Its match is open.
        Paired,
        /// Its match is settled.
        Played,
        /// Its owner withdrew it.
        Cancelled,
        /// Its owner stopped asking after it.
        Expired,
    }

    /// A place in the queue, and the match that it leads to.
    pub struct Ticket {
        /// Earlier tickets have lower numbers.
        pub number: u64,
        /// What has become of it.
        pub state: TicketState,
        /// Its match's game, once it is paired.
        #[cfg_attr(feature = "openapi", schema(value_type = Option<String>))]
        pub game: Option<GameId>,
        /// The signed pairing in postcard, as base 64. It fixes the game's header.
        #[cfg_attr(feature = "openapi", schema(value_type = Option<String>))]
        pub pairing: Option<Blob>,
    }

    /// A match as the server holds it, from one player's side.
    pub struct MatchState {
        /// Grows with every change.
        pub revision: u64,
        /// The union of both players' uploads as a `.wuzi` file, in base 64.
        #[cfg_attr(feature = "openapi", schema(value_type = Option<String>))]
        pub log: Option<Blob>,
        /// From now on, upload the log whenever it grows.
        pub wants_log: bool,
        /// Where the opponent can be reached.
        pub opponent_relay: Option<Relay>,
        /// Once the server has ruled.
        pub result: Option<MatchRecord>,
        /// The opponent never played, and this ticket is back in its old place in the queue.
        pub requeued: Option<u64>,
    }

    /// A settled match, from one player's side.
    pub struct MatchRecord {
        /// The game's id.
        #[cfg_attr(feature = "openapi", schema(value_type = String))]
        pub game: GameId,
        /// This player's ticket, by which the history is paged.
        pub ticket: u64,
        /// Seconds since 1970.
        pub date: u64,
        /// The other player's username.
        pub opponent: String,
        /// This player's colour when the game ended.
        #[cfg_attr(feature = "openapi", schema(value_type = String))]
        pub colour: Colour,
        /// Null for a draw, or no result.
        #[cfg_attr(feature = "openapi", schema(value_type = Option<String>))]
        pub winner: Option<Colour>,
        /// How it ended.
        #[cfg_attr(feature = "openapi", schema(value_type = String))]
        pub reason: Reason,
        /// The rating before and after, if the match changed it.
        #[cfg_attr(feature = "openapi", schema(value_type = Option<Vec<i32>>))]
        pub rating: Option<[i32; 2]>,
    }
}

/// The name that 0.1.0 gave to [`PlayerRating`].
#[deprecated = "use `PlayerRating`"]
pub type Standing = PlayerRating;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn usernames_are_one_whatever_their_case_and_width() {
        let folded = |text: &str| text.parse::<Username>().map(|name| name.folded());
        for (one, other) in
            [("Ada", "ＡＤＡ"), ("Straße", "STRASSE"), ("é", "e\u{301}"), (" 小明", "小明")]
        {
            assert_eq!(folded(one).unwrap(), folded(other).unwrap());
        }
        for bad in ["", "..", "a b", "a\0", "a\u{202e}b", "a\u{3164}", "<b>", &"x".repeat(33)] {
            assert_eq!(folded(bad), Err(BadUsername), "{bad:?}");
        }
    }
}
