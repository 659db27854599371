//! The player whose app this is, and their wish to be in a tournament or out of it.

use wuzi_protocol::{Identity, Name, PlayerKey};

use crate::{Person, Refused, journal::State, signed::Application};

pub(crate) struct Owner {
    pub(crate) identity: Identity,
    pub(crate) key: PlayerKey,
    pub(crate) name: Name,
    pub(crate) is_bot: bool,
    pub(crate) is_always_ready: bool,
}

impl Owner {
    pub(crate) fn person(&self) -> Person {
        Person { key: self.key, name: self.name.clone() }
    }

    /// The application that takes the place of the `last`, unless that wish is met or made already.
    pub(crate) fn apply(
        &self,
        is_entering: bool,
        last: Option<&Application>,
        state: &State,
    ) -> Result<Option<Application>, Refused> {
        let is_active = state.is_active(self.key);
        let is_in = outstanding(last, self.key, state).map_or(is_active, |wish| wish.is_entering);
        match (is_entering, is_active) {
            _ if state.is_closed => return Err(Refused::Over),
            (true, false) => state.has_place_for(self.key)?,
            _ if is_entering == is_in => return Ok(None),
            _ => {}
        }
        let granted = state.entrant(self.key).map(|entrant| state.entrants[entrant].serial);
        let serial = granted.max(last.map(|last| last.serial)).unwrap_or(0).saturating_add(1);
        Ok(Some(Application { person: self.person(), is_bot: self.is_bot, serial, is_entering }))
    }
}

/// The last application, if it awaits the director. It may be of a key that the profile had before.
pub(crate) fn outstanding<'a>(
    last: Option<&'a Application>,
    key: PlayerKey,
    state: &State,
) -> Option<&'a Application> {
    last.filter(|it| it.person.key == key && !state.is_closed && state.is_outstanding(it))
}
