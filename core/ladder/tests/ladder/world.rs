//! Real state machines on links that delay, drop and break, with a disk each and no sleeping.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
    time::Duration,
};

use rand::{RngExt, SeedableRng, rngs::StdRng};
use wuzi_ladder::{LadderView, Ladders, Ledger, OwnGame, file};
use wuzi_protocol::{EventId, Feed, PlayerKey, Time, log::Log};

use crate::play::{START, person};

/// The client reads a peer's frames no faster.
const READ_EVERY: Duration = Duration::from_millis(100);

pub const ANNOUNCE: u8 = 0;
pub const GREETING: u8 = 1;
pub const DIGEST: u8 = 2;
pub const ASK: u8 = 3;
pub const ANSWER: u8 = 4;

/// Turns each frame that an app sends into those that really go out.
pub type Trick = Box<dyn FnMut(Vec<u8>, &mut StdRng) -> Vec<Vec<u8>>>;

pub struct Laptop {
    pub key: PlayerKey,
    pub app: Ladders,
    pub disk: Option<Vec<u8>>,
    pub logs: Vec<Log>,
    pub trick: Option<Trick>,
}

pub struct Sent {
    pub from: usize,
    pub to: usize,
    pub frame: Vec<u8>,
}

pub struct World {
    pub id: EventId,
    pub laptops: Vec<Laptop>,
    pub now: Time,
    pub rng: StdRng,
    pub loss: f64,
    pub sent: Vec<Sent>,
    /// From and to, with when the last frame arrives.
    links: BTreeMap<(usize, usize), Time>,
    in_flight: BTreeMap<(Time, usize, usize), Vec<u8>>,
}

pub fn seconds(count: u64) -> Duration {
    Duration::from_secs(count)
}

impl World {
    /// Nobody is linked yet, and the first `holders` have that copy of a ladder.
    pub fn new(seed: u64, people: usize, holders: usize, ledger: &Ledger) -> Self {
        let laptop = |number| Laptop {
            key: person(number).key(),
            app: Ladders::new(person(number)),
            disk: (number < holders).then(|| file::write(ledger)),
            logs: Vec::new(),
            trick: None,
        };
        let mut world = Self {
            id: ledger.id(),
            laptops: (0..people).map(laptop).collect(),
            now: START,
            rng: StdRng::seed_from_u64(seed),
            loss: 0.0,
            sent: Vec::new(),
            links: BTreeMap::new(),
            in_flight: BTreeMap::new(),
        };
        (0..people).for_each(|who| world.relaunch(who));
        world
    }

    pub fn view(&self, who: usize) -> Option<&Arc<LadderView>> {
        self.laptops[who].app.views().iter().find(|view| view.id == self.id)
    }

    pub fn games(&self, who: usize) -> usize {
        self.view(who).map_or(0, |view| view.games)
    }

    /// Gives one app a command.
    pub fn tell<T>(
        &mut self,
        who: usize,
        command: impl FnOnce(&mut Ladders, EventId, Time) -> T,
    ) -> T {
        let answer = command(&mut self.laptops[who].app, self.id, self.now);
        self.work(who);
        answer
    }

    /// Puts a finished game in those profiles.
    pub fn finish(&mut self, log: &Log, holders: &[usize]) {
        for &who in holders {
            self.laptops[who].logs.push(log.clone());
            self.work(who);
        }
    }

    pub fn set_link(&mut self, a: usize, b: usize, is_up: bool) {
        if a == b || is_up == self.links.contains_key(&(a, b)) {
            return;
        }
        self.in_flight.retain(|&(_, from, to), _| ![(a, b), (b, a)].contains(&(from, to)));
        for (who, peer) in [(a, b), (b, a)] {
            let key = self.laptops[peer].key;
            if is_up {
                self.links.insert((who, peer), self.now);
                self.laptops[who].app.connected(key, self.now);
            } else {
                self.links.remove(&(who, peer));
                self.laptops[who].app.disconnected(key, self.now);
            }
            let linked = self.links.keys().filter(|(from, _)| *from == who);
            let present: BTreeSet<_> = linked.map(|&(_, to)| self.laptops[to].key).collect();
            self.laptops[who].app.see(present);
            self.work(who);
        }
    }

    /// Links those who are in one room, and no others.
    pub fn seat(&mut self, room_of: impl Fn(usize) -> usize) {
        for a in 0..self.laptops.len() {
            (0..a).for_each(|b| self.set_link(a, b, room_of(a) == room_of(b)));
        }
    }

    /// Kills an app and starts it from its disk, with no links.
    pub fn relaunch(&mut self, who: usize) {
        let stored = self.laptops[who].disk.take().map(|bytes| file::restore(&bytes).unwrap().0);
        (0..self.laptops.len()).for_each(|peer| self.set_link(who, peer, false));
        let laptop = &mut self.laptops[who];
        (laptop.app, laptop.disk) = (Ladders::new(person(who)), stored.as_ref().map(file::write));
        stored.into_iter().for_each(|ledger| laptop.app.keep(ledger, self.now));
        self.work(who);
    }

    pub fn send(&mut self, from: usize, to: usize, frame: Vec<u8>) {
        let Some(last) = self.links.get_mut(&(from, to)) else { return };
        if !self.rng.random_bool(self.loss) {
            let delay = Duration::from_millis(self.rng.random_range(1..30));
            *last = (*last + READ_EVERY).max(self.now + delay);
            self.in_flight.insert((*last, from, to), frame.clone());
        }
        self.sent.push(Sent { from, to, frame });
    }

    pub fn run(&mut self, span: Duration) {
        let end = self.now + span;
        loop {
            let arrival = self.in_flight.first_key_value().map(|(&(at, _, to), _)| (at, to));
            let deadlines = self.laptops.iter().zip(0..);
            let deadlines =
                deadlines.filter_map(|(laptop, who)| Some((laptop.app.deadline()?, who)));
            let Some((at, who)) = deadlines.chain(arrival).min().filter(|(at, _)| *at <= end)
            else {
                return self.now = end;
            };
            self.now = at;
            if arrival == Some((at, who)) {
                let ((_, from, _), frame) = self.in_flight.pop_first().unwrap();
                let peer = self.laptops[from].key;
                self.laptops[who].app.receive(peer, &frame, at);
            }
            self.work(who);
        }
    }

    /// What the client does after each input.
    fn work(&mut self, who: usize) {
        let Laptop { key, app, disk, logs, trick } = &mut self.laptops[who];
        for log in logs.iter() {
            let (header, outcome) = (log.header(), log.outcome().unwrap());
            let opponent = header.players[header.seat_of(*key).unwrap().other()].key;
            if app.wants(OwnGame { id: log.id(), opponent, date: header.date, outcome }) {
                app.offer(log);
            }
        }
        app.tick(self.now);
        assert!(app.deadline().is_none_or(|at| at > self.now), "person {who} would spin");
        for (id, records) in app.take_unsaved().into_iter().filter(|(id, _)| *id == self.id) {
            match disk {
                Some(bytes) => bytes.extend(records),
                None => *disk = app.ledger(id).map(file::write),
            }
        }
        let mut frames = Vec::new();
        while let Some((to, frame)) = app.next_frame() {
            assert!(frame.len() <= Ladders::MAX_FRAME_BYTES);
            match trick {
                Some(trick) => {
                    frames.extend(trick(frame, &mut self.rng).into_iter().map(|it| (to, it)))
                }
                None => frames.push((to, frame)),
            }
        }
        for (to, frame) in frames {
            let to = self.laptops.iter().position(|laptop| laptop.key == to).unwrap();
            self.send(who, to, frame);
        }
    }
}
