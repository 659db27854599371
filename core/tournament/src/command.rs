//! What a director asks of their app.

use wuzi_protocol::{ChatText, PlayerKey};
use wuzi_scoring::Proposal;

use crate::{LegId, Verdict};

/// Something that only the director can do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Direction {
    /// Pairs the first round, or the next without waiting for the break to end. It ends a pause.
    NextRound,
    /// Stops the break's countdown, or starts it again. Nobody else is told.
    Hold(bool),
    /// Posts this as the next round.
    PairByHand(Proposal),
    /// Lets an applicant in.
    Admit(PlayerKey),
    /// Turns an applicant away.
    Refuse(PlayerKey),
    /// Takes an entrant out, with the reason. Their unplayed legs are forfeited.
    Withdraw(usize, Option<ChatText>),
    /// Stops or restarts the rounds and the countdowns.
    Pause(bool),
    /// Settles a leg. A correction, and whatever overrules a log, needs its reason.
    Decide(LegId, Verdict, Option<ChatText>),
    /// Makes an entrant who is present the director.
    HandOver(PlayerKey),
    /// Ends the tournament now, or cancels one that has not started.
    Close,
}
