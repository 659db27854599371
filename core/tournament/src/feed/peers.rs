//! Who is in the hall, and what each last said.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use wuzi_protocol::{EventId, PlayerKey, Time};

use super::message::{Bulletin, MAX_BULLETINS, MAX_LISTED, Stance};

/// What a peer said is dropped when three heartbeats have not repeated it.
const SAYING_LASTS: Duration = Duration::from_secs(35);
/// A countdown that a heartbeat moves by less than this has only been delayed on its way.
const JITTER: Duration = Duration::from_millis(700);
/// A link that was cut takes much longer than this to be given up.
const FRESH_FOR: Duration = Duration::from_secs(5);

#[derive(Default)]
struct Peer {
    is_playing: bool,
    /// Their last status: when it was sent by their clock, and when it came by this one.
    heard: Option<(Time, Time)>,
    bulletins: BTreeMap<EventId, Bulletin>,
}

/// How a status differs from the one before.
#[derive(Default)]
pub(crate) struct Change {
    /// Tournaments of which it says something new.
    pub(crate) events: BTreeSet<EventId>,
    /// Whether it offers one that it did not, and so awaits an answer.
    pub(crate) offers_more: bool,
}

#[derive(Default)]
pub(crate) struct Peers(BTreeMap<PlayerKey, Peer>);

impl Peers {
    pub(crate) fn keys(&self) -> impl Iterator<Item = PlayerKey> {
        self.0.keys().copied()
    }

    pub(crate) fn has(&self, peer: PlayerKey) -> bool {
        self.0.contains_key(&peer)
    }

    pub(crate) fn see(&mut self, peer: PlayerKey, is_playing: bool) {
        self.0.entry(peer).or_default().is_playing = is_playing;
    }

    pub(crate) fn remove(&mut self, peer: PlayerKey) {
        self.0.remove(&peer);
    }

    /// The app at the other end may be a new one, with another clock.
    pub(crate) fn renew(&mut self, peer: PlayerKey) {
        let heard = self.0.get_mut(&peer).and_then(|peer| peer.heard.as_mut());
        heard.into_iter().for_each(|(sent_at, _)| *sent_at = Time::default());
    }

    pub(crate) fn bulletin(&self, peer: PlayerKey, event: EventId) -> Option<&Bulletin> {
        self.0.get(&peer)?.bulletins.get(&event)
    }

    pub(crate) fn bulletins(&self, event: EventId) -> impl Iterator<Item = (PlayerKey, &Bulletin)> {
        self.0.iter().filter_map(move |(key, peer)| Some((*key, peer.bulletins.get(&event)?)))
    }

    pub(crate) fn offered(&self) -> BTreeSet<EventId> {
        let all = self.0.values().flat_map(|peer| peer.bulletins.values());
        all.filter(|bulletin| bulletin.is_offered).map(|bulletin| bulletin.event).collect()
    }

    pub(crate) fn hear(
        &mut self,
        key: PlayerKey,
        sent_at: Time,
        bulletins: Vec<Bulletin>,
        now: Time,
    ) -> Change {
        let mut change = Change::default();
        let Some(peer) = self.0.get_mut(&key) else { return change };
        if peer.heard.is_some_and(|(last, _)| sent_at < last) {
            return change;
        }
        peer.heard = Some((sent_at, now));
        let mut before = std::mem::take(&mut peer.bulletins);
        for mut bulletin in bulletins.into_iter().take(MAX_BULLETINS) {
            let (event, old) = (bulletin.event, before.remove(&bulletin.event));
            vet(&mut bulletin.stance, old.as_ref().map(|old| &old.stance), key, event);
            if let Some(countdown) = &mut bulletin.stance.countdown {
                let until = now + countdown.until.since(sent_at);
                let known = old.as_ref().and_then(|old| old.stance.countdown).map(|it| it.until);
                let is_near = |known: &Time| known.since(until).max(until.since(*known)) < JITTER;
                countdown.until = known.filter(is_near).unwrap_or(until);
            }
            change.offers_more |=
                bulletin.is_offered && !old.as_ref().is_some_and(|it| it.is_offered);
            change.events.extend((old.as_ref() != Some(&bulletin)).then_some(event));
            peer.bulletins.insert(event, bulletin);
        }
        change.events.extend(before.into_keys());
        change
    }

    /// Says whether anything was dropped.
    pub(crate) fn drop_old_sayings(&mut self, now: Time) -> bool {
        let mut has_dropped = false;
        for peer in self.0.values_mut() {
            if peer.heard.take_if(|(_, at)| *at + SAYING_LASTS <= now).is_some() {
                has_dropped |= !std::mem::take(&mut peer.bulletins).is_empty();
            }
        }
        has_dropped
    }
}

/// Cuts a stance down to its limits, and drops an application that is not its sender's own.
fn vet(stance: &mut Stance, old: Option<&Stance>, sender: PlayerKey, event: EventId) {
    stance.ready.truncate(MAX_LISTED);
    stance.reports.truncate(MAX_LISTED);
    stance.refused.truncate(MAX_LISTED);
    if old.is_none_or(|old| old.application != stance.application) {
        stance.application.take_if(|it| it.body.person.key != sender || !it.is_by(sender, event));
    }
}

/// Everyone's word on one tournament, this player's included.
#[derive(Clone, Copy)]
pub(crate) struct Attendance<'a> {
    pub(crate) peers: &'a Peers,
    pub(crate) event: EventId,
    pub(crate) own: Option<(PlayerKey, &'a Stance)>,
    pub(crate) is_busy: bool,
}

impl<'a> Attendance<'a> {
    pub(crate) fn is_own(&self, key: PlayerKey) -> bool {
        self.own.is_some_and(|(own, _)| own == key)
    }

    pub(crate) fn is_present(&self, key: PlayerKey) -> bool {
        self.is_own(key) || self.peers.has(key)
    }

    /// Whether they have been heard just now. Only a director hears often enough for this to tell.
    pub(crate) fn is_fresh(&self, key: PlayerKey, now: Time) -> bool {
        let heard = self.peers.0.get(&key).and_then(|peer| peer.heard);
        self.is_own(key) || heard.is_some_and(|(_, at)| now < at + FRESH_FOR)
    }

    /// Whether they are in any game, of this tournament or not.
    pub(crate) fn is_playing(&self, key: PlayerKey) -> bool {
        (self.is_own(key) && self.is_busy) || self.peers.0.get(&key).is_some_and(|it| it.is_playing)
    }

    pub(crate) fn stance(&self, key: PlayerKey) -> Option<&'a Stance> {
        let own = self.own.filter(|(own, _)| *own == key).map(|(_, stance)| stance);
        own.or_else(|| Some(&self.peers.bulletin(key, self.event)?.stance))
    }

    pub(crate) fn stances(&self) -> impl Iterator<Item = &'a Stance> {
        let others = self.peers.bulletins(self.event).map(|(_, bulletin)| &bulletin.stance);
        self.own.map(|(_, stance)| stance).into_iter().chain(others)
    }

    /// The other copies within reach.
    pub(crate) fn others(&self) -> impl Iterator<Item = (PlayerKey, &'a Bulletin)> {
        self.peers.bulletins(self.event)
    }
}
