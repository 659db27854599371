//! Puzzles, lessons and mistakes.

use chrono::{Days, NaiveDate};
use tr::tr;
use wuzi_client::Language;
use wuzi_engine::{Slip, Tactic};
use wuzi_rules::Colour;
use wuzi_train::{Day, Goal, Origin, Puzzle, Theme, Words};

use super::{colour, dotted, player, tactic_name};

/// A lesson brings its own translation.
pub(in crate::window) fn spoken_in(language: Language, words: Words) -> String {
    if language.is_chinese() { words.chinese } else { words.english }.into()
}

pub(in crate::window) fn puzzle_theme(theme: Theme) -> String {
    match theme {
        Theme::Five => tr!("Make five"),
        Theme::OpenFour => tactic_name(Tactic::OpenFour),
        Theme::DoubleThree => tactic_name(Tactic::DoubleThree),
        Theme::FourThree => tactic_name(Tactic::FourThree),
        Theme::DoubleFour => tactic_name(Tactic::DoubleFour),
        Theme::Fours => tr!("Continuous fours"),
        Theme::Threes => tr!("Threes and fours"),
        Theme::Race => tr!("Strike first"),
        Theme::Trap => tr!("Trap on a foul"),
        Theme::Defence => tr!("Defence"),
    }
}

/// Its sign, and what it means to a newcomer.
pub(in crate::window) fn theme_gist(theme: Theme) -> (&'static str, String) {
    match theme {
        Theme::Five => ("5", tr!("One stone ends the game")),
        Theme::OpenFour => ("4", tr!("Four in a row, with both ends free")),
        Theme::DoubleThree => ("3·3", tr!("Only one of them can be blocked")),
        Theme::FourThree => ("4·3", tr!("The four is blocked, and the three wins")),
        Theme::DoubleFour => ("4·4", tr!("One stone, and two ways to make five")),
        Theme::Fours => ("VCF", tr!("Every reply is forced, to the end")),
        Theme::Threes => ("VCT", tr!("Keep threatening until it is too much")),
        Theme::Race => ("!", tr!("You are under threat, but you are faster")),
        Theme::Trap => ("×", tr!("Make a four that Black may not block")),
        Theme::Defence => ("?", tr!("See the attack coming, and stop it")),
    }
}

pub(in crate::window) fn puzzle_goal(puzzle: &Puzzle) -> String {
    match puzzle.goal {
        Goal::Win => tr!("Win in {n} move" | "Win in {n} moves" % puzzle.moves()),
        Goal::Defend => tr!("Stop {}", colour(puzzle.to_move.other())),
    }
}

pub(in crate::window) fn to_play(side: Colour) -> String {
    match side {
        Colour::Black => tr!("Black to play"),
        Colour::White => tr!("White to play"),
    }
}

pub(in crate::window) fn kind_of_mistake(slip: Slip) -> String {
    match slip {
        Slip::MissedFive => tr!("Missed a five"),
        Slip::MissedFours => tr!("Missed a win by fours"),
        Slip::MissedThreats => tr!("Missed a win by threes and fours"),
        Slip::IgnoredFour => tr!("Left a four unblocked"),
        Slip::IgnoredThree => tr!("Left an open three unblocked"),
        Slip::AllowedTrap => tr!("Walked into a trap on a foul"),
        Slip::AllowedFours => tr!("Allowed a win by fours"),
        Slip::AllowedThreats => tr!("Allowed a win by threes and fours"),
        _ => tr!("Mistake"),
    }
}

/// The game and the move that a mistake is from.
pub(in crate::window) fn origin(origin: &Origin) -> String {
    let rival = player(&origin.opponent).into();
    dotted([month_and_day(origin.day), rival, tr!("move {}", origin.mistake.number)])
}

/// As short as a chart needs.
pub(in crate::window) fn month_and_day(day: Day) -> String {
    let date = NaiveDate::default().checked_add_days(Days::new(day.0.into()));
    date.unwrap_or_default().format("%m-%d").to_string()
}

pub(in crate::window) fn comes_back(due: Day, today: Day) -> String {
    match due.0.saturating_sub(today.0) {
        0 => String::new(),
        1 => tr!("It comes back tomorrow."),
        days => tr!("It comes back in {} days.", days),
    }
}
