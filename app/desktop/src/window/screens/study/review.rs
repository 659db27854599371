//! A review on the analysis board: asking for it, its graph, and its summary.

use std::fmt::Write;

use tr::tr;
use wuzi_client::{ComputerCommand, ReviewTask, Reviewing};
use wuzi_engine::{Grade, Review, Reviewed};
use wuzi_records::{NodeId, Record};
use wuzi_rules::{Board, Rule};
use wuzi_study::{Study, StudyAct};
use wuzi_ui::{Accuracy, Plot, ReviewFace, StudyTab, StudyUi, Tone};

use super::{
    engine, notes,
    scene::Scene,
    sitting::{Control, Sitting},
    tools::COLOURS,
    verdict::{Verdict, tone},
};
use crate::window::{
    action::Prompt,
    common::{
        adapter::Context,
        models::{nth, updated},
    },
    words,
};

#[derive(Default)]
pub(super) struct Reviewer {
    /// What the engine has been asked to review: a sitting's number, its rule and its moves.
    subject: Option<(u64, Rule, Vec<NodeId>)>,
    /// The board at their end, which way round it was then.
    board: Option<Board>,
    /// Names the latest review.
    id: u64,
    /// The last review whose end has been seen.
    seen: u64,
    /// Where the player asked for the summary, which is shown until they move on.
    summary_at: Option<NodeId>,
}

impl Reviewer {
    pub(super) fn ask(&mut self, cx: &Context, sitting: &Sitting) {
        let (study, record) = (sitting.study(), sitting.study().record());
        let nodes = study.reviewed().filter(|nodes| !nodes.is_empty());
        let subject = nodes.map(|nodes| (sitting.number(), record.rule(), nodes.to_vec()));
        if subject != self.subject {
            self.id += 1;
            cx.send(ComputerCommand::Review(nodes.map(|nodes| ReviewTask {
                id: self.id,
                moves: wuzi_study::moves_at(record, nodes),
                opening_moves: study.opening_moves(),
            })));
            self.subject = subject;
            self.board = nodes.and_then(<[_]>::last).map(|&end| record.position(end).board);
        }
        self.summary_at.take_if(|node| *node != study.node());
    }

    /// Goes to the losing move when a review ends, unless the player has moved about meanwhile.
    pub(super) fn greet(&mut self, cx: &Context, sitting: &mut Sitting) {
        let study = sitting.study();
        let Some(review) = self.done(cx, study).filter(|_| self.seen != self.id) else { return };
        self.seen = self.id;
        let nodes = study.reviewed().unwrap_or_default();
        let is_waiting = sitting.tab() == StudyTab::Review && nodes.last() == Some(&study.node());
        let losing = wuzi_study::losing_move(&review, study.record(), nodes);
        if let Some(&node) = losing.and_then(|place| nodes.get(place)).filter(|_| is_waiting) {
            sitting.apply(StudyAct::Go(node));
        }
    }

    /// The error before the move on screen or after it, by the sign of `direction`.
    pub(super) fn error(&self, cx: &Context, study: &Study, direction: i32) -> Option<NodeId> {
        error(&self.done(cx, study)?, study, direction)
    }

    pub(super) fn moment(&self, cx: &Context, study: &Study, index: i32) -> Option<NodeId> {
        study.reviewed()?.get(*nth(&self.done(cx, study)?.moments(), index)?).copied()
    }

    /// Returns the node at which the summary is shown.
    pub(super) fn sum_up(&mut self, study: &Study) -> Option<NodeId> {
        self.summary_at = study.reviewed()?.last().copied();
        self.summary_at
    }

    pub(super) fn close_summary(&mut self) {
        self.summary_at = None;
    }

    fn progress<'a>(&self, cx: &'a Context) -> Option<&'a Reviewing> {
        cx.view.computer.review.as_ref().filter(|(of, _)| *of == self.id).map(|(_, it)| it)
    }

    fn done(&self, cx: &Context, study: &Study) -> Option<Review> {
        let Reviewing::Done(review) = self.progress(cx)? else { return None };
        wuzi_study::turned_review(review, self.board.as_ref()?, study.record(), study.reviewed()?)
    }

    pub(super) fn show(&self, cx: &Context, study: &Study, scene: &mut Scene) {
        if let Some(review) = self.done(cx, study).filter(|_| !cx.view.computer.is_off) {
            return self.show_done(cx, study, &review, scene);
        }
        let (status, share) = match self.progress(cx) {
            _ if cx.view.computer.is_off => {
                (tr!("The engine is off until your network game is over."), None)
            }
            _ if self.subject.is_none() => (tr!("There are no moves to review yet."), None),
            Some(&Reviewing::Partly(done, total)) => {
                let share = done as f32 / total.max(1) as f32;
                (tr!("Reviewing: {} of {} moves", done, total), Some(share))
            }
            Some(Reviewing::Failed(fault)) => {
                scene.remark = Some(engine::fault(cx, fault));
                (tr!("The review stopped."), None)
            }
            None | Some(Reviewing::Done(_)) => (tr!("Reviewing…"), Some(0.0)),
        };
        let ui = cx.ui::<StudyUi>();
        ui.set_plots(updated(ui.get_plots(), []));
        ui.set_review(ReviewFace {
            status: status.into(),
            is_running: share.is_some(),
            share: share.unwrap_or_default(),
            ..ReviewFace::default()
        });
    }

    fn show_done(&self, cx: &Context, study: &Study, review: &Review, scene: &mut Scene) {
        let (nodes, here) = (study.reviewed().unwrap_or_default(), study.node());
        scene.grades = nodes.iter().zip(&review.moves).map(|(&at, it)| (at, it.grade)).collect();
        let current = scene.grades.iter().position(|&(node, _)| node == here);
        show_graph(&cx.ui(), study, review, current);
        scene.chance = current.map(|place| review.moves[place].black_chances()[1]);

        let losing = wuzi_study::losing_move(review, study.record(), nodes);
        let verdict = |place: usize| {
            let (reviewed, node) = (review.moves.get(place)?, *nodes.get(place)?);
            let lost_the_game = losing == Some(place);
            Some(Verdict { study, reviewed, node, number: place + 1, lost_the_game })
        };
        // A record may go on after the move that ended the game, and the review does not.
        let place = nodes.iter().position(|&node| node == here);
        let is_at_end = place.is_some_and(|place| place + 1 >= review.moves.len());
        let is_told = |it: &Verdict| !is_at_end || (it.is_notable() && self.summary_at.is_none());
        current.and_then(verdict).filter(is_told).into_iter().for_each(|it| it.show(scene));
        if is_at_end || scene.diagram.played == 0 {
            let accuracy = |(colour, name): (_, String)| {
                let share = review.accuracy(colour);
                let figure = share.map_or("–".into(), words::percent).into();
                Accuracy { name: name.into(), figure, share: share.unwrap_or_default() }
            };
            let sides = COLOURS.into_iter().zip(notes::players(study.record()));
            scene.accuracies = sides.map(accuracy).collect();
            let moments = review.moments().into_iter().filter_map(verdict);
            scene.moments = moments.map(|verdict| verdict.moment()).collect();
        } else if current.is_none() {
            scene.remark = Some(variation(study, nodes));
        }
    }
}

fn error(review: &Review, study: &Study, direction: i32) -> Option<NodeId> {
    let (nodes, played) = (study.reviewed()?, study.record().position(study.node()).moves.len());
    let mut faults =
        (0..review.moves.len()).filter(|&place| review.moves[place].grade > Grade::Good);
    let place = match direction {
        ..0 => faults.rfind(|place| place + 1 < played),
        _ => faults.find(|place| place + 1 > played),
    };
    nodes.get(place?).copied()
}

fn show_graph(ui: &StudyUi, study: &Study, review: &Review, current: Option<usize>) {
    let plot = |(number, reviewed): (usize, &Reviewed)| {
        let chance = reviewed.black_chances()[1];
        let spoken = tr!(
            "Move {}: {}, Black's chance {}",
            number,
            words::grade(reviewed.grade),
            words::percent(chance)
        );
        Plot { chance, tone: tone(reviewed.grade), spoken: spoken.into() }
    };
    ui.set_plots(updated(ui.get_plots(), (1..).zip(&review.moves).map(plot)));
    let count = |wanted| review.moves.iter().filter(|it| tone(it.grade) == wanted).count() as i32;
    ui.set_review(ReviewFace {
        outline: outline(review).into(),
        current: current.map_or(-1, |place| place as i32),
        slips: count(Tone::Warning),
        blunders: count(Tone::Bad),
        has_earlier: error(review, study, -1).is_some(),
        has_later: error(review, study, 1).is_some(),
        ..ReviewFace::default()
    });
}

/// White's share of the graph, as path commands in a square of side 1.
fn outline(review: &Review) -> String {
    let chances: Vec<f32> =
        review.moves.iter().map(|reviewed| reviewed.black_chances()[1]).collect();
    let mut path = format!("M0 1V{}", chances.first().unwrap_or(&0.5));
    for (place, chance) in chances.iter().enumerate() {
        let _ = write!(path, "L{} {chance}", (place as f32 + 0.5) / chances.len() as f32);
    }
    path + "H1V1Z"
}

fn variation(study: &Study, nodes: &[NodeId]) -> Prompt<Control> {
    let left = study.left_at().filter(|node| nodes.contains(node)).or(nodes.last().copied());
    Prompt::new(Tone::Plain, tr!("This is a variation"))
        .answer(tr!("Back to the game"), StudyAct::Go(left.unwrap_or(Record::ROOT)))
        .answer(tr!("Review this line"), StudyAct::Review { anew: true })
}
