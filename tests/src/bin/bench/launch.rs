use std::{
    fs,
    path::Path,
    time::{Duration, Instant},
};

use wuzi_protocol::{
    Identity, Nonce, Terms,
    log::{self, Action, Entry, Header, Item, Log, Origin, Statement, StatementKind, file},
};
use wuzi_rules::{Move, Seat};
use wuzi_tests::{Host, Lab, Process, Screen, poll, program};

use crate::{report, usage};

const RUNS: usize = 9;

/// Names another `wuzi`, such as an earlier release, to be measured in turn with this one.
const BASELINE: &str = "WUZI_BENCH_BASELINE";

/// A window with a new profile, which has drawn its first frame.
struct Launched {
    at: Instant,
    window: Process,
    screen: Screen,
    _peer: Process,
    _lab: Lab,
}

impl Launched {
    fn beside_a_bot(program: &Path) -> Self {
        let mut lab = Lab::default();
        let bot = lab.host("peer");
        let peer = bot.run("bot");
        let log = || fs::read_to_string(bot.folder.join("wuzi.log")).ok();
        poll("the bot to listen", || log().filter(|log| log.contains("listening")));
        let (host, screen) = (lab.host("ada"), Screen::default());
        let at = Instant::now();
        let window = screen.launch_from(program, &host);
        screen.wait_for_first_frame();
        Self { at, window, screen, _peer: peer, _lab: lab }
    }
}

pub fn window() {
    let mut builds = vec![("", program("wuzi"))];
    builds.extend(std::env::var_os(BASELINE).map(|path| ("baseline: ", path.into())));
    let mut timings = vec![Vec::new(); builds.len()];
    for _ in 0..RUNS {
        for ((_, program), timings) in builds.iter().zip(&mut timings) {
            let launched = Launched::beside_a_bot(program);
            let frame = launched.at.elapsed();
            launched.screen.see("Challenge peer");
            timings.push([frame, launched.at.elapsed()]);
        }
    }
    let mut figures = Vec::new();
    for ((build, program), timings) in builds.iter().zip(timings) {
        let frame = report(&format!("{build}launch to first frame"), timings.iter().map(|t| t[0]));
        let listed = timings.iter().map(|t| t[1]);
        report(&format!("{build}launch to a screen reader finding a running peer"), listed);
        let Launched { window, screen, .. } = &Launched::beside_a_bot(program);
        // Not the launch's own work.
        std::thread::sleep(Duration::from_secs(2));
        let cpu = usage::busiest(&[window.id()], Duration::from_secs(15));
        println!("{build}idle window: {cpu:.2}% of a core");
        screen.click("Challenge peer");
        screen.see("A1, empty");
        let peak = usage::peak_megabytes(window.id());
        println!("{build}window in a game, with a screen reader: {peak:.0} MB at its peak");
        figures.push((frame, peak));
    }
    if let [(frame, peak), (old_frame, old_peak)] = figures[..] {
        let (frame, memory) = (frame.div_duration_f64(old_frame), peak / old_peak);
        println!("beside the baseline: first frame {frame:.2} times, memory {memory:.2} times");
    }
}

pub fn discovery() {
    let mut lab = Lab::default();
    let _peer = lab.host("peer").run("bot");
    let timings = (0..RUNS).map(|run| first_game(&lab.host(&format!("host{run}"))));
    report("a bot's launch to its game starting", timings);
}

/// Each launch with the large profile alternates with one with an empty profile.
pub fn large_profile() {
    const GAMES: usize = 20_000;
    let mut lab = Lab::default();
    let _peer = lab.host("peer").run("bot");
    let hosts = [lab.host("empty"), lab.host("large")];
    hosts.iter().for_each(|host| _ = host.run("nearby --wait 0").exit_status());
    let key = fs::read(hosts[1].folder.join("key")).unwrap();
    let players = [Identity::from_file(&key).unwrap(), Identity::from_secret([1; 32])];
    fs::create_dir_all(hosts[1].folder.join("games")).unwrap();
    for log in (0..GAMES).map(|_| won_game(&players)) {
        fs::write(hosts[1].folder.join(format!("games/{}.wuzi", log.id())), file::write(&log))
            .unwrap();
    }
    // A profile that has played its games has listed them too.
    let (listing, history) = (hosts[1].run("bot"), hosts[1].folder.join("history.jsonl"));
    while fs::read_to_string(&history).unwrap_or_default().lines().count() <= GAMES {
        std::thread::sleep(Duration::from_secs(1));
    }
    drop(listing);

    let first_frame = |host: &Host| {
        let (screen, start) = (Screen::default(), Instant::now());
        let _window = screen.launch(host);
        screen.wait_for_first_frame();
        start.elapsed()
    };
    for (what, time) in
        [("first frame", &first_frame as &dyn Fn(&Host) -> Duration), ("a bot's game", &first_game)]
    {
        let runs: Vec<_> = (0..2 * RUNS).map(|_| hosts.each_ref().map(time)).collect();
        let [empty, large] = [0, 1].map(|side| {
            report(
                &format!("launch to {what}, {}", hosts[side].name),
                runs.iter().map(|run| run[side]),
            )
        });
        println!("{GAMES} games make it {:.2} times as long", large.div_duration_f64(empty));
    }
}

fn won_game(players: &[Identity; 2]) -> Log {
    let player = |identity: &Identity| log::Player {
        key: identity.key(),
        name: "someone".parse().unwrap(),
        is_bot: false,
        nonce: Nonce(rand::random()),
    };
    let header = Header {
        terms: Terms::default(),
        players: players.each_ref().map(player),
        date: 1_790_000_000,
        origin: Origin::Hall,
    };
    let mut log = Log::new(header.clone()).unwrap();
    for seat in Seat::BOTH {
        log.insert(&Item::Header { seat, header: players[seat].sign((), header.clone()).into() })
            .unwrap();
    }
    for point in "h8 a1 h9 a2 h10 a3 h11 b1 h12".split(' ') {
        let (at, action) = (log.position(), Action::Move(Move::Place(point.parse().unwrap())));
        let entry = Entry { seq: at.seq + 1, after: at.head, action, spent_ms: 100 };
        log.insert(&Item::Entry(players[at.writer()].sign(log.id(), entry))).unwrap();
    }
    let seal =
        Statement { seat: Seat::Second, after: log.position().head, kind: StatementKind::Seal };
    log.insert(&Item::Statement(players[1].sign(log.id(), seal))).unwrap();
    log
}

fn first_game(host: &Host) -> Duration {
    let start = Instant::now();
    let mut bot = host.run("bot --challenge peer --games 1");
    bot.event("started");
    let timing = bot.printed_at() - start;
    bot.exit_status();
    timing
}
