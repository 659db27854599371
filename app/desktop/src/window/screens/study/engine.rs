//! The engine's view of the position on the analysis board.

use tr::tr;
use wuzi_client::{EngineFault, Opponent, Outlook};
use wuzi_engine::{Line, Query};
use wuzi_rules::{Colour, Move};
use wuzi_study::Study;
use wuzi_ui::{EngineLine, StudyUi, Tone};

use super::{scene::Scene, sitting::Control};
use crate::window::{
    action::Prompt,
    common::{adapter::Context, models::updated},
    words::{self, dotted},
};

const MOVES_SHOWN: usize = 8;

/// Nothing where the game is over.
pub(super) fn query(study: &Study) -> Option<Query> {
    let is_open = study.record().position(study.node()).end.is_none();
    is_open.then(|| wuzi_study::query_at(study.record(), study.node()))
}

fn answer<'a>(cx: &'a Context, study: &Study) -> Option<&'a Result<Outlook, EngineFault>> {
    let (asked, answer) = cx.view.computer.analysis.as_ref()?;
    (Some(asked) == query(study).as_ref()).then_some(answer)
}

pub(super) fn lines<'a>(cx: &'a Context, study: &Study) -> Option<&'a [Line]> {
    Some(&answer(cx, study)?.as_ref().ok()?.analysis.lines)
}

fn analyst(cx: &Context) -> Opponent {
    cx.preferences.analyst.clone().map_or_else(Opponent::default, Opponent::Program)
}

pub(super) fn fault(cx: &Context, fault: &EngineFault) -> Prompt<Control> {
    Prompt::new(Tone::Bad, words::engine_fault(&analyst(cx), fault))
        .answer(tr!("Ask again"), Control::RetryEngine)
}

/// Also marks the best moves on the board.
pub(super) fn show(cx: &Context, study: &Study, scene: &mut Scene) {
    let (ui, answer, diagram) = (cx.ui::<StudyUi>(), answer(cx, study), &mut scene.diagram);
    let outlook = match answer {
        _ if cx.view.computer.is_off => tr!("The engine is off until your network game is over."),
        None if query(study).is_none() => {
            tr!("The game is over here. Step back to see the engine's moves.")
        }
        None => tr!("Thinking…"),
        Some(Err(_)) => String::new(),
        Some(Ok(outlook)) => dotted([
            tr!("Chances for {}", words::colour(diagram.to_move)),
            match cx.preferences.analyst {
                Some(_) => dotted([words::opponent(&analyst(cx)), outlook.message.clone()]),
                None => tr!("Depth {}", outlook.analysis.depth),
            },
        ]),
    };
    let lines = lines(cx, study).unwrap_or_default();
    lines.iter().for_each(|line| {
        diagram.suggest(line.first, &format!("{:.0}", 100.0 * line.score.chance()))
    });
    if let Some(chance) = lines.first().map(|line| line.score.chance()) {
        scene.chance = Some(if diagram.to_move == Colour::Black { chance } else { 1.0 - chance });
    }
    ui.set_outlook(outlook.into());
    ui.set_lines(updated(ui.get_lines(), lines.iter().map(line_face)));
    ui.set_can_play_on(!cx.view.computer.is_off && study.continuation(study.node()).is_some());
    scene.remark = answer.and_then(|answer| answer.as_ref().err()).map(|it| fault(cx, it));
}

fn line_face(line: &Line) -> EngineLine {
    let outlook = match (line.score.wins_in(), line.score.loses_in()) {
        (Some(plies), _) => tr!("wins in {}", plies.div_ceil(2)),
        (_, Some(plies)) => tr!("loses in {}", plies.div_ceil(2)),
        _ => words::percent(line.score.chance()),
    };
    let name = |&point| words::action(Move::Place(point));
    let rest: Vec<_> = line.rest.iter().take(MOVES_SHOWN).map(name).collect();
    EngineLine { first: dotted([name(&line.first), outlook]).into(), rest: rest.join(" ").into() }
}
