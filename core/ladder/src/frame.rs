//! What is said on `/wuzi/ladder/1`. A later version may add tags, and fields at a frame's end.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use wuzi_protocol::{EventId, Hash, PlayerKey, Signed, encoding::encode};

use crate::{Charter, Note, games::Short};

/// Room for a roster at all of its limits.
pub(crate) const MAX_FRAME_BYTES: usize = 512 << 10;
/// For all but an answer, which is not decoded unless it is awaited.
const MAX_UNASKED_BYTES: usize = 16 << 10;
/// An answer's certificates come to no more than this.
pub(crate) const BATCH_BYTES: usize = 256 << 10;
pub(crate) const BATCH_GAMES: usize = 512;
/// A full page of marks means that there may be more.
pub(crate) const PAGE_MARKS: usize = 12_000;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Frame<'a> {
    /// All the ladders that the sender offers the receiver, in place of the last such list.
    Announce(Vec<Announcement>),
    /// What the sender holds about the two of them.
    Greeting {
        ladder: EventId,
        notes: Vec<Note>,
        /// The sender has heard nothing yet, so the receiver says everything again.
        is_first: bool,
    },
    Digest {
        ladder: EventId,
        digest: Digest,
    },
    Ask {
        ladder: EventId,
        number: u32,
        question: Question,
    },
    Answer {
        ladder: EventId,
        number: u32,
        answer: &'a [u8],
    },
}

impl<'a> Frame<'a> {
    const ANSWER_TAG: u8 = 4;

    pub(crate) fn decode(bytes: &'a [u8]) -> Option<Self> {
        let is_answer = bytes.first() == Some(&Self::ANSWER_TAG);
        let limit = if is_answer { MAX_FRAME_BYTES } else { MAX_UNASKED_BYTES };
        (bytes.len() <= limit).then(|| postcard::from_bytes(bytes).ok())?
    }
}

/// All that a non-member is told.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Announcement {
    pub(crate) charter: Signed<Charter>,
    pub(crate) members: u32,
    pub(crate) games: u32,
    pub(crate) is_full: bool,
}

/// Equal for two copies exactly when neither lacks anything of the other's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Digest {
    pub(crate) roster: Hash,
    pub(crate) games: Hash,
    pub(crate) count: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Question {
    /// Answered with every note.
    Roster,
    /// Answered with a page of the marks in those buckets whose digests differ.
    Marks { buckets: Vec<Short>, after: Option<Short> },
    /// Answered with the certificates of the first so many. One that is not held is empty.
    Games(Vec<Short>),
}

#[derive(Debug, Default)]
pub(crate) struct Outbox(pub(crate) VecDeque<(PlayerKey, Vec<u8>)>);

impl Outbox {
    pub(crate) fn send(&mut self, to: PlayerKey, frame: &Frame) {
        self.0.push_back((to, encode(frame)));
    }
}
