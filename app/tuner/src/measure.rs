//! The engine's figures in docs/benchmarks.md.

use std::{
    path::Path,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use rand::{RngExt, rngs::StdRng, seq::IteratorRandom};
use serde::Deserialize;
use wuzi_engine::{
    Engine, Level, Limits, Options, Query, Stop, Style,
    tuning::{SearchBoard, Threat},
};
use wuzi_gomocup::OutsideEngine;
use wuzi_rules::{Colour, Ending, Game, Move, Setup};

use crate::tally::Tally;

/// How often the novice notices an open three.
const NOVICE_ATTENTION: f64 = 0.7;

type Player<'a> = &'a mut dyn FnMut(&Game) -> Result<Option<Move>>;

/// The first player's points, with that player to move.
fn play_out(mut game: Game, players: [Player; 2]) -> Result<f32> {
    let first = game.colour_to_move();
    while game.ending().is_none() {
        let action = players[usize::from(game.colour_to_move() != first)](&game)?;
        game.play(action.context("a player gave no move")?)?;
    }
    Ok(match game.ending() {
        Some(Ending::Five { winner, .. }) => f32::from(u8::from(*winner == first)),
        _ => 0.5,
    })
}

fn at_level(level: Level, seed: u64) -> impl FnMut(&Game) -> Result<Option<Move>> {
    let mut engine = Engine::new(Options { threads: 1, ..level.options(seed) });
    move |game| Ok(engine.choose(game, level.style(), &Stop::default()))
}

/// Someone who has just learnt the rules: they see every four and most threes, and otherwise
/// lengthen a line of their own, with no thought of combining two.
fn novice(game: &Game, random: &mut StdRng) -> Option<Move> {
    let position = SearchBoard::new(game.board(), game.setup().rule, game.colour_to_move());
    let (us, them) = (position.turn(), position.turn().other());
    let mut urgent = vec![(us, Threat::Five), (them, Threat::Five)];
    if random.random_bool(NOVICE_ATTENTION) {
        urgent.extend([(us, Threat::OpenFour), (them, Threat::OpenFour)]);
    }
    let forced = urgent
        .into_iter()
        .find_map(|(colour, threat)| position.cells(colour, threat).into_iter().choose(random));
    let length = |cell| position.shapes(us, cell).into_iter().max();
    let longest = position.near().into_iter().map(length).max();
    let own =
        || position.near().into_iter().filter(|&cell| Some(length(cell)) == longest).choose(random);
    let point = forced
        .or_else(own)
        .map(|cell| cell.point())
        .or(game.board().empty_points().find(|&point| point == game.setup().size.centre()));
    point.or(game.board().empty_points().next()).map(Move::Place)
}

/// That level against the one below, or level 1 against a novice, from the empty board as in the app.
pub fn level(level: Level, pairs: usize, random: &mut StdRng) -> Result<()> {
    let mut tally = Tally::default();
    for _ in 0..pairs {
        let mut upper = at_level(level, random.random());
        let mut lower: Box<dyn FnMut(&Game) -> _> = match Level::try_from(level.get() - 1) {
            Ok(below) => Box::new(at_level(below, random.random())),
            Err(_) => Box::new(|game: &Game| Ok(novice(game, random))),
        };
        let game = Game::new(Setup::default());
        let first = play_out(game.clone(), [&mut upper, &mut lower])?;
        tally.add_pair(first + 1.0 - play_out(game, [&mut lower, &mut upper])?);
    }
    println!("level {level}: {tally}");
    Ok(())
}

pub fn tactics(file: &str, defender: &Path, time: Duration) -> Result<()> {
    #[derive(Deserialize)]
    struct Puzzle {
        moves: String,
    }

    let (stop, mut outside) = (Stop::default(), OutsideEngine::new(defender));
    let (mut won, mut count) = (0, 0);
    for puzzle in serde_json::Deserializer::from_str(file).into_iter::<Puzzle>() {
        let (moves, mut game) = (puzzle?.moves, Game::new(Setup::default()));
        for point in moves.split_whitespace() {
            game.play(Move::Place(point.parse()?))?;
        }
        let mut engine = Engine::new(Options::default());
        let mut attack =
            |game: &Game| Ok(engine.choose(game, Style::best(Limits::time(time)), &stop));
        let mut defend = |game: &Game| {
            Ok(outside.best_point(&game.into(), time, &stop, |_| {})?.map(Move::Place))
        };
        count += 1;
        if play_out(game, [&mut attack, &mut defend])? == 1.0 {
            won += 1;
        } else {
            println!("not won: {moves}");
        }
    }
    println!("{won} of {count} won");
    Ok(())
}

/// Replies to each of the 225 first moves, against a deadline.
pub fn deadline(time: Duration, threads: usize) {
    let mut engine = Engine::new(Options { threads, ..Options::default() });
    let (mut longest, mut all, mut nodes) = (Duration::ZERO, Duration::ZERO, 0);
    let setup = Setup::default();
    for point in setup.size.points() {
        let mut board = wuzi_rules::Board::new(setup.size);
        board.set(point, Some(Colour::Black));
        let start = Instant::now();
        nodes += engine
            .analyse(
                &Query::new(board, setup.rule, Colour::White),
                Limits::time(time),
                &Stop::default(),
                |_| {},
            )
            .nodes;
        longest = longest.max(start.elapsed());
        all += start.elapsed();
    }
    println!(
        "longest reply {longest:.1?}; {:.2} million nodes a second",
        nodes as f64 / all.as_secs_f64() / 1e6
    );
}
