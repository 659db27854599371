//! Someone who has been admitted.

use wuzi_protocol::{Name, PlayerKey};

use crate::{Person, signed::Application};

#[derive(Clone, Debug)]
pub(crate) struct Entrant {
    /// As first admitted. It goes into the headers of their games.
    pub(crate) person: Person,
    /// What looks alike depends on the version of Unicode, so nothing signed may depend on this.
    pub(crate) shown: Name,
    pub(crate) is_bot: bool,
    pub(crate) is_late: bool,
    /// Of their last application that was granted.
    pub(crate) serial: u32,
    /// How many of their applications have been.
    pub(crate) grants: u32,
    /// Only someone who withdraws before the start gives theirs up.
    pub(crate) has_place: bool,
    /// Whether they are out by the director's word, and not their own.
    pub(crate) was_taken_out: bool,
}

impl Entrant {
    pub(super) fn new(application: &Application, earlier: &[Self], is_late: bool) -> Self {
        let name = &application.person.name;
        let is_free = |name: &Name| !earlier.iter().any(|other| other.shown.looks_like(name));
        let numbered = (2..).map(|number| name.numbered(number));
        Self {
            person: application.person.clone(),
            shown: [name.clone()].into_iter().chain(numbered).find(is_free).unwrap_or(name.clone()),
            is_bot: application.is_bot,
            is_late,
            serial: 0,
            grants: 0,
            has_place: true,
            was_taken_out: false,
        }
    }

    pub(crate) fn key(&self) -> PlayerKey {
        self.person.key
    }

    pub(crate) fn as_shown(&self) -> Person {
        Person { key: self.key(), name: self.shown.clone() }
    }
}
