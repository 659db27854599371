//! Telling each peer what concerns them, at a pace that they can read.

use std::{
    collections::{BTreeMap, BTreeSet, VecDeque},
    time::Duration,
};

use wuzi_protocol::{EventId, PlayerKey, Time};

use super::{
    message::{Batch, Bulletin, MAX_BULLETINS, Message, fill},
    outlet::Outlet,
    peers::Peers,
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
pub(super) struct Telling {
    pub(super) bulletin: Bulletin,
    /// Nothing, if it is anyone who is present.
    pub(super) audience: Option<Vec<PlayerKey>>,
    pub(super) is_closed: bool,
    /// The director, while they keep a no-show clock.
    pub(super) timekeeper: Option<PlayerKey>,
}

impl Telling {
    fn may_reach(&self, peer: PlayerKey) -> bool {
        self.audience.as_ref().is_none_or(|audience| audience.contains(&peer))
    }

    /// One that is not offered is spoken of only to those who offer it themselves.
    fn concerns(&self, peer: PlayerKey, peers: &Peers) -> bool {
        let theirs = peers.bulletin(peer, self.bulletin.event);
        self.may_reach(peer) && (self.bulletin.is_offered || theirs.is_some_and(|it| it.is_offered))
    }
}

#[derive(Default)]
pub(super) struct Links {
    outlets: BTreeMap<PlayerKey, Outlet>,
    /// Linked peers whose frames came before they appeared in the hall.
    unheard: BTreeSet<PlayerKey>,
    tellings: BTreeMap<EventId, Telling>,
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

    pub(super) fn may_tell(&self, peer: PlayerKey, event: EventId) -> bool {
        self.tellings.get(&event).is_some_and(|telling| telling.may_reach(peer))
    }

    /// Sends records to all who follow that tournament.
    pub(super) fn announce(&mut self, event: EventId, news: Vec<Record>, peers: &Peers) {
        let followers =
            peers.bulletins(event).map(|(peer, _)| peer).take_while(|_| !news.is_empty());
        let followers: Vec<_> = followers.filter(|&peer| self.may_tell(peer, event)).collect();
        let mut news = news.into_iter();
        while let records @ [_, ..] = &fill(&mut news)[..] {
            let frame =
                Message::Records { event, batch: Batch::News, records: records.into() }.to_frame();
            for &peer in &followers {
                self.outlets.get_mut(&peer).into_iter().for_each(|it| it.send(frame.clone()));
            }
        }
    }

    /// Takes what is now to be said of a tournament, if anything.
    pub(super) fn publish(
        &mut self,
        event: EventId,
        new: Option<Telling>,
        peers: &Peers,
        now: Time,
    ) {
        let old = self.tellings.get(&event);
        if old == new.as_ref() {
            return;
        }
        let is_urgent = old.zip(new.as_ref()).is_none_or(|(old, new)| {
            old.bulletin.stance != new.bulletin.stance
                || old.audience != new.audience
                || (old.bulletin.is_offered, old.is_closed, old.timekeeper)
                    != (new.bulletin.is_offered, new.is_closed, new.timekeeper)
        });
        let by = if is_urgent { now } else { now + HOLDING_DELAY };
        for (&peer, outlet) in &mut self.outlets {
            if old.into_iter().chain(&new).any(|telling| telling.concerns(peer, peers)) {
                outlet.owe_status(by);
            }
        }
        match new {
            Some(telling) => self.tellings.insert(event, telling),
            None => self.tellings.remove(&event),
        };
    }

    pub(super) fn deadline(&self) -> Option<Time> {
        self.outlets.values().filter_map(Outlet::deadline).min()
    }

    pub(super) fn flush(&mut self, peers: &Peers, now: Time) {
        for (&peer, outlet) in &mut self.outlets {
            if outlet.take_status_due(now) {
                let told = self.tellings.values().filter(|it| it.concerns(peer, peers));
                let mut told: Vec<_> = told.collect();
                told.sort_by_key(|telling| (telling.is_closed, !telling.bulletin.is_offered));
                told.truncate(MAX_BULLETINS);
                let wants_yours = std::mem::take(&mut outlet.wants_their_status);
                let had_spoken = std::mem::replace(&mut outlet.has_spoken, !told.is_empty());
                if outlet.has_spoken {
                    let keeps_time = told.iter().any(|telling| telling.timekeeper == Some(peer));
                    outlet.owe_status(
                        now + if keeps_time { HEARTBEAT_TO_DIRECTOR } else { HEARTBEAT },
                    );
                }
                if wants_yours || had_spoken || outlet.has_spoken {
                    let bulletins =
                        told.into_iter().map(|telling| telling.bulletin.clone()).collect();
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
