use wuzi_engine::{Engine, Level, Limits, Options, Query, Stop, Style};
use wuzi_rules::{Colour, Ending, Game, Move, Rule, Setup, Size};

use crate::{analyse, engine, game};

#[track_caller]
fn check(rule: Rule, moves: &str, expected: &[&str]) {
    let best = analyse(&Query::from(&game(rule, moves)), 5_000).lines[0].first.to_string();
    assert!(expected.contains(&best.as_str()), "{best}");
}

#[test]
fn it_wins_before_it_blocks_and_blocks_before_it_attacks() {
    check(Rule::Freestyle, "a1 h8 a2 h9 a3 h10 a4 h11", &["a5"]);
    check(Rule::Freestyle, "a1 h8 b1 h9 d1 h10 e1", &["c1"]);
    check(Rule::Freestyle, "h8 a1 i8 o1 j8", &["g8", "k8"]);
}

#[test]
fn it_knows_whether_six_wins() {
    let moves = "a1 h8 b1 h9 c1 h10 e1 o15 f1 h11 h12 o13";
    check(Rule::Freestyle, moves, &["d1"]);
    check(Rule::Standard, moves, &["h7"]);
}

#[test]
fn white_wins_by_a_four_that_black_may_not_block() {
    // H8 would be Black's double three.
    let moves = "f8 e5 g8 f6 h9 g7 h10 a15 d4";
    let renju = analyse(&Query::from(&game(Rule::Renju, moves)), 5_000);
    assert_eq!(
        (renju.lines[0].first.to_string().as_str(), renju.score().wins_in()),
        ("i9", Some(3))
    );
    assert_eq!(analyse(&Query::from(&game(Rule::Freestyle, moves)), 5_000).score().wins_in(), None);
}

/// Changes only when the search or the network does. A refactoring must keep it.
#[test]
fn a_node_limit_gives_the_same_search_on_every_machine() {
    let analysis = analyse(&Query::from(&game(Rule::Freestyle, "c3 d5 f4 h8")).lines(3), 50_000);
    let lines: Vec<_> =
        analysis.lines.iter().map(|line| format!("{} {:?}", line.first, line.score)).collect();
    assert_eq!(
        (lines.join(", ").as_str(), analysis.depth),
        ("f6 Score(780), g5 Score(536), e5 Score(341)", 9)
    );
    let best = Rule::ALL.map(|rule| {
        let analysis = analyse(&Query::from(&game(rule, "h8 i9 h9 g7 j10 i8")), 20_000);
        format!("{} {:?} {}", analysis.lines[0].first, analysis.score(), analysis.depth)
    });
    assert_eq!(
        best,
        ["h10 Score(1408) 10", "h10 Score(1067) 10", "h10 Score(918) 9", "h10 Score(433) 7"]
    );
}

#[test]
fn a_search_with_no_limit_ends_when_it_is_stopped() {
    let (stop, query) = (Stop::default(), Query::from(&game(Rule::Freestyle, "c3 d5 f4 h8")));
    let mut engine = Engine::new(Options { threads: 3, ..Options::default() });
    let mut reported = 0;
    let analysis = engine.analyse(&query, Limits::default(), &stop, |so_far| {
        reported = so_far.depth;
        if so_far.depth == 4 {
            stop.raise();
        }
    });
    assert!((4..=5).contains(&reported), "{reported}");
    // Another thread may have gone deeper meanwhile.
    assert!(analysis.depth >= reported && analysis.lines.len() == 1, "{analysis:?}");
    assert_eq!(engine.analyse(&query, Limits::default(), &stop, |_| {}).lines.len(), 1);
}

/// In games between weak levels, wherever the solver claims a win.
#[test]
fn a_forced_win_is_legal_ends_in_five_and_beats_the_best_defence() {
    let stop = Stop::default();
    for rule in Rule::ALL {
        let mut long_wins = 0;
        for seed in 0..12 {
            let (mut engine, mut game) =
                (engine(seed), Game::new(Setup { rule, ..Setup::default() }));
            let win = loop {
                let win = engine.forced_win(&Query::from(&game), Limits::nodes(3_000), &stop);
                match (win, engine.choose(&game, Level::default().style(), &stop)) {
                    (None, Some(action)) => game.play(action).unwrap(),
                    (win, _) => break win,
                }
            };
            let Some(win) = win else { continue };
            let (attacker, mut shown) = (game.colour_to_move(), game.clone());
            win.points().for_each(|point| shown.play(Move::Place(point)).unwrap());
            long_wins += usize::from(win.rest.len() > 8);

            while let Some(action) = engine.choose(&game, Style::best(Limits::nodes(60_000)), &stop)
            {
                game.play(action).unwrap();
            }
            for ended in [shown, game] {
                assert!(
                    matches!(ended.ending(), Some(Ending::Five { winner, .. }) if *winner == attacker),
                    "{rule} {seed}"
                );
            }
        }
        assert!(long_wins > 2, "{rule}");
    }
}

#[test]
fn a_full_board_has_no_move_and_a_point_off_the_board_is_none() {
    let mut board = wuzi_rules::Board::new(Size::MIN);
    let outside =
        Query::new(board.clone(), Rule::Freestyle, Colour::Black).only(["t20".parse().unwrap()]);
    assert_eq!(analyse(&outside, 100).lines, []);
    Size::MIN.points().for_each(|point| board.set(point, Some(Colour::White)));
    assert_eq!(analyse(&Query::new(board, Rule::Freestyle, Colour::Black), 100).lines, []);
}
