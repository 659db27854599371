//! The tab of progress: the rating, the levels beaten and the kinds of mistake, over time.

use std::{cmp::Reverse, collections::BTreeMap, fmt::Write};

use tr::tr;
use wuzi_engine::{Level, Slip};
use wuzi_train::{Day, Progress};
use wuzi_ui::{Bar, Scale, Total, TrainUi};

use crate::window::{
    common::models::updated,
    words::{self, sentences, when},
};

/// More points than this would not be told apart.
const MAX_PLOTTED: usize = 200;
const WEEKS: u32 = 8;
/// Kinds of mistake are counted over this many days, and compared with as many before them.
const RECENT_DAYS: u32 = 28;

pub(super) fn show(ui: &TrainUi, progress: &Progress, unread: usize, today: Day) {
    let totals = [
        (progress.rating() as usize, tr!("Puzzle rating")),
        (progress.solved().len(), tr!("Puzzles solved")),
        (progress.runs().1 as usize, tr!("Most in a row")),
        (progress.streak(today), tr!("Day streak")),
    ];
    let total = |(figure, label): (usize, String)| Total {
        figure: figure.to_string().into(),
        label: label.into(),
    };
    ui.set_totals(updated(ui.get_totals(), totals.map(total)));
    let (curve, scale) = curve(progress.ratings()).unwrap_or_default();
    ui.set_curve(curve.into());
    ui.set_scale(scale);
    ui.set_levels(updated(ui.get_levels(), Level::all().map(|level| beaten(progress, level))));
    ui.set_weeks(updated(ui.get_weeks(), weeks(progress, today)));
    let slips = slips(progress, today);
    let remarks = [
        when(slips.is_empty(), tr!("No missed or allowed win was found in your recent games.")),
        when(
            unread > 0,
            tr!("{n} line of your training journal cannot be read, and is left as it is."
                | "{n} lines of your training journal cannot be read, and are left as they are."
                    % unread),
        ),
    ];
    ui.set_remark(sentences(remarks).trim().into());
    ui.set_slips(updated(ui.get_slips(), slips));
}

fn curve(ratings: &[(Day, i32)]) -> Option<(String, Scale)> {
    let [(first, _), .., (last, _)] = ratings else { return None };
    let values = || ratings.iter().map(|(_, rating)| *rating);
    let (bottom, top) = (values().min()? / 100 * 100, values().max()? / 100 * 100 + 100);
    let (end, mut path) = (ratings.len() - 1, String::new());
    let steps = end.min(MAX_PLOTTED);
    for step in 0..=steps {
        let down = (top - ratings[step * end / steps].1) as f32 / (top - bottom) as f32;
        let (verb, across) = (if step == 0 { 'M' } else { 'L' }, step as f32 / steps as f32);
        write!(path, "{verb}{across:.4} {down:.4}").ok()?;
    }
    let [top, bottom] = [top, bottom].map(|rating| rating.to_string().into());
    let [from, to] = [*first, *last].map(|day| words::month_and_day(day).into());
    Some((path, Scale { top, bottom, from, to }))
}

fn beaten(progress: &Progress, level: Level) -> Bar {
    let day = progress.first_beat(level).map(words::month_and_day);
    let spoken = match &day {
        Some(day) => tr!("Level {}: first beaten on {}", level, day),
        None => tr!("Level {}: not beaten yet", level),
    };
    Bar {
        label: level.to_string().into(),
        share: u8::from(day.is_some()).into(),
        figure: day.unwrap_or_default().into(),
        spoken: spoken.into(),
    }
}

/// Each is labelled with its last day.
fn weeks(progress: &Progress, today: Day) -> impl Iterator<Item = Bar> {
    let rate = |ago: u32| {
        let games = progress.games().filter(|(day, _)| today.0.saturating_sub(day.0) / 7 == ago);
        let counts: Vec<_> = games.map(|(_, slips)| slips.len()).collect();
        (!counts.is_empty()).then(|| counts.iter().sum::<usize>() as f32 / counts.len() as f32)
    };
    let rates: Vec<_> = (0..WEEKS).rev().map(|ago| (ago, rate(ago))).collect();
    let most = rates.iter().filter_map(|(_, rate)| *rate).fold(1.0, f32::max);
    rates.into_iter().map(move |(ago, rate)| {
        let label = words::month_and_day(Day(today.0.saturating_sub(7 * ago)));
        let figure = rate.map(|rate| format!("{rate:.1}"));
        let spoken = match &figure {
            Some(figure) => tr!("The week to {}: {} mistakes a game", label, figure),
            None => tr!("The week to {}: no games", label),
        };
        let (figure, share) = (figure.unwrap_or_default().into(), rate.unwrap_or(0.0) / most);
        Bar { label: label.into(), figure, share, spoken: spoken.into() }
    })
}

fn slips(progress: &Progress, today: Day) -> Vec<Bar> {
    let mut counts = BTreeMap::<Slip, [usize; 2]>::new();
    for (day, slips) in progress.games() {
        let period = (today.0.saturating_sub(day.0) / RECENT_DAYS) as usize;
        for slip in slips.iter().filter(|_| period < 2) {
            counts.entry(*slip).or_default()[period] += 1;
        }
    }
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_by_key(|(_, counts)| Reverse(*counts));
    let most = counts.first().map_or(1, |(_, [recent, _])| *recent).max(1);
    let bar = |(slip, [recent, before]): (Slip, [usize; 2])| {
        let label = words::kind_of_mistake(slip);
        let figure = match before {
            0 => recent.to_string(),
            _ => tr!("{} (before: {})", recent, before),
        };
        let (spoken, share) = (format!("{label}: {figure}").into(), recent as f32 / most as f32);
        Bar { label: label.into(), figure: figure.into(), share, spoken }
    };
    counts.into_iter().map(bar).collect()
}
