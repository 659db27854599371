//! A rating's graph.

use tr::tr;
use wuzi_ui::History;

use crate::window::words;

/// The graph's range is a whole number of these, so that a small change looks small.
const GRAPH_STEP: i32 = 50;
/// A server may send any number.
const MOST: i32 = 10_000;

/// Each point is a date and the rating then, oldest first.
pub(in crate::window) fn graph(points: &[(u64, i32)]) -> History {
    let [(since, first), .., (until, last)] = *points else { return History::default() };
    let ratings = || points.iter().map(|(_, rating)| (*rating).clamp(-MOST, MOST));
    let low = ratings().fold(MOST, i32::min).div_euclid(GRAPH_STEP) * GRAPH_STEP;
    let high = (ratings().fold(-MOST, i32::max).div_euclid(GRAPH_STEP) + 1) * GRAPH_STEP;
    let depth = |rating| (high - rating) as f32 / (high - low) as f32;
    let steps = (points.len() - 1) as f32;
    let line = ratings().enumerate().map(|(place, rating)| {
        let command = if place == 0 { 'M' } else { 'L' };
        format!("{command}{:.4} {:.4}", place as f32 / steps, depth(rating))
    });
    History {
        line: line.collect::<String>().into(),
        last: depth(last.clamp(-MOST, MOST)),
        high: high.to_string().into(),
        low: low.to_string().into(),
        since: words::date(since).into(),
        until: words::date(until).into(),
        spoken: tr!("The rating went from {} to {}", first, last).into(),
    }
}
