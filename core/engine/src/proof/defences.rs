//! Sorts the replies to a threat into those that hold and those that lose.

use std::cmp::Reverse;

use super::{
    Defences, Means, POLISH_NODES, Solution,
    graph::Finding,
    known::Known,
    questions::{prove, settle_each, solve},
    walker::Walker,
    work::Role,
    zone,
};
use crate::{
    Query,
    position::{Cell, CellSet, Threat},
};

/// How many losing replies get a line.
const MAX_TRIES: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wanted {
    All,
    /// The first reply that holds is enough.
    One,
}

impl Defences {
    pub(super) fn of(threat: Solution) -> Self {
        let (holding, delaying, undecided, losing) = Default::default();
        Self { threat, holding, delaying, undecided, losing }
    }
}

/// The defender is to move in `query`, which is the walker's position.
pub fn survey(
    walker: &mut Walker,
    known: &mut Known,
    query: &Query,
    means: Means,
    wanted: Wanted,
) -> Defences {
    let polish = (walker.nodes_left() / 16).min(POLISH_NODES[0]);
    let threat = walker.within(walker.nodes_left() / 2, |walker| {
        walker.after_pass(|walker| solve(walker, known, &query.after(None), means, polish))
    });
    let mut defences = Defences::of(threat);
    if defences.threat.proof().is_none() {
        return defences;
    }
    let fives = walker.position.cells(query.turn, Threat::Five);
    let fours = walker.position.cells_from(query.turn, Threat::Four);
    defences.holding.extend(fives.into_iter().map(Cell::point));

    let replies = relevant(walker, known).without(fives);
    let replies = walker.best_first(replies);
    let is_enough = |(cell, finding)| {
        wanted == Wanted::One && finding == Finding::Failed && !fours.contains(cell)
    };
    let findings = walker.within(walker.nodes_left() / 4 * 3, |walker| {
        settle_each(walker, known, &replies, Role::Attacker, means, is_enough)
    });
    let mut tries = Vec::new();
    for (cell, finding) in replies.into_iter().zip(findings) {
        match finding {
            Finding::Won(_) => tries.push(cell),
            Finding::Unknown => defences.undecided.push(cell.point()),
            Finding::Failed if fours.contains(cell) && only_delays(walker, known, cell, means) => {
                defences.delaying.push(cell.point());
            }
            Finding::Failed => defences.holding.push(cell.point()),
        }
    }
    if wanted == Wanted::One && !defences.holding.is_empty() {
        return defences;
    }
    tries.truncate(MAX_TRIES);
    let polish = (walker.nodes_left() / tries.len().max(1) as u64).min(POLISH_NODES[0]);
    for cell in tries {
        let next = query.after(Some(cell.point()));
        let win = walker.after(cell, |walker| solve(walker, known, &next, means, polish));
        defences.losing.extend(win.into_proof().map(|proof| (cell.point(), proof)));
    }
    defences.losing.sort_by_key(|(_, proof)| Reverse(proof.moves()));
    defences
}

/// Every reply that could make a difference to the known threat.
fn relevant(walker: &mut Walker, known: &Known) -> CellSet {
    let position = &walker.position;
    if position.faces_four() {
        return position.blocks() | position.cells(position.turn().other(), Threat::Five);
    }
    walker.after_pass(|walker| match known.route(&walker.position, Means::Fours) {
        Some(threat) => zone::of_win(walker, known, threat.first),
        None => walker.position.empty(),
    })
}

/// Whether a threat may still stand once that four has been blocked.
fn only_delays(walker: &mut Walker, known: &mut Known, four: Cell, means: Means) -> bool {
    walker.within(walker.nodes_left() / 8, |walker| {
        walker.after(four, |walker| {
            walker.position.blocks().into_iter().any(|block| {
                let threat = |walker: &mut Walker| prove(walker, known, means);
                walker.after(block, |walker| walker.after_pass(threat)) != Finding::Failed
            })
        })
    })
}
