//! Real feeds beside real nodes. Their frames are delayed, repeated and reordered, and die with
//! their connection.

mod hall_chat;
mod live;

use std::collections::BTreeSet;

use rand::RngExt;
use wuzi_protocol::{Command, Company, Denied, Feed, HallTalk, LiveFeed, PlayerKey, Terms};
use wuzi_rules::Seat;

use crate::world::World;

const STEP_MS: u64 = 100;

struct App {
    live: LiveFeed,
    talk: HallTalk,
    is_in_hall: bool,
    /// It is a 0.1.0, which declines both protocols.
    is_old: bool,
    blocked: BTreeSet<PlayerKey>,
    muted: BTreeSet<PlayerKey>,
}

impl App {
    fn new(key: PlayerKey, run: u64) -> Self {
        let (live, talk) = (LiveFeed::new(key, run), HallTalk::new(key));
        Self { live, talk, is_in_hall: true, is_old: false, blocked: [].into(), muted: [].into() }
    }

    fn feeds(&mut self) -> [&mut dyn Feed; 2] {
        [&mut self.live, &mut self.talk]
    }
}

#[derive(Clone)]
struct Sent {
    from: usize,
    to: usize,
    /// A place in [`App::feeds`].
    feed: usize,
    frame: Vec<u8>,
}

struct Hall {
    world: World,
    apps: Vec<App>,
    max_delay_ms: u64,
    cut: BTreeSet<[usize; 2]>,
    in_flight: Vec<(u64, Sent)>,
    overheard: Vec<Sent>,
}

impl Hall {
    fn new(players: usize, seed: u64) -> Self {
        let world = World::new(players, seed);
        let apps = world.peers.iter().map(|peer| App::new(peer.key, 1)).collect();
        let (cut, in_flight, overheard) = Default::default();
        let mut hall = Self { world, apps, max_delay_ms: 0, cut, in_flight, overheard };
        (0..players).for_each(|a| (0..a).for_each(|b| hall.link(a, b)));
        hall.run_ms(STEP_MS);
        hall
    }

    fn key(&self, peer: usize) -> PlayerKey {
        self.world.peers[peer].key
    }

    fn start_game(&mut self, black: usize, white: usize, terms: Terms) {
        let peer = self.key(white);
        self.world.must(black, Command::Challenge { peer, terms, seat: Seat::First });
        self.world.must(white, Command::Accept(self.key(black)));
    }

    fn follow(&mut self, peer: usize, is_on: bool) {
        self.apps[peer].live.follow(is_on, self.world.now(peer));
    }

    fn say(&mut self, peer: usize, text: &str) -> Result<(), Denied> {
        let name = format!("peer-{peer}").parse().unwrap();
        self.apps[peer].talk.say(name, text.parse().unwrap(), self.world.now(peer))
    }

    /// A frame that the sender's feed knows nothing of.
    fn inject(&mut self, from: usize, to: usize, feed: usize, frame: &[u8]) {
        let (sender, now) = (self.key(from), self.world.now(to));
        self.apps[to].feeds()[feed].receive(sender, frame, now);
    }

    /// Each side may or may not notice before the next connection is up.
    fn cut(&mut self, a: usize, b: usize) {
        self.cut.extend([[a, b], [b, a]]);
        self.in_flight.retain(|(_, sent)| !self.cut.contains(&[sent.from, sent.to]));
        for (own, other) in [(a, b), (b, a)] {
            let (key, now) = (self.key(other), self.world.now(own));
            if self.world.random.random() {
                self.apps[own].feeds().into_iter().for_each(|feed| feed.disconnected(key, now));
            }
        }
    }

    fn link(&mut self, a: usize, b: usize) {
        for (own, other) in [(a, b), (b, a)] {
            let (key, now) = (self.key(other), self.world.now(own));
            self.cut.remove(&[own, other]);
            self.apps[own].feeds().into_iter().for_each(|feed| feed.connected(key, now));
        }
    }

    fn heal(&mut self) {
        while let Some([a, b]) = self.cut.pop_first() {
            self.link(a, b);
        }
    }

    fn restart(&mut self, peer: usize) {
        let others = (0..self.apps.len()).filter(move |&other| other != peer);
        others.clone().for_each(|other| self.cut(peer, other));
        self.world.crash(peer);
        self.world.start(peer);
        let fresh = App::new(self.key(peer), self.world.random.random());
        self.apps[peer] = App { is_old: self.apps[peer].is_old, ..fresh };
        others.for_each(|other| self.link(peer, other));
    }

    fn run_ms(&mut self, millis: u64) {
        for _ in 0..millis / STEP_MS {
            self.world.run_ms(STEP_MS);
            let clock = self.world.clock;
            let due: Vec<_> = self.in_flight.extract_if(.., |(at, _)| *at <= clock).collect();
            for (_, sent) in due {
                self.inject(sent.from, sent.to, sent.feed, &sent.frame);
            }
            (0..self.apps.len()).for_each(|peer| self.attend(peer));
        }
    }

    fn attend(&mut self, peer: usize) {
        let (app, now) = (&mut self.apps[peer], self.world.now(peer));
        let node = self.world.node(peer);
        let company = Company {
            is_in_hall: app.is_in_hall,
            peers: &node.hall_view().peers,
            is_blocked: &|key| app.blocked.contains(&key),
            is_muted: &|key| app.muted.contains(&key),
        };
        app.live.see(company, &node.table_views(), now);
        app.talk.see(company, now);
        assert!(app.live.deadline().is_none_or(|at| at > now), "nothing is left overdue");
        for feed in 0..2 {
            while let Some((to, frame)) = self.apps[peer].feeds()[feed].next_frame() {
                self.post(Sent { from: peer, to: self.world.index_of(to), feed, frame });
            }
        }
    }

    fn post(&mut self, sent: Sent) {
        assert!(
            sent.frame.len() <= [LiveFeed::MAX_FRAME_BYTES, HallTalk::MAX_FRAME_BYTES][sent.feed]
        );
        let ends = [sent.from, sent.to];
        if self.cut.contains(&ends) || ends.iter().any(|&peer| self.apps[peer].is_old) {
            return;
        }
        let is_repeated = self.max_delay_ms > 0 && self.world.random.random_bool(0.1);
        for _ in 0..=u8::from(is_repeated) {
            let delay = self.world.random.random_range(0..=self.max_delay_ms);
            self.in_flight.push((self.world.clock + delay, sent.clone()));
        }
        self.overheard.push(sent);
    }

    fn two_peers(&mut self) -> (usize, usize) {
        let (count, random) = (self.apps.len(), &mut self.world.random);
        let first = random.random_range(0..count);
        (first, (first + random.random_range(1..count)) % count)
    }
}
