//! A position with something to find in it.

use std::fmt;

use serde::{Deserialize, Serialize};
use wuzi_engine::Query;
use wuzi_rules::{Board, Colour, Point, Rule, Size};

/// What the side to move must do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Goal {
    /// Force a five.
    Win,
    /// Leave the opponent no win by threes and fours.
    Defend,
}

/// What a puzzle is about. The order is part of the book's and the journal's formats.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Theme {
    /// One move makes five.
    Five,
    /// One move makes an open four.
    OpenFour,
    /// Two open threes decide it.
    DoubleThree,
    /// A four and an open three decide it.
    FourThree,
    /// Two fours decide it.
    DoubleFour,
    /// A run of fours.
    Fours,
    /// A run of threes and fours.
    Threes,
    /// The winner is under threat at the start.
    Race,
    /// Black is caught on a forbidden point.
    Trap,
    /// The opponent must be stopped.
    Defence,
}

impl Theme {
    /// Every theme.
    pub const ALL: [Self; 10] = [
        Self::Five,
        Self::OpenFour,
        Self::DoubleThree,
        Self::FourThree,
        Self::DoubleFour,
        Self::Fours,
        Self::Threes,
        Self::Race,
        Self::Trap,
        Self::Defence,
    ];
}

/// A set of themes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Themes(u16);

impl Themes {
    /// Whether that is one of them.
    pub fn contains(self, theme: Theme) -> bool {
        self.0 >> theme as u16 & 1 == 1
    }

    /// In the order of [`Theme::ALL`].
    pub fn iter(self) -> impl Iterator<Item = Theme> {
        Theme::ALL.into_iter().filter(move |&theme| self.contains(theme))
    }
}

impl FromIterator<Theme> for Themes {
    fn from_iter<T: IntoIterator<Item = Theme>>(themes: T) -> Self {
        Self(themes.into_iter().fold(0, |bits, theme| bits | 1 << theme as u16))
    }
}

/// The same for positions that differ only by a turn, a reflection, a shift or the colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PuzzleId(u64);

impl fmt::Display for PuzzleId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

/// A proved position.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Puzzle {
    /// What wins, and what is forbidden.
    pub rule: Rule,
    /// The board's size.
    pub size: Size,
    /// Black's stones.
    #[serde(with = "by_name")]
    pub black: Vec<Point>,
    /// White's stones.
    #[serde(with = "by_name")]
    pub white: Vec<Point>,
    /// The latest stone, if it is known.
    pub last: Option<Point>,
    /// The solver's colour.
    pub to_move: Colour,
    /// What the solver must do.
    pub goal: Goal,
    /// Both sides' moves to the five or the foul. For a defence, one move that holds.
    #[serde(with = "by_name")]
    pub line: Vec<Point>,
    /// How hard it is, on the scale of a player's puzzle rating.
    pub rating: u16,
    /// What it is about.
    pub themes: Themes,
}

impl Puzzle {
    pub(crate) fn new(
        start: &Query,
        goal: Goal,
        line: Vec<Point>,
        (rating, themes): (u16, Themes),
    ) -> Self {
        let [black, white] = [Colour::Black, Colour::White].map(|wanted| {
            let stones = start.board.stones();
            stones.filter(|(_, colour)| *colour == wanted).map(|(point, _)| point).collect()
        });
        let (rule, size, last, to_move) = (start.rule, start.board.size(), start.last, start.turn);
        Self { rule, size, black, white, last, to_move, goal, line, rating, themes }
    }

    /// The position.
    pub fn start(&self) -> Query {
        let mut start = position(self.rule, self.size, [&self.black, &self.white], self.to_move);
        start.last = self.last;
        start
    }

    /// How many moves the winner needs, the five included.
    pub fn moves(&self) -> usize {
        self.line.len() / 2 + 1
    }

    /// What progress is kept by.
    pub fn id(&self) -> PuzzleId {
        let view = |symmetry: u8| {
            let turned = |point: &Point| {
                let (x, y) = (i16::from(point.column), i16::from(point.row));
                let (x, y) = if symmetry & 4 == 0 { (x, y) } else { (y, x) };
                [if symmetry & 1 == 0 { x } else { -x }, if symmetry & 2 == 0 { y } else { -y }]
            };
            let mut stones = Vec::new();
            for (colour, points) in [(Colour::Black, &self.black), (Colour::White, &self.white)] {
                stones.extend(points.iter().map(|point| (turned(point), colour == self.to_move)));
            }
            stones.sort();
            let [left, low] = stones.first().map_or([0, 0], |(at, _)| *at);
            let bytes = |([x, y], is_own): ([i16; 2], bool)| {
                [(x - left) as u8, (y - low) as u8, u8::from(is_own)]
            };
            stones.into_iter().flat_map(bytes).collect::<Vec<_>>()
        };
        // FNV-1a, since ids are stored and the standard hasher may change.
        let mix = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        PuzzleId((0..8).map(view).min().into_iter().flatten().fold(0xcbf2_9ce4_8422_2325, mix))
    }

    /// Whether it has a solution, and every point is on the board and used once.
    pub(crate) fn is_well_formed(&self) -> bool {
        let mut points = [&self.black[..], &self.white, &self.line].concat();
        points.sort();
        !self.line.is_empty()
            && points.windows(2).all(|pair| pair[0] != pair[1])
            && points.iter().chain(&self.last).all(|&point| self.size.contains(point))
    }
}

pub(crate) fn position(rule: Rule, size: Size, stones: [&[Point]; 2], turn: Colour) -> Query {
    let mut board = Board::new(size);
    for (colour, points) in [Colour::Black, Colour::White].into_iter().zip(stones) {
        points.iter().for_each(|&point| board.set(point, Some(colour)));
    }
    Query::new(board, rule, turn)
}

/// Points as one string, such as `h8 i9`.
mod by_name {
    use serde::{Deserialize, Deserializer, Serializer, de::Error};
    use wuzi_rules::Point;

    pub fn serialize<S: Serializer>(points: &[Point], to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(&points.iter().map(Point::to_string).collect::<Vec<_>>().join(" "))
    }

    pub fn deserialize<'a, D: Deserializer<'a>>(from: D) -> Result<Vec<Point>, D::Error> {
        let names = String::deserialize(from)?;
        names.split_whitespace().map(|name| name.parse().map_err(D::Error::custom)).collect()
    }
}
