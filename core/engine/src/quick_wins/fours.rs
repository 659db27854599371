//! Victory by continuous fours (VCF).

use std::sync::LazyLock;

use wuzi_rules::{DIRECTIONS, Point, Size};

use crate::{
    position::{Cell, CellSet, Threat, Win},
    search::Searcher,
};

const REFUTED_SLOTS: usize = 1 << 12;

/// For each cell, those that can share a five with it.
static IN_LINE: LazyLock<Vec<CellSet>> = LazyLock::new(|| {
    let star = |centre: Point| {
        let line = |direction| (-4..=4).filter_map(move |steps| centre.step(direction, steps));
        let points = DIRECTIONS.into_iter().flat_map(line);
        points.filter(|&point| Size::MAX.contains(point)).map(Cell::from).collect()
    };
    Size::MAX.points().map(star).collect()
});

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// Only fours that build on the one before: quick enough for every leaf of the search.
    Connected,
    All,
}

/// Recent positions with no such win. Fours can be played in many orders.
pub struct Refuted(Vec<u64>);

impl Default for Refuted {
    fn default() -> Self {
        Self(vec![0; REFUTED_SLOTS])
    }
}

impl Searcher<'_> {
    #[inline(always)]
    pub fn win_by_fours(&mut self, reach: Reach) -> Option<Win> {
        self.attack_with_fours(reach, None)
    }

    fn attack_with_fours(&mut self, reach: Reach, last: Option<Cell>) -> Option<Win> {
        let (position, us) = (&self.position, self.position.turn());
        if let Some(win) = position.quick_win() {
            return Some(win);
        }
        // Under Renju, a plain four wins for White if Black may not block it.
        let any_four = reach == Reach::All || position.has_fouls(us.other());
        let least =
            if any_four || position.faces_four() { Threat::Four } else { Threat::FourAndMore };
        if !position.has_any_from(us, least) || self.budget.is_spent() {
            return None;
        }
        let mut fours = position.cells_from(us, least);
        if position.faces_four() {
            fours = fours & position.blocks();
        } else if let Some(last) = last.filter(|_| reach == Reach::Connected) {
            fours = fours & (IN_LINE[last.index()] | position.cells(us, Threat::FourThree));
        }
        let key = position.hash() ^ reach as u64;
        if fours.is_empty() || self.refuted.0[key as usize % REFUTED_SLOTS] == key {
            return None;
        }
        let strongest = fours & position.cells(us, Threat::FourThree);
        let rest = fours.into_iter().filter(|&cell| !strongest.contains(cell));
        for first in strongest.into_iter().chain(rest) {
            if self.position.allows(us, first)
                && let Some(plies) = self.follow_four(reach, first)
            {
                return Some(Win { first, plies });
            }
        }
        self.refuted.0[key as usize % REFUTED_SLOTS] = key;
        None
    }

    /// The plies to five if this four wins against every block.
    fn follow_four(&mut self, reach: Reach, four: Cell) -> Option<u8> {
        self.play(four);
        let plies = self.position.blocks().into_iter().try_fold(3, |longest: u8, block| {
            self.play(block);
            let win = self.attack_with_fours(reach, Some(four));
            self.undo();
            Some(longest.max(win?.plies.saturating_add(2)))
        });
        self.undo();
        plies
    }
}
