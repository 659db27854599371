//! Rules, results and times in the player's language.

mod coach;
mod engine;
mod errors;
mod events;
mod guests;
mod refusals;
mod training;

use std::time::Duration;

use chrono::{DateTime, Datelike, Local};
pub(super) use coach::*;
pub(super) use engine::*;
pub(super) use errors::*;
pub(super) use events::*;
pub(super) use guests::*;
pub(super) use refusals::*;
use tr::tr;
pub(super) use training::*;
use wuzi_client::{Colours, Interface, InterfaceKind, Language, Tally};
use wuzi_protocol::{TableView, Terms, log::Reason};
use wuzi_rules::{Colour, Foul, Move, NamedOpening, Opening, Rule, Seat, Size, TimeControl};

/// The text that is composed here. The screens' own is in `ui/lang`.
const CHINESE: &str = include_str!("../../../lang/zh_CN.po");

/// Slint's half of this needs a window to exist already.
pub(super) fn select(language: Language) {
    let is_chinese = language.is_chinese();
    let _ = slint::select_bundled_translation(if is_chinese { "zh_CN" } else { "" });
    // `from_vec_u8` ignores its bytes. `from_path` takes what is no file's name as the content.
    match is_chinese.then(|| tr::PoTranslator::from_path(CHINESE.as_ref())) {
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

pub(super) fn time_control(clock: TimeControl) -> String {
    match clock {
        TimeControl::None => String::new(),
        TimeControl::Fischer { base_seconds, increment_seconds } => {
            format!("{} + {}", minutes(base_seconds), tr!("{} s", increment_seconds))
        }
        TimeControl::PerMove { seconds } => tr!("{} s a move", seconds),
    }
}

pub(super) fn terms(terms: &Terms) -> String {
    let clock = time_control(terms.clock);
    dotted([
        rule(terms.setup.rule),
        when(terms.setup.opening != Opening::Free, opening(terms.setup.opening)),
        when(terms.setup.size != Size::default(), format!("{0}×{0}", terms.setup.size.get())),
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

pub(super) fn tally(tally: Tally) -> String {
    let Tally { wins, losses, draws } = tally;
    let score = match wins.cmp(&losses) {
        _ if tally == Tally::default() => return String::new(),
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

pub(super) fn rating_change([before, after]: [i32; 2]) -> String {
    tr!("Rating {}", format!("{after} ({:+})", after.saturating_sub(before)))
}

pub(super) fn move_count(moves: usize) -> String {
    tr!("{n} move" | "{n} moves" % moves)
}

/// A game's winner as a score, or a dash if it has no result.
pub(super) fn score(result: Option<Option<Colour>>) -> &'static str {
    match result {
        Some(Some(Colour::Black)) => "1–0",
        Some(Some(Colour::White)) => "0–1",
        Some(None) => "½–½",
        None => "–",
    }
}

/// Nothing leaves it to chance.
fn own_seat(seat: Option<Seat>) -> String {
    match seat {
        Some(Seat::First) => tr!("you play Black"),
        Some(Seat::Second) => tr!("you play White"),
        None => tr!("colours by lot"),
    }
}

/// Where colours can be swapped, a seat says only who opens.
pub(super) fn part(terms: &Terms, seat: Option<Seat>) -> String {
    match (terms.setup.opening, seat) {
        (Opening::Free | Opening::Pro, _) | (_, None) => own_seat(seat),
        (_, Some(Seat::First)) => tr!("you open"),
        (_, Some(Seat::Second)) => tr!("they open"),
    }
}

pub(super) fn colours(colours: Colours) -> String {
    match colours {
        Colours::Alternate => tr!("colours alternate"),
        Colours::Black => own_seat(Some(Seat::First)),
        Colours::White => own_seat(Some(Seat::Second)),
    }
}

/// How a signed game ended, as `seat` or a stranger would say it.
pub(super) fn verdict(game: &TableView, seat: Option<Seat>) -> Option<String> {
    let outcome = game.outcome?;
    Some(match outcome.winner {
        Some(winner) if Some(winner) == seat => tr!("You win"),
        Some(winner) => tr!("{} wins", game.header.players[winner].name),
        None if outcome.reason.is_result() => tr!("Draw"),
        None => tr!("No result"),
    })
}

/// What a signed game's result rests on.
pub(super) fn proof(game: &TableView) -> String {
    match game.outcome {
        _ if game.awaits_ruling => tr!("Awaiting the server's ruling"),
        Some(outcome) if !outcome.reason.is_result() => tr!("This game does not count"),
        Some(outcome) if outcome.certified && game.header.pairing().is_some() => {
            tr!("Signed and certified")
        }
        Some(outcome) if outcome.certified => tr!("Signed by both players"),
        _ => tr!("Not signed by both players"),
    }
}

pub(super) fn interface(interface: &Interface) -> String {
    let kind = match interface.kind {
        InterfaceKind::Loopback => tr!("This computer only"),
        InterfaceKind::Network => String::new(),
        InterfaceKind::Vpn => "VPN".into(),
        InterfaceKind::Virtual => tr!("Virtual adapter"),
    };
    let addresses = interface.addresses.iter().map(ToString::to_string);
    dotted([when(!interface.in_use, tr!("Not used")), kind].into_iter().chain(addresses))
}
