//! What a stone would make along one line, worked out from the rule once for every line there is.

use std::sync::OnceLock;

use wuzi_rules::{Colour, Rule};

use super::lines::{self, EMPTY, WALL};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shape {
    None,
    OpenTwo,
    ClosedThree,
    OpenThree,
    /// One stone short of five, and one reply stops it.
    Four,
    OpenFour,
    Five,
    /// Renju: an overline, or two fours in this one line.
    Foul,
}

impl Shape {
    const ALL: [Self; 8] = [
        Self::None,
        Self::OpenTwo,
        Self::ClosedThree,
        Self::OpenThree,
        Self::Four,
        Self::OpenFour,
        Self::Five,
        Self::Foul,
    ];

    pub fn from_bits(bits: u32) -> Self {
        Self::ALL[bits as usize % 8]
    }
}

/// For each line's key, Black's shape in the low four bits and White's in the high four.
pub struct Shapes {
    pub reach: u32,
    pub by_key: Vec<u8>,
}

impl Shapes {
    pub fn under(rule: Rule) -> &'static Self {
        static TABLES: [OnceLock<Shapes>; 4] = [const { OnceLock::new() }; 4];
        TABLES[rule as usize].get_or_init(|| Self::build(rule))
    }

    fn build(rule: Rule) -> Self {
        // Except in freestyle, the point beyond a five can spoil it.
        let reach = if rule == Rule::Freestyle { 4 } else { 5 };
        let mut by_key = vec![0; 1 << (4 * reach)];
        let halves = lines::halves(reach);
        for colour in [Colour::Black, Colour::White] {
            let mut judge = Judge { rule, colour, reach, known: vec![None; by_key.len()] };
            for before in &halves {
                for after in &halves {
                    let key = lines::key_of(before, after);
                    by_key[key] |= (judge.shape(key) as u8) << (4 * colour as u8);
                }
            }
        }
        Self { reach, by_key }
    }
}

struct Judge {
    rule: Rule,
    colour: Colour,
    reach: u32,
    known: Vec<Option<Shape>>,
}

impl Judge {
    fn shape(&mut self, key: usize) -> Shape {
        let shape = self.known[key].unwrap_or_else(|| self.work_out(key));
        *self.known[key].insert(shape)
    }

    fn work_out(&mut self, key: usize) -> Shape {
        let has_fouls = self.rule == Rule::Renju && self.colour == Colour::Black;
        let (length, is_five) = self.row(key);
        if is_five {
            return Shape::Five;
        } else if has_fouls && length > 5 {
            return Shape::Foul;
        }
        if self.is_four(key) {
            let stoppable = self.additions(key, self.colour.other()).any(|key| !self.is_four(key));
            return match stoppable {
                true => Shape::Four,
                false if has_fouls && length < 4 => Shape::Foul,
                false => Shape::OpenFour,
            };
        }
        let shapes = self.additions(key, self.colour).map(|key| match self.shape(key) {
            Shape::OpenFour => Shape::OpenThree,
            Shape::Four => Shape::ClosedThree,
            Shape::OpenThree => Shape::OpenTwo,
            _ => Shape::None,
        });
        shapes.max().unwrap_or(Shape::None)
    }

    fn is_four(&self, key: usize) -> bool {
        self.additions(key, self.colour).any(|key| self.row(key).1)
    }

    /// The line with one more stone, on each of its empty points.
    fn additions(&self, key: usize, colour: Colour) -> impl Iterator<Item = usize> + use<> {
        let empties =
            (0..2 * self.reach).filter(move |slot| (key >> (2 * slot)) as u32 & 3 == EMPTY);
        empties.map(move |slot| key | (lines::stone(colour) as usize) << (2 * slot))
    }

    /// The length of the unbroken row through the middle, and whether it wins.
    fn row(&self, key: usize) -> (u32, bool) {
        let content = |slot: u32| (key >> (2 * slot)) as u32 & 3;
        let run = |slots: &mut dyn Iterator<Item = u32>| {
            let mut contents = slots.map(content).chain([WALL]).zip(0..);
            contents.find(|(content, _)| *content != lines::stone(self.colour)).unwrap_or((WALL, 0))
        };
        let (first_end, before) = run(&mut (0..self.reach).rev());
        let (last_end, after) = run(&mut (self.reach..2 * self.reach));
        let is_boxed = [first_end, last_end] == [lines::stone(self.colour.other()); 2];
        let wins = match before + after + 1 {
            5 => !(self.rule == Rule::Caro && is_boxed),
            length => length > 5 && self.rule.allows_overline(self.colour),
        };
        (before + after + 1, wins)
    }
}
