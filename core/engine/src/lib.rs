//! The computer player. It looks one move ahead: each empty point is worth the shapes that a stone
//! there would make, plus those that it would deny the opponent.

mod shape;

use rand::{Rng, RngExt};
use shape::Shape;
use wuzi_rules::{Colour, DIRECTIONS, Game, Point};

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

/// Chooses a point for the side to move, or nothing if the game is over.
pub fn choose(game: &Game, random: &mut impl Rng) -> Option<Point> {
    if game.ending().is_some() {
        return None;
    }
    let own = game.colour_to_move();
    let centre = game.setup().size.centre();
    game.board().empty_points().max_by_key(|&point| {
        let (attack, attack_worth) = assess(game, point, own);
        let (defence, defence_worth) = assess(game, point, own.other());
        // At equal threat, making one beats stopping one.
        let urgency = (attack, attack > Threat::None).max((defence, false));
        let distance = point.column.abs_diff(centre.column).max(point.row.abs_diff(centre.row));
        let worth = attack_worth + 0.8 * defence_worth + 4.0 / f64::from(distance.max(1));
        (urgency, (worth * (1.0 + random.random_range(0.0..VARIETY)) * 1000.0) as u64)
    })
}

fn assess(game: &Game, point: Point, colour: Colour) -> (Threat, f64) {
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
    use wuzi_rules::{Ending, Move, Rule, Setup, Size};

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
    fn it_beats_random_play_with_legal_moves() {
        for seed in 0..10 {
            let mut random = StdRng::seed_from_u64(seed);
            let mut game = Game::new(Setup { size: Size::MIN, ..Setup::default() });
            while game.ending().is_none() {
                let point = match game.colour_to_move() {
                    Colour::Black => game.board().empty_points().choose(&mut random),
                    Colour::White => choose(&game, &mut random),
                };
                game.play(Move::Place(point.unwrap())).unwrap();
            }
            assert!(matches!(game.ending(), Some(Ending::Five { winner: Colour::White, .. })));
            assert_eq!(choose(&game, &mut random), None);
        }
    }
}
