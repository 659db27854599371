use std::{
    path::Path,
    sync::{Arc, mpsc},
    time::Duration,
};

use wuzi_client::{
    ArchiveCommand, Client, Command, Destination, Host, Listed, LocalCommand, Options, Profile,
    Update, View,
};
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
        Self::on(&Host::start().unwrap(), folder, name, Options::loopback())
    }

    pub fn on(host: &Host, folder: &Path, name: &str, options: Options) -> Self {
        let profile = Profile::open(Some(folder), Some(&name.parse().unwrap())).unwrap();
        let (sender, updates) = mpsc::channel();
        let publish = move |update| _ = sender.send(update);
        let (client, view) = host.add(profile, options, publish).unwrap();
        Self { client, view, updates }
    }

    #[track_caller]
    pub fn next(&mut self) -> Update {
        let update = self.updates.recv_timeout(Duration::from_secs(60));
        let update = update.unwrap_or_else(|_| panic!("stuck at {:#?}", self.view));
        self.take(&update);
        update
    }

    /// Only the newest view counts, and only if it was made after this front's last command.
    #[track_caller]
    pub fn wait(&mut self, wanted: impl Fn(&View) -> bool) {
        loop {
            while let Ok(update) = self.updates.try_recv() {
                self.take(&update);
            }
            if self.client.is_current(&self.view) && wanted(&self.view) {
                return;
            }
            self.next();
        }
    }

    /// Sends a command, and waits for the view that shows it taken up.
    #[track_caller]
    pub fn tell(&mut self, command: impl Into<Command>) {
        self.client.send(command);
        self.wait(|_| true);
    }

    /// Sends a command, and returns the first update that `pick` makes something of.
    #[track_caller]
    pub fn ask<T>(&mut self, command: impl Into<Command>, pick: impl Fn(Update) -> Option<T>) -> T {
        self.client.send(command);
        loop {
            if let Some(answer) = pick(self.next()) {
                return answer;
            }
        }
    }

    fn take(&mut self, update: &Update) {
        if let Update::View(view) = update {
            self.view = view.clone();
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

    /// The games of the archive.
    pub fn listed(&mut self) -> Vec<Listed> {
        self.client.send(ArchiveCommand::Load);
        self.wait(|view| view.archive.volumes.is_some());
        let volumes = self.view.archive.volumes.iter().flat_map(|all| all.iter());
        volumes.flat_map(|volume| volume.games.clone()).collect()
    }

    pub fn place_locally(&mut self, point: &str) {
        self.tell(LocalCommand::Play(Move::Place(point.parse().unwrap())));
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
