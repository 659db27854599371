//! Ratings as a function of a list of games. `docs/ladder.md` gives the reasoning.

mod fit;

use fit::{Evidence, Fit, fit};

pub(crate) const NEWCOMER: i32 = 1500;
/// Elo's scale, on which 400 points are odds of ten to one.
const POINTS_PER_UNIT: f64 = 400.0 / std::f64::consts::LN_10;
/// In days on which the player has played. Calendar days would let one false date age everything.
const HALF_LIFE: f64 = 30.0;
/// The most games that one pair's are worth with the same colours. A cap over both colours would
/// let a win with Black push out a better one with White.
const PAIR_CAP: f64 = 10.0;
const SECONDS_PER_DAY: u64 = 86_400;

/// A game between two players, who are numbered from 0.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bout {
    pub(crate) players: [usize; 2],
    pub(crate) date: u64,
    /// The first player's: 1, a half or 0.
    pub(crate) points: f64,
    /// Whether the first player had the first move's edge.
    pub(crate) has_edge: bool,
}

pub(crate) struct Rater {
    players: usize,
    /// In order of date, each with the number of days on which its players had played by then.
    bouts: Vec<(Bout, [usize; 2])>,
    /// By the days played since.
    weights: Vec<f64>,
}

/// Everyone's rating after some number of games.
pub(crate) struct Ratings {
    games: usize,
    fit: Fit,
}

impl Ratings {
    pub(crate) fn of(&self, player: usize) -> i32 {
        NEWCOMER + libm::round(POINTS_PER_UNIT * self.fit.strengths[player]) as i32
    }
}

impl Rater {
    /// The games must come in order of date.
    pub(crate) fn new(players: usize, bouts: impl IntoIterator<Item = Bout>) -> Self {
        let mut days = vec![(None, 0); players];
        let bouts = bouts.into_iter().map(|mut bout| {
            // With no edge the seats are alike, and both ways round share one cap.
            if !bout.has_edge && bout.players[0] > bout.players[1] {
                bout.players.reverse();
                bout.points = 1.0 - bout.points;
            }
            let day = Some(bout.date / SECONDS_PER_DAY);
            let played = bout.players.map(|player| {
                let (last, count) = days[player];
                days[player] = (day, count + usize::from(last != day));
                days[player].1
            });
            (bout, played)
        });
        let bouts = bouts.collect();
        let most = days.iter().map(|(_, count)| *count).max().unwrap_or(0);
        let weights = (0..most).map(|age| libm::exp2(-(age as f64) / HALF_LIFE)).collect();
        Self { players, bouts, weights }
    }

    /// As they stood after that many games.
    pub(crate) fn after(&self, games: usize) -> Ratings {
        Ratings { games, fit: fit(self.players, &self.evidence(games, None), None) }
    }

    /// Those ratings, had one of their games not been played. The other games keep their ages, and
    /// the first move its worth, so the winner's is never the higher for it.
    pub(crate) fn without(&self, ratings: &Ratings, game: usize) -> Ratings {
        let evidence = self.evidence(ratings.games, Some(game));
        Ratings { fit: fit(self.players, &evidence, Some(ratings.fit.edge)), ..*ratings }
    }

    fn evidence(&self, games: usize, left_out: Option<usize>) -> Vec<Evidence> {
        let (bouts, players) = (&self.bouts[..games], self.players);
        let mut days = vec![0; players];
        for (bout, played) in bouts {
            (days[bout.players[0]], days[bout.players[1]]) = (played[0], played[1]);
        }
        let mut sums = vec![(0.0, 0.0); 2 * players * players];
        for (_, (bout, played)) in bouts.iter().enumerate().filter(|(at, _)| Some(*at) != left_out)
        {
            // Each player ages only their own half, so nobody can wipe out a loss by playing on.
            let half = |side: usize| self.weights[days[bout.players[side]] - played[side]] / 2.0;
            let ([first, second], weight) = (bout.players, half(0) + half(1));
            let sum = &mut sums[2 * (first * players + second) + usize::from(bout.has_edge)];
            *sum = (sum.0 + weight, sum.1 + weight * bout.points);
        }
        let met = sums.into_iter().enumerate().filter(|(_, (weight, _))| *weight > 0.0);
        met.map(|(at, (weight, points))| Evidence {
            players: [at / 2 / players, at / 2 % players],
            has_edge: at % 2 == 1,
            weight: f64::min(weight, PAIR_CAP),
            share: points / weight,
        })
        .collect()
    }
}

#[cfg(test)]
mod tests;
