//! The server fails for longer than a player may be absent, and that decides nothing.

use std::{thread::sleep, time::Duration};

use serde_json::{Value, json};
use wuzi_tests::{Host, Lab, Process, Server, Storage, poll, program, recipe};

/// The length of an outage is what is being tested.
const OUTAGE: Duration = Duration::from_secs(85);
/// Nobody wins before the ninth move, which at this pace comes long after an outage.
const SLOW: &str = "--games 1 --pace 13500";

/// Ada uses the first process, and Bo the last.
struct Site {
    servers: Vec<Server>,
    storage: Storage,
    machines: Vec<Host>,
    players: [Host; 2],
    _lab: Lab,
}

impl Site {
    fn new(storage: Storage, processes: usize) -> Self {
        let mut lab = Lab::default();
        let machines: Vec<_> =
            (0..processes).map(|number| lab.host(&format!("server{number}"))).collect();
        let servers = machines.iter().map(|machine| storage.serve_on(machine)).collect();
        Self { servers, storage, machines, players: [lab.host("ada"), lab.host("bo")], _lab: lab }
    }

    fn bot(&self, player: usize, arguments: &str) -> Process {
        let server = &self.machines[player % self.machines.len()].ip;
        Process::spawn(&mut self.players[player].online_bot(server, arguments))
    }

    /// On a direct link, with Ada as Black.
    fn game(&self, arguments: &str) -> [Process; 2] {
        let mut ada = self.bot(0, arguments);
        ada.event("ticket");
        let bo = self.bot(1, arguments);
        ada.wait_for(|line| line["path"] == "direct");
        [ada, bo]
    }

    fn wait_until_each_is_rated_once(&self) {
        poll("one rated game each", || {
            let leaders: Vec<Value> =
                serde_json::from_str(&self.machines[0].page("v1/leaderboard")).ok()?;
            leaders.iter().map(|leader| &leader["games"]).eq(&[json!(1), json!(1)]).then_some(())
        });
    }

    /// Runs one of the manual's recipes on this site's database.
    fn follow(&self, heading: &str) {
        let (folder, url) =
            (self.storage.folder().display().to_string(), self.storage.database_url());
        let script = recipe(heading, "sh")
            .replace("/var/lib/wuzi", &folder)
            .replace("wuzi-server", &program("wuzi-server").display().to_string());
        assert!(!script.is_empty());
        self.machines[0].shell(&format!("cd {folder}; export WUZI_DATABASE='{url}'\n{script}"));
    }

    fn restore(&mut self) {
        self.servers.clear();
        self.follow("## Restoring");
        self.servers.push(self.storage.serve_on(&self.machines[0]));
    }
}

fn check_game_goes_on([mut ada, _bo]: [Process; 2]) {
    let line = ada.wait_for(|line| line["seq"] == 8 || line["event"] == "finished");
    assert_eq!(line["event"], "move", "{line}");
}

#[test]
#[ignore = "needs root"]
fn a_game_stands_while_the_cable_is_out() {
    let site = Site::new(Storage::sqlite(), 1);
    let game = site.game(SLOW);
    site.machines[0].block("");
    sleep(OUTAGE);
    site.machines[0].mend();
    check_game_goes_on(game);
}

#[test]
#[ignore = "needs root and PostgreSQL"]
fn a_game_stands_while_one_process_is_stopped() {
    let site = Site::new(Storage::postgres(), 2);
    let game = site.game(SLOW);
    site.servers[1].process.signal("STOP");
    sleep(OUTAGE);
    site.servers[1].process.signal("CONT");
    check_game_goes_on(game);
}

#[test]
#[ignore = "needs root and PostgreSQL"]
fn a_game_stands_while_the_database_is_down() {
    let site = Site::new(Storage::postgres(), 1);
    let (game, database) = (site.game(SLOW), site.storage.postgres.as_ref().unwrap());
    database.kill();
    sleep(OUTAGE);
    assert!(site.machines[0].page("health").contains("database"));
    database.start();
    check_game_goes_on(game);
}

#[test]
#[ignore = "needs root"]
fn a_game_that_ends_in_an_outage_is_rated_after_it() {
    let site = Site::new(Storage::sqlite(), 1);
    let [mut ada, mut bo] = site.game("--games 1 --pace 400");
    site.machines[0].block("");
    sleep(OUTAGE);
    assert_eq!(ada.check_same_result(&mut bo)["ruled_by"], Value::Null);
    site.machines[0].mend();
    let _back = site.bot(1, "");
    site.wait_until_each_is_rated_once();
}

#[test]
#[ignore = "needs root"]
fn who_quits_in_an_outage_loses_after_it() {
    let site = Site::new(Storage::sqlite(), 1);
    let [mut ada, bo] = site.game("--games 1 --pace 1000");
    ada.wait_for(|line| line["seq"].as_u64() > Some(2));
    site.machines[0].block("");
    drop(bo);
    sleep(OUTAGE);
    site.machines[0].mend();
    let finished = ada.event("finished");
    assert_eq!(json!([finished["winner"], finished["reason"]]), json!(["black", "abandoned"]));
}

fn check_restore_in_mid_game(storage: Storage) {
    let mut site = Site::new(storage, 1);
    let [mut ada, mut bo] = site.game("--games 1 --pace 400");
    site.follow("## Backup");
    let first = ada.check_same_result(&mut bo);
    site.restore();
    let mut ada = site.bot(0, "--games 1 --pace 1500");
    site.wait_until_each_is_rated_once();
    let _bo = site.bot(1, "--games 1 --pace 1500");
    assert_ne!(ada.event("started")["game"], first["game"]);
}

#[test]
#[ignore = "needs root"]
fn a_restored_sqlite_file_learns_how_its_open_game_ended() {
    check_restore_in_mid_game(Storage::sqlite());
}

#[test]
#[ignore = "needs root and PostgreSQL"]
fn a_restored_postgres_dump_learns_how_its_open_game_ended() {
    check_restore_in_mid_game(Storage::postgres());
}

#[test]
#[ignore = "needs root"]
fn a_game_goes_on_whose_match_and_accounts_a_restore_has_lost() {
    let mut site = Site::new(Storage::sqlite(), 1);
    site.follow("## Backup");
    let [mut ada, mut bo] = site.game("--games 1 --pace 1200");
    site.restore();
    assert!(ada.check_same_result(&mut bo)["ruled_by"].is_string());
    site.wait_until_each_is_rated_once();
}

#[test]
#[ignore = "needs root"]
fn a_lost_game_is_rated_for_both_though_one_registers_again_later() {
    let mut site = Site::new(Storage::sqlite(), 1);
    site.follow("## Backup");
    let [mut ada, mut bo] = site.game("--games 1 --pace 400");
    ada.check_same_result(&mut bo);
    site.restore();
    let ada = site.bot(0, "");
    poll("Ada's rating", || site.machines[0].page("v1/leaderboard").contains("ada").then_some(()));
    drop(ada);
    let _bo = site.bot(1, "--clock none");
    site.wait_until_each_is_rated_once();
}
