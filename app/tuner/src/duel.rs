//! Two networks, or two settings of the search, against each other.

use std::sync::Arc;

use rand::rngs::StdRng;
use wuzi_engine::{
    Engine, Limits, Options, Query, Stop,
    tuning::{self, Network, Tuning},
};
use wuzi_rules::{Colour, Game, Move, Setup};

use crate::{games::MAX_STONES, openings, tally::Tally};

pub fn small_engine(network: Arc<Network>, tuning: Tuning) -> Engine {
    let mut engine = tuning::engine(Options { threads: 1, memory: 16 << 20, seed: 0 }, network);
    tuning::set_tuning(&mut engine, tuning);
    engine
}

/// Plays until one side has proved a win, and returns Black's points. `note` gets the side to move
/// and its chance at each search that proved nothing.
pub fn play(
    mut game: Game,
    mut engines: [&mut Engine; 2],
    limits: Limits,
    mut note: impl FnMut(Colour, f32),
) -> f32 {
    engines.iter_mut().for_each(|engine| engine.forget());
    while game.moves().len() < MAX_STONES {
        let (turn, query) = (game.colour_to_move(), Query::from(&game));
        let analysis = engines[turn as usize].analyse(&query, limits, &Stop::default(), |_| {});
        let Some(line) = analysis.lines.first() else { break };
        if line.score.wins_in().is_some() {
            return if turn == Colour::Black { 1.0 } else { 0.0 };
        } else if line.score.loses_in().is_none() {
            note(turn, line.score.chance());
        }
        if game.play(Move::Place(line.first)).is_err() {
            break;
        }
    }
    0.5
}

/// The first engine's points from one opening, played from both sides.
pub fn pair(engines: &mut [Engine; 2], setup: Setup, limits: Limits, random: &mut StdRng) -> f32 {
    let [first, second] = engines;
    let game = openings::balanced(setup, second, openings::QUICK_LOOK, random);
    play(game.clone(), [first, second], limits, |_, _| {}) + 1.0
        - play(game, [second, first], limits, |_, _| {})
}

#[derive(Clone, Copy)]
pub struct Trial {
    pub limits: Limits,
    /// The gain in Elo that the first engine is to show.
    pub gain: f64,
    /// It ends there, even with no verdict.
    pub most_pairs: u32,
}

impl Trial {
    /// Under all rules, mixed as in self-play.
    pub fn run(self, mut engines: [Engine; 2], random: &mut StdRng) -> Tally {
        let mut tally = Tally::default();
        while tally.pairs() < self.most_pairs && tally.verdict(self.gain).is_none() {
            tally.add_pair(pair(&mut engines, openings::mixed_setup(random), self.limits, random));
        }
        tally
    }
}
