//! The hall: who is here, and how two of them come to agree on a header.
//!
//! Challenges, rooms, quick matches and rematches share one handshake. The asker holds out a
//! request; whoever accepts signs a header and is then tied to it; the asker countersigns if the
//! request still stands. A player holds out one request at a time, so none gets two games.

mod presence;
mod requests;

use std::collections::BTreeMap;

pub use presence::{AnnouncedGame, Decline, Presence, Purpose, Request, Status};
use wuzi_rules::Seat;

use crate::{
    Denied, GameId, Name, Nonce, PlayerKey, Role, Terms, Time,
    cool_down::CoolDown,
    effect::Outbox,
    play::Context,
    time::{millis, span},
    wire::{HallState, Message, Stamp},
};

#[derive(Debug, Default)]
struct Visitor {
    standing: Option<HallState>,
    stamp: Option<Stamp>,
    seeking_since: Time,
    /// Their request that has been dealt with, and the refusal if that is what it got.
    answered: Option<(Nonce, Option<Decline>)>,
    /// What they were last told, or nothing if they must be told again.
    told: Option<HallState>,
    /// A seeker who does not answer is passed over for a while.
    shunned_until: Option<Time>,
    my_cool_down: CoolDown,
    their_cool_down: CoolDown,
}

impl Visitor {
    fn presence(&self) -> Option<&Presence> {
        self.standing.as_ref().map(|standing| &standing.presence)
    }
}

#[derive(Debug)]
struct Asking {
    peer: PlayerKey,
    request: Request,
    since: Time,
}

#[derive(Debug)]
pub(crate) struct Hall {
    key: PlayerKey,
    name: Name,
    role: Role,
    nonces: Nonce,
    visitors: BTreeMap<PlayerKey, Visitor>,
    /// What the player wants: to be free, to seek or to host.
    intent: Status,
    seeking_since: Time,
    /// Playing or watching, which others are told instead.
    engagement: Option<Status>,
    current_game: Option<GameId>,
    asking: Option<Asking>,
}

impl Hall {
    pub(crate) fn new(key: PlayerKey, name: Name, role: Role, nonces: Nonce) -> Self {
        Self {
            key,
            name,
            role,
            nonces,
            visitors: BTreeMap::new(),
            intent: Status::Free,
            seeking_since: Time::default(),
            engagement: None,
            current_game: None,
            asking: None,
        }
    }

    pub(crate) fn rename(&mut self, name: Name) {
        self.name = name;
    }

    pub(crate) fn status(&self) -> &Status {
        self.engagement.as_ref().unwrap_or(&self.intent)
    }

    pub(crate) fn seeking_since(&self) -> Time {
        self.seeking_since
    }

    pub(crate) fn engage(&mut self, engagement: Option<Status>, game: Option<GameId>) {
        self.current_game = game;
        self.engagement = engagement;
    }

    pub(crate) fn present(&self) -> impl Iterator<Item = (PlayerKey, &Presence)> {
        self.visitors.iter().filter_map(|(key, v)| Some((*key, v.presence()?)))
    }

    pub(crate) fn presence_of(&self, peer: PlayerKey) -> Option<&Presence> {
        self.visitors.get(&peer)?.presence()
    }

    pub(crate) fn connected(&mut self, peer: PlayerKey) {
        self.visitors.entry(peer).or_default().told = None;
    }

    pub(crate) fn disconnected(&mut self, peer: PlayerKey, out: &mut Outbox) {
        self.end_request_to(peer, Decline::Gone, out);
        self.visitors.remove(&peer);
    }

    pub(crate) fn hear(
        &mut self,
        peer: PlayerKey,
        stamp: Stamp,
        waited_ms: u32,
        standing: HallState,
        cx: &mut Context,
    ) {
        let Some(visitor) = self.visitors.get_mut(&peer) else { return };
        if !stamp.supersedes(&mut visitor.stamp) {
            return;
        }
        let own_nonce = self.asking.as_ref().map(|asking| asking.request.nonce);
        let refusal = standing.declined.filter(|(nonce, _)| Some(*nonce) == own_nonce);
        let refusal = refusal.map(|(_, reason)| reason);
        if let Some(reason) = refusal {
            self.end_request_to(peer, reason, cx.out);
        }
        if let Some(visitor) = self.visitors.get_mut(&peer) {
            visitor.seeking_since = cx.now.before(span(waited_ms));
            visitor.standing = Some(standing);
            if refusal == Some(Decline::No) {
                visitor.my_cool_down.begin(cx.now);
            }
        }
    }

    pub(crate) fn seek(&mut self, terms: Terms, now: Time) -> Result<(), Denied> {
        if self.intent != Status::Seeking(terms) {
            self.intend(Status::Seeking(terms))?;
            self.seeking_since = now;
        }
        Ok(())
    }

    pub(crate) fn open_room(&mut self, terms: Terms, host_seat: Seat) -> Result<(), Denied> {
        self.intend(Status::Hosting { room: self.free_room(), terms, host_seat })
    }

    /// Withdraws the request, the search or the room.
    pub(crate) fn withdraw(&mut self) {
        self.intent = Status::Free;
        self.asking = None;
    }

    /// Tells each visitor what has changed for them.
    pub(crate) fn announce(&mut self, cx: &mut Context) {
        if self.role == Role::Observer {
            return;
        }
        self.settle_room_number();
        let status = self.status().clone();
        let is_seeking = matches!(status, Status::Seeking(_));
        let waited_ms = if is_seeking { millis(cx.now.since(self.seeking_since)) } else { 0 };
        let presence = Presence { name: self.name.clone(), is_bot: self.role == Role::Bot, status };
        for (&peer, visitor) in &mut self.visitors {
            let standing = HallState {
                presence: presence.clone(),
                request: self.asking.as_ref().filter(|a| a.peer == peer).map(|a| a.request.clone()),
                declined: visitor.answered.and_then(|(nonce, refusal)| Some((nonce, refusal?))),
            };
            if visitor.told.as_ref() != Some(&standing) {
                visitor.told = Some(standing.clone());
                let (stamp, standing) = (cx.stamp.advance(), standing.into());
                cx.out.send(peer, Message::Standing { stamp, waited_ms, standing });
            }
        }
    }

    pub(crate) fn name(&self) -> &Name {
        &self.name
    }

    pub(crate) fn is_seeking(&self) -> bool {
        matches!(self.intent, Status::Seeking(_))
    }

    pub(crate) fn is_playing(&self) -> bool {
        self.current_game.is_some()
    }

    fn intend(&mut self, intent: Status) -> Result<(), Denied> {
        if self.is_playing() {
            return Err(Denied::Busy);
        }
        self.withdraw();
        self.intent = intent;
        Ok(())
    }

    fn rooms(&self) -> impl Iterator<Item = (PlayerKey, u16)> {
        self.present().filter_map(|(key, presence)| match presence.status {
            Status::Hosting { room, .. } => Some((key, room)),
            _ => None,
        })
    }

    fn free_room(&self) -> u16 {
        (1..u16::MAX).find(|&number| self.rooms().all(|(_, room)| room != number)).unwrap_or(0)
    }

    /// Of two rooms opened under one number, the host with the lower key keeps it.
    fn settle_room_number(&mut self) {
        if let Status::Hosting { room, terms, host_seat } = self.intent
            && self.rooms().any(|(host, taken)| taken == room && host < self.key)
        {
            self.intent = Status::Hosting { room: self.free_room(), terms, host_seat };
        }
    }
}
