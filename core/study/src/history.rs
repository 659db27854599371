//! Undo and redo. An edit keeps only what it replaced, since a library may have millions of nodes.

use std::{collections::VecDeque, mem};

use wuzi_records::{NodeId, Notes, Properties, Record, Symmetry};
use wuzi_rules::Rule;

/// How many edits in a row can be undone.
pub const MAX_UNDONE_EDITS: usize = 1000;

/// A part of a record as it is on the other side of an edit.
#[derive(Clone, Debug)]
pub(crate) enum Part {
    Children(NodeId, Vec<NodeId>),
    Notes(NodeId, Box<(Notes, Properties)>),
    Rule(Option<Rule>),
    /// What turns the whole record to how it is there.
    Orientation(Symmetry),
}

impl Part {
    pub(crate) fn children(record: &Record, parent: NodeId) -> Self {
        Self::Children(parent, record.children(parent).collect())
    }

    pub(crate) fn notes(record: &Record, node: NodeId) -> Self {
        let notes = record.notes(node).cloned().unwrap_or_default();
        Self::Notes(node, Box::new((notes, record.properties(node).clone())))
    }

    fn exchange(&mut self, record: &mut Record) {
        match self {
            Self::Children(parent, children) => {
                let held = record.children(*parent).collect();
                record.set_children(*parent, &mem::replace(children, held));
            }
            Self::Notes(node, held) => {
                mem::swap(&mut held.0, record.notes_mut(*node));
                mem::swap(&mut held.1, record.properties_mut(*node));
            }
            Self::Orientation(symmetry) => record.turn(mem::replace(symmetry, symmetry.inverse())),
            Self::Rule(rule) => mem::swap(rule, &mut record.info.rule),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Edit {
    /// In the order that they were replaced.
    pub(crate) parts: Vec<Part>,
    /// Where the player was before the edit, and after it.
    pub(crate) nodes: [NodeId; 2],
}

#[derive(Clone, Debug, Default)]
pub(crate) struct History {
    done: VecDeque<Edit>,
    undone: Vec<Edit>,
}

impl History {
    pub(crate) fn can_undo(&self) -> bool {
        !self.done.is_empty()
    }

    pub(crate) fn can_redo(&self) -> bool {
        !self.undone.is_empty()
    }

    pub(crate) fn push(&mut self, edit: Edit) {
        self.undone.clear();
        self.done.push_back(edit);
        self.done.drain(..self.done.len().saturating_sub(MAX_UNDONE_EDITS));
    }

    /// Returns the node to show.
    pub(crate) fn undo(&mut self, record: &mut Record) -> Option<NodeId> {
        let mut edit = self.done.pop_back()?;
        edit.parts.iter_mut().rev().for_each(|part| part.exchange(record));
        let [before, _] = edit.nodes;
        self.undone.push(edit);
        Some(before)
    }

    /// Returns the node to show.
    pub(crate) fn redo(&mut self, record: &mut Record) -> Option<NodeId> {
        let mut edit = self.undone.pop()?;
        edit.parts.iter_mut().for_each(|part| part.exchange(record));
        let [_, after] = edit.nodes;
        self.done.push_back(edit);
        Some(after)
    }
}
