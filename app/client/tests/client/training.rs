use std::fs;

use tempfile::tempdir;
use wuzi_client::{
    ArchiveCommand, Bundle, Computer, LocalCommand, Opponent, Profile, TrainCommand, View, today,
};
use wuzi_engine::{Level, Slip};
use wuzi_protocol::{Act, Command};
use wuzi_rules::{Move, Rule, Seat, Setup};
use wuzi_train::{Course, Filter, Lesson, Progress, Stage, Theme, TrainAct};

use crate::front::Front;

fn progress(view: &View) -> &Progress {
    view.training.progress.as_deref().unwrap()
}

fn stage(view: &View) -> Option<&Stage> {
    view.training.drill.as_ref().map(|drill| drill.attempt.stage())
}

fn loaded(mut front: Front) -> Front {
    front.client.send(TrainCommand::Load);
    front.wait(|view| view.training.progress.is_some());
    front
}

fn solve_a_five(front: &mut Front) {
    let fives = Filter { rule: Rule::Freestyle, theme: Some(Theme::Five) };
    front.tell(TrainAct::Begin(Course::Puzzles(fives)));
    let five = front.view.training.drill.as_ref().unwrap().subject.puzzle().unwrap().line[0];
    front.tell(TrainAct::Play(five));
    assert_eq!(stage(&front.view), Some(&Stage::Solved));
}

fn slips(view: &View) -> Vec<Slip> {
    progress(view).games().flat_map(|(_, slips)| slips.clone()).collect()
}

#[test]
fn progress_outlives_a_restart_a_torn_line_and_a_move_to_another_computer() {
    let (home, work) = (tempdir().unwrap(), tempdir().unwrap());
    for folder in [&home, &work] {
        solve_a_five(&mut loaded(Front::start(folder.path(), "ada")));
    }
    let journal = home.path().join("training/journal.jsonl");
    fs::write(&journal, fs::read_to_string(&journal).unwrap() + "\n{\"version\":1,\"mom").unwrap();
    let mut front = loaded(Front::start(home.path(), "ada"));
    assert_eq!((progress(&front.view).ratings().len(), front.view.training.unread), (1, 1));
    solve_a_five(&mut front);
    let solved_at_home = progress(&front.view).solved().clone();
    drop(front);

    let file = home.path().join("ada.wuzi-profile");
    Bundle::export(home.path(), &file).unwrap();
    let mut profile = Profile::open(Some(work.path()), None).unwrap();
    profile.import(&Bundle::read(&file).unwrap(), true).unwrap();
    drop(profile);
    let front = loaded(Front::start(work.path(), "ada"));
    assert!(
        solved_at_home.len() == 2 && progress(&front.view).solved().is_superset(&solved_at_home)
    );
}

#[test]
fn training_waits_during_a_network_game_whose_mistakes_are_then_found() {
    let folders = [tempdir().unwrap(), tempdir().unwrap()];
    let mut ada = loaded(Front::start(folders[0].path(), "ada"));
    let mut bo = Front::start(folders[1].path(), "bo");
    ada.tell(TrainAct::Begin(Course::Lesson(Lesson::all().next().unwrap())));
    ada.tell(TrainCommand::Examine(true));
    ada.start_game(&mut bo);
    ada.play(&mut bo, "a1 g8 c1 h8 o15 i8 o13 j8");
    ada.tell(TrainAct::Reveal);
    assert!(ada.view.training.is_off && ada.view.training.drill.is_none());

    ada.client.send(Command::Act(ada.view.tables[0].game.id, Act::Resign));
    ada.wait(|view| progress(view).games().count() == 1);
    assert_eq!(slips(&ada.view), [Slip::IgnoredThree]);
    assert_eq!(stage(&ada.view), Some(&Stage::Choosing));
    ada.tell(TrainAct::Begin(Course::Comebacks(None)));
    ada.client.send(TrainAct::Play("f8".parse().unwrap()));
    ada.wait(|view| stage(view) == Some(&Stage::Solved));
    assert!(progress(&ada.view).comebacks(today()).is_empty());
}

#[test]
fn a_win_against_the_computer_marks_its_level_as_beaten() {
    let home = tempdir().unwrap();
    let mut front = loaded(Front::start(home.path(), "ada"));
    let computer = Computer { seat: Seat::Second, opponent: Opponent::Level(Level::GENTLE) };
    let moves = "h8 a1 h9 a3 h10 a5 h11 a7".split(' ').map(|at| Move::Place(at.parse().unwrap()));
    front.tell(LocalCommand::Against(computer, Setup::default(), moves.collect()));
    front.place_locally("h12");
    front.client.send(ArchiveCommand::Load);
    front.client.send(TrainCommand::Examine(true));
    front.wait(|view| progress(view).games().count() == 1);
    let beaten = Level::all().filter(|&level| progress(&front.view).first_beat(level).is_some());
    assert_eq!((beaten.collect::<Vec<_>>(), slips(&front.view)), (vec![Level::GENTLE], vec![]));
}
