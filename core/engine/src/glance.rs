//! How the low levels play: by the look of the board, and not always looking at all of it.

use std::cmp::Reverse;

use rand::{RngExt, seq::IndexedRandom};
use wuzi_rules::Point;

use crate::{
    Engine, Query,
    network::{Accumulator, RANK_PER_LOGIT},
    position::Cell,
};

/// A four is harder to miss than a three.
const FOUR_OVERSIGHT_SHARE: f64 = 0.4;

#[derive(Clone, Copy, Debug)]
pub struct Glance {
    /// How many of the most natural moves it picks among.
    pub choices: usize,
    /// The higher, the more evenly it picks.
    pub temperature: f32,
    /// How often it misses a three, the opponent's or its own.
    pub oversight: f64,
}

impl Engine {
    pub(crate) fn glance(&mut self, asked: &Query, glance: Glance) -> Option<Point> {
        let mut query = asked.clone();
        let real = query.position();
        if let Some(win) = real.quick_win()
            && (win.plies == 1 || !self.random.random_bool(glance.oversight))
        {
            return Some(win.first.point());
        }
        let oversight = match (real.faces_four(), real.faces_three()) {
            (true, _) => glance.oversight * FOUR_OVERSIGHT_SHARE,
            (false, true) => glance.oversight,
            (false, false) => 0.0,
        };
        // It overlooks as people do: it carries on as if the last stone had not been played.
        if let Some(last) = asked.last
            && self.random.random_bool(oversight)
        {
            query.board.set(last, None);
        }

        let seen = query.position();
        let mut ranked = Vec::new();
        let mut accumulator = Accumulator::new(self.network.clone(), &seen);
        accumulator.rank(&seen, query.first_moves(&seen), &mut ranked);
        ranked.retain(|&(_, cell)| real.empty().contains(cell) && real.allows(real.turn(), cell));
        ranked.sort_by_key(|(rank, _)| Reverse(*rank));
        ranked.truncate(glance.choices);
        let odds = |(rank, _): &(i32, Cell)| {
            libm::expf((rank - ranked[0].0) as f32 / RANK_PER_LOGIT / glance.temperature)
        };
        let chosen = ranked.choose_weighted(&mut self.random, odds).ok().map(|(_, cell)| *cell);
        chosen.or_else(|| asked.first_moves(&real).first()).map(Cell::point)
    }
}
