//! `wuzi event run` directs bots on separate hosts to one result, whatever is done to them.

use std::{ffi::OsStr, path::Path, process::Command};

use serde_json::{Value, json};
use wuzi_tests::{Host, Lab, Process, poll, program};

const QUICK: &str = "bot --event Cup --level 1";
/// No game is won before its ninth move, so a test has time to act during one.
const SLOW: &str = "bot --event Cup --level 1 --pace 200";
const ONE_GAME: &str = "--games-per-pairing 1";

struct Club {
    lab: Lab,
    desk: Host,
    players: Vec<Host>,
}

impl Club {
    fn of(players: usize) -> Self {
        let mut lab = Lab::default();
        let names = ["ada", "bo", "cy", "di", "eve"];
        let players = names[..players].iter().map(|name| lab.host(name)).collect();
        Self { desk: lab.host("desk"), lab, players }
    }

    fn direct(&self, format: &str) -> Process {
        let players = self.players.len();
        self.desk.run(&format!("event run --title Cup --players {players} --format {format}"))
    }

    fn enter(&self, arguments: &str) -> Vec<Process> {
        self.players.iter().map(|host| host.run(arguments)).collect()
    }

    /// Returns the director, and what `event show` makes of its file.
    fn play(&self, format: &str) -> (Process, Value) {
        let (mut director, bots) = (self.direct(format), self.enter(QUICK));
        let report = check_same_end(&mut director, bots);
        (director, report)
    }
}

fn offline(arguments: &[&dyn AsRef<OsStr>]) -> std::process::Output {
    Command::new(program("wuzi")).arg("event").args(arguments).output().unwrap()
}

#[track_caller]
fn show(file: impl AsRef<OsStr>) -> Value {
    let shown = offline(&[&"show", &"--json", &file]);
    assert!(shown.status.success(), "{}", String::from_utf8_lossy(&shown.stderr));
    serde_json::from_slice(&shown.stdout).unwrap()
}

/// Waits for all to exit, and checks that each one's own file verifies and says the same.
#[track_caller]
fn check_same_end(director: &mut Process, mut bots: Vec<Process>) -> Value {
    let mut reports = bots.iter_mut().chain([director]).map(|process| {
        let closed = process.event("closed");
        assert!(process.exit_status().success());
        let report = show(closed["file"].as_str().unwrap());
        assert_eq!((&closed["id"], &closed["standings"]), (&report["id"], &report["standings"]));
        report
    });
    let first = reports.next().unwrap();
    reports.for_each(|report| assert_eq!(report, first));
    first
}

fn rows<'a>(report: &'a Value, field: &str) -> &'a [Value] {
    report[field].as_array().unwrap()
}

fn printed<'a>(process: &'a Process, event: &str) -> Vec<&'a Value> {
    process.seen.iter().map(|(line, _)| line).filter(|line| line["event"] == event).collect()
}

fn games_between<'a>(report: &'a Value, one: &str, other: &str) -> Vec<&'a Value> {
    let is_theirs =
        |game: &&Value| [one, other].iter().all(|&it| game["black"] == it || game["white"] == it);
    rows(report, "games").iter().filter(is_theirs).collect()
}

fn are_all_proven(report: &Value) -> bool {
    rows(report, "games").iter().all(|game| game["by"] == "log")
}

#[test]
#[ignore = "needs root"]
fn a_swiss_is_played_out_and_its_standings_follow_from_its_games() {
    let club = Club::of(5);
    let (director, report) = club.play(&format!("swiss --rounds 3 {ONE_GAME}"));
    let (rounds, results) = (printed(&director, "round"), printed(&director, "result"));
    assert_eq!((rounds.len(), results.len(), rows(&report, "games").len()), (3, 6, 6));
    assert_eq!(director.seen[0].0["id"], report["id"]);
    assert!(are_all_proven(&report));
    for row in rows(&report, "standings") {
        let byes = rounds.iter().filter(|round| round["bye"] == row["name"]).count();
        let scored = results.iter().map(|game| match game["winner"].as_str() {
            Some(colour) => f64::from(game[colour] == row["name"]),
            None => f64::from(game["black"] == row["name"] || game["white"] == row["name"]) / 2.0,
        });
        assert!(byes <= 1);
        assert_eq!(row["points"], scored.sum::<f64>() + byes as f64);
    }
    let games = club.players[0].run("games").wait_for(|_| true);
    assert_eq!(Process::verify(games["file"].as_str().unwrap())["certified"], true);
}

#[test]
#[ignore = "needs root"]
fn a_round_robin_and_a_league_give_each_pair_both_colours() {
    for format in ["round-robin", "round-robin --league"] {
        let club = Club::of(3);
        let (_, report) = club.play(format);
        assert!(are_all_proven(&report));
        for (one, other) in [("ada", "bo"), ("ada", "cy"), ("bo", "cy")] {
            let [first, second] = games_between(&report, one, other)[..] else {
                panic!("{report}")
            };
            assert_eq!(first["black"], second["white"]);
        }
    }
}

#[test]
#[ignore = "needs root"]
fn a_knockout_under_an_opening_rule_leaves_one_champion() {
    let club = Club::of(5);
    let (_, report) = club.play("knockout --opening swap2");
    let ranks: Vec<&Value> = rows(&report, "standings").iter().map(|row| &row["rank"]).collect();
    assert_eq!(json!(ranks), json!([1, 2, 3, 3, 5]));
    assert_eq!((&report["rounds"], rows(&report, "byes").len()), (&json!(3), 3));
    assert!(are_all_proven(&report));
}

#[test]
#[ignore = "needs root"]
fn an_arena_pairs_again_and_again_and_takes_a_latecomer() {
    let mut club = Club::of(2);
    let (mut director, mut bots) =
        (club.direct(&format!("arena --minutes 1 {ONE_GAME}")), club.enter(SLOW));
    director.event("result");
    bots.push(club.lab.host("cy").run(SLOW));
    let report = check_same_end(&mut director, bots);
    assert!(
        !games_between(&report, "ada", "cy").is_empty()
            || !games_between(&report, "bo", "cy").is_empty()
    );
    assert!(are_all_proven(&report));
}

#[test]
#[ignore = "needs root"]
fn games_go_on_while_the_director_is_dead_and_the_same_command_resumes() {
    let club = Club::of(4);
    let format = format!("swiss --rounds 2 {ONE_GAME}");
    let (mut director, mut bots) = (club.direct(&format), club.enter(SLOW));
    let id = director.event("created")["id"].clone();
    bots.iter_mut().for_each(|bot| _ = bot.event("started"));
    drop(director);
    let finished: Vec<Value> =
        bots.iter_mut().map(|bot| bot.event("finished")["game"].clone()).collect();

    assert!(!club.direct("knockout").exit_status().success(), "other options resume nothing");
    let mut director = club.direct(&format);
    assert_eq!(director.event("created")["id"], id);
    let report = check_same_end(&mut director, bots);
    assert!(are_all_proven(&report) && rows(&report, "games").len() == 4);
    assert!(
        finished.iter().all(|id| rows(&report, "games").iter().any(|game| game["game"] == *id))
    );

    let again = vec![club.players[0].run(SLOW)];
    assert_eq!(check_same_end(&mut club.direct(&format), again), report);
}

#[test]
#[ignore = "needs root"]
fn a_player_who_is_killed_in_a_game_comes_back_to_it() {
    let club = Club::of(2);
    let (mut director, mut bots) = (club.direct("round-robin"), club.enter(SLOW));
    let game = bots[0].event("started")["game"].clone();
    bots[0].wait_for(|line| line["seq"] == 3);
    let shown = club.players[0].run("event show --title cup").wait_for(|_| true);
    assert_eq!(shown["stage"], "playing", "a profile in use can be read");
    bots[0].kill();
    bots[0] = club.players[0].run(SLOW);
    let report = check_same_end(&mut director, bots);
    assert!(are_all_proven(&report));
    assert_eq!(report["games"][0]["game"], game);
}

#[test]
#[ignore = "needs root"]
fn a_player_who_never_comes_back_to_a_game_forfeits_it() {
    let club = Club::of(2);
    let (mut director, mut bots) = (club.direct("round-robin --no-show 10"), club.enter(SLOW));
    bots[0].wait_for(|line| line["seq"] == 3);
    bots.remove(0);
    let report = check_same_end(&mut director, bots);
    assert!(rows(&report, "games").iter().all(|game| game["by"] == "director"));
    assert_eq!(
        (&report["standings"][0]["name"], &report["standings"][0]["points"]),
        (&json!("bo"), &json!(2.0))
    );
}

#[test]
#[ignore = "needs root"]
fn a_no_show_is_the_directors_word() {
    let club = Club::of(3);
    let mut director = club.direct(&format!("round-robin --no-show 5 {ONE_GAME}"));
    club.players[0].run(QUICK).event("joined");
    let bots = club.players[1..].iter().map(|host| host.run(QUICK)).collect();
    let report = check_same_end(&mut director, bots);
    assert_eq!(games_between(&report, "bo", "cy")[0]["by"], "log");
    let forfeit =
        *printed(&director, "result").iter().find(|game| game["by"] == "director").unwrap();
    assert_ne!(forfeit[forfeit["winner"].as_str().unwrap()], "ada");
    assert!(!rows(&report, "decisions").is_empty());
    assert!(rows(&report, "standings").iter().any(|row| row["name"] == "ada" && row["rank"] == 3));
}

#[test]
#[ignore = "needs root"]
fn a_ladder_counts_its_members_games_and_outlives_its_founder() {
    const LADDER: &str = "event run --title Cup --format ladder";
    let club = Club::of(2);
    let mut founder = club.desk.run(LADDER);
    let id = founder.event("created")["id"].clone();
    let mut bo = club.players[1].run(QUICK);
    let mut ada = club.players[0].run(QUICK);
    assert_eq!([&bo.event("joined")["id"], &ada.event("joined")["id"]], [&id; 2]);
    founder.terminate();
    ada.terminate();
    let mut ada = club.players[0].run(&format!("{QUICK} --challenge bo --games 2"));
    assert!(ada.exit_status().success());

    let mut founder = club.desk.run(LADDER);
    assert_eq!(founder.event("created")["id"], id);
    let [at_desk, at_bo] = [&club.desk, &club.players[1]].map(|host| {
        poll("both games to count", || {
            let report = host.run("event show --title Cup").wait_for(|_| true);
            let rows = rows(&report, "standings");
            (rows.len() == 2 && rows.iter().all(|row| row["games"] == 2)).then_some(report.clone())
        })
    });
    assert_eq!(at_desk, at_bo);
    assert!(
        at_desk["standings"][0]["rating"].as_i64() >= at_desk["standings"][1]["rating"].as_i64()
    );
    let file = club.desk.folder.join("out.wuzi-ladder");
    assert!(club.desk.wuzi("event export --title Cup").arg(&file).status().unwrap().success());
    assert_eq!(show(&file), at_desk);
    check_that_changes_are_noticed(&file);
}

#[test]
#[ignore = "needs root"]
fn a_peer_with_only_the_first_protocol_stays_linked_and_watches_a_board() {
    let mut club = Club::of(3);
    let mut director = club.direct(&format!("round-robin {ONE_GAME}"));
    let mut bots: Vec<Process> = club.players[..2].iter().map(|host| host.run(SLOW)).collect();
    bots.iter_mut().for_each(|bot| _ = bot.event("joined"));
    let addresses = [&club.desk.ip, &club.players[0].ip, &club.players[1].ip];
    let mut plain = Process::spawn(
        club.lab.host("plain").command(env!("CARGO_BIN_EXE_wuzi-plain-peer")).args(addresses),
    );
    addresses.iter().for_each(|_| _ = plain.event("linked"));
    bots.push(club.players[2].run(SLOW));
    let watched = plain.event("watched");
    director.wait_for(|line| line["event"] == "round" && line["round"] == 3);
    assert_eq!((plain.seen.len(), plain.take_lines()), (4, vec![]), "{:?}", plain.seen);
    let report = check_same_end(&mut director, bots);
    assert!(rows(&report, "games").iter().any(|game| game["game"] == watched["game"]));
    assert!(plain.take_lines().iter().all(|line| line["event"] == "unlinked"));
}

#[test]
#[ignore = "needs root"]
fn the_file_is_exported_in_every_format_and_no_change_to_it_verifies() {
    let club = Club::of(2);
    let (director, _) = club.play("round-robin");
    let file = Path::new(printed(&director, "closed")[0]["file"].as_str().unwrap());
    let export = |name: &str| {
        let out = club.desk.folder.join(name);
        let is_written = offline(&[&"export", &file, &out]).status.success();
        assert_eq!(is_written, out.exists());
        std::fs::read_to_string(out).ok()
    };
    for name in ["cup.csv", "cup.HTML", "cup.trf"] {
        assert!(export(name).is_some_and(|text| text.contains("ada") && text.contains("bo")));
    }
    let games = wuzi_records::parse(export("cup.sgf").unwrap().as_bytes(), "sgf", None).unwrap();
    assert_eq!(games.iter().map(|game| &*game.info.event).collect::<Vec<_>>(), ["Cup"; 2]);
    assert_eq!(games[0].info.black, games[1].info.white);
    assert_eq!(export("cup.pdf"), None);
    check_that_changes_are_noticed(file);
}

fn check_that_changes_are_noticed(file: &Path) {
    let (bytes, changed) = (std::fs::read(file).unwrap(), file.with_extension("changed"));
    let flipped = (0..bytes.len()).step_by(bytes.len() / 20).chain([bytes.len() - 1]).map(|at| {
        let mut bytes = bytes.clone();
        bytes[at] ^= 1;
        bytes
    });
    for other in flipped.chain([bytes[..bytes.len() - 1].to_vec(), [&bytes[..], &[0]].concat()]) {
        std::fs::write(&changed, other).unwrap();
        let shown = offline(&[&"show", &changed]);
        assert_eq!((shown.status.code(), shown.stdout.len()), (Some(1), 0));
    }
}
