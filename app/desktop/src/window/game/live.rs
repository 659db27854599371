//! The engine's view of the position on the analysis board.

use tr::tr;
use wuzi_engine::Line;
use wuzi_rules::Move;
use wuzi_ui::Tone;

use super::Diagram;
use crate::window::{
    blocks::{Block, button, choices, note},
    coach::CoachAct,
    state::State,
    study::StudyAct,
    words::{self, dotted},
};

const MOVES_SHOWN: usize = 8;

/// Also marks the best moves on the board.
pub(super) fn panel(state: &State, diagram: &mut Diagram) -> Vec<Block> {
    let live = match state.coach.live() {
        None if state.study.record.position(state.study.node).end.is_some() => {
            return vec![note(tr!("The game is over here. Step back to see the engine's moves."))];
        }
        None => return vec![note(tr!("Thinking…"))],
        Some(Err(fault)) => {
            let text = words::engine_fault(&state.analyst(), fault);
            return vec![
                note(text).tone(Tone::Bad),
                choices("", [button(tr!("Ask again"), CoachAct::Retry)]),
            ];
        }
        Some(Ok(live)) => live,
    };
    let lines = &live.analysis.lines;
    lines.iter().for_each(|line| {
        diagram.suggest(line.first, &format!("{:.0}", 100.0 * line.score.chance()))
    });
    let about = match &state.preferences.analyst {
        Some(_) => dotted([words::opponent(&state.analyst()), live.message.clone()]),
        None => tr!("Depth {}", live.analysis.depth),
    };
    let caption = dotted([tr!("Chances for {}", words::colour(diagram.to_move)), about]);
    let play_on = state
        .continuation(state.study.node)
        .map(|start| choices("", [button(tr!("Play on against the computer"), start)]));
    [note(caption)].into_iter().chain(lines.iter().map(line_row)).chain(play_on).collect()
}

fn line_row(line: &Line) -> Block {
    let moves = |plies: u32| plies.div_ceil(2);
    let outlook = match (line.score.wins_in(), line.score.loses_in()) {
        (Some(plies), _) => tr!("wins in {}", moves(plies)),
        (_, Some(plies)) => tr!("loses in {}", moves(plies)),
        _ => words::percent(line.score.chance()),
    };
    let first = Move::Place(line.first);
    let rest: Vec<_> = line
        .rest
        .iter()
        .take(MOVES_SHOWN)
        .map(|&point| words::action(Move::Place(point)))
        .collect();
    choices("", [button(dotted([words::action(first), outlook]), StudyAct::Play(first))])
        .detail(rest.join(" "))
}
