//! Writes journals and games by hand, with every key at hand.

use wuzi_protocol::{
    GameId, Identity, Nonce, Signed, Terms,
    log::{Action, Entry, Header, Item, Log, Statement, StatementKind},
};
use wuzi_rules::{Move, Seat};
use wuzi_tournament::{
    Dossier, Fault, Format, LegId, Person, Plan, Proof, Taken,
    signed::{Application, Charter, Posting, Record, Step},
};

pub const TITLE: &str = "Friday cup";
pub const DATE: u64 = 1_800_000_000;
pub const FIRST_LEG: LegId = LegId { round: 0, board: 0, leg: 0 };

pub fn plan(format: Format, legs: u8) -> Plan {
    let terms = Terms { grace_seconds: 10, ..Terms::default() };
    Plan { title: TITLE.parse().unwrap(), format, terms, legs }
}

/// Number 0 directs, and number `n` is entrant `n - 1`.
pub fn identity(number: usize) -> Identity {
    Identity::from_secret([number as u8 + 1; 32])
}

pub fn charter(director: &Identity, plan: Plan, seed: u8) -> Signed<Charter> {
    let person = Person { key: director.key(), name: "director".parse().unwrap() };
    director.sign(
        (),
        Charter { plan, director: person, date: DATE, seed: Nonce([seed; 32]), pairing: 1 },
    )
}

pub fn application(by: &Identity, name: &str, serial: u32, is_entering: bool) -> Application {
    let person = Person { key: by.key(), name: name.parse().unwrap() };
    Application { person, is_bot: false, serial, is_entering }
}

/// The next posting, whether or not the rules allow it.
pub fn posting(dossier: &Dossier, by: &Identity, step: Step) -> Signed<Posting> {
    let (count, after) = dossier.head();
    by.sign(dossier.id(), Posting { number: count + 1, after, date: DATE, step })
}

/// A game of two moves, in which those seats then resign.
pub fn resigned(header: Header, keys: &[Identity], losers: &[Seat]) -> Log {
    let key = |seat: Seat| keys.iter().find(|it| it.key() == header.players[seat].key).unwrap();
    let mut log = Log::new(header.clone()).unwrap();
    for seat in Seat::BOTH {
        log.insert(&Item::Header { seat, header: key(seat).sign((), header.clone()).into() })
            .unwrap();
    }
    for (seat, point) in [(Seat::First, "h8"), (Seat::Second, "i9")] {
        log.insert(&entry(&log, key(seat), point)).unwrap();
    }
    for &seat in losers {
        let said = Statement { seat, after: log.position().head, kind: StatementKind::Resignation };
        log.insert(&Item::Statement(key(seat).sign(log.id(), said))).unwrap();
    }
    log
}

pub fn entry(log: &Log, by: &Identity, point: &str) -> Item {
    let (position, action) = (log.position(), Action::Move(Move::Place(point.parse().unwrap())));
    let entry = Entry { seq: position.seq + 1, after: position.head, action, spent_ms: 900 };
    Item::Entry(by.sign(log.id(), entry))
}

pub fn game_record(log: &Log) -> Record {
    Record::Game(Proof::of(log).unwrap().bytes().into())
}

/// A new copy of the charter and that many postings.
pub fn up_to(dossier: &Dossier, postings: u32) -> Dossier {
    let mut records = dossier.records();
    let Some(Record::Charter(charter)) = records.next() else { panic!("a charter comes first") };
    let mut copy = Dossier::new(charter).unwrap();
    records.take(postings as usize).for_each(|record| _ = copy.take(&record).unwrap());
    copy
}

#[derive(Clone)]
pub struct Script {
    pub dossier: Dossier,
    pub keys: Vec<Identity>,
}

impl Script {
    pub fn entered(format: Format, legs: u8, names: &[&str]) -> Self {
        let keys: Vec<_> = (0..=names.len()).map(identity).collect();
        let dossier = Dossier::new(charter(&keys[0], plan(format, legs), 7)).unwrap();
        let mut script = Self { dossier, keys };
        for (number, name) in (1..).zip(names) {
            script.post(script.grant(number, name, 1, true));
        }
        script
    }

    pub fn grant(&self, number: usize, name: &str, serial: u32, is_entering: bool) -> Step {
        let by = identity(number);
        Step::Grant(by.sign(self.dossier.id(), application(&by, name, serial, is_entering)))
    }

    #[track_caller]
    pub fn post(&mut self, step: Step) {
        assert_eq!(self.try_post(step, None), Ok(Taken::Added));
    }

    /// As another copy would take it from the present director.
    pub fn try_post(&mut self, step: Step, proof: Option<&[u8]>) -> Result<Taken, Fault> {
        let director = self.dossier.view().director.key;
        let by = self.keys.iter().find(|it| it.key() == director).unwrap();
        self.dossier.take(&Record::Posting(posting(&self.dossier, by, step), proof.map(Vec::from)))
    }

    pub fn pair(&mut self) {
        let wuzi_scoring::Next::Rounds(rounds) = self.dossier.view().sheet.next() else { panic!() };
        rounds.into_iter().for_each(|round| self.post(Step::Round(round)));
    }

    pub fn game(&self, leg: LegId) -> GameId {
        self.dossier.view().leg(leg).unwrap().game
    }

    pub fn play(&self, leg: LegId, losers: &[Seat]) -> Log {
        resigned(self.dossier.header(self.game(leg)).unwrap(), &self.keys, losers)
    }

    pub fn try_result(&mut self, log: &Log) -> Result<Taken, Fault> {
        let proof = Proof::of(log).unwrap();
        self.try_post(Step::Result { game: log.id(), proof: proof.hash() }, Some(proof.bytes()))
    }

    #[track_caller]
    pub fn win(&mut self, leg: LegId, winner: Seat) {
        assert_eq!(self.try_result(&self.play(leg, &[winner.other()])), Ok(Taken::Added));
    }
}
