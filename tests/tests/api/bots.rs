//! The real client against the real server.

use std::{path::Path, process::Command};

use wuzi_tests::{Player, Process, credentials, program};

use crate::Site;

pub fn bot(site: &Site, name: &str, profile: &Path) -> Process {
    let loopback = &wuzi_client::Options::loopback().interfaces[0];
    let mut bot = Command::new(program("wuzi"));
    bot.args("bot --json --games 1 --level 1 --register --port 0".split(' '));
    bot.args(["--server", &site.server.url, "--user", name, "--interface", loopback]);
    Process::spawn(bot.arg("--profile").arg(profile).env("WUZI_PASSWORD", Player::PASSWORD))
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
