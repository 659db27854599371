//! The Train screen: lessons, puzzles, the player's own mistakes, and their progress.

pub(super) mod daily;
pub(super) mod drill;
mod feedback;
mod progress;
mod standing;
mod tiles;

use slint::{ComponentHandle, Model, SharedString};
use tiles::Offering;
use tr::tr;
use wuzi_client::{ArchiveCommand, TrainCommand, today};
use wuzi_rules::Rule;
use wuzi_train::{Course, TrainAct};
use wuzi_ui::{MainWindow, TileGroup, TrainTab, TrainUi};

use crate::window::{
    action::Screen,
    common::{
        adapter::{Adapter, Context, Link},
        models::{nth, place_of, updated},
    },
    words::{dotted, when},
};

const RULES: [Rule; 2] = [Rule::Freestyle, Rule::Renju];

#[derive(Default)]
pub(super) struct Train {
    tab: TrainTab,
    rule: Rule,
    /// What the tab on screen offers.
    offering: Offering,
}

fn begin(cx: &Context, course: Course) {
    cx.send(TrainAct::Begin(course));
    cx.send(Screen::Drill);
}

pub(super) fn connect(window: &MainWindow, link: &Link<Train>) {
    let ui = window.global::<TrainUi>();
    ui.on_picked_tab(link.call_with(|train, cx, tab| {
        train.tab = tab;
        train.show_all(cx);
    }));
    ui.on_picked_rule(link.call_with(|train, cx, index| {
        train.rule = nth(&RULES, index).copied().unwrap_or_default();
        train.show_all(cx);
    }));
    ui.on_began(
        link.call(|train, cx| train.offering.next.into_iter().for_each(|it| begin(cx, it))),
    );
    ui.on_picked(link.call_with(|train, cx, key: SharedString| {
        train.offering.course_of(&key).into_iter().for_each(|course| begin(cx, course));
    }));
}

impl Train {
    fn show_all(&mut self, cx: &Context) {
        let (ui, training, today) = (cx.ui::<TrainUi>(), &cx.view.training, today());
        let hindrance = match &training.progress {
            _ if training.is_off => tr!("Training waits until your network game is over."),
            None => tr!("Loading…"),
            Some(_) => String::new(),
        };
        let progress = &*training.progress.clone().unwrap_or_default();
        self.offering = match self.tab {
            TrainTab::Lessons => Offering::of_lessons(progress, cx.preferences.language),
            TrainTab::Puzzles => Offering::of_themes(progress, self.rule),
            TrainTab::Mistakes => Offering::of_comebacks(progress, training.unexamined, today),
            TrainTab::Progress => {
                progress::show(&ui, progress, training.unread, today);
                Offering::default()
            }
        };
        let (offering, run) = (&self.offering, progress.runs().0);
        let rating = tr!("Puzzle rating {}", progress.rating());
        ui.set_summary(dotted([rating, when(run > 1, tr!("{} solved in a row", run))]).into());
        ui.set_due(progress.comebacks(today).iter().filter(|it| it.due <= today).count() as i32);
        ui.set_tab(self.tab);
        ui.set_rule(place_of(&RULES, &self.rule));
        ui.set_lead(offering.lead.as_str().into());
        ui.set_lead_detail(offering.detail.as_str().into());
        ui.set_lead_action(offering.action.as_str().into());
        ui.set_can_begin(hindrance.is_empty() && offering.next.is_some());
        ui.set_hindrance(hindrance.into());
        let groups = offering.groups.iter().enumerate().map(|(place, (title, tiles))| {
            let old = ui.get_groups().row_data(place).unwrap_or_default().tiles;
            let tiles = updated(old, tiles.iter().map(|(tile, _)| tile.clone()));
            TileGroup { title: title.into(), tiles }
        });
        ui.set_groups(updated(ui.get_groups(), groups.collect::<Vec<_>>()));
    }
}

impl Adapter for Train {
    fn enter(&mut self, cx: &Context) {
        cx.send(ArchiveCommand::Load);
        cx.send(TrainCommand::Examine(true));
    }

    fn show(&mut self, cx: &Context) {
        if cx.changed(|view| &view.training) {
            self.show_all(cx);
        }
    }

    fn leave(&mut self, cx: &Context) {
        cx.send(TrainCommand::Examine(false));
    }
}
