//! What has been proved, by position. A win can be read back from here with no search.

use rustc_hash::FxHashMap;

use super::Means;
use crate::position::{CELLS, Cell, SearchBoard, Threat};

/// Moves of both sides, up to and including the five.
pub type Plies = u16;
/// More than any board has room for.
pub const ANY_LENGTH: Plies = 1000;

const MIN_REFUTED_SLOTS: u64 = 1 << 12;
const MAX_REFUTED_SLOTS: u64 = 1 << 22;
/// The low bits of a refuted slot hold plies, and the others the position's hash.
const PLIES_MASK: u64 = 0x3ff;
/// Past this many positions, proofs are dropped before the next question.
const MAX_KEPT: usize = 300_000;

/// The first move of a win, and the most that the defence can make it last.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Route {
    pub first: Cell,
    pub plies: Plies,
}

pub struct Known {
    /// For each of the means, the positions that the side to move wins.
    routes: [FxHashMap<u64, Route>; 3],
    /// For each of the means, lost positions with the replies that had to be answered.
    replies: [FxHashMap<u64, Box<[Cell]>>; 3],
    /// Recent positions with no win by fours in so many plies.
    refuted: Vec<u64>,
    /// The move that last won against a reply on each cell. It is only ever tried first.
    pub answers: Vec<Option<Cell>>,
    /// How many searches for fours have asked for keys of their own.
    pub searches: u64,
}

impl Default for Known {
    fn default() -> Self {
        Self {
            routes: Default::default(),
            replies: Default::default(),
            refuted: vec![0; MIN_REFUTED_SLOTS as usize],
            answers: vec![None; CELLS],
            searches: 0,
        }
    }
}

impl Known {
    /// Makes room for a search of that many nodes.
    pub fn prepare(&mut self, nodes: u64) {
        if self.routes.iter().map(FxHashMap::len).sum::<usize>() > MAX_KEPT {
            *self = Self::default();
        }
        let slots = (nodes / 2).clamp(MIN_REFUTED_SLOTS, MAX_REFUTED_SLOTS).next_power_of_two();
        if self.refuted.len() < slots as usize {
            self.refuted = vec![0; slots as usize];
        }
    }

    /// The shortest known win for the side to move, by those means or lesser ones.
    pub fn route(&self, position: &SearchBoard, means: Means) -> Option<Route> {
        if position.has(position.turn(), Threat::Five) {
            let first = position.cells(position.turn(), Threat::Five).first()?;
            return Some(Route { first, plies: 1 });
        }
        let routes = self.routes[..=means as usize].iter();
        routes.filter_map(|routes| routes.get(&position.hash())).copied().min_by_key(|it| it.plies)
    }

    pub fn add_route(&mut self, position: &SearchBoard, means: Means, route: Route) {
        let known = self.routes[means as usize].entry(position.hash()).or_insert(route);
        if route.plies < known.plies {
            *known = route;
        }
    }

    /// The replies of the side to move that a proof had to answer.
    pub fn replies(&self, position: &SearchBoard, means: Means) -> impl Iterator<Item = Cell> {
        let (hash, lists) = (position.hash(), self.replies[..=means as usize].iter());
        lists.filter_map(move |lists| lists.get(&hash)).flatten().copied()
    }

    pub fn add_replies(&mut self, position: &SearchBoard, means: Means, replies: Box<[Cell]>) {
        self.replies[means as usize].insert(position.hash(), replies);
    }

    /// The plies within which that key is known to have no win by fours.
    #[inline(always)]
    pub fn refuted_within(&self, key: u64) -> Plies {
        let slot = self.refuted[self.slot(key)];
        if (slot ^ key) & !PLIES_MASK == 0 { (slot & PLIES_MASK) as Plies } else { 0 }
    }

    #[inline(always)]
    pub fn refute(&mut self, key: u64, within: Plies) {
        let slot = self.slot(key);
        self.refuted[slot] = key & !PLIES_MASK | u64::from(within);
    }

    #[inline(always)]
    fn slot(&self, key: u64) -> usize {
        key as usize & (self.refuted.len() - 1)
    }
}
