//! The explorer on a profile of 100,000 imported games, as a front sees it.

use std::{sync::Arc, time::Duration};

use wuzi_client::{ArchiveCommand, Command, ExploreTask, ExplorerCommand, Scope};
use wuzi_records::Record;

use crate::{latency::Front, records::write_collection, report, timed, usage};

const GAMES: usize = 100_000;
const GAMES_WALKED: usize = 10;

/// Each position of a game that has a next move.
fn tasks(game: &Record) -> Vec<Arc<ExploreTask>> {
    let nodes = game.line_from(Record::ROOT).filter(|&node| game.children(node).next().is_some());
    let positions = nodes.map(|node| game.position(node));
    positions
        .map(|at| Arc::new(ExploreTask { board: at.board, to_move: at.to_move, scope: Scope::All }))
        .collect()
}

/// Returns how many games were indexed by then, and in how many the position was found.
fn ask(front: &Front, task: &Arc<ExploreTask>) -> (usize, u32) {
    front.client.send(ExplorerCommand::Explore(Some(task.clone())));
    let (view, _) =
        front.wait(|view| view.explored.as_ref().is_some_and(|it| Arc::ptr_eq(&it.task, task)));
    let found = view.explored.as_ref().unwrap();
    (found.indexed[0], found.replies.iter().map(|reply| reply.results.games).sum())
}

pub fn positions() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("games.sgf");
    write_collection(&file, GAMES);
    let walked = wuzi_client::read_games(&file, None).unwrap().games[..GAMES_WALKED].to_vec();
    let front = Front::start("explorer", None);
    front.client.send(ArchiveCommand::ImportFiles(vec![file]));
    front.wait(|view| view.archive.volumes.is_some());

    let before = usage::megabytes(std::process::id());
    let (mut answers, mut commands) = (Vec::new(), Vec::new());
    let indexing = timed(|| {
        let mut indexed = 0;
        while indexed < GAMES {
            let start = tasks(&walked[0]).swap_remove(0);
            answers.push(timed(|| indexed = ask(&front, &start).0));
            std::thread::sleep(Duration::from_millis(100));
            commands.push(timed(|| {
                front.client.send(Command::DismissProblem);
                front.wait(|view| front.client.is_current(view));
            }));
        }
    });
    let memory = usage::megabytes(std::process::id()) - before;
    println!("indexing them: {indexing:.2?}, and {memory:.0} MB more in memory");
    report("meanwhile, a position", answers);
    report("meanwhile, any other command", commands);

    let answer = |task| timed(|| assert!(ask(&front, &task).1 > 0));
    report("a position, from the command to the view", walked.iter().flat_map(tasks).map(answer));
}
