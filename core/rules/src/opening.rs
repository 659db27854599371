//! Opening rules, each a script of who does what before ordinary play begins.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::{Colour, Point, Size};

/// The order of variants is part of the log format.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Opening {
    /// The first seat plays black, anywhere.
    #[default]
    Free,
    /// The first stone in the centre, and the third outside the central 5×5.
    Pro,
    /// One player places three stones, and the other takes a colour or adds two.
    Swap2,
    /// Two chances to swap, and up to eight fifth moves for White to pick from.
    Soosyrv8,
    /// A chance to swap after each of the first five stones, or ten fifth moves on offer.
    Taraguchi10,
}

/// What a player does in an opening besides placing stones. The order is part of the log format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Choice {
    /// Leave the colours as they are.
    Keep,
    /// Exchange colours. The stones stay.
    Swap,
    /// Swap2: add a white and a black stone, and leave the choice of colours to the opener.
    AddTwo,
    /// Taraguchi-10: keep Black and offer ten fifth moves.
    OfferTen,
    /// Soosyrv-8: how many fifth moves Black must offer.
    Declare(u8),
    /// Propose this point for the fifth stone.
    Offer(Point),
}

/// What the seat to act must do now.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// The opening is over.
    Play,
    /// Place a stone in that zone.
    Place(Zone),
    /// Keep the colours, swap them, or make the third choice if there is one.
    Decide(Option<Choice>),
    /// Say how many fifth moves Black must offer.
    Declare,
    /// Propose a point for the fifth stone.
    Offer,
    /// Place the black stone on one of the points offered.
    Pick,
}

/// Where a stone may go, by the side of a square around the centre.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Zone {
    /// The whole board.
    Anywhere,
    /// Inside the square.
    Within(u8),
    /// Outside it.
    Outside(u8),
}

impl Zone {
    /// Whether the zone has that point, on a board of that size.
    pub fn contains(self, point: Point, size: Size) -> bool {
        let centre = size.centre();
        let reach = point.column.abs_diff(centre.column).max(point.row.abs_diff(centre.row));
        match self {
            Self::Anywhere => true,
            Self::Within(side) => reach <= side / 2,
            Self::Outside(side) => reach > side / 2,
        }
    }
}

pub(crate) const MAX_DECLARED: u8 = 8;

/// Each step is for whoever holds that colour at the time.
pub(crate) type Script = &'static [(Colour, Step)];

mod scripts {
    use super::{
        Choice, Script,
        Step::{Decide, Declare, Offer, Pick, Place},
        Zone::{Anywhere, Outside, Within},
    };
    use crate::Colour::{Black, White};

    pub const PRO: Script =
        &[(Black, Place(Within(1))), (White, Place(Anywhere)), (Black, Place(Outside(5)))];
    pub const SWAP2: Script = &[
        (Black, Place(Anywhere)),
        (Black, Place(Anywhere)),
        (Black, Place(Anywhere)),
        (White, Decide(Some(Choice::AddTwo))),
    ];
    pub const ADD_TWO: Script =
        &[(White, Place(Anywhere)), (White, Place(Anywhere)), (Black, Decide(None))];
    pub const SOOSYRV: Script = &[
        (Black, Place(Within(1))),
        (Black, Place(Within(3))),
        (Black, Place(Within(5))),
        (White, Decide(None)),
        (White, Place(Anywhere)),
        (White, Declare),
        (Black, Decide(None)),
        (Black, Offer),
        (White, Pick),
    ];
    pub const TARAGUCHI: Script = &[
        (Black, Place(Within(1))),
        (White, Decide(None)),
        (White, Place(Within(3))),
        (Black, Decide(None)),
        (Black, Place(Within(5))),
        (White, Decide(None)),
        (White, Place(Within(7))),
        (Black, Decide(Some(Choice::OfferTen))),
        (Black, Place(Within(9))),
        (White, Decide(None)),
    ];
    pub const OFFER_TEN: Script = &[(Black, Offer), (White, Pick)];
}

impl Opening {
    /// Every opening rule, the simplest first.
    pub const ALL: [Self; 5] =
        [Self::Free, Self::Pro, Self::Swap2, Self::Soosyrv8, Self::Taraguchi10];

    pub(crate) fn script(self) -> Script {
        match self {
            Self::Free => &[],
            Self::Pro => scripts::PRO,
            Self::Swap2 => scripts::SWAP2,
            Self::Soosyrv8 => scripts::SOOSYRV,
            Self::Taraguchi10 => scripts::TARAGUCHI,
        }
    }
}

impl Choice {
    /// The script that this choice leads to, in place of the rest of the usual one.
    pub(crate) fn branch(self) -> Option<Script> {
        match self {
            Self::AddTwo => Some(scripts::ADD_TWO),
            Self::OfferTen => Some(scripts::OFFER_TEN),
            _ => None,
        }
    }
}

impl fmt::Display for Opening {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Free => "free",
            Self::Pro => "Pro",
            Self::Swap2 => "Swap2",
            Self::Soosyrv8 => "Soosyrv-8",
            Self::Taraguchi10 => "Taraguchi-10",
        })
    }
}

/// Text that names no [`Opening`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the openings are free, pro, swap2, soosyrv-8 and taraguchi-10")]
pub struct UnknownOpening;

impl FromStr for Opening {
    type Err = UnknownOpening;

    fn from_str(text: &str) -> Result<Self, UnknownOpening> {
        let plain = |text: &str| text.to_lowercase().replace('-', "");
        Self::ALL
            .into_iter()
            .find(|opening| plain(&opening.to_string()) == plain(text))
            .ok_or(UnknownOpening)
    }
}

impl fmt::Display for Choice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Keep => f.write_str("keep"),
            Self::Swap => f.write_str("swap"),
            Self::AddTwo => f.write_str("add-two"),
            Self::OfferTen => f.write_str("offer-ten"),
            Self::Declare(count) => write!(f, "declare {count}"),
            Self::Offer(point) => write!(f, "offer {point}"),
        }
    }
}
