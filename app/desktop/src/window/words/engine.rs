//! The computer player, and what it says of a game.

use std::borrow::Cow;

use tr::tr;
use wuzi_client::Opponent;
use wuzi_engine::{Grade, Level, Tactic};
use wuzi_gomocup::EngineFault;

pub(in crate::window) fn opponent(opponent: &Opponent) -> String {
    match opponent {
        Opponent::Level(level) => tr!("Computer, level {}", level),
        Opponent::Program(_) => opponent.to_string(),
    }
}

/// A name in a record, where the computer has the same one in every language.
pub(in crate::window) fn player(name: &str) -> Cow<'_, str> {
    Opponent::level_named(name)
        .map_or(name.into(), |level| opponent(&Opponent::Level(level)).into())
}

pub(in crate::window) fn level_hint(level: Level) -> String {
    match level.get() {
        1 => tr!("For a first game: it often overlooks your threats."),
        2 => tr!("It sometimes overlooks an open three."),
        3 => tr!("It answers every threat, but makes no plans."),
        4 => tr!("It knows good shape, and sets simple traps."),
        5 => tr!("It looks a few moves ahead."),
        6 => tr!("It finds most forced wins."),
        7 => tr!("It looks far ahead."),
        _ => tr!("Its best play, at a second a move."),
    }
}

pub(in crate::window) fn engine_fault(engine: &Opponent, fault: &EngineFault) -> String {
    let name = opponent(engine);
    match fault {
        EngineFault::CannotStart(why) => tr!("{} cannot be started: {}", name, why),
        EngineFault::Silent => tr!("{} has not answered in time", name),
        EngineFault::Refused(why) => tr!("{} refuses this game: {}", name, why),
        EngineFault::Illegal(action) => {
            tr!("{} played an illegal move: {}", name, action.to_uppercase())
        }
        _ => tr!("{} has crashed or quit", name),
    }
}

pub(in crate::window) fn percent(chance: f32) -> String {
    format!("{:.0}%", 100.0 * chance)
}

pub(in crate::window) fn grade(grade: Grade) -> String {
    match grade {
        Grade::Best => tr!("Best"),
        Grade::Good => tr!("Good"),
        Grade::Inaccuracy => tr!("Inaccuracy"),
        Grade::Mistake => tr!("Mistake"),
        Grade::Blunder => tr!("Blunder"),
    }
}

pub(in crate::window) fn grade_mark(grade: Grade) -> &'static str {
    match grade {
        Grade::Best | Grade::Good => "",
        Grade::Inaccuracy => "?!",
        Grade::Mistake => "?",
        Grade::Blunder => "??",
    }
}

pub(in crate::window) fn tactic(tactic: Tactic) -> String {
    match tactic {
        Tactic::OpenThree => tr!("an open three"),
        Tactic::Four => tr!("a four"),
        Tactic::DoubleThree => tr!("two open threes"),
        Tactic::FourThree => tr!("a four-three"),
        Tactic::DoubleFour => tr!("two fours"),
        Tactic::OpenFour => tr!("an open four"),
        Tactic::Five => tr!("a five"),
    }
}
