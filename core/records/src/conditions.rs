//! The opening rule, the choices made under it and the clock, as properties of a record's root.

use wuzi_rules::{Choice, Move, Opening, TimeControl};

use crate::{Properties, Record, properties::OTHER_FIFTHS};

/// Each value is the number of stones on the board and what was chosen then, as in `3:swap`.
pub(crate) const CHOICE: &str = "CHOICE";

/// How a game was played, as far as its record says.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Conditions {
    /// Nothing if it is not named, or is not one that Wuzi plays.
    pub opening: Option<Opening>,
    /// Swaps and the like, each with the number of stones that came before it.
    pub choices: Vec<(usize, Choice)>,
    /// The clock, unless it is of a kind that Wuzi lacks.
    pub clock: TimeControl,
    /// How many of the first moves an opening rule governed. Nothing if the record does not say.
    pub opening_moves: Option<usize>,
}

impl Record {
    /// What it says of the opening rule and the clock.
    pub fn conditions(&self) -> Conditions {
        let root = self.properties(Self::ROOT);
        let choices: Vec<_> = root.values(CHOICE).filter_map(choice).collect();
        let named = ["ON", "RU"].into_iter().find_map(|name| opening_named(root.get(name)?));
        // With no choice on record, Swap2's two further stones may have been played.
        let is_short = choices.first().is_some_and(|&(_, first)| first != Choice::AddTwo);
        let opening_moves = match named {
            Some((Some(Opening::Swap2), _)) if is_short => Some(3),
            Some((_, moves)) => Some(moves),
            None => root.get(OTHER_FIFTHS).map(|_| 5),
        };
        let opening = named.and_then(|(opening, _)| opening);
        Conditions { opening, choices, clock: clock(root).unwrap_or_default(), opening_moves }
    }

    /// Notes how the game was played. `played` is every move in order, choices included.
    pub fn set_conditions(
        &mut self,
        opening: Opening,
        played: impl IntoIterator<Item = Move>,
        clock: TimeControl,
    ) {
        let root = self.properties_mut(Self::ROOT);
        ["ON", "SW", CHOICE, "TM", "OT"].into_iter().for_each(|name| root.remove(name));
        root.push("ON", &opening.to_string());
        let (mut stones, mut is_swapped) = (0, None);
        for action in played {
            let Move::Choose(choice) = action else {
                stones += 1;
                continue;
            };
            root.push(CHOICE, &format!("{stones}:{choice}"));
            *is_swapped.get_or_insert(false) ^= choice == Choice::Swap;
        }
        if let Some(is_swapped) = is_swapped {
            root.push("SW", if is_swapped { "True" } else { "False" });
        }
        let (base, overtime) = match clock {
            TimeControl::None => return,
            TimeControl::Fischer { base_seconds, increment_seconds: 0 } => {
                (base_seconds, "".into())
            }
            TimeControl::Fischer { base_seconds, increment_seconds } => {
                (base_seconds, format!("{increment_seconds} fischer"))
            }
            TimeControl::PerMove { seconds } => (0, format!("1x{seconds} byo-yomi")),
        };
        root.push("TM", &base.to_string());
        root.push_given("OT", &overtime);
    }
}

/// The opening rule that a text names, if Wuzi plays it, and the most stones that it governs.
fn opening_named(text: &str) -> Option<(Option<Opening>, usize)> {
    let text = text.to_lowercase();
    let joined: String = text.chars().filter(|c| c.is_alphanumeric()).collect();
    let has_word = |word| text.split(|c: char| !c.is_alphabetic()).any(|held| held == word);
    let has_any = |parts: &[&str]| parts.iter().any(|part| joined.contains(part));
    Some(match () {
        () if has_any(&["swap2"]) => (Some(Opening::Swap2), 5),
        () if has_any(&["soosyrv8", "soosõrv8"]) => (Some(Opening::Soosyrv8), 5),
        () if has_any(&["taraguchi10"]) => (Some(Opening::Taraguchi10), 5),
        () if has_any(&["soos", "taraguchi", "yamaguchi", "tarannikov", "sakata"]) => (None, 5),
        () if has_word("rif") || has_any(&["swap5", "山口", "索索夫", "塔拉"]) => (None, 5),
        () if has_any(&["longpro", "swap"]) => (None, 3),
        () if has_word("pro") => (Some(Opening::Pro), 3),
        () if has_word("free") => (Some(Opening::Free), 0),
        () => return None,
    })
}

fn choice(value: &str) -> Option<(usize, Choice)> {
    let (stones, text) = value.split_once(':')?;
    let plain = [Choice::Keep, Choice::Swap, Choice::AddTwo, Choice::OfferTen];
    let choice = match text.split_once(' ') {
        Some(("declare", count)) => Choice::Declare(count.parse().ok()?),
        Some(("offer", point)) => Choice::Offer(point.parse().ok()?),
        _ => plain.into_iter().find(|choice| choice.to_string() == text)?,
    };
    Some((stones.parse().ok()?, choice))
}

fn clock(root: &Properties) -> Option<TimeControl> {
    let seconds = |text: &str| text.split('.').next()?.trim().parse().ok();
    let base_seconds = seconds(root.get("TM")?)?;
    let overtime = root.get("OT").unwrap_or("0 fischer").to_lowercase();
    let clock = match overtime.trim().split_once(' ')? {
        (increment, "fischer") | ("fischer", increment) => {
            TimeControl::Fischer { base_seconds, increment_seconds: seconds(increment)? }
        }
        (periods, "byo-yomi") if base_seconds == 0 => {
            TimeControl::PerMove { seconds: seconds(periods.strip_prefix("1x")?)? }
        }
        _ => return None,
    };
    clock.is_valid().then_some(clock)
}
