//! The evaluation: a small network, fitted to self-play by the tuner.
//!
//! Each of the four line patterns around an empty cell has a vector. Their sum, with negatives
//! cut off, describes the cell. One cell's description ranks a move there, and the total over all
//! cells goes through one hidden layer to the chance of winning. Everything is held twice, once
//! from each colour's side.

mod accumulator;
pub mod pattern;

use std::sync::{Arc, LazyLock};

pub use accumulator::Accumulator;
use serde::{Deserialize, Serialize};
use wuzi_rules::{Colour, Rule};

use crate::position::{SearchBoard, THREATS};

pub const WIDTH: usize = 32;
pub const HIDDEN: usize = 32;
/// What 1.0 is in a pattern's vector, and in a policy's weights.
pub const VECTOR_UNIT: f32 = 64.0;
pub const POLICY_UNIT: f32 = 512.0;
pub const RANK_PER_LOGIT: f32 = 256.0;

#[derive(Clone, Serialize, Deserialize)]
pub struct Network {
    pub vectors: Vec<[i8; WIDTH]>,
    /// One for each [`role`].
    pub heads: Vec<Head>,
}

/// Pairs hold the side to move first.
#[derive(Clone, Serialize, Deserialize)]
pub struct Head {
    pub hidden: [[[f32; HIDDEN]; WIDTH]; 2],
    pub hidden_bias: [f32; HIDDEN],
    pub output: [f32; HIDDEN],
    pub output_bias: f32,
    /// For a free move, and for one that faces a three.
    pub policies: [Policy; 2],
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Policy {
    pub weights: [[i16; WIDTH]; 2],
    pub by_threat: [[i32; THREATS]; 2],
}

/// Which of three heads judges a position. Renju treats the colours differently, so each has a head of its own there.
pub fn role(position: &SearchBoard) -> usize {
    match (position.rule(), position.turn()) {
        (Rule::Renju, Colour::Black) => 1,
        (Rule::Renju, Colour::White) => 2,
        _ => 0,
    }
}

impl Network {
    pub fn built_in() -> Arc<Self> {
        static NETWORK: LazyLock<Arc<Network>> = LazyLock::new(|| {
            let bytes = include_bytes!("../../network.bin");
            Arc::new(postcard::from_bytes(bytes).expect("the tuner wrote this file"))
        });
        NETWORK.clone()
    }
}
