//! What is signed. Postcard is not self-describing: fields never change, and enums only grow at the
//! end. `tests/fixtures` pins the bytes.

use serde::{Deserialize, Serialize};
use wuzi_protocol::{ChatText, EventId, GameId, Hash, Nonce, Signable, Signed};
use wuzi_scoring::Proposal;

use crate::{Conduct, Person, Plan};

/// What the first director signs. Its hash is the tournament's id.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Charter {
    /// What is played.
    pub plan: Plan,
    /// Who signs this, and the postings up to a hand-over.
    pub director: Person,
    /// Seconds since 1970.
    pub date: u64,
    /// Makes it differ from every other, and draws the lots.
    pub seed: Nonce,
    /// The version of the algorithms that its rounds are paired by.
    pub pairing: u16,
}

impl Signable for Charter {
    const LABEL: &'static str = "wuzi/1/tournament/charter";
    type Scope = ();
}

impl Charter {
    /// The id of the tournament that it creates.
    pub fn id(&self) -> EventId {
        EventId(self.hash(()).0)
    }
}

/// A player's own word that they wish to be in a tournament, or out of it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Application {
    /// Who signs it.
    pub person: Person,
    /// As their own app declares.
    pub is_bot: bool,
    /// Above that of their earlier ones, so that none can be used twice.
    pub serial: u32,
    /// In, or out.
    pub is_entering: bool,
}

impl Signable for Application {
    const LABEL: &'static str = "wuzi/1/tournament/application";
    type Scope = EventId;
}

/// One line of a journal, signed by whoever directs at that point.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Posting {
    /// Its place in the journal, from 1.
    pub number: u32,
    /// The hash of the posting before it, or the tournament's id.
    pub after: Hash,
    /// Seconds since 1970, by the director's clock.
    pub date: u64,
    /// What it does.
    pub step: Step,
}

impl Signable for Posting {
    const LABEL: &'static str = "wuzi/1/tournament/posting";
    type Scope = EventId;
}

/// What a [`Posting`] does. Entrants are numbered from 0, in order of admission.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Step {
    /// Grants a player's wish to enter, or to leave.
    Grant(Signed<Application>),
    /// Takes an entrant out, with the reason.
    Withdraw(usize, Option<ChatText>),
    /// Pairs the next round.
    Round(Proposal),
    /// Enters the result that a certified log proves. It never overrides a decision.
    Result {
        /// The game.
        game: GameId,
        /// The hash of the proof, which travels with the posting.
        proof: Hash,
    },
    /// Settles a leg by the director's word, with the reason.
    Decide(LegId, Verdict, Option<ChatText>),
    /// Stops or restarts the rounds and the countdowns.
    Pause(bool),
    /// Makes an entrant the director, and tells their app how it has been run.
    HandOver(usize, Conduct),
    /// Ends the journal.
    Close {
        /// Whether the director cut it short.
        is_early: bool,
    },
}

/// Where a leg is. All are from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct LegId {
    /// The round.
    pub round: usize,
    /// The encounter within it.
    pub board: usize,
    /// The leg within that.
    pub leg: usize,
}

/// What a director says of a leg. A winner is an entrant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Verdict {
    /// It was not played out.
    Forfeit {
        /// Nobody, if both lose.
        winner: Option<usize>,
    },
    /// It was played, and ended so.
    Correct {
        /// Nobody, for a draw.
        winner: Option<usize>,
    },
    /// It was played away from the app.
    RealBoard {
        /// Nobody, for a draw.
        winner: Option<usize>,
    },
    /// It is to be played again, as a new game.
    Replay,
}

/// What a file is made of, and what one copy sends to another. Nothing in it has been checked.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Record {
    /// The beginning.
    Charter(Signed<Charter>),
    /// A posting, with the proof that it cites if it is a result.
    Posting(Signed<Posting>, Option<Vec<u8>>),
    /// A proof that no posting cites.
    Game(Vec<u8>),
    /// Two postings that follow the same one.
    Fork(Box<[Signed<Posting>; 2]>),
}
