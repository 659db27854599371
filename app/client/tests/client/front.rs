use std::{
    path::Path,
    sync::{Arc, mpsc},
    time::Duration,
};

use wuzi_client::{Client, Command, Destination, Options, Profile, Update, View};
use wuzi_protocol::{Act, Command as NodeCommand, Terms};
use wuzi_rules::{Move, Seat};

/// A client on loopback alone, with no discovery.
pub struct Front {
    pub client: Client,
    pub view: Arc<View>,
    updates: mpsc::Receiver<Update>,
}

impl Front {
    pub fn start(folder: &Path, name: &str) -> Self {
        let profile = Profile::open(Some(folder), Some(&name.parse().unwrap())).unwrap();
        let (sender, updates) = mpsc::channel();
        let publish = move |update| _ = sender.send(update);
        let (client, view) = Client::start(profile, Options::loopback(), publish).unwrap();
        Self { client, view, updates }
    }

    #[track_caller]
    pub fn next(&mut self) -> Update {
        let update = self.updates.recv_timeout(Duration::from_secs(60));
        let update = update.unwrap_or_else(|_| panic!("stuck at {:#?}", self.view));
        if let Update::View(view) = &update {
            self.view = view.clone();
        }
        update
    }

    #[track_caller]
    pub fn wait(&mut self, wanted: impl Fn(&View) -> bool) {
        while !wanted(&self.view) {
            self.next();
        }
    }

    pub fn meet(&mut self, other: &mut Self) {
        let (own, theirs) = (self.view.key, other.view.key);
        self.client
            .send(Command::Join(Destination::Invitation(other.view.invitation.clone().unwrap())));
        self.wait(|view| view.neighbour(theirs).is_some());
        other.wait(|view| view.neighbour(own).is_some());
    }

    pub fn start_game(&mut self, other: &mut Self) {
        self.meet(other);
        self.client.send(NodeCommand::Challenge {
            peer: other.view.key,
            terms: Terms::default(),
            seat: Seat::First,
        });
        other.wait(|view| !view.hall.requests.is_empty());
        other.client.send(NodeCommand::Accept(self.view.key));
        [self, other].into_iter().for_each(|front| front.wait(|view| !view.tables.is_empty()));
    }

    pub fn place(&self, point: &str) {
        let action = Act::Play(Move::Place(point.parse().unwrap()));
        self.client.send(NodeCommand::Act(self.view.tables[0].game.id, action));
    }

    pub fn play(&mut self, other: &mut Self, moves: &str) {
        for point in moves.split(' ') {
            let seq = self.view.tables[0].game.position.seq;
            if self.view.tables[0].game.is_my_turn() { &*self } else { &*other }.place(point);
            self.wait(|view| view.tables[0].game.position.seq > seq);
            other.wait(|view| view.tables[0].game.position.seq > seq);
        }
    }
}
