//! The insides that the tuner needs.

use std::sync::Arc;

use crate::{Engine, Options};
pub use crate::{
    network::{
        Accumulator, Network, RANK_PER_LOGIT, ROLES, VECTOR_UNIT, WIDTH, Weights, head, regions,
        role,
        simd::{LANES, Longs, Shorts},
        vector_index,
    },
    position::{Cell, CellSet, Patterns, SearchBoard, Threat, lines},
    score::{PER_LOGIT, PROVEN},
    search::{Budget, RootMove, Searcher, Transpositions, Tuning},
};

pub fn engine(options: Options, network: Arc<Network>) -> Engine {
    Engine::with_network(options, network)
}

pub fn set_tuning(engine: &mut Engine, tuning: Tuning) {
    engine.tuning = tuning;
}
