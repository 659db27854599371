//! Grades each move of a game by the chance of winning that it gave away.

mod reviewed;
mod summary;
mod weigher;

pub use reviewed::{Grade, Reviewed};
pub use summary::Review;
use weigher::{Weigher, Weight};
use wuzi_rules::{Move, Point, Verdict};

use crate::{Engine, Limits, Query, Stop};

impl Engine {
    /// Reviews each move in the position that it was made in, up to the one that ends the game,
    /// and returns nothing if it is stopped.
    ///
    /// `advise` is called before each position with how many are done and how many there are. It
    /// may name the move to take as the best there.
    pub fn review(
        &mut self,
        moves: &[(Query, Move)],
        limits: Limits,
        stop: &Stop,
        mut advise: impl FnMut(&Query, usize, usize) -> Option<Point>,
    ) -> Option<Review> {
        let moves = up_to_the_end(moves);
        let mut weigher = Weigher::new(self, limits, stop);

        // From the end, so that what is learnt of later positions helps with earlier ones.
        let mut weights: Vec<Weight> = Vec::new();
        for (place, (query, played)) in moves.iter().enumerate().rev() {
            let later = weights.last().filter(|_| is_followed(moves, place));
            let advice = advise(query, weights.len(), moves.len());
            weights.push(weigher.weigh(query, *played, later.map(|it| it.before), advice));
            if stop.is_raised() {
                return None;
            }
        }
        weights.reverse();

        // Then forward, since a proof also settles the positions that follow it.
        let mut reviewed = Vec::new();
        for (place, (query, played)) in moves.iter().enumerate() {
            if place > 0 && is_followed(moves, place - 1) {
                weights[place] =
                    weigher.in_view_of(weights[place - 1].after, query, *played, weights[place]);
            }
            reviewed.push(weigher.explain(query, *played, weights[place]));
            if stop.is_raised() {
                return None;
            }
        }
        Some(Review { moves: reviewed })
    }
}

fn verdict(query: &Query, played: Move) -> Option<Verdict> {
    query.rule.judge(&query.board, played.point()?, query.turn)
}

fn up_to_the_end(moves: &[(Query, Move)]) -> &[(Query, Move)] {
    let is_placeable = |(query, played): &&(Query, Move)| {
        played.point().is_none_or(|point| {
            query.board.size().contains(point) && query.board.get(point).is_none()
        })
    };
    let moves = &moves[..moves.iter().take_while(is_placeable).count()];
    let end = moves.iter().position(|(query, played)| verdict(query, *played).is_some());
    &moves[..end.map_or(moves.len(), |end| end + 1)]
}

/// Whether the next move was made in the position that this one left. Stones may be set up between.
fn is_followed(moves: &[(Query, Move)], place: usize) -> bool {
    let left = moves[place].0.after(moves[place].1.point());
    moves
        .get(place + 1)
        .is_some_and(|(next, _)| (&next.board, next.turn) == (&left.board, left.turn))
}
