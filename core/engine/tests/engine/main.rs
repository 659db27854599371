mod brute_force;
mod levels;
mod review;
mod search;
mod solver;

use wuzi_engine::{Analysis, Engine, Limits, Options, Query, Stop};
use wuzi_rules::{Game, Move, Rule, Setup};

fn game(rule: Rule, moves: &str) -> Game {
    let mut game = Game::new(Setup { rule, ..Setup::default() });
    for text in moves.split_whitespace() {
        game.play(text.parse().map_or(Move::Pass, Move::Place)).unwrap();
    }
    game
}

fn engine(seed: u64) -> Engine {
    Engine::new(Options { threads: 1, memory: 0, seed })
}

fn analyse(query: &Query, nodes: u64) -> Analysis {
    engine(0).analyse(query, Limits::nodes(nodes), &Stop::default(), |_| {})
}
