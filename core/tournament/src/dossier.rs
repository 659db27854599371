//! All that one copy holds of a tournament: the best journal that it has seen, the certified games
//! that no posting cites, and the proof of any fork.

use std::collections::BTreeMap;

use wuzi_protocol::{
    EventId, GameId, Hash, Identity, Name, Signable, Signed,
    log::{Header, Log},
};
use wuzi_rules::Seat;

use crate::{
    Fault, Proof, Refused, TournamentView,
    journal::{Journal, Line, State},
    proof::Finding,
    scores::Scores,
    show,
    signed::{Charter, Posting, Record, Step},
};

/// Certified games that no round of the journal calls for.
const MAX_STRAYS: usize = 256;
pub(crate) const MAX_UNPOSTED_BYTES: usize = 48 << 20;

/// What a record did to a [`Dossier`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Taken {
    /// It held that already.
    Nothing,
    /// It holds that too, and all that it did.
    Added,
    /// It lengthened a rival branch. Anything may have changed.
    Rival,
    /// It began one, for which the journal had to be replayed. Anything may have changed.
    NewRival,
}

/// Verified records only: the one way in is [`Dossier::take`].
#[derive(Clone, Debug)]
pub struct Dossier {
    journal: Journal,
    /// The other branch that was last heard of. It may yet outgrow the journal.
    rival: Option<Journal>,
    /// The earliest that is known.
    fork: Option<Box<[Signed<Posting>; 2]>>,
    unposted: BTreeMap<Finding, Proof>,
}

impl Dossier {
    /// One with no posting yet.
    pub fn new(charter: Signed<Charter>) -> Result<Self, Fault> {
        let journal = Journal::new(charter)?;
        Ok(Self { journal, rival: None, fork: None, unposted: BTreeMap::new() })
    }

    /// The hash of its charter.
    pub fn id(&self) -> EventId {
        self.state().id
    }

    /// When it was created, in seconds since 1970.
    pub fn date(&self) -> u64 {
        self.state().charter.date
    }

    /// The number and hash of the journal's last posting.
    pub fn head(&self) -> (u32, Hash) {
        self.journal.head()
    }

    /// As a stranger sees it, with nobody present.
    pub fn view(&self) -> TournamentView {
        show::stranger_view(self, &Scores::of(self))
    }

    /// Every game, in order of play, with strays last. It takes as long as verifying them did.
    pub fn logs(&self) -> Vec<Log> {
        let mut proofs: Vec<&Proof> = self.proofs().collect();
        proofs.sort_by_key(|proof| {
            let place = self.state().schedule.place_of(proof.game);
            (place.is_none(), place, proof.game)
        });
        proofs.dedup_by_key(|proof| proof.game);
        proofs.into_iter().map(Proof::log).collect()
    }

    /// The proof of a game that the journal cites, or else any.
    pub fn proof(&self, game: GameId) -> Option<&Proof> {
        let unposted = || self.unposted.range((game, None)..=(game, Some(Seat::Second))).next();
        self.state().results.get(&game).or_else(|| Some(unposted()?.1))
    }

    /// The header that a game of the present schedule must have.
    pub fn header(&self, game: GameId) -> Option<Header> {
        Some(self.state().header(&self.state().schedule.leg_of(game)?.occasion))
    }

    /// All of it, each record after those that it depends on.
    pub fn records(&self) -> impl Iterator<Item = Record> {
        let charter = Record::Charter(self.journal.charter().clone());
        let postings = self.journal.lines().iter().map(Line::record);
        let games = self.unposted().map(|proof| Record::Game(proof.bytes().into()));
        [charter].into_iter().chain(postings).chain(self.fork_record()).chain(games)
    }

    /// Checks a record and adds it. A refused one changes nothing.
    pub fn take(&mut self, record: &Record) -> Result<Taken, Fault> {
        match record {
            Record::Charter(charter) if charter == self.journal.charter() => Ok(Taken::Nothing),
            Record::Charter(_) => Err(Fault::BadSignature),
            Record::Posting(posting, proof) => self.take_posting(posting, proof.as_deref()),
            Record::Game(bytes) => {
                let proof = self.verify(bytes, |header| self.is_of_here(header))?;
                self.take_proof(proof)
            }
            Record::Fork(two) => self.take_fork(two),
        }
    }

    /// Signs the next posting as the director, and returns it as a record.
    pub fn post(
        &mut self,
        director: &Identity,
        step: Step,
        proof: Option<Proof>,
        date: u64,
    ) -> Result<Record, Refused> {
        if director.key() != self.state().director.key {
            return Err(Refused::NotDirector);
        }
        let (count, after) = self.head();
        let posting = director.sign(self.id(), Posting { number: count + 1, after, date, step });
        let record = Record::Posting(posting.clone(), proof.as_ref().map(|it| it.bytes().into()));
        match self.push(posting, proof) {
            Ok(()) => Ok(record),
            Err(Fault::Refused(refused)) => Err(refused),
            Err(_) => Err(Refused::NotNow),
        }
    }

    pub(crate) fn journal(&self) -> &Journal {
        &self.journal
    }

    pub(crate) fn state(&self) -> &State {
        self.journal.state()
    }

    /// Whether that posting is in the journal or its rival.
    pub(crate) fn knows(&self, place: (u32, Hash)) -> bool {
        self.journal.holds(place) || self.rival.as_ref().is_some_and(|rival| rival.holds(place))
    }

    /// Who forked, and at which number.
    pub(crate) fn fork(&self) -> Option<(&Name, u32)> {
        let posting = &self.fork.as_ref()?[0].body;
        Some((&self.journal.writer_of(posting)?.name, posting.number))
    }

    pub(crate) fn fork_record(&self) -> Option<Record> {
        self.fork.clone().map(Record::Fork)
    }

    /// One whose player a fork has dropped is left out, until they are admitted again.
    pub(crate) fn unposted(&self) -> impl Iterator<Item = &Proof> {
        let is_called = |proof: &Proof| self.state().schedule.place_of(proof.game).is_some();
        self.unposted.values().filter(move |it| is_called(it) || self.may_be_stray(&it.header))
    }

    pub(crate) fn strays(&self) -> impl Iterator<Item = &Proof> {
        self.unposted().filter(|proof| self.state().schedule.place_of(proof.game).is_none())
    }

    pub(crate) fn proofs(&self) -> impl Iterator<Item = &Proof> {
        self.state().results.values().chain(self.unposted())
    }

    pub(crate) fn has_finding(&self, finding: Finding) -> bool {
        self.is_posted(finding) || self.unposted.contains_key(&finding)
    }

    /// What it takes up in memory, roughly.
    pub(crate) fn bytes(&self) -> usize {
        self.journal.bytes() + self.rival.as_ref().map_or(0, Journal::bytes) + self.unposted_bytes()
    }

    pub(crate) fn take_proof(&mut self, proof: Proof) -> Result<Taken, Fault> {
        if self.has_finding(proof.finding()) {
            return Ok(Taken::Nothing);
        }
        let is_stray = |proof: &&Proof| self.state().schedule.place_of(proof.game).is_none();
        if (is_stray(&&proof) && self.unposted.values().filter(is_stray).count() >= MAX_STRAYS)
            || self.unposted_bytes() + proof.bytes().len() > MAX_UNPOSTED_BYTES
        {
            return Err(Refused::OverLimit.into());
        }
        self.unposted.insert(proof.finding(), proof);
        Ok(Taken::Added)
    }

    fn unposted_bytes(&self) -> usize {
        self.unposted.values().map(|proof| proof.bytes().len()).sum()
    }

    fn is_posted(&self, (game, winner): Finding) -> bool {
        self.state().results.get(&game).is_some_and(|proof| proof.winner == winner)
    }

    pub(crate) fn is_of_here(&self, header: &Header) -> bool {
        self.state().schedule.place_of(header.id()).is_some() || self.may_be_stray(header)
    }

    fn may_be_stray(&self, header: &Header) -> bool {
        self.fork.is_some()
            && header.players[Seat::First].nonce.0 == self.id().0
            && header.players.iter().all(|player| self.state().entrant(player.key).is_some())
    }

    /// A game comes from both its players and then from the director, and is verified once.
    fn verify(&self, bytes: &[u8], is_wanted: impl Fn(&Header) -> bool) -> Result<Proof, Fault> {
        let hash = Hash::of(bytes);
        let mut held = self.unposted.values().chain(self.state().results.values());
        let same = held.find(|proof| proof.hash() == hash);
        same.map_or_else(|| Proof::verify(bytes, is_wanted), |proof| Ok(proof.clone()))
    }

    fn push(&mut self, posting: Signed<Posting>, proof: Option<Proof>) -> Result<(), Fault> {
        let finding = proof.as_ref().map(Proof::finding);
        self.journal.push(posting, proof)?;
        finding.map(|finding| self.unposted.remove(&finding));
        Ok(())
    }

    fn take_posting(
        &mut self,
        signed: &Signed<Posting>,
        proof: Option<&[u8]>,
    ) -> Result<Taken, Fault> {
        let posting = &signed.body;
        if self.knows((posting.number, posting.hash(self.id()))) {
            return Ok(Taken::Nothing);
        }
        let before = (posting.number.checked_sub(1).ok_or(Fault::Gap)?, posting.after);
        let rival = self.rival.as_ref().filter(|_| !self.journal.holds(before));
        let parent = rival.unwrap_or(&self.journal);
        parent.check_writer(signed)?;
        let is_called = |header: &Header| matches!(posting.step, Step::Result { game, .. } if game == header.id());
        let proof = proof.map(|bytes| self.verify(bytes, is_called)).transpose()?;
        if self.journal.head() == before {
            return self.push(signed.clone(), proof).map(|()| Taken::Added);
        }
        let taken = if parent.head() == before {
            self.rival.as_mut().ok_or(Fault::Gap)?.push(signed.clone(), proof.clone())?;
            Taken::Rival
        } else {
            let mut branch = parent.up_to(before.0)?;
            branch.push(signed.clone(), proof.clone())?;
            let displaced = parent.lines()[before.0 as usize].posting.clone();
            self.note_fork([displaced, signed.clone()].into());
            self.rival = Some(branch);
            Taken::NewRival
        };
        // Whichever branch is kept, no game of the other is lost.
        proof.into_iter().for_each(|proof| _ = self.take_proof(proof));
        self.keep_the_better();
        Ok(taken)
    }

    fn keep_the_better(&mut self) {
        let Some(better) = self.rival.take_if(|rival| rival.outranks(&self.journal)) else {
            return;
        };
        let dropped = std::mem::replace(&mut self.journal, better);
        let unposted = std::mem::take(&mut self.unposted).into_values();
        for proof in dropped.state().results.values().cloned().chain(unposted) {
            // Past a limit, its players still hold it.
            let _ = self.take_proof(proof);
        }
        self.rival = Some(dropped);
    }

    fn take_fork(&mut self, two: &[Signed<Posting>; 2]) -> Result<Taken, Fault> {
        let [one, other] = two.each_ref().map(|signed| &signed.body);
        if self.fork().is_some_and(|(_, number)| number <= one.number) {
            return Ok(Taken::Nothing);
        }
        if one == other || (one.number, one.after) != (other.number, other.after) {
            return Err(Fault::Repeated);
        }
        two.iter().try_for_each(|posting| self.journal.check_writer(posting))?;
        self.note_fork(two.clone().into());
        Ok(Taken::Added)
    }

    fn note_fork(&mut self, mut two: Box<[Signed<Posting>; 2]>) {
        let id = self.id();
        two.sort_by_key(|posting| posting.body.hash(id));
        if self.fork.as_ref().is_none_or(|held| two[0].body.number < held[0].body.number) {
            self.fork = Some(two);
        }
    }
}
