//! The computer: as an opponent, as a bot's hand, and as adviser, reviewer and solver.

mod player;
mod solving;
mod thinking;
mod turn;

use std::{sync::Arc, time::Duration};

pub use player::{ComputerPlayer, REVIEW_NODES};
pub use solving::{Answer, Question, SOLVE_NODES, SolveTask};
use thinking::Thinking;
use tokio::{sync::Notify, task::JoinSet};
use turn::{Pending, Turn};
use wuzi_engine::{Analysis, Engine, Limits, Options, Query, Review, Style};
use wuzi_gomocup::EngineFault;
use wuzi_protocol::{Node, TableView, Time};
use wuzi_rules::{Game, Move};

use super::Effects;
use crate::{LocalGame, Opponent, Preferences};

const HINT_NODES: u64 = 300_000;

/// What a front asks of the computer. Its turns in a local game it plays unasked.
#[derive(Clone, Debug, PartialEq)]
pub enum ComputerCommand {
    /// Finds a good move in the local game on the board.
    Hint,
    /// Asks again whatever an outside engine failed to answer.
    Retry,
    /// Looks ever deeper into this position, in place of any other.
    Analyse(Option<Query>),
    /// Grades these moves, in place of any others.
    Review(Option<ReviewTask>),
    /// Proves this, in place of anything else.
    Solve(Option<SolveTask>),
}

/// A line of play to grade.
#[derive(Clone, Debug, PartialEq)]
pub struct ReviewTask {
    /// Chosen by the front, which knows the review by it.
    pub id: u64,
    /// Each with the position that it was made in.
    pub moves: Vec<(Query, Move)>,
    /// How many of them were made under an opening rule, and so are not to be faulted.
    pub opening_moves: usize,
}

/// How the computer makes a bot's moves.
#[derive(Clone, Debug)]
pub struct Autoplay {
    /// Who chooses them.
    pub player: ComputerPlayer,
    /// The least time that each takes, as far as the clock allows.
    pub pace: Duration,
}

/// What the computer has found.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ComputerView {
    /// An engine helps nobody while they have a signed game going. What was asked for waits.
    pub is_off: bool,
    /// Why an outside engine has not made its move.
    pub fault: Option<EngineFault>,
    /// If a hint was asked for in this position: the move, once it has been found.
    pub hint: Option<Option<Move>>,
    /// The position being analysed, once there is something to say of it.
    pub analysis: Option<(Query, Result<Outlook, EngineFault>)>,
    /// The id of the review, and how it is going.
    pub review: Option<(u64, Reviewing)>,
    /// What the solver was asked, and its answer once there is one.
    pub solving: Option<(SolveTask, Option<Arc<Answer>>)>,
}

/// What is thought of a position so far.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outlook {
    /// The best lines, with their scores.
    pub analysis: Analysis,
    /// The last thing that an outside engine said.
    pub message: String,
}

/// How a review is going.
#[derive(Clone, Debug, PartialEq)]
pub enum Reviewing {
    /// Positions done, of how many.
    Partly(usize, usize),
    /// Every move is graded.
    Done(Arc<Review>),
    /// The outside engine did not answer as it should.
    Failed(EngineFault),
}

pub(crate) struct Computer {
    autoplay: Option<Autoplay>,
    /// The opponent in the local game, while that goes on.
    rival: Option<ComputerPlayer>,
    analyst: ComputerPlayer,
    /// Outside programs that are being ended.
    leaving: JoinSet<()>,
    news: Arc<Notify>,
    is_off: bool,
    turns: Vec<Pending>,
    hint: Option<Thinking<Game, Option<Move>>>,
    wanted_analysis: Option<Query>,
    analysis: Option<Thinking<Query, Result<Outlook, EngineFault>>>,
    wanted_review: Option<Arc<ReviewTask>>,
    review: Option<Thinking<Arc<ReviewTask>, Reviewing>>,
    wanted_answer: Option<SolveTask>,
    solving: Option<Thinking<SolveTask, Arc<Answer>>>,
}

impl Computer {
    pub(crate) fn new(autoplay: Option<Autoplay>) -> Self {
        Self {
            autoplay,
            rival: None,
            analyst: ComputerPlayer::analyst(None),
            leaving: JoinSet::new(),
            news: Arc::default(),
            is_off: false,
            turns: Vec::new(),
            hint: None,
            wanted_analysis: None,
            analysis: None,
            wanted_review: None,
            review: None,
            wanted_answer: None,
            solving: None,
        }
    }

    pub(crate) fn command(&mut self, command: ComputerCommand, local: Option<&LocalGame>) {
        match command {
            ComputerCommand::Hint => {
                let game = local.map(LocalGame::game).filter(|_| !self.is_off);
                if self.hint.as_ref().map(Thinking::subject) != game {
                    self.hint = game.map(|game| self.look_for_hint(game.clone()));
                }
            }
            ComputerCommand::Retry => {
                self.turns.retain(|turn| turn.fault().is_none());
                self.analysis.take_if(|it| matches!(it.latest(), Some(Err(_))));
                self.review.take_if(|it| matches!(it.latest(), Some(Reviewing::Failed(_))));
            }
            ComputerCommand::Analyse(query) => self.wanted_analysis = query,
            ComputerCommand::Review(task) if task.as_ref() == self.wanted_review.as_deref() => {}
            ComputerCommand::Review(task) => self.wanted_review = task.map(Arc::new),
            ComputerCommand::Solve(task) => self.wanted_answer = task,
        }
    }

    /// Starts the thinking that is called for, and stops what no longer is.
    pub(crate) fn observe(
        &mut self,
        node: &Node,
        tables: &[TableView],
        local: Option<&LocalGame>,
        preferences: &Preferences,
        now: Time,
    ) {
        self.is_off = tables.iter().any(|table| table.seat.is_some() && table.is_running);
        let local = local.filter(|local| !self.is_off && local.end().is_none());
        self.hint.take_if(|hint| Some(hint.subject()) != local.map(LocalGame::game));
        self.seat_rival(local.and_then(LocalGame::computer).map(|computer| &computer.opponent));
        self.take_turns(node, tables, local, now);
        self.employ(ComputerPlayer::analyst(preferences.analyst.clone()));
        self.keep_analysing();
        self.keep_reviewing();
        self.keep_solving();
    }

    /// Returns when there may be something new, for [`Computer::tick`] to take in.
    pub(crate) async fn next(&self) {
        self.news.notified().await;
    }

    pub(crate) fn deadline(&self) -> Option<Time> {
        self.turns.iter().filter_map(Pending::deadline).min()
    }

    pub(crate) fn tick(&mut self, now: Time) -> Effects {
        self.hint.iter_mut().for_each(Thinking::catch_up);
        self.analysis.iter_mut().for_each(Thinking::catch_up);
        self.review.iter_mut().for_each(Thinking::catch_up);
        self.solving.iter_mut().for_each(Thinking::catch_up);
        self.turns.iter_mut().filter_map(|turn| turn.tick(now)).collect()
    }

    pub(crate) fn view(&self) -> ComputerView {
        let analysis = self.analysis.as_ref();
        ComputerView {
            is_off: self.is_off,
            fault: self.turns.iter().find_map(Pending::fault).cloned(),
            hint: self.hint.as_ref().map(|hint| hint.latest().copied().flatten()),
            analysis: analysis.and_then(|it| Some((it.subject().clone(), it.latest()?.clone()))),
            review: self.review.as_ref().map(|review| {
                let (task, latest) = (review.subject(), review.latest().cloned());
                (task.id, latest.unwrap_or(Reviewing::Partly(0, task.moves.len().max(1))))
            }),
            solving: self.solving.as_ref().map(|it| (it.subject().clone(), it.latest().cloned())),
        }
    }

    /// An outside engine that hangs would otherwise outlive the app.
    pub(crate) async fn close(mut self) {
        (self.turns, self.analysis, self.review, self.solving) = Default::default();
        let bot = self.autoplay.take().map(|autoplay| autoplay.player);
        for player in [self.rival.take(), bot, Some(self.analyst.clone())].into_iter().flatten() {
            self.dismiss(player);
        }
        while self.leaving.join_next().await.is_some() {}
    }

    fn dismiss(&mut self, player: ComputerPlayer) {
        while self.leaving.try_join_next().is_some() {}
        self.leaving.spawn_blocking(move || player.dismiss());
    }

    fn seat_rival(&mut self, wanted: Option<&Opponent>) {
        if let Some(former) = self.rival.take_if(|rival| Some(rival.opponent()) != wanted) {
            self.dismiss(former);
        }
        if self.rival.is_none() {
            self.rival = wanted.cloned().map(ComputerPlayer::new);
        }
    }

    fn employ(&mut self, wanted: ComputerPlayer) {
        if wanted.opponent() != self.analyst.opponent() {
            (self.analysis, self.review) = (None, None);
            let former = std::mem::replace(&mut self.analyst, wanted);
            self.dismiss(former);
        }
    }

    fn take_turns(
        &mut self,
        node: &Node,
        tables: &[TableView],
        local: Option<&LocalGame>,
        now: Time,
    ) {
        let mut turns = Vec::new();
        turns.extend(local.and_then(|local| Turn::local(local, now)).zip(self.rival.as_ref()));
        if let Some(Autoplay { player, pace }) = &self.autoplay {
            // An offer is answered first, since a move would decline it.
            let is_free = |table: &&TableView| {
                table.offers.received.is_none() && node.catching_up(table.id).is_none()
            };
            let own = tables.iter().filter(is_free).filter_map(|it| Turn::signed(it, *pace, now));
            turns.extend(own.map(|turn| (turn, player)));
        }
        self.turns.retain(|pending| turns.iter().any(|(turn, _)| turn.id == pending.id()));
        for (turn, player) in turns {
            if self.turns.iter().all(|pending| pending.id() != turn.id) {
                self.turns.push(turn.begin(player, &self.news));
            }
        }
    }

    fn look_for_hint(&self, game: Game) -> Thinking<Game, Option<Move>> {
        Thinking::start(game.clone(), &self.news, move |stop, tell| {
            let style = Style::best(Limits::nodes(HINT_NODES));
            tell(Engine::new(Options::default()).choose(&game, style, stop));
        })
    }

    fn keep_analysing(&mut self) {
        let wanted = self.wanted_analysis.as_ref().filter(|_| !self.is_off);
        self.analysis.take_if(|analysis| Some(analysis.subject()) != wanted);
        if let Some(query) = wanted.filter(|_| self.analysis.is_none()).cloned() {
            let analyst = self.analyst.clone();
            self.analysis = Some(Thinking::start(query.clone(), &self.news, move |stop, tell| {
                if let Err(fault) = analyst.analyse(query, stop, |outlook| tell(Ok(outlook))) {
                    tell(Err(fault));
                }
            }));
        }
    }

    fn keep_solving(&mut self) {
        let wanted = self.wanted_answer.as_ref().filter(|_| !self.is_off);
        self.solving.take_if(|solving| Some(solving.subject()) != wanted);
        if let Some(task) = wanted.filter(|_| self.solving.is_none()).cloned() {
            self.solving = Some(Thinking::start(task.clone(), &self.news, move |stop, tell| {
                tell(task.answer(stop).into());
            }));
        }
    }

    fn keep_reviewing(&mut self) {
        let wanted = self.wanted_review.as_ref().filter(|_| !self.is_off);
        self.review
            .take_if(|review| wanted.is_none_or(|task| !Arc::ptr_eq(task, review.subject())));
        if let Some(task) = wanted.filter(|_| self.review.is_none()).cloned() {
            let analyst = self.analyst.clone();
            self.review = Some(Thinking::start(task.clone(), &self.news, move |stop, tell| {
                let progress = |done, total| tell(Reviewing::Partly(done, total));
                let ReviewTask { moves, opening_moves, .. } = &*task;
                tell(match analyst.review(moves, *opening_moves, REVIEW_NODES, stop, progress) {
                    Ok(review) => Reviewing::Done(review.unwrap_or_default().into()),
                    Err(fault) => Reviewing::Failed(fault),
                });
            }));
        }
    }
}
