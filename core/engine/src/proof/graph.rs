//! Depth-first proof-number search over threats and their defences.
//!
//! Each position has an estimate of the work left to prove the attack, and to disprove it. The
//! network only weights those estimates, so it decides what is tried first and never what is true.

use rustc_hash::FxHashMap;

use super::{
    Means,
    known::{Known, Plies, Route},
    options::{self, FOURS_NODES, Options},
    walker::Walker,
};
use crate::{
    network::RANK_PER_LOGIT,
    position::{Cell, CellSet},
    score::PER_LOGIT,
};

/// Keeps a search within about 400 MB, however many nodes it is given.
const MAX_EDGES: usize = 20_000_000;
const MAX_POSITIONS: usize = 2_000_000;
/// Keeps long sums and products finite, since infinity means settled.
const MAX_WORK: f32 = 1e30;
/// How far the network's logits sway the estimates.
const TRUST_IN_RANK: f32 = 0.5;
const TRUST_IN_SCORE: f32 = 0.3;
/// How much dearer than the next best a move may become before it is left.
const PATIENCE: f32 = 1.5;
/// The place of a position that has not been reached yet. The root is nobody's child.
const UNREACHED: u32 = 0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Attacker,
    Defender,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Finding {
    Won(Plies),
    Failed,
    Unknown,
}

/// The work left until the side to move is shown to get its way, and until it is shown not to.
#[derive(Clone, Copy)]
struct Work {
    succeed: f32,
    fail: f32,
}

impl Work {
    const SUCCEEDED: Self = Self { succeed: 0.0, fail: f32::INFINITY };
    const FAILED: Self = Self { succeed: f32::INFINITY, fail: 0.0 };

    fn is_settled(self) -> bool {
        self.succeed == 0.0 || self.fail == 0.0
    }
}

#[derive(Clone, Copy)]
struct Edge {
    cell: Cell,
    child: u32,
    /// From 1 for the likeliest move: how much dearer this one is taken to be.
    weight: f32,
}

#[derive(Clone, Copy)]
enum Stage {
    /// Looked at this many times with no clear result.
    Unclear(u8),
    Open {
        has_more: bool,
    },
}

struct Node {
    work: Work,
    stage: Stage,
    /// What a child counts for until it is reached.
    unreached: Work,
    edges: Vec<Edge>,
    /// Once won, how long the win takes. Before that, the least that it will.
    plies: Plies,
}

/// One question, which can be taken up again when more nodes are granted.
pub struct Graph {
    role: Role,
    means: Means,
    within: Plies,
    nodes: Vec<Node>,
    places: FxHashMap<u64, u32>,
    edge_count: usize,
}

impl Graph {
    /// Whether the attacker wins `within` so many plies, when the side to move has that role.
    pub fn new(role: Role, means: Means, within: Plies) -> Self {
        let nodes = vec![Node::new()];
        Self { role, means, within, nodes, places: FxHashMap::default(), edge_count: 0 }
    }

    /// Searches until the question is settled or the walker is spent.
    pub fn search(&mut self, walker: &mut Walker, known: &mut Known) -> Finding {
        let unbounded = Work { succeed: f32::INFINITY, fail: f32::INFINITY };
        // Even with no nodes left, what is already known gives an answer.
        while !self.nodes[0].work.is_settled() {
            self.visit(walker, known, 0, self.role, self.within, unbounded);
            if walker.is_spent() || self.is_full() {
                break;
            }
        }
        match &self.nodes[0] {
            root if !root.work.is_settled() => Finding::Unknown,
            root if root.is_won(self.role) => Finding::Won(root.plies),
            _ => Finding::Failed,
        }
    }

    fn is_full(&self) -> bool {
        self.edge_count > MAX_EDGES || self.nodes.len() > MAX_POSITIONS
    }

    /// Works below a position until one of its estimates reaches its bound.
    fn visit(
        &mut self,
        walker: &mut Walker,
        known: &mut Known,
        place: usize,
        role: Role,
        within: Plies,
        bound: Work,
    ) {
        // Rounding must not send a visit back with nothing done.
        let mut has_worked = false;
        if let Stage::Unclear(tries) = self.nodes[place].stage {
            self.open(walker, known, place, role, within, tries);
            has_worked = true;
        }
        while matches!(self.nodes[place].stage, Stage::Open { .. })
            && let Some((best, runner_up)) = self.update(walker, known, place, role)
        {
            let node = &self.nodes[place];
            let is_over = node.work.succeed >= bound.succeed || node.work.fail >= bound.fail;
            if is_over && has_worked || walker.is_spent() || self.is_full() {
                return;
            }
            let Edge { cell, weight, .. } = node.edges[best];
            let below = Work {
                fail: bound.succeed.min(runner_up * PATIENCE) / weight,
                succeed: (bound.fail - node.work.fail)
                    + self.work_after(node, node.edges[best]).succeed,
            };
            let child = self.reach(place, best, walker.position.hash_after(cell));
            if !self.nodes[child].work.is_settled() {
                walker.play(cell);
                self.visit(walker, known, child, role.other(), within - 1, below);
                walker.undo();
            }
            has_worked = true;
        }
    }

    /// The place of the position that an edge leads to, by whatever order of moves it is known.
    fn reach(&mut self, place: usize, edge: usize, hash: u64) -> usize {
        let edge = &mut self.nodes[place].edges[edge].child;
        if *edge != UNREACHED {
            return *edge as usize;
        }
        let next = self.places.len() as u32 + 1;
        let child = *self.places.entry(hash).or_insert(next);
        *edge = child;
        if child == next {
            self.nodes.push(Node::new());
        }
        child as usize
    }

    fn work_after(&self, node: &Node, edge: Edge) -> Work {
        if edge.child == UNREACHED { node.unreached } else { self.nodes[edge.child as usize].work }
    }

    fn open(
        &mut self,
        walker: &mut Walker,
        known: &mut Known,
        place: usize,
        role: Role,
        within: Plies,
        tries: u8,
    ) {
        let effort = 4_u64.pow(tries.into());
        let options = match role {
            Role::Attacker => options::of_attacker(walker, known, self.means, within),
            Role::Defender => {
                options::of_defender(walker, known, self.means, within, FOURS_NODES * effort)
            }
        };
        let node = &mut self.nodes[place];
        let (cells, has_more) = match options {
            Options::Won(plies) => return node.settle(role, Some(plies)),
            Options::Failed => return node.settle(role, None),
            Options::Unclear => {
                let work = effort as f32 * 4.0;
                node.work = Work { succeed: work, fail: work * 4.0 };
                return node.stage = Stage::Unclear((tries + 1).min(20));
            }
            Options::Attacks { likely, has_more } => (likely, has_more),
            Options::Defences { replies, otherwise } => {
                node.plies = otherwise;
                (replies, false)
            }
        };
        node.stage = Stage::Open { has_more };
        let lead = (walker.estimate() as f32 / PER_LOGIT).clamp(-8.0, 8.0);
        let odds = libm::expf(TRUST_IN_SCORE * lead);
        node.unreached = Work { succeed: odds, fail: odds.recip() };
        self.add_edges(walker, known, place, role, cells);
    }

    fn add_edges(
        &mut self,
        walker: &mut Walker,
        known: &Known,
        place: usize,
        role: Role,
        cells: CellSet,
    ) {
        let ranked = walker.ranked(cells);
        let (position, top) = (&walker.position, ranked.first().map_or(0, |&(rank, _)| rank));
        let last = position.stones().last().filter(|_| role == Role::Attacker);
        let answer = last.and_then(|(reply, _)| known.answers[reply.index()]);
        let edges = ranked.into_iter().map(|(rank, cell)| {
            let doubt = ((top - rank) as f32 / RANK_PER_LOGIT).min(20.0);
            let weight = if answer == Some(cell) { 1.0 } else { libm::expf(TRUST_IN_RANK * doubt) };
            Edge { cell, child: UNREACHED, weight }
        });
        self.edge_count += edges.len();
        self.nodes[place].edges.extend(edges);
    }

    /// Takes in the children's estimates. Unless that settles the position, gives the edge to
    /// follow and the work that the next best would need.
    fn update(
        &mut self,
        walker: &mut Walker,
        known: &mut Known,
        place: usize,
        role: Role,
    ) -> Option<(usize, f32)> {
        let node = &self.nodes[place];
        let (mut best, mut least, mut runner_up, mut sum) = (0, f32::INFINITY, f32::INFINITY, 0.0);
        for (index, &edge) in node.edges.iter().enumerate() {
            let after = self.work_after(node, edge);
            sum += after.succeed;
            let work = after.fail * edge.weight;
            if work < least {
                (best, runner_up, least) = (index, least, work);
            } else {
                runner_up = runner_up.min(work);
            }
        }
        let plies_after = |edge: &Edge| self.nodes[edge.child as usize].plies + 1;
        let position = &walker.position;
        let plies = match role {
            _ if least > 0.0 && least < f32::INFINITY => {
                let bounded = |work: f32| work.clamp(MAX_WORK.recip(), MAX_WORK / 1e10);
                self.nodes[place].work = Work { succeed: bounded(least), fail: bounded(sum) };
                return Some((best, runner_up));
            }
            Role::Attacker if least == 0.0 => {
                let edge = &node.edges[best];
                let route = Route { first: edge.cell, plies: plies_after(edge) };
                known.add_route(position, self.means, route);
                if let Some((reply, _)) =
                    position.stones().last().filter(|_| !position.faces_four())
                {
                    known.answers[reply.index()] = Some(route.first);
                }
                Some(route.plies)
            }
            Role::Attacker if matches!(node.stage, Stage::Open { has_more: true }) => {
                let rest = position.empty().without(node.edges.iter().map(|it| it.cell).collect());
                self.nodes[place].stage = Stage::Open { has_more: false };
                self.add_edges(walker, known, place, role, rest);
                return self.update(walker, known, place, role);
            }
            Role::Defender if least > 0.0 => {
                known.add_replies(
                    position,
                    self.means,
                    node.edges.iter().map(|it| it.cell).collect(),
                );
                Some(node.edges.iter().map(plies_after).fold(node.plies, Plies::max))
            }
            _ => None,
        };
        self.edge_count -= node.edges.len();
        self.nodes[place].settle(role, plies);
        None
    }
}

impl Role {
    fn other(self) -> Self {
        if self == Self::Attacker { Self::Defender } else { Self::Attacker }
    }
}

impl Node {
    fn new() -> Self {
        let work = Work { succeed: 1.0, fail: 1.0 };
        Self { work, stage: Stage::Unclear(0), unreached: work, edges: Vec::new(), plies: 0 }
    }

    /// The attacker wins in so many plies, or does not.
    fn settle(&mut self, role: Role, plies: Option<Plies>) {
        let succeeds = plies.is_some() == (role == Role::Attacker);
        self.work = if succeeds { Work::SUCCEEDED } else { Work::FAILED };
        (self.plies, self.edges) = (plies.unwrap_or(0), Vec::new());
    }

    fn is_won(&self, role: Role) -> bool {
        (self.work.succeed == 0.0) == (role == Role::Attacker)
    }
}
