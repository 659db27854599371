//! A review on the analysis board: the graph, and what the engine says of the move on screen.

use std::fmt::Write;

use tr::tr;
use wuzi_client::Reviewing;
use wuzi_engine::{Grade, Review, Reviewed};
use wuzi_records::{NodeId, Record};
use wuzi_rules::Move;
use wuzi_study::{Study, StudyAct};
use wuzi_ui::{Plot, ReviewFace, StudyUi, Tone};

use super::{engine, sitting::Control};
use crate::window::{
    action::Prompt,
    common::{adapter::Context, diagram::Diagram, models::updated},
    words::{self, dotted},
};

fn progress(cx: &Context, id: u64) -> Option<&Reviewing> {
    cx.view.computer.review.as_ref().filter(|(of, _)| *of == id).map(|(_, progress)| progress)
}

pub(super) fn done(cx: &Context, id: u64) -> Option<&Review> {
    if let Reviewing::Done(review) = progress(cx, id)? { Some(review) } else { None }
}

/// The error before the move on screen, the losing move, or the error after: by the sign of `direction`.
pub(super) fn error(review: &Review, study: &Study, direction: i32) -> Option<NodeId> {
    let (nodes, played) = (study.reviewed()?, study.record().position(study.node()).moves.len());
    let mut faults =
        (0..review.moves.len()).filter(|&place| review.moves[place].grade > Grade::Good);
    let place = match direction {
        ..0 => faults.rfind(|place| place + 1 < played),
        0 => wuzi_study::losing_move(review, study.record(), nodes),
        _ => faults.find(|place| place + 1 > played),
    };
    nodes.get(place?).copied()
}

fn tone(grade: Grade) -> Tone {
    match grade {
        Grade::Best | Grade::Good => Tone::Plain,
        Grade::Inaccuracy | Grade::Mistake => Tone::Warning,
        Grade::Blunder => Tone::Bad,
    }
}

/// Also marks the grades in the list of moves, and a better move on the board.
pub(super) fn show(
    cx: &Context,
    study: &Study,
    id: u64,
    diagram: &mut Diagram,
) -> Option<Prompt<Control>> {
    let (ui, nodes) = (cx.ui::<StudyUi>(), study.reviewed().unwrap_or_default());
    let (status, share) = match progress(cx, id) {
        _ if cx.view.computer.is_off => {
            (tr!("The engine is off until your network game is over."), None)
        }
        _ if nodes.is_empty() => (tr!("There are no moves to review yet."), None),
        None => (tr!("Reviewing…"), Some(0.0)),
        Some(&Reviewing::Partly(done, total)) => {
            (tr!("Reviewing: {} of {} moves", done, total), Some(done as f32 / total.max(1) as f32))
        }
        Some(Reviewing::Failed(_)) => (tr!("The review stopped."), None),
        Some(Reviewing::Done(review)) => return show_done(cx, study, review, diagram),
    };
    ui.set_plots(updated(ui.get_plots(), []));
    ui.set_review(ReviewFace {
        status: status.into(),
        is_running: share.is_some(),
        share: share.unwrap_or_default(),
        ..ReviewFace::default()
    });
    if let Reviewing::Failed(fault) = progress(cx, id)? {
        Some(engine::fault(cx, fault))
    } else {
        None
    }
}

fn show_done(
    cx: &Context,
    study: &Study,
    review: &Review,
    diagram: &mut Diagram,
) -> Option<Prompt<Control>> {
    let (ui, nodes) = (cx.ui::<StudyUi>(), study.reviewed().unwrap_or_default());
    let graded = || nodes.iter().copied().zip(&review.moves);
    let line = study.line().into_iter().filter(|&node| study.record().step(node).is_some());
    let shared = graded().zip(line).take_while(|((reviewed, _), shown)| reviewed == shown);
    diagram.move_marks =
        shared.map(|((_, reviewed), _)| words::grade_mark(reviewed.grade)).collect();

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
    let current = graded().position(|(node, _)| node == study.node());
    let tally = [Grade::Inaccuracy, Grade::Mistake, Grade::Blunder].map(|grade| {
        let count = review.moves.iter().filter(|reviewed| reviewed.grade == grade).count();
        words::when(count > 0, format!("{} {count}", words::grade(grade)))
    });
    ui.set_review(ReviewFace {
        outline: outline(review).into(),
        current: current.map_or(-1, |place| place as i32),
        tally: dotted(tally).into(),
        has_earlier: error(review, study, -1).is_some(),
        has_losing: error(review, study, 0).is_some(),
        has_later: error(review, study, 1).is_some(),
        ..ReviewFace::default()
    });

    let Some(reviewed) = current.map(|place| &review.moves[place]) else {
        return (diagram.played > 0).then(|| variation(study, nodes));
    };
    ui.set_chance(reviewed.black_chances()[1]);
    reviewed
        .better
        .filter(|_| reviewed.grade > Grade::Good)
        .into_iter()
        .for_each(|point| diagram.suggest(point, ""));
    Some(verdict(study, reviewed, error(review, study, 0) == Some(study.node())))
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

fn verdict(study: &Study, reviewed: &Reviewed, lost_the_game: bool) -> Prompt<Control> {
    let is_fault = reviewed.grade > Grade::Good;
    let before = study.record().parent(study.node()).unwrap_or(Record::ROOT);
    let opponent = words::colour(reviewed.colour.other());
    let why = match (reviewed.ignored, &reviewed.missed, &reviewed.allowed) {
        (Some(threat), ..) => Some(tr!("It leaves {} unanswered.", words::tactic(threat))),
        (_, Some(_), _) => None,
        (.., Some(win)) => {
            Some(tr!("It lets {} force a win by {}.", opponent, words::forced_win(win)))
        }
        _ => reviewed.made.map(|made| tr!("It makes {}.", words::tactic(made))),
    };
    let missed = reviewed
        .missed
        .as_ref()
        .map(|win| tr!("It misses a forced win by {}.", words::forced_win(win)));
    let better = reviewed
        .better
        .filter(|_| is_fault)
        .map(|point| tr!("{} was better.", words::action(Move::Place(point))));
    let sentences = [lost_the_game.then(|| tr!("This move lost the game.")), missed, why, better];
    let [from, to] = reviewed.chances.map(words::percent);
    let title = dotted([
        words::action(reviewed.played),
        words::grade(reviewed.grade),
        if from == to { to } else { format!("{from} → {to}") },
    ]);

    let mut prompt = Prompt::new(if is_fault { tone(reviewed.grade) } else { Tone::Good }, title)
        .detail(words::sentences(sentences.into_iter().flatten()));
    if study.continuation(before).is_some() {
        prompt = prompt
            .answer(tr!("Try again"), Control::PlayOn(before))
            .spoken(tr!("Try again from here"));
        prompt = if is_fault { prompt.likely() } else { prompt };
    }
    let missed = reviewed.missed.as_ref().map(|win| (before, win));
    match missed.or(reviewed.allowed.as_ref().map(|win| (study.node(), win))) {
        Some((from, win)) => {
            prompt.answer(tr!("Show the win"), StudyAct::PlayOut(from, win.line.clone()))
        }
        None => prompt,
    }
}
