//! The engines' work for the window. Each kind runs for as long as the screen calls for it.

use std::{
    path::PathBuf,
    time::{Duration, Instant},
};

use wuzi_client::{LocalCommand, LocalGame, Opponent};
use wuzi_engine::{Engine, Limits, Options, Query, Review, Style};
use wuzi_gomocup::EngineFault;
use wuzi_records::NodeId;
use wuzi_rules::{Game, Move, Rule};

use super::study::Study;
use crate::{
    analyst::{self, Analyst, Live, REVIEW_NODES},
    computer::{Computer, Reply, Thinking, Wake},
};

/// A reply that came at once would be on the board before the player's own stone had landed.
const LEAST_REPLY_TIME: Duration = Duration::from_millis(350);
const HINT_NODES: u64 = 300_000;

#[derive(Clone, Copy, Debug)]
pub(super) enum CoachAct {
    Hint,
    /// Asks again whatever an outside engine failed to answer.
    Retry,
}

pub(super) enum Reviewing {
    /// Positions done, of how many.
    Partly(usize, usize),
    Done(Review),
    Failed(EngineFault),
}

#[derive(PartialEq)]
struct ReviewSubject {
    study: u64,
    rule: Rule,
    nodes: Vec<NodeId>,
}

pub(super) struct Coach {
    wake: Wake,
    reply: Option<Thinking<(Game, usize), Reply>>,
    hint: Option<Thinking<Game, Option<Move>>>,
    live: Option<Thinking<Query, Result<Live, EngineFault>>>,
    review: Option<Thinking<ReviewSubject, Reviewing>>,
    rival: Computer,
    analyst: Analyst,
}

impl Coach {
    pub(super) fn new(wake: Wake) -> Self {
        let (rival, analyst) = (Computer::new(Opponent::default()), Analyst::new(None));
        Self { wake, reply: None, hint: None, live: None, review: None, rival, analyst }
    }

    pub(super) fn retry(&mut self) {
        (self.reply, self.live, self.review) = (None, None, None);
    }

    /// Thinks if it is the computer's turn in the game on screen, and returns its move once.
    pub(super) fn play(&mut self, local: Option<&LocalGame>) -> Option<LocalCommand> {
        let turn = local.and_then(|local| Some((local, local.computer_to_act()?)));
        let Some((local, opponent)) = turn else {
            self.reply = None;
            if local.is_none_or(|local| local.end().is_some()) {
                self.rival.dismiss();
            }
            return None;
        };
        if self.rival.opponent != *opponent {
            self.reply = None;
            self.rival.dismiss();
            self.rival = Computer::new(opponent.clone());
        }
        let subject = (local.game().clone(), local.revision());
        self.reply.take_if(|reply| reply.subject != subject);
        let reply = self.reply.get_or_insert_with(|| {
            let (rival, game) = (self.rival.clone(), local.game().clone());
            Thinking::start(subject, &self.wake, move |stop, tell| {
                let start = Instant::now();
                let action = rival.choose(&game, Duration::MAX, stop);
                std::thread::sleep(LEAST_REPLY_TIME.saturating_sub(start.elapsed()));
                tell(action);
            })
        });
        let action = reply.news()?.clone().ok()??;
        Some(LocalCommand::Reply { revision: local.revision(), action })
    }

    pub(super) fn rival_fault(&self) -> Option<&EngineFault> {
        self.reply.as_ref()?.latest()?.as_ref().err()
    }

    pub(super) fn ask_for_hint(&mut self, game: &Game) {
        let position = game.clone();
        self.hint = Some(Thinking::start(game.clone(), &self.wake, move |stop, tell| {
            tell(Engine::new(Options::default()).choose(
                &position,
                Style::best(Limits::nodes(HINT_NODES)),
                stop,
            ));
        }));
    }

    /// Drops a hint that is for any other game.
    pub(super) fn keep_hint_for(&mut self, game: Option<&Game>) {
        self.hint.take_if(|hint| Some(&hint.subject) != game);
        self.hint.iter_mut().for_each(|hint| _ = hint.news());
    }

    /// If a hint was asked for: the move, once it has been found.
    pub(super) fn hint(&self) -> Option<Option<Move>> {
        self.hint.as_ref().map(|hint| hint.latest().copied().flatten())
    }

    pub(super) fn employ(&mut self, program: Option<&PathBuf>) {
        let wanted = Analyst::new(program.cloned());
        if wanted.0.opponent != self.analyst.0.opponent {
            (self.live, self.review) = (None, None);
            self.analyst.0.dismiss();
            self.analyst = wanted;
        }
    }

    pub(super) fn analyse(&mut self, query: Option<Query>) {
        self.live.take_if(|live| Some(&live.subject) != query.as_ref());
        let Some(query) = query else { return };
        let live = self.live.get_or_insert_with(|| {
            let analyst = self.analyst.clone();
            Thinking::start(query.clone(), &self.wake, move |stop, tell| {
                if let Err(fault) = analyst.follow(query, stop, |live| tell(Ok(live))) {
                    tell(Err(fault));
                }
            })
        });
        live.news();
    }

    pub(super) fn live(&self) -> Option<&Result<Live, EngineFault>> {
        self.live.as_ref()?.latest()
    }

    /// Reviews the study's chosen line, and returns the review at the moment that it is finished.
    pub(super) fn review(&mut self, study: Option<&Study>) -> Option<&Review> {
        let subject = study.and_then(|study| {
            Some(ReviewSubject {
                study: study.number,
                rule: study.record.rule(),
                nodes: study.reviewed.clone()?,
            })
        });
        self.review.take_if(|review| Some(&review.subject) != subject.as_ref());
        let (subject, study) = subject.zip(study)?;
        let review = self.review.get_or_insert_with(|| {
            let (analyst, moves) =
                (self.analyst.clone(), analyst::moves_at(&study.record, &subject.nodes));
            let opening_moves = study.opening_moves;
            Thinking::start(subject, &self.wake, move |stop, tell| {
                let progress = |done, total| tell(Reviewing::Partly(done, total));
                tell(match analyst.review(&moves, opening_moves, REVIEW_NODES, stop, progress) {
                    Ok(review) => Reviewing::Done(review.unwrap_or_default()),
                    Err(fault) => Reviewing::Failed(fault),
                });
            })
        });
        if let Reviewing::Done(review) = review.news()? { Some(review) } else { None }
    }

    pub(super) fn reviewing(&self) -> Option<&Reviewing> {
        self.review.as_ref()?.latest()
    }
}

impl Drop for Coach {
    /// An outside engine that hangs would otherwise outlive the app.
    fn drop(&mut self) {
        self.retry();
        self.rival.dismiss();
        self.analyst.0.dismiss();
    }
}
