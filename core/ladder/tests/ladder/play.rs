//! Players, ladders and games made to order, with every key to hand.

use serde::Serialize;
use wuzi_ladder::{LadderView, Ledger, Own, file};
use wuzi_protocol::{
    Hash, Identity, Nonce, Terms, Time,
    encoding::encode,
    log::{Action, Entry, Header, Item, Log, Origin, Player, Statement, StatementKind},
};
use wuzi_rules::{Move, Seat};

pub const START: Time = Time(1_800_000_000_000);
pub const TODAY: u64 = START.0 / 1000;
pub const DAY: u64 = 86_400;

pub fn person(number: usize) -> Own {
    let identity = Identity::from_secret(Hash::of(&encode(&number)).0);
    Own { identity, name: format!("p{number}").parse().unwrap(), is_bot: false }
}

/// Person 0 has founded it, and the first so many joined it at the start.
pub fn ladder_of(members: usize) -> Ledger {
    let mut ledger = person(0).found("Office".parse().unwrap(), false, Nonce([7; 32]), START);
    (0..members).for_each(|number| person(number).join(&mut ledger, START).unwrap());
    ledger
}

/// With so many wins of one member over another.
pub fn busy_ladder(members: usize, games: usize) -> Ledger {
    let mut ledger = ladder_of(members);
    for game in 0..games {
        let (winner, step) = (game % members, 1 + game / members % (members - 1));
        ledger.add_log(&win(winner, (winner + step) % members, TODAY + game as u64)).unwrap();
    }
    ledger
}

pub fn table(ledger: &Ledger) -> LadderView {
    ledger.view(None, Time(START.0 + 1000 * 365 * DAY))
}

/// A game in which each has placed a stone.
#[derive(Clone)]
pub struct Game {
    players: [Own; 2],
    pub log: Log,
}

impl Game {
    pub fn new(players: [Own; 2], date: u64, terms: Terms) -> Self {
        let seated = players.each_ref().map(|own| Player {
            key: own.key(),
            name: own.name.clone(),
            is_bot: own.is_bot,
            nonce: Nonce([0; 32]),
        });
        let header = Header { terms, players: seated, date, origin: Origin::Hall };
        let mut log = Log::new(header.clone()).unwrap();
        for seat in Seat::BOTH {
            let header = players[seat].identity.sign((), header.clone()).into();
            log.insert(&Item::Header { seat, header }).unwrap();
        }
        Self { players, log }.play("h8 a1")
    }

    pub fn between(first: usize, second: usize, date: u64) -> Self {
        Self::new([first, second].map(person), date, Terms::default())
    }

    pub fn play(mut self, points: &str) -> Self {
        for point in points.split(' ') {
            let at = self.log.position();
            let action = Action::Move(point.parse().map_or(Move::Pass, Move::Place));
            let entry = Entry { seq: at.seq + 1, after: at.head, action, spent_ms: 900 };
            let signed = self.players[at.writer()].identity.sign(self.log.id(), entry);
            self.log.insert(&Item::Entry(signed)).unwrap();
        }
        self
    }

    pub fn state(mut self, seat: Seat, kind: StatementKind) -> Self {
        let statement = Statement { seat, after: self.log.position().head, kind };
        let signed = self.players[seat].identity.sign(self.log.id(), statement);
        self.log.insert(&Item::Statement(signed)).unwrap();
        self
    }

    pub fn resign(self, seat: Seat) -> Self {
        self.state(seat, StatementKind::Resignation)
    }
}

pub fn win(winner: usize, loser: usize, date: u64) -> Log {
    Game::between(winner, loser, date).resign(Seat::Second).log
}

/// What appending that adds to a ladder's file.
pub fn record(body: &impl Serialize) -> Vec<u8> {
    let body = encode(body);
    [&(body.len() as u32).to_le_bytes(), &Hash::of(&body).0[..8], &body].concat()
}

/// A file with so many more wins of person 0 over person 1, whose certificates are only filler.
/// A profile's own file is trusted, so this makes a large ladder in no time.
pub fn padded(ledger: &Ledger, games: usize, certificate_bytes: usize) -> Vec<u8> {
    let (players, filler) = ([0, 1].map(|it| person(it).key()), vec![0u8; certificate_bytes]);
    let played = |game| (Hash::of(&encode(&game)), players, TODAY, Some(Seat::First), true, 1u8);
    let records = (0..games).flat_map(|game| record(&(1u8, played(game), &filler)));
    file::write(ledger).into_iter().chain(records).collect()
}
