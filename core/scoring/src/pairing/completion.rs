//! Whether a small Swiss can still have all its rounds. Six players can pair three rounds so that no
//! fourth exists, though five are possible.

use super::lots::lot;
use super::matching::{Graph, Pairs};

/// A search that went wrong early is best begun again in another order. Steps bound it, and not
/// time, so that every machine gives up at the same point.
const ATTEMPTS: u64 = 12;
const STEPS_PER_ATTEMPT: u32 = 4000;

/// Whether so many rounds are sure to exist, or were found.
pub fn allows(graph: &Graph, rounds: usize) -> bool {
    // By Dirac's theorem a round exists while everybody may still meet half of the field.
    let is_sure = graph.least_degree() + 1 >= graph.size() / 2 + rounds;
    rounds == 0 || is_sure || find(graph, rounds).is_some()
}

/// So many rounds that share no pair, if a short search finds them.
pub fn find(graph: &Graph, rounds: usize) -> Option<Vec<Pairs>> {
    let size = graph.size();
    if !(2..=64).contains(&size) || graph.least_degree() < rounds {
        return None;
    }
    let partners_of = |one| {
        let allowed = (0..size).filter(|&other| graph.cost([one, other]).is_some());
        allowed.fold(0, |set, other| set | 1 << other)
    };
    let mut search = Search {
        everybody: u64::MAX >> (64 - size),
        partners: (0..size).map(partners_of).collect(),
        wanted: rounds * size / 2,
        chosen: Vec::new(),
        attempt: 0,
        steps_left: 0,
    };
    for attempt in 0..ATTEMPTS {
        (search.attempt, search.steps_left) = (attempt, STEPS_PER_ATTEMPT);
        if search.extend(0) {
            return Some(search.chosen.chunks(size / 2).map(<[_]>::to_vec).collect());
        }
        if search.steps_left > 0 {
            // It tried every way.
            break;
        }
    }
    None
}

/// Sets of vertices are bits.
struct Search {
    everybody: u64,
    partners: Vec<u64>,
    wanted: usize,
    chosen: Pairs,
    attempt: u64,
    steps_left: u32,
}

impl Search {
    /// Pairs the rest of this round and all later ones, or changes nothing.
    fn extend(&mut self, unpaired: u64) -> bool {
        if self.chosen.len() == self.wanted {
            return true;
        }
        let unpaired = if unpaired == 0 { self.everybody } else { unpaired };
        let choices_of = |vertex: usize| self.partners[vertex] & unpaired;
        let Some(one) = members(unpaired).min_by_key(|&vertex| choices_of(vertex).count_ones())
        else {
            return false;
        };
        let choices = choices_of(one);
        let start = lot(self.attempt, &[self.chosen.len()]) as usize % self.partners.len();
        for other in members(choices.rotate_right(start as u32)).map(|bit| (bit + start) % 64) {
            if self.steps_left == 0 {
                return false;
            }
            self.steps_left -= 1;
            self.toggle(one, other);
            self.chosen.push([one.min(other), one.max(other)]);
            if self.extend(unpaired & !(1 << one | 1 << other)) {
                return true;
            }
            self.chosen.pop();
            self.toggle(one, other);
        }
        false
    }

    fn toggle(&mut self, one: usize, other: usize) {
        self.partners[one] ^= 1 << other;
        self.partners[other] ^= 1 << one;
    }
}

fn members(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(lowest)
    })
}
