use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

/// A node takes under a microsecond, so this keeps a deadline to well within a millisecond.
const NODES_BETWEEN_CHECKS: u64 = 256;

/// When a search ends: at whichever limit comes first, on a proof, or when it is stopped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Limits {
    /// Positions that the first thread may visit.
    pub nodes: Option<u64>,
    /// How long it may run.
    pub time: Option<Duration>,
}

impl Limits {
    /// A limit that gives the same result on every machine.
    pub const fn nodes(nodes: u64) -> Self {
        Self { nodes: Some(nodes), time: None }
    }

    /// A limit by the clock alone.
    pub const fn time(time: Duration) -> Self {
        Self { nodes: None, time: Some(time) }
    }

    pub(crate) fn times(self, factor: u32) -> Self {
        Self {
            nodes: self.nodes.map(|nodes| nodes.saturating_mul(factor.into())),
            time: self.time.map(|time| time.saturating_mul(factor)),
        }
    }

    pub(crate) fn divided(self, parts: u32) -> Self {
        Self {
            nodes: self.nodes.map(|nodes| nodes / u64::from(parts)),
            time: self.time.map(|time| time / parts),
        }
    }
}

/// Ends a search from another thread. Clones share one signal.
#[derive(Clone, Debug, Default)]
pub struct Stop(Arc<AtomicBool>);

impl Stop {
    /// Ends every search that was given this signal. It cannot be lowered again.
    pub fn raise(&self) {
        self.0.store(true, Relaxed);
    }

    /// Whether any clone has been raised.
    pub fn is_raised(&self) -> bool {
        self.0.load(Relaxed)
    }
}

/// One thread's count of nodes against its limits.
pub struct Budget {
    pub nodes: u64,
    max_nodes: u64,
    deadline: Option<Instant>,
    stop: Stop,
    next_check: u64,
    is_spent: bool,
}

impl Budget {
    pub fn new(limits: Limits, start: Instant, stop: Stop) -> Self {
        Self {
            nodes: 0,
            max_nodes: limits.nodes.unwrap_or(u64::MAX),
            deadline: limits.time.and_then(|time| start.checked_add(time)),
            stop,
            next_check: 0,
            is_spent: false,
        }
    }

    #[inline(always)]
    pub fn count(&mut self) {
        self.nodes += 1;
        if self.nodes >= self.next_check {
            self.check();
        }
    }

    #[cold]
    fn check(&mut self) {
        self.next_check = self.max_nodes.min(self.nodes + NODES_BETWEEN_CHECKS);
        self.is_spent = self.nodes >= self.max_nodes
            || self.stop.is_raised()
            || self.deadline.is_some_and(|deadline| Instant::now() >= deadline);
    }

    pub fn is_spent(&self) -> bool {
        self.is_spent
    }
}
