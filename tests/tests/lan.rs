//! Bots on separate hosts finish their game whatever is done to them.

use std::time::Duration;

use serde_json::json;
use wuzi_client::{DEFAULT_PORT, Invitation};
use wuzi_tests::{Host, Lab, Process, Venue};

const HOSTING: &str = "bot --games 1 --pace 150";
const CHALLENGING: &str = "bot --games 1 --pace 150 --challenge bo --clock 10+1";

struct Office {
    lab: Lab,
    ada: Host,
    bo: Host,
}

impl Office {
    fn new() -> Self {
        let mut lab = Lab::default();
        Self { ada: lab.host("ada"), bo: lab.host("bo"), lab }
    }

    /// No game is won before its ninth move.
    fn in_mid_game(&self) -> [Process; 2] {
        let mut bots = [self.ada.run(CHALLENGING), self.bo.run(HOSTING)];
        bots[0].wait_for(|line| line["seq"] == 3);
        bots
    }

    fn play_through(&self) {
        let [mut ada, mut bo] = self.in_mid_game();
        ada.check_same_result(&mut bo);
    }
}

#[test]
#[ignore = "needs root"]
fn a_game_survives_the_killing_of_either_player() {
    let office = Office::new();
    let [mut ada, bo] = office.in_mid_game();
    drop(bo);
    let mut bo = office.bo.run(HOSTING);
    ada.wait_for(|line| line["seq"] == 6);
    let game = ada.seen[0].0["game"].clone();
    drop(ada);
    assert_eq!(office.ada.run(CHALLENGING).check_same_result(&mut bo)["game"], game);
}

#[test]
#[ignore = "needs root"]
fn a_game_survives_a_long_cut() {
    let office = Office::new();
    let [mut ada, mut bo] = office.in_mid_game();
    office.bo.block("");
    // The length of the cut is what is being tested.
    std::thread::sleep(Duration::from_secs(15));
    ada.wait_for(|line| line["path"] == "down");
    office.bo.mend();
    ada.wait_for(|line| line["path"] == "direct");
    ada.check_same_result(&mut bo);
}

#[test]
#[ignore = "needs root"]
fn a_game_survives_both_addresses_changing() {
    let office = Office::new();
    let [mut ada, mut bo] = office.in_mid_game();
    for (host, address) in [(&office.ada, "10.77.5.8/24"), (&office.bo, "10.77.5.9/24")] {
        host.shell(&format!("ip addr flush dev eth0; ip addr add {address} dev eth0"));
    }
    ada.check_same_result(&mut bo);
}

#[test]
#[ignore = "needs root"]
fn a_game_survives_losing_a_fifth_of_its_packets() {
    let office = Office::new();
    office.ada.lose(20);
    office.bo.lose(20);
    office.play_through();
}

#[test]
#[ignore = "needs root"]
fn a_game_falls_back_to_tcp_when_udp_is_blocked() {
    let mut office = Office::new();
    office.bo.block("udp dport != 5353");
    let bo = office.bo.run("bot");
    let observer = office.lab.host("cy");
    assert_eq!(observer.findings(""), json!(["udp_blocked"]));
    drop(bo);
    office.play_through();
}

#[test]
#[ignore = "needs root"]
fn an_invitation_works_without_multicast_over_ipv6_and_is_remembered() {
    let office = Office::new();
    for (host, address) in [(&office.ada, "fd77::2"), (&office.bo, "fd77::3")] {
        host.shell(&format!("ip addr add {address}/64 dev eth0 nodad"));
        host.block("udp dport 5353");
    }
    assert_eq!(office.ada.findings(""), json!(["multicast_blocked"]));

    let mut bo = office.bo.run(HOSTING);
    // On a profile of its own, or it might take bo's before the bot does.
    let mut beside = office.bo.clone();
    beside.folder.set_extension("observer");
    let asked = beside.run("nearby --wait 60 --connect 127.0.0.1 --port 0").wait_for(|_| true);
    let key = asked["key"].as_str().unwrap().parse().unwrap();
    let invitation = Invitation { key, port: DEFAULT_PORT, ips: vec!["fd77::3".parse().unwrap()] };
    office.ada.run(&format!("{CHALLENGING} --connect {invitation}")).check_same_result(&mut bo);
    office.play_through();
}

#[test]
#[ignore = "needs root"]
fn the_doctor_notices_a_firewall_between_players_who_hear_each_other() {
    let office = Office::new();
    let _bo = office.bo.run("bot");
    assert_eq!(office.ada.findings(""), json!([]));
    office.bo.block("th dport != 5353");
    assert_eq!(office.ada.findings(""), json!(["unreachable"]));
}

#[test]
#[ignore = "needs root"]
fn a_spectator_follows_to_the_end_with_one_player_out_of_reach() {
    let mut office = Office::new();
    let cy = office.lab.host("cy");
    let mut spectator = cy.run("watch ada");
    let [mut ada, mut bo] = office.in_mid_game();
    spectator.event("move");
    cy.block(&format!("ip saddr {}", office.ada.ip));
    let result = ada.check_same_result(&mut bo);
    assert_eq!(Process::verify(spectator.event("finished")["file"].as_str().unwrap()), result);
}

#[test]
#[ignore = "needs root"]
fn launches_on_one_machine_become_separate_players_and_pair_off() {
    let office = Office::new();
    let mut seekers: Vec<Process> =
        (0..6).map(|_| office.ada.run("bot --seek --games 1")).collect();
    let mut games: Vec<String> =
        seekers.iter_mut().map(|bot| bot.event("finished")["game"].to_string()).collect();
    games.sort();
    assert_eq!(games.chunk_by(|a, b| a == b).map(<[_]>::len).collect::<Vec<_>>(), [2, 2, 2]);
}

#[test]
#[ignore = "needs root"]
fn a_hall_of_bots_loses_and_forks_no_game_through_kills_and_cuts() {
    let soaked = wuzi_tests::soak(Venue::Hall, 40, 1, |_, _| {});
    assert!(soaked.games >= 40 && soaked.kills > 0, "{soaked:?}");
}

#[test]
#[ignore = "needs root"]
fn an_old_copy_of_a_profile_catches_up_before_it_moves() {
    let office = Office::new();
    let (mut ada, mut bo) =
        (office.ada.run(CHALLENGING), office.bo.run("bot --games 1 --pace 2000"));
    bo.wait_for(|line| line["seq"] == 3);
    let folder = office.bo.folder.display();
    office.bo.shell(&format!("cp -r {folder} {folder}-copy"));
    ada.wait_for(|line| line["seq"] == 5);
    drop(bo);
    office.bo.shell(&format!("rm -r {folder}; mv {folder}-copy {folder}"));
    // At another level it would choose another move.
    let mut bo = office.bo.run("bot --games 1 --level 1");
    assert_eq!(ada.check_same_result(&mut bo)["reason"], "five");
}

#[test]
#[ignore = "needs root and faketime"]
fn a_step_of_the_wall_clock_costs_no_time() {
    let office = Office::new();
    let offset = office.bo.folder.with_extension("offset");
    std::fs::write(&offset, "+0").unwrap();
    let mut stepped = office.bo.wuzi("bot --json --games 1 --pace 400");
    stepped
        .env("LD_PRELOAD", "/usr/$LIB/faketime/libfaketime.so.1")
        .env("FAKETIME_TIMESTAMP_FILE", &offset);
    stepped.env("FAKETIME_NO_CACHE", "1").env("FAKETIME_DONT_FAKE_MONOTONIC", "1");
    let (mut ada, mut bo) = (office.ada.run(CHALLENGING), Process::spawn(&mut stepped));
    for (seq, step) in [(3, "+1h"), (5, "-1h"), (7, "+400d")] {
        bo.wait_for(|line| line["seq"] == seq);
        std::fs::write(&offset, step).unwrap();
    }
    assert_ne!(ada.check_same_result(&mut bo)["reason"], "time");
    let log = std::fs::read_to_string(office.bo.folder.join("wuzi.log")).unwrap();
    let years = [log.lines().next(), log.lines().last()].map(|line| &line.unwrap()[..4]);
    assert_ne!(years[0], years[1], "the clock was not stepped");
}
