//! A stored log may be an old copy, and to write on one is to fork. So a game that comes from the
//! disk waits to learn what the opponent holds.

use std::time::Duration;

use wuzi_rules::{Move, Seat};

use crate::{
    GameId, Hash, Signable, Time,
    log::{Item, Log},
};

/// A game that was taken up after a launch, and in which nothing is written yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CatchingUp {
    /// How much of the player's own turn has gone. The wait adds nothing to it.
    pub spent: Duration,
    /// When the player may move without having heard. A game with a server waits for that instead.
    pub until: Option<Time>,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Freshness {
    /// No entry is written, and the player's clock stands still.
    Waiting {
        since: Time,
        /// A move that was asked for meanwhile, and the entry that it is to follow.
        held: Option<(Hash, Move)>,
    },
    /// The opponent stayed away, and only who has moved can claim. What is written is not sent.
    Unconfirmed,
    Current,
}

/// The entries that a seat wrote last, and that the opponent may therefore never have seen.
pub(super) struct Tail {
    game: GameId,
    /// Each entry's hash, after the hash of what it follows.
    links: Vec<(Hash, Hash)>,
}

impl Tail {
    pub(super) fn of(log: &Log, seat: Seat) -> Self {
        let own = log.line().into_iter().rev().take_while(|(writer, _)| *writer == seat);
        let links = own.map(|(_, entry)| (entry.after, entry.hash(log.id())));
        Self { game: log.id(), links: links.filter(|_| !log.is_forked()).collect() }
    }

    /// The log's items, less these entries and the statements that rest on them.
    pub(super) fn cut_from(&self, log: &Log) -> Vec<Item> {
        let is_kept = |item: &&Item| match item {
            Item::Entry(entry) => self.links.iter().all(|(after, _)| *after != entry.body.after),
            Item::Statement(said) => self.links.iter().all(|(_, hash)| *hash != said.body.after),
            Item::Header { .. } | Item::Ruling(_) => true,
        };
        log.items().iter().filter(is_kept).cloned().collect()
    }

    /// Whether this stands in the place of one of these entries. Its signature is not checked.
    pub(super) fn is_rivalled_by(&self, item: &Item) -> bool {
        let Item::Entry(entry) = item else { return false };
        let mut same_place = self.links.iter().filter(|(after, _)| *after == entry.body.after);
        same_place.any(|(_, hash)| *hash != entry.body.hash(self.game))
    }
}
