use std::{
    fs,
    time::{Duration, Instant},
};

use wuzi_protocol::{
    Identity, Nonce, Terms,
    log::{self, Action, Entry, Header, Item, Log, Origin, Statement, StatementKind, file},
};
use wuzi_rules::{Move, Seat};
use wuzi_tests::{Host, Lab, Screen, poll};

use crate::{report, usage};

const RUNS: usize = 9;

/// Each launch is a first one, with a new profile.
pub fn window() {
    let mut lab = Lab::default();
    let _peer = lab.host("peer").run("bot");
    let (mut frames, mut listings, mut last) = (Vec::new(), Vec::new(), None);
    for run in 0..RUNS {
        drop(last.take());
        let (host, screen) = (lab.host(&format!("host{run}")), Screen::default());
        let start = Instant::now();
        let window = screen.launch(&host);
        screen.wait_for((10, 300), Screen::SIDEBAR);
        frames.push(start.elapsed());
        poll("the peer's avatar", || (screen.pixel((230, 218))[1] < 0x80).then_some(()));
        listings.push(start.elapsed());
        last = Some((window, screen));
    }
    report("launch to first frame", frames);
    report("launch to a running peer listed in the window", listings);
    let (window, screen) = last.unwrap();
    let cpu = usage::busiest(&[window.id()], Duration::from_secs(15));
    println!("idle window: {cpu:.2}% of a core");
    screen.click((915, 218));
    screen.wait_for((40, 40), Screen::WOOD);
    println!("window in a game: {:.0} MB at its peak", usage::peak_megabytes(window.id()));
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
        screen.wait_for((10, 300), Screen::SIDEBAR);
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
