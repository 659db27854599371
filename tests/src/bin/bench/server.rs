//! The account server's relay and its registrations, on loopback.

use std::time::Instant;

use futures::StreamExt;
use wuzi_client::{AccountClient, OnlineCommand};
use wuzi_protocol::{Act, Command, Path, Terms};
use wuzi_rules::{Move, Size};
use wuzi_tests::{Lab, Player, Process, Server, Storage};

use crate::{latency::Front, report, usage};

const RELAYED_GAMES: usize = 200;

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
        let api = AccountClient::new(server.url.parse().unwrap(), None).unwrap();
        tokio::runtime::Runtime::new().unwrap().block_on(storage.seed(&api, 2 * RELAYED_GAMES));
        let secret = data_encoding::HEXLOWER
            .decode(std::fs::read(storage.folder().join("server.key")).unwrap().trim_ascii());
        let key = wuzi_protocol::Identity::from_secret(secret.unwrap().try_into().unwrap()).key();
        let fronts: Vec<Front> = (1..=2 * RELAYED_GAMES)
            .map(|number| {
                let session = serde_json::json!({ "token": Storage::token(number), "username": "p", "server": key });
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
