//! Two nodes in a signed game survive damaged frames, cuts and old copies of their logs, and store
//! only what verifies. Every three bytes are a step.
#![no_main]

use std::collections::{BTreeMap, VecDeque};

use wuzi_protocol::{
    Act, Command, Effect, GameId, Identity, Node, Nonce, OfferKind, Path, PlayerKey, Profile, Role,
    Terms, Time,
    log::{Item, Log, file},
    wire::Message,
};
use wuzi_rules::{Move, Seat};

const MAX_STEPS: usize = 200;
/// Two nodes that exchange more than this unprompted will never stop.
const MAX_FRAMES: usize = 10_000;

struct Peer {
    secret: [u8; 32],
    key: PlayerKey,
    runs: u8,
    node: Node,
    disk: BTreeMap<GameId, Vec<Item>>,
    sent: VecDeque<Vec<u8>>,
}

fn start_node(secret: [u8; 32], run: u8, now: Time) -> Node {
    let (identity, name) = (Identity::from_secret(secret), "fuzz".parse().unwrap());
    let profile = Profile { identity, name, role: Role::Person, in_hall: true, blocked: [].into() };
    Node::new(profile, Nonce(secret.map(|byte| byte ^ run)), now)
}

fn read_back(items: &[Item]) -> Log {
    let bytes: Vec<_> =
        file::preamble().into_iter().chain(items.iter().flat_map(file::record)).collect();
    file::read(&bytes).expect("what is stored verifies")
}

impl Peer {
    fn new(number: u8, now: Time) -> Self {
        let secret = [number; 32];
        let (key, node) = (Identity::from_secret(secret).key(), start_node(secret, 0, now));
        Self { secret, key, runs: 0, node, disk: BTreeMap::new(), sent: VecDeque::new() }
    }

    /// From a copy of the profile that lacks the last `lost` items of each log.
    fn restart(&mut self, lost: usize, now: Time) {
        self.runs += 1;
        self.node = start_node(self.secret, self.runs, now);
        for items in self.disk.values_mut() {
            items.truncate(items.len().saturating_sub(lost).max(1));
            self.node.restore(read_back(items), None, now);
        }
    }

    fn carry_out_effects(&mut self, now: Time) {
        while let Some(effect) = self.node.next_effect() {
            match effect {
                Effect::Store { game, item } => self.disk.entry(game).or_default().push(item),
                Effect::Discard(game) => _ = self.disk.remove(&game),
                Effect::Send { message, .. } => self.sent.push_back(message.encode()),
                Effect::Recall { game, peer } => {
                    let log = self.disk.get(&game).map(|items| read_back(items));
                    self.node.recalled(game, peer, log, now);
                }
                _ => {}
            }
        }
    }
}

struct Duel {
    peers: [Peer; 2],
    now: Time,
}

impl Duel {
    fn start() -> Self {
        let now = Time(1_790_000_000_000);
        let mut duel = Self { peers: [1, 2].map(|number| Peer::new(number, now)), now };
        let [first, second] = duel.peers.each_ref().map(|peer| peer.key);
        duel.connect();
        duel.deliver_all();
        let terms = Terms { clock: "1+1".parse().unwrap(), ..Terms::default() };
        let challenge = Command::Challenge { peer: second, terms, seat: Seat::First };
        for (side, command) in [challenge, Command::Accept(first)].into_iter().enumerate() {
            duel.peers[side].node.command(command, now).unwrap();
            duel.deliver_all();
        }
        assert!(duel.peers.iter().all(|peer| peer.node.table_views()[0].is_running));
        duel
    }

    fn connect(&mut self) {
        for side in 0..2 {
            let other = self.peers[1 - side].key;
            self.peers[side].sent.clear();
            self.peers[side].node.connected(other, Path::Direct, self.now);
        }
    }

    fn deliver(&mut self, from: usize) -> bool {
        self.peers[from].carry_out_effects(self.now);
        let Some(frame) = self.peers[from].sent.pop_front() else { return false };
        if let Ok(message) = Message::decode(&frame) {
            let key = self.peers[from].key;
            self.peers[1 - from].node.receive(key, message, self.now);
        }
        true
    }

    fn deliver_all(&mut self) {
        assert!((0..MAX_FRAMES).any(|_| !self.deliver(0) & !self.deliver(1)), "they never rest");
    }

    fn step(&mut self, [kind, place, value]: [u8; 3]) {
        let (side, now) = (usize::from(kind & 1), self.now);
        let other = self.peers[1 - side].key;
        let peer = &mut self.peers[side];
        match kind / 2 % 10 {
            0 => self.deliver_all(),
            1 => _ = self.deliver(side),
            2 => {
                let frame = peer.sent.front_mut();
                let byte = frame.and_then(|frame| frame.get_mut(usize::from(place)));
                byte.into_iter().for_each(|byte| *byte ^= value);
            }
            3 => peer.sent.extend(peer.sent.front().cloned()),
            4 => peer.node.disconnected(other, now),
            5 => self.connect(),
            6 => peer.restart(usize::from(value % 4), now),
            7 => {
                self.now = Time(now.0 + 400 * u64::from(value));
                self.peers.iter_mut().for_each(|peer| peer.node.tick(self.now));
            }
            _ => {
                let table = peer.node.table_views().pop();
                let command = table.map(|table| command(table.id, place, value));
                command.into_iter().for_each(|command| _ = peer.node.command(command, now));
            }
        }
        self.peers.iter_mut().for_each(|peer| peer.carry_out_effects(self.now));
    }
}

fn command(game: GameId, choice: u8, value: u8) -> Command {
    let act = match choice {
        0 => return Command::Rematch(game),
        1 => return Command::Leave(game),
        2 => return Command::Say(game, "hello".parse().unwrap()),
        3 => Act::Resign,
        4 => Act::Claim,
        5 => Act::Offer(OfferKind::Takeback),
        6 => Act::Offer(OfferKind::Draw),
        7 => Act::Offer(OfferKind::Restart),
        8 => Act::Answer { accept: value > 0 },
        9 => Act::Play(Move::Pass),
        // Few points, so that rows of five come about.
        _ => {
            let point = format!("{}{}", char::from(b'a' + value % 5), 1 + value / 5 % 3);
            Act::Play(Move::Place(point.parse().unwrap()))
        }
    };
    Command::Act(game, act)
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut duel = Duel::start();
    bytes.as_chunks().0.iter().take(MAX_STEPS).for_each(|&step| duel.step(step));
    duel.deliver_all();
    duel.peers.iter().flat_map(|peer| peer.disk.values()).for_each(|items| _ = read_back(items));
});
