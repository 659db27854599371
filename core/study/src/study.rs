//! A place in a game tree, and the edits made from there.

use std::mem;

use wuzi_records::{NodeId, Record, Symmetry};
use wuzi_rules::{Colour, Game, Move, Opening, Point, Rule, Setup};

use crate::{
    Sign, StudyAct, edits,
    history::{Edit, History, Part},
    moves::{add_line, can_play, follow},
    opening_moves, reviewed_nodes,
};

/// A record being replayed and analysed. It is a copy, never a signed log.
#[derive(Clone, Debug)]
pub struct Study {
    record: Record,
    node: NodeId,
    /// The rule that the game was played under, and how many moves its opening took.
    played_opening: Option<(Rule, usize)>,
    reviewed: Option<Vec<NodeId>>,
    /// The first node that a played-out line added. No edit in `history` knows of it.
    played_out: Option<NodeId>,
    left_at: Option<NodeId>,
    /// The end of the line on screen, where that is not the main line.
    heading_for: Option<NodeId>,
    history: History,
    /// Whether the last act was an edit of this node's comment.
    is_typing: bool,
    revision: u64,
}

impl Study {
    /// A plain game opens at its end, and a tree at its root. `game` is the one that the record was
    /// made from, if any, which knows where its opening ended.
    pub fn new(record: Record, game: Option<&Game>) -> Self {
        let main_line = || record.line_from(Record::ROOT);
        let is_tree = main_line().any(|node| record.children(node).nth(1).is_some());
        Self {
            node: main_line().last().filter(|_| !is_tree).unwrap_or(Record::ROOT),
            played_opening: game.map(|game| (record.rule(), game.opening_moves())),
            record,
            reviewed: None,
            played_out: None,
            left_at: None,
            heading_for: None,
            history: History::default(),
            is_typing: false,
            revision: 0,
        }
    }

    /// The record as it is shown, with any line that is being played out.
    pub fn record(&self) -> &Record {
        &self.record
    }

    /// The record as it is saved and exported.
    pub fn own_record(&self) -> Record {
        let mut record = self.record.clone();
        self.played_out.into_iter().for_each(|start| record.remove(start));
        record
    }

    /// The node on the board.
    pub fn node(&self) -> NodeId {
        self.node
    }

    /// The line on screen: the way here from the root, and the main line onwards unless another
    /// was chosen.
    pub fn line(&self) -> Vec<NodeId> {
        let through = |node| {
            let mut line = self.record.path_to(node);
            line.extend(self.record.line_from(node).skip(1));
            line
        };
        let chosen = self.heading_for.map(through).filter(|line| line.contains(&self.node));
        chosen.unwrap_or_else(|| through(self.node))
    }

    /// The moves under review, from when one is asked for until any of them is deleted.
    pub fn reviewed(&self) -> Option<&[NodeId]> {
        self.reviewed.as_deref()
    }

    /// Whether a node belongs to a line that is only being played out.
    pub fn is_played_out(&self, node: NodeId) -> bool {
        self.played_out.is_some_and(|start| self.record.path_to(node).contains(&start))
    }

    /// The player's own node that the played-out line on the board began at.
    pub fn played_out_from(&self) -> Option<NodeId> {
        self.record.parent(self.played_out.filter(|_| self.is_played_out(self.node))?)
    }

    /// Where the player was when a line was last played out.
    pub fn left_at(&self) -> Option<NodeId> {
        self.left_at
    }

    /// How many moves were made under an opening rule.
    pub fn opening_moves(&self) -> usize {
        let played = self.played_opening.filter(|(rule, _)| *rule == self.record.rule());
        played.map_or_else(|| opening_moves(&self.record, None), |(_, moves)| moves)
    }

    /// Starts at zero, and rises whenever [`Study::own_record`] changes.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Whether [`StudyAct::Undo`] would do anything.
    pub fn can_undo(&self) -> bool {
        self.history.can_undo()
    }

    /// Whether [`StudyAct::Redo`] would do anything.
    pub fn can_redo(&self) -> bool {
        self.history.can_redo()
    }

    /// A game that can be played on from a node. There is none if the position is decided, or could
    /// not have come from play.
    pub fn continuation(&self, node: NodeId) -> Option<Game> {
        let record = &self.record;
        let position = record.contains(node).then(|| record.position(node))?;
        let setup =
            Setup { rule: record.rule(), size: record.size, opening: Opening::Free, passing: true };
        let mut game = Game::new(setup);
        position.moves.iter().try_for_each(|&action| game.play(action)).ok()?;
        let is_same = (game.board(), game.colour_to_move()) == (&position.board, position.to_move);
        (is_same && game.ending().is_none()).then_some(game)
    }

    /// Does what the player asked.
    pub fn apply(&mut self, act: StudyAct) {
        let was_typing = mem::take(&mut self.is_typing);
        match act {
            StudyAct::Go(node) | StudyAct::PlayOut(node, _) if !self.record.contains(node) => {}
            StudyAct::Review { anew } => self.review(anew),
            StudyAct::Go(node) => {
                self.heading_for = self.reviewed.iter().flatten().last().copied();
                self.node = node;
                self.drop_played_out_if_left();
            }
            StudyAct::PlayOut(from, points) => self.play_out(from, points),
            StudyAct::Step(by) => {
                let (line, here) = (self.line(), self.record.path_to(self.node).len() - 1);
                self.node = line[here.saturating_add_signed(by as isize).min(line.len() - 1)];
            }
            StudyAct::Jump(moves) => {
                let has_move = |&node: &NodeId| self.record.step(node).is_some();
                let reached = self.line().into_iter().filter(has_move).take(moves).last();
                self.node = reached.unwrap_or(Record::ROOT);
            }
            StudyAct::NextVariation => self.node = self.next_variation().unwrap_or(self.node),
            StudyAct::Play(action) => self.play(self.node, &[action]),
            StudyAct::Try(point) => self.try_stone(point),
            StudyAct::Paste(moves) => {
                let is_onward = moves.iter().all(|&it| can_play(&self.record, self.node, it));
                self.play(if is_onward { self.node } else { Record::ROOT }, &moves);
            }
            StudyAct::SetStone(point, stone) => self.set_up(Some((point, stone)), None),
            StudyAct::SetTurn(colour) => self.set_up(None, Some(colour)),
            StudyAct::SetSign(point, sign) => self.sign(point, sign.and_then(Sign::fitted)),
            StudyAct::Erase(point) => match Sign::at(&self.record, self.node, point) {
                Some(_) => self.sign(point, None),
                None => self.set_up(Some((point, None)), None),
            },
            StudyAct::Turn(symmetry) => self.turn(symmetry),
            StudyAct::Comment(text) => self.comment(text, was_typing),
            StudyAct::Promote => self.promote(),
            StudyAct::Prune => self.prune(),
            StudyAct::SetRule(rule) if self.record.info.rule != Some(rule) => {
                self.edit(|record, node| (vec![Part::Rule(record.info.rule.replace(rule))], node));
            }
            StudyAct::Undo if self.can_undo() => self.travel(History::undo),
            StudyAct::Redo if self.can_redo() => self.travel(History::redo),
            StudyAct::SetRule(_) | StudyAct::Undo | StudyAct::Redo => {}
        }
        self.forget_deleted_nodes();
    }

    fn review(&mut self, anew: bool) {
        let nodes = reviewed_nodes(&self.record, self.line());
        let has_grown =
            self.played_out.is_none() && nodes.starts_with(self.reviewed().unwrap_or_default());
        if anew || has_grown {
            if let Some(start) = self.played_out.filter(|start| nodes.contains(start)) {
                let parts = self.adopt(start);
                self.note(Edit { parts, nodes: [self.node; 2] });
            }
            self.reviewed = Some(nodes);
        }
    }

    fn next_variation(&self) -> Option<NodeId> {
        let parent = self.record.parent(self.node)?;
        let later = self.record.children(parent).skip_while(|&node| node != self.node).skip(1);
        later.chain(self.record.children(parent)).next()
    }

    fn play_out(&mut self, from: NodeId, points: Vec<Point>) {
        self.left_at = Some(mem::replace(&mut self.node, from));
        self.drop_played_out_if_left();
        let moves: Vec<Move> = points.into_iter().map(Move::Place).collect();
        let (fork, new) = follow(&self.record, from, &moves);
        let (_, end) = add_line(&mut self.record, fork, new);
        if end != fork {
            self.played_out = self.played_out.or(self.record.children(fork).last());
        }
        self.heading_for = Some(end);
    }

    fn try_stone(&mut self, point: Point) {
        if can_play(&self.record, self.node, Move::Place(point)) {
            let left_at = self.left_at.filter(|_| self.is_played_out(self.node));
            self.play_out(self.node, vec![point]);
            self.node = self.heading_for.unwrap_or(self.node);
            self.left_at = left_at.or(self.left_at);
        }
    }

    fn drop_played_out_if_left(&mut self) {
        let path = self.record.path_to(self.node);
        if let Some(start) = self.played_out.take_if(|start| !path.contains(start)) {
            self.record.remove(start);
        }
    }

    fn play(&mut self, from: NodeId, moves: &[Move]) {
        let (fork, new) = follow(&self.record, from, moves);
        self.node = fork;
        if new.first().is_some_and(|&first| can_play(&self.record, fork, first)) {
            self.edit(|record, node| {
                let (replaced, end) = add_line(record, node, new);
                (vec![replaced], end)
            });
        }
    }

    fn set_up(&mut self, stone: Option<(Point, Option<Colour>)>, to_move: Option<Colour>) {
        let (now, size) = (self.record.position(self.node), self.record.size);
        let stone = stone.filter(|&(at, stone)| size.contains(at) && now.board.get(at) != stone);
        let to_move = to_move.unwrap_or(now.to_move);
        if stone.is_some() || to_move != now.to_move {
            self.edit(|record, node| edits::set_up(record, node, stone, to_move));
        }
    }

    fn sign(&mut self, point: Point, sign: Option<Sign>) {
        if self.record.size.contains(point) && Sign::at(&self.record, self.node, point) != sign {
            self.edit(|record, node| (vec![edits::sign(record, node, point, sign)], node));
        }
    }

    /// A line that is being played out turns with the rest, and is not made the player's own by that.
    fn turn(&mut self, symmetry: Symmetry) {
        self.record.turn(symmetry);
        let parts = vec![Part::Orientation(symmetry.inverse())];
        self.note(Edit { parts, nodes: [self.node; 2] });
    }

    fn comment(&mut self, text: String, was_typing: bool) {
        let held = self.record.notes(self.node).map_or("", |notes| &notes.comment);
        let differs = held != text;
        self.is_typing = was_typing || differs;
        if differs && was_typing {
            self.record.notes_mut(self.node).comment = text;
            self.revision += 1;
        } else if differs {
            self.edit(|record, node| {
                let replaced = Part::notes(record, node);
                record.notes_mut(node).comment = text;
                (vec![replaced], node)
            });
        }
    }

    fn promote(&mut self) {
        if !edits::forks_to(&self.record, self.node).is_empty() || self.is_played_out(self.node) {
            self.edit(|record, node| (edits::promote(record, node), node));
        }
    }

    fn prune(&mut self) {
        let Some(parent) = self.record.parent(self.node) else { return };
        self.edit(|record, node| {
            let parts = vec![Part::children(record, parent)];
            record.remove(node);
            (parts, parent)
        });
    }

    /// `change` is given the node on the board, and returns what it replaced and the node to show.
    fn edit(&mut self, change: impl FnOnce(&mut Record, NodeId) -> (Vec<Part>, NodeId)) {
        self.drop_played_out_if_left();
        let mut parts = self.played_out.map(|start| self.adopt(start)).unwrap_or_default();
        let (replaced, node) = change(&mut self.record, self.node);
        parts.extend(replaced);
        let nodes = [mem::replace(&mut self.node, node), node];
        self.note(Edit { parts, nodes });
    }

    /// Makes the played-out line the player's own, and returns how things stood without it.
    fn adopt(&mut self, start: NodeId) -> Vec<Part> {
        self.played_out = None;
        let without = |parent| {
            Part::Children(parent, self.record.children(parent).filter(|&n| n != start).collect())
        };
        self.record.parent(start).map(without).into_iter().collect()
    }

    fn note(&mut self, edit: Edit) {
        self.history.push(edit);
        self.revision += 1;
    }

    fn travel(&mut self, step: fn(&mut History, &mut Record) -> Option<NodeId>) {
        self.played_out.take().into_iter().for_each(|start| self.record.remove(start));
        let wanted = step(&mut self.history, &mut self.record).unwrap_or(self.node);
        // The edit may have been made on a played-out line, which is gone with it.
        let mut way_back = self.record.path_to(wanted).into_iter().rev();
        self.node = way_back.find(|&node| self.record.contains(node)).unwrap_or(Record::ROOT);
        self.revision += 1;
    }

    fn forget_deleted_nodes(&mut self) {
        let is_deleted = |node: &NodeId| !self.record.contains(*node);
        self.left_at.take_if(|node| is_deleted(node));
        self.heading_for.take_if(|node| is_deleted(node));
        self.reviewed.take_if(|nodes| nodes.last().is_some_and(is_deleted));
    }
}
