//! Why a command or a record came to nothing.

use wuzi_protocol::log::Invalid;
use wuzi_scoring::Unpairable;

use crate::MAX_ENTRANTS;

/// Why something cannot be done in a tournament.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refused {
    /// What it names does not exist here.
    #[error("that tournament, player or game is gone")]
    Gone,
    /// Somebody else directs.
    #[error("only the director can do that")]
    NotDirector,
    /// The director's copy may be an old one.
    #[error("wait a moment: this copy is being compared with the entrants'")]
    CatchingUp,
    /// The journal is closed.
    #[error("the tournament is over")]
    Over,
    /// It cannot be forgotten while the player has a part in it.
    #[error("leave or end the tournament first")]
    StillOpen,
    /// The format, the terms or the number of legs is out of range.
    #[error("no tournament can be played on those terms")]
    BadPlan,
    /// The player is invisible.
    #[error("enter the hall first")]
    OutsideHall,
    /// There is no room for another entrant.
    #[error("a tournament has at most {MAX_ENTRANTS} entrants")]
    Full,
    /// The format has no place for a newcomer.
    #[error("it is too late to enter this tournament")]
    TooLate,
    /// There is nobody to pair.
    #[error("a tournament needs two players")]
    TooFew,
    /// The player is in a game.
    #[error("finish the game in progress first")]
    Busy,
    /// A result was to be changed without a word.
    #[error("a correction needs its reason")]
    NeedsReason,
    /// The tournament was to be handed to someone who is not here.
    #[error("that player is not here")]
    Absent,
    /// The round breaks the format's rules.
    #[error(transparent)]
    Unpairable(#[from] Unpairable),
    /// A limit on open tournaments, replays, postings or bytes is reached.
    #[error("the limit has been reached")]
    OverLimit,
    /// Its rounds are paired by an algorithm that this version lacks.
    #[error("a newer Wuzi made this tournament: update this one")]
    Newer,
    /// It does not apply as things stand.
    #[error("that is not possible now")]
    NotNow,
}

/// Why a record was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// Nobody who could have made it signed it.
    #[error("bad signature")]
    BadSignature,
    /// It follows a posting, or is of a game, that the journal does not hold.
    #[error("what it follows is missing")]
    Gap,
    /// It is a result without the log that it cites, or a log in another form than a proof's.
    #[error("its log proves no result")]
    Unproven,
    /// It holds a log that breaks the rules of one.
    #[error("its log is invalid: {0}")]
    Log(#[from] Invalid),
    /// It says again what the journal says already.
    #[error("it repeats an earlier one")]
    Repeated,
    /// It does what cannot be done.
    #[error(transparent)]
    Refused(#[from] Refused),
}
