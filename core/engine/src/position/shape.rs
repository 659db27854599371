//! What a stone would make along one line, worked out from the rule once for every line there is.

use wuzi_rules::{Colour, Rule};

use super::{
    lines::{self, Line, WALL},
    pattern::{MAX_PATTERNS, Patterns},
};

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

/// For each pattern, Black's shape in the low four bits and White's in the high four.
pub fn of_all(patterns: &Patterns, rule: Rule) -> Box<[u8; MAX_PATTERNS]> {
    let mut shapes = Box::new([0; MAX_PATTERNS]);
    for colour in [Colour::Black, Colour::White] {
        let mut judge = Judge { rule, colour, patterns, known: vec![None; MAX_PATTERNS] };
        for before in &patterns.halves {
            for after in &patterns.halves {
                let line = Line::between(before, after);
                shapes[patterns.of(line).index()] |=
                    (judge.shape(line) as u8) << (4 * colour as u8);
            }
        }
    }
    shapes
}

struct Judge<'a> {
    rule: Rule,
    colour: Colour,
    patterns: &'a Patterns,
    known: Vec<Option<Shape>>,
}

impl Judge<'_> {
    fn shape(&mut self, line: Line) -> Shape {
        let pattern = self.patterns.of(line).index();
        let shape = self.known[pattern].unwrap_or_else(|| self.work_out(line));
        *self.known[pattern].insert(shape)
    }

    fn work_out(&mut self, line: Line) -> Shape {
        let has_fouls = self.rule == Rule::Renju && self.colour == Colour::Black;
        let (length, is_five) = self.row(line);
        if is_five {
            return Shape::Five;
        } else if has_fouls && length > 5 {
            return Shape::Foul;
        }
        if self.is_four(line) {
            let stoppable = self.additions(line, self.colour.other()).any(|it| !self.is_four(it));
            return match stoppable {
                true => Shape::Four,
                false if has_fouls && length < 4 => Shape::Foul,
                false => Shape::OpenFour,
            };
        }
        let shapes = self.additions(line, self.colour).map(|line| match self.shape(line) {
            Shape::OpenFour => Shape::OpenThree,
            Shape::Four => Shape::ClosedThree,
            Shape::OpenThree => Shape::OpenTwo,
            _ => Shape::None,
        });
        shapes.max().unwrap_or(Shape::None)
    }

    fn is_four(&self, line: Line) -> bool {
        self.additions(line, self.colour).any(|line| self.row(line).1)
    }

    /// The line with one more stone, on each of its empty points.
    fn additions(&self, line: Line, colour: Colour) -> impl Iterator<Item = Line> + use<> {
        line.empties(self.patterns.reach).map(move |steps| line.with(steps, lines::stone(colour)))
    }

    /// The length of the unbroken row through the middle, and whether it wins.
    fn row(&self, line: Line) -> (i32, bool) {
        let reach = self.patterns.reach as i32;
        let run = |way: i32| {
            let mut contents = (0..reach).map(|run| (line.content(way * (run + 1)), run));
            let end = contents.find(|(content, _)| *content != lines::stone(self.colour));
            end.unwrap_or((WALL, reach))
        };
        let ((first_end, before), (last_end, after)) = (run(-1), run(1));
        let is_boxed = [first_end, last_end] == [lines::stone(self.colour.other()); 2];
        let wins = match before + after + 1 {
            5 => !(self.rule == Rule::Caro && is_boxed),
            length => length > 5 && self.rule.allows_overline(self.colour),
        };
        (before + after + 1, wins)
    }
}
