//! A review on the analysis board: the graph, and what the engine says of the move on screen.

use tr::tr;
use wuzi_engine::{ForcedWin, Grade, Review, Reviewed};
use wuzi_records::{NodeId, Record};
use wuzi_rules::Move;
use wuzi_ui::Tone;

use super::Diagram;
use crate::{
    analyst,
    window::{
        blocks::{Block, banner, button, choices, graph, note, progress},
        coach::{CoachAct, Reviewing},
        state::State,
        study::{StudyAct, Tab},
        words::{self, dotted},
    },
};

/// Also marks the grades in the list of moves, and a better move on the board.
pub(super) fn panel(state: &State, diagram: &mut Diagram) -> Vec<Block> {
    let (study, nodes) = (&state.study, state.study.reviewed.as_deref().unwrap_or_default());
    let review = match state.coach.reviewing() {
        _ if nodes.is_empty() => return vec![note(tr!("There are no moves to review yet."))],
        None => return vec![progress(tr!("Reviewing…"), 0.0)],
        Some(&Reviewing::Partly(done, total)) => {
            return vec![progress(
                tr!("Reviewing: {} of {} moves", done, total),
                done as f32 / total as f32,
            )];
        }
        Some(Reviewing::Failed(fault)) => {
            let text = words::engine_fault(&state.analyst(), fault);
            return vec![
                note(text).tone(Tone::Bad),
                choices("", [button(tr!("Ask again"), CoachAct::Retry)]),
            ];
        }
        Some(Reviewing::Done(review)) => review,
    };
    let losing_move = analyst::losing_move(review, &study.record, nodes);
    let graded = || nodes.iter().copied().zip(&review.moves);
    let line = study.line().into_iter().filter(|&node| study.record.step(node).is_some());
    let shared = graded().zip(line).take_while(|((reviewed, _), shown)| reviewed == shown);
    diagram.move_marks =
        shared.map(|((_, reviewed), _)| words::grade_mark(reviewed.grade)).collect();

    let bars = (1..).zip(graded()).map(|(number, (node, reviewed))| {
        let chance = reviewed.black_chances()[1];
        let spoken = tr!(
            "Move {}: {}, Black's chance {}",
            number,
            words::grade(reviewed.grade),
            words::percent(chance)
        );
        button(words::grade_mark(reviewed.grade), StudyAct::Go(node))
            .spoken(spoken)
            .selected(node == study.node)
            .amount(chance)
    });
    let mut blocks = vec![
        graph(tr!("Black's chance after each move"), bars),
        jumps(review, nodes, losing_move, diagram.played),
    ];
    match graded().position(|(node, _)| node == study.node) {
        Some(place) => {
            let reviewed = &review.moves[place];
            reviewed
                .better
                .filter(|_| reviewed.grade > Grade::Good)
                .into_iter()
                .for_each(|point| diagram.suggest(point, ""));
            blocks.push(verdict(state, reviewed, losing_move == Some(place)));
        }
        None if diagram.played == 0 => {}
        None => {
            let left = study.left_at.filter(|node| nodes.contains(node)).or(nodes.last().copied());
            let back = left.map(|node| button(tr!("Back to the game"), StudyAct::Go(node)));
            let anew = button(tr!("Review this line"), StudyAct::Show(Tab::Review));
            blocks.push(banner(Tone::Plain, tr!("This is a variation")).buttons(back).button(anew));
        }
    }
    blocks
}

fn jumps(review: &Review, nodes: &[NodeId], losing_move: Option<usize>, played: usize) -> Block {
    let faults =
        || (0..review.moves.len()).filter(|&place| review.moves[place].grade > Grade::Good);
    let jump = |label: String, place: Option<usize>| {
        button(label, StudyAct::Go(place.map_or(Record::ROOT, |place| nodes[place])))
            .enabled(place.is_some())
    };
    choices(
        "",
        [
            jump(tr!("‹ Error"), faults().rfind(|place| place + 1 < played))
                .spoken(tr!("Previous error")),
            jump(tr!("Losing move"), losing_move),
            jump(tr!("Error ›"), faults().find(|place| place + 1 > played))
                .spoken(tr!("Next error")),
        ],
    )
}

fn verdict(state: &State, reviewed: &Reviewed, lost_the_game: bool) -> Block {
    let (study, is_fault) = (&state.study, reviewed.grade > Grade::Good);
    let before = study.record.parent(study.node).unwrap_or(Record::ROOT);
    let opponent = words::colour(reviewed.colour.other());
    let why = match (reviewed.ignored, &reviewed.missed, &reviewed.allowed) {
        (Some(threat), ..) => Some(tr!("It leaves {} unanswered.", words::tactic(threat))),
        (_, Some(_), _) => None,
        (.., Some(win)) => {
            Some(tr!("It lets {} force a win by {}.", opponent, words::forced_win(win)))
        }
        _ => reviewed.made.map(|made| tr!("It makes {}.", words::tactic(made))),
    };
    let missed = reviewed.missed.as_ref().map(words::forced_win);
    let missed = missed.map(|win| tr!("It misses a forced win by {}.", win));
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

    let show = |from, win: &ForcedWin| {
        button(tr!("Show the win"), StudyAct::PlayOut(from, win.line.clone()))
    };
    let win = reviewed
        .missed
        .as_ref()
        .map(|win| show(before, win))
        .or(reviewed.allowed.as_ref().map(|win| show(study.node, win)));
    let again = state.continuation(before).map(|start| button(tr!("Try again from here"), start));
    let tone = match reviewed.grade {
        Grade::Best | Grade::Good => Tone::Good,
        Grade::Inaccuracy | Grade::Mistake => Tone::Warning,
        Grade::Blunder => Tone::Bad,
    };
    banner(tone, title)
        .detail(words::sentences(sentences.into_iter().flatten()))
        .buttons(win)
        .buttons(again)
}
