use std::{
    fs,
    path::{Path, PathBuf},
};

use tempfile::{TempDir, tempdir};
use wuzi_client::{
    BundleError, Command, Computer, LocalCommand, Opponent, Setting, Theme, TrainCommand, Update,
    stored_games,
};
use wuzi_protocol::Name;
use wuzi_rules::{Move, Seat, Setup};

use crate::{
    front::Front,
    local::{begin, lengths},
    profile::after_a_win,
    stored::copy_folder,
};

fn export(front: &mut Front) -> PathBuf {
    let file = front.view.folder.join("exported.wuzi-profile");
    front.ask(Command::ExportProfile(file), |update| match update {
        Update::Saved(file) => Some(file),
        _ => None,
    })
}

fn import(front: &mut Front, file: &Path, replace: bool) -> Result<Name, BundleError> {
    let result =
        front.ask(Command::ImportProfile { file: file.into(), replace }, |update| match update {
            Update::ProfileImported(result) => Some(result),
            _ => None,
        });
    front.wait(|_| true);
    result
}

fn released_profile() -> (TempDir, Front) {
    let home = tempdir().unwrap();
    copy_folder(Path::new("tests/fixtures/v1-profile"), home.path());
    let front = Front::start(home.path(), "unused");
    (home, front)
}

#[test]
fn an_import_asks_before_it_replaces_a_key_and_keeps_the_games_of_both() {
    let (_old_home, mut old) = released_profile();
    let file = export(&mut old);
    let (home, _) = after_a_win();
    let mut new = Front::start(home.path(), "ada");
    begin(&mut new, "h8");
    let (own_key, name) = (new.view.key, old.view.settings.name.clone());
    assert_eq!(import(&mut new, &file, false), Err(BundleError::OtherKey { name: name.clone() }));
    assert_eq!((new.view.key, new.view.finished.len()), (own_key, 1));

    for replace in [true, false] {
        assert_eq!(import(&mut new, &file, replace), Ok(name.clone()));
        assert_eq!(
            (new.view.key, &new.view.settings.muted),
            (old.view.key, &old.view.settings.muted)
        );
        assert_eq!(
            (new.view.settings.preferences.theme, &*new.view.problems),
            (Theme::Dark, &[][..])
        );
        let mut unfinished = lengths(&new);
        unfinished.sort();
        assert_eq!((new.view.finished.len(), unfinished, new.listed().len()), (3, vec![1, 2], 5));
        assert_eq!(stored_games(home.path()).0.len(), 8);
        assert!(!new.view.online.is_logged_in && new.view.tables.is_empty());
    }
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&fs::metadata(file).unwrap()) & 0o077, 0);
}

#[test]
fn a_study_that_was_changed_on_both_computers_is_kept_twice() {
    let ((_old_home, mut old), (home, mut new)) = (released_profile(), released_profile());
    fs::write(home.path().join("archive/analysis-1798267547566.sgf"), "(;GM[4];B[aa])").unwrap();
    let file = export(&mut old);
    for _twice in 0..2 {
        import(&mut new, &file, false).unwrap();
        let mut lengths: Vec<_> = new.listed().iter().map(|game| game.moves).collect();
        lengths.sort();
        assert_eq!(lengths, [1, 2, 5, 6, 9]);
    }
}

#[test]
fn no_program_comes_with_a_profile() {
    let (home, away) = (tempdir().unwrap(), tempdir().unwrap());
    let (mut old, mut new) = (Front::start(home.path(), "ada"), Front::start(away.path(), "bo"));
    let (program, mut preferences) =
        (home.path().join("engine"), old.view.settings.preferences.clone());
    let opponent = Opponent::Program(program.clone());
    (preferences.engines, preferences.analyst) = (vec![program.clone()], Some(program));
    preferences.opponent = opponent.clone();
    old.client.send(Setting::Preferences(preferences));
    let computer = Computer { seat: Seat::Second, opponent };
    old.client.send(LocalCommand::Against(computer, Setup::default(), vec![Move::Pass]));
    import(&mut new, &export(&mut old), true).unwrap();
    let (taken, rival) =
        (&new.view.settings.preferences, new.view.unfinished[0].computer().unwrap());
    assert_eq!((taken.engines.len(), &taken.analyst), (0, &None));
    assert!(matches!([&taken.opponent, &rival.opponent], [Opponent::Level(_), Opponent::Level(_)]));
}

#[test]
fn a_bad_file_or_a_game_in_progress_changes_nothing() {
    let (_old_home, mut old) = released_profile();
    let good = export(&mut old);
    let (bytes, home) = (fs::read(&good).unwrap(), tempdir().unwrap());
    let (mut new, file) = (Front::start(home.path(), "ada"), home.path().join("bad"));
    let key = new.view.key;
    let with_byte = |at: usize, byte| [&bytes[..at], &[byte], &bytes[at + 1..]].concat();
    for (content, error) in [
        (Vec::new(), BundleError::NotABundle),
        (b"(;B[hh])".into(), BundleError::NotABundle),
        (bytes[..13].into(), BundleError::Damaged),
        (bytes[..bytes.len() - 1].into(), BundleError::Damaged),
        (with_byte(900, !bytes[900]), BundleError::Damaged),
        (with_byte(12, 2), BundleError::Newer),
    ] {
        fs::write(&file, content).unwrap();
        assert_eq!(import(&mut new, &file, true), Err(error));
    }
    assert!(matches!(
        import(&mut new, &home.path().join("missing"), true),
        Err(BundleError::Io(_))
    ));
    let away = tempdir().unwrap();
    new.start_game(&mut Front::start(away.path(), "bo"));
    assert_eq!(import(&mut new, &good, true), Err(BundleError::Busy));
    assert_eq!((new.view.key, new.listed()), (key, vec![]));
}

#[test]
fn an_earlier_state_of_a_finished_game_does_not_take_its_place() {
    let home = tempdir().unwrap();
    let mut front = Front::start(home.path(), "ada");
    begin(&mut front, "h8");
    let file = export(&mut front);
    front.place_locally("h9");
    front.tell(LocalCommand::Resign);
    begin(&mut front, "");
    import(&mut front, &file, false).unwrap();
    front.tell(LocalCommand::Resume(front.view.unfinished[0].started()));
    front.tell(LocalCommand::SetPaused(true));
    assert_eq!(front.listed().iter().map(|game| game.moves).collect::<Vec<_>>(), [2, 1]);
}

#[test]
fn a_version_1_export_is_imported_whole() {
    let home = tempdir().unwrap();
    let mut front = Front::start(home.path(), "ada");
    let name = import(&mut front, Path::new("tests/fixtures/v1.wuzi-profile"), true).unwrap();
    assert_eq!((name.as_str(), &*format!("{:.8}", front.view.key)), ("小明", "54d1991e"));
    front.client.send(TrainCommand::Load);
    front.wait(|view| {
        view.are_tournaments_listed && !view.ladders.is_empty() && view.training.progress.is_some()
    });
    assert_eq!((front.view.finished.len(), front.listed().len()), (2, 4));
    let view = &front.view;
    assert_eq!(view.ladders[0].title.to_string(), "Office");
    assert_eq!(view.tournaments[0].plan.title.to_string(), "Friday cup");
    assert_eq!(view.training.progress.as_ref().unwrap().solved().len(), 1);
    assert_eq!(view.problems, []);
}
