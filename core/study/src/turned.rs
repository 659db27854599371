//! A review follows its game when the board is turned, so that no grade changes with the view.

use wuzi_engine::Review;
use wuzi_records::{NodeId, Record, Symmetry};
use wuzi_rules::{Board, Move, Point};

/// A review of these nodes, which ended on `board`, the way round that the record is now. Nothing if
/// it is of other moves.
pub fn turned_review(
    review: &Review,
    board: &Board,
    record: &Record,
    nodes: &[NodeId],
) -> Option<Review> {
    let (now, size) = (record.position(*nodes.last()?).board, record.size);
    let fits = |symmetry: &Symmetry| {
        let turned = |point| symmetry.of(point, size);
        let played = nodes.iter().map(|&node| record.step(node).and_then(|(_, it)| it.point()));
        board.stones().all(|(point, colour)| now.get(turned(point)) == Some(colour))
            && review.moves.iter().zip(played).all(|(it, now)| it.played.point().map(turned) == now)
    };
    let symmetry = Symmetry::all().into_iter().find(fits)?;
    let mut review = review.clone();
    for it in &mut review.moves {
        let played = if let Move::Place(point) = &mut it.played { Some(point) } else { None };
        let points = [played, it.better.as_mut(), it.traps.as_mut().map(|(point, _)| point)];
        let wins = [&mut it.missed, &mut it.allowed].into_iter().flatten().map(|win| &mut win.line);
        let proofs = [&mut it.missed_proof, &mut it.allowed_proof].into_iter().flatten();
        let lines = wins.chain(proofs.map(|proof| &mut proof.line)).flatten();
        let turn = |point: &mut Point| *point = symmetry.of(*point, size);
        points.into_iter().flatten().chain(lines).for_each(turn);
    }
    Some(review)
}
