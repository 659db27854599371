//! From one client being told to move until the other's view shows it, on loopback.

use std::{
    sync::{Arc, Condvar, Mutex},
    time::{Duration, Instant},
};

use tempfile::TempDir;
use wuzi_client::{Client, Options, Profile, Update, View};
use wuzi_protocol::{Act, Command, Terms};
use wuzi_rules::{Move, Point, Seat, Setup, Size};
use wuzi_tests::{PATIENCE, Process, program};

use crate::{floor::Floor, report};

const MOVES: usize = 80;
/// Quick for people, yet long enough for each move to be dealt with before the next.
const PACE: Duration = Duration::from_millis(90);

type Latest = Option<(Arc<View>, Instant)>;

/// A client in this process, with its latest view and the time that it was published.
pub struct Front {
    pub client: Client,
    latest: Arc<(Mutex<Latest>, Condvar)>,
    folder: TempDir,
}

impl Front {
    pub fn start(name: &str, join: Option<&Self>) -> Self {
        Self::open(tempfile::tempdir().unwrap(), name, Options::default(), join)
    }

    pub fn logged_in(account: serde_json::Value) -> Self {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("account.json"), account.to_string()).unwrap();
        Self::open(folder, "online", Options::loopback(), None)
    }

    fn open(folder: TempDir, name: &str, options: Options, join: Option<&Self>) -> Self {
        let profile = Profile::open(Some(folder.path()), name.parse().ok().as_ref()).unwrap();
        let latest = Arc::<(Mutex<Latest>, Condvar)>::default();
        let shared = latest.clone();
        let (client, view) = Client::start(profile, options, move |update| {
            if let Update::View(view) = update {
                *shared.0.lock().unwrap() = Some((view, Instant::now()));
                shared.1.notify_all();
            }
        })
        .unwrap();
        latest.0.lock().unwrap().get_or_insert((view, Instant::now()));
        join.into_iter().for_each(|other| {
            client.send(wuzi_client::Command::Join(other.address().parse().unwrap()))
        });
        Self { client, latest, folder }
    }

    /// Returns the profile's folder.
    pub fn stop(self) -> TempDir {
        self.folder
    }

    pub fn address(&self) -> String {
        self.wait(|_| true).0.invitation.as_ref().unwrap().to_string()
    }

    pub fn wait(&self, wanted: impl Fn(&View) -> bool) -> (Arc<View>, Instant) {
        let is_pending = |latest: &mut Latest| !wanted(&latest.as_ref().unwrap().0);
        let (latest, wait) = self
            .latest
            .1
            .wait_timeout_while(self.latest.0.lock().unwrap(), PATIENCE, is_pending)
            .unwrap();
        assert!(!wait.timed_out());
        latest.clone().unwrap()
    }
}

pub struct Table {
    pub fronts: [Front; 2],
    _spectators: Vec<(Process, TempDir)>,
}

impl Table {
    pub fn start(name: &str, spectators: usize) -> Self {
        let black = Front::start(name, None);
        let white = Front::start("white", Some(&black));
        let [first, second] = [&black, &white].map(|front| front.wait(|_| true).0.key);
        black.wait(|view| view.neighbour(second).is_some());
        let terms =
            Terms { setup: Setup { size: Size::MAX, ..Setup::default() }, ..Terms::default() };
        black.client.send(Command::Challenge { peer: second, terms, seat: Seat::First });
        white.wait(|view| !view.hall.requests.is_empty());
        white.client.send(Command::Accept(first));
        let watchers = (0..spectators).map(|_| {
            let folder = tempfile::tempdir().unwrap();
            let mut command = std::process::Command::new(program("wuzi"));
            (Process::spawn(command.args(["watch", name, "--profile"]).arg(folder.path())), folder)
        });
        let table = Self { _spectators: watchers.collect(), fronts: [black, white] };
        for front in &table.fronts {
            front.wait(|view| {
                view.tables.first().is_some_and(|table| table.game.spectators.len() == spectators)
            });
        }
        table
    }

    pub fn time_move(&self, turn: usize) -> Duration {
        let (mover, other) = (&self.fronts[turn % 2], &self.fronts[1 - turn % 2]);
        let game = mover.wait(|_| true).0.tables[0].game.id;
        let point = spaced_point(turn);
        let start = Instant::now();
        mover.client.send(Command::Act(game, Act::Play(Move::Place(point))));
        other.wait(|view| view.tables[0].game.line.len() > turn).1 - start
    }
}

/// Stones two points apart never make a row.
pub fn spaced_point(turn: usize) -> Point {
    Size::MAX.points().filter(|at| at.column % 2 == 0 && at.row % 2 == 0).nth(turn).unwrap()
}

pub fn moves() {
    let (plain, watched, mut floor) =
        (Table::start("plain", 0), Table::start("watched", 20), Floor::start());
    std::thread::sleep(Duration::from_secs(2));
    // Taken in turn, so that the disk's moods fall on all three alike.
    let mut timings = [const { Vec::new() }; 3];
    for turn in 0..MOVES {
        for (kind, timings) in timings.iter_mut().enumerate() {
            std::thread::sleep(PACE);
            timings.push(match kind {
                0 => floor.time_message(),
                1 => plain.time_move(turn),
                _ => watched.time_move(turn),
            });
        }
    }
    let [floor, plain, watched] = timings;
    let floor = report("floor: sign, write, send, check, write", floor);
    let plain = report("a move reaching the other side", plain);
    let watched = report("the same with 20 spectators", watched);
    println!(
        "a move is {:.2}x the floor; spectators make it {:.2}x",
        plain.div_duration_f64(floor),
        watched.div_duration_f64(plain)
    );
}
