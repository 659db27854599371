//! Analysis and reviews. An outside engine may name the best move, but the protocol carries no
//! scores, so the chances are always the built-in engine's.

use std::{path::PathBuf, time::Duration};

use wuzi_client::Opponent;
use wuzi_engine::{Analysis, Engine, Grade, Level, Limits, Options, Query, Review, Stop};
use wuzi_gomocup::EngineFault;
use wuzi_records::{NodeId, Record, Score};
use wuzi_rules::{Game, Move, Rule};

use crate::computer::{Computer, OUTSIDE_TIME};

/// For each position of a review. A limit in nodes makes it the same on every machine.
pub(crate) const REVIEW_NODES: u64 = 200_000;
const REVIEW_OUTSIDE_TIME: Duration = Duration::from_millis(500);
/// More than a board holds. A file can have any number of passes.
const MAX_REVIEWED_MOVES: usize = 500;
const RENJU_OPENING_MOVES: usize = 5;
const LIVE_LINES: usize = 3;
/// After this, a position left on screen costs no more power.
const LIVE_TIME: Duration = Duration::from_secs(30);

#[derive(Clone)]
pub(crate) struct Analyst(pub(crate) Computer);

#[derive(Clone, Default)]
pub(crate) struct Live {
    pub(crate) analysis: Analysis,
    /// The last thing that an outside engine said.
    pub(crate) message: String,
}

/// The nodes of a line that a review covers, in step with its moves.
pub(crate) fn reviewed_nodes(
    record: &Record,
    line: impl IntoIterator<Item = NodeId>,
) -> Vec<NodeId> {
    line.into_iter().filter(|&node| record.step(node).is_some()).take(MAX_REVIEWED_MOVES).collect()
}

/// How many moves were made under an opening rule. A record alone does not say, but Renju is seldom
/// played without one.
pub(crate) fn opening_moves(record: &Record, game: Option<&Game>) -> usize {
    let usual = if record.rule() == Rule::Renju { RENJU_OPENING_MOVES } else { 0 };
    game.map_or(usual, Game::opening_moves)
}

/// The place of the move that lost, unless the record says that its maker did not lose after all.
pub(crate) fn losing_move(review: &Review, record: &Record, nodes: &[NodeId]) -> Option<usize> {
    let is_as_played = reviewed_nodes(record, record.line_from(Record::ROOT)) == nodes;
    let score = record.info.score.filter(|_| is_as_played);
    let has_lost = |&place: &usize| {
        score.is_none_or(|score| score == Score::Win(review.moves[place].colour.other()))
    };
    review.losing_move().filter(has_lost)
}

pub(crate) fn query_at(record: &Record, node: NodeId) -> Query {
    let position = record.position(node);
    let mut query = Query::new(position.board, record.rule(), position.to_move);
    query.last = position.moves.last().and_then(|action| action.point());
    query
}

/// Each node's move, with the position that it was made in.
pub(crate) fn moves_at(record: &Record, nodes: &[NodeId]) -> Vec<(Query, Move)> {
    let with_position = |&node: &NodeId| {
        let (colour, action) = record.step(node)?;
        // Taking the stone off again keeps any that were set up in the same node.
        let mut board = record.position(node).board;
        action.point().into_iter().for_each(|point| board.set(point, None));
        Some((Query::new(board, record.rule(), colour), action))
    };
    nodes.iter().filter_map(with_position).collect()
}

impl Analyst {
    pub(crate) fn new(program: Option<PathBuf>) -> Self {
        Self(Computer::new(program.map_or(Opponent::Level(Level::MAX), Opponent::Program)))
    }

    /// Gives nothing if it is stopped. `progress` is told how many positions are done, of how many.
    pub(crate) fn review(
        &self,
        moves: &[(Query, Move)],
        opening_moves: usize,
        nodes: u64,
        stop: &Stop,
        mut progress: impl FnMut(usize, usize),
    ) -> Result<Option<Review>, EngineFault> {
        let mut fault = None;
        let mut review = Engine::new(Options::default()).review(
            moves,
            Limits::nodes(nodes),
            stop,
            |query, done, total| {
                progress(done, total);
                self.0.ask_outside(query, REVIEW_OUTSIDE_TIME, stop, |_| {}).unwrap_or_else(
                    |error| {
                        fault = Some(error);
                        stop.raise();
                        None
                    },
                )
            },
        );
        // These stones were restricted or meant to be even, so a stronger one is no better.
        for ruled in review.iter_mut().flat_map(|review| &mut review.moves).take(opening_moves) {
            (ruled.grade, ruled.better) = (ruled.grade.min(Grade::Good), None);
            (ruled.missed, ruled.allowed) = (None, None);
        }
        fault.map_or(Ok(review), Err)
    }

    pub(crate) fn follow(
        &self,
        query: Query,
        stop: &Stop,
        report: impl Fn(Live),
    ) -> Result<(), EngineFault> {
        let mut message = String::new();
        let advice = self.0.ask_outside(&query, OUTSIDE_TIME, stop, |said| message = said)?;
        let query = match advice {
            Some(point) => query.only([point]),
            None => query.lines(LIVE_LINES),
        };
        let report = |analysis: &Analysis| {
            report(Live { analysis: analysis.clone(), message: message.clone() })
        };
        report(&Engine::new(Options::default()).analyse(
            &query,
            Limits::time(LIVE_TIME),
            stop,
            report,
        ));
        Ok(())
    }
}
