//! Whether a copy is known to be the newest. After a launch it may be an old backup, on which a
//! posting would fork the journal, and a game begun anew would fork its log.

use std::time::Duration;

use wuzi_protocol::Time;

use crate::{Dossier, feed::peers::Attendance};

/// From hearing the first other copy, for the rest to be heard too.
const GATHERING: Duration = Duration::from_secs(3);
/// How long a copy that says that it holds more may go without sending any of it.
const PATIENCE: Duration = Duration::from_secs(15);
/// After this, a director who hears nobody may write by hand.
const SOLITUDE: Duration = Duration::from_secs(10);

pub(crate) struct CatchUp {
    began: Time,
    /// When another copy was first heard, or last brought a posting.
    heard_at: Option<Time>,
    postings: u32,
}

impl CatchUp {
    pub(crate) fn new(dossier: &Dossier, now: Time) -> Self {
        Self { began: now, heard_at: None, postings: dossier.head().0 }
    }

    pub(crate) fn is_done(&mut self, dossier: &Dossier, all: Attendance, now: Time) -> bool {
        let (state, (postings, _)) = (dossier.state(), dossier.head());
        let has_grown = std::mem::replace(&mut self.postings, postings) != postings;
        if all.others().next().is_none() {
            self.heard_at = None;
            return false;
        }
        let heard_at = self.heard_at.filter(|_| !has_grown).unwrap_or(now);
        self.heard_at = Some(heard_at);
        if all.others().any(|(_, theirs)| !dossier.knows(theirs.holding.head)) {
            return heard_at + PATIENCE <= now;
        }
        let keys = state.entrants.iter().map(|entrant| entrant.key());
        let mut others = keys.filter(|&key| state.is_active(key) && !all.is_own(key)).peekable();
        let has_heard_all = others.peek().is_some() && others.all(|key| all.stance(key).is_some());
        has_heard_all || heard_at + GATHERING <= now
    }

    /// Whether even the director in person must wait.
    pub(crate) fn forbids_writing(&self, now: Time) -> bool {
        self.heard_at.is_some() || now < self.began + SOLITUDE
    }

    pub(crate) fn deadline(&self, now: Time) -> Option<Time> {
        let waits = self.heard_at.into_iter().flat_map(|at| [at + GATHERING, at + PATIENCE]);
        waits.chain([self.began + SOLITUDE]).filter(|&at| now < at).min()
    }
}
