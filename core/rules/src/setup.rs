use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::{Opening, Point};

/// What wins. The order of variants is part of the log format.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Rule {
    /// Five or more in a row.
    #[default]
    Freestyle,
    /// Exactly five: a longer row is legal and wins nothing.
    Standard,
    /// Black needs exactly five, and may make no overline, double four or double three.
    Renju,
    /// Five or more, but a five between two opposing stones wins nothing. The edge does not block.
    Caro,
}

impl Rule {
    /// Every rule.
    pub const ALL: [Self; 4] = [Self::Freestyle, Self::Standard, Self::Renju, Self::Caro];
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Freestyle => "freestyle",
            Self::Standard => "standard",
            Self::Renju => "renju",
            Self::Caro => "caro",
        })
    }
}

/// Text that names no [`Rule`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the rules are freestyle, standard, renju and caro")]
pub struct UnknownRule;

impl FromStr for Rule {
    type Err = UnknownRule;

    fn from_str(text: &str) -> Result<Self, UnknownRule> {
        Self::ALL
            .into_iter()
            .find(|rule| rule.to_string().eq_ignore_ascii_case(text))
            .ok_or(UnknownRule)
    }
}

/// The number of lines along each side of the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "u8", into = "u8")]
pub struct Size(u8);

impl Size {
    /// The smallest board.
    pub const MIN: Self = Self(9);
    /// The largest board.
    pub const MAX: Self = Self(20);

    /// The number of lines.
    pub const fn get(self) -> u8 {
        self.0
    }

    /// The number of points.
    pub fn area(self) -> usize {
        usize::from(self.0).pow(2)
    }

    /// Whether the point is on the board.
    pub fn contains(self, point: Point) -> bool {
        point.column < self.0 && point.row < self.0
    }

    /// On an even board, the point above and to the right of the middle.
    pub fn centre(self) -> Point {
        Point::new(self.0 / 2, self.0 / 2)
    }

    /// Whether the board has a dot there.
    pub fn is_star(self, point: Point) -> bool {
        let inset = if self.0 < 12 { 2 } else { 3 };
        let is_corner =
            [point.column, point.row].iter().all(|&at| at == inset || at == self.0 - 1 - inset);
        is_corner || (self.0 % 2 == 1 && point == self.centre())
    }

    /// Every point, row by row from the bottom left.
    pub fn points(self) -> impl Iterator<Item = Point> {
        (0..self.0).flat_map(move |row| (0..self.0).map(move |column| Point { column, row }))
    }
}

impl Default for Size {
    fn default() -> Self {
        Self(15)
    }
}

/// A number or text that is no [`Size`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a board has {} to {} lines", Size::MIN.0, Size::MAX.0)]
pub struct BadSize;

impl TryFrom<u8> for Size {
    type Error = BadSize;

    fn try_from(lines: u8) -> Result<Self, BadSize> {
        (Self::MIN.0..=Self::MAX.0).contains(&lines).then_some(Self(lines)).ok_or(BadSize)
    }
}

impl From<Size> for u8 {
    fn from(size: Size) -> u8 {
        size.0
    }
}

impl FromStr for Size {
    type Err = BadSize;

    fn from_str(text: &str) -> Result<Self, BadSize> {
        text.parse::<u8>().map_err(|_| BadSize)?.try_into()
    }
}

/// All that decides which moves are legal and which win.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Setup {
    /// What wins.
    pub rule: Rule,
    /// The board's size.
    pub size: Size,
    /// How the first stones are placed.
    pub opening: Opening,
    /// Whether a player may pass.
    pub passing: bool,
}

impl Default for Setup {
    fn default() -> Self {
        Self { rule: Rule::default(), size: Size::default(), opening: Opening::Free, passing: true }
    }
}
