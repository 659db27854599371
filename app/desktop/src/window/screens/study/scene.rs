//! What a tab adds to the board and puts beside it.

use tr::tr;
use wuzi_engine::{Grade, Proof, Query};
use wuzi_records::{Mark, NodeId};
use wuzi_rules::{Board, Colour, Point};
use wuzi_study::{Attack, Proposal, Study, StudyAct};
use wuzi_ui::{Accuracy, Callout, Choice, ChoiceKind, Figure, Moment, Shape, Story, StudyUi, Tone};

use super::sitting::Control;
use crate::window::{
    action::Prompt,
    common::{diagram::Diagram, faces, models::updated},
    words,
};

/// How far from its point a callout may hang, in rows.
const CALLOUT_REACH: i8 = 6;
/// Beyond these, it would seem to belong to another stone.
const MOST_STONES_CROSSED: usize = 1;
/// So many fit over three points of the smallest board.
const SHORT_CALLOUT_CHARS: usize = 10;

pub(super) struct Scene {
    pub(super) diagram: Diagram,
    /// Black's.
    pub(super) chance: Option<f32>,
    pub(super) remark: Option<Prompt<Control>>,
    pub(super) story: Story,
    /// Only its answers are shown, under the story.
    pub(super) choices: Prompt<Control>,
    /// The same, for the solver's list of defences.
    pub(super) defences: Prompt<Control>,
    pub(super) accuracies: Vec<Accuracy>,
    pub(super) moments: Vec<Moment>,
    pub(super) grades: Vec<(NodeId, Grade)>,
    /// With the words beside it in the tree.
    pub(super) proposal: Option<(Proposal, String)>,
    board: Board,
    /// Points that a callout must not cover, besides those of the board's stones.
    covered: Vec<Point>,
    under_callouts: Vec<Point>,
    figures: Vec<Figure>,
    callouts: Vec<Callout>,
}

/// What each button of a scene means.
#[derive(Default)]
pub(super) struct Meanings {
    pub(super) remark: Option<Prompt<Control>>,
    pub(super) choices: Option<Prompt<Control>>,
    pub(super) defences: Option<Prompt<Control>>,
}

pub(super) fn no_answers() -> Prompt<Control> {
    Prompt::new(Tone::Plain, String::new())
}

fn choices(prompt: &Prompt<Control>) -> impl Iterator<Item = Choice> {
    prompt.answers.iter().map(|answer| Choice {
        text: answer.text.as_str().into(),
        spoken: answer.spoken.as_str().into(),
        is_likely: answer.is_likely,
        kind: match answer.means.first() {
            Some(Control::PlayOn(_) | Control::Act(StudyAct::Go(_))) => ChoiceKind::GoingBack,
            Some(Control::Act(StudyAct::PlayOut(..))) => ChoiceKind::PlayingOut,
            _ => ChoiceKind::Other,
        },
    })
}

impl Scene {
    pub(super) fn new(study: &Study, shows_numbers: bool) -> Self {
        let record = study.record();
        let mut scene = Self {
            diagram: Diagram::of_study(study, shows_numbers),
            chance: None,
            remark: None,
            story: Story::default(),
            choices: no_answers(),
            defences: no_answers(),
            accuracies: Vec::new(),
            moments: Vec::new(),
            grades: Vec::new(),
            proposal: None,
            board: record.position(study.node()).board,
            covered: Vec::new(),
            under_callouts: Vec::new(),
            figures: Vec::new(),
            callouts: Vec::new(),
        };
        for (point, mark) in record.properties(study.node()).marks(record.size) {
            let (shape, name) = match mark {
                Mark::Triangle => (Shape::Triangle, tr!("triangle")),
                Mark::Square => (Shape::Square, tr!("square")),
                Mark::Circle => (Shape::Circle, tr!("circle")),
                _ => (Shape::Cross, tr!("cross")),
            };
            scene.diagram.make_room(point, &name);
            scene.draw(point, shape);
        }
        scene
    }

    pub(super) fn draw(&mut self, point: Point, shape: Shape) {
        let is_on_black = self.board.get(point) == Some(Colour::Black);
        self.figures.push(Figure { index: self.diagram.index(point) as i32, shape, is_on_black });
        self.covered.push(point);
    }

    /// Lays a win out in faint stones, numbered from `first`.
    pub(super) fn lay_out(&mut self, from: &Query, proof: &Proof, first: usize) {
        self.diagram.foresee(from.turn, &proof.line, first);
        self.covered.extend(&proof.line);
    }

    /// Names the move of a win that cannot be answered, unless that point has a callout already.
    pub(super) fn name_blow(&mut self, attack: &Attack) {
        let foul = attack.trap.map(|(point, _)| (point, tr!("Forbidden"), Tone::Bad));
        let blow = attack.blow.map(|(point, made)| (point, words::tactic_name(made), Tone::Plain));
        let is_free = |(point, ..): &(Point, _, _)| {
            let index = self.diagram.index(*point) as i32;
            self.board.get(*point).is_none() && self.callouts.iter().all(|it| it.index != index)
        };
        if let Some((point, text, tone)) = foul.or(blow).filter(is_free) {
            let has_room = self.call_out(point, text, tone);
            if !has_room && attack.trap.is_some() {
                self.badge(point, "×", tone);
            }
        }
    }

    /// Hangs a few words in a clear place above or below a point, with few stones on the way and no
    /// other callout. Says whether there was such a place.
    pub(super) fn call_out(&mut self, point: Point, text: String, tone: Tone) -> bool {
        let reach = if text.chars().count() > SHORT_CALLOUT_CHARS { 2 } else { 1 };
        let is_clear = |at: &Point| self.board.get(*at).is_none() && !self.covered.contains(at);
        let place = |rows: i8| {
            let middle = point.step((0, -1), rows).filter(|&at| self.board.size().contains(at))?;
            let tag = (-reach..=reach).filter_map(|by| middle.step((1, 0), by));
            let stem = (1..rows.abs()).filter_map(|by| point.step((0, -rows.signum()), by));
            let crossed = stem.clone().filter(|at| !is_clear(at)).count();
            let taken: Vec<Point> = tag.clone().chain(stem).collect();
            let fits = crossed <= MOST_STONES_CROSSED
                && tag.clone().all(|at| is_clear(&at))
                && taken.iter().all(|at| !self.under_callouts.contains(at));
            fits.then_some((usize::from(rows.unsigned_abs()) + 2 * crossed, rows, taken))
        };
        let places = (1..=CALLOUT_REACH).flat_map(|rows| [rows, -rows]).filter_map(place);
        let Some((_, rows, taken)) = places.min_by_key(|(cost, ..)| *cost) else { return false };
        self.under_callouts.extend(taken);
        self.add_callout(point, rows, text, tone);
        true
    }

    /// Puts a sign such as `??` on a stone's shoulder.
    pub(super) fn badge(&mut self, point: Point, text: &str, tone: Tone) {
        self.under_callouts.extend(point.step((0, 1), 1));
        self.add_callout(point, 0, text.into(), tone);
    }

    fn add_callout(&mut self, point: Point, rows: i8, text: String, tone: Tone) {
        let index = self.diagram.index(point) as i32;
        self.callouts.push(Callout { index, rows: rows.into(), text: text.into(), tone });
    }

    /// Gives back the diagram, which is shown by another global.
    pub(super) fn show(mut self, ui: &StudyUi) -> (Diagram, Meanings) {
        // A badge overhangs its neighbours, so it is drawn over their rings.
        self.callouts.sort_by_key(|callout| callout.rows == 0);
        ui.set_chance(self.chance.unwrap_or(-1.0));
        ui.set_remark(faces::notice(ui.get_remark(), self.remark.as_ref()));
        ui.set_story(self.story);
        ui.set_story_answers(updated(ui.get_story_answers(), choices(&self.choices)));
        ui.set_defences(updated(ui.get_defences(), choices(&self.defences)));
        ui.set_accuracies(updated(ui.get_accuracies(), self.accuracies));
        ui.set_moments(updated(ui.get_moments(), self.moments));
        ui.set_figures(updated(ui.get_figures(), self.figures));
        ui.set_callouts(updated(ui.get_callouts(), self.callouts));
        let (choices, defences) = (Some(self.choices), Some(self.defences));
        (self.diagram, Meanings { remark: self.remark, choices, defences })
    }
}
