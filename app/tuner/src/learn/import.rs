//! A network as a model again, so that training can go on from the engine's own.

use std::array::from_fn;

use wuzi_engine::tuning::{
    LANES, Network, Shorts, VECTOR_UNIT, WIDTH,
    head::{HIDDEN_UNIT, Head, Layer, Policy, SWAY_UNIT, UNIT},
};

use super::{
    model::{Kind, LAYOUT, Model, part},
    vector::Vector,
};

const SWEEPS: usize = 40;

impl Model {
    /// A network keeps only the sums of the parameters. This is the model that comes nearest to
    /// them, with as much as it can in what the roles and patterns have in common.
    pub fn nearest(network: &Network) -> Self {
        let heads = network.roles().iter().flat_map(|role| head(&role.head));
        let vectors = network.roles().iter().flat_map(|role| &role.vectors);
        let vectors = vectors.map(|it| Vector(it.map(|value| f32::from(value) / VECTOR_UNIT)));
        let mut unexplained: Vec<Vector> = heads.chain(vectors).collect();

        let mut rows_of = vec![Vec::new(); LAYOUT.kinds.len()];
        for (row, recipe) in LAYOUT.recipes.iter().enumerate() {
            recipe.iter().for_each(|&parameter| rows_of[parameter as usize].push(row));
        }
        let mut model = Self(vec![Vector::ZERO; rows_of.len()]);
        for sweep in 0..SWEEPS {
            let kinds = match sweep * 4 / SWEEPS {
                0 => &[Kind::Common][..],
                1 => &[Kind::Common, Kind::Difference],
                _ => &[Kind::Common, Kind::Difference, Kind::Narrow],
            };
            let moved = (0..rows_of.len()).filter(|&at| kinds.contains(&LAYOUT.kinds[at]));
            for parameter in moved {
                // A row is listed twice if it takes the parameter twice.
                let rows = &rows_of[parameter];
                let uses: usize = rows.chunk_by(usize::eq).map(|same| same.len().pow(2)).sum();
                let sum = rows.iter().fold(Vector::ZERO, |sum, &row| sum + unexplained[row]);
                let step = sum * (uses as f32).recip();
                model.0[parameter] += step;
                rows.iter().for_each(|&row| unexplained[row] += step * -1.0);
            }
        }
        model
    }
}

fn row(halves: [Shorts; 2], unit: f32) -> Vector {
    Vector(from_fn(|at| f32::from(halves[at / LANES].0[at % LANES]) / unit))
}

/// Fills `rows` with a row for each input, and the last with the bias.
fn layer<const N: usize>(layer: &Layer<N>, input_unit: f32, rows: &mut [Vector]) {
    let units = LANES / 2;
    for (input, row) in rows[..N * LANES].iter_mut().enumerate() {
        let parts = &layer.weights[input / LANES][input % LANES / 2];
        let weight = |unit: usize| parts[unit / units].0[2 * (unit % units) + input % 2];
        *row = Vector(from_fn(|unit| f32::from(weight(unit)) / UNIT));
    }
    let bias = |unit: usize| layer.bias[unit / units].0[unit % units] as f32 / UNIT / input_unit;
    rows[rows.len() - 1] = Vector(from_fn::<_, WIDTH, _>(bias));
}

fn head(head: &Head) -> Vec<Vector> {
    let mut rows = vec![Vector::ZERO; part::POLICIES];
    layer(&head.first, UNIT, &mut rows[part::FIRST..part::SECOND]);
    layer(&head.second, HIDDEN_UNIT, &mut rows[part::SECOND..part::OUTPUT]);
    rows[part::OUTPUT] = row(head.output, UNIT);
    rows[part::OUTPUT_BIAS][0] = head.output_bias as f32 / UNIT / HIDDEN_UNIT;
    rows.extend(head.policies.iter().flat_map(policy));
    rows
}

fn policy(policy: &Policy) -> impl Iterator<Item = Vector> {
    (0..2).flat_map(|side| {
        let sways = policy.by_unit.iter().map(move |unit| row(unit[side], SWAY_UNIT));
        sways.chain([row(policy.weights[side], UNIT)])
    })
}
