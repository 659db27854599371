//! What a click on the board does.

use wuzi_records::Mark;
use wuzi_rules::{Colour, Move, Point};
use wuzi_study::{Sign, Study, StudyAct};
use wuzi_ui::{StudyTool, StudyUi, ToolChoices};

use crate::window::common::models::{nth, place_of};

pub(super) const COLOURS: [Colour; 2] = [Colour::Black, Colour::White];

#[derive(Default)]
pub(super) struct Tools {
    pub(super) tool: StudyTool,
    /// A place in [`COLOURS`].
    pub(super) stone: i32,
    /// A place in [`Mark::ALL`], or just past it for a label.
    pub(super) sign: i32,
}

impl Tools {
    /// What is put down a second time is taken off. With no `label` typed, letters are given in turn.
    pub(super) fn act(&self, study: &Study, point: Point, label: &str) -> StudyAct {
        let (record, node) = (study.record(), study.node());
        match self.tool {
            StudyTool::Move => StudyAct::Play(Move::Place(point)),
            StudyTool::Erase => StudyAct::Erase(point),
            StudyTool::SetUp => {
                let held = record.position(node).board.get(point);
                StudyAct::SetStone(point, self.stone().filter(|&stone| Some(stone) != held))
            }
            StudyTool::Mark => {
                let held = Sign::at(record, node, point);
                let sign = match nth(&Mark::ALL, self.sign) {
                    Some(&mark) => Some(Sign::Mark(mark)),
                    None if !label.trim().is_empty() => Sign::Label(label.into()).fitted(),
                    None if matches!(held, Some(Sign::Label(_))) => None,
                    None => Sign::next_letter(record, node),
                };
                StudyAct::SetSign(point, sign.filter(|sign| Some(sign) != held.as_ref()))
            }
        }
    }

    /// The stone that a click would place.
    pub(super) fn ghost(&self, to_move: Colour) -> Option<Colour> {
        match self.tool {
            StudyTool::Move => Some(to_move),
            StudyTool::SetUp => self.stone(),
            StudyTool::Mark | StudyTool::Erase => None,
        }
    }

    pub(super) fn show(&self, ui: &StudyUi, to_move: Colour) {
        ui.set_tool(self.tool);
        let to_move = place_of(&COLOURS, &to_move);
        ui.set_tool_choices(ToolChoices { stone: self.stone, to_move, sign: self.sign });
    }

    fn stone(&self) -> Option<Colour> {
        nth(&COLOURS, self.stone).copied()
    }
}
