//! Depth-first proof-number search over threats and their defences.

use rustc_hash::FxHashMap;

use super::{
    Means,
    known::{Known, Plies, Route},
    options::{self, Look, Options},
    walker::Walker,
    work::{self, Cost, Role, Work},
};
use crate::position::{Cell, CellSet};

/// Keeps a search within about 400 MB, however many nodes it is given.
const MAX_EDGES: usize = 15_000_000;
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
    cost: Cost,
}

#[derive(Clone, Copy)]
enum Stage {
    /// It has no edges yet, and this look is due.
    Unclear(Look),
    /// With the look that may find more edges, once all of these have failed.
    Open(Option<Look>),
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
    let (nodes, places) = (vec![Node::new()], FxHashMap::default());
    let mut graph = Graph { means, nodes, places, edge_count: 0 };
    // Even with no nodes left, what is already known gives an answer.
    while !graph.nodes[0].work.is_settled() {
        graph.visit(walker, known, 0, role, within, Work::UNBOUNDED);
        if walker.is_spent() || graph.is_full() {
            break;
        }
    }
    match &graph.nodes[0] {
        root if !root.work.is_settled() => Finding::Unknown,
        root if root.is_won(role) => Finding::Won(root.plies),
        _ => Finding::Failed,
    }
}

struct Graph {
    means: Means,
    nodes: Vec<Node>,
    places: FxHashMap<u64, u32>,
    edge_count: usize,
}

impl Graph {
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
        if let Stage::Unclear(look) = self.nodes[place].stage {
            self.open(walker, known, place, role, within, look);
            has_worked = true;
        }
        while matches!(self.nodes[place].stage, Stage::Open(_))
            && let Some((best, runner_up)) = self.update(walker, known, place, role, within)
        {
            let node = &self.nodes[place];
            let is_over = node.work.succeed >= bound.succeed || node.work.fail >= bound.fail;
            if is_over && has_worked || walker.is_spent() || self.is_full() {
                return;
            }
            let Edge { cell, cost, .. } = node.edges[best];
            let below = Work {
                fail: bound.succeed.min(runner_up * PATIENCE) / cost.weight,
                succeed: (bound.fail - node.work.fail) / cost.share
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
        look: Look,
    ) {
        let options = match role {
            Role::Attacker => options::of_attacker(walker, known, self.means, look, within),
            Role::Defender => options::of_defender(walker, known, self.means, look, within),
        };
        let (node, effort) = (&mut self.nodes[place], look.effort() as f32);
        let (cells, has_more) = match options {
            Options::Won(plies) => return self.settle(place, role, Some(plies)),
            Options::Failed => return self.settle(place, role, None),
            Options::Unlikely => return node.put_off(Work::UNTHREATENED, look),
            Options::Unclear => {
                return node.put_off(Work::unsettled(4.0 * effort, 16.0 * effort), look);
            }
            Options::Attacks { likely, has_more } => (likely, has_more),
            Options::Defences { replies, otherwise } => {
                node.plies = otherwise;
                (replies, false)
            }
        };
        node.stage = Stage::Open(has_more.then(|| look.next()));
        node.unreached = Work::after_any_move(walker);
        let tried: CellSet = node.edges.iter().map(|edge| edge.cell).collect();
        let moves = work::costs(walker, known, role, cells.without(tried));
        self.edge_count += moves.len();
        node.edges.extend(moves.into_iter().map(|(cell, cost)| Edge {
            cell,
            child: UNREACHED,
            cost,
        }));
    }

    /// The attacker wins in so many plies, or does not.
    fn settle(&mut self, place: usize, role: Role, plies: Option<Plies>) {
        let node = &mut self.nodes[place];
        let succeeds = plies.is_some() == (role == Role::Attacker);
        node.work = if succeeds { Work::SUCCEEDED } else { Work::FAILED };
        node.plies = plies.unwrap_or(0);
        self.edge_count -= std::mem::take(&mut node.edges).len();
    }

    /// Takes in the children's estimates. Unless that settles the position, gives the edge to
    /// follow and the work that the next best would need.
    fn update(
        &mut self,
        walker: &mut Walker,
        known: &mut Known,
        place: usize,
        role: Role,
        within: Plies,
    ) -> Option<(usize, f32)> {
        let node = &self.nodes[place];
        if node.work.is_settled() {
            return None;
        }
        let (mut best, mut least, mut runner_up, mut sum) = (0, f32::INFINITY, f32::INFINITY, 0.0);
        for (index, &edge) in node.edges.iter().enumerate() {
            let after = self.work_after(node, edge);
            sum += after.succeed * edge.cost.share;
            let work = after.fail * edge.cost.weight;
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
            Role::Attacker if let Stage::Open(Some(look)) = node.stage => {
                self.open(walker, known, place, role, within, look);
                return self.update(walker, known, place, role, within);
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
        self.settle(place, role, plies);
        None
    }
}

impl Node {
    fn new() -> Self {
        let work = Work { succeed: 1.0, fail: 1.0 };
        Self {
            work,
            stage: Stage::Unclear(Look::default()),
            unreached: work,
            edges: Vec::new(),
            plies: 0,
        }
    }

    fn put_off(&mut self, work: Work, look: Look) {
        (self.work, self.stage) = (work, Stage::Unclear(look.next()));
    }

    fn is_won(&self, role: Role) -> bool {
        (self.work.succeed == 0.0) == (role == Role::Attacker)
    }
}
