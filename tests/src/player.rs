//! A player who uses the app's own account client and signs each item by hand, honestly or not.

use wuzi_client::AccountClient;
use wuzi_protocol::{
    Identity, Terms,
    api::{Credentials, Secret, Ticket, TicketRequest},
    log::{Action, Entry, Header, Item, Log, Statement, StatementKind},
};
use wuzi_rules::{Move, Seat};

#[derive(Clone)]
pub struct Player {
    pub api: AccountClient,
    pub identity: Identity,
}

pub fn credentials(name: &str, password: &str) -> Credentials {
    Credentials { username: name.into(), password: Secret(password.into()) }
}

impl Player {
    pub const PASSWORD: &str = "correct horse";

    pub fn with_token(api: &AccountClient, token: Secret) -> Self {
        Self { api: api.with_token(token), identity: Identity::from_secret(rand::random()) }
    }

    pub async fn register(api: &AccountClient, name: &str) -> Self {
        api.register(&credentials(name, Self::PASSWORD), None).await.unwrap();
        Self::with_token(api, api.log_in(&credentials(name, Self::PASSWORD)).await.unwrap().token)
    }

    /// The same player, who waits on a socket and not by long polls.
    pub fn on_socket(&self) -> Self {
        Self { api: self.api.with_socket(), ..self.clone() }
    }

    pub fn request(&self) -> TicketRequest {
        TicketRequest {
            key: self.identity.key(),
            terms: Terms::online(),
            rated: None,
            bot: false,
            friend: None,
        }
    }

    /// The log of a paired ticket's game, with this player's signature on its header.
    pub fn sign_up(&self, ticket: &Ticket) -> Log {
        let mut log =
            Log::new(Header::from(ticket.pairing.as_ref().unwrap().pairing().unwrap())).unwrap();
        self.sign_header(&mut log);
        log
    }

    pub fn sign_header(&self, log: &mut Log) {
        let header = self.identity.sign((), log.header().clone()).into();
        log.insert(&Item::Header { seat: self.seat(log), header }).unwrap();
    }

    pub fn write(&self, log: &mut Log, action: Action) {
        let entry = Entry {
            seq: log.position().seq + 1,
            after: log.position().head,
            action,
            spent_ms: 100,
        };
        log.insert(&Item::Entry(self.identity.sign(log.id(), entry))).unwrap();
    }

    pub fn state(&self, log: &mut Log, kind: StatementKind) {
        let statement = Statement { seat: self.seat(log), after: log.position().head, kind };
        log.insert(&Item::Statement(self.identity.sign(log.id(), statement))).unwrap();
    }

    /// The first seat's player and the second's each place the stones that are theirs.
    pub fn play(players: [&Self; 2], log: &mut Log, points: &str) {
        for point in points.split(' ') {
            players[log.position().writer()]
                .write(log, Action::Move(Move::Place(point.parse().unwrap())));
        }
    }

    fn seat(&self, log: &Log) -> Seat {
        log.header().seat_of(self.identity.key()).unwrap()
    }
}
