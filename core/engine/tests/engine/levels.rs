use std::collections::BTreeSet;

use wuzi_engine::{Level, Limits, Stop, Style};
use wuzi_rules::{Choice, Game, Move, Opening, Rule, Setup, Size};

use crate::{engine, game};

fn replies(level: u8, position: &Game) -> BTreeSet<String> {
    let style = Level::try_from(level).unwrap().style();
    (0..30)
        .map(|seed| engine(seed).choose(position, style, &Stop::default()).unwrap().to_string())
        .collect()
}

#[test]
fn it_plays_every_rule_and_opening_legally_to_the_end() {
    let setups = Rule::ALL.into_iter().flat_map(|rule| Opening::ALL.map(|opening| (rule, opening)));
    for (seed, (rule, opening)) in (0..).zip(setups) {
        for (size, level) in [(Size::MIN, 5), (Size::MIN, 1), (Size::MAX, 4)] {
            let (mut engine, style) = (engine(seed), Level::try_from(level).unwrap().style());
            let mut game = Game::new(Setup { rule, opening, size, passing: false });
            while let Some(action) = engine.choose(&game, style, &Stop::default()) {
                game.play(action).unwrap();
            }
            assert!(game.ending().is_some());
        }
    }
}

#[test]
fn replies_vary_with_the_seed() {
    for level in 1..=6 {
        assert!(replies(level, &game(Rule::Freestyle, "h8")).len() > 2, "level {level}");
    }
}

#[test]
fn level_1_overlooks_a_three_but_stays_with_the_stones_and_takes_its_five() {
    let three = game(Rule::Freestyle, "h8 h9 i8 g10 j8");
    let defences = ["f8", "g8", "k8", "l8"].map(String::from).into();
    assert!(replies(4, &three).is_subset(&defences));
    let careless = replies(1, &three);
    assert!(!careless.is_subset(&defences) && !careless.is_disjoint(&defences));
    for reply in careless {
        let reply: wuzi_rules::Point = reply.parse().unwrap();
        assert!(three.board().stones().any(|(stone, _)| {
            stone.column.abs_diff(reply.column).max(stone.row.abs_diff(reply.row)) <= 2
        }));
    }
    assert_eq!(
        replies(1, &game(Rule::Freestyle, "a1 h8 a2 h9 a3 h10 a4 h11")),
        ["a5".into()].into()
    );
}

#[test]
fn in_swap2_it_takes_the_side_that_is_winning() {
    for (stones, expected) in [("h8 a1 h9", Choice::Swap), ("a1 h8 o15", Choice::Keep)] {
        let mut game = Game::new(Setup { opening: Opening::Swap2, ..Setup::default() });
        stones.split(' ').for_each(|point| game.play(Move::Place(point.parse().unwrap())).unwrap());
        let choice = engine(0).choose(&game, Style::best(Limits::nodes(20_000)), &Stop::default());
        assert_eq!(choice, Some(Move::Choose(expected)));
    }
}
