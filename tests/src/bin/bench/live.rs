//! What following the hall's games costs.

use std::{
    sync::{Arc, mpsc},
    time::{Duration, Instant},
};

use wuzi_client::{Client, Command, Destination, Host, Options, Profile, Update, View};
use wuzi_protocol::{Act, Command as NodeCommand, Terms};
use wuzi_rules::{Move, Point, Seat};
use wuzi_tests::{Lab, PATIENCE, Process, Screen};

use crate::usage;

const PLAYERS: usize = 100;
const GAMES: usize = 30;
const MOVES: u8 = 10;
/// Quick, for people.
const PACE: Duration = Duration::from_secs(3);

/// The real window, left on its home screen.
pub fn window() {
    let mut lab = Lab::default();
    let pace = PACE.as_millis();
    let bots = (0..6).flat_map(|game| {
        let rival = lab.host(&format!("white{game}")).run(&format!("bot --pace {pace}"));
        let options = format!("bot --pace {pace} --clock 10+5 --challenge white{game}");
        let mut bot = lab.host(&format!("black{game}")).run(&options);
        bot.event("started");
        [bot, rival]
    });
    let _bots: Vec<Process> = bots.collect();
    let screen = Screen::default();
    let window = screen.launch(&lab.host("ada"));
    screen.wait_for_first_frame();
    // Not the launch's own work.
    std::thread::sleep(Duration::from_secs(5));
    let cpu = usage::busiest(&[window.id()], Duration::from_secs(20));
    println!("idle window with six games live: {cpu:.2}% of a core");
}

/// A client whose views each come with the time that its thread has used.
struct Member {
    client: Client,
    views: mpsc::Receiver<(Arc<View>, Duration)>,
    view: Arc<View>,
    cpu_time: Duration,
    _folder: tempfile::TempDir,
}

impl Member {
    fn join(host: &Host, name: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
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

    fn wait(&mut self, wanted: impl Fn(&View) -> bool) {
        while !wanted(&self.view) {
            (self.view, self.cpu_time) = self.views.recv_timeout(PATIENCE).unwrap();
        }
    }

    fn meet(&mut self, other: &Self) {
        let invitation = other.view.invitation.clone().unwrap();
        self.client.send(Command::Join(Destination::Invitation(invitation)));
        self.wait(|view| view.neighbour(other.view.key).is_some());
    }
}

/// A client alone on its thread, linked to everyone. They are linked only to it and their opponents.
pub fn large_hall() {
    let (own_host, crowd_host) = (Host::start().unwrap(), Host::start().unwrap());
    let mut follower = Member::join(&own_host, "follower");
    let mut crowd: Vec<Member> =
        (0..PLAYERS).map(|number| Member::join(&crowd_host, &format!("p{number}"))).collect();
    crowd.iter_mut().for_each(|member| member.meet(&follower));
    let pairs = &mut crowd.as_chunks_mut::<2>().0[..GAMES];
    for [black, white] in pairs.iter_mut() {
        black.meet(white);
        let (peer, terms) = (white.view.key, Terms::default());
        black.client.send(NodeCommand::Challenge { peer, terms, seat: Seat::First });
        white.wait(|view| !view.hall.requests.is_empty());
        white.client.send(NodeCommand::Accept(black.view.key));
        black.wait(|view| !view.tables.is_empty());
    }
    let all_show = |moves: u8| {
        move |view: &View| {
            let boards = view.live.iter().filter_map(|game| game.board.as_ref());
            boards.filter(|board| board.moves == usize::from(moves)).count() == GAMES
        }
    };
    follower.client.send(Command::FollowLive(true));
    follower.wait(all_show(0));

    let (start, used) = (Instant::now(), follower.cpu_time);
    for column in 0..MOVES {
        for pair in pairs.iter_mut() {
            let mover = &mut pair[usize::from(column % 2)];
            mover.wait(|view| view.tables.iter().any(|t| t.game.position.seq == u32::from(column)));
            let play = Act::Play(Move::Place(Point::new(column, 0)));
            mover.client.send(NodeCommand::Act(mover.view.tables[0].game.id, play));
            std::thread::sleep(PACE / GAMES as u32);
        }
    }
    follower.wait(all_show(MOVES));
    let cpu = 100.0 * (follower.cpu_time - used).div_duration_f64(start.elapsed());
    println!("a client following {GAMES} games among {PLAYERS} players: {cpu:.2}% of a core");
}
