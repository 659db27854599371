//! The network's rows for one step of a fit, and the loss's slope in each.

use wuzi_engine::tuning::{
    Cell, Patterns,
    lines::{self, Lines},
};
use wuzi_rules::Colour;

use super::{
    model::{LAYOUT, Model},
    sample::Sample,
    vector::Vector,
};

/// An empty cell, and the rows of its four patterns: from the side to move, then from the other.
pub struct Seen {
    pub cell: Cell,
    pub rows: [[u32; 4]; 2],
}

/// A batch meets only a small part of the rows, so they are worked out as they are needed.
#[derive(Clone)]
pub struct Batch {
    pub rows: Vec<Vector>,
    pub slopes: Vec<Vector>,
    is_fresh: Vec<bool>,
}

impl Default for Batch {
    fn default() -> Self {
        let zeros = vec![Vector::ZERO; LAYOUT.recipes.len()];
        Self { is_fresh: vec![false; zeros.len()], rows: zeros.clone(), slopes: zeros }
    }
}

impl Batch {
    #[inline(always)]
    pub fn need(&mut self, model: &Model, row: usize) {
        if !self.is_fresh[row] {
            (self.rows[row], self.is_fresh[row]) = (model.row(row), true);
        }
    }

    /// The sample's empty cells, with their rows made ready.
    pub fn look_at(&mut self, model: &Model, sample: &Sample) -> Vec<Seen> {
        let (rule, size, turn) = (sample.game.rule, sample.game.size, sample.turn());
        let (patterns, by_pattern) = (Patterns::under(rule), &LAYOUT.by_pattern[rule as usize]);
        let mut lines = Lines::new(size);
        let colours = [Colour::Black, Colour::White].into_iter().cycle();
        for (&point, colour) in sample.stones.iter().zip(colours) {
            lines.toggle(point.into(), lines::stone(colour));
        }
        let mut cells = Vec::with_capacity(size.area());
        for cell in sample.empty {
            let mut rows = [[0; 4]; 2];
            for direction in 0..4 {
                let pair = by_pattern[patterns.of(lines.through(cell, direction)).index()];
                rows[0][direction] = pair[turn as usize];
                rows[1][direction] = pair[turn.other() as usize];
            }
            cells.push(Seen { cell, rows });
        }
        for seen in &cells {
            seen.rows.as_flattened().iter().for_each(|&row| self.need(model, row as usize));
        }
        cells
    }

    /// Adds the slope in each of the model's parameters to `slopes`, and starts anew.
    pub fn drain(&mut self, slopes: &mut [Vector]) {
        for (row, is_fresh) in self.is_fresh.iter_mut().enumerate().filter(|(_, fresh)| **fresh) {
            let slope = std::mem::replace(&mut self.slopes[row], Vector::ZERO);
            LAYOUT.recipes[row].iter().for_each(|&at| slopes[at as usize] += slope);
            *is_fresh = false;
        }
    }
}
