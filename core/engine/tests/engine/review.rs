use wuzi_engine::{Grade, Limits, Query, Review, Stop, Tactic};
use wuzi_rules::{Move, Rule};

use crate::{engine, game};

fn review(rule: Rule, moves: &str, stop: &Stop) -> Option<Review> {
    let words: Vec<_> = moves.split(' ').collect();
    let with_position = |(place, word): (usize, &&str)| {
        (
            Query::from(&game(rule, &words[..place].join(" "))),
            word.parse().map_or(Move::Pass, Move::Place),
        )
    };
    let moves: Vec<_> = words.iter().enumerate().map(with_position).collect();
    engine(0).review(&moves, Limits::nodes(20_000), stop, |_, _, _| None)
}

#[test]
fn threats_are_named_and_the_losing_move_is_the_losers() {
    let review =
        review(Rule::Freestyle, "a1 h8 a15 i8 o1 j8 o15 k8 l8 g8", &Stop::default()).unwrap();
    assert_eq!(review.moves[5].made, Some(Tactic::OpenThree));
    assert_eq!((review.moves[9].made, review.moves[9].chances), (Some(Tactic::Five), [1.0; 2]));
    assert!(review.losing_move().is_some_and(|place| place % 2 == 0));
}

#[test]
fn a_missed_four_three_is_played_out_to_five() {
    // Black can make a four-three at H8, and White has an open three by then.
    let moves = "e8 d8 f8 b2 g8 c2 h9 o15 h10 d2 a15 e2 f2 a2";
    let review = review(Rule::Freestyle, moves, &Stop::default()).unwrap();
    let slip = &review.moves[10];
    let win = slip.missed.as_ref().unwrap();
    assert_eq!(
        (slip.grade, slip.ignored, win.decided_by),
        (Grade::Blunder, Some(Tactic::OpenThree), Tactic::FourThree)
    );
    assert_eq!(
        (win.line[0].to_string().as_str(), win.line.len(), review.losing_move()),
        ("h8", 5, Some(10))
    );
}

#[test]
fn an_overlooked_five_is_a_fault_even_if_the_win_remains() {
    let review = review(Rule::Freestyle, "h8 a1 i8 a3 j8 a5 k8 a7 o15", &Stop::default()).unwrap();
    let slip = &review.moves[8];
    assert_eq!(slip.grade, Grade::Inaccuracy);
    assert_eq!(slip.missed.as_ref().map(|win| win.decided_by), Some(Tactic::Five));
}

#[test]
fn a_forbidden_move_loses_and_ends_the_review() {
    let review = review(Rule::Renju, "f8 g9 g8 i9 h9 j10 h10 e7 h8", &Stop::default()).unwrap();
    assert_eq!((review.moves[8].chances[1], review.losing_move()), (0.0, Some(8)));
}

#[test]
fn a_stopped_review_gives_nothing() {
    let stop = Stop::default();
    stop.raise();
    assert_eq!(review(Rule::Freestyle, "h8 pass i9", &stop), None);
}
