//! Two homes behind routers, and a server that both can reach.

use serde_json::{Value, json};
use wuzi_tests::{Host, Lab, Player, Process, Screen, Server, Storage, Venue, poll};

struct Internet {
    server: Option<Server>,
    storage: Storage,
    public: Host,
    ada: Host,
    bo: Host,
    lab: Lab,
}

impl Internet {
    fn new(is_symmetric: bool) -> Self {
        let mut lab = Lab::default();
        let (public, ada, bo) =
            (lab.host("public"), lab.home("ada", is_symmetric), lab.home("bo", is_symmetric));
        let mut internet = Self { server: None, storage: Storage::sqlite(), public, ada, bo, lab };
        internet.start_server();
        internet
    }

    fn start_server(&mut self) {
        self.server = Some(self.storage.serve_on(&self.public));
    }

    fn address(&self) -> String {
        format!("{}:29480", self.public.ip)
    }

    fn bot(&self, host: &Host, pace: u32) -> Process {
        Process::spawn(&mut host.online_bot(&self.address(), &format!("--games 1 --pace {pace}")))
    }

    /// Ada's ticket is the earlier.
    fn bots(&self, pace: u32) -> [Process; 2] {
        let mut ada = self.bot(&self.ada, pace);
        ada.event("ticket");
        let bo = self.bot(&self.bo, pace);
        assert_eq!(ada.event("started")["colour"], "black");
        [ada, bo]
    }
}

fn last_link(bot: &Process) -> &Value {
    &bot.seen.iter().rfind(|(line, _)| line["event"] == "link").unwrap().0["path"]
}

#[test]
#[ignore = "needs root"]
fn a_game_behind_two_nats_ends_on_a_direct_link() {
    let internet = Internet::new(false);
    let [mut ada, mut bo] = internet.bots(700);
    assert!(ada.check_same_result(&mut bo)["ruled_by"].is_string());
    assert_eq!([last_link(&ada), last_link(&bo)], ["direct"; 2]);
}

#[test]
#[ignore = "needs root"]
fn a_game_behind_symmetric_nats_stays_on_the_relay() {
    let internet = Internet::new(true);
    let [mut ada, mut bo] = internet.bots(300);
    assert!(ada.check_same_result(&mut bo)["ruled_by"].is_string());
    assert_eq!([last_link(&ada), last_link(&bo)], ["relayed"; 2]);
}

#[test]
#[ignore = "needs root"]
fn a_game_is_watched_from_behind_a_nat_that_lets_only_http_out() {
    let mut internet = Internet::new(true);
    let cy = internet.lab.home("cy", true);
    cy.block("meta l4proto udp");
    cy.block("tcp dport 29481");
    let arguments = format!("watch bo --json --server {} --user cy --register", internet.address());
    let mut spectator = Process::spawn(cy.wuzi(&arguments).env("WUZI_PASSWORD", Player::PASSWORD));
    let [mut ada, mut bo] = internet.bots(400);
    assert_eq!(ada.check_same_result(&mut bo)["head"], spectator.event("finished")["head"]);
}

#[test]
#[ignore = "needs root"]
fn a_relayed_game_survives_a_server_restart_and_a_players() {
    let mut internet = Internet::new(true);
    let [mut ada, bo] = internet.bots(1500);
    ada.wait_for(|line| line["path"] == "relayed");
    ada.event("move");
    internet.server = None;
    ada.wait_for(|line| line["path"] == "down");
    internet.start_server();
    ada.wait_for(|line| line["path"] == "relayed");
    drop(bo);
    assert!(ada.check_same_result(&mut internet.bot(&internet.bo, 100))["ruled_by"].is_string());
}

#[test]
#[ignore = "needs root"]
fn a_direct_game_outlives_the_server() {
    let mut internet = Internet::new(false);
    let [mut ada, mut bo] = internet.bots(400);
    ada.wait_for(|line| line["path"] == "direct");
    internet.server = None;
    assert_eq!(ada.check_same_result(&mut bo)["ruled_by"], Value::Null);
}

#[test]
#[ignore = "needs root"]
fn leaving_does_not_escape_a_loss() {
    let internet = Internet::new(false);
    let [mut ada, bo] = internet.bots(200);
    ada.wait_for(|line| line["seq"] == 3);
    drop(bo);
    let finished = ada.event("finished");
    assert_eq!(
        json!([finished["winner"], finished["reason"], finished["certified"]]),
        json!(["black", "abandoned", true])
    );
}

#[test]
#[ignore = "needs root and Xvfb"]
fn two_windows_go_from_registration_to_a_new_rating() {
    let internet = Internet::new(false);
    let page = |path| internet.public.page(path);
    let screens = [Screen::default(), Screen::default()];
    let mut windows = Vec::new();
    for (screen, host) in screens.iter().zip([&internet.ada, &internet.bo]) {
        windows.push(screen.launch(host));
        screen.click("Online");
        screen.fill("Server", &internet.address());
        screen.fill("Name", &host.name);
        screen.fill("Password", Player::PASSWORD);
        screen.click("Register");
    }
    screens[0].click("Find opponent");
    screens[1].click("Accept ada");
    Screen::play([&screens[0], &screens[1]], "h8 a1 i9 o1 j10 a15 k11 o15 l12");
    let leaders = poll("the ruling", || {
        serde_json::from_str::<Vec<Value>>(&page("v1/leaderboard")).unwrap().first().cloned()
    });
    assert_eq!(json!([leaders["username"], leaders["rating"]]), json!(["ada", 1662]));
}

#[test]
#[ignore = "needs root and PostgreSQL"]
fn online_bots_lose_no_game_while_they_and_the_servers_are_killed_and_cut() {
    let soaked = wuzi_tests::soak(Venue::Online, 30, 1, |_, _| {});
    assert!(soaked.games >= 30 && soaked.outages > 0, "{soaked:?}");
}
