//! The real client against the real server.

use std::{path::Path, process::Command};

use wuzi_tests::{Player, Process, credentials, program};

use crate::Site;

pub fn bot(site: &Site, name: &str, profile: &Path) -> Process {
    online(site, name, profile, "bot --games 1 --level 1")
}

fn online(site: &Site, name: &str, profile: &Path, arguments: &str) -> Process {
    let loopback = &wuzi_client::Options::loopback().interfaces[0];
    let mut command = Command::new(program("wuzi"));
    command.args(arguments.split(' ')).args("--json --register --port 0".split(' '));
    command.args(["--server", &site.server.url, "--user", name, "--interface", loopback]);
    Process::spawn(command.arg("--profile").arg(profile).env("WUZI_PASSWORD", Player::PASSWORD))
}

pub async fn friends_meet_on_the_first_ones_terms_and_are_watched(site: Site) {
    let run = |name, arguments| online(&site, name, &site.storage.folder().join(name), arguments);
    let mut cy = run("cy", "watch ada");
    Player::register(&site.api, "bo").await;
    let mut ada = run("ada", "bot --games 1 --level 1 --pace 500 --friend bo --rule renju");
    ada.event("ticket");
    let mut bo = run("bo", "bot --games 1 --level 1 --friend ada --clock 5+3");
    let (result, seen) = (ada.check_same_result(&mut bo), cy.event("finished"));
    assert_eq!((&seen["head"], &seen["winner"]), (&result["head"], &result["winner"]));
    let log = wuzi_client::read_log(Path::new(seen["file"].as_str().unwrap())).unwrap();
    assert_eq!(log.header().terms.setup.rule, wuzi_rules::Rule::Renju);
    assert!(cy.exit_status().success());
}

#[test]
fn a_bot_that_seeks_accepts_a_challenge() {
    let site = Site::start(wuzi_tests::Storage::sqlite());
    let mut ada = bot(&site, "ada", &site.storage.folder().join("ada"));
    ada.event("ticket");
    let arguments = "bot --games 1 --level 1 --friend ada --clock 5+3";
    let mut bo = online(&site, "bo", &site.storage.folder().join("bo"), arguments);
    assert_eq!(ada.check_same_result(&mut bo)["black"]["name"], "bo");
}

pub async fn two_bots_play_a_rated_game(site: Site) {
    let profile = |name| site.storage.folder().join(name);
    let mut ada = bot(&site, "ada", &profile("ada"));
    ada.event("ticket");
    let result = ada.check_same_result(&mut bot(&site, "bo", &profile("bo")));
    assert!(result["black"]["name"] == "ada" && result["ruled_by"].is_string(), "{result}");
    let session = site.api.log_in(&credentials("ada", Player::PASSWORD)).await.unwrap();
    assert_eq!(site.api.with_token(session.token).me().await.unwrap().games, 1);

    let read = |file| std::fs::read_to_string(profile("ada").join(file)).unwrap();
    let (log, account) = (read("wuzi.log"), read("account.json"));
    let account: serde_json::Value = serde_json::from_str(&account).unwrap();
    let secrets = [Player::PASSWORD, account["session"]["token"].as_str().unwrap()];
    assert!(
        log.contains("logged in") && secrets.iter().all(|secret| !log.contains(secret)),
        "{log}"
    );
}
