//! Depth-first proof-number search over threats and their defences.

use rustc_hash::FxHashMap;

use super::{
    Means,
    known::{Known, Plies, Route},
    options::{self, Care, FOURS_NODES, Options},
    walker::Walker,
    work::{self, Role, Work},
};
use crate::position::{Cell, CellSet};

/// Keeps a search within about 400 MB, however many nodes it is given.
const MAX_EDGES: usize = 20_000_000;
const MAX_POSITIONS: usize = 2_000_000;
/// How much dearer than the next best a move may become before it is left.
const PATIENCE: f32 = 1.5;
/// The place of a position that has not been reached yet. The root is nobody's child.
const UNREACHED: u32 = 0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Finding {
    Won(Plies),
    Failed,
    Unknown,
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

/// Whether the attacker wins `within` so many plies, when the side to move has that role.
pub fn decide(
    walker: &mut Walker,
    known: &mut Known,
    role: Role,
    means: Means,
    within: Plies,
) -> Finding {
    let mut search = |care| Graph::new(means, care).search(walker, known, role, within);
    search(Care::Quick).or_else(|| search(Care::Thorough)).unwrap_or(Finding::Unknown)
}

struct Graph {
    means: Means,
    care: Care,
    /// Whether some attack was given up without proof.
    has_gaps: bool,
    nodes: Vec<Node>,
    places: FxHashMap<u64, u32>,
    edge_count: usize,
}

impl Graph {
    fn new(means: Means, care: Care) -> Self {
        let (nodes, places) = (vec![Node::new()], FxHashMap::default());
        Self { means, care, has_gaps: false, nodes, places, edge_count: 0 }
    }

    /// Gives nothing if it fails for want of care.
    fn search(
        mut self,
        walker: &mut Walker,
        known: &mut Known,
        role: Role,
        within: Plies,
    ) -> Option<Finding> {
        // Even with no nodes left, what is already known gives an answer.
        while !self.nodes[0].work.is_settled() {
            self.visit(walker, known, 0, role, within, Work::UNBOUNDED);
            if walker.is_spent() || self.is_full() {
                break;
            }
        }
        match &self.nodes[0] {
            root if !root.work.is_settled() => Some(Finding::Unknown),
            root if root.is_won(role) => Some(Finding::Won(root.plies)),
            _ => (!self.has_gaps).then_some(Finding::Failed),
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
                succeed: bound.fail - node.work.fail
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
            Role::Attacker => options::of_attacker(walker, known, self.means, self.care, within),
            Role::Defender => options::of_defender(
                walker,
                known,
                self.means,
                self.care,
                within,
                FOURS_NODES * effort,
            ),
        };
        let node = &mut self.nodes[place];
        let (cells, has_more) = match options {
            Options::Won(plies) => return node.settle(role, Some(plies)),
            Options::Failed => return node.settle(role, None),
            Options::Unlikely => {
                self.has_gaps = true;
                return node.settle(role, None);
            }
            Options::Unclear => {
                node.work = Work::unsettled(4.0 * effort as f32, 16.0 * effort as f32);
                return node.stage = Stage::Unclear((tries + 1).min(20));
            }
            Options::Attacks { likely, has_more: true } if self.care == Care::Quick => {
                self.has_gaps = true;
                (likely, false)
            }
            Options::Attacks { likely, has_more } => (likely, has_more),
            Options::Defences { replies, otherwise } => {
                node.plies = otherwise;
                (replies, false)
            }
        };
        node.stage = Stage::Open { has_more };
        node.unreached = Work::after_any_move(walker);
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
        let moves = work::weighted(walker, known, role, cells).into_iter();
        let edges = moves.map(|(cell, weight)| Edge { cell, child: UNREACHED, weight });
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
                self.nodes[place].work = Work::unsettled(least, sum);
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
