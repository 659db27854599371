//! Where games begin.

use rand::{RngExt, rngs::StdRng, seq::IndexedRandom};
use wuzi_engine::{Engine, Limits, Query, Stop};
use wuzi_rules::{Game, Move, Point, Rule, Setup, Size};

/// People begin in the middle, and engines' tournaments mostly near an edge.
const CENTRAL_SHARE: f64 = 0.3;
/// How far from even a balanced opening's chance may be.
const TOLERANCE: f32 = 0.08;
/// Enough to judge an opening for a test.
pub const QUICK_LOOK: u64 = 3_000;

/// The rules and sizes, each about as often as it matters.
pub fn mixed_setup(random: &mut StdRng) -> Setup {
    let rule = match random.random_range(0..20) {
        0..9 => Rule::Freestyle,
        9..13 => Rule::Standard,
        13..18 => Rule::Renju,
        _ => Rule::Caro,
    };
    let lines = match random.random_range(0..25) {
        0..4 if rule == Rule::Freestyle => Size::MAX.get(),
        4 => random.random_range(Size::MIN.get()..=Size::MAX.get()),
        _ => Size::default().get(),
    };
    Setup { rule, size: Size::try_from(lines).unwrap_or_default(), ..Setup::default() }
}

/// A few stones about one point: too few for a five or a foul to be likely.
pub fn scattered(size: Size, random: &mut StdRng) -> Vec<Point> {
    let points: Vec<Point> = size.points().collect();
    let centre = match random.random_bool(CENTRAL_SHARE) {
        true => size.centre(),
        false => points[random.random_range(0..points.len())],
    };
    let spread = random.random_range(2..=5);
    let is_near = |point: &Point| {
        point.column.abs_diff(centre.column).max(point.row.abs_diff(centre.row)) <= spread
    };
    let near: Vec<Point> = points.into_iter().filter(is_near).collect();
    let count = random.random_range(2..=8);
    near.sample(random, count).copied().collect()
}

/// An opening that the engine finds about even, after searching that many nodes.
pub fn balanced(setup: Setup, engine: &mut Engine, nodes: u64, random: &mut StdRng) -> Game {
    loop {
        let (mut game, stones) = (Game::new(setup), scattered(setup.size, random));
        let is_legal = stones.into_iter().all(|point| game.play(Move::Place(point)).is_ok());
        let mut lead = |nodes| {
            let (query, limits) = (Query::from(&game), Limits::nodes(nodes));
            (engine.analyse(&query, limits, &Stop::default(), |_| {}).score().chance() - 0.5).abs()
        };
        let looks = [(1, 2.0 * TOLERANCE), (QUICK_LOOK, TOLERANCE), (nodes, TOLERANCE)];
        if is_legal && looks.into_iter().all(|(nodes, most)| lead(nodes) <= most) {
            return game;
        }
    }
}
