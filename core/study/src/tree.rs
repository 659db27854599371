//! Where each node goes when a game tree is drawn: time runs to the right, and variations hang below.

use std::collections::{HashSet, VecDeque};

use wuzi_records::{NodeId, Record};
use wuzi_rules::{Colour, Move, Point};

use crate::moves::follow;

/// Of a larger tree, only the part around the player is drawn.
const MAX_NODES: usize = 240;
/// How much of the line on screen is always drawn, on either side of the player.
const LINE_REACH: usize = 60;
const MAX_SIBLINGS: usize = 26;
/// Columns that are kept free after a proposal, for the words beside it.
const CAPTION_COLUMNS: usize = 3;

type Step = (Colour, Move);

/// A line to be drawn with the record, from where it leaves it.
#[derive(Clone, Debug, PartialEq)]
pub struct Proposal {
    /// The node that it follows.
    pub from: NodeId,
    /// Its stones.
    pub line: Vec<Point>,
}

impl Proposal {
    /// What is left of it after the moves that the record has.
    fn beyond(&self, record: &Record) -> Option<Self> {
        let moves: Vec<Move> = self.line.iter().copied().map(Move::Place).collect();
        let (from, new) = follow(record, self.from, &moves);
        let line = self.line[moves.len() - new.len()..].to_vec();
        (!line.is_empty()).then_some(Self { from, line })
    }
}

/// One drawn node.
#[derive(Clone, Debug, PartialEq)]
pub struct Knot {
    /// Nothing for a move of the proposal.
    pub node: Option<NodeId>,
    /// Nothing for the start, or where stones are only set up.
    pub step: Option<(Colour, Move)>,
    /// How many moves have been made, with its own.
    pub number: usize,
    /// From the left.
    pub column: usize,
    /// From the top.
    pub lane: usize,
    /// The lane of the knot before it, which is one column to the left.
    pub parent_lane: Option<usize>,
    /// Whether it has children that are not drawn.
    pub has_more: bool,
}

/// The knots of a record's tree, each line in order. `line` is the line on screen, with `here` on it.
pub fn drawn_tree(
    record: &Record,
    line: &[NodeId],
    here: NodeId,
    proposal: Option<&Proposal>,
) -> Vec<Knot> {
    let place = line.iter().position(|&node| node == here).unwrap_or_default();
    let first = place.saturating_sub(LINE_REACH);
    let Some(spine) =
        line.get(first..line.len().min(place + LINE_REACH)).filter(|it| !it.is_empty())
    else {
        return Vec::new();
    };
    let drawn = nearest(record, spine, here);
    let number = line[..first].iter().filter(|&&node| record.step(node).is_some()).count();
    let start = Branch { start: Start::Node(spine[0]), column: 0, number, parent_lane: None };
    let proposal = proposal.and_then(|it| it.beyond(record));
    let proposal = proposal.as_ref();
    let mut layout = Layout { record, drawn, proposal, knots: Vec::new(), free: Vec::new() };
    // Later forks are laid out first, so that no line crosses another.
    let mut pending = vec![start];
    while let Some(branch) = pending.pop() {
        pending.extend(layout.place(branch));
    }
    layout.knots
}

/// The spine, and as many other nodes as there is room for, by their distance from `here`.
fn nearest(record: &Record, spine: &[NodeId], here: NodeId) -> HashSet<NodeId> {
    let mut drawn: HashSet<NodeId> = spine.iter().copied().collect();
    let (mut seen, mut queue) = (HashSet::from([here]), VecDeque::from([here]));
    while let Some(node) = queue.pop_front().filter(|_| drawn.len() < MAX_NODES) {
        drawn.insert(node);
        let parent = record.parent(node).filter(|_| node != spine[0]);
        let onward = record.children(node).take(MAX_SIBLINGS).chain(parent);
        queue.extend(onward.filter(|&next| seen.insert(next)));
    }
    drawn
}

#[derive(Clone, Copy)]
enum Start<'a> {
    Node(NodeId),
    Proposal(&'a Proposal),
}

/// A line that takes one lane.
#[derive(Clone, Copy)]
struct Branch<'a> {
    start: Start<'a>,
    column: usize,
    /// How many moves come before it.
    number: usize,
    parent_lane: Option<usize>,
}

struct Layout<'a> {
    record: &'a Record,
    drawn: HashSet<NodeId>,
    proposal: Option<&'a Proposal>,
    knots: Vec<Knot>,
    /// For each column, the first lane below all that is drawn there.
    free: Vec<usize>,
}

impl<'a> Layout<'a> {
    fn children(&self, node: NodeId) -> Vec<NodeId> {
        self.record.children(node).filter(|child| self.drawn.contains(child)).collect()
    }

    fn steps(&self, start: Start) -> Vec<(Option<NodeId>, Option<Step>)> {
        match start {
            Start::Node(first) => {
                std::iter::successors(Some(first), |&node| self.children(node).first().copied())
                    .map(|node| (Some(node), self.record.step(node)))
                    .collect()
            }
            Start::Proposal(Proposal { from, line }) => {
                let first = self.record.position(*from).to_move;
                let colours = [first, first.other()].into_iter().cycle();
                colours.zip(line).map(|(by, &at)| (None, Some((by, Move::Place(at))))).collect()
            }
        }
    }

    /// Returns the branches off it, with the one to be placed next at the end.
    fn place(&mut self, branch: Branch<'a>) -> Vec<Branch<'a>> {
        let steps = self.steps(branch.start);
        let caption = if let Start::Proposal(_) = branch.start { CAPTION_COLUMNS } else { 0 };
        let end = branch.column + steps.len() + caption;
        self.free.resize(self.free.len().max(end), 0);
        let columns = &mut self.free[branch.column.saturating_sub(1)..end];
        let lane = columns.iter().copied().max().unwrap_or_default();
        columns.fill(lane + 1);

        let (mut branches, mut number, mut parent_lane) =
            (Vec::new(), branch.number, branch.parent_lane);
        for (column, (node, step)) in (branch.column..).zip(steps) {
            number += usize::from(step.is_some());
            let children = node.map(|node| self.children(node)).unwrap_or_default();
            let has_more = node.is_some_and(|it| self.record.children(it).count() > children.len());
            self.knots.push(Knot { node, step, number, column, lane, parent_lane, has_more });
            parent_lane = Some(lane);
            let proposal = self.proposal.filter(|it| Some(it.from) == node).map(Start::Proposal);
            let starts = children.into_iter().skip(1).rev().map(Start::Node).chain(proposal);
            branches.extend(starts.map(|start| Branch {
                start,
                column: column + 1,
                number,
                parent_lane,
            }));
        }
        branches
    }
}
