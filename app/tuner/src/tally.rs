use std::fmt;

/// One side's results over pairs of games, each opening played from both sides.
#[derive(Default)]
pub struct Tally(Vec<f32>);

impl Tally {
    /// `points` runs from 0 for two losses to 2 for two wins.
    pub fn add_pair(&mut self, points: f32) {
        self.0.push(points / 2.0);
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pairs = self.0.len() as f32;
        let mean = self.0.iter().sum::<f32>() / pairs;
        let variance =
            self.0.iter().map(|score| (score - mean).powi(2)).sum::<f32>() / (pairs - 1.0);
        let margin = 1.96 * (variance / pairs).sqrt();
        let elo = 400.0 * (mean / (1.0 - mean)).log10();
        write!(
            f,
            "{:.1}% ± {:.1} in {} games ({elo:+.0} Elo)",
            100.0 * mean,
            100.0 * margin,
            2.0 * pairs
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn three_points_in_four_are_worth_191_elo() {
        let mut tally = Tally::default();
        [2.0, 1.0, 2.0, 1.0].into_iter().for_each(|points| tally.add_pair(points));
        assert_eq!(tally.to_string(), "75.0% ± 28.3 in 8 games (+191 Elo)");
    }
}
