//! The questions that the solver's answers are put together from.

use wuzi_rules::Point;

use super::{
    Means, Proof, Solution,
    graph::{Finding, decide},
    known::{ANY_LENGTH, Known},
    line::Reader,
    walker::Walker,
    work::Role,
};
use crate::{Query, position::Cell};

/// The most that goes on fours alone before other threats are tried.
const MAX_FOURS_FIRST: u64 = 2_000_000;
/// What each of several moves gets at first. It grows fourfold in each round.
const FIRST_ROUND_NODES: u64 = 500;

/// Whether the side to move wins.
pub fn prove(walker: &mut Walker, known: &mut Known, means: Means) -> Finding {
    // A long run of fours is found far sooner by itself than among other threats.
    if means != Means::Fours {
        let share = (walker.nodes_left() / 8).min(MAX_FOURS_FIRST);
        if let won @ Finding::Won(_) = walker.within(share, |it| prove(it, known, Means::Fours)) {
            return won;
        }
    }
    decide(walker, known, Role::Attacker, means, ANY_LENGTH)
}

/// `query` is the walker's position.
pub fn solve(
    walker: &mut Walker,
    known: &mut Known,
    query: &Query,
    means: Means,
    polish: u64,
) -> Solution {
    solution(prove(walker, known, means), || {
        walker.within(polish, |walker| {
            let mut reader = Reader { known, means };
            let is_shortest = walker.within(walker.nodes_left() / 2, |it| reader.shorten(it));
            Some(Proof::new(query, points(reader.attack(walker)?), is_shortest))
        })
    })
}

pub fn solution(finding: Finding, proof: impl FnOnce() -> Option<Proof>) -> Solution {
    match finding {
        Finding::Won(_) => proof().map_or(Solution::Unknown, Solution::Win),
        Finding::Failed => Solution::NoWin,
        Finding::Unknown => Solution::Unknown,
    }
}

/// Searches after each move in rounds, so that no hard one starves the others, until every one is
/// settled or one `is_enough`. The side that is then to move has that role.
pub fn settle_each(
    walker: &mut Walker,
    known: &mut Known,
    moves: &[Cell],
    role: Role,
    means: Means,
    is_enough: impl Fn((Cell, Finding)) -> bool,
) -> Vec<Finding> {
    let mut findings = vec![Finding::Unknown; moves.len()];
    let mut nodes = FIRST_ROUND_NODES;
    while findings.contains(&Finding::Unknown) && !walker.is_spent() {
        for (&cell, finding) in moves.iter().zip(&mut findings) {
            if *finding == Finding::Unknown && !walker.is_spent() {
                *finding = walker.within(nodes, |it| {
                    it.after(cell, |it| decide(it, known, role, means, ANY_LENGTH))
                });
                if is_enough((cell, *finding)) {
                    return findings;
                }
            }
        }
        nodes = nodes.saturating_mul(4);
    }
    findings
}

pub fn points(cells: impl IntoIterator<Item = Cell>) -> Vec<Point> {
    cells.into_iter().map(Cell::point).collect()
}
