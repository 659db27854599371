//! The hall's games in progress, and showing this player's own to those who follow it.

use std::sync::Arc;

use wuzi_protocol::{Company, Feed, LiveFeed, LiveGame, PlayerKey, TableView, Time};

use super::{Effects, frames_of};
use crate::net::Topic;

pub(crate) struct Live(LiveFeed);

impl Live {
    pub(crate) fn new(key: PlayerKey) -> Self {
        Self(LiveFeed::new(key, rand::random()))
    }

    pub(crate) fn follow(&mut self, is_on: bool, now: Time) -> Effects {
        self.step(|feed| feed.follow(is_on, now))
    }

    pub(crate) fn linked(&mut self, peer: PlayerKey, now: Time) -> Effects {
        self.step(|feed| feed.connected(peer, now))
    }

    pub(crate) fn unlinked(&mut self, peer: PlayerKey, now: Time) {
        self.0.disconnected(peer, now);
    }

    pub(crate) fn hear(&mut self, peer: PlayerKey, frame: &[u8], now: Time) -> Effects {
        self.step(|feed| feed.receive(peer, frame, now))
    }

    pub(crate) fn deadline(&self) -> Option<Time> {
        self.0.deadline()
    }

    pub(crate) fn tick(&mut self, now: Time) -> Effects {
        let is_due = self.deadline().is_some_and(|at| at <= now);
        if is_due { self.step(|feed| feed.tick(now)) } else { Effects::new() }
    }

    pub(crate) fn observe(&mut self, company: Company, tables: &[TableView], now: Time) -> Effects {
        self.step(|feed| feed.see(company, tables, now))
    }

    pub(crate) fn view(&self) -> Arc<Vec<LiveGame>> {
        self.0.games().clone()
    }

    fn step(&mut self, step: impl FnOnce(&mut LiveFeed)) -> Effects {
        step(&mut self.0);
        frames_of(&mut self.0, Topic::Live)
    }
}
