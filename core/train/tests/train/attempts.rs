use wuzi_engine::{Stop, Tactic};
use wuzi_rules::{Colour, Foul, Rule, Size};
use wuzi_train::{Attempt, Flaw, Goal, Hint, Outcome, Puzzle, Refutation, Stage, Themes};

use crate::{play, play_out, point, points, settle};

fn attempt(rule: Rule, [black, white]: [&str; 2], goal: Goal, line: &str) -> Attempt {
    let (black, white, line) = (points(black), points(white), points(line));
    let to_move = if black.len() > white.len() { Colour::White } else { Colour::Black };
    let (size, themes) = (Size::default(), Themes::default());
    (&Puzzle { rule, size, black, white, last: None, to_move, goal, line, rating: 1, themes })
        .into()
}

fn open_three() -> Attempt {
    attempt(Rule::Freestyle, ["g8 h8 i8", "g9 h7 j10"], Goal::Win, "j8 k8 f8")
}

#[track_caller]
fn refutation(attempt: &Attempt) -> &Refutation {
    let Stage::Refuted(refutation) = attempt.stage() else { panic!("{:?}", attempt.played()) };
    refutation
}

#[test]
fn a_win_that_is_not_the_stored_one_is_accepted() {
    let mut attempt = open_three();
    play(&mut attempt, point("f8"));
    assert_eq!(attempt.played().len(), 2);
    play_out(&mut attempt);
    assert_eq!(attempt.outcome(), Some(Outcome::Solved));
}

#[test]
fn a_slower_win_is_accepted_and_meets_a_defence() {
    let stones = ["g8 h8 i8 c12 d12", "a1 c1 o15 o13 m1"];
    let mut attempt = attempt(Rule::Freestyle, stones, Goal::Win, "j8 k8 f8");
    play(&mut attempt, point("e12"));
    assert_eq!((attempt.stage(), attempt.played().len()), (&Stage::Choosing, 2));
    play_out(&mut attempt);
    assert_eq!(attempt.outcome(), Some(Outcome::Solved));
}

#[test]
fn a_win_that_only_the_search_can_prove_is_accepted_as_it_stands() {
    let mut attempt = attempt(Rule::Freestyle, ["g8 h8 i8", "a1 c1 o15"], Goal::Win, "j8 k8 f8");
    play(&mut attempt, point("k8"));
    assert_eq!(
        (attempt.outcome(), attempt.played()),
        (Some(Outcome::Solved), &points("k8 j8")[..])
    );
}

#[test]
fn a_wrong_move_is_answered_and_can_be_taken_back_but_stays_failed() {
    let mut attempt = open_three();
    play(&mut attempt, point("k8"));
    let expected = Refutation { line: points("k8 j8"), flaw: Flaw::Parried { is_proved: true } };
    assert_eq!(refutation(&attempt), &expected);
    attempt.retry();
    play_out(&mut attempt);
    assert_eq!((attempt.stage(), attempt.outcome()), (&Stage::Solved, Some(Outcome::Failed)));
}

#[test]
fn another_move_takes_a_wrong_ones_place_and_the_same_move_takes_it_back() {
    let mut attempt = open_three();
    play(&mut attempt, point("k8"));
    play(&mut attempt, point("k8"));
    assert_eq!((attempt.stage(), attempt.played().len()), (&Stage::Choosing, 0));
    play(&mut attempt, point("k8"));
    play(&mut attempt, point("f8"));
    assert_eq!(attempt.played()[0], point("f8"));
}

#[test]
fn a_move_that_loses_is_shown_losing_to_the_five() {
    let mut attempt = attempt(Rule::Freestyle, ["a1 c1 o15", "g8 h8 i8"], Goal::Defend, "j8");
    play(&mut attempt, point("l8"));
    let Refutation { line, flaw } = refutation(&attempt);
    assert_eq!((line.len(), *flaw), (4, Flaw::Loses(Tactic::OpenFour)));
    attempt.retry();
    play(&mut attempt, point("f8"));
    assert_eq!(attempt.stage(), &Stage::Solved);
}

#[test]
fn an_attack_that_lets_a_long_win_in_is_answered_by_its_first_move() {
    let stones = ["h8 k8 j9 i10 j10", "g7 i7 l7 g9 h10"];
    let mut attempt = attempt(Rule::Freestyle, stones, Goal::Win, "j8 j7 i8 g8 l8");
    play(&mut attempt, point("h6"));
    let Refutation { line, flaw } = refutation(&attempt);
    assert_eq!((line.len(), *flaw), (2, Flaw::Parried { is_proved: true }));
}

#[test]
fn a_four_only_puts_a_defence_off() {
    let mut attempt = attempt(Rule::Freestyle, ["a1 b1 c1", "g8 h8 i8"], Goal::Defend, "j8");
    play(&mut attempt, point("d1"));
    assert_eq!((attempt.stage(), attempt.played()), (&Stage::Choosing, &points("d1 e1")[..]));
    play(&mut attempt, point("j8"));
    assert_eq!(attempt.outcome(), Some(Outcome::Solved));
}

#[test]
fn a_forbidden_or_occupied_point_costs_nothing() {
    let stones = ["f8 g8 h9 h10 c3 c4 c5", "a15 c15 e15 o1 o3 o5 o15"];
    let mut attempt = attempt(Rule::Renju, stones, Goal::Win, "c6 c7 c2");
    ["f8", "t20", "h8"].into_iter().for_each(|name| play(&mut attempt, point(name)));
    assert_eq!(attempt.refused(), Some((point("h8"), Foul::DoubleThree)));
    play_out(&mut attempt);
    assert_eq!(attempt.outcome(), Some(Outcome::Solved));
}

#[test]
fn a_trap_is_won_when_black_cannot_block() {
    let stones = ["d4 f8 g8 h9 h10 k12", "e5 f6 g7 k7 e10"];
    let mut attempt = attempt(Rule::Renju, stones, Goal::Win, "i9 h8");
    play(&mut attempt, point("i9"));
    assert_eq!((attempt.stage(), attempt.played()), (&Stage::Solved, &points("i9 h8")[..]));
}

#[test]
fn one_hint_names_the_shape_and_the_next_gives_the_puzzle_away() {
    let mut attempt = open_three();
    attempt.give_hint();
    assert_eq!(attempt.hint(), Some(&Hint::Shape(Some(Tactic::OpenFour))));
    let mut helped = attempt.clone();
    play_out(&mut helped);
    assert_eq!(helped.outcome(), Some(Outcome::Helped));
    attempt.give_hint();
    assert_eq!(attempt.hint(), Some(&Hint::Point(point("j8"))));
    assert_eq!(attempt.outcome(), Some(Outcome::Failed));
}

#[test]
fn the_solution_is_shown_from_where_the_player_is() {
    let mut attempt = open_three();
    play(&mut attempt, point("f8"));
    attempt.reveal();
    settle(&mut attempt);
    assert!(matches!(attempt.stage(), Stage::Revealed(line) if line.len() == 1));
    attempt.restart();
    assert_eq!((attempt.played(), attempt.outcome()), (&[][..], Some(Outcome::Failed)));
}

#[test]
fn a_finding_that_comes_too_late_is_dropped() {
    let mut attempt = open_three();
    attempt.play(point("a15"));
    let check = attempt.check().unwrap();
    attempt.restart();
    attempt.hear(&check, check.run(&Stop::default()));
    assert_eq!(attempt, open_three());
}
