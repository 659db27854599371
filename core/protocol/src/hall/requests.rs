//! Asking for a game, and answering.

use std::{collections::BTreeSet, time::Duration};

use wuzi_rules::Seat;

use super::{Asking, Decline, Hall, Purpose, Request, Status, Visitor};
use crate::{
    Denied, Notice, PlayerKey, Role, Terms, Time,
    effect::Outbox,
    log::{Header, Origin, Player},
};

/// Further requests are declined as busy.
const MAX_PENDING_REQUESTS: usize = 8;
/// A seeker's app answers by itself, so this is ample.
const QUICK_MATCH_PATIENCE: Duration = Duration::from_secs(3);
const SHUN: Duration = Duration::from_secs(10);

impl Visitor {
    fn request(&self) -> Option<&Request> {
        self.standing.as_ref()?.request.as_ref()
    }

    fn open_request(&self) -> Option<&Request> {
        let request = self.request()?;
        self.answered.is_none_or(|(nonce, _)| nonce != request.nonce).then_some(request)
    }

    fn status(&self) -> Option<&Status> {
        self.presence().map(|presence| &presence.status)
    }

    fn answer(&mut self, refusal: Option<Decline>) {
        if let Some(request) = self.open_request() {
            self.answered = Some((request.nonce, refusal));
        }
    }
}

impl Purpose {
    fn origin(self) -> Origin {
        match self {
            Self::Rematch(game) => Origin::Follows(game),
            Self::Challenge | Self::JoinRoom | Self::QuickMatch => Origin::Hall,
        }
    }
}

impl Hall {
    pub(crate) fn ask(
        &mut self,
        peer: PlayerKey,
        terms: Terms,
        seat: Seat,
        purpose: Purpose,
        now: Time,
    ) -> Result<(), Denied> {
        let visitor = self.visitors.get(&peer).filter(|visitor| visitor.status().is_some());
        visitor.ok_or(Denied::Gone)?.my_cool_down.check(now)?;
        self.intend(Status::Free)?;
        self.hold_out(peer, terms, Some(seat), purpose, now);
        Ok(())
    }

    pub(crate) fn ask_to_join(&mut self, host: PlayerKey, now: Time) -> Result<(), Denied> {
        match self.visitors.get(&host).and_then(Visitor::status) {
            Some(&Status::Hosting { terms, host_seat, .. }) => {
                self.ask(host, terms, host_seat.other(), Purpose::JoinRoom, now)
            }
            _ => Err(Denied::Gone),
        }
    }

    /// The request that the player made, as opposed to one made for them by a quick match.
    pub(crate) fn asking(&self) -> Option<(PlayerKey, &Request)> {
        let asking = self.asking.as_ref().filter(|a| a.request.purpose != Purpose::QuickMatch)?;
        Some((asking.peer, &asking.request))
    }

    /// The requests that await the player's answer.
    pub(crate) fn pending(&self) -> impl Iterator<Item = (PlayerKey, &Request)> {
        self.open_requests().filter(|(peer, request)| {
            request.purpose != Purpose::QuickMatch && !self.crosses(*peer) && !self.is_playing()
        })
    }

    pub(crate) fn accept(&mut self, peer: PlayerKey, now: Time) -> Result<Header, Denied> {
        if self.is_playing() {
            return Err(Denied::Busy);
        }
        let is_pending = self.pending().any(|(asker, _)| asker == peer);
        is_pending.then(|| self.draw_up_header(peer, now)).flatten().ok_or(Denied::Gone)
    }

    pub(crate) fn decline(&mut self, peer: PlayerKey, now: Time) {
        if let Some(visitor) = self.visitors.get_mut(&peer).filter(|v| v.open_request().is_some()) {
            visitor.answer(Some(Decline::No));
            visitor.their_cool_down.begin(now);
        }
    }

    /// Whether this header, signed by `peer`, is exactly what the standing request asked for.
    pub(crate) fn asked_for(&self, peer: PlayerKey, header: &Header) -> bool {
        let (Some(asking), Some(seat)) = (&self.asking, header.seat_of(self.key)) else {
            return false;
        };
        let (request, own) = (&asking.request, &header.players[seat]);
        asking.peer == peer
            && own.is_bot == (self.role == Role::Bot)
            && header.players[seat.other()].key == peer
            && (own.nonce, &own.name) == (request.nonce, &self.name)
            && (header.terms, &header.origin) == (request.terms, &request.purpose.origin())
            && request.asker_seat.is_none_or(|asked| asked == seat)
    }

    /// The peer never countersigned the header that answered their request.
    pub(crate) fn start_timed_out(&mut self, peer: PlayerKey, now: Time) {
        if let Some(visitor) = self.visitors.get_mut(&peer)
            && let Some((nonce, None)) = visitor.answered
            && visitor.request().is_some_and(|request| request.nonce == nonce)
        {
            visitor.answered = Some((nonce, Some(Decline::Gone)));
            visitor.shunned_until = Some(now + SHUN);
        }
    }

    pub(crate) fn deadline(&self) -> Option<Time> {
        let seeking = self.asking.as_ref().filter(|_| self.is_seeking());
        let patience = seeking.map(|asking| asking.since + QUICK_MATCH_PATIENCE);
        self.visitors.values().filter_map(|visitor| visitor.shunned_until).chain(patience).min()
    }

    /// Answers what needs no decision from the player. A header that comes back must be signed.
    pub(crate) fn advance(&mut self, blocked: &BTreeSet<PlayerKey>, now: Time) -> Option<Header> {
        self.turn_away_unwanted(blocked, now);
        if self.is_playing() {
            self.asking = None;
            return None;
        }
        let agreed = self.open_requests().filter(|&(peer, request)| match request.purpose {
            Purpose::QuickMatch => self.intent == Status::Seeking(request.terms),
            // Both would otherwise accept, and each be tied to a different header.
            _ => self.crosses(peer) && self.key < peer,
        });
        let longest_waiting = agreed.min_by_key(|(peer, _)| self.visitors[peer].seeking_since);
        match longest_waiting {
            Some((peer, _)) => self.draw_up_header(peer, now),
            None => {
                self.look_for_seeker(now);
                None
            }
        }
    }

    pub(super) fn end_request_to(&mut self, peer: PlayerKey, reason: Decline, out: &mut Outbox) {
        let Some(asking) = self.asking.take_if(|asking| asking.peer == peer) else { return };
        let Some(visitor) = self.visitors.get_mut(&peer) else { return };
        if asking.request.purpose == Purpose::QuickMatch {
            visitor.shunned_until = Some(asking.since + QUICK_MATCH_PATIENCE);
        } else if let Some(presence) = visitor.presence() {
            out.notify(Notice::RequestDeclined { by: presence.name.clone(), reason });
        }
    }

    fn open_requests(&self) -> impl Iterator<Item = (PlayerKey, &Request)> {
        self.visitors.iter().filter_map(|(peer, visitor)| Some((*peer, visitor.open_request()?)))
    }

    fn crosses(&self, peer: PlayerKey) -> bool {
        self.asking().is_some_and(|(asked, _)| asked == peer)
    }

    fn hold_out(
        &mut self,
        peer: PlayerKey,
        terms: Terms,
        asker_seat: Option<Seat>,
        purpose: Purpose,
        now: Time,
    ) {
        let request = Request { nonce: self.nonces.draw(), terms, asker_seat, purpose };
        self.asking = Some(Asking { peer, request, since: now });
    }

    fn turn_away_unwanted(&mut self, blocked: &BTreeSet<PlayerKey>, now: Time) {
        let is_playing = self.is_playing();
        let crossing = self.asking().map(|(peer, _)| peer);
        let mut pending = 0;
        for (&peer, visitor) in &mut self.visitors {
            visitor.shunned_until.take_if(|until| *until <= now);
            let Some(request) = visitor.open_request() else { continue };
            let fits_room = matches!(self.intent, Status::Hosting { terms, host_seat, .. }
                if terms == request.terms && request.asker_seat == Some(host_seat.other()));
            let refusal = match request.purpose {
                _ if !request.terms.is_valid() || blocked.contains(&peer) => Decline::No,
                Purpose::QuickMatch if visitor.shunned_until.is_some() => Decline::Busy,
                // The asker learns enough from this player's status.
                Purpose::QuickMatch => continue,
                // A rematch can overtake the entry that ends the game before it.
                Purpose::Rematch(game) if self.current_game == Some(game) => continue,
                _ if is_playing => Decline::Busy,
                _ if crossing == Some(peer) => continue,
                Purpose::JoinRoom if !fits_room => Decline::Gone,
                _ if visitor.their_cool_down.is_flouted(now) => Decline::TooSoon,
                _ if pending == MAX_PENDING_REQUESTS => Decline::Busy,
                _ => {
                    pending += 1;
                    continue;
                }
            };
            visitor.answer(Some(refusal));
        }
    }

    /// Seekers ask only those with a lower key, so the highest is never interrupted by being asked,
    /// and every round pairs at least two.
    fn look_for_seeker(&mut self, now: Time) {
        let Status::Seeking(terms) = self.intent else { return };
        if let Some(asking) = self.asking.take_if(|a| now >= a.since + QUICK_MATCH_PATIENCE)
            && let Some(visitor) = self.visitors.get_mut(&asking.peer)
        {
            visitor.shunned_until = Some(now + QUICK_MATCH_PATIENCE);
        }
        let suits = |visitor: &Visitor| {
            visitor.status() == Some(&Status::Seeking(terms)) && visitor.shunned_until.is_none()
        };
        if self.asking.as_ref().and_then(|a| self.visitors.get(&a.peer)).is_some_and(suits) {
            return;
        }
        self.asking = None;
        let candidates = self.visitors.range(..self.key).filter(|(_, visitor)| suits(visitor));
        if let Some((&peer, _)) = candidates.min_by_key(|(_, visitor)| visitor.seeking_since) {
            self.hold_out(peer, terms, None, Purpose::QuickMatch, now);
        }
    }

    fn draw_up_header(&mut self, peer: PlayerKey, now: Time) -> Option<Header> {
        let visitor = self.visitors.get_mut(&peer)?;
        let request = visitor.open_request()?.clone();
        let (name, is_bot) = visitor.presence().map(|them| (them.name.clone(), them.is_bot))?;
        let waited_longer = visitor.seeking_since < self.seeking_since;
        visitor.answer(None);
        visitor.their_cool_down = Default::default();
        self.asking = None;
        let mut players = [
            Player { key: peer, name, is_bot, nonce: request.nonce },
            Player {
                key: self.key,
                name: self.name.clone(),
                is_bot: self.role == Role::Bot,
                nonce: self.nonces.draw(),
            },
        ];
        if !request.asker_seat.map_or(waited_longer, |seat| seat == Seat::First) {
            players.reverse();
        }
        let origin = request.purpose.origin();
        Some(Header { terms: request.terms, players, date: now.0 / 1000, origin })
    }
}
