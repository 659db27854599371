//! The real page in Chromium, from another machine. The scripts are in `app/guests/browser`.

use std::fs;

use serde_json::Value;
use wuzi_tests::{Host, Lab, Process};

/// `wuzi guests` on one machine, and a browser on another.
struct Visit {
    lab: Lab,
    ada: Host,
    phone: Host,
    host: Process,
    link: Value,
    browser: Process,
}

impl Visit {
    fn start(flags: &str, script: &str) -> Self {
        let mut lab = Lab::default();
        let (ada, phone) = (lab.host("ada"), lab.host("phone"));
        let mut host = Process::interactive(&mut ada.wuzi(&format!("guests {flags}")));
        let link = host.event("serving")["url"].clone();
        let browser = phone.browse(script, link.as_str().unwrap());
        Self { lab, ada, phone, host, link, browser }
    }

    /// Does what the script waits for, and lets it go on.
    #[track_caller]
    fn on(&mut self, event: &str, answer: impl FnOnce(&mut Self, Value)) {
        let told = self.browser.event(event);
        answer(self, told);
        self.browser.type_line("");
    }
}

#[test]
#[ignore = "needs root and Chromium"]
fn two_guests_finish_a_game_through_a_reload() {
    let mut visit = Visit::start("", "two-guests");
    let mut last = Value::Null;
    for _ in 0..3 {
        visit.on("waiting", |visit, shown| {
            let knock = visit.host.event("waiting");
            assert_eq!([&knock["name"], &knock["number"]], [&shown["name"], &shown["number"]]);
            visit.host.type_line(&knock["number"].to_string());
            last =
                visit.host.wait_for(|line| line["name"] == shown["name"] && line["id"].is_string());
        });
    }
    visit.on("downloaded", |_, sgf| {
        assert_eq!(sgf["name"], "kiwi-三楼.sgf");
        let text = fs::read(sgf["file"].as_str().unwrap()).unwrap();
        assert_eq!(wuzi_records::parse(&text, "sgf", None).unwrap()[0].info.white, "三楼");
    });
    visit.on("downloaded", |_, log| {
        let verified = Process::verify(log["file"].as_str().unwrap());
        assert!(verified["certified"] == true && verified["winner"] == "black", "{verified}");
    });
    visit.on("renew and remove", |visit, _| {
        visit.host.type_line("renew");
        assert_ne!(visit.host.event("serving")["url"], visit.link);
        visit.host.type_line(&format!("remove {}", last["id"].as_str().unwrap()));
    });
    visit.browser.event("passed");
    visit.host.terminate();
}

#[test]
#[ignore = "needs root and Chromium"]
fn a_guest_plays_a_desktop_player_through_a_wifi_drop_and_a_restart_of_the_host() {
    let mut visit = Visit::start("--admit-all", "desktop-player");
    let mut bo = visit.lab.host("bo").run("bot --games 1 --challenge kiwi");
    visit.on("drop the Wi-Fi", |visit, _| visit.phone.block("meta l4proto tcp"));
    visit.on("mend it", |visit, _| visit.phone.mend());
    visit.on("kill the host", |visit, _| visit.host.kill());
    visit.on("mend it", |visit, _| {
        visit.host = visit.ada.run("guests --admit-all");
        assert_eq!(visit.host.event("serving")["url"], visit.link);
    });
    visit.on("over", |_, _| {
        let finished = bo.event("finished");
        assert!(finished["certified"] == true && finished["reason"] == "five", "{finished}");
    });
    visit.browser.event("passed");
}

#[test]
#[ignore = "needs root and Chromium"]
fn guests_play_openings_and_the_computer_by_touch_mouse_and_keyboard() {
    Visit::start("--admit-all", "rules").browser.event("passed");
}

#[test]
#[ignore = "needs root and Chromium"]
fn a_guest_joins_a_ladder_and_plays_a_tournaments_round() {
    let mut visit = Visit::start("--admit-all", "events");
    let cup = |host: &Host, arguments, flag| {
        Process::spawn(host.wuzi(arguments).args([flag, "Friday Cup", "--json"]))
    };
    let _founder = visit.lab.host("cy").run("event run --format ladder --title Office");
    let swiss = "event run --format swiss --rounds 1 --players 8 --games-per-pairing 1";
    let mut director = cup(&visit.lab.host("di"), swiss, "--title");
    let mut bots = Vec::new();
    visit.on("entered", |visit, _| {
        for name in ["plum", "fig", "lime", "pear", "date", "yuzu", "sloe"] {
            bots.push(cup(&visit.lab.host(name), "bot", "--event"));
        }
    });
    visit.browser.event("passed");
    let is_kiwis = |line: &Value| line["black"] == "kiwi" || line["white"] == "kiwi";
    assert_eq!(director.wait_for(is_kiwis)["by"], "log");
    director.event("closed");
}
