//! Finding a move among a node's children, or adding it there.

use wuzi_records::{NodeId, Record};
use wuzi_rules::Move;

use crate::history::Part;

pub(crate) fn child_with(record: &Record, node: NodeId, action: Move) -> Option<NodeId> {
    record.children(node).find(|&child| record.step(child).is_some_and(|(_, step)| step == action))
}

/// A record may hold a forbidden move, and go on after a five.
pub(crate) fn can_play(record: &Record, node: NodeId, action: Move) -> bool {
    let is_free = |point| record.position(node).board.get(point).is_none();
    match action {
        Move::Place(point) => record.size.contains(point) && is_free(point),
        Move::Pass => true,
        Move::Choose(_) => false,
    }
}

/// The last node on the way that these moves take from `node`, and the moves that the record lacks.
pub(crate) fn follow<'a>(
    record: &Record,
    mut node: NodeId,
    mut moves: &'a [Move],
) -> (NodeId, &'a [Move]) {
    while let Some(child) = moves.first().and_then(|&first| child_with(record, node, first)) {
        (node, moves) = (child, &moves[1..]);
    }
    (node, moves)
}

/// Adds a variation, up to its first impossible move. Returns what that replaced, and its end.
pub(crate) fn add_line(record: &mut Record, from: NodeId, moves: &[Move]) -> (Part, NodeId) {
    let (replaced, mut end) = (Part::children(record, from), from);
    for &action in moves {
        if !can_play(record, end, action) {
            break;
        }
        end = record.add(end, Some((record.position(end).to_move, action)));
    }
    (replaced, end)
}
