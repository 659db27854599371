//! The most likely strengths under the Bradley-Terry model, by Newton's method.
//!
//! Every machine must get the same bits. So the order of each sum is fixed, `exp` is libm's, and the
//! linear algebra is written out, where a library would pick vector instructions by processor.

use super::POINTS_PER_UNIT;

/// The standard deviation of a newcomer's strength, and of the first move's worth.
const STRENGTH_SPREAD: f64 = 300.0 / POINTS_PER_UNIT;
const EDGE_SPREAD: f64 = 150.0 / POINTS_PER_UNIT;
const MAX_ROUNDS: usize = 50;
/// A longer step is cut to this, since the curvature changes along the way.
const LONGEST_STEP: f64 = 1.0;
/// Each step is about the square of the last, so what is left after this one cannot be seen.
const SHORT_ENOUGH: f64 = 1e-4;

/// All the games of one pair with the same colours, as if they were one.
#[derive(Clone, Copy, Debug)]
pub(super) struct Evidence {
    pub(super) players: [usize; 2],
    /// Whether the first of them had the first move's edge.
    pub(super) has_edge: bool,
    /// How many games it is worth.
    pub(super) weight: f64,
    /// The first player's share of the points.
    pub(super) share: f64,
}

/// In natural-log odds.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Fit {
    pub(super) strengths: Vec<f64>,
    pub(super) edge: f64,
}

/// With `edge` given, only the strengths are fitted.
pub(super) fn fit(players: usize, evidence: &[Evidence], edge: Option<f64>) -> Fit {
    let mut fit = Fit { strengths: vec![0.0; players], edge: edge.unwrap_or(0.0) };
    for _ in 0..MAX_ROUNDS {
        let step = newton_step(&fit, evidence, edge.is_none());
        let longest = step.iter().fold(0.0, |longest: f64, part| longest.max(part.abs()));
        let scale = LONGEST_STEP / longest.max(LONGEST_STEP);
        let unknowns = fit.strengths.iter_mut().chain([&mut fit.edge]);
        unknowns.zip(step).for_each(|(value, part)| *value += scale * part);
        if longest < SHORT_ENOUGH {
            break;
        }
    }
    fit
}

/// For each strength, and then for the edge if that is fitted.
fn newton_step(fit: &Fit, evidence: &[Evidence], fits_edge: bool) -> Vec<f64> {
    let priors = fit.strengths.iter().map(|&strength| (strength, STRENGTH_SPREAD));
    let priors: Vec<_> = priors.chain(fits_edge.then_some((fit.edge, EDGE_SPREAD))).collect();
    let (mut slope, mut curvature) = (Vec::new(), Vec::new());
    for (at, (value, spread)) in priors.into_iter().enumerate() {
        let precision = 1.0 / (spread * spread);
        slope.push(-value * precision);
        curvature.push(vec![0.0; at + 1]);
        curvature[at][at] = precision;
    }
    for &Evidence { players: [first, second], has_edge, weight, share } in evidence {
        let lead = fit.strengths[first] - fit.strengths[second];
        let chance = 1.0 / (1.0 + libm::exp(-lead - if has_edge { fit.edge } else { 0.0 }));
        let (surprise, certainty) = (weight * (share - chance), weight * chance * (1.0 - chance));
        slope[first] += surprise;
        slope[second] -= surprise;
        curvature[first][first] += certainty;
        curvature[second][second] += certainty;
        curvature[first.max(second)][first.min(second)] -= certainty;
        if has_edge && fits_edge {
            let edge = fit.strengths.len();
            slope[edge] += surprise;
            curvature[edge][edge] += certainty;
            curvature[edge][first] += certainty;
            curvature[edge][second] -= certainty;
        }
    }
    solve(curvature, slope)
}

/// Solves a positive definite system, given as its lower triangle, by Cholesky's factorisation.
fn solve(mut lower: Vec<Vec<f64>>, mut values: Vec<f64>) -> Vec<f64> {
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).fold(0.0, |sum, (a, b)| sum + a * b);
    for at in 0..lower.len() {
        let (above, rest) = lower.split_at_mut(at);
        let row = &mut rest[0];
        for (column, pivot) in above.iter().enumerate() {
            row[column] = (row[column] - dot(&row[..column], pivot)) / pivot[column];
        }
        row[at] = libm::sqrt(row[at] - dot(&row[..at], row));
        values[at] = (values[at] - dot(&row[..at], &values)) / row[at];
    }
    for (at, row) in lower.iter().enumerate().rev() {
        let solved = values[at] / row[at];
        values[at] = solved;
        values[..at].iter_mut().zip(row).for_each(|(value, factor)| *value -= factor * solved);
    }
    values
}
