use std::{sync::Arc, time::Instant};

use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

use crate::{
    Analysis, Limits, Line, Query, Stop,
    network::Network,
    position::{SearchBoard, Threat},
    score::PROVEN,
    search::{Budget, Searcher, Transpositions, Tuning},
};

const MAX_THREADS: usize = 64;
/// Memory outside the table: the program with its patterns and network, and each thread's stacks.
const FIXED_BYTES: usize = 12 << 20;
const BYTES_PER_THREAD: usize = 3 << 20;
const TABLE_BYTES: std::ops::RangeInclusive<usize> = 256 << 10..=1 << 30;
/// The quick look for a win gets one part in this many of a search's limits, up to so many nodes.
const QUICK_LOOK_PARTS: u32 = 20;
const QUICK_LOOK_NODES: u64 = 200_000;

/// What an [`Engine`] may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Options {
    /// How many threads search at once.
    pub threads: usize,
    /// The most bytes to use. The engine needs 16 MB whatever this says.
    pub memory: usize,
    /// With one thread and a node limit, the same seed gives the same moves on every machine.
    pub seed: u64,
}

impl Default for Options {
    fn default() -> Self {
        Self { threads: 1, memory: 32 << 20, seed: 0 }
    }
}

/// A searcher that remembers positions from one question to the next.
pub struct Engine {
    table: Transpositions,
    threads: usize,
    pub(crate) network: Arc<Network>,
    pub(crate) tuning: Tuning,
    pub(crate) random: Xoshiro256PlusPlus,
}

impl Engine {
    /// With the built-in network.
    pub fn new(options: Options) -> Self {
        Self::with_network(options, Network::built_in())
    }

    pub(crate) fn with_network(options: Options, network: Arc<Network>) -> Self {
        let spare = options.memory.saturating_sub(FIXED_BYTES);
        let threads = options.threads.min(spare / BYTES_PER_THREAD).clamp(1, MAX_THREADS);
        let table_bytes = spare.saturating_sub(threads * BYTES_PER_THREAD);
        Self {
            table: Transpositions::new(table_bytes.clamp(*TABLE_BYTES.start(), *TABLE_BYTES.end())),
            threads,
            network,
            tuning: Tuning::default(),
            random: Xoshiro256PlusPlus::seed_from_u64(options.seed),
        }
    }

    /// Drops what earlier searches found.
    pub fn forget(&mut self) {
        self.table.clear();
    }

    pub(crate) fn searcher(&self, position: SearchBoard, budget: Budget) -> Searcher<'_> {
        Searcher::new(position, self.network.clone(), &self.table, self.tuning, budget)
    }

    /// A win by unbroken threes and fours for the side to move, played out to the five.
    pub fn forced_win(&self, query: &Query, limits: Limits, stop: &Stop) -> Option<Line> {
        let budget = Budget::new(limits, Instant::now(), stop.clone());
        Line::winning(&self.searcher(query.position(), budget).win_by_threats()?)
    }

    /// Searches until the limits, a proof or `stop`, and reports after each depth. However early
    /// it ends, the result has a legal move if there is one.
    pub fn analyse(
        &mut self,
        query: &Query,
        limits: Limits,
        stop: &Stop,
        mut report: impl FnMut(&Analysis),
    ) -> Analysis {
        let start = Instant::now();
        let position = query.position();
        let cells = query.first_moves(&position);
        let fives = cells & position.cells(query.turn, Threat::Five);
        if cells.is_empty() || !fives.is_empty() {
            let lines = fives.into_iter().filter_map(|cell| Line::winning(&[cell]));
            return Analysis { lines: lines.take(query.lines).collect(), depth: 1, nodes: 0 };
        }
        self.table.grow_older();
        let mut random = Xoshiro256PlusPlus::from_rng(&mut self.random);

        let mut share = limits.divided(QUICK_LOOK_PARTS);
        share.nodes = Some(share.nodes.unwrap_or(u64::MAX).min(QUICK_LOOK_NODES));
        let mut searcher = self.searcher(position, Budget::new(share, start, stop.clone()));
        if query.lines == 1
            && query.only.is_none()
            && let Some(line) = searcher.win_by_threats().as_deref().and_then(Line::winning)
        {
            return Analysis { lines: vec![line], depth: 1, nodes: searcher.budget.nodes };
        }
        let spent = searcher.budget.nodes;
        searcher.budget = Budget::new(limits, start, stop.clone());
        searcher.budget.nodes = spent;

        let mut moves =
            searcher.root_moves(cells, || random.random_range(-query.whim..=query.whim));
        let finished = Stop::default();
        std::thread::scope(|scope| {
            // Helpers search the same tree and share the table. The deepest search decides.
            let helpers: Vec<_> = (1..self.threads)
                .filter_map(|_| {
                    let budget = Budget::new(Limits::default(), start, finished.clone());
                    let mut helper = self.searcher(searcher.position.clone(), budget);
                    let mut moves = moves.clone();
                    let help = move || {
                        let depth = helper.deepen(&mut moves, query.lines, |_, _, _| {});
                        (depth, moves, helper.budget.nodes)
                    };
                    std::thread::Builder::new().spawn_scoped(scope, help).ok()
                })
                .collect();
            let mut depth = searcher.deepen(&mut moves, query.lines, |moves, depth, nodes| {
                report(&Analysis::new(moves, depth, nodes));
            });
            finished.raise();
            let mut nodes = searcher.budget.nodes;
            for (reached, found, helped) in helpers.into_iter().filter_map(|it| it.join().ok()) {
                nodes += helped;
                if reached > depth && moves[0].score.abs() < PROVEN {
                    (depth, moves) = (reached, found);
                }
            }
            moves.truncate(query.lines);
            Analysis::new(&moves, depth, nodes)
        })
    }
}
