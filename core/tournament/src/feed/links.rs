//! Telling each peer what concerns them, at a pace that they can read.

use std::{
    collections::{BTreeMap, BTreeSet, VecDeque},
    time::Duration,
};

use wuzi_protocol::{EventId, PlayerKey, Time};

use super::{
    message::{Batch, Bulletin, MAX_BULLETINS, Message, fill},
    outlet::Outlet,
    room::Room,
};
use crate::signed::Record;

/// News comes from whoever made it. That the rest hold it too can wait, and be said once for much.
const HOLDING_DELAY: Duration = Duration::from_millis(1500);
/// A status is repeated, in case it was lost.
const HEARTBEAT: Duration = Duration::from_secs(10);
/// More often to a director, whose no-show clock runs only while the room is heard.
const HEARTBEAT_TO_DIRECTOR: Duration = Duration::from_secs(2);

/// What is said of one tournament.
#[derive(PartialEq)]
pub(super) struct Notice {
    pub(super) bulletin: Bulletin,
    pub(super) is_closed: bool,
    /// The director, while they keep a no-show clock.
    pub(super) timekeeper: Option<PlayerKey>,
}

#[derive(Default)]
pub(super) struct Links {
    outlets: BTreeMap<PlayerKey, Outlet>,
    /// Linked peers whose frames came before they appeared in the hall.
    unheard: BTreeSet<PlayerKey>,
    notices: BTreeMap<EventId, Notice>,
    frames: VecDeque<(PlayerKey, Vec<u8>)>,
}

impl Links {
    pub(super) fn open(&mut self, peer: PlayerKey, now: Time) {
        let outlet = self.outlets.entry(peer).or_default();
        outlet.wants_their_status |= self.unheard.remove(&peer);
        outlet.owe_status(now);
    }

    pub(super) fn close(&mut self, peer: PlayerKey) {
        self.outlets.remove(&peer);
        self.unheard.remove(&peer);
    }

    /// Nothing for a peer who is not in the hall. They are asked to speak again if they appear.
    pub(super) fn listen_to(&mut self, peer: PlayerKey) -> Option<&mut Outlet> {
        if !self.outlets.contains_key(&peer) {
            self.unheard.insert(peer);
        }
        self.outlets.get_mut(&peer)
    }

    pub(super) fn tell(&mut self, peer: PlayerKey, message: &Message) {
        self.outlets.get_mut(&peer).into_iter().for_each(|outlet| outlet.tell(message));
    }

    /// Sends records to all who follow that tournament.
    pub(super) fn announce(&mut self, event: EventId, news: Vec<Record>, room: &Room) {
        let mut news = news.into_iter();
        while let records @ [_, ..] = &fill(&mut news)[..] {
            let frame =
                Message::Records { event, batch: Batch::News, records: records.into() }.to_frame();
            for (peer, _) in room.bulletins(event) {
                self.outlets.get_mut(&peer).into_iter().for_each(|it| it.send(frame.clone()));
            }
        }
    }

    /// Takes what is now to be said of a tournament, if anything.
    pub(super) fn publish(&mut self, event: EventId, new: Option<Notice>, room: &Room, now: Time) {
        let old = self.notices.get(&event);
        if old == new.as_ref() {
            return;
        }
        let is_urgent = old.zip(new.as_ref()).is_none_or(|(old, new)| {
            old.bulletin.stance != new.bulletin.stance
                || (old.bulletin.is_offered, old.is_closed, old.timekeeper)
                    != (new.bulletin.is_offered, new.is_closed, new.timekeeper)
        });
        let by = if is_urgent { now } else { now + HOLDING_DELAY };
        for (&peer, outlet) in &mut self.outlets {
            if old.into_iter().chain(&new).any(|notice| concerns(&notice.bulletin, peer, room)) {
                outlet.owe_status(by);
            }
        }
        match new {
            Some(notice) => self.notices.insert(event, notice),
            None => self.notices.remove(&event),
        };
    }

    pub(super) fn deadline(&self) -> Option<Time> {
        self.outlets.values().filter_map(Outlet::deadline).min()
    }

    pub(super) fn flush(&mut self, room: &Room, now: Time) {
        for (&peer, outlet) in &mut self.outlets {
            if outlet.take_status_due(now) {
                let told = self.notices.values().filter(|it| concerns(&it.bulletin, peer, room));
                let mut told: Vec<_> = told.collect();
                told.sort_by_key(|notice| (notice.is_closed, !notice.bulletin.is_offered));
                told.truncate(MAX_BULLETINS);
                let wants_yours = std::mem::take(&mut outlet.wants_their_status);
                let had_spoken = std::mem::replace(&mut outlet.has_spoken, !told.is_empty());
                if outlet.has_spoken {
                    let keeps_time = told.iter().any(|notice| notice.timekeeper == Some(peer));
                    outlet.owe_status(
                        now + if keeps_time { HEARTBEAT_TO_DIRECTOR } else { HEARTBEAT },
                    );
                }
                if wants_yours || had_spoken || outlet.has_spoken {
                    let bulletins =
                        told.into_iter().map(|notice| notice.bulletin.clone()).collect();
                    outlet.tell(&Message::Status { sent_at: now, wants_yours, bulletins });
                }
            }
            self.frames.extend(outlet.next_frame(now).map(|frame| (peer, frame)));
        }
    }

    pub(super) fn next_frame(&mut self) -> Option<(PlayerKey, Vec<u8>)> {
        self.frames.pop_front()
    }
}

/// One that is not offered is spoken of only to those who offer it themselves.
fn concerns(bulletin: &Bulletin, peer: PlayerKey, room: &Room) -> bool {
    bulletin.is_offered || room.bulletin(peer, bulletin.event).is_some_and(|it| it.is_offered)
}
