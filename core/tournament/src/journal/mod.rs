//! One unbroken chain of postings, each checked against all before it.

mod entrant;
mod schedule;
mod state;

pub(crate) use entrant::Entrant;
pub(crate) use schedule::{Leg, Occasion, Round, Schedule};
pub(crate) use state::State;
use wuzi_protocol::{Hash, Signable, Signed, encoding::encode};

use crate::{
    Fault, Person, Proof, Refused,
    signed::{Charter, Posting, Record, Step},
};

/// Twice what 64 entrants need to meet twice, with two legs each time, and a decision on each.
const MAX_POSTINGS: usize = 32_768;
pub(crate) const MAX_JOURNAL_BYTES: usize = 64 << 20;

#[derive(Clone, Debug)]
pub(crate) struct Line {
    pub(crate) posting: Signed<Posting>,
    pub(crate) proof: Option<Proof>,
    hash: Hash,
    writer: Person,
}

impl Line {
    pub(crate) fn record(&self) -> Record {
        Record::Posting(self.posting.clone(), self.proof.as_ref().map(|it| it.bytes().into()))
    }

    fn hands_over(&self) -> bool {
        matches!(self.posting.body.step, Step::HandOver(..))
    }
}

/// One director's run of postings. The fields are in order of weight.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Term {
    ends_in_hand_over: bool,
    results: usize,
    ends_in_close: bool,
    postings: usize,
    last: Option<Hash>,
}

#[derive(Clone, Debug)]
pub(crate) struct Journal {
    charter: Signed<Charter>,
    lines: Vec<Line>,
    state: State,
    bytes: usize,
}

impl Journal {
    pub(crate) fn new(charter: Signed<Charter>) -> Result<Self, Fault> {
        if !charter.is_by(charter.body.director.key, ()) {
            return Err(Fault::BadSignature);
        }
        if !charter.body.plan.is_valid() {
            return Err(Refused::BadPlan.into());
        }
        Ok(Self { state: State::new(charter.body.clone()), charter, lines: Vec::new(), bytes: 0 })
    }

    pub(crate) fn charter(&self) -> &Signed<Charter> {
        &self.charter
    }

    pub(crate) fn lines(&self) -> &[Line] {
        &self.lines
    }

    pub(crate) fn state(&self) -> &State {
        &self.state
    }

    pub(crate) fn bytes(&self) -> usize {
        self.bytes
    }

    /// The number and hash of the last posting.
    pub(crate) fn head(&self) -> (u32, Hash) {
        (self.lines.len() as u32, self.lines.last().map_or(Hash(self.state.id.0), |last| last.hash))
    }

    /// Number 0 is the charter.
    pub(crate) fn hash_at(&self, number: u32) -> Option<Hash> {
        match number.checked_sub(1) {
            Some(index) => Some(self.lines.get(index as usize)?.hash),
            None => Some(Hash(self.state.id.0)),
        }
    }

    pub(crate) fn holds(&self, (number, hash): (u32, Hash)) -> bool {
        self.hash_at(number) == Some(hash)
    }

    /// Who had to sign this posting, if what it follows is here.
    pub(crate) fn writer_of(&self, posting: &Posting) -> Option<&Person> {
        let before = posting.number.checked_sub(1).filter(|&at| self.holds((at, posting.after)))?;
        Some(self.lines.get(before as usize).map_or(&self.state.director, |line| &line.writer))
    }

    /// Checks that the posting follows one of these, and is by whoever directed then.
    pub(crate) fn check_writer(&self, posting: &Signed<Posting>) -> Result<(), Fault> {
        let writer = self.writer_of(&posting.body).ok_or(Fault::Gap)?;
        posting.is_by(writer.key, self.state.id).then_some(()).ok_or(Fault::BadSignature)
    }

    /// Adds the next posting, whose [writer has been checked](Self::check_writer).
    pub(crate) fn push(
        &mut self,
        posting: Signed<Posting>,
        proof: Option<Proof>,
    ) -> Result<(), Fault> {
        let (count, head) = self.head();
        if (posting.body.number, posting.body.after) != (count + 1, head) {
            return Err(Fault::Gap);
        }
        let bytes = encode(&posting).len() + proof.as_ref().map_or(0, |it| it.bytes().len());
        let is_full = self.lines.len() >= MAX_POSTINGS || self.bytes + bytes > MAX_JOURNAL_BYTES;
        if is_full && !matches!(posting.body.step, Step::Close { .. }) {
            return Err(Refused::OverLimit.into());
        }
        let writer = self.state.director.clone();
        self.state.apply(&posting.body, proof.as_ref())?;
        self.bytes += bytes;
        self.lines.push(Line { hash: posting.body.hash(self.state.id), posting, proof, writer });
        Ok(())
    }

    /// The journal as it was after that many postings.
    pub(crate) fn up_to(&self, count: u32) -> Result<Self, Fault> {
        let mut journal = Self::new(self.charter.clone())?;
        for line in self.lines.iter().take(count as usize) {
            journal.push(line.posting.clone(), line.proof.clone())?;
        }
        Ok(journal)
    }

    /// A total order in which a journal only rises as it grows, so that all copies end with the
    /// same. Two branches differ first in the term of whoever forked, which alone decides.
    pub(crate) fn outranks(&self, other: &Self) -> bool {
        self.terms().gt(other.terms())
    }

    fn terms(&self) -> impl Iterator<Item = Term> {
        self.lines.split_inclusive(Line::hands_over).map(|lines| {
            let last = lines.last();
            Term {
                ends_in_hand_over: last.is_some_and(Line::hands_over),
                results: lines.iter().filter(|line| line.proof.is_some()).count(),
                ends_in_close: last
                    .is_some_and(|line| matches!(line.posting.body.step, Step::Close { .. })),
                postings: lines.len(),
                last: last.map(|line| line.hash),
            }
        })
    }
}
