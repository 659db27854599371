//! Showing this player's game to those who follow it.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use super::frame::{Frame, Snapshot};
use crate::{
    GameId, PlayerKey, TableView, Time,
    feed::{Company, Frames},
    time::millis,
    wire::Stamp,
};

/// Moves that come faster than this share a frame.
const SEND_EVERY: Duration = Duration::from_millis(500);

#[derive(Debug, Default)]
struct Follower {
    stamp: Option<Stamp>,
    wants: Option<GameId>,
    is_told: bool,
}

#[derive(Debug, Default)]
pub(super) struct OwnGame {
    /// A running game that is not private, and when its turn began if the clock runs.
    shown: Option<(Snapshot, Option<Time>)>,
    /// Every linked peer. Their wish may come before their presence does, so it is kept apart.
    linked: BTreeMap<PlayerKey, Follower>,
    present: BTreeSet<PlayerKey>,
    sends_at: Time,
}

impl OwnGame {
    pub(super) fn see<'a>(
        &mut self,
        company: Company,
        tables: impl IntoIterator<Item = &'a TableView>,
    ) {
        self.present = company.present().map(|(key, _)| *key).collect();
        let open =
            tables.into_iter().filter(|table| table.is_running && !table.header.terms.private);
        let played = open.filter_map(|table| Some((table, table.seat?))).last();
        let shown = played
            .map(|(table, seat)| (Snapshot::of(table, seat), table.clock.map(|clock| clock.since)));
        if shown != self.shown {
            self.shown = shown;
            self.linked.values_mut().for_each(|follower| follower.is_told = false);
        }
    }

    pub(super) fn connected(&mut self, peer: PlayerKey) {
        self.linked.entry(peer).or_default().is_told = false;
    }

    pub(super) fn disconnected(&mut self, peer: PlayerKey) {
        self.linked.remove(&peer);
    }

    pub(super) fn hear(&mut self, peer: PlayerKey, stamp: Stamp, game: Option<GameId>) {
        if let Some(follower) = self.linked.get_mut(&peer)
            && stamp.supersedes(&mut follower.stamp)
        {
            (follower.wants, follower.is_told) = (game, false);
        }
    }

    pub(super) fn deadline(&self) -> Option<Time> {
        self.untold().next().map(|_| self.sends_at)
    }

    pub(super) fn advance(&mut self, stamp: &mut Stamp, out: &mut Frames, now: Time) {
        let is_due = self.deadline().is_some_and(|at| at <= now);
        let Some((snapshot, since)) = self.shown.as_ref().filter(|_| is_due) else { return };
        let elapsed_ms = since.map_or(0, |since| millis(now.since(since)));
        let frame = Frame::Board { stamp: stamp.advance(), elapsed_ms, snapshot: snapshot.clone() };
        for peer in self.untold().collect::<Vec<_>>() {
            out.send(peer, &frame);
            self.linked.entry(peer).and_modify(|follower| follower.is_told = true);
        }
        self.sends_at = now + SEND_EVERY;
    }

    fn untold(&self) -> impl Iterator<Item = PlayerKey> {
        let game = self.shown.as_ref().map(|(snapshot, _)| snapshot.game);
        let untold = self.linked.iter().filter(move |(peer, follower)| {
            !follower.is_told
                && game.is_some()
                && follower.wants == game
                && self.present.contains(peer)
        });
        untold.map(|(peer, _)| *peer)
    }
}
