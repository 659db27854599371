//! One player's whole side of the protocol: the hall, their games, and the one they watch.

mod chat;
mod commands;
mod inbound;
mod link;
mod paired;
mod spectate;
mod view;

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use chat::Chat;
pub use chat::ChatLine;
pub use commands::Command;
pub use link::{Link, Path};
use link::{LinkHealth, Pace};
pub use paired::AwaitingRuling;
use spectate::{Gallery, Watch};
pub use view::{HallView, TableView};

use crate::{
    DropReason, Effect, GameId, Identity, Name, Nonce, Notice, PlayerKey, Purpose, Status, Table,
    Time, TurnStart,
    effect::Outbox,
    hall::Hall,
    log::{Header, Invalid, Item, Log, Reason},
    play::Match,
    wire::{Message, Stamp},
};

/// How long a signed header waits for its countersignature.
const START_PATIENCE: Duration = Duration::from_secs(15);
/// The server calls off a match that does not start, so this matters only when it is down.
const PAIRED_START_PATIENCE: Duration = Duration::from_secs(45);
/// How long a finished game waits for an opponent who has not confirmed holding it.
const SETTLE_PATIENCE: Duration = Duration::from_secs(3 * 24 * 60 * 60);
/// Settled games stay in memory for late spectators and chat.
const MAX_SETTLED_KEPT: usize = 4;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    #[default]
    Person,
    Bot,
    /// Looks into the hall without appearing in it.
    Observer,
}

/// Who a node is.
pub struct Profile {
    pub identity: Identity,
    pub name: Name,
    pub role: Role,
    pub in_hall: bool,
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
    chat: Chat,
}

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
    pub fn restore(&mut self, log: Log, turn: Option<TurnStart>, now: Time) {
        self.now = now;
        let is_stale = Time(log.header().date.saturating_mul(1000)) + SETTLE_PATIENCE < now;
        if self.seat(log, turn)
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
        if shared.is_some_and(|log| self.seat(log, None)) {
            // Whatever prompted the recall was not taken in.
            self.out.send(peer, Message::Resend(game));
        } else if self.table(game).is_none() {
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

    pub fn deadline(&self) -> Option<Time> {
        let in_game = self.companions();
        let pace = |peer| Pace::of(in_game.contains(peer));
        let links = self.links.iter().map(|(peer, health)| health.deadline(pace(peer)));
        links.chain(self.game_deadline()).min()
    }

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

    fn seat(&mut self, log: Log, turn: Option<TurnStart>) -> bool {
        let seat = log.header().seat_of(self.key).filter(|&seat| log.is_signed_by(seat));
        let Some(seat) = seat.filter(|_| self.table(log.id()).is_none()) else { return false };
        let patience = if log.awaits_ruling() { PAIRED_START_PATIENCE } else { START_PATIENCE };
        let gives_up_at = (!log.has_started()).then_some(self.now + patience);
        let mut game = Match::new(log, seat, turn, context!(self));
        if self.links.contains_key(&game.opponent()) {
            game.heard();
            game.connected(context!(self));
        }
        let (gallery, chat) = Default::default();
        self.tables.push(Seated {
            game,
            gives_up_at,
            is_open: false,
            was_running: false,
            gallery,
            chat,
        });
        true
    }

    /// Signs a header, stores it with the opponent's signature if that came first, and sits down.
    fn sign_up(&mut self, header: Header, theirs: Option<&Item>) -> Result<(), Invalid> {
        let seat = header.seat_of(self.key).ok_or(Invalid::BadHeader)?;
        let mut log = Log::new(header.clone())?;
        let own = Item::Header { seat, header: self.identity.sign((), header).into() };
        for item in [&own].into_iter().chain(theirs) {
            log.insert(item)?;
        }
        let game = log.id();
        self.out
            .0
            .extend(log.items().iter().map(|item| Effect::Store { game, item: item.clone() }));
        self.seat(log, None);
        Ok(())
    }

    fn give_up_start(&mut self, index: usize) {
        let game = self.tables.remove(index).game;
        let opponent = game.log().header().players[game.seat().other()].name.clone();
        self.out.push(Effect::Discard(game.log().id()));
        if !self.hall.is_seeking() {
            self.out.notify(Notice::StartFailed { opponent });
        }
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

    fn advance_tables(&mut self) {
        let is_overdue = |table: &Seated, now| {
            table.gives_up_at.is_some_and(|at| at <= now) && !table.game.log().has_started()
        };
        while let Some(index) = self.tables.iter().position(|table| is_overdue(table, self.now)) {
            self.hall.start_timed_out(self.tables[index].game.opponent(), self.now);
            self.give_up_start(index);
        }
        let mut restarted = None;
        for table in &mut self.tables {
            if table.game.deadline().is_some_and(|at| at <= self.now) {
                table.game.advance(context!(self));
            }
            let log = table.game.log();
            let is_running = log.has_started() && table.game.occupies_seat();
            if log.has_started() {
                table.gives_up_at = None;
            }
            match (std::mem::replace(&mut table.was_running, is_running), is_running) {
                (false, true) => {
                    table.is_open = true;
                    self.hall.withdraw();
                    self.watch = None;
                }
                (true, false)
                    if log.outcome().is_some_and(|end| end.reason == Reason::Restarted) =>
                {
                    restarted = Some((
                        log.id(),
                        log.header().terms,
                        table.game.seat(),
                        table.game.opponent(),
                    ));
                }
                _ => {}
            }
        }
        self.prune_tables();
        self.engage();
        if let Some((game, terms, seat, opponent)) = restarted {
            // Both ask, and crossing requests make one game. If the opponent has gone, there is none.
            let _ = self.hall.ask(opponent, terms, seat, Purpose::Rematch(game), self.now);
        }
    }

    fn prune_tables(&mut self) {
        let settled = self.tables.iter().filter(|table| table.game.is_settled()).count();
        if settled > MAX_SETTLED_KEPT
            && let Some(index) = self.tables.iter().position(|table| table.game.is_settled())
        {
            let mut table = self.tables.remove(index);
            table.gallery.feed(&table.game, self.now, &mut self.out);
        }
    }

    /// Tells the hall what this player is doing.
    fn engage(&mut self) {
        let playing =
            self.tables.iter().map(|table| &table.game).rfind(|game| game.occupies_seat());
        let status = playing.map(|game| {
            let (log, header) = (game.log(), game.log().header());
            Status::Playing((log.has_started() && !header.terms.private).then(|| Table {
                game: log.id(),
                terms: header.terms,
                opponent: game.opponent(),
                opponent_name: header.players[game.seat().other()].name.clone(),
            }))
        });
        let watching = self.watch.as_ref().map(|watch| Status::Watching(watch.game));
        self.hall.engage(status.or(watching), playing.map(|game| game.log().id()));
    }

    fn spectators_of(hall: &Hall, game: GameId) -> impl Iterator<Item = PlayerKey> {
        let watching =
            hall.present().filter(move |(_, peer)| peer.status == Status::Watching(game));
        watching.map(|(key, _)| key)
    }

    fn serve_audiences(&mut self) {
        for table in &mut self.tables {
            let (log, opponent) = (table.game.log(), table.game.opponent());
            if log.has_started() && !log.header().terms.private {
                let wanting: Vec<_> = Self::spectators_of(&self.hall, log.id()).collect();
                table.gallery.admit(log.id(), &wanting, &mut self.out);
                table.gallery.advance(&table.game, self.now, &mut self.out);
            }
            let readers: Vec<_> = table.gallery.spectators().chain([opponent]).collect();
            table.chat.deliver(log.id(), &readers, &mut self.out);
        }
        if let Some(watch) = &mut self.watch {
            let is_over = watch.log.as_ref().is_some_and(Log::is_final);
            let players = watch.players.into_iter().filter(|_| is_over);
            let others = Self::spectators_of(&self.hall, watch.game);
            let others = others.filter(|peer| !watch.players.contains(peer));
            let readers: Vec<_> = others.chain(players).collect();
            watch.chat.deliver(watch.game, &readers, &mut self.out);
        }
    }
}
