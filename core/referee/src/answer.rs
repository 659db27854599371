//! What the two ends say to each other beyond [`wuzi_protocol::api`]. Fields are only ever added.

use serde::{Deserialize, Serialize};
use wuzi_protocol::{Hash, api::MatchState};

/// What a player asks of the referee. Each includes those before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Appeal {
    /// Nothing: all is well.
    #[default]
    None,
    /// The opponent is thinking long: time their turn.
    Clock,
    /// The link is down or the opponent is overdue: pass items on, and count their absence.
    Absence,
}

/// A match as one of its players is told of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct MatchAnswer {
    /// All that 0.1.0 knows of.
    #[serde(flatten)]
    pub state: MatchState,
    /// A server of version 0.1.0 gives none.
    pub witness: Option<Witness>,
}

/// What the server has seen of a match, from one player's side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Witness {
    /// Your last upload asked for the referee. If that is not so, upload again.
    pub referee: bool,
    /// Your last upload asked at least for the opponent's turn to be timed.
    pub clock: bool,
    /// The log includes all that the opponent holds.
    pub current: bool,
    /// The turn that is being timed.
    pub turn: Option<WitnessedTurn>,
}

/// A turn has lasted at least this long, so its player's clock should show no less.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct WitnessedTurn {
    /// The hash of the entry before it.
    #[cfg_attr(feature = "openapi", schema(value_type = String))]
    pub after: Hash,
    /// How long it has lasted.
    pub spent_ms: u64,
}

impl Appeal {
    /// From the two flags that stand for it in a query or an answer.
    pub fn of(referee: bool, clock: bool) -> Self {
        match (referee, clock) {
            (true, _) => Self::Absence,
            (false, true) => Self::Clock,
            (false, false) => Self::None,
        }
    }
}
