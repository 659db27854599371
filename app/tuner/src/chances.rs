//! Whether the chances that the engine gives come true.

use std::fmt;

use rand::rngs::StdRng;
use wuzi_engine::{
    Limits,
    tuning::{Network, Tuning},
};
use wuzi_rules::Colour;

use crate::{duel, openings};

/// Chances from even up, in bands this wide. Those below even count for the other side.
const BAND: f32 = 0.1;
const BANDS: usize = 6;

#[derive(Clone, Copy, Default)]
struct Band {
    positions: f32,
    chances: f32,
    points: f32,
}

#[derive(Default)]
pub struct Calibration([Band; BANDS]);

impl Calibration {
    fn add(&mut self, chance: f32, points: f32) {
        let (chance, points) =
            if chance < 0.5 { (1.0 - chance, 1.0 - points) } else { (chance, points) };
        let band = &mut self.0[((chance - 0.5) / BAND).round() as usize];
        *band = Band {
            positions: band.positions + 1.0,
            chances: band.chances + chance,
            points: band.points + points,
        };
    }
}

impl fmt::Display for Calibration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Band { positions, chances, points } in self.0.iter().filter(|band| band.positions > 0.0)
        {
            let [given, scored] = [chances, points].map(|sum| 100.0 * sum / positions);
            writeln!(f, "given {given:.1}%, scored {scored:.1}% in {positions} positions")?;
        }
        Ok(())
    }
}

pub fn measure(limits: Limits, games: usize, random: &mut StdRng) -> Calibration {
    let [mut black, mut white] =
        [(); 2].map(|()| duel::small_engine(Network::built_in(), Tuning::default()));
    let mut calibration = Calibration::default();
    for _ in 0..games {
        let setup = openings::mixed_setup(random);
        let game = openings::balanced(setup, &mut black, openings::QUICK_LOOK, random);
        let mut chances = Vec::new();
        let note =
            |turn, chance| chances.push(if turn == Colour::Black { chance } else { 1.0 - chance });
        let points = duel::play(game, [&mut black, &mut white], limits, note);
        chances.into_iter().for_each(|chance| calibration.add(chance, points));
    }
    calibration
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chance_below_even_counts_for_the_other_side() {
        let mut calibration = Calibration::default();
        for (chance, points) in [(0.68, 1.0), (0.72, 0.0), (0.3, 0.0), (0.3, 0.5), (1.0, 1.0)] {
            calibration.add(chance, points);
        }
        assert_eq!(
            calibration.to_string(),
            "given 70.0%, scored 62.5% in 4 positions\ngiven 100.0%, scored 100.0% in 1 positions\n"
        );
    }
}
