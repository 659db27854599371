use std::process::Command;

use wuzi_protocol::api::Secret;
use wuzi_tests::{Player, credentials};

use crate::{Site, plain_http, refusal};

fn secret(text: &str) -> Secret {
    Secret(text.into())
}

pub async fn an_account_lives_from_registration_to_deletion(site: Site) {
    let here = Player::register(&site.api, "小明").await.api;
    let me = here.me().await.unwrap();
    assert_eq!((&*me.username, me.rating, me.games, me.provisional), ("小明", 1500, 0, true));

    let elsewhere = site
        .api
        .with_token(site.api.log_in(&credentials("小明", Player::PASSWORD)).await.unwrap().token);
    assert_eq!(
        refusal(here.change_password(secret("a guess"), secret("new password")).await),
        "401 wrong_credentials"
    );
    here.change_password(secret(Player::PASSWORD), secret("new password")).await.unwrap();
    assert_eq!(refusal(elsewhere.me().await), "401 not_logged_in");
    here.log_out().await.unwrap();
    assert_eq!(refusal(here.me().await), "401 not_logged_in");

    let again = site
        .api
        .with_token(site.api.log_in(&credentials("小明", "new password")).await.unwrap().token);
    again.delete_account(secret("new password")).await.unwrap();
    assert_eq!(refusal(again.me().await), "401 not_logged_in");
    assert_eq!(
        refusal(site.api.log_in(&credentials("小明", "new password")).await),
        "401 wrong_credentials"
    );
    Player::register(&site.api, "小明").await;
}

pub async fn names_are_unique_and_passwords_long_enough(site: Site) {
    let rivals = ["Ada", "ADA", "ａｄａ", "ada"].map(|name| credentials(name, "八个字的密码就够"));
    let results =
        futures::future::join_all(rivals.iter().map(|rival| site.api.register(rival, None))).await;
    let refusals: Vec<String> = results.into_iter().filter(Result::is_err).map(refusal).collect();
    assert_eq!(refusals, ["409 name_taken"; 3]);
    assert_eq!(
        refusal(site.api.register(&credentials("bo", "七个字是不够的"), None).await),
        "422 bad_password"
    );
    for name in ["", "a\0b", "x'); DROP TABLE accounts;--"] {
        assert_eq!(
            refusal(site.api.register(&credentials(name, Player::PASSWORD), None).await),
            "422 bad_username"
        );
    }
    let [wrong, unknown, impossible] =
        ["ada", "nobody", "\0"].map(|name| credentials(name, Player::PASSWORD));
    assert_eq!(site.api.log_in(&wrong).await, site.api.log_in(&unknown).await);
    assert_eq!(site.api.log_in(&wrong).await, site.api.log_in(&impossible).await);
}

pub async fn guessing_is_limited_without_harm_to_the_owner(site: Site) {
    let proxied = site.storage.serve("--trusted-proxy 127.0.0.1");
    let (http, url) = (plain_http(), format!("{}/v1/sessions", proxied.url));
    let guess = async |name: &str, from: u8| {
        let request = http.post(&url).header("x-forwarded-for", format!("192.0.2.{from}"));
        request.json(&credentials(name, "just a guess")).send().await.unwrap().status().as_u16()
    };
    let owner = Player::register(&site.api, "ada").await;
    for name in ["ada", "nobody"] {
        let mut answers = futures::future::join_all((0..14).map(|from| guess(name, from))).await;
        answers.sort();
        assert_eq!(answers, [&[401; 10][..], &[429; 4]].concat(), "{name}");
    }
    owner.api.me().await.unwrap();
    site.api.log_in(&credentials("ada", Player::PASSWORD)).await.unwrap();
}

pub async fn an_operator_resets_and_bans(site: Site) {
    let operate =
        |arguments: [&str; 2]| site.storage.command(Command::new).args(arguments).output().unwrap();
    let ada = Player::register(&site.api, "ada").await;
    let password = String::from_utf8(operate(["reset-password", "ADA"]).stdout).unwrap();
    assert_eq!(refusal(ada.api.me().await), "401 not_logged_in");
    let reset = credentials("ada", password.trim());
    let ada = site.api.with_token(site.api.log_in(&reset).await.unwrap().token);
    assert!(
        operate(["ban", "ada"]).status.success() && !operate(["ban", "nobody"]).status.success()
    );
    assert_eq!(refusal(ada.me().await), "401 not_logged_in");
    assert_eq!(refusal(site.api.log_in(&reset).await), "403 banned");
    operate(["unban", "ada"]);
    site.api.log_in(&reset).await.unwrap();
}

pub async fn a_burst_of_right_passwords_shuts_nobody_out(site: Site) {
    Player::register(&site.api, "ada").await;
    let ada = credentials("ada", Player::PASSWORD);
    let burst = futures::future::join_all((0..20).map(|_| site.api.log_in(&ada))).await;
    assert_eq!(burst.into_iter().find_map(Result::err), None);
    site.api.log_in(&ada).await.unwrap();
}
