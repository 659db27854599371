//! One position through the network and back. Pairs hold the side to move first.

use wuzi_engine::tuning::{
    VECTOR_UNIT, WIDTH,
    head::{HIDDEN_UNIT, UNIT},
    regions::{self, Grid},
    role,
};

use super::{
    batch::{Batch, Seen},
    model::{Model, part},
    sample::Sample,
    vector::Vector,
};

/// How much guessing the move counts beside guessing the chance.
pub const POLICY_WEIGHT: f32 = 0.15;
/// These four follow from the engine's integers.
const TOTAL_SCALE: f32 = VECTOR_UNIT / UNIT;
const PRODUCT_SCALE: f32 = {
    let raised = VECTOR_UNIT * regions::RAISE as f32;
    raised * raised / 65536.0 / UNIT
};
const REGION_CEILING: f32 = regions::CEILING as f32 / VECTOR_UNIT;
const HIDDEN_CEILING: f32 = i16::MAX as f32 / HIDDEN_UNIT;
const ZERO: Vector = Vector::ZERO;

/// Cross-entropies beyond those of a perfect guess.
#[derive(Clone, Copy, Default)]
pub struct Loss {
    pub value: f32,
    pub policy: f32,
}

/// A layer's rows are one for each input, then the bias.
fn forward(layer: &[Vector], inputs: &[Vector]) -> Vector {
    let mut sums = layer[inputs.len() * WIDTH];
    for (rows, input) in layer.chunks(WIDTH).zip(inputs) {
        for (&weights, input) in rows.iter().zip(input.0) {
            sums += weights * input;
        }
    }
    sums
}

/// Takes the slope in a layer's sums back to its rows, and returns the slope in its inputs.
fn backward<const N: usize>(
    (layer, slopes): (&[Vector], &mut [Vector]),
    inputs: &[Vector; N],
    slope: Vector,
) -> [Vector; N] {
    let mut before = [ZERO; N];
    slopes[N * WIDTH] += slope;
    for at in 0..N * WIDTH {
        slopes[at] += slope * inputs[at / WIDTH][at % WIDTH];
        before[at / WIDTH][at % WIDTH] = (layer[at] * slope).sum();
    }
    before
}

fn activate(sums: Vector) -> Vector {
    sums.at_least(0.0).at_most(HIDDEN_CEILING)
}

fn surprise(truth: f32, guess: f32) -> f32 {
    truth * (truth.max(1e-9) / guess.max(1e-9)).ln()
}

/// All that the network works out for one sample.
pub struct Pass<'a> {
    sample: &'a Sample<'a>,
    /// The rows at which its head starts, and its policy.
    head: usize,
    policy: usize,
    grid: Grid,
    cells: Vec<Seen>,
    features: Vec<[Vector; 2]>,
    /// The blocks in each region, and both sides' sums over them.
    regions: Vec<([usize; 4], Vector)>,
    inputs: [Vector; 4],
    hidden: [Vector; 2],
    move_weights: [Vector; 2],
    pub logit: f32,
}

impl<'a> Pass<'a> {
    pub fn new(batch: &mut Batch, model: &Model, sample: &'a Sample) -> Self {
        let head = role(sample.game.rule, sample.turn()) * part::HEAD;
        let policy = head + part::POLICIES + part::POLICY * usize::from(sample.faces_three);
        (head..head + part::HEAD).for_each(|row| batch.need(model, row));
        let (cells, grid) = (batch.look_at(model, sample), Grid::new(sample.game.size));
        let rows = &batch.rows[..];

        let mut features = Vec::with_capacity(cells.len());
        let (mut blocks, mut totals) = (vec![ZERO; grid.blocks()], [ZERO; 2]);
        for seen in &cells {
            let row = |side: usize, direction: usize| rows[seen.rows[side][direction] as usize];
            let own = (row(0, 0) + row(0, 1) + row(0, 2) + row(0, 3)).at_least(0.0);
            let other = (row(1, 0) + row(1, 1) + row(1, 2) + row(1, 3)).at_least(0.0);
            blocks[grid.block_of(seen.cell)] += own.beside(other);
            totals = [totals[0] + own, totals[1] + other];
            features.push([own, other]);
        }
        let (mut regions, mut squares, mut products) =
            (Vec::with_capacity(blocks.len()), ZERO, ZERO);
        let across = grid.across;
        for corner in (0..across * (across - 1)).filter(|corner| (corner + 1) % across != 0) {
            let [a, b, c, d] = [corner, corner + 1, corner + across, corner + across + 1];
            let sums = (blocks[a] + blocks[b] + blocks[c] + blocks[d]).at_most(REGION_CEILING);
            (squares, products) = (squares + sums * sums, products + sums * sums.swapped());
            regions.push(([a, b, c, d], sums));
        }
        let [own, other] = totals.map(|total| total * TOTAL_SCALE);
        let inputs = [own, other, squares * PRODUCT_SCALE, products.beside(ZERO) * PRODUCT_SCALE];

        let first = activate(forward(&rows[head + part::FIRST..], &inputs));
        let second = activate(forward(&rows[head + part::SECOND..], &[first]));
        let logit = (second * rows[head + part::OUTPUT]).sum() + rows[head + part::OUTPUT_BIAS][0];
        let move_weights = part::SIDES.map(|side| forward(&rows[policy + side..], &[first]));
        let hidden = [first, second];
        Self {
            sample,
            head,
            policy,
            grid,
            cells,
            features,
            regions,
            inputs,
            hidden,
            move_weights,
            logit,
        }
    }

    /// Each candidate's place in `cells`, and its logit as a move.
    pub fn moves(&self) -> Vec<(usize, f32)> {
        let (mut moves, weights) = (Vec::with_capacity(self.cells.len()), self.move_weights);
        for (at, (seen, features)) in self.cells.iter().zip(&self.features).enumerate() {
            if self.sample.candidates.contains(seen.cell) {
                moves.push((at, (features[0] * weights[0] + features[1] * weights[1]).sum()));
            }
        }
        moves
    }

    /// The policy's loss, and its weighted slope in each cell's logit.
    fn judge_moves(&self) -> (f32, Vec<f32>) {
        let (mut loss, mut slopes) = (0.0, vec![0.0; self.cells.len()]);
        let (choices, mut moves) = (self.sample.choices, self.moves());
        let Some(&best) = choices.first() else { return (loss, slopes) };
        let highest = moves.iter().map(|&(_, logit)| logit).fold(f32::MIN, f32::max);
        moves.iter_mut().for_each(|(_, odds)| *odds = (*odds - highest).max(-30.0).exp());
        let all_guessed: f32 = moves.iter().map(|(_, odds)| odds).sum();
        let all_wanted: f32 = choices.iter().map(|choice| choice.odds(best)).sum();
        for (at, odds) in moves {
            let (guess, mut wanted) = (odds / all_guessed, 0.0);
            if let Some(choice) = choices.iter().find(|it| self.cells[at].cell == it.point.into()) {
                wanted = choice.odds(best) / all_wanted;
                loss += surprise(wanted, guess);
            }
            slopes[at] = POLICY_WEIGHT * (guess - wanted);
        }
        (loss, slopes)
    }

    /// Adds the loss's slope in each row to the batch.
    pub fn learn(&self, batch: &mut Batch) -> Loss {
        let (guess, chance) = (1.0 / (1.0 + (-self.logit).exp()), self.sample.chance);
        let value = surprise(chance, guess) + surprise(1.0 - chance, 1.0 - guess);
        let (policy, move_slopes) = self.judge_moves();
        let input_slopes = self.through_head(batch, guess - chance, &move_slopes);
        self.through_board(&mut batch.slopes, input_slopes, &move_slopes);
        Loss { value, policy }
    }

    /// Returns the slope in the head's inputs.
    fn through_head(&self, batch: &mut Batch, error: f32, move_slopes: &[f32]) -> [Vector; 4] {
        let (Batch { rows, slopes, .. }, [first, second]) = (batch, self.hidden);
        slopes[self.head + part::OUTPUT_BIAS][0] += error;
        slopes[self.head + part::OUTPUT] += second * error;
        let slope = (rows[self.head + part::OUTPUT] * error).where_uncut(second, HIDDEN_CEILING);
        let at = self.head + part::SECOND;
        let [mut first_slope] = backward((&rows[at..], &mut slopes[at..]), &[first], slope);
        for (side, at) in part::SIDES.map(|side| self.policy + side).into_iter().enumerate() {
            let mut slope = ZERO;
            for (features, &times) in self.features.iter().zip(move_slopes) {
                slope += features[side] * times;
            }
            first_slope += backward((&rows[at..], &mut slopes[at..]), &[first], slope)[0];
        }
        let (at, slope) = (self.head + part::FIRST, first_slope.where_uncut(first, HIDDEN_CEILING));
        backward((&rows[at..], &mut slopes[at..]), &self.inputs, slope)
    }

    fn through_board(&self, slopes: &mut [Vector], input_slopes: [Vector; 4], move_slopes: &[f32]) {
        let [own, other, squares, products] = input_slopes;
        let totals = [own * TOTAL_SCALE, other * TOTAL_SCALE];
        let mut blocks = vec![ZERO; self.grid.blocks()];
        for &(members, sums) in &self.regions {
            let slope = sums * squares * 2.0 + sums.swapped() * products.beside(products);
            let slope = (slope * PRODUCT_SCALE).where_uncut(sums, REGION_CEILING);
            members.into_iter().for_each(|block| blocks[block] += slope);
        }
        for ((seen, features), &as_move) in self.cells.iter().zip(&self.features).zip(move_slopes) {
            let block = blocks[self.grid.block_of(seen.cell)];
            let local = [block.beside(ZERO), block.swapped().beside(ZERO)];
            for side in 0..2 {
                let slope = totals[side] + local[side] + self.move_weights[side] * as_move;
                let slope = slope.where_uncut(features[side], f32::INFINITY);
                for row in seen.rows[side] {
                    slopes[row as usize] += slope;
                }
            }
        }
    }
}
