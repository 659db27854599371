//! Real nodes joined by a simulated network, disk and clock. One seed decides everything.

use std::{cell::RefCell, collections::BTreeMap, time::Duration};

use rand::{RngExt, SeedableRng, rngs::StdRng};
use wuzi_protocol::{
    Act, Command, Denied, Effect, GameId, Identity, Node, Nonce, Notice, Path, PlayerKey, Profile,
    Role, TableView, Terms, Time, TurnNote,
    log::{Item, Log},
    wire::Message,
};
use wuzi_rules::{Move, Seat};

#[derive(Clone, Default)]
pub struct StoredGame {
    pub items: Vec<Item>,
    pub archived: bool,
    pub turn: Option<TurnNote>,
    /// Signatures take most of a run, so each stored one is checked once.
    verified: RefCell<Option<Log>>,
}

impl StoredGame {
    pub fn log(&self) -> Log {
        let mut verified = self.verified.borrow_mut();
        let log = verified.get_or_insert_with(|| log_of(&self.items[..1]));
        for item in &self.items[log.items().len()..] {
            log.insert(item).expect("only valid items are stored");
        }
        log.clone()
    }
}

pub fn log_of(items: &[Item]) -> Log {
    let Item::Header { header, .. } = &items[0] else { panic!("a file starts with its header") };
    let mut log = Log::new(header.body.clone()).unwrap();
    for item in items {
        log.insert(item).expect("only valid items are stored");
    }
    log
}

pub struct Peer {
    pub identity: Identity,
    pub key: PlayerKey,
    pub node: Option<Node>,
    pub disk: BTreeMap<GameId, StoredGame>,
    pub notices: Vec<Notice>,
    /// The process dies when it has carried out this many more effects, heartbeats aside.
    pub fuse: Option<u32>,
    /// No two machines agree on the time. A step of it reaches the app at its next start.
    pub skew: u64,
}

#[derive(Clone, Copy, Default)]
pub struct Faults {
    pub max_delay_ms: u64,
    pub loss: f64,
    pub duplication: f64,
    /// As on a real stream, where only a new connection overtakes.
    pub is_ordered: bool,
    /// A bug to be caught: messages leave before the items in them are stored.
    pub send_before_store: bool,
}

enum Event {
    Deliver { from: usize, to: usize, connection: u64, frame: Vec<u8> },
    Connect(usize, usize),
}

#[derive(Default)]
struct Wire {
    is_cut: bool,
    /// Counts connections; frames in flight die with theirs.
    connection: u64,
    needs_reconnect: bool,
    /// When the last frame in flight arrives.
    busy_until: u64,
}

pub struct World {
    pub peers: Vec<Peer>,
    pub random: StdRng,
    pub faults: Faults,
    /// Every item and stance that was sent, with its sender.
    pub overheard: Vec<(usize, usize, Message)>,
    pub drops: Vec<(usize, Effect)>,
    /// True time in milliseconds, and every machine's uptime.
    pub clock: u64,
    wires: BTreeMap<(usize, usize), Wire>,
    events: BTreeMap<(u64, u64), Event>,
    scheduled: u64,
}

impl World {
    pub fn new(players: usize, seed: u64) -> Self {
        let mut random = StdRng::seed_from_u64(seed);
        let peers = (0..players).map(|_| {
            let identity = Identity::from_secret(random.random());
            let skew = 1_800_000_000_000 + random.random_range(0..10_000_000);
            let (disk, notices) = Default::default();
            Peer { key: identity.key(), identity, node: None, disk, notices, fuse: None, skew }
        });
        let mut world = Self {
            peers: peers.collect(),
            random,
            faults: Faults::default(),
            overheard: Vec::new(),
            drops: Vec::new(),
            clock: 0,
            wires: BTreeMap::new(),
            events: BTreeMap::new(),
            scheduled: 0,
        };
        (0..players).for_each(|peer| world.start(peer));
        world.run(1);
        world
    }

    /// Peer 0 has challenged peer 1 and plays black.
    pub fn in_game(players: usize, terms: Terms) -> Self {
        let mut world = Self::new(players, 1);
        let peer = world.peers[1].key;
        world.must(0, Command::Challenge { peer, terms, seat: Seat::First });
        world.must(1, Command::Accept(world.peers[0].key));
        world
    }

    pub fn now(&self, peer: usize) -> Time {
        Time(self.clock + self.peers[peer].skew)
    }

    pub fn node(&self, peer: usize) -> &Node {
        self.peers[peer].node.as_ref().expect("the peer is running")
    }

    pub fn table(&self, peer: usize) -> TableView {
        self.node(peer).table_views().pop().expect("the peer is at a table")
    }

    pub fn command(&mut self, peer: usize, command: Command) -> Result<(), Denied> {
        self.step(peer, |node, now| node.command(command, now)).unwrap_or(Err(Denied::Gone))
    }

    /// Gives a command that must succeed, and lets the network carry its consequences.
    #[track_caller]
    pub fn must(&mut self, peer: usize, command: Command) {
        self.command(peer, command).unwrap();
        self.run_ms(100);
    }

    pub fn act(&mut self, peer: usize, act: Act) -> Result<(), Denied> {
        let result = self.command(peer, Command::Act(self.table(peer).id, act));
        self.run_ms(100);
        result
    }

    /// Peers 0 and 1 play these moves, each when it is their turn.
    #[track_caller]
    pub fn play(&mut self, moves: &str) {
        for text in moves.split_whitespace() {
            let mover = usize::from(!self.table(0).is_my_turn());
            self.act(mover, Act::Play(text.parse().map_or(Move::Pass, Move::Place))).unwrap();
        }
    }

    /// Sends a message that the sender's node knows nothing of.
    pub fn inject(&mut self, from: usize, to: usize, message: &Message) {
        let (faults, roll) = (self.faults, self.random.random::<f64>());
        let wire = self.wire(from, to);
        let connection = wire.connection;
        if wire.is_cut {
            wire.needs_reconnect = true;
        } else if roll < faults.loss {
            // A stream loses nothing silently for good: its connection is replaced.
            self.reconnect(from, to);
        } else {
            for _ in 0..=u8::from(self.random.random_bool(faults.duplication)) {
                let mut delay = self.random.random_range(0..=faults.max_delay_ms);
                if faults.is_ordered {
                    let (clock, wire) = (self.clock, self.wire(from, to));
                    wire.busy_until = wire.busy_until.max(clock + delay);
                    delay = wire.busy_until - clock;
                }
                self.schedule(
                    delay,
                    Event::Deliver { from, to, connection, frame: message.encode() },
                );
            }
        }
    }

    pub fn cut(&mut self, a: usize, b: usize) {
        self.wire(a, b).is_cut = true;
    }

    pub fn heal(&mut self, a: usize, b: usize) {
        let wire = self.wire(a, b);
        wire.is_cut = false;
        if wire.needs_reconnect {
            self.reconnect(a, b);
        }
    }

    pub fn crash(&mut self, peer: usize) {
        self.peers[peer].node = None;
        self.peers[peer].fuse = None;
        for other in 0..self.peers.len() {
            self.wire(peer, other).connection += 1;
        }
    }

    pub fn start(&mut self, index: usize) {
        let (now, seed) = (self.now(index), Nonce(self.random.random()));
        let (uptime, peer) = (Duration::from_millis(self.clock), &mut self.peers[index]);
        let (identity, name) = (peer.identity.clone(), format!("peer-{index}").parse().unwrap());
        let profile =
            Profile { identity, name, role: Role::Person, in_hall: true, blocked: [].into() };
        let mut node = Node::new(profile, seed, now);
        for stored in peer.disk.values().filter(|stored| !stored.archived) {
            node.restore(stored.log(), stored.turn.map(|note| note.resumed(now, uptime)), now);
        }
        peer.node = Some(node);
        self.step(index, |_, _| ());
        (0..self.peers.len())
            .filter(|&other| other != index)
            .for_each(|o| self.reconnect(index, o));
    }

    pub fn run(&mut self, seconds: u64) {
        self.run_ms(seconds * 1000);
    }

    pub fn run_ms(&mut self, millis: u64) {
        let end = self.clock + millis;
        for _ in 0..2_000_000 {
            let deadline = |(index, peer): (usize, &Peer)| {
                Some((peer.node.as_ref()?.deadline()?.0.saturating_sub(peer.skew), Some(index)))
            };
            let timers = self.peers.iter().enumerate().filter_map(deadline);
            let next = timers.chain(self.events.keys().next().map(|(at, _)| (*at, None))).min();
            let Some((at, timer)) = next.filter(|(at, _)| *at <= end) else {
                self.clock = end;
                return;
            };
            self.clock = self.clock.max(at);
            match timer {
                Some(peer) => _ = self.step(peer, Node::tick),
                None => self.next_event(),
            }
        }
        panic!("the nodes never fell quiet");
    }

    pub fn time_left(&self, peer: usize, seat: Seat) -> Duration {
        let table = self.table(peer);
        let running = table.clock.filter(|clock| clock.seat == seat);
        let spent = running.map_or(Duration::ZERO, |clock| self.now(peer).since(clock.since));
        table.position.clocks.left(seat).unwrap().saturating_sub(spent)
    }

    pub fn index_of(&self, key: PlayerKey) -> usize {
        self.peers.iter().position(|peer| peer.key == key).unwrap()
    }

    pub fn reconnect(&mut self, a: usize, b: usize) {
        let delay = self.random.random_range(0..=self.faults.max_delay_ms);
        self.schedule(delay, Event::Connect(a, b));
    }

    fn next_event(&mut self) {
        match self.events.pop_first().unwrap().1 {
            Event::Deliver { from, to, connection, frame } => {
                let (sender, wire) = (self.peers[from].key, self.wire(from, to));
                if wire.connection == connection {
                    let message = Message::decode(&frame).unwrap();
                    self.step(to, |node, now| node.receive(sender, message, now));
                }
            }
            Event::Connect(a, b) => {
                let wire = self.wire(a, b);
                wire.needs_reconnect = wire.is_cut;
                if !wire.is_cut && self.peers[a].node.is_some() && self.peers[b].node.is_some() {
                    for (own, other) in [(a, b), (b, a)] {
                        let key = self.peers[other].key;
                        self.step(own, |node, now| node.connected(key, Path::Direct, now));
                    }
                }
            }
        }
    }

    fn wire(&mut self, a: usize, b: usize) -> &mut Wire {
        self.wires.entry((a.min(b), a.max(b))).or_default()
    }

    fn schedule(&mut self, delay: u64, event: Event) {
        self.scheduled += 1;
        self.events.insert((self.clock + delay, self.scheduled), event);
    }

    pub fn step<T>(&mut self, peer: usize, step: impl FnOnce(&mut Node, Time) -> T) -> Option<T> {
        let now = self.now(peer);
        let node = self.peers[peer].node.as_mut()?;
        let result = step(node, now);
        let mut effects: Vec<Effect> = std::iter::from_fn(|| node.next_effect()).collect();
        if self.faults.send_before_store {
            effects.sort_by_key(|effect| !matches!(effect, Effect::Send { .. }));
        }
        for effect in effects {
            let is_heartbeat =
                matches!(effect, Effect::Send { message: Message::Ping(_) | Message::Pong(_), .. });
            match &mut self.peers[peer].fuse {
                Some(0) if !is_heartbeat => self.crash(peer),
                Some(left) if !is_heartbeat => *left -= 1,
                _ => {}
            }
            if self.peers[peer].node.is_some() {
                self.carry_out(peer, effect);
            }
        }
        Some(result)
    }

    fn carry_out(&mut self, index: usize, effect: Effect) {
        let (now, uptime) = (self.now(index), Duration::from_millis(self.clock));
        let Peer { disk, node, .. } = &mut self.peers[index];
        match effect {
            Effect::Store { game, item } => {
                let stored = disk.entry(game).or_default();
                stored.items.push(item);
                stored.archived = false;
            }
            Effect::Discard(game) => _ = disk.remove(&game),
            Effect::NoteTurn { game, turn } => {
                let stands = node.as_ref().is_some_and(|node| node.clock_stands(game));
                let note = TurnNote::new(turn, stands, now, uptime);
                disk.entry(game).and_modify(|stored| stored.turn = Some(note));
            }
            Effect::Archive(game) => _ = disk.entry(game).and_modify(|s| s.archived = true),
            Effect::Recall { game, peer } => {
                let log = disk.get(&game).map(StoredGame::log);
                self.step(index, |node, now| node.recalled(game, peer, log, now));
            }
            Effect::Send { to, message } => {
                let to = self.index_of(to);
                self.inject(index, to, &message);
                if !matches!(
                    message,
                    Message::Ping(_) | Message::Pong(_) | Message::Standing { .. }
                ) {
                    self.overheard.push((index, to, message));
                }
            }
            Effect::Drop { peer, reason } => {
                let (other, key) = (self.index_of(peer), self.peers[index].key);
                self.drops.push((index, effect));
                let wire = self.wire(index, other);
                wire.connection += 1;
                if !wire.is_cut {
                    self.step(other, |node, now| node.disconnected(key, now));
                }
                if reason == wuzi_protocol::DropReason::Silent {
                    self.reconnect(index, other);
                }
            }
            Effect::Notify(notice) => self.peers[index].notices.push(notice),
        }
    }
}
