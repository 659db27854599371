//! What is said on the tournaments' protocol. A frame is a run of messages, each after its length,
//! so that a later version may add tags, and fields at a message's end.

use serde::{Deserialize, Serialize};
use wuzi_protocol::{EventId, GameId, Hash, PlayerKey, Signed, Time, encoding::encode};

use crate::{
    Countdown,
    signed::{Application, Record},
};

/// The most tournaments that one peer is heard on.
pub(crate) const MAX_BULLETINS: usize = 32;
/// The most items in each list of a stance: a league's player has up to 126 encounters.
pub(crate) const MAX_LISTED: usize = 128;
/// Little enough to verify between two moves of a game.
const BATCH_BYTES: usize = 32 << 10;
const BATCH_RECORDS: usize = 64;
const MAX_MESSAGES_PER_FRAME: usize = 256;

/// One thing that a peer says.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Message {
    /// All that the sender has to say of itself, in place of what it said before.
    Status {
        /// By the sender's clock. Its countdowns mean what is left of them at this time.
        sent_at: Time,
        /// Whether the sender has missed the receiver's.
        wants_yours: bool,
        /// One for each tournament.
        bulletins: Vec<Bulletin>,
    },
    /// Asks for what the sender lacks.
    Ask {
        /// Of which tournament.
        event: EventId,
        /// Numbers and hashes of postings that it holds. With none, it lacks the charter too.
        holds: Vec<(u32, Hash)>,
        /// The unposted proofs that it holds, by the first bytes of their findings' hashes.
        games: Vec<[u8; 8]>,
    },
    /// Records, each after those that it depends on.
    Records {
        /// Of which tournament.
        event: EventId,
        /// Why they are sent.
        batch: Batch,
        /// They have yet to be checked.
        records: Vec<Record>,
    },
    /// From a player to the director, for as long as they report that a game has ended.
    Ending {
        /// Of which tournament.
        event: EventId,
        /// Its items, as in a proof, with the claims.
        log: Vec<u8>,
    },
}

/// Why records are sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Batch {
    /// The sender has just made them.
    News,
    /// They answer an ask, and there are more.
    Part,
    /// They answer an ask in full.
    Rest,
}

/// What a peer says of one tournament.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bulletin {
    /// Which.
    pub event: EventId,
    /// Whether it is told to the whole hall, as opposed to those who speak of it themselves.
    pub is_offered: bool,
    /// How much of it they hold.
    pub holding: Holding,
    /// What they are doing in it.
    pub stance: Stance,
}

/// Equal for two copies that would show the same results.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Holding {
    /// The number and hash of the last posting.
    pub head: (u32, Hash),
    /// A hash of the unposted findings and the place of the fork, if there are any.
    pub beside: Option<Hash>,
}

/// A peer's own word, which only their link vouches for.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Stance {
    /// Theirs, until it is granted.
    pub application: Option<Signed<Application>>,
    /// The games that they would sign now.
    pub ready: Vec<GameId>,
    /// Their games that have begun and have no result.
    pub reports: Vec<(GameId, Report)>,
    /// From the director.
    pub countdown: Option<Countdown>,
    /// From the director: the key and serial of each application that was turned down.
    pub refused: Vec<(PlayerKey, u32)>,
}

/// How a player says that their game stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Report {
    /// It goes on.
    Playing {
        /// Whether the opponent is away.
        is_alone: bool,
    },
    /// It has an outcome that nothing certifies.
    Ended,
}

impl Stance {
    pub(crate) fn report(&self, game: GameId) -> Option<Report> {
        self.reports.iter().find(|(of, _)| *of == game).map(|(_, report)| *report)
    }
}

impl Message {
    /// A frame of this message alone. Frames can be joined end to end.
    pub fn to_frame(&self) -> Vec<u8> {
        let body = encode(self);
        [encode(&body.len()), body].concat()
    }

    /// Those that make sense, each with its size.
    pub fn all_in(mut frame: &[u8]) -> impl Iterator<Item = (Self, usize)> {
        let bodies = std::iter::from_fn(move || {
            let body: &[u8];
            (body, frame) = postcard::take_from_bytes(frame).ok()?;
            Some(body)
        });
        let decode = |body: &[u8]| Some((postcard::from_bytes(body).ok()?, body.len()));
        bodies.take(MAX_MESSAGES_PER_FRAME).filter_map(decode)
    }
}

/// Takes records until they fill a message, and at least one.
pub(crate) fn fill(records: &mut impl Iterator<Item = Record>) -> Vec<Record> {
    let (mut batch, mut bytes) = (Vec::new(), 0);
    while bytes < BATCH_BYTES
        && batch.len() < BATCH_RECORDS
        && let Some(record) = records.next()
    {
        bytes += size_of_record(&record);
        batch.push(record);
    }
    batch
}

pub(crate) fn is_full(batch: &[Record]) -> bool {
    batch.len() >= BATCH_RECORDS || batch.iter().map(size_of_record).sum::<usize>() >= BATCH_BYTES
}

pub(crate) fn size_of_record(record: &Record) -> usize {
    match record {
        Record::Posting(posting, Some(proof)) => encode(posting).len() + proof.len(),
        Record::Game(proof) => proof.len(),
        small => encode(small).len(),
    }
}
