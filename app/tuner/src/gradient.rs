//! One position through the network and back.

use wuzi_engine::tuning::{Cell, PATTERNS, Patterns, SearchBoard, THREATS, WIDTH, role};

use crate::model::{TOTAL_SCALE, Vector, add, row};

/// How much guessing the move counts beside guessing the chance.
const POLICY_WEIGHT: f32 = 0.15;

#[derive(Clone, Copy, Default)]
pub struct Loss {
    /// Cross-entropy beyond that of a perfect guess.
    pub value: f32,
    pub policy: f32,
    pub moves: f32,
}

/// An empty cell. Pairs hold the side to move first.
struct Described {
    cell: Cell,
    patterns: [[usize; 4]; 2],
    features: [Vector; 2],
    /// The loss's slope in this cell's logit as a move.
    move_slope: f32,
}

fn dot(left: &Vector, right: &Vector) -> f32 {
    let mut sums = [0.0; 8];
    (0..WIDTH).for_each(|lane| sums[lane % 8] += left[lane] * right[lane]);
    sums.iter().sum()
}

fn describe(position: &SearchBoard, rows: &[Vector]) -> Vec<Described> {
    let (table, sides) = (Patterns::get(), [position.turn(), position.turn().other()]);
    let mut cells = Vec::with_capacity(position.size().area());
    for cell in position.empty() {
        let seen =
            [0, 1, 2, 3].map(|direction| table.of(position.lines().through(cell, direction)));
        let patterns = sides.map(|side| seen.map(|pair| usize::from(pair[side as usize])));
        let mut features = [[0.0; WIDTH]; 2];
        for (features, patterns) in features.iter_mut().zip(patterns) {
            let [a, b, c, d] = patterns.map(|pattern| &rows[pattern]);
            (0..WIDTH)
                .for_each(|lane| features[lane] = (a[lane] + b[lane] + c[lane] + d[lane]).max(0.0));
        }
        cells.push(Described { cell, patterns, features, move_slope: 0.0 });
    }
    cells
}

/// Adds the loss's slope in each of `rows` to `slopes`.
pub fn learn(
    position: &SearchBoard,
    chance: f32,
    best: Option<Cell>,
    rows: &[Vector],
    slopes: &mut [Vector],
) -> Loss {
    let mut cells = describe(position, rows);
    let head_start = PATTERNS + role(position) * row::COUNT;
    let policy_start = head_start + row::POLICIES + 3 * usize::from(position.faces_three());
    let mut loss = Loss::default();
    let (logit, total_slopes) =
        learn_value(&cells, chance, &rows[head_start..], &mut slopes[head_start..]);
    let guess = (1.0 / (1.0 + (-logit).exp())).clamp(1e-6, 1.0 - 1e-6);
    let surprise = |truth: f32, guess: f32| truth * (truth.max(1e-9) / guess).ln();
    loss.value = surprise(chance, guess) + surprise(1.0 - chance, 1.0 - guess);
    if let Some(best) = best.filter(|&best| position.candidates().contains(best)) {
        loss.moves = 1.0;
        loss.policy = learn_policy(
            position,
            &mut cells,
            best,
            &rows[policy_start..],
            &mut slopes[policy_start..],
        );
    }

    for cell in &cells {
        for side in 0..2 {
            let weights = &rows[policy_start + side];
            let slope: Vector = std::array::from_fn(|lane| {
                let slope = total_slopes[side][lane] + cell.move_slope * weights[lane];
                if cell.features[side][lane] > 0.0 { slope } else { 0.0 }
            });
            cell.patterns[side].iter().for_each(|&pattern| add(&mut slopes[pattern], &slope, 1.0));
        }
    }
    loss
}

/// Returns the logit, and the slope in each cell's features.
fn learn_value(
    cells: &[Described],
    chance: f32,
    head: &[Vector],
    slopes: &mut [Vector],
) -> (f32, [Vector; 2]) {
    let mut total = [[0.0; WIDTH]; 2];
    for cell in cells {
        (0..2).for_each(|side| add(&mut total[side], &cell.features[side], TOTAL_SCALE));
    }
    let mut hidden = head[row::HIDDEN_BIAS];
    for (weights, &input) in head[row::HIDDEN..].iter().zip(total.as_flattened()) {
        add(&mut hidden, weights, input);
    }
    let hidden = hidden.map(|unit| unit.max(0.0));
    let logit = dot(&hidden, &head[row::OUTPUT]) + head[row::OUTPUT_BIAS][0];

    let error = 1.0 / (1.0 + (-logit).exp()) - chance;
    slopes[row::OUTPUT_BIAS][0] += error;
    add(&mut slopes[row::OUTPUT], &hidden, error);
    let hidden_slope: Vector =
        std::array::from_fn(
            |unit| if hidden[unit] > 0.0 { error * head[row::OUTPUT][unit] } else { 0.0 },
        );
    add(&mut slopes[row::HIDDEN_BIAS], &hidden_slope, 1.0);
    let mut total_slopes = [[0.0; WIDTH]; 2];
    for (at, slope) in total_slopes.as_flattened_mut().iter_mut().enumerate() {
        add(&mut slopes[row::HIDDEN + at], &hidden_slope, total.as_flattened()[at]);
        *slope = dot(&head[row::HIDDEN + at], &hidden_slope) * TOTAL_SCALE;
    }
    (logit, total_slopes)
}

fn learn_policy(
    position: &SearchBoard,
    cells: &mut [Described],
    best: Cell,
    policy: &[Vector],
    slopes: &mut [Vector],
) -> f32 {
    let (candidates, us) = (position.candidates(), position.turn());
    let threats = |cell| {
        [position.threat(us, cell) as usize, THREATS + position.threat(us.other(), cell) as usize]
    };
    let mut moves: Vec<_> = cells
        .iter_mut()
        .filter(|cell| candidates.contains(cell.cell))
        .map(|cell| {
            let sides = (0..2).map(|side| {
                dot(&cell.features[side], &policy[side]) + policy[2][threats(cell.cell)[side]]
            });
            (sides.sum::<f32>(), cell)
        })
        .collect();
    let highest = moves.iter().map(|(logit, _)| *logit).fold(f32::MIN, f32::max);
    moves.iter_mut().for_each(|(odds, _)| *odds = (*odds - highest).exp());
    let all: f32 = moves.iter().map(|(odds, _)| odds).sum();
    let mut loss = 0.0;
    for (odds, cell) in moves {
        let is_best = cell.cell == best;
        if is_best {
            loss = -(odds / all).max(1e-9).ln();
        }
        cell.move_slope = POLICY_WEIGHT * (odds / all - f32::from(u8::from(is_best)));
        for side in 0..2 {
            add(&mut slopes[side], &cell.features[side], cell.move_slope);
            slopes[2][threats(cell.cell)[side]] += cell.move_slope;
        }
    }
    loss
}

#[cfg(test)]
mod tests {
    use rand::{SeedableRng, rngs::StdRng};
    use wuzi_rules::{Board, Colour, Point, Rule, Size};

    use super::*;
    use crate::model::{Model, recipes};

    #[test]
    fn the_slopes_foretell_how_the_loss_falls() {
        const STEP: f32 = 1e-4;
        let cell = |text: &str| Cell::from(text.parse::<Point>().unwrap());
        let mut position =
            SearchBoard::new(&Board::new(Size::default()), Rule::Freestyle, Colour::Black);
        ["h8", "i9", "h9", "g7"].into_iter().for_each(|point| position.play(cell(point)));
        let loss_and_slopes = |rows: &[Vector]| {
            let mut slopes = vec![[0.0; WIDTH]; rows.len()];
            let loss = learn(&position, 0.9, Some(cell("h10")), rows, &mut slopes);
            assert_eq!(loss.moves, 1.0);
            (loss.value + POLICY_WEIGHT * loss.policy, slopes)
        };
        let mut rows = Model::new(&mut StdRng::seed_from_u64(1)).compose(&recipes());
        let (before, slopes) = loss_and_slopes(&rows);
        rows.iter_mut().zip(&slopes).for_each(|(row, slope)| add(row, slope, -STEP));
        let foretold = STEP * slopes.iter().map(|slope| dot(slope, slope)).sum::<f32>();
        let fall = before - loss_and_slopes(&rows).0;
        assert!((fall / foretold - 1.0).abs() < 0.1, "it fell by {fall}, not {foretold}");
    }
}
