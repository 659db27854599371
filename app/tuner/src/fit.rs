//! Fits the model to games with Adam.

use rand::{rngs::StdRng, seq::SliceRandom};
use wuzi_engine::tuning::{PATTERNS, WIDTH};

use crate::{
    games::{Played, Sample},
    gradient::{self, Loss},
    model::{self, Model, Vector, add},
};

const BATCH: usize = 512;
/// One game in this many is kept out of the fit, to show whether it generalises.
const HELD_OUT: usize = 40;
/// Pulls each pattern's own vector to zero, unless the games keep it away.
const PATTERN_DECAY: f32 = 1.0;
const DECAY: f32 = 0.01;

fn learn_from(samples: &[Sample], rows: &[Vector]) -> (Loss, Vec<Vector>) {
    let mut slopes = vec![[0.0; WIDTH]; rows.len()];
    let mut total = Loss::default();
    for sample in samples {
        // In a lost position, the best move is only the slowest way to lose.
        let best = (sample.chance > 0.0).then_some(sample.best.into());
        let loss = gradient::learn(&sample.position(), sample.chance, best, rows, &mut slopes);
        total.value += loss.value / samples.len() as f32;
        total.policy += loss.policy;
        total.moves += loss.moves;
    }
    total.policy /= total.moves.max(1.0);
    (total, slopes)
}

/// The positions that the search ever asks the network about.
fn quiet_samples<'a>(games: impl Iterator<Item = &'a Played>) -> Vec<Sample<'a>> {
    let is_quiet = |sample: &Sample| {
        let position = sample.position();
        !position.faces_four() && position.quick_win().is_none()
    };
    games.flat_map(Played::samples).filter(is_quiet).collect()
}

pub fn fit(model: &mut Model, games: &[Played], epochs: usize, rate: f32, random: &mut StdRng) {
    // Both games of a pair share an opening, so they stay on one side.
    let pairs = |held_out| {
        let pairs =
            games.chunks(2).enumerate().filter(move |(at, _)| (at % HELD_OUT == 0) == held_out);
        quiet_samples(pairs.flat_map(|(_, pair)| pair))
    };
    let (mut samples, held_out) = (pairs(false), pairs(true));
    println!("{} games, {} positions", games.len(), samples.len());

    let recipes = model::recipes();
    let zeros = vec![[0.0; WIDTH]; model.0.len()];
    let (mut means, mut squares) = (zeros.clone(), zeros.clone());
    let (mut step, steps) = (0, epochs * samples.len().div_ceil(BATCH));
    let held_out_loss = learn_from(&held_out, &model.compose(&recipes)).0;
    println!("at first: held out {:.4} {:.3}", held_out_loss.value, held_out_loss.policy);
    for epoch in 1..=epochs {
        samples.shuffle(random);
        let mut recent = Loss::default();
        for batch in samples.chunks(BATCH) {
            let (loss, row_slopes) = learn_from(batch, &model.compose(&recipes));
            recent.value += loss.value * batch.len() as f32 / samples.len() as f32;
            recent.policy += loss.policy * batch.len() as f32 / samples.len() as f32;
            let mut slopes = zeros.clone();
            for (recipe, slope) in recipes.iter().zip(&row_slopes) {
                recipe.iter().for_each(|&row| add(&mut slopes[row], slope, 1.0 / BATCH as f32));
            }
            step += 1;
            // Up from nothing while Adam's averages settle, then down to nothing.
            let rate =
                rate * (step as f32 / 50.0).min(1.0) * (1.0 - step as f32 / (steps + 1) as f32);
            let settled = 1.0 - 0.995f32.powi(step);
            for (row, weights) in model.0.iter_mut().enumerate() {
                let decay = if row < PATTERNS { PATTERN_DECAY } else { DECAY };
                let (mean, square, slope) = (&mut means[row], &mut squares[row], &slopes[row]);
                for lane in 0..WIDTH {
                    // The tiny terms keep unused rows clear of subnormal numbers, which are slow.
                    mean[lane] = 0.9 * mean[lane] + 0.1 * slope[lane] + 1e-20;
                    square[lane] = 0.995 * square[lane] + 0.005 * slope[lane] * slope[lane] + 1e-20;
                    let push = mean[lane] / ((square[lane] / settled).sqrt() + 1e-5);
                    weights[lane] -= rate * (push + decay * weights[lane]);
                }
            }
        }
        let held_out_loss = learn_from(&held_out, &model.compose(&recipes)).0;
        println!(
            "epoch {epoch}: value {:.4}, policy {:.3}; held out {:.4} {:.3}",
            recent.value, recent.policy, held_out_loss.value, held_out_loss.policy
        );
    }
}
