//! The ladders that peers announce to this player, and that this player has announced to them.

use std::collections::{BTreeMap, BTreeSet};

use wuzi_protocol::{EventId, PlayerKey};

use crate::{
    LadderView, MAX_LADDERS, Membership,
    frame::{Announcement, Frame, Outbox},
};

#[derive(Default)]
pub(crate) struct Announcements {
    heard: BTreeMap<PlayerKey, BTreeMap<EventId, Announcement>>,
    told: BTreeMap<PlayerKey, Vec<Announcement>>,
    /// Those who are told again, even if nothing has changed.
    to_repeat: BTreeSet<PlayerKey>,
}

impl Announcements {
    /// Returns the ladders that were not on their last list.
    pub(crate) fn hear(&mut self, peer: PlayerKey, list: Vec<Announcement>) -> Vec<EventId> {
        let before = self.heard.remove(&peer).unwrap_or_default();
        let list = list.into_iter().take(MAX_LADDERS).map(|it| (it.charter.body.id(), it));
        let genuine = list.filter(|(id, Announcement { charter, .. })| {
            before.get(id).is_some_and(|known| known.charter == *charter)
                || charter.is_by(charter.body.founder, ())
        });
        self.heard.insert(peer, genuine.collect());
        self.heard[&peer].keys().filter(|id| !before.contains_key(id)).copied().collect()
    }

    pub(crate) fn forget(&mut self, peer: PlayerKey) {
        self.heard.remove(&peer);
        self.told.remove(&peer);
        self.to_repeat.remove(&peer);
    }

    pub(crate) fn repeat(&mut self, peer: PlayerKey) {
        if self.told.contains_key(&peer) {
            self.to_repeat.insert(peer);
        }
    }

    /// A peer who has never been offered a ladder is sent nothing at all.
    pub(crate) fn tell(&mut self, peer: PlayerKey, list: Vec<Announcement>, outbox: &mut Outbox) {
        // A game more is not worth a frame to the whole hall.
        fn gist(it: &Announcement) -> impl PartialEq {
            (&it.charter, it.members, it.is_full)
        }
        let told = self.told.get(&peer).map_or(&[][..], Vec::as_slice);
        if self.to_repeat.remove(&peer) || !told.iter().map(gist).eq(list.iter().map(gist)) {
            outbox.send(peer, &Frame::Announce(list.clone()));
            self.told.insert(peer, list);
        }
    }

    pub(crate) fn is_by(&self, peer: PlayerKey, ladder: EventId) -> bool {
        self.heard.get(&peer).is_some_and(|list| list.contains_key(&ladder))
    }

    /// Each ladder once, and first those that the most peers announce.
    pub(crate) fn among(&self, present: &BTreeSet<PlayerKey>) -> Vec<(EventId, &Announcement)> {
        let mut ladders = BTreeMap::<EventId, Vec<&Announcement>>::new();
        for (&id, announcement) in present.iter().filter_map(|peer| self.heard.get(peer)).flatten()
        {
            ladders.entry(id).or_default().push(announcement);
        }
        let mut ladders = Vec::from_iter(ladders);
        ladders.sort_by_key(|(_, all)| std::cmp::Reverse(all.len()));
        let middle = |(id, mut all): (EventId, Vec<_>)| {
            // The figures are each peer's word, so no single one decides them.
            all.sort_by_key(|it: &&Announcement| (it.is_full, it.members, it.games));
            (id, all[(all.len() - 1) / 2])
        };
        ladders.into_iter().map(middle).collect()
    }
}

impl Announcement {
    pub(crate) fn view(&self, id: EventId) -> LadderView {
        let charter = &self.charter.body;
        LadderView {
            id,
            title: charter.title.clone(),
            founder: (charter.founder, charter.founder_name.clone()),
            admits_bots: charter.admits_bots,
            membership: Membership::None,
            is_kept: false,
            members: self.members as usize,
            games: self.games as usize,
            rows: Vec::new(),
            recent: Vec::new(),
            excluded: Vec::new(),
            names: BTreeMap::new(),
            changes: Vec::new(),
            fetching: None,
            is_inviting: false,
        }
    }
}
