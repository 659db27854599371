use std::collections::{BTreeSet, HashSet};

use rand::{SeedableRng, rngs::Xoshiro256PlusPlus, seq::IndexedRandom};
use wuzi_engine::{Limits, Means, Solver, Stop};
use wuzi_rules::{Colour, Point, Rule, Verdict};
use wuzi_train::{Attempt, BadBook, Book, Day, Filter, Goal, Outcome, Puzzle, Theme};

use crate::play_out;

const BYTES: &[u8] = include_bytes!("../../puzzles.bin");

fn all() -> Vec<Puzzle> {
    Book::read(BYTES).unwrap().puzzles().collect()
}

/// Turned a quarter, that many times, after a reflection if that is asked for.
fn turned(puzzle: &Puzzle, quarters: u8, is_mirrored: bool) -> Puzzle {
    let turn = |&point: &Point| {
        let start = if is_mirrored { Point::new(point.row, point.column) } else { point };
        (0..quarters).fold(start, |point, _| Point::new(point.row, 14 - point.column))
    };
    let [black, white] = [&puzzle.black, &puzzle.white].map(|all| all.iter().map(turn).collect());
    Puzzle { black, white, ..puzzle.clone() }
}

#[test]
fn it_holds_three_thousand_wins_and_defences_of_every_kind_in_under_a_megabyte() {
    let all = all();
    assert!(BYTES.len() < 1_000_000);
    assert!(all.iter().filter(|puzzle| puzzle.goal == Goal::Win).count() >= 3_000);
    for rule in [Rule::Freestyle, Rule::Renju] {
        let wins = all.iter().filter(|it| it.rule == rule && it.goal == Goal::Win);
        let lengths: BTreeSet<_> = wins.map(Puzzle::moves).collect();
        assert!((1..=9).all(|moves| lengths.contains(&moves)), "{rule}: {lengths:?}");
        for theme in Theme::ALL {
            let count = Book::built_in().ids(Filter { rule, theme: Some(theme) }).count();
            let is_possible = theme != Theme::Trap || rule == Rule::Renju;
            assert_eq!(count >= 10, is_possible, "{rule}, {theme:?}: {count}");
        }
    }
}

#[test]
fn no_two_are_the_same_however_they_are_turned() {
    let mut seen = HashSet::new();
    for puzzle in all() {
        let views = (0..8).map(|symmetry| {
            let Puzzle { mut black, mut white, .. } = turned(&puzzle, symmetry % 4, symmetry > 3);
            black.sort();
            white.sort();
            (black, white)
        });
        assert!(seen.insert(views.min()), "{}", puzzle.id());
    }
}

#[test]
fn an_id_finds_its_puzzle_and_is_the_same_for_every_turn_of_it() {
    let all = all();
    assert_eq!(all.iter().map(Puzzle::id).collect::<HashSet<_>>().len(), all.len());
    for puzzle in all.iter().step_by(200) {
        assert_eq!(Book::built_in().get(puzzle.id()).as_ref(), Some(puzzle));
        assert!((0..8).all(|way| turned(puzzle, way % 4, way > 3).id() == puzzle.id()));
    }
}

#[test]
fn by_the_rules_every_winning_line_is_legal_and_ends_in_its_five_or_foul() {
    for puzzle in all().iter().filter(|puzzle| puzzle.goal == Goal::Win) {
        let (mut position, mut verdicts) = (puzzle.start(), Vec::new());
        for &point in &puzzle.line {
            verdicts.push(puzzle.rule.judge(&position.board, point, position.turn));
            position = position.after(Some(point));
        }
        let is_won = match verdicts.pop().flatten() {
            Some(Verdict::Five) => position.turn != puzzle.to_move,
            Some(Verdict::Forbidden(_)) => puzzle.to_move == Colour::White,
            None => false,
        };
        assert!(is_won && verdicts.iter().all(Option::is_none), "{}", puzzle.id());
    }
}

/// `WUZI_PUZZLES=5000` proves them all.
#[test]
fn a_sample_is_proved_again_and_played_to_its_end() {
    let count = std::env::var("WUZI_PUZZLES").map_or(60, |count| count.parse().unwrap());
    let (limits, stop) = (Limits::nodes(2_000_000), &Stop::default());
    for puzzle in all().sample(&mut Xoshiro256PlusPlus::seed_from_u64(1), count) {
        let (start, key, mut solver) = (puzzle.start(), puzzle.line[0], Solver::new());
        let is_proved = match puzzle.goal {
            Goal::Win => {
                solver.solve_move(&start, key, Means::Threes, limits, stop).proof().is_some()
            }
            Goal::Defend => {
                solver.defences(&start, Means::Threes, limits, stop).holding.contains(&key)
            }
        };
        let mut attempt = Attempt::from(puzzle);
        play_out(&mut attempt);
        assert!(is_proved && attempt.outcome() == Some(Outcome::Solved), "{}", puzzle.id());
    }
}

/// Another book would give players of two versions different puzzles on one day.
#[test]
fn a_day_has_one_puzzle_everywhere_and_none_comes_twice_in_two_years() {
    let of_day = |day| Book::built_in().of_day(Day(day)).unwrap().id();
    assert_eq!(of_day(21_000).to_string(), "beadea67c2cb3026");
    let days = 21_000..21_730;
    assert_eq!(days.clone().map(of_day).collect::<HashSet<_>>().len(), days.len());
}

#[test]
fn a_book_reads_back_and_other_bytes_are_refused() {
    let some: Vec<_> = all().into_iter().step_by(500).collect();
    let mut bytes = Book::write(some.clone()).unwrap();
    assert_eq!(Book::read(&bytes).unwrap().puzzles().collect::<Vec<_>>(), some);
    assert_eq!(Book::read(&bytes[..bytes.len() - 1]).err(), Some(BadBook::Damaged));
    assert_eq!(Book::read(b"WUZI").err(), Some(BadBook::Damaged));
    bytes[12] += 1;
    assert_eq!(Book::read(&bytes).err(), Some(BadBook::Newer));
}
