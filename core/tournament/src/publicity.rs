//! For how long a tournament is told of, and to whom.

use std::time::Duration;

use wuzi_protocol::{PlayerKey, Time};

use crate::{
    feed::peers::Peers,
    journal::{Entrant, State},
};

/// How long the hall is told of a tournament after it has closed.
const AFTERGLOW: Duration = Duration::from_secs(10 * 60);
/// Generous, since the date of the close is by the director's clock.
const RECENT: Duration = Duration::from_secs(60 * 60);

#[derive(Default)]
pub(crate) struct Publicity {
    /// Nothing until it closes.
    until: Option<Time>,
}

impl Publicity {
    /// One from a file is told of again only if it is open, or has just closed.
    pub(crate) fn of_stored(state: &State, now: Time) -> Self {
        let closed_at = Time(state.last_date.unwrap_or(0).saturating_mul(1000));
        let is_old = state.is_closed && now.since(closed_at).max(closed_at.since(now)) > RECENT;
        Self { until: is_old.then_some(now) }
    }

    /// A fork can open a tournament again.
    pub(crate) fn follow(&mut self, state: &State, now: Time) {
        self.until = state.is_closed.then(|| self.until.unwrap_or(now + AFTERGLOW));
    }

    pub(crate) fn is_on(&self, now: Time) -> bool {
        self.until.is_none_or(|until| now < until)
    }

    pub(crate) fn deadline(&self, now: Time) -> Option<Time> {
        self.until.filter(|&until| now < until)
    }
}

/// Those who may be told of it, unless that is everyone. A private one's games are for its
/// entrants, and a league is not carried into every hall that one of them visits.
pub(crate) fn audience(state: &State, peers: &Peers) -> Option<Vec<PlayerKey>> {
    let insiders = state.entrants.iter().map(Entrant::key);
    let insiders = insiders.chain([state.director.key, state.charter.director.key]);
    let is_abroad = || state.plan().is_league() && !insiders.clone().any(|key| peers.has(key));
    let is_closed_to_hall = state.has_started() && (state.plan().terms.private || is_abroad());
    is_closed_to_hall.then(|| insiders.collect())
}
