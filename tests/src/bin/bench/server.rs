//! The account server under load, on loopback, with the load made on the same machine.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use futures::StreamExt;
use sha2::{Digest, Sha256};
use tokio::{task::JoinSet, time::sleep};
use wuzi_client::{AccountClient, ApiError, OnlineCommand};
use wuzi_protocol::{
    Act, Command, Path, Terms,
    api::{Secret, TicketState},
    log::file,
};
use wuzi_rules::{Move, Size};
use wuzi_tests::{Lab, Player, Process, Server, Storage};

use crate::{latency::Front, report, usage};

const CLIENTS: usize = 5000;
const TICKETS_PER_SECOND: u32 = 100;
/// The server is killed after this many tickets, and the ten seconds that follow are not timed.
const KILLED_AT: usize = 2500;
const RELAYED_GAMES: usize = 200;

/// A ticket's pair, when it was asked for, and when its holder learnt of the pairing.
type Pairings = Arc<Mutex<BTreeMap<u64, ([u64; 2], Instant, Instant)>>>;

fn token(number: usize) -> Secret {
    Secret(format!("token-{number}"))
}

/// Straight into the database: hashing this many passwords would take minutes and measure Argon2.
async fn seed(storage: &Storage, accounts: usize) {
    sqlx::any::install_default_drivers();
    let pool = sqlx::AnyPool::connect(&storage.database_url()).await.unwrap();
    let rows =
        |row: &dyn Fn(usize) -> String| (1..=accounts).map(row).collect::<Vec<_>>().join(",");
    let hash = |id| data_encoding::HEXLOWER.encode(&Sha256::digest(token(id).0));
    let sql = format!(
        "INSERT INTO accounts (id, username, folded_name, password_hash, rating, deviation, volatility) VALUES {};
         INSERT INTO sessions (token_hash, account, address, expires_at) VALUES {}",
        rows(&|id| format!("({id}, 'p{id}', 'p{id}', '', 1500, 350, 0.06)")),
        rows(&|id| format!("('{}', {id}, '', {})", hash(id), i64::MAX)),
    );
    sqlx::raw_sql(sqlx::AssertSqlSafe(sql)).execute(&pool).await.unwrap();
    pool.close().await;
}

async fn retried<T, F: Future<Output = Result<T, ApiError>>>(request: impl Fn() -> F) -> T {
    loop {
        match request().await {
            Ok(answer) => return answer,
            Err(error) => assert!(error.is_transient(), "{error}"),
        }
        sleep(Duration::from_secs(1)).await;
    }
}

/// Queues, signs up for the match, and then polls it for as long as the benchmark runs.
async fn client(player: Player, pairings: Pairings) {
    let (asked, request) = (Instant::now(), player.request());
    let mut ticket = retried(|| player.api.take_ticket(&request)).await;
    while ticket.state == TicketState::Waiting {
        ticket = retried(|| player.api.ticket(ticket.number, true)).await;
    }
    let known = Instant::now();
    let log = player.sign_up(&ticket);
    let pair = log.header().pairing().unwrap().tickets;
    assert!(pairings.lock().unwrap().insert(ticket.number, (pair, asked, known)).is_none());
    retried(|| player.api.upload(log.id(), file::write(&log), wuzi_client::Appeal::None)).await;
    let mut revision = 0;
    loop {
        let state = retried(|| player.api.follow(log.id(), revision)).await.state;
        assert_eq!(state.result, None);
        revision = state.revision;
    }
}

async fn load(name: &str, storage: Storage) {
    let mut server = storage.serve("");
    seed(&storage, CLIENTS).await;
    let api = AccountClient::new(server.url.parse().unwrap(), None).unwrap();
    let (pairings, mut clients) = (Pairings::default(), JoinSet::new());
    let mut arrivals = tokio::time::interval(Duration::from_secs(1) / TICKETS_PER_SECOND);
    let (mut cpu, mut peak) = (Duration::ZERO, 0.0);
    for number in 1..=CLIENTS {
        arrivals.tick().await;
        clients.spawn(client(Player::with_token(&api, token(number)), pairings.clone()));
        let used = || usage::cpu_time(server.process.id());
        match number {
            500 | 4500 => cpu = used(),
            1000 | 5000 => println!(
                "{name}: the server's CPU for each ticket up to {number} clients: {:.2?}",
                (used() - cpu) / 500
            ),
            KILLED_AT => {
                peak = usage::peak_megabytes(server.process.id());
                let listen = format!("--listen {}", server.url.trim_start_matches("http://"));
                drop(server);
                server = storage.serve(&listen);
            }
            _ => {}
        }
    }
    while pairings.lock().unwrap().len() < CLIENTS {
        assert!(clients.try_join_next().is_none(), "a client failed");
        sleep(Duration::from_millis(100)).await;
    }
    sleep(Duration::from_secs(12)).await;
    assert!(clients.try_join_next().is_none(), "a client failed");

    let pairings = pairings.lock().unwrap();
    assert!((1..).zip(&*pairings).all(|(place, (&number, (pair, ..)))| number == place
        && *pair == [(number - 1) | 1, number.next_multiple_of(2)]));
    let seconds = (2..=CLIENTS as u64)
        .step_by(2)
        .filter(|&second| !(KILLED_AT - 10..KILLED_AT + 1000).contains(&(second as usize)));
    let mut delays: Vec<Duration> = seconds
        .map(|second| pairings[&second].2.max(pairings[&(second - 1)].2) - pairings[&second].1)
        .collect();
    delays.sort();
    println!(
        "{name}: {CLIENTS} tickets paired once and in order; pairing known to both at p99 {:.2?}",
        delays[delays.len() * 99 / 100]
    );
    report(&format!("{name}: pairing known to both"), delays);
    println!(
        "{name}: server's peak memory {:.0} MB",
        usage::peak_megabytes(server.process.id()).max(peak)
    );
}

pub fn tickets() {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    runtime.block_on(load("SQLite", Storage::sqlite()));
    runtime.block_on(load("PostgreSQL", Storage::postgres()));
}

/// Whole clients, kept on the relay by a firewall that lets UDP and TCP through to the server alone.
pub fn relayed_games() {
    let nft = |rules: &str| {
        assert!(std::process::Command::new("nft").arg(rules).status().unwrap().success())
    };
    nft(
        "table inet relay { chain out { type filter hook output priority 0; th dport != 29480-29481 th sport != 29480-29481 drop; }; }",
    );
    for (name, storage) in [("SQLite", Storage::sqlite()), ("PostgreSQL", Storage::postgres())] {
        let server: Server = storage.serve("--listen 127.0.0.1:29480 --relay-port 29481");
        tokio::runtime::Runtime::new().unwrap().block_on(seed(&storage, 2 * RELAYED_GAMES));
        let secret = data_encoding::HEXLOWER
            .decode(std::fs::read(storage.folder().join("server.key")).unwrap().trim_ascii());
        let key = wuzi_protocol::Identity::from_secret(secret.unwrap().try_into().unwrap()).key();
        let fronts: Vec<Front> = (1..=2 * RELAYED_GAMES)
            .map(|number| {
                let session = serde_json::json!({ "token": token(number), "username": "p", "server": key });
                let front = Front::logged_in(serde_json::json!({ "version": 1, "server": server.url, "username": "p", "session": session }));
                front.client.send(OnlineCommand::Search { terms: Terms::online(), friend: None });
                front.wait(|view| view.online.search.as_ref().is_some_and(|search| search.ticket.is_some()) || !view.tables.is_empty());
                front
            })
            .collect();
        let is_relayed = |view: &wuzi_client::View| {
            view.tables.first().is_some_and(|table| {
                table.game.links.iter().flatten().any(|link| link.path == Path::Relayed)
            })
        };
        fronts.iter().for_each(|front| _ = front.wait(is_relayed));
        let points =
            Size::default().points().filter(|at| at.column % 2 == 0 && at.row % 2 == 0).take(10);
        let moves = points.enumerate().flat_map(|(turn, point)| {
            fronts.chunks(2).map(move |pair| {
                let (game, start) = (pair[0].wait(|_| true).0.tables[0].game.id, Instant::now());
                pair[turn % 2].client.send(Command::Act(game, Act::Play(Move::Place(point))));
                pair[1 - turn % 2]
                    .wait(|view| view.tables[0].game.line.len() > turn && is_relayed(view))
                    .1
                    - start
            })
        });
        report(&format!("{name}: a move, in each of {RELAYED_GAMES} relayed games in turn"), moves);
        println!(
            "{name}: server's peak memory {:.0} MB",
            usage::peak_megabytes(server.process.id())
        );
    }
    nft("delete table inet relay");
}

/// Nine moves at this pace outlast libp2p's default circuit six times over.
pub fn long_relayed_game() {
    let (mut lab, storage) = (Lab::default(), Storage::sqlite());
    let public = lab.host("public");
    let server = Server::start(&mut storage.command(|program| public.command(program)));
    let mut bots = ["ada", "bo"].map(|name| {
        let arguments = format!(
            "bot --json --pace 80000 --clock 60+0 --server {} --user {name} --register",
            server.url
        );
        Process::spawn(lab.home(name, true).wuzi(&arguments).env("WUZI_PASSWORD", "correct horse"))
    });
    bots[0].wait_for(|line| line["path"] == "relayed");
    let (start, known) = (Instant::now(), bots[0].seen.len());
    bots[0].wait_for(|line| line["seq"] == 9);
    let changes = bots[0].seen[known..].iter().filter(|(line, _)| line["event"] == "link").count();
    println!(
        "a relayed game: nine moves in {:.0?}, with {changes} changes of link",
        start.elapsed()
    );
}

pub fn registrations() {
    let storage = Storage::sqlite();
    let server = storage.serve("");
    let api = AccountClient::new(server.url.parse().unwrap(), None).unwrap();
    let register = async |number| Player::register(&api, &format!("player{number}")).await;
    let burst = futures::stream::iter(0..100).map(register).buffer_unordered(20).count();
    let count = tokio::runtime::Runtime::new().unwrap().block_on(burst);
    println!(
        "{count} registrations, 20 at a time: {:.0} MB at the peak",
        usage::peak_megabytes(server.process.id())
    );
}
