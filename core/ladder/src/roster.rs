//! Who is on a ladder: a function of the notes held, whatever order they came in.

use std::collections::BTreeMap;

use wuzi_protocol::{EventId, Hash, PlayerKey, Signable, Signed, encoding::encode};

use crate::{
    Charter, Declaration, Exclusion, Invalid, MAX_EXCLUSIONS, MAX_MEMBERS, Note, signed::MAX_SPELLS,
};

#[derive(Clone, Debug)]
pub(crate) struct Roster {
    id: EventId,
    founder: PlayerKey,
    admits_bots: bool,
    declared: BTreeMap<PlayerKey, Signed<Declaration>>,
    exclusions: BTreeMap<PlayerKey, Signed<Exclusion>>,
}

impl Roster {
    pub(crate) fn new(charter: &Charter) -> Self {
        Self {
            id: charter.id(),
            founder: charter.founder,
            admits_bots: charter.admits_bots,
            declared: BTreeMap::new(),
            exclusions: BTreeMap::new(),
        }
    }

    /// Whether taking the note would change anything. It costs no signature check.
    pub(crate) fn is_news(&self, note: &Note) -> bool {
        match note {
            Note::Declaration(new) => self.declared.get(&new.body.key).is_none_or(|held| {
                // Two with one serial come from a restored backup, and the hash settles it.
                let precedence = |body: &Declaration| (body.serial, body.hash(self.id));
                precedence(&new.body) > precedence(&held.body)
            }),
            Note::Exclusion(new) => self.exclusions.get(&new.body.key).is_none_or(|held| {
                let precedence = |body: &Exclusion| (body.serial, body.hash(self.id));
                precedence(&new.body) > precedence(&held.body)
            }),
        }
    }

    pub(crate) fn verify(&self, note: &Note) -> Result<(), Invalid> {
        let (is_signed, is_possible) = match note {
            Note::Declaration(signed) => {
                let Declaration { key, is_bot, spells, .. } = &signed.body;
                let may_play = self.admits_bots || !is_bot || !signed.body.plays();
                (signed.is_by(*key, self.id), may_play && spells.len() <= MAX_SPELLS)
            }
            Note::Exclusion(signed) => {
                (signed.is_by(self.founder, self.id), signed.body.key != self.founder)
            }
        };
        match (is_signed, is_possible) {
            (false, _) => Err(Invalid::BadSignature),
            (true, false) => Err(Invalid::Impossible),
            (true, true) => Ok(()),
        }
    }

    pub(crate) fn has_room_for(&self, note: &Note) -> bool {
        let key = note.key();
        match note {
            Note::Declaration(_) if self.is_excluded(key) => false,
            Note::Declaration(_) => self.knows(key) || !self.is_full(),
            Note::Exclusion(_) => {
                self.exclusions.contains_key(&key) || self.exclusions.len() < MAX_EXCLUSIONS
            }
        }
    }

    /// The founder's place is always kept for them.
    pub(crate) fn is_full(&self) -> bool {
        self.declarations().filter(|held| held.key != self.founder).count() + 1 >= MAX_MEMBERS
    }

    /// Takes a note that is verified, and is news.
    pub(crate) fn insert(&mut self, note: Note) {
        match note {
            Note::Declaration(new) => _ = self.declared.insert(new.body.key, new),
            Note::Exclusion(new) => _ = self.exclusions.insert(new.body.key, new),
        }
    }

    /// All that is held. Exclusions come first, since they make room.
    pub(crate) fn notes(&self) -> impl Iterator<Item = Note> {
        let exclusions = self.exclusions.values().cloned().map(Note::Exclusion);
        exclusions.chain(self.declared.values().cloned().map(Note::Declaration))
    }

    /// What members pass on: all but the declarations of the excluded.
    pub(crate) fn shared_notes(&self) -> impl Iterator<Item = Note> {
        self.notes()
            .filter(|note| matches!(note, Note::Exclusion(_)) || !self.is_excluded(note.key()))
    }

    pub(crate) fn notes_about(&self, key: PlayerKey) -> impl Iterator<Item = Note> {
        let exclusion = self.exclusions.get(&key).cloned().map(Note::Exclusion);
        exclusion.into_iter().chain(self.declared.get(&key).cloned().map(Note::Declaration))
    }

    /// Equal for two rosters exactly when neither has anything to tell the other.
    pub(crate) fn digest(&self) -> Hash {
        let declared = self.declarations();
        let exclusions = self.exclusions.values().map(|signed| &signed.body);
        Hash::of(&encode(&(self.id, Vec::from_iter(declared), Vec::from_iter(exclusions))))
    }

    /// The latest of each key that is not excluded.
    pub(crate) fn declarations(&self) -> impl Iterator<Item = &Declaration> {
        let latest = self.declared.values().map(|held| &held.body);
        latest.filter(|declaration| !self.is_excluded(declaration.key))
    }

    pub(crate) fn declaration(&self, key: PlayerKey) -> Option<&Declaration> {
        self.declared.get(&key).map(|held| &held.body)
    }

    pub(crate) fn exclusion(&self, key: PlayerKey) -> Option<&Exclusion> {
        self.exclusions.get(&key).map(|signed| &signed.body)
    }

    pub(crate) fn excluded(&self) -> impl Iterator<Item = &Exclusion> {
        self.exclusions.values().map(|signed| &signed.body).filter(|body| body.is_in_force)
    }

    pub(crate) fn is_excluded(&self, key: PlayerKey) -> bool {
        self.exclusion(key).is_some_and(|exclusion| exclusion.is_in_force)
    }

    /// Whether that key's games count. Leaving has no part in this, or it would erase losses.
    pub(crate) fn is_rated(&self, key: PlayerKey) -> bool {
        self.declared.contains_key(&key) && !self.is_excluded(key)
    }

    pub(crate) fn plays(&self, key: PlayerKey) -> bool {
        !self.is_excluded(key) && self.declaration(key).is_some_and(Declaration::plays)
    }

    /// Whether digests and games may go to that key.
    pub(crate) fn is_insider(&self, key: PlayerKey) -> bool {
        key == self.founder || self.plays(key)
    }

    pub(crate) fn knows(&self, key: PlayerKey) -> bool {
        key == self.founder || self.declared.contains_key(&key) || self.is_excluded(key)
    }

    pub(crate) fn members(&self) -> usize {
        self.declarations().filter(|declaration| declaration.plays()).count()
    }
}
