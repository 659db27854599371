//! The hall's games in progress, with their boards.
//!
//! The list comes from what players announce on `/wuzi`. A board is one player's word, unsigned and
//! unchecked, so it is only ever looked at: to watch a game is to get its log.

mod frame;
mod listings;
mod own_game;

use std::{sync::Arc, time::Duration};

use frame::Frame;
use listings::Listings;
use own_game::OwnGame;
use wuzi_rules::{Board, Colour, Point};

use crate::{
    GameId, Name, PlayerKey, TableView, Terms, Time,
    feed::{self, Company, Feed, Frames},
    wire::Stamp,
};

/// A game that others in the hall are playing.
#[derive(Clone, Debug, PartialEq)]
pub struct LiveGame {
    /// The game's id.
    pub id: GameId,
    /// Its terms, as announced.
    pub terms: Terms,
    /// Black first. Until a board has come, the order says nothing.
    pub players: [(PlayerKey, Name); 2],
    /// The player to name in [`Command::Watch`](crate::Command::Watch).
    pub host: PlayerKey,
    /// There is none unless the feed is followed, and a player's app has it.
    pub board: Option<LiveBoard>,
}

/// How a live game stands.
#[derive(Clone, Debug, PartialEq)]
pub struct LiveBoard {
    /// The stones.
    pub board: Board,
    /// How many stones and passes have been played.
    pub moves: usize,
    /// The last move, unless it was a pass.
    pub last: Option<Point>,
    /// The colour of the player to act, which in an opening need not be that of the next stone.
    pub to_move: Colour,
    /// Black's time and White's when the turn began, if there is a clock.
    pub left: Option<[Duration; 2]>,
    /// When the turn began, by this machine's clock.
    pub since: Time,
}

/// One player's side of the feed: it shows their own game to those who ask, and asks for others'.
#[derive(Debug)]
pub struct LiveFeed {
    own_game: OwnGame,
    listings: Listings,
    stamp: Stamp,
    out: Frames,
}

impl LiveFeed {
    /// The name of its libp2p protocol.
    pub const PROTOCOL: &str = "/wuzi/live/1";
    /// A longer frame ends its stream.
    pub const MAX_FRAME_BYTES: usize = 1024;

    /// `run` must differ each time the app starts.
    pub fn new(key: PlayerKey, run: u64) -> Self {
        Self {
            own_game: OwnGame::default(),
            listings: Listings::new(key),
            stamp: Stamp { run, count: 0 },
            out: Frames::default(),
        }
    }

    /// In the order that they were first seen. It is the same `Arc` until something in it changes.
    pub fn games(&self) -> &Arc<Vec<LiveGame>> {
        self.listings.games()
    }

    /// Starts or stops asking for boards. Games are listed either way.
    pub fn follow(&mut self, is_on: bool, now: Time) {
        self.listings.follow(is_on);
        self.tick(now);
    }

    /// Call this whenever the hall or this player's own games may have changed.
    pub fn see<'a>(
        &mut self,
        company: Company,
        tables: impl IntoIterator<Item = &'a TableView>,
        now: Time,
    ) {
        self.own_game.see(company, tables);
        self.listings.see(company);
        self.tick(now);
    }

    /// When [`LiveFeed::tick`] is next due.
    pub fn deadline(&self) -> Option<Time> {
        self.own_game.deadline().into_iter().chain(self.listings.deadline()).min()
    }

    /// Sends whatever is due.
    pub fn tick(&mut self, now: Time) {
        self.own_game.advance(&mut self.stamp, &mut self.out, now);
        self.listings.advance(&mut self.stamp, &mut self.out, now);
    }
}

impl Feed for LiveFeed {
    fn connected(&mut self, peer: PlayerKey, now: Time) {
        self.own_game.connected(peer);
        self.listings.connected(peer);
        self.tick(now);
    }

    fn disconnected(&mut self, peer: PlayerKey, _: Time) {
        self.own_game.disconnected(peer);
        self.listings.disconnected(peer);
    }

    fn receive(&mut self, peer: PlayerKey, frame: &[u8], now: Time) {
        match feed::decode(frame) {
            Some(Frame::Follow { stamp, game }) => self.own_game.hear(peer, stamp, game),
            Some(Frame::Board { stamp, elapsed_ms, snapshot }) => {
                self.listings.hear(
                    peer,
                    stamp,
                    &snapshot,
                    now.before(crate::time::span(elapsed_ms)),
                );
            }
            None => return,
        }
        self.tick(now);
    }

    fn next_frame(&mut self) -> Option<(PlayerKey, Vec<u8>)> {
        self.out.0.pop_front()
    }
}
