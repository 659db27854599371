//! Links between the guests of one host, who share a thread. Thirty of them make 435 pairs, and as
//! many real connections would swamp it.

use std::{
    cell::RefCell,
    collections::{BTreeMap, BTreeSet},
    rc::Rc,
    time::Duration,
};

use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use wuzi_protocol::{Path, PlayerKey, Time};

use super::NetEvent;

/// How long a link stays down once either end has dropped it.
const PAUSE: Duration = Duration::from_secs(5);

/// All the siblings on one thread.
#[derive(Clone, Default)]
pub(crate) struct Family(Rc<RefCell<State>>);

#[derive(Default)]
struct State {
    inboxes: BTreeMap<PlayerKey, UnboundedSender<NetEvent>>,
    /// Each pair has its lower key first.
    linked: BTreeSet<[PlayerKey; 2]>,
    paused_until: BTreeMap<[PlayerKey; 2], Time>,
}

impl State {
    fn tell(&self, to: PlayerKey, event: NetEvent) {
        if let Some(inbox) = self.inboxes.get(&to) {
            let _ = inbox.send(event);
        }
    }

    fn tell_both(&self, [one, other]: [PlayerKey; 2], event: impl Fn(PlayerKey) -> NetEvent) {
        self.tell(one, event(other));
        self.tell(other, event(one));
    }
}

/// One player's place in a family, which it leaves when dropped.
pub(super) struct Sibling {
    key: PlayerKey,
    family: Family,
    inbox: UnboundedReceiver<NetEvent>,
}

impl Sibling {
    pub(super) fn join(family: &Family, key: PlayerKey, now: Time) -> Self {
        let (sender, inbox) = unbounded_channel();
        family.0.borrow_mut().inboxes.insert(key, sender);
        let sibling = Self { key, family: family.clone(), inbox };
        sibling.link(|_| true, now);
        sibling
    }

    pub(super) async fn next(&mut self) -> Option<NetEvent> {
        self.inbox.recv().await
    }

    pub(super) fn all(&self) -> BTreeSet<PlayerKey> {
        self.family.0.borrow().inboxes.keys().copied().filter(|&key| key != self.key).collect()
    }

    /// Links to each that is wanted, unless their link is paused.
    pub(super) fn link(&self, is_wanted: impl Fn(PlayerKey) -> bool, now: Time) {
        let (all, state) = (self.all(), &mut *self.family.0.borrow_mut());
        state.paused_until.retain(|_, until| *until > now);
        for pair in all.into_iter().filter(|&peer| is_wanted(peer)).map(|peer| self.with(peer)) {
            if !state.paused_until.contains_key(&pair) && state.linked.insert(pair) {
                state.tell_both(pair, |peer| NetEvent::Connected(peer, Path::Direct));
            }
        }
    }

    pub(super) fn is_linked_to(&self, peer: PlayerKey) -> bool {
        self.family.0.borrow().linked.contains(&self.with(peer))
    }

    /// `event` is given this player's key.
    pub(super) fn send(&self, peer: PlayerKey, event: impl FnOnce(PlayerKey) -> NetEvent) {
        self.family.0.borrow().tell(peer, event(self.key));
    }

    pub(super) fn unlink(&self, peer: PlayerKey, now: Time) {
        let (pair, state) = (self.with(peer), &mut *self.family.0.borrow_mut());
        if state.linked.remove(&pair) {
            state.paused_until.insert(pair, now + PAUSE);
            state.tell_both(pair, NetEvent::Disconnected);
        }
    }

    fn with(&self, peer: PlayerKey) -> [PlayerKey; 2] {
        [self.key.min(peer), self.key.max(peer)]
    }
}

impl Drop for Sibling {
    fn drop(&mut self) {
        self.all().into_iter().for_each(|peer| self.unlink(peer, Time::default()));
        self.family.0.borrow_mut().inboxes.remove(&self.key);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dropped_link_returns_after_a_pause_and_ends_with_its_player() {
        let (family, [ada, bo], start) =
            (Family::default(), [1, 2].map(|n| PlayerKey([n; 32])), Time(1));
        let (mut first, second) =
            (Sibling::join(&family, ada, start), Sibling::join(&family, bo, start));
        second.unlink(ada, start);
        first.link(|_| true, start + PAUSE / 2);
        first.link(|_| false, start + PAUSE);
        assert!(!first.is_linked_to(bo));
        first.link(|_| true, start + PAUSE);
        drop(second);
        let events = std::iter::from_fn(|| first.inbox.try_recv().ok());
        let is_up = events.map(|event| matches!(event, NetEvent::Connected(peer, _) if peer == bo));
        assert_eq!(Vec::from_iter(is_up), [true, false, true, false]);
        assert!(first.all().is_empty());
    }
}
