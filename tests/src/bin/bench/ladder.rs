//! A newcomer to a ladder with a year of games, among whole clients in this process.

use std::{
    fs,
    path::Path,
    time::{Duration, Instant},
};

use rand::{RngExt, SeedableRng, rngs::StdRng, seq::IndexedRandom};
use tempfile::tempdir;
use wuzi_client::{
    Command, Host, LadderCommand, View,
    ladder::{Ledger, Own, Taken, file},
    now,
};
use wuzi_protocol::{
    EventId, Identity, Nonce, Terms, Time,
    log::{Action, Entry, Header, Item, Log, Origin, Player, Statement, StatementKind},
};
use wuzi_rules::{Move, Point, Rule, Seat, Setup};

use crate::{crowd::Member, report, timed};

const MEMBERS: usize = 50;
const YEAR_SECONDS: u64 = 365 * 86_400;
const PING_EVERY: Duration = Duration::from_millis(5);

/// Random stones, 40 on average, until the one whom the odds pick resigns.
fn play(people: &[Own], date: u64, rng: &mut StdRng) -> Log {
    let first = rng.random_range(0..people.len());
    let numbers = [first, (first + rng.random_range(1..people.len())) % people.len()];
    let players = numbers.map(|number| {
        let (key, name) = (people[number].key(), people[number].name.clone());
        Player { key, name, is_bot: false, nonce: Nonce(rng.random()) }
    });
    let setup =
        Setup { rule: *[Rule::Freestyle, Rule::Renju].choose(rng).unwrap(), ..Setup::default() };
    let terms = Terms { setup, ..Terms::default() };
    let header = Header { terms, players, date, origin: Origin::Hall };
    let (mut log, keys) =
        (Log::new(header.clone()).unwrap(), numbers.map(|it| &people[it].identity));
    for seat in Seat::BOTH {
        log.insert(&Item::Header { seat, header: keys[seat].sign((), header.clone()).into() })
            .unwrap();
    }
    let (points, moves): (Vec<Point>, _) =
        (setup.size.points().collect(), rng.random_range(25..=55));
    while log.position().seq < moves && !log.is_final() {
        let (at, stone) = (log.position(), Move::Place(*points.choose(rng).unwrap()));
        if at.game.check(stone).is_ok() {
            let (action, spent_ms) = (Action::Move(stone), rng.random_range(500..30_000));
            let entry = Entry { seq: at.seq + 1, after: at.head, action, spent_ms };
            log.insert(&Item::Entry(keys[at.writer()].sign(log.id(), entry))).unwrap();
        }
    }
    let lead = 100.0 + 15.0 * (numbers[0] as f64 - numbers[1] as f64);
    let is_won = rng.random_bool(1.0 / (1.0 + 10f64.powf(-lead / 400.0)));
    let seat = if is_won { Seat::Second } else { Seat::First };
    let resignation =
        Statement { seat, after: log.position().head, kind: StatementKind::Resignation };
    log.insert(&Item::Statement(keys[seat].sign(log.id(), resignation))).unwrap();
    log
}

fn year_of_games(people: &[Own], games: u64) -> Ledger {
    let founded = Time(now().0 - 1000 * YEAR_SECONDS);
    let mut ledger = people[0].found("Office".parse().unwrap(), true, Nonce([0; 32]), founded);
    people.iter().for_each(|own| own.join(&mut ledger, founded).unwrap());
    let half = |parity: u64| {
        let (mut ledger, mut rng) = (ledger.clone(), StdRng::seed_from_u64(parity));
        for game in (parity..games).step_by(2) {
            let log = play(people, founded.0 / 1000 + game * YEAR_SECONDS / games, &mut rng);
            assert_eq!(ledger.add_log(&log), Ok(Taken::New));
        }
        ledger
    };
    std::thread::scope(|scope| {
        let (odd, mut even) = (scope.spawn(|| half(1)), half(0));
        even.merge(&odd.join().unwrap());
        even
    })
}

fn write_profile(folder: &Path, own: &Own, id: EventId, ladder: &[u8]) {
    fs::create_dir_all(folder.join("ladders")).unwrap();
    assert!(!folder.join("key").exists(), "{} is a profile already", folder.display());
    fs::write(folder.join("key"), own.identity.to_file()).unwrap();
    fs::write(folder.join(format!("ladders/{id}.{}", file::EXTENSION)), ladder).unwrap();
}

fn games_shown(view: &View) -> usize {
    view.ladders.first().filter(|ladder| ladder.is_kept).map_or(0, |ladder| ladder.games)
}

/// The time until a newcomer has the table of those who are present, and the longest that their
/// client took over a command meanwhile.
fn join(present: &mut [Member], games: usize) -> (Duration, Duration) {
    let mut newcomer = Member::join(&Host::start().unwrap(), "newcomer");
    present.iter().for_each(|member| newcomer.meet(member));
    newcomer.wait(|view| !view.ladders.is_empty());
    let (key, start, mut longest) = (newcomer.view.key, Instant::now(), Duration::ZERO);
    newcomer.client.send(LadderCommand::Join(newcomer.view.ladders[0].id));
    while games_shown(&newcomer.view) < games {
        assert!(start.elapsed() < wuzi_tests::PATIENCE);
        longest = longest.max(timed(|| newcomer.tell(Command::DismissProblem)));
        std::thread::sleep(PING_EVERY);
    }
    let fetched = start.elapsed();
    for member in present {
        member.wait(|view| view.ladders[0].row_of(key).is_some());
        assert_eq!(member.view.ladders[0].rows, newcomer.view.ladders[0].rows);
    }
    (fetched, longest)
}

/// `WUZI_BENCH_GAMES` sets another size, and `WUZI_BENCH_PROFILE` names a new folder in which to
/// leave the founder's profile.
pub fn newcomer() {
    let games = std::env::var("WUZI_BENCH_GAMES").map_or(10_000, |it| it.parse().unwrap());
    let person = |number: usize| Own {
        identity: Identity::from_secret([number as u8; 32]),
        name: format!("p{number}").parse().unwrap(),
        is_bot: false,
    };
    let people: Vec<Own> = (0..MEMBERS).map(person).collect();
    let ledger = year_of_games(&people, games as u64);
    let bytes = file::write(&ledger);
    println!("{MEMBERS} members and {games} games, in {:.1} MB", bytes.len() as f64 / 1e6);
    if let Some(folder) = std::env::var_os("WUZI_BENCH_PROFILE") {
        write_profile(folder.as_ref(), &people[0], ledger.id(), &bytes);
    }
    report(
        "the table fitted",
        (0..5).map(|_| timed(|| _ = ledger.view(Some(people[0].key()), now()))),
    );
    report("its file verified", [timed(|| _ = file::verify(&bytes).unwrap())]);

    let (host, mut launches) = (Host::start().unwrap(), Vec::new());
    let launch = |own: &Own| {
        let folder = tempdir().unwrap();
        write_profile(folder.path(), own, ledger.id(), &bytes);
        let start = Instant::now();
        let mut member = Member::open(&host, folder, own.name.as_str());
        member.wait(|view| games_shown(view) == games);
        launches.push(start.elapsed());
        member.tell(LadderCommand::InviteAlways(ledger.id()));
        member
    };
    let mut members: Vec<Member> = people.iter().map(launch).collect();
    report("a member's launch to their table", launches);

    // In this order, everyone who is present has met each earlier newcomer.
    for present in [MEMBERS, 1] {
        let runs: Vec<_> = (0..3).map(|_| join(&mut members[..present], games)).collect();
        report(
            &format!("joining to the whole table, with {present} present"),
            runs.iter().map(|it| it.0),
        );
        report("the longest answer to a command meanwhile", runs.iter().map(|it| it.1));
    }
}
