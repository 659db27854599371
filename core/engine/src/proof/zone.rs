//! The zone of a win by fours: the cells where one more defending stone could disturb it.
//!
//! Against a stone anywhere else the very same fours win, so such replies need no search.

use wuzi_rules::Rule;

use super::{Means, known::Known, walker::Walker};
use crate::position::{Cell, CellSet, Shape, Threat};

/// The zone of the known win that the side to move begins with `first`.
pub fn of_win(walker: &mut Walker, known: &Known, first: Cell) -> CellSet {
    let position = &walker.position;
    let mut zone = position.cells_from(position.turn().other(), Threat::Four);
    match add_four(walker, known, first, &mut zone) {
        Some(()) => zone,
        None => walker.position.empty(),
    }
}

/// What the zones of that win and of every open four have in common: a defence must stop them all.
pub fn of_all_wins(walker: &mut Walker, known: &Known, first: Cell) -> CellSet {
    let us = walker.position.turn();
    let mut zone = of_win(walker, known, first);
    if !walker.position.faces_four() {
        for other in walker.position.cells(us, Threat::OpenFour) {
            if other != first && walker.position.allows(us, other) {
                zone = zone & of_win(walker, known, other);
            }
        }
    }
    zone
}

/// Gives nothing if that four is not known to win.
fn add_four(walker: &mut Walker, known: &Known, four: Cell, zone: &mut CellSet) -> Option<()> {
    let (us, them) = (walker.position.turn(), walker.position.turn().other());
    zone.insert(four);
    if walker.position.has_fouls(us) {
        *zone = *zone | walker.position.foul_changers(four, them);
    }
    walker.after(four, |walker| {
        let (fives, blocks) = (walker.position.cells(us, Threat::Five), walker.position.blocks());
        *zone = *zone | fives | blocks;
        for five in fives {
            if walker.position.rule() == Rule::Caro {
                *zone = *zone | walker.position.in_line_of(us, five, Shape::Five);
            } else if walker.position.has_fouls(them) && blocks.is_empty() && fives.len() == 1 {
                *zone = *zone | walker.position.foul_changers(five, them);
            }
        }
        blocks.into_iter().try_for_each(|block| {
            walker.after(block, |walker| {
                let position = &walker.position;
                let counters = position.in_lines(block).into_iter();
                counters
                    .filter(|&cell| position.best_shape(them, cell) >= Shape::Four)
                    .for_each(|cell| zone.insert(cell));
                let next = known.route(position, Means::Fours)?;
                add_four(walker, known, next.first, zone)
            })
        })
    })
}
