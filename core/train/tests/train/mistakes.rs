use wuzi_engine::{Query, Slip, Stop};
use wuzi_rules::{Colour, Game, Move, Setup};
use wuzi_train::{Attempt, Day, Fact, Goal, Miner, Mistake, OwnGame, Stage};

use crate::{play, play_out, points};

/// Black ignores an open three with move 7, and White then misses the win with move 8.
pub const CARELESS: &str = "g9 g8 h6 h8 j10 i8 o13 a15 j8";

pub fn own_game(moves: &str, colour: Colour) -> OwnGame {
    let mut game = Game::new(Setup::default());
    let moves = points(moves).into_iter().map(Move::Place).map(|action| {
        let before = Query::from(&game);
        game.play(action).unwrap();
        (before, action)
    });
    let (id, opponent) = ("game".into(), "bo".into());
    OwnGame { id, day: Day(10), opponent, colour, beaten: None, moves: moves.collect() }
}

fn mistakes(moves: &str, colour: Colour) -> Vec<Mistake> {
    match own_game(moves, colour).examine(&Stop::default()) {
        Some(Fact::Game { mistakes, .. }) => mistakes,
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_win_allowed_and_a_win_missed_each_become_a_puzzle_that_refutes_the_move() {
    let expected = [
        (Colour::Black, (Slip::IgnoredThree, 7, Goal::Defend)),
        (Colour::White, (Slip::MissedFours, 8, Goal::Win)),
    ];
    for (colour, expected) in expected {
        let [mistake] = &mistakes(CARELESS, colour)[..] else { panic!("{colour}") };
        assert_eq!((mistake.slip, mistake.number, mistake.puzzle.goal), expected);
        let mut attempt = Attempt::from(&mistake.puzzle);
        play(&mut attempt, mistake.played);
        assert!(matches!(attempt.stage(), Stage::Refuted(_)));
        attempt.retry();
        play_out(&mut attempt);
        assert_eq!(attempt.stage(), &Stage::Solved);
    }
}

#[test]
fn no_move_is_faulted_once_the_game_is_lost_nor_any_of_a_clean_win() {
    let game = "a1 g8 c1 h8 o15 i8 o13 j8 k8 f8";
    let numbers: Vec<_> = mistakes(game, Colour::Black).iter().map(|it| it.number).collect();
    assert_eq!(numbers, [7]);
    assert_eq!(mistakes(game, Colour::White), []);
}

#[test]
fn a_search_that_was_stopped_says_nothing_of_the_game() {
    let stop = Stop::default();
    stop.raise();
    assert_eq!(own_game(CARELESS, Colour::Black).examine(&stop), None);
}

#[test]
fn a_game_gives_the_last_defence_and_the_first_win() {
    let moves = own_game("a1 g8 c1 h8 o15 i8 o13 j8 k8 f8", Colour::Black).moves;
    let positions: Vec<_> = moves.into_iter().map(|(position, _)| position).collect();
    let found = Miner::new(10_000, Stop::default()).in_game(&positions);
    let found: Vec<_> = found.iter().map(|it| (it.goal, it.black.len() + it.white.len())).collect();
    assert_eq!(found, [(Goal::Defend, 6), (Goal::Win, 7)]);
}
