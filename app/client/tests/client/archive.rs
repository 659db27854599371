use std::{
    fs,
    path::{Path, PathBuf},
};

use tempfile::tempdir;
use wuzi_client::{
    ArchiveCommand, GameRef, ImportReport, LocalCommand, Update, read_games, read_log,
};
use wuzi_rules::{Choice, Move, Opening, Setup};

use crate::{front::Front, profile::after_a_win};

const LOG: &str = "../../core/protocol/tests/fixtures/v1.wuzi";

fn import(front: &mut Front, files: &[PathBuf]) -> ImportReport {
    front.client.send(ArchiveCommand::ImportFiles(files.into()));
    loop {
        if let Update::Imported(report) = front.next() {
            return report;
        }
    }
}

#[test]
fn an_import_skips_what_is_held_and_names_what_it_cannot_read() {
    let home = tempdir().unwrap();
    let files = ["a.txt", "b.txt", "c.txt"].map(|name| home.path().join(name));
    for (file, text) in files.iter().zip(["h8i9\nh8h9h8\n", "H8 I9\nh8g9", "Dear Ada,"]) {
        fs::write(file, text).unwrap();
    }
    let mut front = Front::start(home.path(), "ada");
    let report = import(&mut front, &files);
    assert_eq!(
        (report.added, report.already_held, report.with_warnings, &report.unreadable[0].0),
        (3, 1, 1, &files[2])
    );
    assert_eq!(import(&mut front, &files[..2]).already_held, 4);
}

#[test]
fn a_deletion_takes_effect_at_exit_unless_undone_and_indexes_are_only_a_cache() {
    let home = tempdir().unwrap();
    let file = home.path().join("games.txt");
    fs::write(&file, "a1\na1a2\na1a2a3").unwrap();
    let mut front = Front::start(home.path(), "ada");
    import(&mut front, &[file]);
    let games = front.listed();
    games[..2]
        .iter()
        .for_each(|game| front.client.send(ArchiveCommand::Delete(GameRef::Unsigned(game.id))));
    front.client.send(ArchiveCommand::Undelete);
    drop(front);
    assert_eq!(Front::start(home.path(), "ada").listed(), games[1..]);

    let paths =
        fs::read_dir(home.path().join("archive")).unwrap().map(|entry| entry.unwrap().path());
    paths
        .filter(|path| path.extension().unwrap() == "index")
        .for_each(|index| fs::write(index, "rubbish").unwrap());
    assert_eq!(Front::start(home.path(), "ada").listed(), games[1..]);
}

#[test]
fn a_cancelled_import_keeps_what_it_had_and_the_rest_follows_next_time() {
    let home = tempdir().unwrap();
    let file = [home.path().join("games.sgf")];
    fs::write(
        &file[0],
        (0..5000).map(|number| format!("(;PB[{number}];B[hh])")).collect::<String>(),
    )
    .unwrap();
    let mut front = Front::start(home.path(), "ada");
    front.client.send(ArchiveCommand::ImportFiles(file.to_vec()));
    front.client.send(ArchiveCommand::CancelImport);
    let first = loop {
        if let Update::Imported(report) = front.next() {
            break report;
        }
    };
    let second = import(&mut front, &file);
    assert_eq!((second.already_held, first.added + second.added), (first.added, 5000));
}

#[test]
fn a_deleted_game_that_is_imported_again_is_kept() {
    let home = tempdir().unwrap();
    let file = [home.path().join("game.txt")];
    fs::write(&file[0], "h8i9").unwrap();
    let mut front = Front::start(home.path(), "ada");
    import(&mut front, &file);
    let games = front.listed();
    front.client.send(ArchiveCommand::Delete(GameRef::Unsigned(games[0].id)));
    import(&mut front, &file);
    drop(front);
    assert_eq!(Front::start(home.path(), "ada").listed(), games);
}

#[test]
fn an_imported_log_stays_signed_and_is_exported_whole() {
    let home = tempdir().unwrap();
    let (log, copy) = (read_log(Path::new(LOG)).unwrap(), home.path().join("copy.wuzi"));
    let mut front = Front::start(home.path(), "cy");
    let report = import(&mut front, &[LOG.into(), LOG.into()]);
    assert_eq!((report.added, report.already_held), (1, 1));
    drop(front);

    let mut front = Front::start(home.path(), "cy");
    let [game] = &front.listed()[..] else { panic!("one game is listed") };
    assert_eq!(
        (game.is_signed, game.own, game.moves, front.view.finished.len()),
        (true, None, 9, 0)
    );
    front.tell(ArchiveCommand::ExportLog(log.id(), copy.clone()));
    assert_eq!(read_log(&copy).unwrap().digest(), log.digest());
    let opened =
        front.ask(ArchiveCommand::Open(GameRef::Unsigned(game.id)), |update| match update {
            Update::Opened(contents) => contents.unwrap().signed,
            _ => None,
        });
    assert_eq!(opened.id, log.id());

    front.client.send(ArchiveCommand::Delete(GameRef::Unsigned(game.id)));
    drop(front);
    assert_eq!(Front::start(home.path(), "cy").listed(), []);
}

#[test]
fn a_log_that_was_opened_is_added_unless_it_is_among_the_players_own() {
    let (home, own) = after_a_win();
    let mut front = Front::start(home.path(), "ada");
    for (file, added) in [(own, 0), (LOG.into(), 1)] {
        let game = front.ask(ArchiveCommand::OpenFile(file), |update| match update {
            Update::Opened(contents) => contents.unwrap().signed,
            _ => None,
        });
        let report = front.ask(ArchiveCommand::AddLog(game.id), |update| match update {
            Update::Imported(report) => Some(report),
            _ => None,
        });
        assert_eq!((report.added, report.already_held), (added, 1 - added));
    }
}

#[test]
fn a_stored_game_keeps_its_opening_rule_swap_clock_and_date() {
    let home = tempdir().unwrap();
    let mut front = Front::start(home.path(), "ada");
    let (setup, clock) = (Setup { opening: Opening::Swap2, ..Setup::default() }, "5+3".parse());
    front.tell(LocalCommand::New(setup, clock.unwrap()));
    ["h8", "h9", "j10"].into_iter().for_each(|point| front.place_locally(point));
    front.tell(LocalCommand::Play(Move::Choose(Choice::Swap)));
    ["a1", "a2"].into_iter().for_each(|point| front.place_locally(point));
    front.tell(LocalCommand::Resign);
    let game = GameRef::Unsigned(front.listed()[0].id);
    let opened = |update| if let Update::Opened(contents) = update { contents.ok() } else { None };
    let saved = wuzi_records::sgf(&front.ask(ArchiveCommand::Open(game), opened).games[0]);
    for part in ["DT[2", "RE[B+R]", "CHOICE[3:swap]ON[Swap2]OT[3 fischer]SW[True]TM[300]"] {
        assert!(saved.contains(part), "{part} in {saved}");
    }

    let signed = read_games(Path::new(LOG), None).unwrap();
    let (terms, conditions) = (signed.signed.unwrap().header.terms, signed.games[0].conditions());
    assert_eq!((conditions.opening, conditions.clock), (Some(terms.setup.opening), terms.clock));
    assert_eq!(signed.games[0].info.date.len(), "2026-01-01".len());
}

#[test]
fn a_game_that_was_imported_without_its_properties_is_not_imported_twice() {
    let home = tempdir().unwrap();
    let file = [home.path().join("game.sgf")];
    let mut front = Front::start(home.path(), "ada");
    for (text, added) in [("(;;B[hh])", 1), ("(;RO[3];B[hh]BL[9])", 0), ("(;;B[hh]TR[hh])", 1)] {
        fs::write(&file[0], text).unwrap();
        assert_eq!(import(&mut front, &file).added, added, "{text}");
    }
}
