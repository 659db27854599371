//! One game's time on the analysis board: where it came from, its playback and its saving.

use std::{sync::Arc, time::Duration};

use wuzi_client::{ArchiveCommand, Computer, Contents, LocalCommand, now};
use wuzi_protocol::{TableView, Time};
use wuzi_records::{Info, NodeId, Record};
use wuzi_rules::{Game, Size};
use wuzi_study::{Study, StudyAct};
use wuzi_ui::StudyTab;

use super::solver::Change;
use crate::window::{action::Screen, common::adapter::Context};

pub(super) const PACES_MS: [u64; 7] = [250, 500, 1000, 2000, 3000, 5000, 10_000];
const USUAL_PACE: usize = 2;
/// So that a comment is not written out at each letter.
const SAVE_DELAY: Duration = Duration::from_secs(2);

/// What an answer beside the board can mean.
#[derive(Clone)]
pub(super) enum Control {
    Act(StudyAct),
    /// Plays the computer from that node.
    PlayOn(NodeId),
    RetryEngine,
    Solver(Change),
}

impl From<StudyAct> for Control {
    fn from(act: StudyAct) -> Self {
        Self::Act(act)
    }
}

pub(super) struct Sitting {
    study: Study,
    /// The file's games, and which of them this is.
    games: Arc<Vec<Record>>,
    place: usize,
    signed: Option<Box<TableView>>,
    tab: StudyTab,
    /// The tab before that one.
    under_solver: StudyTab,
    /// A place in [`PACES_MS`].
    pace: usize,
    /// When automatic play makes its next move.
    plays_at: Option<Time>,
    /// What the analysis is saved under, once it has been changed.
    number: u64,
    saves_at: Option<Time>,
}

impl Default for Sitting {
    fn default() -> Self {
        Self::empty(Size::default())
    }
}

impl Sitting {
    pub(super) fn empty(size: Size) -> Self {
        Self::within(vec![Record::new(size, Info::default())].into(), 0, None)
    }

    /// `game` is the game as it was played, if that is known and the contents do not have it.
    pub(super) fn of(contents: Contents, game: Option<&Game>) -> Self {
        let game = game.or(contents.signed.as_ref().map(|table| &table.position.game));
        let sitting = Self::within(contents.games.into(), 0, game);
        Self { signed: contents.signed, ..sitting }
    }

    fn within(games: Arc<Vec<Record>>, place: usize, game: Option<&Game>) -> Self {
        let record = games
            .get(place)
            .cloned()
            .unwrap_or_else(|| Record::new(Size::default(), Info::default()));
        Self {
            study: Study::new(record, game),
            games,
            place,
            signed: None,
            tab: StudyTab::Notes,
            under_solver: StudyTab::Notes,
            pace: USUAL_PACE,
            plays_at: None,
            number: now().0,
            saves_at: None,
        }
    }

    /// With a later or earlier game of the same file.
    pub(super) fn leafed(&self, by: i32) -> Self {
        let place =
            self.place.saturating_add_signed(by as isize).min(self.games.len().saturating_sub(1));
        Self::within(self.games.clone(), place, None)
    }

    pub(super) fn study(&self) -> &Study {
        &self.study
    }

    pub(super) fn collection(&self) -> Arc<Vec<Record>> {
        self.games.clone()
    }

    pub(super) fn place(&self) -> usize {
        self.place
    }

    pub(super) fn signed(&self) -> Option<&TableView> {
        self.signed.as_deref()
    }

    pub(super) fn tab(&self) -> StudyTab {
        self.tab
    }

    pub(super) fn pace(&self) -> usize {
        self.pace
    }

    pub(super) fn number(&self) -> u64 {
        self.number
    }

    pub(super) fn is_playing(&self) -> bool {
        self.plays_at.is_some()
    }

    pub(super) fn apply(&mut self, act: StudyAct) {
        let (revision, plays_out) = (self.study.revision(), matches!(act, StudyAct::PlayOut(..)));
        self.study.apply(act);
        self.keep_playing(plays_out);
        if self.study.revision() != revision {
            self.saves_at.get_or_insert(now() + SAVE_DELAY);
        }
        if self.tab == StudyTab::Review && self.study.reviewed().is_none() {
            self.tab = StudyTab::Notes;
        }
    }

    /// Starts a game against the computer from a node.
    pub(super) fn play_on(&self, cx: &Context, node: NodeId) {
        let Some(game) = self.study.continuation(node) else { return };
        let computer = Computer {
            seat: game.seat_to_act().other(),
            opponent: cx.preferences.opponent.clone(),
        };
        cx.send(LocalCommand::Against(computer, game.setup(), game.moves().to_vec()));
        cx.send(Screen::Local);
    }

    /// The solver is laid over a tab, and asking for it again takes it away.
    pub(super) fn switch(&mut self, tab: StudyTab) {
        let is_solving = self.tab == StudyTab::Solver;
        let tab = if is_solving && tab == StudyTab::Solver { self.under_solver } else { tab };
        if let Some(start) = self.study.played_out_from().filter(|_| is_solving) {
            self.apply(StudyAct::Go(start));
        }
        if tab == StudyTab::Review {
            self.apply(StudyAct::Review { anew: self.tab == tab });
        }
        self.under_solver = std::mem::replace(&mut self.tab, tab);
    }

    pub(super) fn toggle_playing(&mut self) {
        let was_playing = self.is_playing();
        if !was_playing && self.is_at_end() {
            self.apply(StudyAct::Jump(0));
        }
        self.keep_playing(!was_playing);
    }

    pub(super) fn change_pace(&mut self, by: i32) {
        self.pace = self.pace.saturating_add_signed(by as isize).min(PACES_MS.len() - 1);
        self.keep_playing(self.is_playing());
    }

    fn is_at_end(&self) -> bool {
        self.study.record().children(self.study.node()).next().is_none()
    }

    fn keep_playing(&mut self, is_on: bool) {
        let pace = Duration::from_millis(PACES_MS[self.pace]);
        self.plays_at = (is_on && !self.is_at_end()).then(|| now() + pace);
    }

    /// Does what time has made due, and says whether the board has changed.
    pub(super) fn catch_up(&mut self, cx: &Context) -> bool {
        if self.saves_at.is_some_and(|due| due <= now()) {
            self.save(cx);
        }
        let is_due = self.plays_at.is_some_and(|due| due <= now());
        if is_due {
            self.apply(StudyAct::Step(1));
            self.keep_playing(true);
        }
        is_due
    }

    pub(super) fn next_due(&self) -> Option<Duration> {
        let due = self.plays_at.into_iter().chain(self.saves_at).min()?;
        Some(due.since(now()) + Duration::from_millis(1))
    }

    pub(super) fn put_aside(&mut self, cx: &Context) {
        self.plays_at = None;
        self.save(cx);
    }

    pub(super) fn save(&mut self, cx: &Context) {
        if self.saves_at.take().is_some() {
            cx.send(ArchiveCommand::SaveAnalysis(self.number, self.study.own_record().into()));
        }
    }
}
