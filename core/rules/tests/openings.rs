use std::collections::BTreeSet;

use wuzi_rules::{
    Choice, Game, Move, NamedOpening, Opening, Point, Refusal, Rule, Seat, Setup, Size, Step,
};

fn action(game: &Game, word: &str) -> Move {
    let named =
        game.choices().into_iter().find(|choice| choice.to_string().replace(' ', "") == word);
    named.map_or_else(|| game.move_at(word.parse().unwrap()), Move::Choose)
}

/// Plays `1:h8 2:swap ...`, checking that each is that seat's to do.
#[track_caller]
fn after(opening: Opening, script: &str) -> Game {
    let mut game = Game::new(Setup { rule: Rule::Renju, opening, ..Setup::default() });
    for (seat, word) in script.split_whitespace().map(|step| step.split_once(':').unwrap()) {
        assert_eq!(game.seat_to_act(), Seat::BOTH[usize::from(seat == "2")], "{word}");
        game.play(action(&game, word)).unwrap();
    }
    game
}

#[track_caller]
fn check_refused(opening: Opening, script: &str, point: &str, refusal: fn(Point) -> Refusal) {
    let game = after(opening, script);
    assert_eq!(game.check(action(&game, point)), Err(refusal(point.parse().unwrap())));
}

#[test]
fn each_seat_does_its_part() {
    for (opening, script) in [
        (Opening::Pro, "1:h8 2:a1 1:k8 2:h9"),
        (Opening::Swap2, "1:a1 1:b1 1:c1 2:keep 2:d1 1:e1"),
        (Opening::Swap2, "1:a1 1:b1 1:c1 2:swap 1:d1 2:e1"),
        (Opening::Swap2, "1:a1 1:b1 1:c1 2:add-two 2:d1 2:e1 1:keep 2:f1"),
        (Opening::Swap2, "1:a1 1:b1 1:c1 2:add-two 2:d1 2:e1 1:swap 1:f1"),
        (
            Opening::Soosyrv8,
            "1:h8 1:h9 1:j10 2:swap 1:a1 1:declare2 2:swap 1:b1 1:c1 2:c1 2:d1 1:e1",
        ),
        (
            Opening::Taraguchi10,
            "1:h8 2:swap 1:i9 2:keep 2:j6 1:swap 2:k5 1:swap 2:l4 1:keep 1:a1 2:b1",
        ),
    ] {
        assert_eq!(after(opening, script).step(), Step::Play);
    }
}

#[test]
fn stones_must_keep_to_their_zones() {
    for (opening, script, point) in [
        (Opening::Pro, "", "h9"),
        (Opening::Pro, "1:h8 2:h9", "j10"),
        (Opening::Soosyrv8, "1:h8", "h10"),
        (Opening::Soosyrv8, "1:h8 1:h9", "h11"),
        (Opening::Soosyrv8, "1:h8 1:h9 1:h10 2:keep 2:a1 2:declare1 1:keep 1:b1", "c1"),
        (Opening::Taraguchi10, "1:h8 2:keep 2:h9 1:keep 1:h10 2:keep", "h12"),
        (Opening::Taraguchi10, "1:h8 2:keep 2:h9 1:keep 1:h10 2:keep 2:h11 1:keep", "h13"),
    ] {
        check_refused(opening, script, point, Refusal::OutsideZone);
    }
}

#[test]
fn offers_must_differ_by_more_than_a_reflection() {
    let script = "1:h8 1:h9 1:h10 2:keep 2:h11 2:declare3 1:keep 1:g8";
    check_refused(Opening::Soosyrv8, script, "g8", Refusal::Symmetrical);
    check_refused(Opening::Soosyrv8, script, "i8", Refusal::Symmetrical);
    // The mirror of this square runs between the points.
    check_refused(
        Opening::Soosyrv8,
        "1:h8 1:h9 1:i8 2:keep 2:i9 2:declare2 1:keep 1:g8",
        "j8",
        Refusal::Symmetrical,
    );
}

/// The number of ways through the rest of the opening, taking the first legal point each time.
fn branches(game: &Game) -> usize {
    assert_eq!(game.clone().undo(1), Err(Refusal::NothingToUndo));
    if game.step() == Step::Play {
        assert_eq!(game.check(Move::Choose(Choice::Swap)), Err(Refusal::WrongStep));
        return 1;
    }
    assert_eq!(game.check(Move::Pass), Err(Refusal::EarlyPass));
    let point = Size::default()
        .points()
        .map(|point| game.move_at(point))
        .find(|&action| game.check(action).is_ok());
    assert_eq!(point.is_some(), game.choices().is_empty());
    let follow = |action| {
        let mut next = game.clone();
        next.play(action).unwrap();
        branches(&next)
    };
    game.choices().into_iter().map(Move::Choose).chain(point).map(follow).sum()
}

#[test]
fn every_branch_of_every_opening_reaches_ordinary_play() {
    let counts = Opening::ALL.map(|opening| branches(&after(opening, "")));
    assert_eq!(counts, [1, 1, 2 + 2, 2 * 8 * 2, 2 * 2 * 2 * (2 * 2 + 1)]);
}

#[test]
fn every_legal_start_is_one_of_the_26_openings() {
    let size = Size::default();
    let legal =
        |game: Game| size.points().filter(move |&point| game.check(Move::Place(point)).is_ok());
    let mut names = BTreeSet::new();
    for second in legal(after(Opening::Soosyrv8, "1:h8")) {
        for third in legal(after(Opening::Soosyrv8, &format!("1:h8 1:{second}"))) {
            names.insert(NamedOpening::of([size.centre(), second, third], size).unwrap().chinese);
        }
    }
    assert_eq!(names.len(), 26);
    let name = |stones: [&str; 3]| {
        NamedOpening::of(stones.map(|at| at.parse().unwrap()), size).map(|named| named.chinese)
    };
    assert_eq!(
        [["h8", "g8", "g7"], ["h8", "i9", "g9"], ["h8", "h10", "g9"]].map(name),
        [Some("花月"), Some("浦月"), None]
    );
}
