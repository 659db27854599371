//! Which applications are granted without asking, and which wait on the desk.

use std::collections::VecDeque;

use wuzi_protocol::{PlayerKey, Signed};

use crate::{
    Conduct, Refused,
    feed::{message::MAX_LISTED, peers::Attendance},
    journal::State,
    signed::Application,
};

/// Someone who comes and goes more often than this could fill the journal.
const MAX_UNASKED_GRANTS: u32 = 40;
/// A director who has taken this many out is asked about everyone, since new keys cost nothing.
const MAX_TAKEN_OUT: usize = 5;

#[derive(Default)]
pub(super) struct Admissions {
    /// The key and serial of the latest applications that were turned down.
    refused: VecDeque<(PlayerKey, u32)>,
}

impl Admissions {
    pub(super) fn refused(&self) -> Vec<(PlayerKey, u32)> {
        self.refused.iter().copied().collect()
    }

    /// Those that could be granted now.
    pub(super) fn waiting<'a>(
        &self,
        state: &State,
        all: Attendance<'a>,
    ) -> Vec<&'a Signed<Application>> {
        let made = all.stances().filter_map(|stance| stance.application.as_ref());
        let is_open = |Application { person, serial, is_entering, .. }: &Application| {
            !is_entering
                || (!self.refused.contains(&(person.key, *serial))
                    && state.has_place_for(person.key).is_ok())
        };
        made.filter(|it| state.is_outstanding(&it.body) && is_open(&it.body)).collect()
    }

    pub(super) fn find<'a>(
        &self,
        key: PlayerKey,
        state: &State,
        all: Attendance<'a>,
    ) -> Result<&'a Signed<Application>, Refused> {
        let made = all.stance(key).and_then(|stance| stance.application.as_ref());
        made.filter(|it| state.is_outstanding(&it.body)).ok_or(Refused::Gone)
    }

    pub(super) fn refuse(&mut self, application: &Application) {
        self.refused.truncate(MAX_LISTED - 1);
        self.refused.push_front((application.person.key, application.serial));
    }
}

pub(super) fn needs_no_asking(
    application: &Application,
    state: &State,
    conduct: &Conduct,
    all: Attendance,
) -> bool {
    let key = application.person.key;
    let is_in_good_standing = state
        .entrant(key)
        .map(|at| &state.entrants[at])
        .is_none_or(|known| !known.was_taken_out && known.grants < MAX_UNASKED_GRANTS);
    let is_open_to_all = !state.has_started() || state.plan().is_arena() || conduct.admits_late;
    let is_besieged = state.entrants.iter().filter(|it| it.was_taken_out).count() >= MAX_TAKEN_OUT;
    !application.is_entering
        || all.is_own(key)
        || (is_in_good_standing && is_open_to_all && !is_besieged)
}
