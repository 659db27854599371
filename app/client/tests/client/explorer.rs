use std::{fs, sync::Arc};

use tempfile::tempdir;
use wuzi_client::{ArchiveCommand, ExploreTask, ExplorerCommand, GameRef, Scope, Source, Update};
use wuzi_protocol::{Act, Command as NodeCommand};
use wuzi_records::{Record, parse};
use wuzi_rules::Rule;

use crate::front::Front;

fn games(text: &str) -> Arc<Vec<Record>> {
    parse(text.as_bytes(), "", None).unwrap().into()
}

fn ask(front: &mut Front, scope: Scope) -> Arc<ExploreTask> {
    let position = games("h8")[0].final_position();
    let task = Arc::new(ExploreTask { board: position.board, to_move: position.to_move, scope });
    front.tell(ArchiveCommand::Load);
    front.tell(ExplorerCommand::Explore(Some(task.clone())));
    task
}

/// Waits for these replies to h8, each with its number of games.
#[track_caller]
fn expect(front: &mut Front, scope: Scope, wanted: &[&str]) {
    let task = ask(front, scope);
    front.wait(|view| {
        view.explored.as_ref().is_some_and(|found| {
            let rows = found.replies.iter().map(|it| format!("{} {}", it.point, it.results.games));
            found.task == task && found.indexed[0] == found.indexed[1] && rows.eq(wanted.to_vec())
        })
    });
}

#[test]
fn imports_and_opened_files_count_once_and_analyses_and_deleted_games_not_at_all() {
    const FILE: &str = "(;RU[Renju];B[hh];W[hg])(;PB[ada];B[hh];W[ig])";
    let home = tempdir().unwrap();
    let mut front = Front::start(home.path(), "ada");
    expect(&mut front, Scope::All, &[]);
    for opened in [FILE, FILE, "(;;B[hh](;W[hg])(;W[aa]))"] {
        front.tell(ExplorerCommand::Include(games(opened)));
    }
    expect(&mut front, Scope::All, &["h9 2", "a15 1", "i9 1"]);

    let file = home.path().join("games.sgf");
    fs::write(&file, format!("{FILE}(;;B[hh];W[hf])")).unwrap();
    let is_imported = |update| matches!(update, Update::Imported(_)).then_some(());
    front.ask(ArchiveCommand::ImportFiles(vec![file]), is_imported);
    front.tell(ArchiveCommand::SaveAnalysis(1, games("h8b2")[0].clone().into()));
    expect(&mut front, Scope::All, &["h9 2", "a15 1", "h10 1", "i9 1"]);
    expect(&mut front, Scope::Rule(Rule::Renju), &["h9 1"]);
    expect(&mut front, Scope::Own, &[]);

    let volumes = front.view.archive.volumes.clone().unwrap();
    let last = volumes.iter().find(|volume| volume.source == Source::Import).unwrap().games[2].id;
    front.tell(ArchiveCommand::Delete(GameRef::Unsigned(last)));
    expect(&mut front, Scope::All, &["h9 2", "a15 1", "i9 1"]);
}

#[test]
fn a_signed_game_counts_once_it_is_over_and_nothing_is_said_during_it() {
    let homes = [tempdir().unwrap(), tempdir().unwrap()];
    let (mut ada, mut bo) =
        (Front::start(homes[0].path(), "ada"), Front::start(homes[1].path(), "bo"));
    expect(&mut ada, Scope::Own, &[]);
    ada.start_game(&mut bo);
    ada.play(&mut bo, "h8 i9 j10");
    assert_eq!(ada.view.explored, None);
    bo.tell(NodeCommand::Act(bo.view.tables[0].game.id, Act::Resign));
    expect(&mut ada, Scope::Own, &["i9 1"]);
    assert_eq!(ada.view.explored.as_ref().unwrap().replies[0].results.black, 1);
}
