//! The computer player. It looks one move ahead: each empty point is worth the shapes that a stone
//! there would make, plus those that it would deny the opponent.

mod shape;

use rand::{Rng, RngExt, seq::IndexedRandom};
use shape::Shape;
use wuzi_rules::{Colour, DIRECTIONS, Game, Move, Point, Step, Verdict};

/// Below `Threat::DoubleThree`, a point's worth varies by this share, so that play does too.
const VARIETY: f64 = 0.2;

/// What a stone achieves through all four of its lines together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Threat {
    None,
    DoubleThree,
    /// An open four, two fours, or a four and an open three.
    Winning,
    Five,
}

/// Chooses what the seat to act does, or nothing if the game is over.
pub fn choose(game: &Game, random: &mut impl Rng) -> Option<Move> {
    if let Some(&choice) = game.choices().choose(random) {
        // Looking one move ahead says little about which side of an opening is better.
        return Some(Move::Choose(choice));
    }
    let own = game.colour_to_move();
    let centre = game.setup().size.centre();
    let legal =
        game.board().empty_points().filter(|&point| game.check(game.move_at(point)).is_ok());
    let best = legal.max_by_key(|&point| {
        let (attack, attack_worth) = assess(game, point, own);
        let (defence, defence_worth) = assess(game, point, own.other());
        // At equal threat, making one beats stopping one.
        let urgency = (attack, attack > Threat::None).max((defence, false));
        let distance = point.column.abs_diff(centre.column).max(point.row.abs_diff(centre.row));
        let worth = attack_worth + 0.8 * defence_worth + 4.0 / f64::from(distance.max(1));
        // The stone that White picks from those on offer is Black's.
        let worth = if matches!(game.step(), Step::Pick) { -worth } else { worth };
        (urgency, (worth * (1.0 + random.random_range(0.0..VARIETY)) * 1000.0) as i64)
    });
    // Under Renju, every empty point may be forbidden.
    best.map(|point| game.move_at(point)).or(game.check(Move::Pass).is_ok().then_some(Move::Pass))
}

fn assess(game: &Game, point: Point, colour: Colour) -> (Threat, f64) {
    if let Some(Verdict::Forbidden(_)) = game.setup().rule.judge(game.board(), point, colour) {
        return (Threat::None, 0.0);
    }
    let shapes = DIRECTIONS.map(|direction| Shape::made_by(game, point, direction, colour));
    let count = |wanted| shapes.iter().filter(|&&shape| shape == wanted).count();
    let (fours, threes) = (count(Shape::Four), count(Shape::OpenThree));
    let threat = if count(Shape::Five) > 0 {
        Threat::Five
    } else if count(Shape::OpenFour) > 0 || (fours > 0 && fours + threes > 1) {
        Threat::Winning
    } else if threes > 1 {
        Threat::DoubleThree
    } else {
        Threat::None
    };
    (threat, shapes.into_iter().map(Shape::worth).sum())
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use rand::{SeedableRng, rngs::StdRng, seq::IteratorRandom};
    use wuzi_rules::{Ending, Opening, Rule, Setup, Size};

    use super::*;

    fn choices(rule: Rule, moves: &str) -> BTreeSet<String> {
        let mut game = Game::new(Setup { rule, ..Setup::default() });
        for text in moves.split_whitespace() {
            game.play(Move::Place(text.parse().unwrap())).unwrap();
        }
        let choice = |seed| choose(&game, &mut StdRng::seed_from_u64(seed)).unwrap().to_string();
        (0..20).map(choice).collect()
    }

    fn only(point: &str) -> BTreeSet<String> {
        BTreeSet::from([point.to_owned()])
    }

    #[test]
    fn it_takes_a_win_before_it_blocks_one() {
        assert_eq!(choices(Rule::Freestyle, "a1 h8 a2 h9 a3 h10 a4 h11"), only("a5"));
    }

    #[test]
    fn it_blocks_a_four_before_it_makes_an_open_one() {
        assert_eq!(choices(Rule::Freestyle, "a1 h8 b1 h9 d1 h10 e1"), only("c1"));
    }

    #[test]
    fn it_stops_an_open_three() {
        let ends = BTreeSet::from(["g8".to_owned(), "k8".to_owned()]);
        assert!(choices(Rule::Freestyle, "h8 a1 i8 o1 j8").is_subset(&ends));
    }

    #[test]
    fn it_knows_whether_six_wins() {
        let moves = "a1 h8 b1 h9 c1 h10 e1 o15 f1 h11 h12 o13";
        assert_eq!(choices(Rule::Freestyle, moves), only("d1"));
        assert_eq!(choices(Rule::Standard, moves), only("h7"));
    }

    #[test]
    fn its_replies_vary() {
        assert!(choices(Rule::Freestyle, "").len() > 2);
        assert!(choices(Rule::Freestyle, "h8").len() > 2);
    }

    #[test]
    fn it_plays_every_rule_and_opening_legally_to_the_end() {
        for (seed, (rule, opening)) in (0..)
            .zip(Rule::ALL.into_iter().flat_map(|rule| Opening::ALL.map(|opening| (rule, opening))))
        {
            let mut random = StdRng::seed_from_u64(seed);
            let mut game = Game::new(Setup { rule, opening, size: Size::MIN, passing: false });
            while let Some(action) = choose(&game, &mut random) {
                game.play(action).unwrap();
            }
            assert!(game.ending().is_some());
        }
    }

    #[test]
    fn it_beats_random_play_with_legal_moves() {
        for seed in 0..10 {
            let mut random = StdRng::seed_from_u64(seed);
            let mut game = Game::new(Setup { size: Size::MIN, ..Setup::default() });
            while game.ending().is_none() {
                let action = match game.colour_to_move() {
                    Colour::Black => {
                        game.board().empty_points().choose(&mut random).map(Move::Place)
                    }
                    Colour::White => choose(&game, &mut random),
                };
                game.play(action.unwrap()).unwrap();
            }
            assert!(matches!(game.ending(), Some(Ending::Five { winner: Colour::White, .. })));
            assert_eq!(choose(&game, &mut random), None);
        }
    }
}
