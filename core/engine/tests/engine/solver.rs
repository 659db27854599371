use wuzi_engine::{Limits, Means, Proof, Query, Solution, Solver, Stop, Tactic};
use wuzi_rules::{Board, Colour, Foul, Point, Rule, Size};

use crate::brute_force::check_line;

const LIMITS: Limits = Limits::nodes(200_000);

fn points(text: &str) -> Vec<Point> {
    text.split_whitespace().map(|point| point.parse().unwrap()).collect()
}

fn position(rule: Rule, turn: Colour, black: &str, white: &str) -> Query {
    let mut board = Board::new(Size::default());
    for (stones, colour) in [(black, Colour::Black), (white, Colour::White)] {
        points(stones).into_iter().for_each(|point| board.set(point, Some(colour)));
    }
    Query::new(board, rule, turn)
}

fn solve(query: &Query, means: Means) -> Option<Proof> {
    let solution = Solver::new().solve(query, means, LIMITS, &Stop::default());
    assert_ne!(solution, Solution::Unknown);
    solution.into_proof().inspect(|proof| check_line(query, proof))
}

#[test]
fn two_fours_win_except_for_black_in_renju() {
    let query = |rule| position(rule, Colour::Black, "e8 f8 g8 h9 h10 h11", "d8 h12");
    let win = solve(&query(Rule::Freestyle), Means::Fours).unwrap();
    assert_eq!((win.decided_by, win.moves()), (Tactic::DoubleFour, 2));
    assert_eq!(solve(&query(Rule::Renju), Means::Fours), None);
}

#[test]
fn white_traps_black_on_a_forbidden_point() {
    let query = |rule| position(rule, Colour::White, "f8 g8 h9 h10 m3", "j6 k5 l4");
    let win = solve(&query(Rule::Renju), Means::Fours).unwrap();
    assert_eq!((win.line, win.trap), (points("i7 h8"), Some(Foul::DoubleThree)));
    assert_eq!(solve(&query(Rule::Standard), Means::Fours), None);
}

#[test]
fn an_overline_and_a_boxed_five_win_only_where_the_rule_says() {
    for (black, white, loses_under) in [
        ("d8 e8 f8 h8 i8", "c8 j8", [Rule::Standard, Rule::Renju].as_slice()),
        ("d8 e8 f8 h8", "c8 i8", &[Rule::Caro]),
    ] {
        for rule in Rule::ALL {
            let win = solve(&position(rule, Colour::Black, black, white), Means::Fours);
            assert_eq!(win.is_none(), loses_under.contains(&rule), "{rule}: {black}");
        }
    }
}

#[test]
fn a_block_that_makes_a_four_breaks_a_four_three() {
    let query = |white| position(Rule::Freestyle, Colour::Black, "e8 f8 g8 h9 h10", white);
    let try_h8 = |white| {
        let h8 = points("h8")[0];
        Solver::new().solve_move(&query(white), h8, Means::Fours, LIMITS, &Stop::default())
    };
    assert_eq!(try_h8("d8").proof().map(|win| win.decided_by), Some(Tactic::FourThree));
    assert_eq!(try_h8("d8 i7 i6 i5"), Solution::NoWin);
}

#[test]
fn the_longest_defence_spends_its_fours() {
    let moves = |white| {
        let query = position(Rule::Freestyle, Colour::Black, "f8 g8 h9 h10", white);
        solve(&query, Means::Threes).map(|win| win.moves())
    };
    assert_eq!((moves(""), moves("a1 b1 c1")), (Some(3), Some(4)));
}

#[test]
fn an_open_three_has_its_defences_and_a_four_only_delays() {
    let query = position(Rule::Freestyle, Colour::White, "g8 h8 i8", "a1 b1 c1");
    let mut found = Solver::new().defences(&query, Means::Threats, LIMITS, &Stop::default());
    found.holding.sort();
    found.delaying.sort();
    assert_eq!((found.holding, found.delaying), (points("f8 j8"), points("d1 e1")));
    assert!(found.undecided.is_empty() && found.losing.iter().all(|(_, win)| win.moves() == 2));
    let reply = Solver::new().toughest_defence(&query, Means::Threats, LIMITS, &Stop::default());
    assert!(points("f8 j8").contains(&reply.unwrap()));
}

#[test]
fn a_search_that_is_cut_short_knows_nothing() {
    let query = position(Rule::Renju, Colour::Black, "h8 i9 j8 i7", "h7 g9");
    let (mut solver, stop) = (Solver::new(), Stop::default());
    assert_eq!(solver.solve(&query, Means::Threats, Limits::nodes(2), &stop), Solution::Unknown);
    stop.raise();
    assert_eq!(solver.solve(&query, Means::Threats, Limits::default(), &stop), Solution::Unknown);
}

#[test]
fn empty_full_and_finished_boards_have_no_win() {
    let mut full = position(Rule::Freestyle, Colour::Black, "", "");
    assert_eq!(solve(&full, Means::Threats), None);
    for point in full.board.size().points() {
        let is_black = (point.column / 2 + point.row) % 2 == 0;
        full.board.set(point, Some(if is_black { Colour::Black } else { Colour::White }));
    }
    assert_eq!(solve(&full, Means::Threats), None);
    let over = position(Rule::Freestyle, Colour::Black, "h8 i8 j8 k8", "a1 a2 a3 a4 a5");
    assert_eq!(solve(&over, Means::Fours), None);
}
