//! A forced win as a player would tell it.

use wuzi_engine::{Proof, Query, Tactic};
use wuzi_rules::{Foul, Point};

/// The winner's moves, up to the one that cannot be answered.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Attack {
    /// Those that lead up to it, each with what it makes unless it is quiet.
    pub threats: Vec<(Point, Option<Tactic>)>,
    /// That move.
    pub blow: Option<(Point, Tactic)>,
    /// The only block of that move, where Black may not play it.
    pub trap: Option<(Point, Foul)>,
}

impl Attack {
    /// `start` is the position that the proof begins in.
    pub fn of(start: &Query, proof: &Proof) -> Self {
        let (mut query, mut threats) = (start.clone(), Vec::new());
        for &point in &proof.line {
            threats
                .extend((query.turn == start.turn).then(|| (point, Tactic::made(&query, point))));
            query = query.after(Some(point));
        }
        let trap = proof.line.last().copied().zip(proof.trap);
        let deciding = threats.iter().position(|(_, made)| *made == Some(proof.decided_by));
        threats.truncate(deciding.filter(|_| trap.is_none()).map_or(usize::MAX, |place| place + 1));
        let blow =
            threats.pop_if(|(_, made)| made.is_some()).and_then(|(at, made)| Some((at, made?)));
        Self { threats, blow, trap }
    }
}
