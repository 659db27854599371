//! What the record itself says: its players, its comments and how it ends.

use tr::tr;
use wuzi_records::{Record, Score};
use wuzi_rules::{Colour, Move, Opening, Rule, Verdict};
use wuzi_study::StudyAct;
use wuzi_ui::{Stepped, StudyTab, StudyUi, Tone};

use super::sitting::{Control, PACES_MS, Sitting};
use crate::window::{
    action::Prompt,
    common::adapter::Context,
    words::{self, dotted, when},
};

/// Black's name and White's, or their colours.
pub(super) fn players(record: &Record) -> [String; 2] {
    let sides = [(&record.info.black, Colour::Black), (&record.info.white, Colour::White)];
    sides.map(|(name, colour)| match name.is_empty() {
        true => words::colour(colour),
        false => words::player(name).into(),
    })
}

pub(super) fn show_heading(cx: &Context, record: &Record, played: &[Move]) {
    let (ui, info, [black, white]) = (cx.ui::<StudyUi>(), &record.info, players(record));
    ui.set_black(black.into());
    ui.set_white(white.into());
    let result =
        info.score.map(|score| if let Score::Win(winner) = score { Some(winner) } else { None });
    ui.set_score(words::score(result).into());
    let conditions = record.conditions();
    let opening = conditions.opening.filter(|&opening| opening != Opening::Free);
    let occasion = dotted([
        words::rule(record.rule()),
        opening.map(words::opening).unwrap_or_default(),
        words::time_control(conditions.clock),
        words::named_opening(played, record.size),
        info.event.clone(),
        info.date.clone(),
    ]);
    ui.set_occasion(occasion.into());
}

pub(super) fn show(cx: &Context, sitting: &Sitting) -> Option<Prompt<Control>> {
    let (ui, study, pace) = (cx.ui::<StudyUi>(), sitting.study(), sitting.pace());
    ui.set_comment(study.record().notes(study.node()).map_or("", |notes| &notes.comment).into());
    ui.set_pace(Stepped {
        value: tr!("{} s", PACES_MS[pace] as f64 / 1000.0).into(),
        can_lessen: pace > 0,
        can_raise: pace + 1 < PACES_MS.len(),
    });
    let (place, games) = (sitting.place(), sitting.collection().len());
    ui.set_place(Stepped {
        value: when(games > 1, format!("{} / {games}", place + 1)).into(),
        can_lessen: place > 0,
        can_raise: place + 1 < games,
    });
    ending(sitting).or_else(|| warning(study.record()))
}

fn ending(sitting: &Sitting) -> Option<Prompt<Control>> {
    let position = sitting.study().record().position(sitting.study().node());
    if let Some(game) = sitting.signed().filter(|game| game.position.game.moves() == position.moves)
        && let Some((title, outcome)) = words::verdict(game, game.seat).zip(game.outcome)
    {
        return Some(
            Prompt::new(Tone::Warning, title)
                .detail(dotted([words::reason(outcome.reason), words::proof(game)])),
        );
    }
    let end = position.end?;
    Some(Prompt::new(Tone::Warning, words::winner(Some(end.winner))).detail(match end.verdict {
        Verdict::Five => tr!("Five in a row"),
        Verdict::Forbidden(foul) => tr!("Black played a forbidden move: {}", words::foul(foul)),
    }))
}

fn warning(record: &Record) -> Option<Prompt<Control>> {
    let others = when(record.warnings.len() > 1, tr!("Other variations are cut short too."));
    Some(Prompt::new(Tone::Bad, words::warning(record.warnings.first()?)).detail(others))
}

/// Most Renju records name no rule, and the engine would then overlook forbidden moves.
pub(super) fn rule_question(sitting: &Sitting) -> Option<Prompt<Control>> {
    let has_stones =
        sitting.collection().get(sitting.place())?.final_position().board.stones().next().is_some();
    let is_open = has_stones
        && !matches!(sitting.tab(), StudyTab::Notes | StudyTab::Explorer)
        && sitting.study().record().info.rule.is_none();
    let question =
        Prompt::new(Tone::Warning, tr!("Which rule?")).detail(tr!("The record does not say."));
    let answer = |question: Prompt<Control>, rule| {
        question.answer(words::rule(rule), StudyAct::SetRule(rule))
    };
    is_open.then(|| [Rule::Freestyle, Rule::Renju].into_iter().fold(question, answer))
}
