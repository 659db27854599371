//! Writes logs item by item, with both players' keys to hand.

use wuzi_protocol::{
    Identity, Nonce, Signed, Terms,
    log::{
        Action, Consent, Entry, Header, Item, Log, Origin, Player, Proposal, Statement,
        StatementKind,
    },
};
use wuzi_rules::{Move, Seat};

pub const BLACK_WINS: &str = "h8 a1 h9 a2 h10 a3 h11 a4 h12";

#[derive(Clone)]
pub struct Script {
    pub log: Log,
    pub identities: [Identity; 2],
}

pub fn place(point: &str) -> Action {
    Action::Move(point.parse().map_or(Move::Pass, Move::Place))
}

impl Script {
    pub fn new(terms: Terms) -> Self {
        let identities = [1, 2].map(|byte| Identity::from_secret([byte; 32]));
        let players = [(0, "ada"), (1, "小明")].map(|(seat, name): (usize, &str)| Player {
            key: identities[seat].key(),
            name: name.parse().unwrap(),
            is_bot: seat == 1,
            nonce: Nonce([seat as u8; 32]),
        });
        let header = Header { terms, players, date: 1_800_000_000, origin: Origin::Hall };
        let mut log = Log::new(header.clone()).unwrap();
        for seat in Seat::BOTH {
            let header = identities[seat].sign((), header.clone()).into();
            log.insert(&Item::Header { seat, header }).unwrap();
        }
        Self { log, identities }
    }

    pub fn played(moves: &str) -> Self {
        let mut script = Self::new(Terms::default());
        script.play(moves);
        script
    }

    pub fn play(&mut self, moves: &str) {
        moves.split_whitespace().for_each(|point| self.add(&self.entry(place(point))));
    }

    #[track_caller]
    pub fn add(&mut self, item: &Item) {
        assert_eq!(self.log.insert(item), Ok(true));
    }

    pub fn state(&mut self, seat: Seat, kind: StatementKind) {
        self.add(&self.statement(seat, kind));
    }

    pub fn next(&self, action: Action) -> Entry {
        let position = self.log.position();
        Entry { seq: position.seq + 1, after: position.head, action, spent_ms: 1500 }
    }

    pub fn sign(&self, seat: Seat, entry: Entry) -> Item {
        Item::Entry(self.identities[seat].sign(self.log.id(), entry))
    }

    pub fn entry(&self, action: Action) -> Item {
        self.sign(self.log.position().writer(), self.next(action))
    }

    pub fn consent(&self, seat: Seat, proposal: Proposal) -> Signed<Consent> {
        let consent = Consent { after: self.log.position().head, proposal };
        self.identities[seat].sign(self.log.id(), consent)
    }

    pub fn agreed(&self, proposal: Proposal) -> Item {
        self.entry(Action::Agreed(self.consent(self.log.position().writer().other(), proposal)))
    }

    pub fn statement(&self, seat: Seat, kind: StatementKind) -> Item {
        let statement = Statement { seat, after: self.log.position().head, kind };
        Item::Statement(self.identities[seat].sign(self.log.id(), statement))
    }
}
