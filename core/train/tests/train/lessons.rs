use std::collections::HashSet;

use wuzi_engine::{Limits, Means, Query, Solver, Stop, Tactic};
use wuzi_rules::{Game, Move, Opening, Point, Setup, Step, Verdict};
use wuzi_train::{Ask, Attempt, Lesson, Stage};

use crate::{hinted, play, play_out, point};

const NODES: Limits = Limits::nodes(5_000_000);

/// Proves by the solver or the rules alone that the exercise is as it says.
fn prove(attempt: &Attempt) -> Result<(), String> {
    let (start, mut solver, stop) = (attempt.start(), Solver::new(), &Stop::default());
    let Query { board, rule, .. } = start;
    let has_five = |(at, colour)| rule.judge(board, at, colour) == Some(Verdict::Five);
    let require = |holds: bool, fault: &str| if holds { Ok(()) } else { Err(fault.to_owned()) };
    require(!board.stones().any(has_five), "the game is over")?;
    let makes =
        |tactic| require(Tactic::made(start, hinted(attempt)) == Some(tactic), "other shape");
    match attempt.ask() {
        Ask::Make(tactic) => makes(tactic),
        ask @ (Ask::Win | Ask::Force | Ask::WinBy(_)) => {
            if let Ask::WinBy(tactic) = ask {
                makes(tactic)?;
            }
            let win = solver.solve_move(start, hinted(attempt), Means::Threes, NODES, stop);
            require(win.proof().is_some(), "the key does not win")
        }
        Ask::Defend => {
            require(solver.wins(start, Means::Threes, NODES, stop) == Some(false), "a win")?;
            let defences = solver.defences(start, Means::Threes, NODES, stop);
            require(defences.threat.proof().is_some(), "nothing is threatened")?;
            require(defences.undecided.is_empty(), "a reply is undecided")?;
            // What follows a four is proved as the exercise is played out.
            let ways_out = [defences.holding, defences.delaying].concat();
            require(ways_out.contains(&hinted(attempt)), &format!("only {ways_out:?} hold"))
        }
        Ask::FindFoul(foul) => {
            let verdict = rule.judge(board, hinted(attempt), start.turn);
            require(verdict == Some(Verdict::Forbidden(foul)), "no such foul")
        }
        Ask::SetOut => {
            let (mut done, mut game) =
                (attempt.clone(), Game::new(Setup { opening: Opening::Swap2, ..Setup::default() }));
            play_out(&mut done);
            done.played().iter().for_each(|&point| game.play(Move::Place(point)).unwrap());
            let is_set_out = matches!(game.step(), Step::Decide(_));
            require(is_set_out && game.board() == &done.position().board, "not Swap2's start")
        }
        Ask::TakeColour(winner) => {
            let defences = solver.defences(start, Means::Threats, NODES, stop);
            let ways_out = [defences.holding, defences.delaying, defences.undecided].concat();
            require(
                start.turn == winner.other() && defences.threat.proof().is_some(),
                "no threat",
            )?;
            require(ways_out.is_empty(), &format!("{ways_out:?} may hold"))
        }
    }
}

fn exercises() -> impl Iterator<Item = (String, Attempt)> {
    Lesson::all().flat_map(|lesson| {
        let numbered = (1..).zip(lesson.exercises);
        numbered.map(|(number, exercise)| (format!("{} {number}", lesson.id), exercise.attempt()))
    })
}

#[test]
fn every_exercise_is_proved() {
    let fault = |(name, attempt)| prove(&attempt).err().map(|why| format!("{name}: {why}"));
    assert_eq!(exercises().filter_map(fault).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn every_exercise_is_solved_by_its_hints_and_not_by_a_stone_in_the_corner() {
    for (name, mut attempt) in exercises() {
        let mut careless = attempt.clone();
        if let Ask::TakeColour(winner) = attempt.ask() {
            attempt.take(winner);
            careless.take(winner.other());
        } else {
            play_out(&mut attempt);
            play(&mut careless, Point::new(0, 14));
        }
        assert_eq!(attempt.stage(), &Stage::Solved, "{name}");
        let is_refuted = matches!(careless.stage(), Stage::Refuted(_));
        assert_eq!(is_refuted, attempt.ask() != Ask::SetOut, "{name}");
    }
}

#[test]
fn the_moves_that_the_words_warn_of_do_fail() {
    let warned = [
        ("who-is-faster 1", "j10"),
        ("who-is-faster 2", "h6"),
        ("closed-three 2", "h11"),
        ("mind-the-reply 1", "h8"),
        ("right-side 1", "f8"),
        ("right-side 2", "e11"),
        ("counter-four 1", "j8"),
        ("trap 2", "g9"),
    ];
    for (name, tempting) in warned {
        let mut attempt = exercises().find(|(other, _)| other == name).unwrap().1;
        play(&mut attempt, point(tempting));
        assert!(matches!(attempt.stage(), Stage::Refuted(_)), "{name}: {:?}", attempt.stage());
    }
}

#[test]
fn there_are_twenty_lessons_or_more_each_in_both_languages() {
    let ids: HashSet<_> = Lesson::all().map(|lesson| lesson.id).collect();
    assert!(ids.len() >= 20 && ids.len() == Lesson::all().count());
    for lesson in Lesson::all() {
        assert!(!lesson.exercises.is_empty());
        let said = lesson.exercises.iter().flat_map(|exercise| [exercise.task, exercise.moral]);
        for words in said.chain([lesson.title]) {
            assert!(words.english.is_ascii() && !words.chinese.is_ascii(), "{words:?}");
        }
    }
}
