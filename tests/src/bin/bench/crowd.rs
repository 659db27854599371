//! Whole clients in this process, to fill a hall with.

use std::{
    sync::{Arc, mpsc},
    time::Duration,
};

use wuzi_client::{Client, Command, Destination, Host, Options, Profile, Update, View};
use wuzi_protocol::{Act, Command as NodeCommand, Terms};
use wuzi_rules::{Move, Point, Seat, TimeControl};
use wuzi_tests::PATIENCE;

use crate::usage;

pub const PLAYERS: usize = 100;
pub const GAMES: usize = 30;

/// A client whose views each come with the time that its thread has used.
pub struct Member {
    pub client: Client,
    views: mpsc::Receiver<(Arc<View>, Duration)>,
    pub view: Arc<View>,
    pub cpu_time: Duration,
    _folder: tempfile::TempDir,
}

impl Member {
    pub fn join(host: &Host, name: &str) -> Self {
        Self::open(host, tempfile::tempdir().unwrap(), name)
    }

    pub fn open(host: &Host, folder: tempfile::TempDir, name: &str) -> Self {
        let profile = Profile::open(Some(folder.path()), name.parse().ok().as_ref()).unwrap();
        let (sender, views) = mpsc::channel();
        let publish = move |update| {
            if let Update::View(view) = update {
                let _ = sender.send((view, usage::own_thread_time()));
            }
        };
        let (client, view) = host.add(profile, Options::loopback(), publish).unwrap();
        Self { client, views, view, cpu_time: Duration::ZERO, _folder: folder }
    }

    pub fn wait(&mut self, wanted: impl Fn(&View) -> bool) {
        while !wanted(&self.view) {
            (self.view, self.cpu_time) = self.views.recv_timeout(PATIENCE).unwrap();
        }
    }

    /// Sends a command, and waits for the view that shows it taken up.
    pub fn tell(&mut self, command: impl Into<Command>) {
        self.client.send(command);
        while !self.client.is_current(&self.view) {
            (self.view, self.cpu_time) = self.views.recv_timeout(PATIENCE).unwrap();
        }
    }

    pub fn meet(&mut self, other: &Self) {
        let invitation = other.view.invitation.clone().unwrap();
        self.client.send(Command::Join(Destination::Invitation(invitation)));
        self.wait(|view| view.neighbour(other.view.key).is_some());
    }

    /// Starts a game with a clock, in which this member plays Black.
    pub fn challenge(&mut self, white: &mut Self) {
        self.meet(white);
        let clock = TimeControl::Fischer { base_seconds: 900, increment_seconds: 3 };
        let terms = Terms { clock, ..Terms::default() };
        self.client.send(NodeCommand::Challenge { peer: white.view.key, terms, seat: Seat::First });
        white.wait(|view| !view.hall.requests.is_empty());
        white.client.send(NodeCommand::Accept(self.view.key));
        self.wait(|view| !view.tables.is_empty());
    }

    /// Places a stone, once the game has that many.
    pub fn play(&mut self, after: u32, point: Point) {
        self.wait(|view| view.tables.iter().any(|table| table.game.position.seq == after));
        let play = Act::Play(Move::Place(point));
        self.client.send(NodeCommand::Act(self.view.tables[0].game.id, play));
    }
}

/// The first of them play in pairs.
pub fn gather(host: &Host) -> Vec<Member> {
    let mut crowd: Vec<Member> =
        (0..PLAYERS).map(|number| Member::join(host, &format!("p{number}"))).collect();
    pairs(&mut crowd).iter_mut().for_each(|[black, white]| black.challenge(white));
    crowd
}

pub fn pairs(crowd: &mut [Member]) -> &mut [[Member; 2]] {
    &mut crowd.as_chunks_mut().0[..GAMES]
}
