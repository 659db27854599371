//! Pairs of games from random openings. They feed the fit, and they test two settings of the
//! search against each other.

use std::sync::Arc;

use rand::{RngExt, rngs::StdRng, seq::IndexedRandom};
use wuzi_engine::{
    Engine, Limits, Options, Query, Stop,
    tuning::{self, Network},
};
use wuzi_rules::{Colour, Game, Move, Point, Rule, Setup, Size};

use crate::games::{Played, Search};

/// Games this long are nearly always drawn.
const MAX_STONES: usize = 120;
/// The search meets bad moves all the time, so the network must see what they lead to.
const STRAY_SHARE: f64 = 0.04;
const STRAY_WHIM: i32 = 400;
const OPENING_NODES: u64 = 1_500;

pub fn small_engine(network: Arc<Network>, seed: u64) -> Engine {
    tuning::engine(Options { threads: 1, memory: 16 << 20, seed }, network)
}

pub fn mixed_setup(random: &mut StdRng) -> Setup {
    let rule = if random.random_bool(0.15) { Rule::Renju } else { Rule::Freestyle };
    let lines = match random.random_range(0..20) {
        0 => 20,
        1 => random.random_range(Size::MIN.get()..Size::MAX.get()),
        _ => 15,
    };
    Setup { rule, size: Size::try_from(lines).unwrap_or_default(), ..Setup::default() }
}

/// A few scattered stones that leave each side a chance within `tolerance` of even.
pub fn opening(setup: Setup, engine: &mut Engine, tolerance: f32, random: &mut StdRng) -> Game {
    loop {
        let mut game = Game::new(setup);
        let points: Vec<Point> = setup.size.points().collect();
        let centre = points[random.random_range(0..points.len())];
        let spread = random.random_range(2..=5);
        let is_near = |point: &Point| {
            point.column.abs_diff(centre.column).max(point.row.abs_diff(centre.row)) <= spread
        };
        let near: Vec<Point> = points.into_iter().filter(is_near).collect();
        let count = random.random_range(2..=8);
        let is_legal =
            near.sample(random, count).all(|&point| game.play(Move::Place(point)).is_ok());
        let mut is_even = |nodes| {
            let analysis =
                engine.analyse(&Query::from(&game), Limits::nodes(nodes), &Stop::default(), |_| {});
            (analysis.score().chance() - 0.5).abs() <= tolerance
        };
        if is_legal && is_even(1) && is_even(OPENING_NODES) {
            return game;
        }
    }
}

/// Plays until the first player's win or loss is a few plies off, and returns Black's score.
/// Moves stray only if there is a source of chance.
pub fn play(
    mut game: Game,
    mut engines: [&mut Engine; 2],
    limits: Limits,
    mut random: Option<&mut StdRng>,
) -> (Played, f32) {
    engines.iter_mut().for_each(|engine| engine.forget());
    let mut searches = Vec::new();
    let score = loop {
        let turn = game.colour_to_move();
        let mut search = |query, limits| {
            let analysis = engines[turn as usize].analyse(&query, limits, &Stop::default(), |_| {});
            analysis.lines.into_iter().next()
        };
        let Some(line) = search(Query::from(&game), limits) else {
            searches.clear();
            break 0.5;
        };
        let is_proof = line.score.wins_in().or(line.score.loses_in()).is_some();
        let chance = if is_proof { line.score.chance().round() } else { line.score.chance() };
        searches.push(Search { best: line.first, chance });
        if line.score.wins_in().is_some_and(|plies| plies <= 5) {
            break if turn == Colour::Black { 1.0 } else { 0.0 };
        }
        let strays =
            !is_proof && random.as_mut().is_some_and(|random| random.random_bool(STRAY_SHARE));
        let stray = strays
            .then(|| search(tuning::with_whim(Query::from(&game), STRAY_WHIM), Limits::nodes(300)));
        let point = stray.flatten().unwrap_or(line).first;
        if game.moves().len() >= MAX_STONES || game.play(Move::Place(point)).is_err() {
            break 0.5;
        }
    };
    let Setup { rule, size, .. } = game.setup();
    let stones = game.moves().iter().filter_map(|action| action.point()).collect();
    (Played { rule, size, stones, searches }, score)
}
