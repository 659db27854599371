//! One unbroken chain of postings, each checked against all before it.

mod entrant;
mod schedule;
mod state;

pub(crate) use entrant::Entrant;
pub(crate) use schedule::{Leg, Occasion, Round, Schedule};
pub(crate) use state::{MAX_ROUNDS, State};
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

/// How a branch stands against another. The fields are in order of weight.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    /// Since the two parted, so that whoever forked cannot take the tournament back.
    is_handed_over: bool,
    results: usize,
    is_closed: bool,
    /// More for an open one, and fewer for a closed one, which nobody may then add a decision to.
    postings: i64,
    head: Hash,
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
        let rounds = self.state.schedule.rounds.iter();
        journal.state.known_by_hand = rounds.map(|round| round.is_by_hand).collect();
        for line in self.lines.iter().take(count as usize) {
            journal.push(line.posting.clone(), line.proof.clone())?;
        }
        journal.state.known_by_hand.clear();
        Ok(journal)
    }

    /// Of two different journals exactly one outranks the other, and it still does when it has grown.
    pub(crate) fn outranks(&self, other: &Self) -> bool {
        let shared =
            self.lines.iter().zip(&other.lines).take_while(|(a, b)| a.hash == b.hash).count();
        self.rank(shared) > other.rank(shared)
    }

    fn rank(&self, shared: usize) -> Rank {
        let ((postings, head), is_closed) = (self.head(), self.state.is_closed);
        Rank {
            is_handed_over: self.lines[shared..].iter().any(Line::hands_over),
            results: self.state.results.len(),
            is_closed,
            postings: if is_closed { -i64::from(postings) } else { postings.into() },
            head,
        }
    }
}
