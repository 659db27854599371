//! What an operator does: admitting players, backing up, and renewing the certificate.

use std::{fs, path::Path, process::Command};

use futures::future::join_all;
use wuzi_client::{AccountClient, Relation, lobby::ServerLink};
use wuzi_protocol::Terms;
use wuzi_tests::{Player, Storage, credentials};

use crate::{
    Site, client,
    lobby::{finish, friends_until, nearly_won, page_of},
    refusal,
};

/// What it printed, or else its complaint.
pub fn operate(storage: &Storage, arguments: &str, file: Option<&Path>) -> Result<String, String> {
    let output =
        storage.command(Command::new).args(arguments.split(' ')).args(file).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap().trim().to_owned();
    if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
}

pub async fn an_invitation_lets_one_player_in_and_a_closed_server_none(site: Site) {
    let [_first] = site.players().await;
    let Site { server, storage, .. } = site;
    drop(server);
    let server = storage.serve("--registration invite");
    let register = async |api: &AccountClient, name: &str, code: Option<&str>| {
        api.register(&credentials(name, Player::PASSWORD), code.map(Into::into)).await
    };
    let (api, code) = (client(&server), operate(&storage, "invite", None).unwrap());
    for wrong in [None, Some(""), Some("aaaaaaaaaaaaaaaa")] {
        assert_eq!(refusal(register(&api, "player0", wrong).await), "403 bad_invitation");
    }
    assert_eq!(refusal(register(&api, "player0", Some(&code)).await), "409 name_taken");
    let typed = format!(" {} ", code.to_uppercase());
    let rivals = join_all(["ada", "bo", "cy"].map(|name| register(&api, name, Some(&typed)))).await;
    let refused = rivals.into_iter().filter(Result::is_err).map(refusal);
    assert_eq!(Vec::from_iter(refused), ["403 bad_invitation"; 2]);

    let link = ServerLink::read(
        &operate(&storage, "invite --link https://wuzi.example.org", None).unwrap(),
    );
    assert_eq!(link.address, "https://wuzi.example.org/");
    drop(server);
    let server = storage.serve("--registration closed");
    let closed = register(&client(&server), "di", link.invitation.as_deref()).await;
    assert_eq!(refusal(closed), "403 registration_closed");
    client(&server).log_in(&credentials("player0", Player::PASSWORD)).await.unwrap();
}

async fn check_restore(site: Site, target: Storage) {
    let [ada, bo] = site.players().await;
    let mut log = nearly_won([&ada, &bo], Terms::online()).await;
    finish([&ada, &bo], &mut log).await;
    ada.api.relate(&"player1".parse().unwrap(), Relation::Friend, true).await.unwrap();
    let file = site.storage.folder().join("wuzi.backup");
    operate(&site.storage, "backup", Some(&file)).unwrap();
    Player::register(&site.api, "late").await;
    assert!(
        operate(&site.storage, "restore --replace", Some(&file))
            .unwrap_err()
            .contains("is running")
    );

    operate(&target, "restore", Some(&file)).unwrap();
    assert!(operate(&target, "restore", Some(&file)).unwrap_err().contains("--replace"));
    let (bytes, damaged) = (fs::read(&file).unwrap(), file.with_extension("damaged"));
    for damage in [&bytes[..bytes.len() / 2], b"", b"no database"] {
        fs::write(&damaged, damage).unwrap();
        assert!(
            operate(&target, "restore --replace", Some(&damaged))
                .unwrap_err()
                .contains("is damaged, or")
        );
    }
    operate(&target, "restore --replace", Some(&file)).unwrap();

    let restored = Site::start(target);
    let session = restored.api.log_in(&credentials("player0", Player::PASSWORD)).await.unwrap();
    assert_eq!(Some(session.server), log.header().pairing().map(|pairing| pairing.server));
    let again = Player::with_token(&restored.api, session.token);
    assert_eq!(again.api.history(None).await, ada.api.history(None).await);
    assert_eq!(again.api.download(log.id()).await, ada.api.download(log.id()).await);
    assert_eq!(page_of(&again, "player1").await.unwrap().ratings["freestyle"].now.rating, 1338);
    assert_eq!(friends_until(&again, |_| true).await.friends[0].username, "player1");
    assert_eq!(refusal(page_of(&again, "late").await), "404 no_such_player");
    assert_eq!(again.api.take_ticket(&again.request()).await.unwrap().number, 3);
}

pub async fn a_backup_of_a_running_server_is_restored_whole(site: Site) {
    let key = site.storage.folder().join("server.key");
    assert!(operate(&site.storage, "backup", Some(&key)).unwrap_err().contains("own files"));
    check_restore(site, Storage::sqlite()).await;
}

#[tokio::test]
#[ignore = "needs root and PostgreSQL"]
async fn a_backup_moves_a_server_to_postgres() {
    check_restore(Site::start(Storage::sqlite()), Storage::postgres()).await;
}

#[tokio::test]
async fn a_version_1_database_is_backed_up_untouched_and_restored() {
    let (old, new) = (crate::stored::version_1(), Storage::sqlite());
    let file = old.folder().join("wuzi.backup");
    operate(&old, "backup", Some(&file)).unwrap();
    let versions = sqlx::query_scalar::<_, i64>("SELECT COUNT(*) FROM _sqlx_migrations");
    assert_eq!(versions.fetch_one(&old.connect().await).await.unwrap(), 1);
    operate(&new, "restore", Some(&file)).unwrap();
    crate::stored::check_holds_version_1(Site::start(new)).await;
}

#[tokio::test]
async fn a_renewed_certificate_is_served_with_no_restart() {
    let storage = Storage::sqlite();
    let [cert, key] = ["cert.pem", "key.pem"].map(|name| storage.folder().join(name));
    let [old, new] =
        [(); 2].map(|()| rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap());
    fs::write(&cert, old.cert.pem()).and(fs::write(&key, old.signing_key.serialize_pem())).unwrap();
    let mut command = storage.command(Command::new);
    command
        .args(["--listen", "127.0.0.1:0", "--relay-port", "0", "--tls-cert"])
        .arg(&cert)
        .arg("--tls-key")
        .arg(&key);
    let log = storage.folder().join("log");
    let server = wuzi_tests::Server::start(command.stderr(fs::File::create(&log).unwrap()));
    let trusts = async |pem: String| {
        let api = AccountClient::new(server.url.parse().unwrap(), Some(pem.as_bytes())).unwrap();
        api.leaderboard(None).await.is_ok()
    };

    fs::write(&cert, new.cert.pem()).unwrap();
    wuzi_tests::poll("a complaint", || {
        fs::read_to_string(&log).unwrap().contains("keeping the old").then_some(())
    });
    assert!(trusts(old.cert.pem()).await);
    fs::write(&key, new.signing_key.serialize_pem()).unwrap();
    let renewed = async { while !trusts(new.cert.pem()).await {} };
    tokio::time::timeout(wuzi_tests::PATIENCE, renewed).await.unwrap();
}
