//! The health of one link: heartbeats, and a budget that a flood uses up.

use std::time::Duration;

use crate::{Time, wire::Message};

/// How a link runs. The better compares greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Path {
    /// Through a server's relay.
    Relayed,
    /// From one machine to the other.
    Direct,
}

/// A link that is up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Link {
    /// How it runs.
    pub path: Path,
    /// Once a heartbeat has been answered.
    pub round_trip: Option<Duration>,
}

/// How often a link is tried, and how long it may stay silent.
#[derive(Clone, Copy)]
pub(super) enum Pace {
    Game,
    Hall,
}

impl Pace {
    pub(super) fn of(is_in_game: bool) -> Self {
        if is_in_game { Self::Game } else { Self::Hall }
    }
}

/// What a message takes from its sender's budget. One that adds to a log is free.
#[derive(Clone, Copy)]
pub(super) enum Cost {
    Free = 0,
    Plain = 1,
    /// It makes this side read a file or send a whole log.
    Heavy = 10,
    Rubbish = 300,
}

const BUDGET: u64 = 1000;
const MILLIS_PER_REFILL: u64 = 5;

#[derive(Debug)]
pub(super) struct LinkHealth {
    pub(super) link: Link,
    heard: Time,
    pinged: Time,
    /// The first ping since the peer was last heard. Counting from it, and not from `heard`, means
    /// that a peer is never blamed for a time when nobody asked, such as this machine's sleep.
    unanswered_since: Option<Time>,
    /// When the budget will be whole again.
    repaid_at: Time,
}

impl LinkHealth {
    pub(super) fn new(path: Path, now: Time) -> Self {
        let link = Link { path, round_trip: None };
        Self { link, heard: now, pinged: Time::default(), unanswered_since: None, repaid_at: now }
    }

    /// A new connection starts with a clean record, but not with a new budget.
    pub(super) fn renew(&mut self, path: Path) {
        self.link = Link { path, round_trip: None };
        self.pinged = Time::default();
        self.unanswered_since = None;
    }

    /// Notes a message, and says whether the peer is still within its budget.
    pub(super) fn hear(&mut self, cost: Cost, now: Time) -> bool {
        self.heard = now;
        self.unanswered_since = None;
        self.repaid_at = Time(self.repaid_at.max(now).0 + cost as u64 * MILLIS_PER_REFILL);
        self.repaid_at.0 - now.0 <= BUDGET * MILLIS_PER_REFILL
    }

    pub(super) fn pong(&mut self, token: u64, now: Time) {
        if token == self.pinged.0 {
            self.link.round_trip = Some(now.since(self.pinged));
        }
    }

    pub(super) fn is_silent(&self, pace: Pace, now: Time) -> bool {
        self.gives_up_at(pace).is_some_and(|at| at <= now)
    }

    pub(super) fn due_ping(&mut self, pace: Pace, now: Time) -> Option<Message> {
        (self.pings_at(pace) <= now).then(|| {
            self.pinged = now;
            self.unanswered_since.get_or_insert(now);
            Message::Ping(now.0)
        })
    }

    pub(super) fn deadline(&self, pace: Pace) -> Time {
        self.gives_up_at(pace).into_iter().fold(self.pings_at(pace), Time::min)
    }

    fn gives_up_at(&self, pace: Pace) -> Option<Time> {
        let patience = match pace {
            Pace::Game => Duration::from_secs(4),
            Pace::Hall => Duration::from_secs(6),
        };
        self.unanswered_since.map(|since| since + patience)
    }

    /// In the hall, one side's ping serves both; in a game each measures the round trip.
    fn pings_at(&self, pace: Pace) -> Time {
        match pace {
            Pace::Game => self.pinged + Duration::from_secs(1),
            Pace::Hall => self.pinged.max(self.heard) + Duration::from_secs(7),
        }
    }
}
