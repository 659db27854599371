//! One player's whole side of the protocol: the hall, their games, and the one they watch.

mod commands;
mod inbound;
mod link;
mod paired;
mod spectate;
mod tables;
mod transcripts;
mod view;

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

pub use commands::Command;
pub use link::{Link, Path};
use link::{LinkHealth, Pace};
pub use paired::{AwaitingRuling, ServerWord};
use spectate::{Gallery, Watch};
pub use view::{HallView, TableView};

use crate::{
    DropReason, Effect, GameId, Identity, Name, Nonce, PlayerKey, Time, TurnStart,
    chat::GameChat,
    effect::Outbox,
    hall::Hall,
    log::Log,
    play::{Match, Source},
    wire::{Message, Stamp},
};

/// How long a finished game waits for an opponent who has not confirmed holding it.
const SETTLE_PATIENCE: Duration = Duration::from_secs(3 * 24 * 60 * 60);

/// How a node appears to others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    /// Someone chooses the moves.
    #[default]
    Person,
    /// A program chooses them, and others are told so.
    Bot,
    /// Looks into the hall without appearing in it.
    Observer,
}

/// Who a node is.
pub struct Profile {
    /// The key that signs for it.
    pub identity: Identity,
    /// Its nickname.
    pub name: Name,
    /// How it appears.
    pub role: Role,
    /// Whether it starts in the hall, as opposed to invisible.
    pub in_hall: bool,
    /// Players whom it does not speak to, except to finish a game.
    pub blocked: BTreeSet<PlayerKey>,
}

/// A match and what goes on around it.
#[derive(Debug)]
struct Seated {
    game: Match,
    /// Until both have signed the header.
    gives_up_at: Option<Time>,
    /// Whether the player is still at this table, finished or not.
    is_open: bool,
    /// Whether the game was in progress when last looked at.
    was_running: bool,
    gallery: Gallery,
    chat: GameChat,
}

/// One player's side of the protocol. After each call, carry out its [effects](Node::next_effect).
pub struct Node {
    identity: Identity,
    key: PlayerKey,
    in_hall: bool,
    blocked: BTreeSet<PlayerKey>,
    links: BTreeMap<PlayerKey, LinkHealth>,
    hall: Hall,
    /// Oldest first.
    tables: Vec<Seated>,
    watch: Option<Watch>,
    stamp: Stamp,
    out: Outbox,
    now: Time,
    has_changed: bool,
}

/// Borrows the parts of a node that a state machine needs, leaving the machines themselves free.
macro_rules! context {
    ($node:ident) => {
        &mut $crate::play::Context {
            identity: &$node.identity,
            stamp: &mut $node.stamp,
            out: &mut $node.out,
            now: $node.now,
        }
    };
}
use context;

impl Node {
    /// `seed` must be unguessable, and new for each run.
    pub fn new(profile: Profile, mut seed: Nonce, now: Time) -> Self {
        let key = profile.identity.key();
        let run = seed.draw().0.first_chunk().map_or(0, |bytes| u64::from_le_bytes(*bytes));
        Self {
            identity: profile.identity,
            key,
            in_hall: profile.in_hall,
            blocked: profile.blocked,
            links: BTreeMap::new(),
            hall: Hall::new(key, profile.name, profile.role, seed),
            tables: Vec::new(),
            watch: None,
            stamp: Stamp { run, count: 0 },
            out: Outbox::default(),
            now,
            has_changed: true,
        }
    }

    /// Takes up a stored game that was not archived. One that is not this player's is ignored.
    ///
    /// The log may be an old copy, so a move is held back until the game has [caught
    /// up](Node::catching_up).
    pub fn restore(&mut self, log: Log, turn: Option<TurnStart>, now: Time) {
        self.now = now;
        let is_stale = Time(log.header().date.saturating_mul(1000)) + SETTLE_PATIENCE < now;
        if self.seat(log, Source::Disk(turn))
            && let Some(table) = self.tables.last_mut()
        {
            table.is_open = true;
            if is_stale {
                table.game.archive(context!(self));
            }
        }
        self.advance();
    }

    /// Answers [`Effect::Recall`] with the stored log, if there is one.
    pub fn recalled(&mut self, game: GameId, peer: PlayerKey, log: Option<Log>, now: Time) {
        self.now = now;
        let shared = log.filter(|log| log.id() == game && log.header().seat_of(peer).is_some());
        // Taking it up asks the peer for their log, and so for whatever prompted the recall.
        if !shared.is_some_and(|log| self.seat(log, Source::Disk(None)))
            && self.table(game).is_none()
        {
            self.out.send(peer, Message::Unknown(game));
        }
        self.advance();
    }

    /// A link has come up, or moved to another connection. Whatever was in flight may be lost.
    pub fn connected(&mut self, peer: PlayerKey, path: Path, now: Time) {
        self.now = now;
        if !self.welcomes(peer) {
            return self.drop_peer(peer, DropReason::Unwelcome);
        }
        self.links.entry(peer).or_insert(LinkHealth::new(path, now)).renew(path);
        for table in &mut self.tables {
            table.gallery.resend_to(peer);
            table.chat.resend_to(peer);
            if table.game.opponent() == peer {
                table.game.connected(context!(self));
            }
        }
        if let Some(watch) = &mut self.watch {
            watch.chat.resend_to(peer);
        }
        self.hall.connected(peer);
        self.advance();
    }

    /// A link has gone down.
    pub fn disconnected(&mut self, peer: PlayerKey, now: Time) {
        self.now = now;
        self.forget(peer);
        self.advance();
    }

    /// Call this at [`Node::deadline`].
    pub fn tick(&mut self, now: Time) {
        self.now = now;
        let is_game_due = self.game_deadline().is_some_and(|at| at <= now);
        let in_game = self.companions();
        let mut silent = Vec::new();
        for (&peer, health) in &mut self.links {
            let pace = Pace::of(in_game.contains(&peer));
            if health.is_silent(pace, now) {
                silent.push(peer);
            } else if let Some(ping) = health.due_ping(pace, now) {
                self.out.send(peer, ping);
            }
        }
        if is_game_due || !silent.is_empty() {
            silent.into_iter().for_each(|peer| self.drop_peer(peer, DropReason::Silent));
            self.advance();
        }
    }

    /// Sends at once whatever is being held back, before the app exits.
    pub fn flush(&mut self, now: Time) {
        for table in &mut self.tables {
            table.gallery.feed(&table.game, now, &mut self.out);
        }
    }

    /// When [`Node::tick`] is next due.
    pub fn deadline(&self) -> Option<Time> {
        let in_game = self.companions();
        let pace = |peer| Pace::of(in_game.contains(peer));
        let links = self.links.iter().map(|(peer, health)| health.deadline(pace(peer)));
        links.chain(self.game_deadline()).min()
    }

    /// The oldest effect that has yet to be carried out.
    pub fn next_effect(&mut self) -> Option<Effect> {
        self.out.0.pop_front()
    }

    /// Whether the views may differ since this was last asked.
    pub fn take_changed(&mut self) -> bool {
        std::mem::take(&mut self.has_changed)
    }

    /// The players of games in progress here, played or watched. Their links matter most.
    pub fn companions(&self) -> Vec<PlayerKey> {
        let live = self.tables.iter().filter(|table| table.game.occupies_seat());
        let watched = self.watch.iter().flat_map(|watch| watch.players);
        live.map(|table| table.game.opponent()).chain(watched).collect()
    }

    /// Outside the hall, only opponents whose game is unsettled or still on screen are spoken to.
    pub fn welcomes(&self, peer: PlayerKey) -> bool {
        let keeps_link = |table: &Seated| {
            table.game.opponent() == peer && (table.is_open || !table.game.is_settled())
        };
        peer != self.key
            && ((self.in_hall && !self.blocked.contains(&peer))
                || self.tables.iter().any(keeps_link))
    }

    /// The log of a game that is in memory, played or watched.
    pub fn log(&self, game: GameId) -> Option<&Log> {
        let watched = self.watch.as_ref().and_then(|watch| watch.log.as_ref());
        self.tables.iter().map(|table| table.game.log()).chain(watched).find(|log| log.id() == game)
    }

    fn table(&self, game: GameId) -> Option<usize> {
        self.tables.iter().position(|table| table.game.log().id() == game)
    }

    fn game_deadline(&self) -> Option<Time> {
        let of_table = |t: &Seated| [t.gives_up_at, t.game.deadline(), t.gallery.deadline()];
        self.tables.iter().flat_map(of_table).chain([self.hall.deadline()]).flatten().min()
    }

    fn drop_peer(&mut self, peer: PlayerKey, reason: DropReason) {
        self.forget(peer);
        self.out.push(Effect::Drop { peer, reason });
    }

    fn forget(&mut self, peer: PlayerKey) {
        self.links.remove(&peer);
        self.hall.disconnected(peer, &mut self.out);
        for table in self.tables.iter_mut().filter(|table| table.game.opponent() == peer) {
            table.game.disconnected(self.now);
        }
    }

    /// Brings every part up to date with the others, and says what has changed.
    fn advance(&mut self) {
        self.has_changed = true;
        self.advance_tables();
        let unwelcome: Vec<_> = self.links.keys().copied().filter(|&p| !self.welcomes(p)).collect();
        unwelcome.into_iter().for_each(|peer| self.drop_peer(peer, DropReason::Unwelcome));
        if let Some(header) = self.hall.advance(&self.blocked, self.now)
            && self.sign_up(header, None).is_ok()
        {
            self.engage();
            self.hall.advance(&self.blocked, self.now);
        }
        self.hall.announce(context!(self));
        self.serve_audiences();
    }
}
