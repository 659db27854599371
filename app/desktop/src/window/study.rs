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
        Self { signed: contents.signed, ..Self::within(contents.games.into(), 0) }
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

    pub(super) fn act(&mut self, act: StudyAct) {
        let was_playing = self.plays_at.take().is_some();
        match act {
            StudyAct::Show(tab) => {
                if tab == Tab::Review {
                    self.reviewed = Some(analyst::reviewed_nodes(&self.record, self.line()));
                }
                self.tab = tab;
            }
            StudyAct::Go(node) => {
                self.heading_for = self.reviewed.iter().flatten().last().copied();
                self.node = node;
            }
            StudyAct::PlayOut(from, points) => {
                // The engine's line is no change of the player's, so it does not cause a save.
                let unsaved_since = self.unsaved_since;
                self.left_at = Some(std::mem::replace(&mut self.node, from));
                points.into_iter().for_each(|point| self.play(Move::Place(point)));
                self.heading_for = Some(std::mem::replace(&mut self.node, from));
                self.unsaved_since = unsaved_since;
                self.keep_playing(true);
            }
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
            StudyAct::SetRule(rule) => self.record.info.rule = Some(rule),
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

    /// Follows the variation with that move, or starts one.
    fn play(&mut self, action: Move) {
        let position = self.record.position(self.node);
        let known = self
            .record
            .children(self.node)
            .find(|&child| self.record.step(child).is_some_and(|(_, step)| step == action));
        match known {
            Some(child) => self.node = child,
            None if action.point().is_some_and(|point| position.board.get(point).is_some()) => {}
            None => self.edit(|study| {
                study.node = study.record.add(study.node, Some((position.to_move, action)))
            }),
        }
    }

    fn edit(&mut self, change: impl FnOnce(&mut Self)) {
        change(self);
        self.unsaved_since.get_or_insert(now());
    }
}
