//! What a released version stored opens whole.

use std::{collections::BTreeSet, fs, path::Path};

use serde::{Serialize, de::DeserializeOwned};
use wuzi_client::{
    ArchiveCommand, Durability, Language, Opponent, Source, Theme, load_json, save_json,
    tournament::Notes,
};
use wuzi_protocol::{Transcript, log::Reason};
use wuzi_rules::{Colour, Seat};

use crate::front::Front;

pub fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap() {
        let entry = entry.unwrap();
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if from.is_dir() { copy_folder(&from, &to) } else { _ = fs::copy(from, to).unwrap() }
    }
}

#[test]
fn a_version_1_profile_opens_whole() {
    let home = tempfile::tempdir().unwrap();
    copy_folder(Path::new("tests/fixtures/v1-profile"), home.path());
    let mut front = Front::start(home.path(), "unused");
    front.client.send(ArchiveCommand::Load);
    front.wait(|view| view.archive.volumes.is_some());
    let view = &front.view;
    assert_eq!(view.problems, []);
    assert_eq!(format!("{:.8}", view.key), "54d1991e");

    let (settings, preferences) = (&view.settings, &view.settings.preferences);
    assert_eq!((settings.name.as_str(), settings.muted.len()), ("小明", 1));
    assert_eq!((preferences.language, preferences.theme), (Language::Chinese, Theme::Dark));
    assert_eq!((&*view.online.username, view.online.is_logged_in), ("xiaoming", true));

    let signed = view.finished.iter().map(|game| {
        assert!(game.outcome.certified);
        (game.opponent_name.as_str(), game.moves, game.outcome.winner, game.outcome.reason)
    });
    assert_eq!(
        signed.collect::<Vec<_>>(),
        [("bo", 21, Some(Seat::First), Reason::Five), ("bo", 9, Some(Seat::First), Reason::Five)]
    );

    let local = view.local.as_ref().unwrap();
    assert_eq!(local.game().moves().len(), 2);
    assert!(matches!(local.computer().unwrap().opponent, Opponent::Level(_)));
    assert_eq!(view.unfinished[..], *std::slice::from_ref(local));
    let volumes = view.archive.volumes.as_ref().unwrap();
    let lengths = |source| {
        let games =
            volumes.iter().filter(|volume| volume.source == source).flat_map(|of| &of.games);
        games.map(|game| game.moves).collect::<BTreeSet<_>>()
    };
    assert_eq!(
        [Source::Local, Source::Import, Source::Analysis].map(lengths),
        [[2, 9].into(), [5].into(), [6].into()]
    );
    let own = front.listed().into_iter().filter_map(|game| Some((game.moves, game.own?)));
    assert_eq!(own.collect::<Vec<_>>(), [(2, Colour::Black)]);
}

/// Saving it again shows that no field was passed over.
#[track_caller]
fn check_is_kept_whole<T: Serialize + DeserializeOwned>(fixture: &str) {
    let home = tempfile::tempdir().unwrap();
    let (stored, file) = (fs::read_to_string(fixture).unwrap(), home.path().join("file.json"));
    fs::write(&file, &stored).unwrap();
    let read: T = load_json(&file, &mut Vec::new()).unwrap().unwrap();
    save_json(&file, &read, Durability::Cached).unwrap();
    assert_eq!(fs::read_to_string(file).unwrap(), stored.trim_end());
}

#[test]
fn a_games_chat_and_a_tournaments_notes_keep_their_version_1_form() {
    check_is_kept_whole::<Transcript>("tests/fixtures/v1-chat.json");
    check_is_kept_whole::<Notes>("tests/fixtures/v1-event-notes.json");
}
