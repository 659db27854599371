//! What a stone of either colour would make on each empty cell.

use wuzi_rules::{Colour, Rule, Size};

use super::{
    CELLS, Cell, Threat,
    lines::{Lines, MAX_REACH},
    pattern::{Pattern, Patterns},
    threat::{Star, Threats},
    threat_map::{ThreatKinds, ThreatMap},
};

/// A stone changes up to ten cells on each of four lines.
pub const MAX_CHANGES: usize = 8 * MAX_REACH as usize;

/// What a stone did to one empty cell.
#[derive(Clone, Copy)]
#[repr(align(16))]
pub struct Change {
    pub cell: Cell,
    direction: u8,
    pub before: Pattern,
    pub after: Pattern,
    star: Star,
}

/// All that one stone did.
#[derive(Clone)]
pub struct Changes {
    /// A power of two of them, so that masking an index stands in for a bounds check.
    all: [Change; MAX_CHANGES.next_power_of_two()],
    /// A bit for each of those that did change something.
    real: u64,
    covered: Star,
    kinds: [ThreatKinds; 2],
}

impl Default for Changes {
    fn default() -> Self {
        let (cell, before, after, star, kinds) = Default::default();
        Self {
            all: [Change { cell, direction: 0, before, after, star }; _],
            real: 0,
            covered: star,
            kinds,
        }
    }
}

impl Changes {
    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = &Change> {
        let mut real = self.real;
        std::iter::from_fn(move || {
            let change = self.all.get(real.trailing_zeros() as usize)?;
            real &= real - 1;
            Some(change)
        })
    }
}

#[derive(Clone)]
pub struct Prospects {
    pub patterns: &'static Patterns,
    pub threats: Threats,
    /// Those of a cell with a stone are as they were before it.
    seen: [[Pattern; 4]; CELLS],
    stars: [Star; CELLS],
    maps: [ThreatMap; 2],
    kinds: [ThreatKinds; 2],
}

impl Prospects {
    /// Of an empty board, where no stone makes any shape.
    pub fn new(rule: Rule, size: Size) -> Self {
        let (patterns, lines) = (Patterns::under(rule), Lines::new(size));
        let mut seen = [[Pattern::default(); 4]; CELLS];
        for cell in size.points().map(Cell::from) {
            seen[cell.index()] = [0, 1, 2, 3].map(|way| patterns.of(lines.through(cell, way)));
        }
        let (stars, maps) = ([Star::default(); CELLS], [ThreatMap::EMPTY; 2]);
        Self {
            patterns,
            threats: Threats::under(rule),
            seen,
            stars,
            maps,
            kinds: Default::default(),
        }
    }

    #[inline(always)]
    pub fn star(&self, cell: Cell) -> Star {
        self.stars[cell.index()]
    }

    #[inline(always)]
    pub fn map(&self, colour: Colour) -> &ThreatMap {
        &self.maps[colour as usize]
    }

    #[inline(always)]
    pub fn kinds(&self, colour: Colour) -> ThreatKinds {
        self.kinds[colour as usize]
    }

    /// Takes note of a stone on that cell, which `lines` already have.
    #[inline(always)]
    pub fn cover(&mut self, cell: Cell, lines: &Lines, changes: &mut Changes) {
        (changes.covered, changes.kinds) = (self.star(cell), self.kinds);
        self.stars[cell.index()] = Star::default();
        self.maps.iter_mut().for_each(|map| map.set(cell, Threat::None));
        // A constant reach saves a sixth of the loop.
        match self.patterns.reach {
            MAX_REACH => self.look_again(cell, lines, MAX_REACH, changes),
            _ => self.look_again(cell, lines, MAX_REACH - 1, changes),
        }
        self.kinds = [self.maps[0].kinds(), self.maps[1].kinds()];
    }

    #[inline(always)]
    fn look_again(&mut self, stone: Cell, lines: &Lines, reach: u32, changes: &mut Changes) {
        let (patterns, threats, mut real) = (self.patterns, self.threats, 0);
        for (at, (cell, direction, line)) in lines.around(stone, reach).enumerate() {
            let (star, after) = (self.star(cell), patterns.of_halves(line.halves(reach)));
            let before = std::mem::replace(&mut self.seen[cell.index()][direction], after);
            self.set_star(cell, star.with(direction, patterns.shapes(after)), threats);
            // Always written and only sometimes kept: a branch here is often mispredicted.
            let at = at % changes.all.len();
            changes.all[at] = Change { cell, direction: direction as u8, before, after, star };
            real |= u64::from(after != before) << at;
        }
        changes.real = real;
    }

    #[inline(always)]
    pub fn uncover(&mut self, cell: Cell, changes: &Changes) {
        let threats = self.threats;
        self.kinds = changes.kinds;
        self.set_star(cell, changes.covered, threats);
        for change in changes.iter() {
            self.seen[change.cell.index()][usize::from(change.direction) % 4] = change.before;
            self.set_star(change.cell, change.star, threats);
        }
    }

    /// `threats` are this one's own, held apart so that a loop need not fetch them again.
    #[inline(always)]
    fn set_star(&mut self, cell: Cell, star: Star, threats: Threats) {
        self.stars[cell.index()] = star;
        self.maps[0].set(cell, threats.of(star, Colour::Black));
        self.maps[1].set(cell, threats.of(star, Colour::White));
    }
}
