//! Attacks and mistakes, as players speak of them.

use slint::StyledText;
use tr::tr;
use wuzi_engine::{Means, Reviewed, Slip, Tactic};
use wuzi_rules::{Move, Point};
use wuzi_study::Attack;

use super::{action, colour, foul, kind_of_mistake, tactic};

/// Beyond these, the threats that lead up to a win are only counted.
const THREATS_NAMED: usize = 2;

/// As short as the board needs.
pub(in crate::window) fn tactic_name(tactic: Tactic) -> String {
    match tactic {
        Tactic::OpenThree => tr!("Open three"),
        Tactic::Four => tr!("Four"),
        Tactic::DoubleThree => tr!("Two open threes"),
        Tactic::FourThree => tr!("Four-three"),
        Tactic::DoubleFour => tr!("Two fours"),
        Tactic::OpenFour => tr!("Open four"),
        Tactic::Five => tr!("Five"),
    }
}

pub(in crate::window) fn means(means: Means) -> String {
    match means {
        Means::Fours => tr!("By continuous fours"),
        Means::Threes => tr!("By threes and fours"),
        Means::Threats => tr!("By threes, fours and quiet threats"),
    }
}

pub(in crate::window) fn listed(parts: impl IntoIterator<Item = String>) -> String {
    parts.into_iter().reduce(|all, next| tr!("{}, {}", all, next)).unwrap_or_default()
}

/// For the coach's own sentences, which hold no name of a player.
pub(in crate::window) fn with_points_in_bold(text: &str) -> StyledText {
    let is_break = |letter: char| !letter.is_ascii_alphanumeric();
    let marked = text.split_inclusive(is_break).map(|piece| {
        let word = piece.trim_end_matches(is_break);
        match word.parse::<Point>() {
            Ok(_) => format!("**{word}**{}", &piece[word.len()..]),
            Err(_) => piece.to_owned(),
        }
    });
    StyledText::from_markdown(&marked.collect::<String>())
        .unwrap_or_else(|_| StyledText::from_plain_text(text))
}

/// Such as "a four at K7, then a four-three at L7".
pub(in crate::window) fn attack(attack: &Attack) -> String {
    let name = |point: Point| action(Move::Place(point));
    let step = |&(point, made): &(Point, Option<Tactic>)| match made {
        Some(made) => tr!("{0} at {1}", tactic(made), name(point)),
        None => tr!("a quiet threat at {}", name(point)),
    };
    let lead_up = match &attack.threats[..] {
        [first, rest @ ..] if rest.len() >= THREATS_NAMED => {
            let are_fours = rest.iter().all(|(_, made)| *made == Some(Tactic::Four));
            let more = match are_fours {
                true => tr!("{}, {} fours", step(first), rest.len()),
                false => tr!("{}, {} more threats", step(first), rest.len()),
            };
            Some(more)
        }
        few => few.iter().map(step).reduce(|all, next| tr!("{0}, and {1}", all, next)),
    };
    let blow = attack.blow.map(|(point, made)| step(&(point, Some(made))));
    let moves = lead_up.into_iter().chain(blow).reduce(|all, last| tr!("{}, then {}", all, last));
    match (moves.unwrap_or_default(), attack.trap) {
        (moves, Some((point, kind))) => {
            tr!("{}, which Black cannot block, as {} would be {}", moves, name(point), foul(kind))
        }
        (moves, None) => moves,
    }
}

/// What matters about a move, in a few words.
pub(in crate::window) fn gist(reviewed: &Reviewed) -> String {
    let (side, opponent) = (colour(reviewed.colour), colour(reviewed.colour.other()));
    match reviewed.slip {
        _ if reviewed.is_opening => tr!("Not graded"),
        _ if reviewed.was_trapped => tr!("Trapped on a forbidden point"),
        Some(Slip::Foul) => tr!("A forbidden move loses at once"),
        Some(slip @ (Slip::MissedFive | Slip::MissedFours | Slip::MissedThreats)) => {
            kind_of_mistake(slip)
        }
        Some(Slip::IgnoredFour) => tr!("Overlooked {}'s four", opponent),
        Some(Slip::IgnoredThree) => tr!("Overlooked {}'s open three", opponent),
        Some(Slip::AllowedTrap) => tr!("Overlooked a trap on a foul"),
        Some(Slip::AllowedFours) => tr!("Overlooked {}'s fours", opponent),
        Some(Slip::AllowedThreats) => tr!("Overlooked {}'s attack", opponent),
        Some(_) => tr!("{} had a stronger move", side),
        None if reviewed.traps.is_some() => tr!("Traps Black on a foul"),
        None => match reviewed.made {
            Some(made) => tr!("{} makes {}", side, tactic(made)),
            None => tr!("{}'s move", side),
        },
    }
}
