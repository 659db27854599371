//! Fits the model to games with Adam.

use std::fmt;

use rand::{rngs::StdRng, seq::SliceRandom};
use wuzi_engine::tuning::role;

use super::{
    batch::Batch,
    gradient::{Loss, Pass},
    model::{Kind, LAYOUT, Model},
    sample::{Sample, samples},
    vector::Vector,
};
use crate::games::Played;

const BATCH: usize = 1024;
/// One game in this many is kept out of every fit, to show whether it generalises.
const HELD_OUT: usize = 50;
const MOST_HELD_OUT: usize = 60_000;
/// How much each batch counts in the loss that is reported.
const RECENT: f32 = 0.01;

#[derive(Clone, Copy)]
pub struct Schedule {
    /// How many positions it looks at, going through the games again if they have fewer.
    pub positions: usize,
    pub rate: f32,
}

/// The mean losses on the last positions that were fitted, and on the games held out.
pub struct Report {
    pub fitted: Loss,
    pub held_out: Loss,
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { fitted, held_out } = self;
        write!(f, "value {:.4}, policy {:.4}; ", fitted.value, fitted.policy)?;
        write!(f, "held out {:.4}, {:.4}", held_out.value, held_out.policy)
    }
}

struct Adam {
    means: Vec<Vector>,
    squares: Vec<Vector>,
    steps: i32,
}

impl Adam {
    /// Leaves `slopes` at zero.
    fn step(&mut self, model: &mut Model, slopes: &mut [Vector], rate: f32) {
        self.steps += 1;
        let unsettled = 1.0 / (1.0 - 0.995f32.powi(self.steps));
        for (at, kind) in LAYOUT.kinds.iter().enumerate() {
            // Each is pulled to zero, unless the games keep it away.
            let (pace, decay) = match kind {
                Kind::Common => (1.0, 0.01),
                Kind::Difference => (0.3, 0.1),
                Kind::Narrow => (1.0, 0.5),
            };
            let slope = std::mem::replace(&mut slopes[at], Vector::ZERO) * (BATCH as f32).recip();
            // This keeps unused rows clear of subnormal numbers, which are slow.
            let tiny = Vector::splat(1e-20);
            let mean = self.means[at] * 0.9 + slope * 0.1 + tiny;
            let square = self.squares[at] * 0.995 + slope * slope * 0.005 + tiny;
            let push = mean.over_root(square * unsettled, 1e-5);
            model.0[at] = model.0[at] * (1.0 - rate * decay) + push * (-rate * pace);
            (self.means[at], self.squares[at]) = (mean, square);
        }
    }
}

fn mean_loss<'a>(
    batch: &mut Batch,
    model: &Model,
    samples: impl Iterator<Item = &'a Sample<'a>>,
) -> Loss {
    let (mut sum, mut count) = (Loss::default(), 0.0f32);
    for sample in samples {
        let loss = Pass::new(batch, model, sample).learn(batch);
        sum = Loss { value: sum.value + loss.value, policy: sum.policy + loss.policy };
        count += 1.0;
    }
    Loss { value: sum.value / count.max(1.0), policy: sum.policy / count.max(1.0) }
}

/// `games` are the newest first.
pub fn fit(
    model: &mut Model,
    games: &[&Played],
    schedule: Schedule,
    random: &mut StdRng,
) -> Report {
    // By the game itself, so that it is on the same side in every fit.
    let is_held_out = |game: &Played| {
        let places = game.stones.iter().map(|it| 20 * usize::from(it.row) + usize::from(it.column));
        places.sum::<usize>() % HELD_OUT == 0
    };
    let side = |held_out| {
        games
            .iter()
            .filter(move |game| is_held_out(game) == held_out)
            .flat_map(|game| samples(game))
    };
    let (mut samples, held_out): (Vec<_>, Vec<_>) =
        (side(false).collect(), side(true).take(MOST_HELD_OUT).collect());

    let mut slopes = vec![Vector::ZERO; model.0.len()];
    let mut adam = Adam { means: slopes.clone(), squares: slopes.clone(), steps: 0 };
    let (mut batch, mut unseen, mut fitted) = (Batch::default(), 0, Loss::default());
    let steps = if samples.is_empty() { 0 } else { schedule.positions.div_ceil(BATCH) };
    for step in 0..steps {
        if unseen < BATCH {
            samples.shuffle(random);
            unseen = samples.len();
        }
        let next = unseen.saturating_sub(BATCH);
        // Those of one role share their rows, which then stay in the cache.
        samples[next..unseen].sort_by_key(|it| role(it.game.rule, it.turn()));
        let loss = mean_loss(&mut batch, model, samples[next..unseen].iter());
        let weight = RECENT.max(1.0 / (step + 1) as f32);
        fitted.value += (loss.value - fitted.value) * weight;
        fitted.policy += (loss.policy - fitted.policy) * weight;
        unseen = next;
        batch.drain(&mut slopes);
        // Up from nothing while Adam's averages settle, then down to nothing.
        let share = ((step + 1) as f32 / 50.0).min(1.0) * (1.0 - step as f32 / steps as f32);
        adam.step(model, &mut slopes, schedule.rate * share);
    }
    Report { fitted, held_out: mean_loss(&mut batch, model, held_out.iter()) }
}
