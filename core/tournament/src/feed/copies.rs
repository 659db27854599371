//! The tournaments that a player holds, and the limits on those that are only seen in the hall.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use wuzi_protocol::{EventId, PlayerKey, Time};

use crate::{Dossier, Notes, Refused, tournament::Tournament};

/// Open ones that a player directs or plays in.
const MAX_JOINED: usize = 16;
const MAX_SEEN: usize = 32;
const MAX_SEEN_PER_PEER: usize = 8;
const MAX_SEEN_POSTINGS: u32 = 4096;
const MAX_SEEN_BYTES: usize = 16 << 20;
const MAX_ALL_SEEN_BYTES: usize = 64 << 20;
/// How long one stays listed once nobody tells of it.
const LINGER: Duration = Duration::from_secs(2 * 60);

struct Sighting {
    /// Who brought its charter.
    sponsor: PlayerKey,
    /// Since when nobody has offered it.
    unheard_since: Option<Time>,
}

#[derive(Default)]
pub(super) struct Copies {
    pub(super) all: BTreeMap<EventId, Tournament>,
    /// Those that the profile does not keep.
    seen: BTreeMap<EventId, Sighting>,
    /// Those whose files are being read. To fetch one anew would be to write over it.
    pub(super) awaited: BTreeSet<EventId>,
    /// Those that were forgotten in this run, or whose files are a later version's.
    pub(super) shunned: BTreeSet<EventId>,
    /// The notes of those whose files are damaged.
    pub(super) orphaned: BTreeMap<EventId, Notes>,
}

impl Copies {
    pub(super) fn get_mut(&mut self, event: EventId) -> Result<&mut Tournament, Refused> {
        self.all.get_mut(&event).ok_or(Refused::Gone)
    }

    pub(super) fn check_room_to_join(&self, key: PlayerKey) -> Result<(), Refused> {
        let joined = self.all.values().filter(|tournament| tournament.needs(key)).count();
        if joined < MAX_JOINED { Ok(()) } else { Err(Refused::OverLimit) }
    }

    /// Whether records of this tournament are wanted from this peer.
    pub(super) fn wants(&self, event: EventId, peer: PlayerKey) -> bool {
        if let Some(held) = self.all.get(&event) {
            return held.is_kept() || self.has_room_to_grow(held);
        }
        let heard = || self.seen.values().filter(|sighting| sighting.unheard_since.is_none());
        !self.awaited.contains(&event)
            && !self.shunned.contains(&event)
            && heard().count() < MAX_SEEN
            && heard().filter(|sighting| sighting.sponsor == peer).count() < MAX_SEEN_PER_PEER
    }

    pub(super) fn add_seen(&mut self, dossier: Dossier, sponsor: PlayerKey) {
        self.seen.insert(dossier.id(), Sighting { sponsor, unheard_since: None });
        let tournament = match self.orphaned.remove(&dossier.id()) {
            Some(notes) => Tournament::stored(dossier, notes, false),
            None => Tournament::seen(dossier),
        };
        self.all.insert(tournament.id(), tournament);
    }

    pub(super) fn deadline(&self) -> Option<Time> {
        self.seen.values().filter_map(|sighting| Some(sighting.unheard_since? + LINGER)).min()
    }

    /// Lets go of those that nobody has told of for a while, or that crowd others out.
    pub(super) fn prune(&mut self, offered: &BTreeSet<EventId>, now: Time) -> Vec<EventId> {
        self.seen.retain(|event, _| self.all.get(event).is_some_and(|held| !held.is_kept()));
        let is_crowded = self.seen.len() > MAX_SEEN;
        let gone = self.seen.extract_if(.., |event, Sighting { unheard_since, .. }| {
            *unheard_since = (!offered.contains(event)).then(|| unheard_since.unwrap_or(now));
            unheard_since.is_some_and(|since| is_crowded || since + LINGER <= now)
        });
        let gone: Vec<EventId> = gone.map(|(event, _)| event).collect();
        self.all.retain(|event, _| !gone.contains(event));
        gone
    }

    fn has_room_to_grow(&self, tournament: &Tournament) -> bool {
        let bytes = |tournament: &Tournament| tournament.replica.dossier().bytes();
        let all_seen = self.seen.keys().filter_map(|event| self.all.get(event));
        tournament.replica.dossier().head().0 < MAX_SEEN_POSTINGS
            && bytes(tournament) < MAX_SEEN_BYTES
            && all_seen.map(bytes).sum::<usize>() < MAX_ALL_SEEN_BYTES
    }
}
