//! Many apps connected to a server at once, on loopback, with the load made on the same machine.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use tokio::{task::JoinSet, time::sleep};
use wuzi_client::{
    AccountClient, ApiError, Appeal,
    lobby::{Friends, Lobby, TicketAnswer, socket::Question},
};
use wuzi_protocol::{api::TicketState, log::file};
use wuzi_tests::{Player, Server, Storage};

use crate::usage;

const TICKETS_PER_SECOND: u32 = 100;
/// The tickets of one measurement.
const BATCH: usize = 1000;
/// One app in this many has the lobby open.
const ONE_VIEWER_IN: usize = 100;

/// A ticket's pair, when it was asked for, and when its holder learnt of the pairing.
type Pairings = Arc<Mutex<BTreeMap<u64, ([u64; 2], Instant, Instant)>>>;

/// A process needs a file for each app, and some to spare.
fn most_clients() -> usize {
    let limit = rlimit::Resource::NOFILE.get_soft().unwrap() as usize;
    (limit.saturating_sub(500) / 100 * 100).min(20_000)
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

/// As a window does: waits on its friends, and perhaps on the lobby.
async fn attend(api: AccountClient, is_viewer: bool) {
    let friends = async {
        let mut revision = 0;
        loop {
            revision =
                retried(|| api.ask::<Friends>(Question::Friends { revision })).await.revision;
        }
    };
    let lobby = async {
        let mut revision = 0;
        loop {
            revision =
                retried(|| api.ask::<Lobby>(Question::Lobby { page: 0, revision })).await.revision;
        }
    };
    if is_viewer { tokio::join!(friends, lobby).0 } else { friends.await }
}

/// Queues, signs up for the match, and then follows it for as long as the benchmark runs.
async fn play(player: Player, pairings: Pairings) {
    let (asked, request, api) = (Instant::now(), player.request(), &player.api);
    let mut ticket = retried(|| api.take_ticket(&request)).await;
    while ticket.state == TicketState::Waiting {
        let question = || api.ask::<TicketAnswer>(Question::Ticket { number: ticket.number });
        ticket = retried(question).await.ticket;
    }
    let (known, log) = (Instant::now(), player.sign_up(&ticket));
    let pair = log.header().pairing().unwrap().tickets;
    assert!(pairings.lock().unwrap().insert(ticket.number, (pair, asked, known)).is_none());
    retried(|| api.upload(log.id(), file::write(&log), Appeal::None)).await;
    let mut revision = 0;
    loop {
        let state = retried(|| api.follow(log.id(), revision)).await.state;
        assert_eq!(state.result, None);
        revision = state.revision;
    }
}

#[derive(Default)]
struct Crowd {
    tasks: JoinSet<()>,
    pairings: Pairings,
    tickets: usize,
}

impl Crowd {
    async fn connect(&mut self, players: &[Player]) {
        for (number, player) in players.iter().enumerate() {
            retried(|| player.api.relay(player.identity.key())).await;
            self.tasks.spawn(attend(player.api.clone(), number % ONE_VIEWER_IN == 0));
        }
    }

    /// Returns how long each pair took, from its second ticket until both knew.
    async fn queue(
        &mut self,
        players: &[Player],
        mut meanwhile: impl FnMut(usize),
    ) -> Vec<Duration> {
        let mut arrivals = tokio::time::interval(Duration::from_secs(1) / TICKETS_PER_SECOND);
        for (number, player) in players.iter().enumerate() {
            arrivals.tick().await;
            self.tasks.spawn(play(player.clone(), self.pairings.clone()));
            meanwhile(number);
        }
        let before = self.tickets as u64;
        self.tickets += players.len();
        while self.pairings.lock().unwrap().len() < self.tickets {
            self.idle(Duration::from_millis(10)).await;
        }
        let pairings = self.pairings.lock().unwrap();
        let is_in_order = |(place, (&number, (pair, ..))): (u64, (&u64, &([u64; 2], _, _)))| {
            number == place && *pair == [(number - 1) | 1, number.next_multiple_of(2)]
        };
        assert!((1..).zip(&*pairings).all(is_in_order));
        let seconds = (before + 2..=self.tickets as u64).step_by(2);
        let delay =
            |second| pairings[&second].2.max(pairings[&(second - 1)].2) - pairings[&second].1;
        seconds.map(delay).collect()
    }

    async fn measure(&mut self, name: &str, server: &Server, players: &[Player], clients: usize) {
        wait_for_sockets(server, clients).await;
        self.idle(Duration::from_secs(10)).await;
        let cpu = usage::cpu_time(server.process.id());
        let mut delays = self.queue(players, |_| ()).await;
        let cpu = (usage::cpu_time(server.process.id()) - cpu) / players.len() as u32;
        delays.sort();
        let [median, p99] = [50, 99].map(|share| delays[delays.len() * share / 100]);
        println!(
            "{name}, {clients} clients: both know in {median:.2?}, at p99 {p99:.2?}; the server's CPU for a ticket {cpu:.2?}"
        );
    }

    /// Fails if a client has, as one does whose match is ruled on.
    async fn idle(&mut self, span: Duration) {
        sleep(span).await;
        assert!(self.tasks.try_join_next().is_none(), "a client failed");
    }
}

async fn metric(server: &Server, name: &str) -> Option<usize> {
    let http = reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap();
    let page = http.get(format!("{}/metrics", server.url)).send().await.ok()?.text().await.ok()?;
    page.lines().find_map(|line| line.strip_prefix(name)?.trim().parse().ok())
}

async fn wait_for_sockets(server: &Server, clients: usize) {
    while metric(server, "wuzi_sockets").await != Some(clients) {
        sleep(Duration::from_millis(500)).await;
    }
}

fn same_place(server: &Server) -> String {
    format!("--listen {}", server.url.trim_start_matches("http://"))
}

fn api_of(server: &Server) -> AccountClient {
    AccountClient::new(server.url.parse().unwrap(), None).unwrap()
}

async fn one_process(name: &str, storage: Storage) {
    let (server, clients, mut crowd) = (storage.serve(""), most_clients(), Crowd::default());
    let players: Vec<_> =
        storage.seed(&api_of(&server), clients).await.iter().map(Player::on_socket).collect();
    let (few, rest) = players.split_at(BATCH);
    crowd.connect(few).await;
    crowd.measure(name, &server, few, BATCH).await;
    crowd.connect(rest).await;
    let (playing, rest) = rest.split_at(2 * BATCH);
    crowd.queue(playing, |_| ()).await;
    crowd.measure(name, &server, &rest[..BATCH], clients).await;
    let peak = usage::peak_megabytes(server.process.id());

    let place = same_place(&server);
    drop(server);
    let (killed, server) = (Instant::now(), storage.serve(&place));
    wait_for_sockets(&server, clients).await;
    let connected = killed.elapsed();
    let pool = storage.connect().await;
    let held = || sqlx::query_scalar::<_, i64>("SELECT COUNT(*) FROM holds").fetch_one(&pool);
    while held().await.unwrap() < (clients + crowd.tickets) as i64 {
        crowd.idle(Duration::from_millis(500)).await;
    }
    println!(
        "{name}: after a kill, all are connected in {connected:.1?} and follow their matches in {:.1?}",
        killed.elapsed()
    );
    crowd.idle(Duration::from_secs(75).saturating_sub(killed.elapsed())).await;
    let open = metric(&server, "wuzi_games_in_progress").await.unwrap();
    println!(
        "{name}: {} tickets paired once and in order, and {open} matches still open; peak memory {:.0} MB",
        crowd.tickets,
        usage::peak_megabytes(server.process.id()).max(peak)
    );
}

/// Half of the apps use the process that is killed, and wait for it to come back.
async fn two_processes() {
    let (storage, mut crowd) = (Storage::postgres(), Crowd::default());
    let (first, mut second) = (storage.serve(""), Some(storage.serve("")));
    let (place, apis) =
        second.iter().map(|it| (same_place(it), [api_of(&first), api_of(it)])).next().unwrap();
    let players =
        storage.seed(&apis[0], 2 * BATCH).await.into_iter().zip(apis.iter().cycle()).enumerate();
    let players = players.map(|(number, (player, api))| {
        Player { api: api.with_token(Storage::token(number + 1)), ..player }.on_socket()
    });
    let players: Vec<_> = players.collect();
    crowd.connect(&players).await;
    let outage = |number| match number {
        700 => second = None,
        1200 => second = Some(storage.serve(&place)),
        _ => {}
    };
    crowd.queue(&players, outage).await;
    crowd.idle(Duration::from_secs(25)).await;
    println!(
        "two processes, one killed for 5 s: {} tickets paired once and in order, and {} matches still open",
        crowd.tickets,
        metric(&first, "wuzi_games_in_progress").await.unwrap()
    );
}

fn run(benchmark: impl Future<Output = ()>) {
    // Connections that were closed keep their ports for a minute.
    std::fs::write("/proc/sys/net/ipv4/ip_local_port_range", "1024 65535").unwrap();
    tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(benchmark);
}

pub fn on_sqlite() {
    run(one_process("SQLite", Storage::sqlite()));
}

pub fn on_postgres() {
    run(one_process("PostgreSQL", Storage::postgres()));
}

pub fn through_a_kill() {
    run(two_processes());
}
