//! A puzzle's rating and themes. The rating is an estimate from what makes a position hard for
//! people: its length, its threes, each of which has several answers, and its false trails.

use wuzi_engine::{Defences, Means, Proof, Query, Tactic};
use wuzi_rules::{DIRECTIONS, Point};

use crate::{Theme, Themes};

const RATINGS: std::ops::RangeInclusive<usize> = 400..=2600;
/// With fewer moves, a win is one shape and not a run.
const RUN_MOVES: usize = 4;

/// What each move of a line makes.
pub(crate) fn tactics(start: &Query, line: &[Point]) -> Vec<Option<Tactic>> {
    let mut position = start.clone();
    let made = |&point| {
        let tactic = Tactic::made(&position, point);
        position = position.after(Some(point));
        tactic
    };
    line.iter().map(made).collect()
}

pub(crate) fn has_four(tactic: Option<Tactic>) -> bool {
    tactic.is_some_and(|tactic| !matches!(tactic, Tactic::OpenThree | Tactic::DoubleThree))
}

/// Whether two of the mover's stones are in line with the point, which is far quicker to ask.
fn may_threaten(position: &Query, point: Point) -> bool {
    DIRECTIONS.into_iter().any(|direction| {
        let near = (-4..=4).filter_map(|steps| point.step(direction, steps));
        near.filter(|&at| position.board.get(at) == Some(position.turn)).count() >= 2
    })
}

/// How hard the line alone is to see.
fn depth(start: &Query, proof: &Proof) -> usize {
    let own = tactics(start, &proof.line).into_iter().step_by(2);
    let threes = own.filter(|&tactic| !has_four(tactic)).count();
    let length = match proof.moves() {
        ..=1 => 360,
        2 => 500,
        moves => 360 + 110 * moves.min(10) + 30 * moves.saturating_sub(10),
    };
    length + 90 * threes + if proof.trap.is_some() { 250 } else { 0 }
}

fn rating(start: &Query, hardness: usize) -> u16 {
    let clutter = 2 * start.board.stones().count().min(60);
    (hardness + clutter).clamp(*RATINGS.start(), *RATINGS.end()) as u16
}

/// `ways` is how many first moves win.
pub(crate) fn of_win(start: &Query, proof: &Proof, ways: usize) -> (u16, Themes) {
    let moves = proof.moves();
    let threats = start.board.empty_points().filter(|&point| may_threaten(start, point));
    let threats = threats.filter(|&point| Tactic::made(start, point).is_some());
    let false_trails = threats.count().saturating_sub(ways).min(10) * (6 * moves).min(24);
    let spare_ways = 10 * moves.min(6) * ways.saturating_sub(1).min(3);
    let shape = match proof.decided_by {
        _ if proof.trap.is_some() => Some(Theme::Trap),
        Tactic::Five if moves == 1 => Some(Theme::Five),
        Tactic::OpenFour if moves == 2 => Some(Theme::OpenFour),
        Tactic::DoubleThree => Some(Theme::DoubleThree),
        Tactic::FourThree => Some(Theme::FourThree),
        Tactic::DoubleFour => Some(Theme::DoubleFour),
        _ => None,
    };
    let run = if proof.means == Means::Fours { Theme::Fours } else { Theme::Threes };
    let themes = [
        shape,
        (moves >= RUN_MOVES || shape.is_none()).then_some(run),
        Tactic::facing(start).map(|_| Theme::Race),
    ];
    let hardness = (depth(start, proof) + false_trails).saturating_sub(spare_ways);
    (rating(start, hardness), themes.into_iter().flatten().collect())
}

pub(crate) fn of_defence(start: &Query, threat: &Proof, defences: &Defences) -> (u16, Themes) {
    let mut hardness = depth(&start.after(None), threat);
    if threat.moves() > 1 {
        // What is hard is to see why the other blocks fail.
        let longest = defences.losing.first().map_or(0, |(_, proof)| proof.moves());
        hardness += 70 * longest.saturating_sub(threat.moves()).min(7);
        hardness += 50 * 3usize.saturating_sub(defences.holding.len());
    }
    (rating(start, hardness), [Theme::Defence].into_iter().collect())
}
