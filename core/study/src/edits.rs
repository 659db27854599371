//! Changes to one node's notes. Each returns what it replaced, for undoing.

use wuzi_records::{Mark, NodeId, Record};
use wuzi_rules::{Colour, Point};

use crate::history::Part;

/// The most letters that a label on a point may be given.
pub const MAX_LABEL_CHARS: usize = 3;

/// What is drawn on a point of one position, besides a stone.
#[derive(Clone, Debug, PartialEq)]
pub enum Sign {
    /// A shape.
    Mark(Mark),
    /// A few letters.
    Label(String),
}

impl Sign {
    /// The sign on a point. Where a file gave it both, that is the label.
    pub fn at(record: &Record, node: NodeId, point: Point) -> Option<Self> {
        let labels = record.notes(node).map_or(&[][..], |notes| &notes.labels);
        let label = labels.iter().rfind(|(at, _)| *at == point);
        let mark = || record.properties(node).marks(record.size).into_iter().find(|m| m.0 == point);
        label.map(|(_, text)| Self::Label(text.clone())).or_else(|| Some(Self::Mark(mark()?.1)))
    }

    /// The first capital that labels no point at this node.
    pub fn next_letter(record: &Record, node: NodeId) -> Option<Self> {
        let labels = record.notes(node).map_or(&[][..], |notes| &notes.labels);
        let is_free = |letter: &String| labels.iter().all(|(_, text)| text != letter);
        ('A'..='Z').map(String::from).find(is_free).map(Self::Label)
    }

    /// The same sign, with a label cut to what a point can show. A blank label is no sign.
    pub fn fitted(self) -> Option<Self> {
        let Self::Label(text) = self else { return Some(self) };
        let letters = text.trim().chars().filter(|letter| !letter.is_control());
        let text: String = letters.take(MAX_LABEL_CHARS).collect();
        (!text.is_empty()).then_some(Self::Label(text))
    }
}

pub(crate) fn sign(record: &mut Record, node: NodeId, point: Point, sign: Option<Sign>) -> Part {
    let (before, size) = (Part::notes(record, node), record.size);
    let (mark, label) = match sign {
        Some(Sign::Mark(mark)) => (Some(mark), None),
        Some(Sign::Label(text)) => (None, Some((point, text))),
        None => (None, None),
    };
    record.properties_mut(node).set_mark(point, mark, size);
    let labels = &mut record.notes_mut(node).labels;
    labels.retain(|(at, _)| *at != point);
    labels.extend(label);
    before
}

/// Changes the stone on a point, if one is given, and whose turn it is. Stones are set up only where
/// no move was made and none follows, so that no move is made impossible: anywhere else this starts
/// a variation. Also returns the node that has the new position.
pub(crate) fn set_up(
    record: &mut Record,
    node: NodeId,
    stone: Option<(Point, Option<Colour>)>,
    to_move: Colour,
) -> (Vec<Part>, NodeId) {
    let is_open = record.step(node).is_none() && record.children(node).next().is_none();
    let (replaced, node) = match is_open {
        true => (Part::notes(record, node), node),
        false => (Part::children(record, node), record.add(node, None)),
    };
    if let Some((point, stone)) = stone {
        let earlier = record.parent(node).and_then(|it| record.position(it).board.get(point));
        let setup = &mut record.notes_mut(node).setup;
        setup.retain(|(at, _)| *at != point);
        setup.extend((stone != earlier).then_some((point, stone)));
    }
    record.notes_mut(node).to_move = Some(to_move);
    (vec![replaced], node)
}

/// Makes the line through a node the main line.
pub(crate) fn promote(record: &mut Record, node: NodeId) -> Vec<Part> {
    let parts = forks_to(record, node).into_iter().map(|it| Part::children(record, it)).collect();
    record.promote(node);
    parts
}

/// The nodes at which the way to this one leaves the main line, or a variation of it.
pub(crate) fn forks_to(record: &Record, node: NodeId) -> Vec<NodeId> {
    let turns_off = |pair: &&[NodeId]| record.children(pair[0]).next() != Some(pair[1]);
    record.path_to(node).windows(2).filter(turns_off).map(|pair| pair[0]).collect()
}
