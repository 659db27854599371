//! The board on which games are replayed and analysed. It works on a copy, never on a signed log.

use std::{sync::Arc, time::Duration};

use wuzi_client::{Contents, now};
use wuzi_protocol::{TableView, Time};
use wuzi_records::{Info, NodeId, Record};
use wuzi_rules::{Move, Point, Rule, Size};

use crate::analyst;

pub(super) const PACES_MS: [u32; 7] = [250, 500, 1000, 2000, 3000, 5000, 10_000];

/// What the panel beside the board shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Tab {
    Notes,
    Engine,
    Review,
}

#[derive(Clone, Debug)]
pub(super) enum StudyAct {
    Show(Tab),
    Go(NodeId),
    /// Plays those stones from that node, one after another, as a variation.
    PlayOut(NodeId, Vec<Point>),
    Step(i32),
    /// To the position after this many moves of the line on screen.
    Jump(usize),
    NextVariation,
    Play(Move),
    Comment(String),
    Promote,
    Prune,
    SetRule(Rule),
    ToggleNumbers,
    TogglePlayback,
    SetPace(u32),
}

pub(super) struct Study {
    pub(super) record: Record,
    pub(super) node: NodeId,
    /// The file's games, and which of them this is.
    pub(super) collection: (Arc<Vec<Record>>, usize),
    pub(super) signed: Option<Box<TableView>>,
    pub(super) tab: Tab,
    /// The moves under review, once one has been asked for.
    pub(super) reviewed: Option<Vec<NodeId>>,
    pub(super) opening_moves: usize,
    /// The start of a line that the engine played out. It stays only if the player builds on it.
    played_out: Option<NodeId>,
    /// Where the player was when a variation was last played out, and where that one ends.
    pub(super) left_at: Option<NodeId>,
    heading_for: Option<NodeId>,
    pub(super) shows_numbers: bool,
    pub(super) pace_ms: u32,
    /// When automatic play makes its next move.
    pub(super) plays_at: Option<Time>,
    /// What the analysis is saved under, once it has been changed.
    pub(super) number: u64,
    pub(super) unsaved_since: Option<Time>,
}

impl Study {
    pub(super) fn empty(size: Size) -> Self {
        Self::of(Contents { games: vec![Record::new(size, Info::default())], signed: None })
    }

    pub(super) fn of(contents: Contents) -> Self {
        let study = Self::within(contents.games.into(), 0);
        let game = contents.signed.as_ref().map(|table| &table.position.game);
        let opening_moves = analyst::opening_moves(&study.record, game);
        Self { signed: contents.signed, opening_moves, ..study }
    }

    /// A plain game opens at its end, and a tree at its root.
    pub(super) fn within(games: Arc<Vec<Record>>, place: usize) -> Self {
        let record = games
            .get(place)
            .cloned()
            .unwrap_or_else(|| Record::new(Size::default(), Info::default()));
        let is_tree =
            record.line_from(Record::ROOT).any(|node| record.children(node).nth(1).is_some());
        Self {
            node: record
                .line_from(Record::ROOT)
                .last()
                .filter(|_| !is_tree)
                .unwrap_or(Record::ROOT),
            opening_moves: analyst::opening_moves(&record, None),
            played_out: None,
            record,
            collection: (games, place),
            signed: None,
            tab: Tab::Notes,
            reviewed: None,
            left_at: None,
            heading_for: None,
            shows_numbers: true,
            pace_ms: 1000,
            plays_at: None,
            number: now().0,
            unsaved_since: None,
        }
    }

    /// The line on screen: the way here, and the main line onwards unless another was chosen.
    pub(super) fn line(&self) -> Vec<NodeId> {
        let through = |node| {
            let mut line = self.record.path_to(node);
            line.extend(self.record.line_from(node).skip(1));
            line
        };
        let chosen = self.heading_for.map(through).filter(|line| line.contains(&self.node));
        chosen.unwrap_or_else(|| through(self.node))
    }

    /// The record as it is saved and exported.
    pub(super) fn own_record(&self) -> Record {
        let mut record = self.record.clone();
        self.played_out.into_iter().for_each(|start| record.remove(start));
        record
    }

    pub(super) fn act(&mut self, act: StudyAct) {
        let was_playing = self.plays_at.take().is_some();
        match act {
            StudyAct::Show(tab) => {
                let nodes = analyst::reviewed_nodes(&self.record, self.line());
                let has_grown = self.played_out.is_none()
                    && nodes.starts_with(self.reviewed.as_deref().unwrap_or_default());
                // Coming back from a look at some variation keeps the review of the game.
                if tab == Tab::Review && (self.tab == Tab::Review || has_grown) {
                    if self.played_out.is_some_and(|start| nodes.contains(&start)) {
                        self.played_out = None;
                    }
                    self.reviewed = Some(nodes);
                }
                self.tab = tab;
            }
            StudyAct::Go(node) => {
                self.heading_for = self.reviewed.iter().flatten().last().copied();
                self.node = node;
                self.forget_played_out();
            }
            StudyAct::PlayOut(from, points) => self.play_out(from, points),
            StudyAct::Step(by) => {
                let (line, here) = (self.line(), self.record.path_to(self.node).len() - 1);
                self.node = line[here.saturating_add_signed(by as isize).min(line.len() - 1)];
            }
            StudyAct::Jump(moves) => {
                let with_moves =
                    self.line().into_iter().filter(|&node| self.record.step(node).is_some());
                self.node = with_moves.take(moves).last().unwrap_or(Record::ROOT);
            }
            StudyAct::NextVariation => {
                let siblings: Vec<NodeId> = self
                    .record
                    .parent(self.node)
                    .into_iter()
                    .flat_map(|up| self.record.children(up))
                    .collect();
                let mut onward =
                    siblings.iter().chain(&siblings).skip_while(|&&node| node != self.node);
                self.node = onward.nth(1).copied().unwrap_or(self.node);
            }
            StudyAct::Play(action) => self.play(action),
            StudyAct::Comment(text) => {
                self.edit(|study| study.record.notes_mut(study.node).comment = text)
            }
            StudyAct::Promote => self.edit(|study| study.record.promote(study.node)),
            StudyAct::Prune => self.edit(|study| {
                (study.reviewed, study.heading_for, study.tab) = (None, None, Tab::Notes);
                study.record.remove(study.node);
                study.node = study.record.parent(study.node).unwrap_or(Record::ROOT);
            }),
            StudyAct::SetRule(rule) => {
                self.record.info.rule = Some(rule);
                self.opening_moves = analyst::opening_moves(&self.record, None);
            }
            StudyAct::ToggleNumbers => {
                self.shows_numbers = !self.shows_numbers;
                self.keep_playing(was_playing);
            }
            StudyAct::SetPace(pace_ms) => {
                self.pace_ms = pace_ms;
                self.keep_playing(was_playing);
            }
            StudyAct::TogglePlayback => {
                if !was_playing && self.record.children(self.node).next().is_none() {
                    self.node = Record::ROOT;
                }
                self.keep_playing(!was_playing);
            }
        }
    }

    pub(super) fn tick(&mut self) {
        if let Some(due) = self.plays_at.filter(|&due| due <= now()) {
            self.act(StudyAct::Step(1));
            let next = (due + Duration::from_millis(self.pace_ms.into())).max(now());
            self.plays_at = self.record.children(self.node).next().map(|_| next);
        }
    }

    fn keep_playing(&mut self, is_on: bool) {
        self.plays_at = is_on.then(|| now() + Duration::from_millis(self.pace_ms.into()));
    }

    fn play_out(&mut self, from: NodeId, points: Vec<Point>) {
        self.left_at = Some(std::mem::replace(&mut self.node, from));
        self.forget_played_out();
        let mut end = from;
        for action in points.into_iter().map(Move::Place) {
            end = self.child_with(end, action).unwrap_or_else(|| {
                let added = self.record.add(end, Some((self.record.position(end).to_move, action)));
                self.played_out.get_or_insert(added);
                added
            });
        }
        self.heading_for = Some(end);
        self.keep_playing(true);
    }

    fn forget_played_out(&mut self) {
        let path = self.record.path_to(self.node);
        if let Some(start) = self.played_out.take_if(|start| !path.contains(start)) {
            self.record.remove(start);
            self.heading_for.take_if(|end| self.record.path_to(*end).contains(&start));
        }
    }

    fn child_with(&self, node: NodeId, action: Move) -> Option<NodeId> {
        let mut children = self.record.children(node);
        children.find(|&child| self.record.step(child).is_some_and(|(_, step)| step == action))
    }

    /// Follows the variation with that move, or starts one.
    fn play(&mut self, action: Move) {
        let position = self.record.position(self.node);
        match self.child_with(self.node, action) {
            Some(child) => self.node = child,
            None if action.point().is_some_and(|point| position.board.get(point).is_some()) => {}
            None => self.edit(|study| {
                study.node = study.record.add(study.node, Some((position.to_move, action)))
            }),
        }
    }

    fn edit(&mut self, change: impl FnOnce(&mut Self)) {
        self.forget_played_out();
        self.played_out = None;
        change(self);
        self.unsaved_since.get_or_insert(now());
    }
}
