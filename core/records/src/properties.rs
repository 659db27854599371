//! Whatever else a file says of a game or a move, kept under SGF's names so that saving loses nothing.

use wuzi_rules::{Point, Size};

use crate::{
    Symmetry, conditions,
    spelling::{area, letters, point},
};

const MAX_NAME_LETTERS: usize = 64;
/// A record holds these in other ways, or writes them anew.
const RESERVED: [&str; 16] =
    ["B", "W", "AB", "AW", "AE", "PL", "C", "LB", "PB", "PW", "EV", "DT", "GM", "FF", "CA", "SZ"];
/// Besides those of marks.
const POINT_LISTS: [&str; 7] = ["SL", "DD", "VW", "TB", "TW", "L", "M"];
const DIGITS: [&str; 10] =
    ["ZERO", "ONE", "TWO", "THREE", "FOUR", "FIVE", "SIX", "SEVEN", "EIGHT", "NINE"];
/// The fifth moves that were turned down. Programs write `5A`, which is not SGF.
pub(crate) const OTHER_FIFTHS: &str = "FIVEA";
/// The milliseconds that a move took.
pub(crate) const TIME_TAKEN: &str = "MS";

/// A shape drawn on a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mark {
    /// △
    Triangle,
    /// □
    Square,
    /// ○
    Circle,
    /// ×
    Cross,
}

impl Mark {
    /// Every mark.
    pub const ALL: [Self; 4] = [Self::Triangle, Self::Square, Self::Circle, Self::Cross];

    fn name(self) -> &'static str {
        match self {
            Self::Triangle => "TR",
            Self::Square => "SQ",
            Self::Circle => "CR",
            Self::Cross => "MA",
        }
    }
}

/// A node's SGF properties, other than those that [`Info`](crate::Info) and
/// [`Notes`](crate::Notes) stand for.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Properties {
    /// Names and values by turns, each ended by NUL. A large file may have some on every move.
    text: String,
}

impl Properties {
    pub(crate) const NONE: &Self = &Self { text: String::new() };

    /// Each value with its name, in the order that they were added.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        let mut pieces = self.text.split_terminator('\0');
        std::iter::from_fn(move || pieces.next().zip(pieces.next()))
    }

    /// All the values under a name.
    pub fn values<'a>(&'a self, name: &str) -> impl Iterator<Item = &'a str> {
        self.iter().filter(move |(held, _)| *held == name).map(|(_, value)| value)
    }

    /// The last value under a name.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.values(name).last()
    }

    /// Adds a value. The name is put in capitals with its digits spelt out, as SGF demands, and one
    /// that stands for a move, a note or the like is refused.
    pub fn push(&mut self, name: &str, value: &str) {
        let start = self.text.len();
        for byte in name.bytes().filter(u8::is_ascii_alphanumeric).take(MAX_NAME_LETTERS) {
            match byte {
                b'0'..=b'9' => self.text += DIGITS[usize::from(byte - b'0')],
                letter => self.text.push(letter.to_ascii_uppercase().into()),
            }
        }
        self.text.truncate(start + MAX_NAME_LETTERS);
        if self.text.len() == start || RESERVED.contains(&&self.text[start..]) {
            return self.text.truncate(start);
        }
        self.text.push('\0');
        self.text.extend(value.split('\0'));
        self.text.push('\0');
    }

    /// Takes away all the values under a name.
    pub fn remove(&mut self, name: &str) {
        self.rewrite(|held, value| if held == name { Vec::new() } else { vec![value.into()] });
    }

    /// The marks that lie on a board of that size.
    pub fn marks(&self, size: Size) -> Vec<(Point, Mark)> {
        let mut marks = std::collections::BTreeMap::new();
        for mark in Mark::ALL {
            let points = self.values(mark.name()).filter_map(|value| area(value, size)).flatten();
            marks.extend(points.map(|point| (point, mark)));
        }
        marks.into_iter().collect()
    }

    /// Gives a point of the board this mark alone, or none.
    pub fn set_mark(&mut self, at: Point, mark: Option<Mark>, size: Size) {
        self.rewrite(|name, value| match area(value, size).filter(|_| is_mark(name)) {
            Some(points) => points.filter(|&to| to != at).map(|to| letters(to, size)).collect(),
            None => vec![value.into()],
        });
        if let Some(mark) = mark.filter(|_| size.contains(at)) {
            self.push(mark.name(), &letters(at, size));
        }
    }

    /// Adds what another format says under a name of its own, which must not pass for one of SGF's.
    pub(crate) fn push_foreign(&mut self, name: &str, value: &str) {
        let is_short = name.bytes().filter(u8::is_ascii_alphanumeric).count() <= 2;
        self.push_given(&if is_short { format!("XX{name}") } else { name.into() }, value);
    }

    /// Adds a value, unless it only says that nothing is known.
    pub(crate) fn push_given(&mut self, name: &str, value: &str) {
        if !["", "?", "-"].contains(&value.trim()) {
            self.push(name, value);
        }
    }

    pub(crate) fn turn(&mut self, symmetry: Symmetry, size: Size) {
        let turned = |at| letters(symmetry.of(at, size), size);
        let pair = |value: &str| {
            let (from, to) = value.split_once(':')?;
            Some([point(from, size)?, point(to, size)?].map(|at| symmetry.of(at, size)))
        };
        self.rewrite(|name, value| {
            let is_list = is_mark(name) || POINT_LISTS.contains(&name) || name == OTHER_FIFTHS;
            vec![match (name, pair(value), point(value, size)) {
                ("AR" | "LN", Some(ends), _) => ends.map(|at| letters(at, size)).join(":"),
                (_, Some([a, b]), _) if is_list => {
                    let top_left = Point::new(a.column.min(b.column), a.row.max(b.row));
                    let bottom_right = Point::new(a.column.max(b.column), a.row.min(b.row));
                    [top_left, bottom_right].map(|at| letters(at, size)).join(":")
                }
                (.., Some(at)) if is_list => turned(at),
                (OTHER_FIFTHS | conditions::CHOICE, ..) => turned_names(value, symmetry, size),
                _ => value.into(),
            }]
        });
    }

    fn rewrite(&mut self, values: impl Fn(&str, &str) -> Vec<String>) {
        for (name, value) in std::mem::take(self).iter() {
            values(name, value).iter().for_each(|value| self.push(name, value));
        }
    }
}

fn is_mark(name: &str) -> bool {
    Mark::ALL.iter().any(|mark| mark.name() == name)
}

/// Turns each point that free text names, such as `g7`.
fn turned_names(text: &str, symmetry: Symmetry, size: Size) -> String {
    let is_gap = |c: char| !c.is_ascii_alphanumeric();
    let turned = |piece: &str| {
        let word = piece.trim_end_matches(is_gap);
        let Ok(at) = word.parse() else { return piece.into() };
        let name = symmetry.of(at, size).to_string() + &piece[word.len()..];
        if word.starts_with(char::is_uppercase) { name.to_ascii_uppercase() } else { name }
    };
    text.split_inclusive(is_gap).map(turned).collect()
}
