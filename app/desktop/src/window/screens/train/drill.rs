//! The board for a puzzle or a lesson.

use slint::ComponentHandle;
use tr::tr;
use wuzi_client::{Language, today};
use wuzi_rules::{Move, Point, Verdict};
use wuzi_train::{Ask, Drill, Flaw, Goal, Hint, Puzzle, Stage, Subject, TrainAct};
use wuzi_ui::{BoardUi, DrillTools, DrillUi, MainWindow, Stone};

use super::{feedback, standing};
use crate::window::{
    action::Prompt,
    common::{
        adapter::{Adapter, Context, Link},
        diagram::{Diagram, point_at},
        faces,
    },
    words::{self, dotted, sentences, when},
};

#[derive(Default)]
pub(in crate::window) struct DrillScreen {
    feedback: Option<Prompt>,
    /// A stone that waits to be confirmed.
    aimed: Option<Point>,
}

pub(in crate::window) fn connect(window: &MainWindow, link: &Link<DrillScreen>) {
    let ui = window.global::<DrillUi>();
    ui.on_placed(link.call_with(DrillScreen::place));
    ui.on_answered(link.call_with(|screen, cx, answer| {
        cx.send_all(faces::meaning(screen.feedback.as_ref(), answer));
    }));
    ui.on_went_on(link.call(|_, cx| {
        let onward = cx.view.training.drill.as_deref().and_then(onward);
        onward.into_iter().for_each(|(_, act)| cx.send(act));
    }));
    ui.on_hinted(link.send(TrainAct::Hint));
    ui.on_revealed(link.send(TrainAct::Reveal));
    ui.on_restarted(link.send(TrainAct::Restart));
    ui.on_skipped(link.send(TrainAct::Next));
}

fn next_name(subject: &Subject) -> String {
    match subject {
        Subject::Daily(..) => tr!("More puzzles"),
        Subject::Rated(..) | Subject::Again(..) => tr!("Next puzzle"),
        Subject::Exercise(lesson, place) if place + 1 < lesson.exercises.len() => {
            tr!("Next exercise")
        }
        Subject::Exercise(lesson, _) if lesson.next().is_some() => tr!("Next lesson"),
        Subject::Exercise(..) => tr!("Finish"),
    }
}

/// The likely thing to do, once the player is not to move.
fn onward(drill: &Drill) -> Option<(String, TrainAct)> {
    match drill.attempt.stage() {
        Stage::Refuted(_) => Some((tr!("Try another move"), TrainAct::Retry)),
        Stage::Revealed(_) => Some((tr!("Play it yourself"), TrainAct::Restart)),
        Stage::Solved => Some((next_name(&drill.subject), TrainAct::Next)),
        Stage::Choosing | Stage::Checking(_) | Stage::Revealing => None,
    }
}

fn diagram(drill: &Drill) -> Diagram {
    let attempt = &drill.attempt;
    let (mut stones, turn) = (attempt.played().to_vec(), attempt.position().turn);
    let (mut foreseen, mut first): (&[Point], _) = (&[], turn);
    match (attempt.stage(), attempt.hint()) {
        (Stage::Checking(point), _) => stones.push(*point),
        (Stage::Refuted(refutation), _)
            if matches!(refutation.flaw, Flaw::Parried { .. } | Flaw::Slow) =>
        {
            stones.extend(&refutation.line);
        }
        (Stage::Refuted(refutation), _) => {
            let (played, rest) = refutation.line.split_at(refutation.line.len().min(1));
            stones.extend(played);
            (foreseen, first) = (rest, turn.other());
        }
        (Stage::Revealed(line), _) => foreseen = line,
        (Stage::Choosing, Some(Hint::Threat(Some(line)))) => {
            (foreseen, first) = (line, turn.other())
        }
        _ => {}
    }
    let after = |stones: &[Point]| {
        stones.iter().fold(attempt.start().clone(), |position, &at| position.after(Some(at)))
    };
    let mut position = after(&stones);
    let mut foul = attempt.refused().map(|(point, _)| point);
    // A forbidden stone is never placed: its point is crossed, and its rows are ringed.
    if let [before @ .., last] = &stones[..]
        && let Some(Verdict::Forbidden(_)) =
            position.rule.judge(&position.board, *last, position.turn.other())
    {
        (position, foul) = (after(before), Some(*last));
    }
    let hides_fouls = matches!(attempt.ask(), Ask::FindFoul(_)) && foul.is_none();
    let moves = attempt.start().last.iter().chain(&stones).map(|&at| Move::Place(at)).collect();
    let mut diagram = Diagram::of_position(&position, moves, !hides_fouls, foul);
    if let (Subject::Exercise(lesson, place), true) = (&drill.subject, attempt.played().is_empty())
    {
        diagram.ring(&lesson.exercises[*place].marked());
    }
    // Otherwise the wrong move could not be told from the stones that were there.
    if let tried @ [_, _, ..] = &stones[attempt.played().len()..] {
        (1..).zip(tried).for_each(|(number, &at)| diagram.label(at, &format!("{number}")));
    }
    diagram.foresee(first, foreseen, 1);
    if let (Stage::Choosing, Some(Hint::Point(point))) = (attempt.stage(), attempt.hint()) {
        diagram.suggest(*point, "");
    }
    diagram
}

fn puzzle_task(drill: &Drill, puzzle: &Puzzle) -> String {
    let rival = words::colour(puzzle.to_move.other());
    let task = match puzzle.goal {
        Goal::Win if puzzle.moves() == 1 => tr!("Find the move that makes five."),
        Goal::Win => tr!(
            "Keep threatening until you have five. {} defends as well as possible, and any way to win counts.",
            rival
        ),
        Goal::Defend => tr!("{} is about to force a win. Find a move that holds.", rival),
    };
    let Subject::Again(_, comeback) = &drill.subject else { return task };
    let Some(mistake) = comeback.origin.as_ref().map(|origin| &origin.mistake) else { return task };
    let played = words::action(Move::Place(mistake.played));
    let recalled = match puzzle.last == Some(mistake.played) {
        true => tr!("In the game, you played {}. Change sides, and punish it.", played),
        false => tr!("In the game, you played {} here.", played),
    };
    sentences([recalled, task])
}

/// The caption, the title and the task.
fn heading(drill: &Drill, language: Language) -> [String; 3] {
    let (source, puzzle) = match &drill.subject {
        Subject::Exercise(lesson, place) => {
            let (number, count) = (lesson.number(), lesson.exercises.len());
            return [
                tr!("Lesson {} · exercise {} of {}", number, place + 1, count),
                words::spoken_in(language, lesson.title),
                words::spoken_in(language, lesson.exercises[*place].task),
            ];
        }
        Subject::Daily(puzzle, _) => (tr!("Today’s puzzle"), puzzle),
        Subject::Rated(puzzle, _) => (tr!("A puzzle rated {}", puzzle.rating), puzzle),
        Subject::Again(puzzle, comeback) => (
            comeback.origin.as_deref().map_or(tr!("A puzzle that you failed"), words::origin),
            puzzle,
        ),
    };
    [
        dotted([source, words::rule(puzzle.rule)]),
        words::puzzle_goal(puzzle),
        puzzle_task(drill, puzzle),
    ]
}

impl DrillScreen {
    fn place(&mut self, cx: &Context, index: i32) {
        let Some(attempt) = cx.view.training.drill.as_ref().map(|it| &it.attempt) else { return };
        let position = attempt.position();
        let Some(point) = point_at(position.board.size(), index) else { return };
        match attempt.stage() {
            // A stone could not be aimed among those of the refutation.
            Stage::Refuted(_) if cx.preferences.confirm_moves => return cx.send(TrainAct::Retry),
            Stage::Revealed(line)
                if attempt.played().is_empty() && line.first() == Some(&point) =>
            {
                cx.send(TrainAct::Restart);
            }
            Stage::Choosing | Stage::Refuted(_) => {}
            _ => return,
        }
        let is_free = position.board.get(point).is_none();
        if cx.preferences.confirm_moves && is_free && self.aimed.replace(point) != Some(point) {
            return self.show_all(cx);
        }
        self.aimed = None;
        cx.send(TrainAct::Play(point));
    }

    fn show_all(&mut self, cx: &Context) {
        let (ui, training, language) =
            (cx.ui::<DrillUi>(), &cx.view.training, cx.preferences.language);
        let (Some(drill), Some(progress)) = (&training.drill, &training.progress) else { return };
        let (attempt, is_puzzle) = (&drill.attempt, drill.subject.puzzle().is_some());
        let has_side =
            !matches!(attempt.ask(), Ask::SetOut | Ask::TakeColour(_) | Ask::FindFoul(_));
        let is_choice = matches!(attempt.ask(), Ask::TakeColour(_));
        let mut diagram = diagram(drill);
        self.aimed.into_iter().for_each(|point| diagram.aim(point));
        let can_place = attempt.stage() == &Stage::Choosing && !is_choice;
        diagram.show(&cx.ui::<BoardUi>(), can_place, String::new());

        let [caption, title, task] = heading(drill, language);
        ui.set_caption(caption.into());
        ui.set_heading(title.into());
        ui.set_task(task.into());
        let own = attempt.start().turn;
        ui.set_stone(if has_side { faces::stone(own) } else { Stone::None });
        ui.set_side(when(has_side, tr!("You play {}", words::colour(own))).into());
        standing::show(&ui, drill, progress);
        self.feedback = feedback::of(drill, progress, language, today());
        ui.set_feedback(faces::notice(ui.get_feedback(), self.feedback.as_ref()));
        let onward = onward(drill).map(|(name, _)| name);
        ui.set_can(DrillTools {
            go_on: onward.is_some(),
            hint: attempt.has_hint(),
            reveal: attempt.is_open() && !is_choice,
            restart: !attempt.played().is_empty() || attempt.stage() != &Stage::Choosing,
            skip: is_puzzle && attempt.stage() != &Stage::Solved,
        });
        ui.set_onward(onward.unwrap_or_else(|| next_name(&drill.subject)).into());
    }
}

impl Adapter for DrillScreen {
    fn show(&mut self, cx: &Context) {
        if cx.changed(|view| &view.training) {
            self.aimed = None;
            self.show_all(cx);
        }
    }
}
