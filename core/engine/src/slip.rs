//! The kinds of mistake.

use serde::{Deserialize, Serialize};

/// What went wrong with a move. Where several kinds fit, it is the first of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Slip {
    /// Black played a forbidden point.
    Foul,
    /// It could have made five.
    MissedFive,
    /// It left a four unblocked.
    IgnoredFour,
    /// It left an open three unanswered.
    IgnoredThree,
    /// It let go a win by continuous fours.
    MissedFours,
    /// It let go a win by threes and fours.
    MissedThreats,
    /// It let White trap Black on a forbidden point.
    AllowedTrap,
    /// It let in a win by continuous fours.
    AllowedFours,
    /// It let in a win by threes and fours.
    AllowedThreats,
    /// It gave ground, with no forced win for either side.
    Positional,
}
