//! The insides that the tuner needs.

use std::sync::Arc;

use crate::{Engine, Options, Query};
pub use crate::{
    network::{
        Accumulator, HIDDEN, Head, Network, POLICY_UNIT, Policy, VECTOR_UNIT, WIDTH,
        pattern::Patterns, role,
    },
    position::{Cell, SearchBoard, Shapes, THREATS, Threat, lines},
    score::PER_LOGIT,
    search::Tuning,
};

pub const ROLES: usize = 3;
/// Half a pattern has 121 looks, and a line is the same read from either end.
pub const PATTERNS: usize = 121 * 122 / 2;

pub fn engine(options: Options, network: Arc<Network>) -> Engine {
    Engine::with_network(options, network)
}

pub fn set_tuning(engine: &mut Engine, tuning: Tuning) {
    engine.tuning = tuning;
}

pub fn with_whim(mut query: Query, whim: i32) -> Query {
    query.whim = whim;
    query
}
