//! The cheapest way to put everybody in pairs.

use mwmatching::Matching;

/// The most that a pair can cost. The solver's sums of up to 64 such weights must fit an `i32`.
pub const MAX_COST: u32 = (1 << 23) - 1;

/// Pairs that cover every vertex of a graph, each with its lower vertex first.
pub type Pairs = Vec<[usize; 2]>;

/// Who may be paired with whom, and at what cost.
#[derive(Clone)]
pub struct Graph {
    size: usize,
    costs: Vec<Option<u32>>,
}

impl Graph {
    /// `cost` is asked about each pair once, lower vertex first, and forbids it with `None`.
    pub fn new(size: usize, cost: impl Fn(usize, usize) -> Option<u32>) -> Self {
        let mut graph = Self { size, costs: vec![None; size * size] };
        for [low, high] in graph.pairs() {
            graph.costs[low * size + high] = cost(low, high).map(|cost| cost.min(MAX_COST));
        }
        graph
    }

    pub fn size(&self) -> usize {
        self.size
    }

    pub fn cost(&self, [one, other]: [usize; 2]) -> Option<u32> {
        self.costs[one.min(other) * self.size + one.max(other)]
    }

    pub fn total_cost(&self, pairs: &[[usize; 2]]) -> u32 {
        pairs.iter().filter_map(|&pair| self.cost(pair)).sum()
    }

    pub fn without(&self, pairs: &[[usize; 2]]) -> Self {
        let mut graph = self.clone();
        pairs.iter().for_each(|&[low, high]| graph.costs[low * self.size + high] = None);
        graph
    }

    /// The fewest partners that any vertex has.
    pub fn least_degree(&self) -> usize {
        let degree =
            |one| (0..self.size).filter(|&other| self.cost([one, other]).is_some()).count();
        (0..self.size).map(degree).min().unwrap_or(0)
    }

    /// The cheapest pairs that leave nobody out, if there are any.
    pub fn cheapest(&self) -> Option<Pairs> {
        let weighted = |[low, high]: [usize; 2]| {
            Some((low, high, (MAX_COST + 1 - self.cost([low, high])?) as i32))
        };
        let mates =
            Matching::new(self.pairs().filter_map(weighted).collect()).max_cardinality().solve();
        let mates = mates.into_iter().enumerate();
        let pairs: Pairs =
            mates.filter(|&(low, high)| low < high && high < self.size).map(Into::into).collect();
        (2 * pairs.len() == self.size).then_some(pairs)
    }

    fn pairs(&self) -> impl Iterator<Item = [usize; 2]> + use<> {
        let size = self.size;
        (0..size).flat_map(move |low| (low + 1..size).map(move |high| [low, high]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pairing::lots::lot;

    fn least_by_trying_all(graph: &Graph, left: &[usize]) -> Option<u32> {
        let Some((&first, rest)) = left.split_first() else { return Some(0) };
        let with = |&other: &usize| {
            let cost = graph.cost([first, other])?;
            let rest: Vec<usize> = rest.iter().copied().filter(|&vertex| vertex != other).collect();
            Some(cost + least_by_trying_all(graph, &rest)?)
        };
        rest.iter().filter_map(with).min()
    }

    #[test]
    fn the_solver_agrees_with_trying_every_way() {
        for seed in 0..3000 {
            let size = 2 + 2 * (seed as usize % 5);
            let range = [3, 100, u64::from(MAX_COST)][seed as usize % 3];
            let graph = Graph::new(size, |low, high| {
                let is_allowed = lot(seed, &[high, low]) % 7 >= seed % 7;
                is_allowed.then_some((lot(seed, &[low, high]) % range) as u32)
            });
            let found = graph.cheapest().map(|pairs| graph.total_cost(&pairs));
            let everybody: Vec<usize> = (0..size).collect();
            assert_eq!(found, least_by_trying_all(&graph, &everybody), "seed {seed}");
        }
    }

    #[test]
    fn a_long_chain_of_the_highest_costs_overflows_nothing() {
        let cost = |low: usize| if low.is_multiple_of(2) { MAX_COST } else { 0 };
        let chain = Graph::new(64, |low, high| (high == low + 1).then_some(cost(low)));
        assert_eq!(chain.cheapest().map(|pairs| pairs.len()), Some(32));
    }
}
