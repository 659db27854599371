//! The card of today's puzzle, on home and on the Train screen.

use std::time::Duration;

use chrono::{Local, Timelike};
use slint::ComponentHandle;
use tr::tr;
use wuzi_client::{TrainCommand, today};
use wuzi_train::{Book, Course, Day, Lesson, Puzzle};
use wuzi_ui::{DailyUi, MainWindow};

use super::begin;
use crate::window::{
    common::{
        adapter::{Adapter, Context, Link},
        faces,
    },
    words,
};

const DAY_SECONDS: u32 = 24 * 60 * 60;

#[derive(Default)]
pub(in crate::window) struct Daily {
    /// The day that is shown, and its puzzle.
    shown: Option<(Day, Option<Puzzle>)>,
}

pub(in crate::window) fn connect(window: &MainWindow, link: &Link<Daily>) {
    let ui = window.global::<DailyUi>();
    ui.on_opened(link.call(|_, cx| begin(cx, Course::Today)));
    ui.on_asked_how_to_play(link.call(|_, cx| {
        Lesson::all().take(1).for_each(|first| begin(cx, Course::Lesson(first)));
    }));
}

impl Daily {
    fn show_card(&mut self, cx: &Context) {
        let (ui, training, today) = (cx.ui::<DailyUi>(), &cx.view.training, today());
        self.shown.take_if(|(day, _)| *day != today);
        let shown = self.shown.get_or_insert_with(|| (today, Book::built_in().of_day(today)));
        let (Some(puzzle), progress) = (&shown.1, training.progress.as_ref()) else { return };
        ui.set_sketch(faces::sketch(&puzzle.start().board, puzzle.last));
        ui.set_stone(faces::stone(puzzle.to_move));
        ui.set_title(words::to_play(puzzle.to_move).into());
        let detail = match training.is_off {
            true => tr!("After your game"),
            false => words::puzzle_goal(puzzle),
        };
        ui.set_detail(detail.into());
        ui.set_streak(progress.map_or(0, |progress| progress.streak(today) as i32));
        ui.set_is_done(progress.is_some_and(|progress| progress.has_done(today)));
        ui.set_is_enabled(progress.is_some() && !training.is_off);
    }
}

impl Adapter for Daily {
    fn show(&mut self, cx: &Context) {
        if cx.changed(|view| &view.training) {
            // An imported profile starts with nothing loaded, too.
            if cx.view.training.progress.is_none() {
                cx.send(TrainCommand::Load);
            }
            self.show_card(cx);
        }
    }

    fn tick(&mut self, cx: &Context) -> Option<Duration> {
        if self.shown.as_ref().is_some_and(|(day, _)| *day != today()) {
            self.show_card(cx);
        }
        let to_midnight = DAY_SECONDS - Local::now().num_seconds_from_midnight();
        Some(Duration::from_secs(to_midnight.into()))
    }
}
