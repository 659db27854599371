//! Tunes the search by simultaneous perturbation: nudge every number at random, play the nudged
//! settings against their mirror image, and step toward the winner.

use std::{collections::BTreeMap, sync::Arc};

use anyhow::Result;
use rand::{RngExt, rngs::StdRng};
use wuzi_engine::{
    Limits,
    tuning::{self, Network, Tuning},
};

use crate::{duel, openings};

/// Both are shares of a number's own size.
const NUDGE: f32 = 0.3;
const STEP: f32 = 0.003;

/// Plays that many pairs, and tells `keep` of the numbers after each.
pub fn tune(
    network: &Arc<Network>,
    mut tuning: Tuning,
    (limits, pairs): (Limits, u32),
    random: &mut StdRng,
    mut keep: impl FnMut(Tuning) -> Result<()>,
) -> Result<()> {
    let mut engines = [(); 2].map(|()| duel::small_engine(network.clone(), tuning));
    for _ in 0..pairs {
        let nudge = Nudge::new(tuning, random)?;
        for (engine, rival) in engines.iter_mut().zip(nudge.rivals(tuning)?) {
            tuning::set_tuning(engine, rival);
        }
        let points = duel::pair(&mut engines, openings::mixed_setup(random), limits, random);
        tuning = nudge.step(tuning, 2.0 * (points - 1.0))?;
        keep(tuning)?;
    }
    Ok(())
}

struct Nudge(Vec<f32>);

fn numbers(tuning: Tuning) -> Result<BTreeMap<String, f32>> {
    Ok(serde_json::from_value(serde_json::to_value(tuning)?)?)
}

impl Nudge {
    fn new(tuning: Tuning, random: &mut StdRng) -> Result<Self> {
        let signs = numbers(tuning)?.into_keys().map(|_| if random.random() { 1.0 } else { -1.0 });
        Ok(Self(signs.collect()))
    }

    fn apply(&self, tuning: Tuning, amount: f32) -> Result<Tuning> {
        let mut numbers = numbers(tuning)?;
        numbers
            .values_mut()
            .zip(&self.0)
            .for_each(|(number, sign)| *number *= (sign * amount).exp());
        Ok(serde_json::from_value(serde_json::to_value(numbers)?)?)
    }

    fn rivals(&self, tuning: Tuning) -> Result<[Tuning; 2]> {
        Ok([self.apply(tuning, NUDGE)?, self.apply(tuning, -NUDGE)?])
    }

    /// `lead` is the first rival's wins less its losses.
    fn step(&self, tuning: Tuning, lead: f32) -> Result<Tuning> {
        self.apply(tuning, STEP * lead)
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;

    #[test]
    fn every_number_steps_toward_the_winners() {
        let start = Tuning::default();
        let nudge = Nudge::new(start, &mut StdRng::seed_from_u64(1)).unwrap();
        let directions = |tuning| {
            let pairs = numbers(tuning).unwrap().into_values().zip(numbers(start).unwrap());
            pairs.map(|(moved, (_, first))| moved.total_cmp(&first)).collect::<Vec<_>>()
        };
        let [first, second] = nudge.rivals(start).unwrap().map(directions);
        assert_ne!(first, second);
        assert_eq!(directions(nudge.step(start, 2.0).unwrap()), first);
        assert_eq!(directions(nudge.step(start, -2.0).unwrap()), second);
    }
}
