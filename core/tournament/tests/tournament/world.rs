//! Machines joined by a simulated network and clock. One seed decides everything.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use rand::{RngExt, SeedableRng, rngs::StdRng};
use wuzi_protocol::{
    Act, Command, Effect, EventId, Feed, GameId, Identity, Nonce, OfferKind, Path, PlayerKey,
    TableView, Time, log::Item, wire,
};
use wuzi_rules::{Move, Point, Seat};
use wuzi_tournament::{
    Conduct, Direction, Dossier, Format, Participation, Refused, TournamentView, Tournaments,
};

use crate::{
    machine::{App, Habit, Machine, log_of},
    script::plan,
};

const THINK_EVERY_MS: u64 = 500;

/// What befalls a tournament's frames. A game's messages are only delayed, as on a stream.
#[derive(Clone, Copy, Default)]
pub struct Faults {
    pub max_delay_ms: u64,
    pub loss: f64,
    pub duplication: f64,
}

enum Payload {
    Game(wire::Message),
    Tournament(Vec<u8>),
}

#[derive(Default)]
struct Wire {
    is_cut: bool,
    is_connected: bool,
    /// Counts connections; what is in flight dies with its own.
    connection: u64,
    busy_until: u64,
}

pub struct World {
    pub machines: Vec<Machine>,
    pub random: StdRng,
    pub faults: Faults,
    /// True time in milliseconds.
    pub clock: u64,
    pub event: EventId,
    /// Every frame of the tournaments' protocol, with its sender and receiver.
    pub overheard: Vec<(usize, usize, Vec<u8>)>,
    wires: BTreeMap<(usize, usize), Wire>,
    in_flight: BTreeMap<(u64, u64), (usize, usize, u64, Payload)>,
    sent: u64,
    think_at: u64,
}

impl World {
    /// Machine 0 is idle, and the rest have that habit. None runs yet.
    pub fn new(machines: usize, habit: Habit, seed: u64) -> Self {
        let mut random = StdRng::seed_from_u64(seed);
        let machines = (0..machines).map(|index| {
            let skew = 1_800_000_000_000 + random.random_range(0..1_000_000);
            let identity = Identity::from_secret(random.random());
            let habit = if index == 0 { Habit::Idle } else { habit };
            Machine {
                habit,
                ..Machine::new(identity, &format!("player {}", (b'a' + index as u8) as char), skew)
            }
        });
        Self {
            machines: machines.collect(),
            random,
            faults: Faults { max_delay_ms: 10, ..Faults::default() },
            clock: 0,
            event: EventId([0; 32]),
            overheard: Vec::new(),
            wires: BTreeMap::new(),
            in_flight: BTreeMap::new(),
            sent: 0,
            think_at: 0,
        }
    }

    /// Machine 0 directs, and the others have entered in order, so that machine `n` is entrant
    /// `n - 1`. The first round is paired, and nobody has said that they are ready.
    pub fn in_first_round(players: usize, format: Format, legs: u8, conduct: Conduct) -> Self {
        let mut world = Self::new(players + 1, Habit::Unready, 1);
        (0..=players).for_each(|index| world.launch(index));
        world.create(format, legs, conduct, false);
        world.run(2);
        for index in 1..=players {
            world.enter(index).unwrap();
            world.until(2, |world| world.view(index).own.entry == Participation::Entered);
        }
        world.direct(0, Direction::NextRound).unwrap();
        world.run(1);
        world
    }

    pub fn create(&mut self, format: Format, legs: u8, conduct: Conduct, plays: bool) {
        let seed = Nonce(self.random.random());
        let wanted = (plan(format, legs), conduct, plays);
        self.event = self.step(0, |app, now| app.feed.create(wanted, seed, now)).unwrap().unwrap();
    }

    pub fn command(
        &mut self,
        index: usize,
        command: impl FnOnce(&mut Tournaments, EventId, Time) -> Result<(), Refused>,
    ) -> Result<(), Refused> {
        let event = self.event;
        self.step(index, |app, now| command(&mut app.feed, event, now))
            .unwrap_or(Err(Refused::Gone))
    }

    pub fn enter(&mut self, index: usize) -> Result<(), Refused> {
        self.command(index, |feed, event, _| feed.enter(event))
    }

    pub fn direct(&mut self, index: usize, direction: Direction) -> Result<(), Refused> {
        self.command(index, |feed, event, now| feed.direct(event, direction, now))
    }

    pub fn set_habits(&mut self, habit: Habit) {
        self.machines[1..].iter_mut().for_each(|machine| machine.habit = habit);
    }

    pub fn now(&self, index: usize) -> Time {
        Time(self.clock + self.machines[index].skew)
    }

    pub fn views(&mut self, index: usize) -> Arc<Vec<Arc<TournamentView>>> {
        let Some(app) = &mut self.machines[index].app else { return Arc::default() };
        app.feed.refresh_views();
        app.feed.views().clone()
    }

    pub fn try_view(&mut self, index: usize) -> Option<Arc<TournamentView>> {
        self.views(index).iter().find(|view| view.id == self.event).cloned()
    }

    #[track_caller]
    pub fn view(&mut self, index: usize) -> Arc<TournamentView> {
        self.try_view(index).expect("the machine shows the tournament")
    }

    pub fn dossier(&self, index: usize) -> Option<&Dossier> {
        self.machines[index].app.as_ref()?.feed.dossier(self.event)
    }

    pub fn is_playing(&self, index: usize) -> bool {
        self.machines[index].app.iter().flat_map(|app| &app.tables).any(|table| table.is_running)
    }

    pub fn launch(&mut self, index: usize) {
        self.crash(index);
        let (seed, now) = (Nonce(self.random.random()), self.now(index));
        self.machines[index].launch(seed, now);
        self.step(index, |_, _| ());
    }

    /// Nobody is told.
    pub fn crash(&mut self, index: usize) {
        self.machines[index].app = None;
        (0..self.machines.len()).for_each(|other| self.hang_up(index, other));
    }

    /// Cuts these machines off from the rest, and mends every other wire.
    pub fn split(&mut self, side: &[usize]) {
        for (a, b) in self.pairs() {
            self.wire(a, b).is_cut = side.contains(&a) != side.contains(&b);
        }
    }

    /// Sends a frame that the sender's app knows nothing of.
    pub fn inject(&mut self, from: usize, to: usize, frame: Vec<u8>) {
        let Faults { max_delay_ms, loss, duplication } = self.faults;
        let copies = u8::from(!self.random.random_bool(loss))
            + u8::from(self.random.random_bool(duplication));
        for _ in 0..copies {
            let delay = self.random.random_range(0..=max_delay_ms);
            self.send(from, to, delay, Payload::Tournament(frame.clone()));
        }
    }

    pub fn run(&mut self, seconds: u64) {
        self.run_ms(seconds * 1000);
    }

    /// Says whether it came true in time.
    pub fn runs_to(&mut self, seconds: u64, mut wanted: impl FnMut(&mut Self) -> bool) -> bool {
        (0..seconds * 10).any(|_| {
            self.run_ms(100);
            wanted(self)
        })
    }

    #[track_caller]
    pub fn until(&mut self, seconds: u64, wanted: impl FnMut(&mut Self) -> bool) {
        assert!(self.runs_to(seconds, wanted), "stuck at {:#?}", self.try_view(0));
    }

    pub fn run_ms(&mut self, millis: u64) {
        let end = self.clock + millis;
        for _ in 0..200_000 {
            let timers = self.machines.iter().enumerate().filter_map(|(index, machine)| {
                let app = machine.app.as_ref().filter(|_| !machine.is_asleep)?;
                let at = app.node.deadline().into_iter().chain(app.feed.deadline()).min()?;
                Some((at.0.saturating_sub(machine.skew), Some(index)))
            });
            let arrival = self.in_flight.keys().next().map(|(at, _)| (*at, None));
            let (at, timer) = timers.chain(arrival).chain([(self.think_at, None)]).min().unwrap();
            if at > end {
                return self.clock = end;
            }
            self.clock = self.clock.max(at);
            match timer {
                Some(index) => _ = self.step(index, |app, now| app.node.tick(now)),
                None if at == self.think_at => self.think(),
                None => self.deliver(),
            }
        }
        let apps = self.machines.iter().filter_map(|it| Some((it.skew, it.app.as_ref()?)));
        let due =
            apps.map(|(skew, it)| (self.clock + skew, it.node.deadline(), it.feed.deadline()));
        panic!("the apps never fell quiet: {:?}", due.collect::<Vec<_>>());
    }

    /// Does something to a running app, and all that the client would do after it.
    pub fn step<T>(&mut self, index: usize, step: impl FnOnce(&mut App, Time) -> T) -> Option<T> {
        let (now, machine) = (self.now(index), &mut self.machines[index]);
        let result = step(machine.app.as_mut().filter(|_| !machine.is_asleep)?, now);
        loop {
            while let Some(effect) = self.machines[index].app.as_mut()?.node.next_effect() {
                self.carry_out(index, effect);
            }
            let machine = &mut self.machines[index];
            if machine.app.as_mut()?.node.take_changed() {
                machine.observe(now);
            }
            let app = machine.app.as_mut()?;
            app.feed.advance(&mut app.node, &mut machine.disk, now);
            let frames: Vec<_> = std::iter::from_fn(|| app.feed.next_frame()).collect();
            let (has_blown, has_acted) = (machine.disk.has_blown, app.node.take_changed());
            for (to, frame) in frames {
                assert!(frame.len() <= Tournaments::MAX_FRAME_BYTES);
                self.overheard.push((index, self.index_of(to), frame.clone()));
                self.inject(index, self.index_of(to), frame);
            }
            if has_blown {
                // What it has sent still arrives.
                self.machines[index].app = None;
            }
            if !has_acted {
                return Some(result);
            }
            self.machines[index].observe(now);
        }
    }

    pub fn index_of(&self, key: PlayerKey) -> usize {
        self.machines.iter().position(|machine| machine.key == key).unwrap()
    }

    /// The games of this tournament that some disk holds a certified result of.
    pub fn certified(&self) -> BTreeSet<(GameId, Option<Seat>, [PlayerKey; 2])> {
        let logs = self.machines.iter().flat_map(|it| it.disk.games.values()).map(|it| log_of(it));
        let found = logs.filter_map(|log| {
            let outcome = log.outcome().filter(|it| it.certified && it.reason.is_result())?;
            Some((log.id(), outcome.winner, log.header().players.each_ref().map(|it| it.key)))
        });
        found.collect()
    }

    fn pairs(&self) -> Vec<(usize, usize)> {
        (0..self.machines.len()).flat_map(|b| (0..b).map(move |a| (a, b))).collect()
    }

    fn wire(&mut self, a: usize, b: usize) -> &mut Wire {
        self.wires.entry((a.min(b), a.max(b))).or_default()
    }

    fn hang_up(&mut self, a: usize, b: usize) {
        let wire = self.wire(a, b);
        (wire.is_connected, wire.connection) = (false, wire.connection + 1);
    }

    fn send(&mut self, from: usize, to: usize, delay: u64, payload: Payload) {
        let (mut at, wire) = (self.clock + delay, self.wire(from, to));
        if let Payload::Game(_) = payload {
            wire.busy_until = wire.busy_until.max(at);
            at = wire.busy_until;
        }
        let (connection, is_connected) = (wire.connection, wire.is_connected);
        self.sent += 1;
        if is_connected {
            self.in_flight.insert((at, self.sent), (from, to, connection, payload));
        }
    }

    fn deliver(&mut self) {
        let (_, (from, to, connection, payload)) = self.in_flight.pop_first().unwrap();
        let (peer, is_up, wire) =
            (self.machines[from].key, self.machines[to].is_up(), self.wire(from, to));
        if wire.connection != connection {
            return;
        }
        if wire.is_cut || !is_up {
            return self.hang_up(from, to);
        }
        let (now, Machine { app, disk, .. }) = (self.now(to), &mut self.machines[to]);
        if let (Some(app), Payload::Game(message)) = (app, &payload)
            && !app.feed.overhear((peer, message), &mut app.node, disk, now)
        {
            return;
        }
        self.step(to, |app, now| match payload {
            Payload::Game(message) => app.node.receive(peer, message, now),
            Payload::Tournament(frame) => app.feed.receive(peer, &frame, now),
        });
    }

    fn carry_out(&mut self, index: usize, effect: Effect) {
        let (now, Machine { disk, app, key, habit, was_ready, .. }) =
            (self.now(index), &mut self.machines[index]);
        let App { node, feed, .. } = app.as_mut().unwrap();
        match effect {
            Effect::Store { game, item } => {
                if matches!(&item, Item::Header { seat, header } if header.body.players[*seat].key == *key)
                {
                    assert!(*habit == Habit::Bot || was_ready.contains(&game), "signed unready");
                }
                disk.games.entry(game).or_default().push(item);
                disk.archived.remove(&game);
            }
            Effect::Discard(game) => _ = disk.games.remove(&game),
            Effect::Archive(game) => _ = disk.archived.insert(game),
            Effect::Recall { game, peer } => {
                node.recalled(game, peer, disk.games.get(&game).map(|it| log_of(it)), now);
            }
            Effect::Send { to, message } => {
                let delay = self.random.random_range(0..=self.faults.max_delay_ms);
                self.send(index, self.index_of(to), delay, Payload::Game(message));
            }
            Effect::Drop { peer, reason } => {
                assert_eq!(reason, wuzi_protocol::DropReason::Silent);
                feed.disconnected(peer, now);
                self.hang_up(index, self.index_of(peer));
            }
            Effect::NoteTurn { .. } | Effect::Notify(_) => {}
        }
    }

    /// Links come back, and players act.
    fn think(&mut self) {
        self.think_at = self.clock + THINK_EVERY_MS;
        for (a, b) in self.pairs() {
            let are_up = self.machines[a].is_up() && self.machines[b].is_up();
            let wire = self.wire(a, b);
            if are_up && !wire.is_cut && !std::mem::replace(&mut wire.is_connected, true) {
                for (own, other) in [(a, b), (b, a)] {
                    let peer = self.machines[other].key;
                    self.step(own, |app, now| {
                        app.node.connected(peer, Path::Direct, now);
                        app.feed.connected(peer, now);
                    });
                }
            }
        }
        for index in 0..self.machines.len() {
            let (machine, now) = (&self.machines[index], self.now(index));
            let tables = machine.app.iter().flat_map(|app| &app.tables);
            let act = tables.filter_map(|table| Some((table.id, choose(table, now)?))).next();
            if let Some((game, act)) = act.filter(|_| machine.habit != Habit::Idle) {
                self.step(index, |app, now| app.node.command(Command::Act(game, act), now));
            }
            if self.machines[index].habit == Habit::Prompt && self.random.random_bool(0.5) {
                self.say_ready(index);
            }
        }
    }

    pub fn say_ready(&mut self, index: usize) {
        let Some(view) = self.try_view(index) else { return };
        for call in view.own.calls.iter().filter(|call| !call.is_ready) {
            self.machines[index].was_ready.insert(view.leg(call.leg).unwrap().game);
            let _busy =
                self.command(index, |feed, event, now| feed.set_ready(event, call.leg, true, now));
        }
    }
}

/// The game's id decides whether it ends in a five, a resignation or a draw.
fn choose(table: &TableView, now: Time) -> Option<Act> {
    let (seat, seq) = (table.seat.filter(|_| table.is_running)?, table.position.seq);
    let ending = u32::from(table.id.0[0] % 8);
    if table.offers.received.is_some() {
        return Some(Act::Answer { accept: true });
    }
    if !table.is_my_turn() {
        return table.next_claim.filter(|(at, _)| *at <= now).map(|_| Act::Claim);
    }
    Some(match ending {
        0 if seq == 2 && table.offers.made.is_none() => Act::Offer(OfferKind::Draw),
        2.. if seq == 2 + ending % 2 => Act::Resign,
        _ => Act::Play(Move::Place(Point::new(seq as u8 / 2, seat as u8 * 2))),
    })
}
