//! The WebSocket at `/v1/socket`. It carries the same questions as the long polls, but the server
//! holds each for as long as there is no news, and reads nothing meanwhile.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use wuzi_protocol::GameId;

/// How often an app sends a WebSocket ping.
pub const PING_EVERY: Duration = Duration::from_secs(8);
/// Either end drops a socket that has been silent for this long.
pub const SILENCE: Duration = Duration::from_secs(15);

/// Something that can be waited on. No answer has the revision 0, so that is answered at once.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "about", rename_all = "lowercase")]
#[allow(missing_docs, reason = "each is the route that `Question::route` names")]
pub enum Question {
    Ticket { number: u64 },
    Match { game: GameId, revision: u64 },
    Lobby { page: u16, revision: u64 },
    Friends { revision: u64 },
    Player { name: String, revision: u64 },
    Game { game: GameId, revision: u64 },
}

impl Question {
    /// The long poll under `/v1/` that asks the same. A name must be a valid username.
    pub fn route(&self) -> String {
        match self {
            Self::Ticket { number } => format!("tickets/{number}?wait=true"),
            Self::Match { game, revision } => format!("matches/{game}?revision={revision}"),
            Self::Lobby { page, revision } => format!("lobby?page={page}&revision={revision}"),
            Self::Friends { revision } => format!("friends?revision={revision}"),
            Self::Player { name, revision } => format!("players/{name}?revision={revision}"),
            Self::Game { game, revision } => format!("games/{game}?revision={revision}"),
        }
    }
}

/// A text frame from an app.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ask<Q = Question> {
    /// The app's own choice. It takes the place of any open question with this id.
    pub id: u32,
    /// With none, the open one is only withdrawn.
    pub question: Option<Q>,
}

/// A text frame from the server: what the question's route would have answered.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reply<B> {
    /// The question's.
    pub id: u32,
    /// As in HTTP.
    pub status: u16,
    /// The answer, or a failure.
    pub body: B,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn frames_keep_their_spelling() {
        let game = "ab".repeat(32);
        for question in [
            r#"{"about":"ticket","number":7}"#.to_owned(),
            format!(r#"{{"about":"match","game":"{game}","revision":3}}"#),
            r#"{"about":"lobby","page":2,"revision":0}"#.into(),
            r#"{"about":"friends","revision":9}"#.into(),
            r#"{"about":"player","name":"小明","revision":0}"#.into(),
            format!(r#"{{"about":"game","game":"{game}","revision":1}}"#),
            "null".into(),
        ] {
            let frame = format!(r#"{{"id":4,"question":{question}}}"#);
            let ask: Ask = serde_json::from_str(&frame).unwrap();
            assert_eq!(serde_json::to_string(&ask).unwrap(), frame);
        }
    }
}
