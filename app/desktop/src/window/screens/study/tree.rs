//! The drawn tree of variations.

use tr::tr;
use wuzi_engine::Grade;
use wuzi_records::Record;
use wuzi_study::{Knot, Proposal, Study, StudyAct, drawn_tree};
use wuzi_ui::{Stone, StudyUi, Tone, TreeShape};

use super::{scene::Scene, verdict};
use crate::window::{
    common::{faces, models::updated},
    words,
};

/// Room after the last knot, for a caption.
const SPARE_COLUMNS: usize = 3;

/// Returns what a click on each knot does.
pub(super) fn show(ui: &StudyUi, study: &Study, scene: &Scene) -> Vec<Vec<StudyAct>> {
    let proposal = scene.proposal.as_ref().map(|(proposal, _)| proposal);
    let knots = drawn_tree(study.record(), &study.line(), study.node(), proposal);
    let last_proposed = knots.iter().rposition(|knot| knot.node.is_none());
    let faces = knots.iter().enumerate().map(|(place, knot)| {
        let caption = match &scene.proposal {
            Some((_, caption)) if Some(place) == last_proposed => caption,
            _ if knot.has_more && knots.get(place + 1).is_none_or(|it| it.lane != knot.lane) => "…",
            _ => "",
        };
        wuzi_ui::Knot { caption: caption.into(), ..face(knot, study, scene) }
    });
    ui.set_knots(updated(ui.get_knots(), faces));
    let current = knots.iter().find(|knot| knot.node == Some(study.node()));
    let width = |knot: &Knot| knot.column + 1 + knot.node.map_or(SPARE_COLUMNS, |_| 0);
    ui.set_tree(TreeShape {
        columns: knots.iter().map(width).max().unwrap_or_default() as i32,
        lanes: knots.iter().map(|knot| knot.lane + 1).max().unwrap_or_default() as i32,
        current_column: current.map_or(0, |knot| knot.column as i32),
        current_lane: current.map_or(0, |knot| knot.lane as i32),
    });
    knots.iter().map(|knot| meaning(knot, proposal)).collect()
}

fn meaning(knot: &Knot, proposal: Option<&Proposal>) -> Vec<StudyAct> {
    match (knot.node, proposal) {
        (Some(node), _) => vec![StudyAct::Go(node)],
        (None, Some(Proposal { from, line })) => {
            vec![StudyAct::PlayOut(*from, line.clone()), StudyAct::Jump(knot.number)]
        }
        (None, None) => Vec::new(),
    }
}

fn face(knot: &Knot, study: &Study, scene: &Scene) -> wuzi_ui::Knot {
    let grade = scene.grades.iter().find(|(node, _)| Some(*node) == knot.node);
    let grade = grade.map_or(Grade::Good, |(_, grade)| *grade);
    let is_own = knot.node.is_some_and(|node| !study.is_played_out(node));
    let (stone, number, name) = match knot.step {
        Some((by, action)) => (faces::stone(by), knot.number.to_string(), words::action(action)),
        None if knot.node == Some(Record::ROOT) => (Stone::None, String::new(), tr!("Start")),
        None => (Stone::None, String::new(), tr!("Set-up")),
    };
    let spoken = match knot.step {
        Some(_) => format!("{number}. {name}{}", words::grade_mark(grade)),
        None => name.clone(),
    };
    wuzi_ui::Knot {
        column: knot.column as i32,
        lane: knot.lane as i32,
        rise: knot.parent_lane.map_or(0, |lane| knot.lane.saturating_sub(lane)) as i32,
        stone,
        number: number.into(),
        name: name.into(),
        spoken: spoken.into(),
        tone: if is_own { verdict::tone(grade) } else { Tone::Good },
        caption: Default::default(),
    }
}
