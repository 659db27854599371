//! What the engine is asked about a record, and what its answer means for that record.

use wuzi_engine::{Query, Review};
use wuzi_records::{NodeId, Record, Score};
use wuzi_rules::{Game, Move, Rule};

/// More than a board holds. A file can have any number of passes.
const MAX_REVIEWED_MOVES: usize = 500;
/// Renju's opening rules govern five stones, and Swap2 up to five.
const USUAL_OPENING_MOVES: usize = 5;

/// The nodes of a line that a review covers, in step with its moves.
pub fn reviewed_nodes(record: &Record, line: impl IntoIterator<Item = NodeId>) -> Vec<NodeId> {
    line.into_iter().filter(|&node| record.step(node).is_some()).take(MAX_REVIEWED_MOVES).collect()
}

/// How many moves were made under an opening rule. Many records do not say, but Renju is seldom
/// played without one, and a standard game that begins off the centre is nearly always Swap2.
pub fn opening_moves(record: &Record, game: Option<&Game>) -> usize {
    let first = record.line_from(Record::ROOT).find_map(|node| record.step(node));
    let is_implied = match record.rule() {
        Rule::Renju => true,
        Rule::Standard => {
            first.is_some_and(|(_, first)| first != Move::Place(record.size.centre()))
        }
        Rule::Freestyle | Rule::Caro => false,
    };
    // Moves from a set-up position are no opening.
    let is_set_up = record.position(Record::ROOT).board.stones().next().is_some();
    let usual = if is_implied && !is_set_up { USUAL_OPENING_MOVES } else { 0 };
    game.map(Game::opening_moves).or(record.conditions().opening_moves).unwrap_or(usual)
}

/// The place of the move that lost, unless the record says that its maker did not lose after all.
pub fn losing_move(review: &Review, record: &Record, nodes: &[NodeId]) -> Option<usize> {
    let is_as_played = reviewed_nodes(record, record.line_from(Record::ROOT)) == nodes;
    let score = record.info.score.filter(|_| is_as_played);
    let has_lost = |&place: &usize| {
        score.is_none_or(|score| score == Score::Win(review.moves[place].colour.other()))
    };
    review.losing_move().filter(has_lost)
}

/// The position at a node, for the engine.
pub fn query_at(record: &Record, node: NodeId) -> Query {
    let position = record.position(node);
    let mut query = Query::new(position.board, record.rule(), position.to_move);
    query.last = position.moves.last().and_then(|action| action.point());
    query
}

/// Each node's move, with the position that it was made in.
pub fn moves_at(record: &Record, nodes: &[NodeId]) -> Vec<(Query, Move)> {
    let with_position = |&node: &NodeId| {
        let (colour, action) = record.step(node)?;
        // Taking the stone off again keeps any that were set up in the same node.
        let mut board = record.position(node).board;
        action.point().into_iter().for_each(|point| board.set(point, None));
        Some((Query::new(board, record.rule(), colour), action))
    };
    nodes.iter().filter_map(with_position).collect()
}
