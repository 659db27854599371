//! Rules, results and times in the player's language.

mod engine;
mod errors;

use std::time::Duration;

use chrono::{DateTime, Datelike, Local};
pub(super) use engine::*;
pub(super) use errors::*;
use tr::tr;
use wuzi_client::{Language, Tally};
use wuzi_protocol::{Terms, log::Reason};
use wuzi_rules::{Colour, Foul, Move, NamedOpening, Opening, Rule, Size, TimeControl};

/// Slint's half of this needs a window to exist already.
pub(super) fn select(language: Language) {
    let is_chinese = match language {
        Language::System => sys_locale::get_locale().is_some_and(|locale| locale.starts_with("zh")),
        Language::English => false,
        Language::Chinese => true,
    };
    let _ = slint::select_bundled_translation(if is_chinese { "zh_CN" } else { "" });
    // `from_vec_u8` ignores its bytes. `from_path` takes what is no file's name as the content.
    match is_chinese.then(|| tr::PoTranslator::from_path(wuzi_ui::CHINESE.as_ref())) {
        Some(Ok(translator)) => tr::set_translator!(translator),
        _ => tr::unset_translator!(),
    }
}

pub(super) fn dotted(parts: impl IntoIterator<Item = String>) -> String {
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" · ")
}

/// Chinese puts no space after a full stop.
pub(super) fn sentences(parts: impl IntoIterator<Item = String>) -> String {
    parts.into_iter().collect::<Vec<_>>().join(" ").replace("。 ", "。")
}

pub(super) fn when(condition: bool, text: String) -> String {
    if condition { text } else { String::new() }
}

pub(super) fn colour(colour: Colour) -> String {
    match colour {
        Colour::Black => tr!("Black"),
        Colour::White => tr!("White"),
    }
}

pub(super) fn action(action: Move) -> String {
    action.point().map_or_else(|| tr!("Pass"), |point| point.to_string().to_uppercase())
}

pub(super) fn rule(rule: Rule) -> String {
    match rule {
        Rule::Freestyle => tr!("Freestyle"),
        Rule::Standard => tr!("Standard"),
        Rule::Renju => tr!("Renju"),
        Rule::Caro => "Caro".into(),
    }
}

pub(super) fn rule_hint(rule: Rule) -> String {
    match rule {
        Rule::Freestyle => tr!("Five or more in a row wins."),
        Rule::Standard => tr!("Exactly five in a row wins."),
        Rule::Renju => {
            tr!("Black needs exactly five, and may make no double three, double four or overline.")
        }
        Rule::Caro => tr!(
            "Five or more win, but not a five between two opposing stones. The edge does not block."
        ),
    }
}

pub(super) fn opening(opening: Opening) -> String {
    if opening == Opening::Free { tr!("Open play") } else { opening.to_string() }
}

/// Empty unless the first three stones are one of Renju's 26 openings.
pub(super) fn named_opening(moves: &[Move], size: Size) -> String {
    let [Move::Place(first), Move::Place(second), Move::Place(third), ..] = *moves else {
        return String::new();
    };
    let Some(named) = NamedOpening::of([first, second, third], size) else { return String::new() };
    tr!(
        "{0} {1} ({2}{3})",
        named.chinese,
        named.romaji,
        if named.is_direct { 'D' } else { 'I' },
        named.number
    )
}

pub(super) fn foul(foul: Foul) -> String {
    match foul {
        Foul::Overline => tr!("an overline"),
        Foul::DoubleFour => tr!("a double four"),
        Foul::DoubleThree => tr!("a double three"),
    }
}

pub(super) fn winner(winner: Option<Colour>) -> String {
    winner.map_or_else(|| tr!("Draw"), |winner| tr!("{} wins", colour(winner)))
}

pub(super) fn minutes(seconds: u32) -> String {
    if seconds.is_multiple_of(60) { tr!("{} min", seconds / 60) } else { tr!("{} s", seconds) }
}

pub(super) fn terms(terms: &Terms) -> String {
    let clock = match terms.clock {
        TimeControl::None => String::new(),
        TimeControl::Fischer { base_seconds, increment_seconds } => {
            format!("{} + {}", minutes(base_seconds), tr!("{} s", increment_seconds))
        }
        TimeControl::PerMove { seconds } => tr!("{} s a move", seconds),
    };
    dotted([
        rule(terms.setup.rule),
        when(terms.setup.opening != Opening::Free, opening(terms.setup.opening)),
        format!("{0}×{0}", terms.setup.size.get()),
        clock,
        when(!terms.setup.passing, tr!("no passing")),
        when(!terms.takebacks, tr!("no takebacks")),
        when(terms.private, tr!("private")),
        when(
            terms.grace() != Terms::default().grace(),
            tr!("{} s to reconnect", terms.grace_seconds),
        ),
    ])
}

/// No online game has takebacks, so that goes without saying.
pub(super) fn online_terms(chosen: &Terms) -> String {
    dotted([
        if chosen.can_be_rated() { tr!("Rated") } else { tr!("Unrated") },
        terms(&Terms { takebacks: true, ..*chosen }),
    ])
}

/// Rounded up, so that a clock reads 0:00 only when it has fallen.
pub(super) fn clock(left: Duration) -> String {
    match left.as_millis().div_ceil(1000) {
        seconds @ ..3600 => format!("{}:{:02}", seconds / 60, seconds % 60),
        seconds => format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60),
    }
}

fn local_time(seconds: u64) -> DateTime<Local> {
    let instant = seconds.try_into().ok().and_then(|seconds| DateTime::from_timestamp(seconds, 0));
    instant.filter(|instant| instant.year() < 10_000).unwrap_or_default().into()
}

pub(super) fn day(seconds: u64) -> String {
    local_time(seconds).date_naive().to_string()
}

pub(super) fn date(seconds: u64) -> String {
    match (Local::now().date_naive() - local_time(seconds).date_naive()).num_days() {
        0 => local_time(seconds).format("%H:%M").to_string(),
        1 => tr!("yesterday"),
        _ => day(seconds),
    }
}

pub(super) fn record(record: Tally) -> String {
    let Tally { wins, losses, draws } = record;
    let score = match wins.cmp(&losses) {
        _ if record == Tally::default() => return String::new(),
        std::cmp::Ordering::Greater => tr!("you lead {}–{}", wins, losses),
        std::cmp::Ordering::Less => tr!("you trail {}–{}", wins, losses),
        std::cmp::Ordering::Equal => tr!("level at {}–{}", wins, losses),
    };
    dotted([score, when(draws > 0, tr!("{} drawn", draws))])
}

pub(super) fn reason(reason: Reason) -> String {
    match reason {
        Reason::Five => tr!("Five in a row"),
        Reason::FullBoard => tr!("The board is full"),
        Reason::TwoPasses => tr!("Both players passed"),
        Reason::Agreement => tr!("By agreement"),
        Reason::Time => tr!("Time ran out"),
        Reason::Resignation => tr!("By resignation"),
        Reason::Fork => tr!("The loser signed two different moves for one turn"),
        Reason::Abandoned => tr!("The loser left the game"),
        Reason::Disputed => tr!("A claim is disputed"),
        Reason::Aborted => tr!("Aborted before both had moved"),
        Reason::Restarted => tr!("Restarted by agreement"),
    }
}

pub(super) fn result_against(name: &str, has_won: Option<bool>, reason: Reason) -> String {
    match has_won {
        Some(true) => tr!("Won against {}", name),
        Some(false) => tr!("Lost to {}", name),
        None if reason.is_result() => tr!("Drew with {}", name),
        None => tr!("No result against {}", name),
    }
}

pub(super) fn rating_change([before, after]: [i32; 2]) -> String {
    tr!("Rating {}", format!("{after} ({:+})", after.saturating_sub(before)))
}
