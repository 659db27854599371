use wuzi_engine::{Grade, Limits, Query, Review, Reviewed, Slip, Stop, Tactic};
use wuzi_rules::{Colour, Foul, Move, Rule};

use crate::{engine, game};

fn review(rule: Rule, moves: &str, stop: &Stop) -> Option<Review> {
    review_from(0, rule, moves, stop)
}

fn last_move(moves: &str) -> Reviewed {
    let last = moves.matches(' ').count();
    review_from(last, Rule::Freestyle, moves, &Stop::default()).unwrap().moves.remove(0)
}

fn review_from(first: usize, rule: Rule, moves: &str, stop: &Stop) -> Option<Review> {
    let words: Vec<_> = moves.split(' ').collect();
    let with_position = |(place, word): (usize, &&str)| {
        (
            Query::from(&game(rule, &words[..place].join(" "))),
            word.parse().map_or(Move::Pass, Move::Place),
        )
    };
    let moves: Vec<_> = words.iter().enumerate().skip(first).map(with_position).collect();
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

#[test]
fn an_ignored_threat_is_named_in_a_lost_game_too() {
    let moves = "h8 i8 g7 h7 j11 i9 e5 i10 k4 i7 d11 i6";
    let review = review(Rule::Freestyle, moves, &Stop::default()).unwrap();
    assert_eq!(review.moves[8].ignored, Some(Tactic::OpenThree));
    assert_eq!(review.moves[10].ignored, Some(Tactic::OpenFour));
    assert!(review.moves[8].grade > Grade::Good && review.moves[10].grade > Grade::Best);
}

#[test]
fn the_move_that_lets_a_win_in_is_the_blunder_that_lost() {
    let review = review(Rule::Freestyle, "h8 h9 i8 i9 j8 j9 k8 k9 l8", &Stop::default()).unwrap();
    let fatal = &review.moves[5];
    assert_eq!((review.losing_move(), fatal.grade), (Some(5), Grade::Blunder));
    assert_eq!((fatal.slip, review.moves[7].slip), (Some(Slip::IgnoredThree), None));
    assert!(review.moments().contains(&5) && review.moments().len() <= 3);
    assert!(review.accuracy(Colour::Black) > review.accuracy(Colour::White));
}

#[test]
fn opening_stones_are_neither_graded_nor_blamed() {
    let mut review = review(Rule::Standard, "h8 a1 i8 a15 j8 o1 k8", &Stop::default()).unwrap();
    assert!(review.losing_move().is_some());
    review.exempt_opening(6);
    assert!(review.moves[..6].iter().all(|it| it.grade == Grade::Good && it.slip.is_none()));
    assert_eq!((review.losing_move(), review.accuracy(Colour::White)), (None, None));
}

#[test]
fn a_trap_and_the_foul_that_it_forces_are_named() {
    let moves = "f8 j6 g8 k5 h9 a1 h10 l4 m3 i7 h8";
    let review = review(Rule::Renju, moves, &Stop::default()).unwrap();
    let [.., block, four, foul] = &review.moves[..] else { panic!() };
    assert_eq!(four.traps, Some(("h8".parse().unwrap(), Foul::DoubleThree)));
    assert_eq!((foul.foul, foul.was_trapped, foul.better), (Some(Foul::DoubleThree), true, None));
    assert_eq!((block.slip, review.losing_move()), (Some(Slip::AllowedTrap), Some(8)));
    assert_eq!(block.allowed.as_ref().map(|win| win.line.len()), Some(3));
}

#[test]
fn a_missed_win_is_shown_against_the_longest_defence() {
    // White's three in the corner is good for one four.
    let moves = "a15 a1 o15 b1 o1 c1 f8 l4 g8 m4 h9 k5 h10 k6 a8";
    assert_eq!(last_move(moves).missed.map(|win| win.line.len()), Some(7));
}

#[test]
fn in_a_lost_position_only_a_longer_defence_is_better() {
    // Black's four-three cannot be stopped, but the four can be blocked.
    let start = "e8 d8 f8 a1 g8 a15 h9 o1 h10 o15 h8";
    let better = |reply| last_move(&format!("{start} {reply}")).better;
    assert_eq!((better("i8"), better("h7")), (None, "i8".parse().ok()));
}

#[test]
fn once_a_game_is_decided_a_slower_win_or_a_faster_loss_is_not_called_best() {
    let start = "e8 d8 f8 a1 g8 a15 h9 o1 h10 o15";
    let last = |rest| last_move(&format!("{start} {rest}")).grade;
    assert_eq!([last("h8"), last("n8")], [Grade::Best, Grade::Good]);
    assert_eq!([last("n8 h8"), last("n8 o8")], [Grade::Best, Grade::Good]);
}
