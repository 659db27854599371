use tempfile::tempdir;
use wuzi_client::{
    Answer, Computer, ComputerCommand, EngineFault, LocalCommand, Opponent, Question, ReviewTask,
    Reviewing, SolveTask, View,
};
use wuzi_engine::{Level, Means, Query};
use wuzi_protocol::{Act, Command};
use wuzi_rules::{Game, Move, Seat, Setup};

use crate::{front::Front, local::begin};

const FOUR: &str = "h8 h7 h9 a2 h10 a4 h11 a6";

fn place(point: &str) -> Move {
    Move::Place(point.parse().unwrap())
}

fn against(opponent: Opponent) -> LocalCommand {
    LocalCommand::Against(Computer { seat: Seat::First, opponent }, Setup::default(), Vec::new())
}

fn moves_made(view: &View) -> usize {
    view.local.as_ref().map_or(0, |local| local.game().moves().len())
}

/// Each move with the position before it, and the position after the last.
fn line(points: &str) -> (Vec<(Query, Move)>, Query) {
    let mut game = Game::new(Setup::default());
    let moves = points.split(' ').map(place).map(|action| {
        let before = Query::from(&game);
        game.play(action).unwrap();
        (before, action)
    });
    (moves.collect(), Query::from(&game))
}

#[test]
fn an_engine_that_fails_is_named_and_another_takes_over() {
    let home = tempdir().unwrap();
    let mut front = Front::start(home.path(), "ada");
    front.client.send(against(Opponent::Program(home.path().join("missing"))));
    for _before_and_after_a_retry in 0..2 {
        front.wait(|view| matches!(view.computer.fault, Some(EngineFault::CannotStart(_))));
        front.client.send(ComputerCommand::Retry);
    }
    front.client.send(LocalCommand::SetOpponent(Opponent::Level(Level::GENTLE)));
    front.wait(|view| moves_made(view) == 1);
    assert_eq!(front.view.computer.fault, None);
    front.place_locally("a1");
    front.wait(|view| moves_made(view) == 3);
}

#[test]
fn a_hint_lasts_as_long_as_its_position() {
    let home = tempdir().unwrap();
    let mut front = Front::start(home.path(), "ada");
    begin(&mut front, FOUR);
    front.client.send(ComputerCommand::Hint);
    front.wait(|view| view.computer.hint == Some(Some(place("h12"))));
    front.tell(LocalCommand::Undo);
    assert_eq!(front.view.computer.hint, None);
}

#[test]
fn the_computer_helps_nobody_during_a_signed_game_and_takes_up_its_work_afterwards() {
    let (home, away) = (tempdir().unwrap(), tempdir().unwrap());
    let (mut ada, mut bo) = (Front::start(home.path(), "ada"), Front::start(away.path(), "bo"));
    ada.start_game(&mut bo);
    let (moves, query) = line(FOUR);
    ada.client.send(against(Opponent::Level(Level::GENTLE)));
    ada.client.send(ComputerCommand::Hint);
    ada.client.send(ComputerCommand::Analyse(Some(query.clone())));
    let task = SolveTask {
        query: query.clone(),
        means: Means::Fours,
        question: Question::Win,
        nodes: 100,
    };
    ada.client.send(ComputerCommand::Solve(Some(task)));
    ada.tell(ComputerCommand::Review(Some(ReviewTask { id: 7, moves, opening_moves: 0 })));
    let off = &ada.view.computer;
    assert!(off.is_off && off.hint.is_none() && off.review.is_none() && off.analysis.is_none());
    assert_eq!(off.solving, None);

    ada.client.send(Command::Act(ada.view.tables[0].game.id, Act::Resign));
    ada.wait(|view| {
        let is_reviewed =
            matches!(&view.computer.review, Some((7, Reviewing::Done(it))) if it.moves.len() == 8);
        is_reviewed && view.computer.analysis.is_some() && moves_made(view) == 1
    });
    ada.wait(|view| matches!(view.computer.solving, Some((_, Some(_)))));
    let answer = ada.view.computer.solving.clone().unwrap().1.unwrap();
    let Answer::Solution(solution) = &*answer else { panic!("{answer:?}") };
    assert_eq!(Move::Place(solution.proof().unwrap().line[0]), place("h12"));
    ada.client.send(ComputerCommand::Solve(None));
    let (analysed, outlook) = ada.view.computer.analysis.clone().unwrap();
    assert_eq!(
        (analysed, Move::Place(outlook.unwrap().analysis.lines[0].first)),
        (query, place("h12"))
    );
    ada.client.send(ComputerCommand::Analyse(None));
    ada.tell(ComputerCommand::Review(None));
    assert_eq!(ada.view.computer, Default::default());
}
