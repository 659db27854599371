//! The network's sums for one position, brought up to date only when someone asks for them.
//!
//! The vector instructions are chosen at run time. Sums are integers, and floats are added in a
//! fixed order, so every choice gives the same result.

use std::sync::Arc;

use multiversion::multiversion;
use wuzi_rules::{Colour, Size};

use super::{
    HIDDEN, Network, POLICY_UNIT, RANK_PER_LOGIT, VECTOR_UNIT, WIDTH,
    pattern::{Patterns, REACH},
    role,
};
use crate::{
    position::{
        CELLS, Cell, CellSet, SearchBoard,
        lines::{self, Lines},
    },
    score::PER_LOGIT,
};

/// Black's view, then White's.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Sum([[i16; WIDTH]; 2]);

const ZERO: Sum = Sum([[0; WIDTH]; 2]);
const MAX_CHANGES: usize = 8 * REACH as usize;

/// The state after one more stone. Its new sums lie apart from the old, so undoing copies none.
#[derive(Clone)]
struct Frame {
    stone: (Cell, Colour),
    total: [[i32; WIDTH]; 2],
    /// Each changed cell, and where its sum was before.
    changes: [(Cell, u16); MAX_CHANGES],
    change_count: usize,
}

pub struct Accumulator {
    network: Arc<Network>,
    patterns: &'static Patterns,
    lines: Lines,
    sums: Vec<Sum>,
    slots: [u16; CELLS],
    /// The first is the empty board's, and those past `stones` are spare.
    frames: Vec<Frame>,
    stones: usize,
}

impl Accumulator {
    pub fn new(network: Arc<Network>, size: Size) -> Self {
        let (patterns, lines) = (Patterns::get(), Lines::new(size));
        let mut sums = vec![ZERO; CELLS];
        let mut total = [[0; WIDTH]; 2];
        for cell in size.points().map(Cell::from) {
            for (side, total) in total.iter_mut().enumerate() {
                let vectors = [0, 1, 2, 3].map(|direction| {
                    network.vectors[usize::from(patterns.of(lines.through(cell, direction))[side])]
                });
                for lane in 0..WIDTH {
                    let sum = vectors.iter().map(|vector| i16::from(vector[lane])).sum();
                    sums[cell.index()].0[side][lane] = sum;
                    total[lane] += i32::from(sum.max(0));
                }
            }
        }
        let stone = (Cell::default(), Colour::Black);
        let frames = vec![Frame { stone, total, changes: Default::default(), change_count: 0 }];
        let slots = std::array::from_fn(|index| index as u16);
        Self { network, patterns, lines, sums, slots, frames, stones: 0 }
    }

    /// Must follow each undo in a position that this has looked at.
    #[inline(always)]
    pub fn rewind(&mut self, position: &SearchBoard) {
        while self.stones > position.stones().len() {
            let frame = &self.frames[self.stones];
            self.lines.toggle(frame.stone.0, lines::stone(frame.stone.1));
            for &(cell, slot) in &frame.changes[..frame.change_count] {
                self.slots[cell.index()] = slot;
            }
            self.stones -= 1;
        }
    }

    /// The score for the side to move.
    pub fn evaluate(&mut self, position: &SearchBoard) -> i32 {
        evaluate(self, position)
    }

    /// Adds each cell to `ranked`, with how promising a move there looks.
    pub fn rank(&mut self, position: &SearchBoard, cells: CellSet, ranked: &mut Vec<(i32, Cell)>) {
        rank(self, position, cells, ranked);
    }

    #[inline(always)]
    fn catch_up(&mut self, position: &SearchBoard) {
        while let Some(&stone) = position.stones().get(self.stones) {
            self.add(stone);
        }
    }

    #[inline(always)]
    fn add(&mut self, stone: (Cell, Colour)) {
        let (cell, content) = (stone.0, lines::stone(stone.1));
        let first_slot = CELLS + self.stones * MAX_CHANGES;
        self.stones += 1;
        if self.stones == self.frames.len() {
            self.frames.push(self.frames[0].clone());
            self.sums.resize(first_slot + MAX_CHANGES, ZERO);
        }
        let (earlier, later) = self.frames.split_at_mut(self.stones);
        let (previous, frame) = (&earlier[self.stones - 1], &mut later[0]);
        let (old_sums, new_sums) = self.sums.split_at_mut(first_slot);
        let vectors = &self.network.vectors[..];

        // 33 cells of at most 4 * 127 each cannot overflow this.
        let mut gain = ZERO;
        let covered = &old_sums[usize::from(self.slots[cell.index()])];
        for side in 0..2 {
            for lane in 0..WIDTH {
                gain.0[side][lane] = -covered.0[side][lane].max(0);
            }
        }
        let mut count = 0;
        for direction in 0..4 {
            let before = self.lines.through(cell, direction);
            let after = before.with(0, content);
            for steps in before.empties(REACH) {
                let other = cell.step(direction, steps);
                let slot = &mut self.slots[other.index()];
                frame.changes[count % MAX_CHANGES] = (other, *slot);
                let (old, new) = (&old_sums[usize::from(*slot)], &mut new_sums[count]);
                *slot = (first_slot + count) as u16;
                count += 1;
                let [lost, won] = [before, after].map(|line| self.patterns.of(line.moved(steps)));
                for side in 0..2 {
                    let (lost, won) =
                        (vectors[usize::from(lost[side])], vectors[usize::from(won[side])]);
                    let old = old.0[side];
                    let mut sum = [0; WIDTH];
                    for lane in 0..WIDTH {
                        sum[lane] = old[lane] - i16::from(lost[lane]) + i16::from(won[lane]);
                        gain.0[side][lane] += sum[lane].max(0) - old[lane].max(0);
                    }
                    new.0[side] = sum;
                }
            }
        }
        self.lines.toggle(cell, content);
        (frame.stone, frame.change_count) = (stone, count);
        for side in 0..2 {
            for lane in 0..WIDTH {
                frame.total[side][lane] =
                    previous.total[side][lane] + i32::from(gain.0[side][lane]);
            }
        }
    }
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2"))]
fn evaluate(accumulator: &mut Accumulator, position: &SearchBoard) -> i32 {
    accumulator.catch_up(position);
    let head = &accumulator.network.heads[role(position)];
    let total = &accumulator.frames[accumulator.stones].total;
    let [own, other] = [position.turn(), position.turn().other()]
        .map(|colour| total[colour as usize].map(|sum| sum as f32));
    let (mut from_own, mut from_other) = (head.hidden_bias, [0.0; HIDDEN]);
    for lane in 0..WIDTH {
        for unit in 0..HIDDEN {
            from_own[unit] += own[lane] * head.hidden[0][lane][unit];
            from_other[unit] += other[lane] * head.hidden[1][lane][unit];
        }
    }
    // Eight running sums, which fit one vector register.
    let mut output = [0.0; 8];
    for unit in 0..HIDDEN {
        let hidden = from_own[unit] + from_other[unit];
        output[unit % 8] += if hidden > 0.0 { hidden } else { 0.0 } * head.output[unit];
    }
    ((output.iter().sum::<f32>() + head.output_bias) * PER_LOGIT) as i32
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2"))]
fn rank(
    accumulator: &mut Accumulator,
    position: &SearchBoard,
    cells: CellSet,
    ranked: &mut Vec<(i32, Cell)>,
) {
    const SHIFT: u32 = ((VECTOR_UNIT * POLICY_UNIT / RANK_PER_LOGIT) as u32).ilog2();
    accumulator.catch_up(position);
    let head = &accumulator.network.heads[role(position)];
    let policy = &head.policies[usize::from(position.faces_three())];
    let (us, them) = (position.turn(), position.turn().other());
    let mut weights = policy.weights;
    if us == Colour::White {
        weights.reverse();
    }
    for cell in cells {
        let sum = &accumulator.sums[usize::from(accumulator.slots[cell.index()])];
        let mut logit = policy.by_threat[0][position.threat(us, cell) as usize]
            + policy.by_threat[1][position.threat(them, cell) as usize];
        for (&sum, &weight) in sum.0.as_flattened().iter().zip(weights.as_flattened()) {
            logit += i32::from(sum.max(0)) * i32::from(weight);
        }
        ranked.push((logit >> SHIFT, cell));
    }
}
