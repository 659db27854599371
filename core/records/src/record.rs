use std::collections::BTreeSet;

use wuzi_rules::{Board, Colour, Game, Move, Point, Rule, Size};

use crate::{Properties, Symmetry};

const MAX_WARNINGS: usize = 10;

/// What a file says of a game.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Info {
    /// Nothing if the file does not say.
    pub rule: Option<Rule>,
    /// Black's name. Like the other texts, it may be empty.
    pub black: String,
    /// White's name.
    pub white: String,
    /// The tournament or occasion.
    pub event: String,
    /// As the file writes it.
    pub date: String,
    /// As claimed. Most games end by resignation, which the moves do not show.
    pub score: Option<Score>,
}

/// A game's result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Score {
    /// That colour won.
    Win(Colour),
    /// Neither did.
    Draw,
}

/// A line of play was cut short before this move.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("move {number} {fault}; the game is kept up to there")]
pub struct Warning {
    /// Its number in its line, from 1.
    pub number: usize,
    /// What is wrong with it.
    pub fault: Fault,
}

/// What is wrong with a move in a file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    /// This text is no move.
    #[error("({0:?}) is corrupt")]
    Corrupt(String),
    /// A stone is already there.
    #[error("({0}) is on an occupied point")]
    Occupied(Point),
    /// The board has no such point.
    #[error("({0}) is off the board")]
    OffBoard(Point),
}

/// A node of the [`Record`] that gave it out. It stays the same through every edit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NodeId(u32);

/// All that a node may have besides a move.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Notes {
    /// Free text.
    pub comment: String,
    /// Marks on the board.
    pub labels: Vec<(Point, String)>,
    /// Stones put down or taken off before the move.
    pub setup: Vec<(Point, Option<Colour>)>,
    /// Who is to move, where the moves do not imply it.
    pub to_move: Option<Colour>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Node {
    step: Option<(Colour, Move)>,
    // Indices, where zero means none: the root is nobody's child. Flat, so no depth can overflow a stack.
    parent: u32,
    first_child: u32,
    last_child: u32,
    next_sibling: u32,
    notes: Option<Box<(Notes, Properties)>>,
}

/// A game with its variations. The first child of each node continues the main line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    /// The board's.
    pub size: Size,
    /// Who played, when and how it ended.
    pub info: Info,
    /// The first few faults that reading met.
    pub warnings: Vec<Warning>,
    nodes: Vec<Node>,
}

impl Record {
    /// The node before the first move, which every record has.
    pub const ROOT: NodeId = NodeId(0);

    /// An empty board.
    pub fn new(size: Size, info: Info) -> Self {
        Self { size, info, warnings: Vec::new(), nodes: vec![Node::default()] }
    }

    /// A game's moves as the main line, under its rule.
    pub fn of_game(game: &Game, info: Info) -> Self {
        let mut record =
            Self::new(game.setup().size, Info { rule: Some(game.setup().rule), ..info });
        record.add_line(game.moves().iter().copied().map(Ok));
        record
    }

    /// Freestyle, unless the file names another.
    pub fn rule(&self) -> Rule {
        self.info.rule.unwrap_or_default()
    }

    /// A node's move and its colour. The root has none, nor does a node that only sets stones up.
    pub fn step(&self, node: NodeId) -> Option<(Colour, Move)> {
        self.node(node).step
    }

    /// A node's notes, if it was ever given any.
    pub fn notes(&self, node: NodeId) -> Option<&Notes> {
        self.node(node).notes.as_deref().map(|(notes, _)| notes)
    }

    /// A node's notes, which start empty.
    pub fn notes_mut(&mut self, node: NodeId) -> &mut Notes {
        &mut self.nodes[node.0 as usize].notes.get_or_insert_default().0
    }

    /// All else that is known of a node, such as its marks. The root has what is known of the game.
    pub fn properties(&self, node: NodeId) -> &Properties {
        self.node(node).notes.as_deref().map_or(Properties::NONE, |(_, properties)| properties)
    }

    /// The same, to be changed.
    pub fn properties_mut(&mut self, node: NodeId) -> &mut Properties {
        &mut self.nodes[node.0 as usize].notes.get_or_insert_default().1
    }

    /// Turns or mirrors every stone, label and mark. Comments stay as they were written.
    pub fn turn(&mut self, symmetry: Symmetry) {
        let turn = |point: &mut Point| *point = symmetry.of(*point, self.size);
        for node in &mut self.nodes {
            if let Some((_, Move::Place(point))) = &mut node.step {
                turn(point);
            }
            if let Some((notes, properties)) = node.notes.as_deref_mut() {
                notes.labels.iter_mut().for_each(|(point, _)| turn(point));
                notes.setup.iter_mut().for_each(|(point, _)| turn(point));
                properties.turn(symmetry, self.size);
            }
        }
    }

    /// Forgets the properties of every node.
    pub fn clear_properties(&mut self) {
        let annotated = self.nodes.iter_mut().filter_map(|node| node.notes.as_deref_mut());
        annotated.for_each(|(_, properties)| *properties = Properties::default());
    }

    /// Only the root has none.
    pub fn parent(&self, node: NodeId) -> Option<NodeId> {
        (node != Self::ROOT).then(|| NodeId(self.node(node).parent))
    }

    /// The main line first, then the variations.
    pub fn children(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        let some = |index: u32| (index != 0).then_some(NodeId(index));
        std::iter::successors(some(self.node(node).first_child), move |&child| {
            some(self.node(child).next_sibling)
        })
    }

    /// `node` and the main line after it.
    pub fn line_from(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(node), |&node| self.children(node).next())
    }

    /// From the root to `node`, both included.
    pub fn path_to(&self, node: NodeId) -> Vec<NodeId> {
        let mut path: Vec<NodeId> =
            std::iter::successors(Some(node), |&node| self.parent(node)).collect();
        path.reverse();
        path
    }

    /// Adds a last child. The caller sees to it that a stone goes on an empty point.
    pub fn add(&mut self, parent: NodeId, step: Option<(Colour, Move)>) -> NodeId {
        let index = self.nodes.len() as u32;
        self.nodes.push(Node { step, parent: parent.0, ..Node::default() });
        match std::mem::replace(&mut self.nodes[parent.0 as usize].last_child, index) {
            0 => self.nodes[parent.0 as usize].first_child = index,
            elder => self.nodes[elder as usize].next_sibling = index,
        }
        NodeId(index)
    }

    /// Cuts off a node and all that follows it.
    pub fn remove(&mut self, node: NodeId) {
        if let Some(parent) = self.parent(node) {
            self.relink(
                parent,
                &self.children(parent).filter(|&child| child != node).collect::<Vec<_>>(),
            );
        }
    }

    /// Whether a node is in the tree: it is not, once it or one before it has been cut off.
    pub fn contains(&self, node: NodeId) -> bool {
        let is_linked = |pair: &[NodeId]| self.children(pair[0]).any(|child| child == pair[1]);
        (node.0 as usize) < self.nodes.len() && self.path_to(node).windows(2).all(is_linked)
    }

    /// Gives a node just these children, in this order, which can bring back one that was cut off.
    /// Any that was never its child is left out.
    pub fn set_children(&mut self, parent: NodeId, children: &[NodeId]) {
        let mut seen = BTreeSet::new();
        let is_own = |child: &NodeId| {
            (child.0 as usize) < self.nodes.len()
                && self.parent(*child) == Some(parent)
                && seen.insert(child.0)
        };
        let own: Vec<NodeId> = children.iter().copied().filter(is_own).collect();
        self.relink(parent, &own);
    }

    /// Makes the line through `node` the main line.
    pub fn promote(&mut self, node: NodeId) {
        for pair in self.path_to(node).windows(2) {
            let mut children: Vec<NodeId> = self.children(pair[0]).collect();
            children.sort_by_key(|&child| child != pair[1]);
            self.relink(pair[0], &children);
        }
    }

    /// Adds alternating moves from Black, up to the first that is corrupt.
    pub(crate) fn add_line(&mut self, moves: impl IntoIterator<Item = Result<Move, String>>) {
        let mut node = Self::ROOT;
        for (number, action) in (1..).zip(moves) {
            let colour = if number % 2 == 1 { Colour::Black } else { Colour::White };
            match action {
                Ok(action) => node = self.add(node, Some((colour, action))),
                Err(text) => return self.warn_corrupt(number, &text),
            }
        }
    }

    pub(crate) fn set_step(&mut self, node: NodeId, step: (Colour, Move)) {
        self.nodes[node.0 as usize].step = Some(step);
    }

    pub(crate) fn warn_corrupt(&mut self, number: usize, text: &str) {
        self.warn(number, Fault::Corrupt(text.chars().take(20).collect()));
    }

    /// Cuts every line before its first impossible move.
    pub(crate) fn prune(&mut self) {
        let mut board = Board::new(self.size);
        // What each stone replaced, so that the board can be wound back for the next variation.
        let mut changes: Vec<(Point, Option<Colour>)> = Vec::new();
        let mut pending = vec![(Self::ROOT, 0, 0)];
        let mut doomed = Vec::new();
        while let Some((node, kept, moves)) = pending.pop() {
            changes.drain(kept..).rev().for_each(|(point, stone)| board.set(point, stone));
            let stone =
                self.step(node).and_then(|(colour, action)| Some((action.point()?, Some(colour))));
            let setup = self.notes(node).into_iter().flat_map(|notes| notes.setup.iter().copied());
            for (point, stone) in setup.chain(stone) {
                changes.push((point, board.get(point)));
                board.set(point, stone);
            }
            let moves = moves + usize::from(self.step(node).is_some());
            let fault = match stone.and(changes.last()) {
                Some(&(point, _)) if !self.size.contains(point) => Fault::OffBoard(point),
                Some(&(point, Some(_))) => Fault::Occupied(point),
                _ => {
                    let first = pending.len();
                    pending.extend(self.children(node).map(|child| (child, changes.len(), moves)));
                    pending[first..].reverse();
                    continue;
                }
            };
            self.warn(moves, fault);
            doomed.push((self.node(node).parent, node.0));
        }
        doomed.sort();
        for siblings in doomed.chunk_by(|a, b| a.0 == b.0) {
            let parent = NodeId(siblings[0].0);
            let kept = self
                .children(parent)
                .filter(|child| siblings.binary_search(&(parent.0, child.0)).is_err());
            self.relink(parent, &kept.collect::<Vec<_>>());
        }
        self.nodes.shrink_to_fit();
    }

    fn warn(&mut self, number: usize, fault: Fault) {
        if self.warnings.len() < MAX_WARNINGS {
            self.warnings.push(Warning { number, fault });
        }
    }

    fn relink(&mut self, parent: NodeId, children: &[NodeId]) {
        let index = |child: Option<&NodeId>| child.map_or(0, |child| child.0);
        for (place, child) in children.iter().enumerate() {
            self.nodes[child.0 as usize].next_sibling = index(children.get(place + 1));
        }
        let parent = &mut self.nodes[parent.0 as usize];
        (parent.first_child, parent.last_child) = (index(children.first()), index(children.last()));
    }

    fn node(&self, node: NodeId) -> &Node {
        &self.nodes[node.0 as usize]
    }
}
