use std::{
    fs,
    net::{TcpListener, UdpSocket},
    path::Path,
};

use tempfile::{TempDir, tempdir};
use wuzi_client::{
    Colours, Host, LocalCommand, Options, Problem, Profile, ProfileError, Setting, Tally,
};
use wuzi_rules::{Move, Setup, TimeControl};

use crate::front::Front;

/// A profile with one won game, and the path of its log.
pub fn after_a_win() -> (TempDir, std::path::PathBuf) {
    let (home, away) = (tempdir().unwrap(), tempdir().unwrap());
    let (mut ada, mut bo) = (Front::start(home.path(), "ada"), Front::start(away.path(), "bo"));
    ada.start_game(&mut bo);
    ada.play(&mut bo, "h8 a1 h9 a2 h10 a3 h11 a4 h12");
    ada.wait(|view| view.tables[0].game.is_settled);
    assert_eq!(ada.view.nearby[0].record, Tally { wins: 1, losses: 0, draws: 0 });
    let file = ada.view.tables[0].file.clone();
    (home, file)
}

#[track_caller]
fn kept_file(front: &Front) -> &Path {
    match &front.view.problems[..] {
        [Problem::Damaged { file, .. }] => file,
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_game_keeps_the_name_that_it_was_played_under() {
    let (home, _) = after_a_win();
    let mut front = Front::start(home.path(), "ada");
    front.client.send(Setting::Name("小明".parse().unwrap()));
    front.wait(|view| view.settings.name.as_str() == "小明" && view.finished.len() == 1);
    assert_eq!(front.view.finished[0].own_name, "ada".parse().ok());
}

#[test]
fn a_second_launch_is_a_second_player_and_the_first_stays_who_it_was() {
    let home = tempdir().unwrap();
    let (first, second) = (Front::start(home.path(), "ada"), Front::start(home.path(), "bo"));
    assert_ne!(first.view.key, second.view.key);
    let key = first.view.key;
    first.client.send(Setting::Name("小明".parse().unwrap()));
    drop(first);
    let again = Front::start(home.path(), "unused");
    assert_eq!((again.view.key, again.view.settings.name.as_str()), (key, "小明"));
}

#[cfg(unix)]
#[test]
fn only_its_owner_can_read_the_key() {
    use std::os::unix::fs::PermissionsExt;
    let home = tempdir().unwrap();
    Profile::open(Some(home.path()), None).unwrap();
    assert_eq!(fs::metadata(home.path().join("key")).unwrap().permissions().mode() & 0o077, 0);
}

#[test]
fn each_damaged_file_is_reported_and_kept_and_the_rest_opens() {
    let (home, _) = after_a_win();
    for name in ["settings.json", "contacts.json", "local-game.json", "key"] {
        fs::write(home.path().join(name), b"\xff{ damaged").unwrap();
        let front = Front::start(home.path(), "ada");
        assert_eq!(fs::read(kept_file(&front)).unwrap(), b"\xff{ damaged", "{name}");
        assert_eq!(front.view.finished.len(), 1, "{name}");
    }
}

#[test]
fn the_history_is_rebuilt_from_the_logs_and_notices_a_damaged_one() {
    let (home, file) = after_a_win();
    fs::write(home.path().join("history.jsonl"), "rubbish").unwrap();
    assert!(Front::start(home.path(), "ada").view.finished[0].outcome.certified);
    let mut bytes = fs::read(&file).unwrap();
    bytes[600] ^= 1;
    fs::write(&file, &bytes).unwrap();
    let front = Front::start(home.path(), "ada");
    assert_eq!((kept_file(&front), fs::read(&file).unwrap()), (&*file, bytes));
}

#[test]
fn settings_saved_by_notepad_still_open() {
    let home = tempdir().unwrap();
    fs::write(
        home.path().join("settings.json"),
        "\u{feff}{\r\n\"version\": 1,\r\n\"name\": \"小明\"\r\n}\r\n\r\n",
    )
    .unwrap();
    let front = Front::start(home.path(), "unused");
    assert_eq!((front.view.settings.name.as_str(), &*front.view.problems), ("小明", &[][..]));
}

#[test]
fn a_newer_profile_is_refused_untouched() {
    let (home, newer) = (tempdir().unwrap(), r#"{"version": 2}"#);
    fs::write(home.path().join("settings.json"), newer).unwrap();
    assert!(matches!(Profile::open(Some(home.path()), None), Err(ProfileError::Newer(_))));
    assert_eq!(fs::read_to_string(home.path().join("settings.json")).unwrap(), newer);
}

#[test]
fn a_local_game_is_there_after_a_restart() {
    let home = tempdir().unwrap();
    let front = Front::start(home.path(), "ada");
    front.client.send(LocalCommand::New(Setup::default(), TimeControl::None));
    front.client.send(LocalCommand::Play(Move::Pass));
    drop(front);
    assert_eq!(
        Front::start(home.path(), "ada").view.local.as_ref().unwrap().game().moves(),
        [Move::Pass]
    );
}

#[test]
fn a_game_resumes_after_a_write_was_cut_short() {
    let (home, away) = (tempdir().unwrap(), tempdir().unwrap());
    let (mut ada, mut bo) = (Front::start(home.path(), "ada"), Front::start(away.path(), "bo"));
    ada.start_game(&mut bo);
    ada.play(&mut bo, "h8 i9");
    let file = ada.view.tables[0].file.clone();
    drop(ada);
    let bytes = fs::read(&file).unwrap();
    fs::write(&file, &bytes[..bytes.len() - 20]).unwrap();

    let mut ada = Front::start(home.path(), "ada");
    assert!(kept_file(&ada).exists());
    ada.wait(|view| view.tables[0].game.position.seq == 2);
    assert_eq!(fs::read(&file).unwrap(), bytes);
}

#[test]
fn a_move_that_cannot_be_stored_is_not_sent_until_it_is() {
    let (home, away) = (tempdir().unwrap(), tempdir().unwrap());
    let (mut ada, mut bo) = (Front::start(home.path(), "ada"), Front::start(away.path(), "bo"));
    ada.start_game(&mut bo);
    let (file, hidden) = (ada.view.tables[0].file.clone(), home.path().join("hidden"));
    fs::rename(&file, &hidden).and_then(|()| fs::create_dir(&file)).unwrap();
    ada.place("h8");
    ada.wait(|view| matches!(view.problems[..], [Problem::CannotSave { .. }]));
    bo.wait(|view| view.tables[0].game.absence.is_some());
    assert_eq!(bo.view.tables[0].game.position.seq, 0);

    fs::remove_dir(&file).and_then(|()| fs::rename(&hidden, &file)).unwrap();
    bo.wait(|view| view.tables[0].game.position.seq == 1);
    ada.wait(|view| view.problems.is_empty());
}

#[test]
fn a_finished_game_stays_settled_when_its_file_gets_a_new_time() {
    let (home, file) = after_a_win();
    fs::write(&file, fs::read(&file).unwrap()).unwrap();
    for _with_and_without_history in 0..2 {
        let front = Front::start(home.path(), "ada");
        assert_eq!((front.view.tables.len(), front.view.finished.len()), (0, 1));
        fs::remove_file(home.path().join("history.jsonl")).unwrap();
    }
}

#[test]
fn a_new_key_keeps_the_games() {
    let (home, _) = after_a_win();
    let mut front = Front::start(home.path(), "ada");
    let old = front.view.key;
    front.client.send(wuzi_client::Command::RenewKey);
    front.wait(|view| view.key != old && view.finished.len() == 1);
    let new = front.view.key;
    drop(front);
    fs::remove_file(home.path().join("history.jsonl")).unwrap();
    let again = Front::start(home.path(), "ada");
    assert_eq!((again.view.key, again.view.finished.len()), (new, 1));
}

#[test]
fn of_the_seats_that_version_1_stored_only_the_second_carries_over() {
    for (stored, colours) in [
        (r#""hall_seat": "first""#, Colours::Alternate),
        (r#""hall_seat": null"#, Colours::Alternate),
        (r#""hall_seat": "second""#, Colours::White),
        (r#""colours": "black""#, Colours::Black),
    ] {
        let home = tempdir().unwrap();
        let settings = format!(r#"{{"version": 1, "name": "ada", {stored}}}"#);
        fs::write(home.path().join("settings.json"), settings).unwrap();
        let view = Front::start(home.path(), "unused").view;
        assert_eq!((view.settings.preferences.colours, &*view.problems), (colours, &[][..]));
    }
}

#[test]
fn a_new_key_keeps_the_port() {
    let (home, away) = (tempdir().unwrap(), tempdir().unwrap());
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let options = Options { port: Some(port), ..Options::loopback() };
    let mut ada = Front::on(&Host::start().unwrap(), home.path(), "ada", options);
    ada.meet(&mut Front::start(away.path(), "bo"));
    let old = ada.view.key;
    ada.tell(wuzi_client::Command::RenewKey);
    assert_ne!(ada.view.key, old);
    assert_eq!(ada.view.invitation.as_ref().map(|invitation| invitation.port), Some(port));
    assert!(UdpSocket::bind(("127.0.0.1", port)).is_err());
}
