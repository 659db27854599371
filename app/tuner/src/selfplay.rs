//! The games that the network learns from.

use std::{sync::Arc, time::Instant};

use rand::{RngExt, rngs::StdRng, seq::IndexedRandom};
use wuzi_engine::{
    Limits, Stop,
    tuning::{
        Budget, Network, PER_LOGIT, PROVEN, RootMove, SearchBoard, Searcher, Transpositions, Tuning,
    },
};
use wuzi_rules::{Board, Colour, Setup};

use crate::{
    games::{Choice, MAX_STONES, Played},
    openings,
};

/// The search meets bad moves all the time, so the network must see what they lead to.
const STRAY_SHARE: f64 = 0.05;
/// Above 1, a stray move is less natural than the network's guess.
const STRAY_TEMPERATURE: f32 = 1.5;
/// Some lopsided openings teach the network what those look like.
const LOPSIDED_SHARE: f64 = 0.15;
/// The most that an opening's first estimate may be, in logits: usually, and in a lopsided one.
const LEADS: [f32; 2] = [0.8, 4.0];
const TABLE_BYTES_PER_NODE: usize = 256;

/// One game, until a win is a few plies off. One searcher plays both sides, so each search starts
/// with what the last one found.
pub fn game(network: &Arc<Network>, nodes: u64, random: &mut StdRng) -> Played {
    let Setup { rule, size, .. } = openings::mixed_setup(random);
    let table = Transpositions::new(TABLE_BYTES_PER_NODE * nodes as usize);
    let position = SearchBoard::new(&Board::new(size), rule, Colour::Black);
    let budget = Budget::new(Limits::default(), Instant::now(), Stop::default());
    let mut searcher = Searcher::new(position, network.clone(), &table, Tuning::default(), budget);
    open(&mut searcher, random);

    let mut searches = Vec::new();
    while searcher.position.quick_win().is_none() && searcher.position.stones().len() < MAX_STONES {
        let position = &searcher.position;
        let legal = |&cell: &_| position.allows(position.turn(), cell);
        let cells = position.candidates().into_iter().filter(legal).collect();
        let mut moves = searcher.root_moves(cells, || 0);
        if moves.is_empty() {
            break;
        }
        let good = searcher.survey(&mut moves, nodes);
        let choice =
            |root: &RootMove| Choice { point: root.cell.point(), score: root.score as i16 };
        let choices: Vec<_> = moves[..good].iter().map(choice).collect();
        let strays = moves[0].score.abs() < PROVEN && random.random_bool(STRAY_SHARE);
        let chosen = match strays {
            true => moves.choose_weighted(random, |root| (-root.gap / STRAY_TEMPERATURE).exp()),
            false => {
                moves[..good].choose_weighted(random, |root| choice(root).odds(choices[0]).powi(2))
            }
        };
        searcher.play(chosen.unwrap_or(&moves[0]).cell);
        searches.push(choices);
    }
    let stones = searcher.position.stones().iter().map(|(cell, _)| cell.point()).collect();
    Played { rule, size, stones, searches }
}

fn open(searcher: &mut Searcher, random: &mut StdRng) {
    let lead = LEADS[usize::from(random.random_bool(LOPSIDED_SHARE))] * PER_LOGIT;
    loop {
        let stones = openings::scattered(searcher.position.size(), random);
        stones.iter().for_each(|&point| searcher.play(point.into()));
        if searcher.evaluate().abs() as f32 <= lead {
            return;
        }
        stones.iter().for_each(|_| searcher.undo());
    }
}
