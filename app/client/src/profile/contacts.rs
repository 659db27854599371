//! Players met before: where they last were, and which key first bore each name.

use std::{collections::BTreeMap, net::SocketAddr, path::Path};

use serde::{Deserialize, Serialize};
use wuzi_protocol::{Name, PlayerKey, Time};

use super::{Problem, disk};

const MAX_CONTACTS: usize = 256;
const MAX_DIALLED: usize = 64;

#[derive(Clone, Serialize, Deserialize)]
struct Contact {
    name: Name,
    named_since: Time,
    last_seen: Time,
    address: Option<SocketAddr>,
    has_played: bool,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Contacts {
    contacts: BTreeMap<PlayerKey, Contact>,
    #[serde(skip)]
    is_unsaved: bool,
}

impl Contacts {
    pub(super) const FILE: &str = "contacts.json";

    pub(crate) fn meet(
        &mut self,
        key: PlayerKey,
        name: &Name,
        address: Option<SocketAddr>,
        now: Time,
    ) {
        let contact = self.contacts.entry(key).or_insert_with(|| Contact {
            name: name.clone(),
            named_since: now,
            last_seen: Time::default(),
            address,
            has_played: false,
        });
        let is_recent = now.since(contact.last_seen).as_secs() < 3600;
        if contact.name == *name && contact.address == address.or(contact.address) && is_recent {
            return;
        }
        if !contact.name.looks_like(name) {
            contact.named_since = now;
        }
        contact.name = name.clone();
        contact.address = address.or(contact.address);
        contact.last_seen = now;
        self.is_unsaved = true;
        if self.contacts.len() > MAX_CONTACTS
            && let Some((&least, _)) = self.ranked().last()
        {
            self.contacts.remove(&least);
        }
    }

    /// Adds those of another profile's contacts that this one lacks, as far as there is room.
    pub(super) fn merge(&mut self, other: &Self) {
        let room = MAX_CONTACTS.saturating_sub(self.contacts.len());
        let new = other.ranked().filter(|(key, _)| !self.contacts.contains_key(key)).take(room);
        let new: Vec<_> = new.map(|(key, contact)| (*key, contact.clone())).collect();
        self.contacts.extend(new);
    }

    pub(crate) fn play(&mut self, key: PlayerKey) {
        if let Some(contact) = self.contacts.get_mut(&key) {
            self.is_unsaved |= !std::mem::replace(&mut contact.has_played, true);
        }
    }

    pub(crate) fn name(&self, key: PlayerKey) -> Option<&Name> {
        self.contacts.get(&key).map(|contact| &contact.name)
    }

    /// Whether a player who has never been played here goes by a name first met under another key.
    pub(crate) fn has_borrowed_name(&self, key: PlayerKey) -> bool {
        self.contacts.get(&key).filter(|own| !own.has_played).is_some_and(|own| {
            let is_elder = |other: &Contact| other.named_since < own.named_since;
            self.contacts.values().any(|other| is_elder(other) && other.name.looks_like(&own.name))
        })
    }

    pub(crate) fn addresses(&self) -> impl Iterator<Item = (PlayerKey, SocketAddr)> {
        self.ranked().filter_map(|(key, contact)| Some((*key, contact.address?))).take(MAX_DIALLED)
    }

    pub(crate) fn is_unsaved(&self) -> bool {
        self.is_unsaved
    }

    pub(crate) fn save(&mut self, folder: &Path) -> Result<(), Problem> {
        disk::save_json(&folder.join(Self::FILE), self, disk::Durability::Synced)?;
        self.is_unsaved = false;
        Ok(())
    }

    /// Opponents first, so that a crowd of strangers cannot push them out.
    fn ranked(&self) -> impl Iterator<Item = (&PlayerKey, &Contact)> {
        let mut ranked: Vec<_> = self.contacts.iter().collect();
        ranked.sort_by_key(|(_, contact)| (contact.has_played, contact.last_seen));
        ranked.into_iter().rev()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_known_name_with_a_new_key_is_flagged_until_played() {
        let (old, new) = (PlayerKey([1; 32]), PlayerKey([2; 32]));
        let mut contacts = Contacts::default();
        contacts.meet(new, &"mallory".parse().unwrap(), None, Time(1));
        contacts.meet(old, &"alice".parse().unwrap(), None, Time(2));
        contacts.meet(new, &"Alice".parse().unwrap(), None, Time(3));
        assert!(contacts.has_borrowed_name(new) && !contacts.has_borrowed_name(old));
        contacts.play(new);
        assert!(!contacts.has_borrowed_name(new));
    }
}
