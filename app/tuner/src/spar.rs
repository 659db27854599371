//! Quick games between the lower levels. They are full of the tactics that people meet, so
//! puzzles are mined from them.

use rand::{RngExt, rngs::StdRng, seq::IndexedRandom};
use wuzi_engine::{Engine, Level, Stop};
use wuzi_rules::{Game, Move, Point, Rule, Setup};

use crate::games::Played;

const RENJU_SHARE: f64 = 0.5;
const LEVELS: [u8; 6] = [2, 3, 3, 4, 4, 4];
/// A fuller board makes a tiring puzzle.
const MAX_STONES: usize = 70;

/// A few stones about the centre, as people begin.
fn opening(setup: Setup, random: &mut StdRng) -> Game {
    let (mut game, centre) = (Game::new(setup), setup.size.centre());
    let stones = random.random_range(3..=6);
    for reach in [0, 1, 2, 2, 3, 3].into_iter().take(stones) {
        let is_near = |point: &Point| {
            point.column.abs_diff(centre.column).max(point.row.abs_diff(centre.row)) <= reach
        };
        let near: Vec<Point> = game.board().empty_points().filter(is_near).collect();
        if near.choose(random).is_none_or(|&point| game.play(Move::Place(point)).is_err()) {
            break;
        }
    }
    game
}

/// One game to the five, on 15×15, under Freestyle or Renju.
pub fn game(engine: &mut Engine, random: &mut StdRng) -> Played {
    let rule = if random.random_bool(RENJU_SHARE) { Rule::Renju } else { Rule::Freestyle };
    let mut game = opening(Setup { rule, ..Setup::default() }, random);
    let mut level = || LEVELS.choose(random).and_then(|&level| Level::try_from(level).ok());
    let styles = [level(), level()].map(|level| level.unwrap_or_default().style());
    while game.moves().len() < MAX_STONES
        && let Some(action @ Move::Place(_)) =
            engine.choose(&game, styles[game.colour_to_move() as usize], &Stop::default())
        && game.play(action).is_ok()
    {}
    let stones = game.moves().iter().filter_map(|action| action.point()).collect();
    Played { rule, size: game.setup().size, stones, searches: Vec::new() }
}
