//! A database that a released version made opens whole, and one from a later version not at all.

use std::{fs, path::Path, process::Command};

use wuzi_protocol::log::file;
use wuzi_tests::{Player, Storage, credentials};

use crate::{
    Site,
    lobby::{friends_until, page_of},
    operator::operate,
};

fn stored(fixture: &str) -> Storage {
    let storage = Storage::sqlite();
    copy_tree(&Path::new("fixtures").join(fixture), storage.folder());
    storage
}

pub fn version_1() -> Storage {
    stored("v1-server")
}

#[tokio::test]
async fn a_version_1_database_keeps_its_passwords_ratings_and_games() {
    check_holds_version_1(Site::start(version_1())).await;
}

pub async fn check_holds_version_1(site: Site) {
    let session = site.api.log_in(&credentials("xiaoming", Player::PASSWORD)).await.unwrap();
    let api = site.api.with_token(session.token);
    let me = api.me().await.unwrap();
    assert_eq!((me.rating, me.games), (1662, 1));
    let [game] = &api.history(None).await.unwrap()[..] else { panic!("there is one game") };
    let log = file::read(&api.download(game.record.game).await.unwrap()).unwrap();
    assert_eq!(log.position().game.moves().len(), 9);
    assert_eq!((game.record.rating, game.rule_rating), (Some([1500, 1662]), Some([1500, 1662])));
    let newcomer = Player::register(&site.api, "cy").await;
    let ratings = page_of(&newcomer, "xiaoming").await.unwrap().ratings;
    let [(rule, rating)] = &Vec::from_iter(ratings)[..] else { panic!("one rule was played") };
    assert_eq!(
        (rule.parse(), rating.now.rating, rating.now.games),
        (Ok(log.header().terms.setup.rule), 1662, 1)
    );
    assert_eq!(newcomer.api.take_ticket(&newcomer.request()).await.unwrap().number, 3);
}

#[tokio::test]
async fn a_version_3_database_and_its_backup_keep_friends_blocks_and_ratings_by_rule() {
    let restored = Storage::sqlite();
    operate(&restored, "restore", Some(Path::new("fixtures/v3-server.backup"))).unwrap();
    for site in [stored("v3-server"), restored].map(Site::start) {
        let session = site.api.log_in(&credentials("player0", Player::PASSWORD)).await.unwrap();
        let ada = Player::with_token(&site.api, session.token);
        let relations = friends_until(&ada, |_| true).await;
        assert_eq!(
            (&*relations.friends[0].username, &*relations.blocked[0]),
            ("player1", "player2")
        );
        assert_eq!(page_of(&ada, "player1").await.unwrap().ratings["renju"].now.rating, 1338);
        let [game] = &ada.api.history(None).await.unwrap()[..] else { panic!("there is one game") };
        let log = file::read(&ada.api.download(game.record.game).await.unwrap()).unwrap();
        assert_eq!(log.header().pairing().map(|pairing| pairing.server), Some(session.server));
    }
}

#[tokio::test]
async fn a_newer_database_is_refused_untouched() {
    let storage = version_1();
    let pool = storage.connect().await;
    let migrate =
        "INSERT INTO _sqlx_migrations (version, description, success, checksum, execution_time)
        VALUES (9999, 'later', TRUE, x'00', 0)";
    sqlx::query(migrate).execute(&pool).await.unwrap();
    pool.close().await;

    let read = || fs::read(storage.folder().join("wuzi.db")).unwrap();
    let before = read();
    let output = storage.command(Command::new).args(["--listen", "127.0.0.1:0"]).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("from a newer wuzi-server"));
    assert!(!output.status.success() && read() == before);
}

#[test]
fn an_operation_makes_no_database_and_says_where_it_looked() {
    let storage = Storage::sqlite();
    let output = storage.command(Command::new).args(["ban", "ada"]).output().unwrap();
    let file = storage.folder().join("wuzi.db");
    assert!(String::from_utf8_lossy(&output.stderr).contains(file.to_str().unwrap()), "{output:?}");
    assert!(!output.status.success() && !file.exists());
}

fn copy_tree(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().flatten() {
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if from.is_dir() { copy_tree(&from, &to) } else { fs::copy(from, to).map(drop).unwrap() }
    }
}

#[test]
fn a_game_that_version_1_left_open_is_finished_and_ruled_on() {
    let site = Site::start(stored("v1-open-game"));
    let [mut ada, mut bo] =
        ["ada", "bo"].map(|name| crate::bots::bot(&site, name, &site.storage.folder().join(name)));
    let result = ada.check_same_result(&mut bo);
    let file = format!("fixtures/v1-open-game/ada/games/{}.wuzi", result["game"].as_str().unwrap());
    assert!(
        Path::new(&file).exists() && result["reason"] == "five" && result["ruled_by"].is_string(),
        "{result}"
    );
}
