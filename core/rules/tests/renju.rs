use wuzi_rules::{Board, Colour, Foul, Game, Move, Point, Refusal, Rule, Setup, Size, Verdict};

/// Judges Black's `*` in the board's bottom left corner, whose edges are the diagram's left and foot.
fn judge(rule: Rule, diagram: &str) -> Option<Verdict> {
    let (mut board, mut played) = (Board::new(Size::default()), None);
    for (row, line) in (0..).zip(diagram.trim().lines().rev()) {
        for (column, mark) in (0..).zip(line.split_whitespace()) {
            let point = Point::new(column, row);
            board.set(
                point,
                [("X", Colour::Black), ("O", Colour::White)]
                    .into_iter()
                    .find(|(m, _)| *m == mark)
                    .map(|(_, c)| c),
            );
            played = played.or((mark == "*").then_some(point));
        }
    }
    rule.judge(&board, played.unwrap(), Colour::Black)
}

#[track_caller]
fn check(diagram: &str, foul: Option<Foul>) {
    assert_eq!(judge(Rule::Renju, diagram), foul.map(Verdict::Forbidden));
}

#[test]
fn an_overline_is_forbidden() {
    check("X X X * X X", Some(Foul::Overline));
}

#[test]
fn five_wins_whatever_else_the_stone_makes() {
    let diagram = "
        . . . X . .
        . . . X . .
        X X X * X X
        . . . X . .
        . . . X . .";
    assert_eq!(judge(Rule::Renju, diagram), Some(Verdict::Five));
}

#[test]
fn two_fours_are_forbidden_even_in_one_line() {
    for line in ["X . X * X . X", "X X . * X . X X", "X X X . * . X X X"] {
        check(line, Some(Foul::DoubleFour));
    }
    check(
        "
        . . . X
        . . . X
        . . . X
        X X X *",
        Some(Foul::DoubleFour),
    );
}

#[test]
fn a_straight_four_is_one_four_and_may_have_a_three_beside_it() {
    check(
        "
        . . . . X .
        . . . . X .
        . X X X * .
        . . . . . .
        . . . . . .",
        None,
    );
}

#[test]
fn two_threes_are_forbidden_with_or_without_a_gap() {
    check(
        "
        . . . . X .
        . . . . X .
        . X X . * .
        . . . . . .",
        Some(Foul::DoubleThree),
    );
}

#[test]
fn a_three_that_an_edge_a_white_stone_or_an_overline_spoils_is_none() {
    for row in ["X X * . . .", "O . X X * . O", "X . . X * X . . X"] {
        let above = row.replace(['X', 'O'], ".").replace('*', "X");
        check(&format!("{above}\n{above}\n{row}\n.\n."), None);
    }
}

#[test]
fn a_three_is_none_if_its_only_straight_four_is_forbidden() {
    let diagram = "
        . . . ? . . .
        . . . ? . . .
        . . . X X . .
        . . . . X . .
        . X X . * . .
        . . . X . . .
        . . . . . . .";
    // With the ? stones, filling the row's gap would make a second four, down the column.
    check(&diagram.replace('?', "."), Some(Foul::DoubleThree));
    check(&diagram.replacen('?', ".", 1).replace('?', "X"), None);
}

#[test]
fn a_game_refuses_a_forbidden_point_and_can_show_why() {
    let mut game = Game::new(Setup { rule: Rule::Renju, ..Setup::default() });
    assert_eq!(game.play(Move::Pass), Err(Refusal::EarlyPass));
    let points =
        |text: &str| text.split(' ').map(|point| point.parse().unwrap()).collect::<Vec<Point>>();
    points("f8 a1 g8 a3 h9 a5 h10 a7")
        .into_iter()
        .for_each(|point| game.play(Move::Place(point)).unwrap());
    let h8 = Point::new(7, 7);
    assert_eq!(game.play(Move::Place(h8)), Err(Refusal::Forbidden(h8, Foul::DoubleThree)));
    assert_eq!(Rule::Renju.forbidden_points(game.board()), [h8]);
    assert_eq!(Rule::Renju.explain(game.board(), h8, Colour::Black), points("f8 g8 h8 h9 h10"));
}

#[test]
fn in_caro_only_stones_at_both_ends_block_and_only_a_five() {
    assert_eq!(judge(Rule::Caro, "O X X * X X O"), None);
    for line in ["X X * X X O", "O . X X * X X O", "O X X * X X X O"] {
        assert_eq!(judge(Rule::Caro, line), Some(Verdict::Five), "{line}");
    }
}
