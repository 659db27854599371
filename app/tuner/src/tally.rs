//! A match's score, and the sequential test that says when it has gone on long enough.

use std::fmt;

/// How often the test may accept what gains nothing, and how often reject what gains enough.
const RISK: f64 = 0.05;
/// With fewer, the variance is too rough a guess.
const LEAST_PAIRS: u32 = 30;

/// One side's results over pairs of games, each opening played from both sides.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    /// How many pairs gave it no points, half a point, and so on up to two.
    pairs: [u32; 5],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Accepted,
    Rejected,
}

impl Tally {
    /// `points` runs from 0 for two losses to 2 for two wins.
    pub fn add_pair(&mut self, points: f32) {
        self.pairs[(2.0 * points) as usize] += 1;
    }

    pub fn pairs(&self) -> u32 {
        self.pairs.iter().sum()
    }

    /// The mean score of a game, and the variance of that mean.
    fn score(&self) -> (f64, f64) {
        let count = f64::from(self.pairs());
        let sum = |of: &dyn Fn(f64) -> f64| -> f64 {
            (0..)
                .zip(self.pairs)
                .map(|(at, pairs)| f64::from(pairs) * of(f64::from(at) / 4.0))
                .sum()
        };
        let mean = sum(&|score| score) / count;
        (mean, sum(&|score| (score - mean).powi(2)) / (count - 1.0).max(1.0) / count)
    }

    /// The logarithm of how much likelier these results are with that gain in Elo than with none,
    /// if the mean is normally distributed.
    fn evidence(&self, gain: f64) -> f64 {
        let ((mean, variance), hoped) = (self.score(), 1.0 / (1.0 + 10f64.powf(-gain / 400.0)));
        (hoped - 0.5) * (2.0 * mean - 0.5 - hoped) / (2.0 * variance)
    }

    /// Wald's sequential probability ratio test: nothing, until the games so far can tell.
    pub fn verdict(&self, gain: f64) -> Option<Verdict> {
        let (evidence, enough) = (self.evidence(gain), ((1.0 - RISK) / RISK).ln());
        let verdict = if evidence > 0.0 { Verdict::Accepted } else { Verdict::Rejected };
        (self.pairs() >= LEAST_PAIRS && evidence.abs() >= enough).then_some(verdict)
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mean, variance) = self.score();
        let (margin, elo) = (1.96 * variance.sqrt(), 400.0 * (mean / (1.0 - mean)).log10());
        let (percent, games) = (100.0 * mean, 2 * self.pairs());
        write!(f, "{percent:.1}% ± {:.1} in {games} games ({elo:+.0} Elo)", 100.0 * margin)
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng, rngs::StdRng};

    use super::*;

    #[test]
    fn three_points_in_four_are_worth_191_elo() {
        let mut tally = Tally::default();
        [2.0, 1.0, 2.0, 1.0].into_iter().for_each(|points| tally.add_pair(points));
        assert_eq!(tally.to_string(), "75.0% ± 28.3 in 8 games (+191 Elo)");
    }

    #[test]
    fn the_evidence_is_that_worked_out_by_hand() {
        // A mean of 0.55 with a variance of 12.25 / 99 / 100, where 20 Elo are a mean of 0.52875.
        let tally = Tally { pairs: [20, 0, 50, 0, 30] };
        assert!((tally.evidence(20.0) - 0.8278).abs() < 1e-3, "{}", tally.evidence(20.0));
        assert_eq!(tally.verdict(20.0), None);
        assert_eq!(Tally { pairs: [80, 0, 200, 0, 120] }.verdict(20.0), Some(Verdict::Accepted));
        assert_eq!(Tally { pairs: [120, 0, 200, 0, 80] }.verdict(20.0), Some(Verdict::Rejected));
    }

    #[test]
    fn a_sweep_is_accepted_but_not_at_once() {
        assert_eq!(Tally { pairs: [0, 0, 0, 0, 5] }.verdict(20.0), None);
        assert_eq!(Tally { pairs: [0, 0, 0, 0, 30] }.verdict(20.0), Some(Verdict::Accepted));
    }

    #[test]
    fn it_errs_about_as_often_as_it_says() {
        let mut random = StdRng::seed_from_u64(1);
        let mut accepted = |chance: f64| {
            let mut test = || {
                let mut tally = Tally::default();
                while tally.verdict(35.0).is_none() {
                    let wins = (0..2).filter(|_| random.random_bool(chance)).count();
                    tally.add_pair(wins as f32);
                }
                tally.verdict(35.0)
            };
            (0..500).filter(|_| test() == Some(Verdict::Accepted)).count()
        };
        let (equal, stronger) = (accepted(0.5), accepted(0.55));
        assert!(
            (10..=40).contains(&equal) && (460..=490).contains(&stronger),
            "{equal} {stronger}"
        );
    }
}
