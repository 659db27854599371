//! A model as the engine's integers.

use std::array::from_fn;

use wuzi_engine::tuning::{
    LANES, Longs, Network, ROLES, Shorts, VECTOR_UNIT, Weights,
    head::{HIDDEN, HIDDEN_UNIT, Head, Layer, Policy, SWAY_UNIT, UNIT},
};

use super::{
    model::{LAYOUT, Model, part},
    vector::Vector,
};

impl Model {
    pub fn network(&self) -> Network {
        let weights = (0..ROLES.len()).map(|role| {
            let vectors = (LAYOUT.vectors[role]..LAYOUT.vectors[role + 1])
                .map(|row| self.row(row).0.map(|value| (value * VECTOR_UNIT) as i8));
            let rows: Vec<_> = (0..part::HEAD).map(|at| self.row(role * part::HEAD + at)).collect();
            Weights { vectors: vectors.collect(), head: head(&rows) }
        });
        Network::new(weights.collect())
    }
}

fn short(value: f32, unit: f32) -> i16 {
    (value * unit).round() as i16
}

fn shorts(row: Vector, unit: f32) -> [Shorts; 2] {
    from_fn(|half| Shorts(from_fn(|lane| short(row[half * LANES + lane], unit))))
}

fn layer<const N: usize>(rows: &[Vector], bias: Vector, input_unit: f32) -> Layer<N> {
    let weights = |first_input: usize, first_unit: usize| {
        Shorts(from_fn(|lane| short(rows[first_input + lane % 2][first_unit + lane / 2], UNIT)))
    };
    let units = LANES / 2;
    Layer {
        weights: from_fn(|group| {
            from_fn(|pair| from_fn(|part| weights(group * LANES + 2 * pair, part * units)))
        }),
        bias: from_fn(|part| {
            Longs(from_fn(|at| (bias[part * units + at] * UNIT * input_unit) as i32))
        }),
    }
}

fn head(rows: &[Vector]) -> Head {
    Head {
        first: layer(&rows[part::FIRST..], rows[part::SECOND - 1], UNIT),
        second: layer(&rows[part::SECOND..], rows[part::OUTPUT - 1], HIDDEN_UNIT),
        output: shorts(rows[part::OUTPUT], UNIT),
        output_bias: (rows[part::OUTPUT_BIAS][0] * UNIT * HIDDEN_UNIT) as i32,
        policies: from_fn(|at| policy(&rows[part::POLICIES + at * part::POLICY..])),
    }
}

fn policy(rows: &[Vector]) -> Policy {
    Policy {
        weights: part::SIDES.map(|side| shorts(rows[side + HIDDEN], UNIT)),
        by_unit: from_fn(|unit| part::SIDES.map(|side| shorts(rows[side + unit], SWAY_UNIT))),
    }
}
