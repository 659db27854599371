//! A dossier in use: what follows from it, and what of it has yet to be stored and told.

use wuzi_protocol::{Hash, Identity, Time, encoding::encode};

use crate::{
    DiskFailed, Dossier, Fault, Proof, Refused, Storage, Taken,
    feed::message::Holding,
    file,
    journal::State,
    scores::Scores,
    signed::{Record, Step},
};

enum Unsaved {
    Appended(Vec<u8>),
    Whole,
}

pub(crate) struct Replica {
    dossier: Dossier,
    scores: Scores,
    holding: Holding,
    is_behind: bool,
    unsaved: Option<Unsaved>,
    /// Whether that includes a posting signed here.
    owes_disk: bool,
    /// Records that were made here, and are to be sent to everyone.
    news: Vec<Record>,
    has_changed: bool,
}

impl Replica {
    pub(crate) fn new(dossier: Dossier) -> Self {
        Self {
            scores: Scores::of(&dossier),
            holding: holding_of(&dossier),
            dossier,
            is_behind: false,
            unsaved: Some(Unsaved::Whole),
            owes_disk: false,
            news: Vec::new(),
            has_changed: true,
        }
    }

    /// For one whose file holds it as it is.
    pub(crate) fn saved(self) -> Self {
        Self { unsaved: None, ..self }
    }

    pub(crate) fn dossier(&self) -> &Dossier {
        &self.dossier
    }

    pub(crate) fn state(&self) -> &State {
        self.dossier.state()
    }

    pub(crate) fn scores(&self) -> &Scores {
        &self.scores
    }

    pub(crate) fn holding(&self) -> Holding {
        self.holding
    }

    /// Takes records from elsewhere through `take`, and recomputes the scores once for them all.
    pub(crate) fn take_batch<T>(
        &mut self,
        batch: impl FnOnce(&mut dyn FnMut(&Record) -> Result<Taken, Fault>) -> T,
    ) -> T {
        let result = batch(&mut |record| {
            let taken = self.dossier.take(record)?;
            match taken {
                Taken::Nothing => {}
                Taken::Added => self.note_added(record),
                Taken::Rival | Taken::NewRival => {
                    (self.unsaved, self.is_behind) = (Some(Unsaved::Whole), true);
                }
            }
            Ok(taken)
        });
        self.recompute();
        result
    }

    /// Takes the proof of one of this player's own games.
    pub(crate) fn submit(&mut self, proof: Proof) {
        let record = Record::Game(proof.bytes().into());
        if self.dossier.take_proof(proof) == Ok(Taken::Added) {
            self.announce(record);
        }
    }

    pub(crate) fn post(
        &mut self,
        director: &Identity,
        step: Step,
        now: Time,
    ) -> Result<(), Refused> {
        let proof = match step {
            Step::Result { game, .. } => self.dossier.proof(game).cloned(),
            _ => None,
        };
        let record = self.dossier.post(director, step, proof, now.0 / 1000)?;
        self.owes_disk = true;
        self.announce(record);
        Ok(())
    }

    /// While this holds, nothing may be said: a posting that is sent and then forgotten is a fork.
    pub(crate) fn owes_disk(&self) -> bool {
        self.owes_disk
    }

    pub(crate) fn save(&mut self, storage: &mut dyn Storage) -> Result<(), DiskFailed> {
        let event = self.dossier.id();
        let saved = match self.unsaved.take() {
            None => Ok(()),
            Some(Unsaved::Appended(bytes)) => storage.append(event, &bytes, self.owes_disk),
            Some(Unsaved::Whole) => storage.replace(event, &file::write_own(&self.dossier)),
        };
        match saved {
            Ok(()) => self.owes_disk = false,
            Err(DiskFailed) => self.unsaved = Some(Unsaved::Whole),
        }
        saved
    }

    pub(crate) fn take_news(&mut self) -> Vec<Record> {
        std::mem::take(&mut self.news)
    }

    /// Whether the dossier has changed since this was last asked.
    pub(crate) fn take_changed(&mut self) -> bool {
        std::mem::take(&mut self.has_changed)
    }

    fn announce(&mut self, record: Record) {
        self.note_added(&record);
        self.news.push(record);
        self.recompute();
    }

    fn note_added(&mut self, record: &Record) {
        self.is_behind = true;
        match self.unsaved.get_or_insert(Unsaved::Appended(Vec::new())) {
            Unsaved::Appended(bytes) if !self.dossier.state().is_closed => {
                bytes.extend(file::framed(record));
            }
            unsaved => *unsaved = Unsaved::Whole,
        }
    }

    fn recompute(&mut self) {
        if std::mem::take(&mut self.is_behind) {
            (self.scores, self.holding) = (Scores::of(&self.dossier), holding_of(&self.dossier));
            self.has_changed = true;
        }
    }
}

fn holding_of(dossier: &Dossier) -> Holding {
    let findings: Vec<_> = dossier.unposted().map(Proof::finding).collect();
    let fork = dossier.fork().map(|(_, number)| number);
    let has_more = fork.is_some() || !findings.is_empty();
    Holding { head: dossier.head(), beside: has_more.then(|| Hash::of(&encode(&(fork, findings)))) }
}
