//! What patterns have in common. A pattern's vector is the sum of its traits' vectors, so that
//! rare patterns learn from common ones, and each rule from the others.

use wuzi_engine::tuning::{
    Patterns, ROLES,
    lines::{self, EMPTY, Line},
};
use wuzi_rules::{Colour, Rule};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Feature {
    /// The whole line, as far as freestyle reads it.
    Whole([usize; 2]),
    /// What either colour would make.
    Shapes(u8),
    Half(usize),
    /// Five points in which a colour could still win: where they start, and which have its stones.
    Span(Colour, i32, u8),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Trait {
    /// The one role that it is for, if it is not for all.
    pub role: Option<usize>,
    pub feature: Feature,
}

/// The traits of the pattern with those two halves, in which the role's own stones are black.
pub fn of(role: usize, halves: [usize; 2]) -> Vec<Trait> {
    let (rule, viewer) = ROLES[role];
    let (patterns, freestyle) = (Patterns::under(rule), Patterns::under(Rule::Freestyle));
    let points = halves.map(|half| &patterns.halves[half]);
    let line = Line::between(points[0], points[1]);
    let short = points.map(|half| freestyle.half(half.iter().copied()));
    // Empty lines count for nothing, so the size of the board hardly matters.
    if points.iter().all(|half| half.iter().all(|&content| content == EMPTY)) {
        return Vec::new();
    }
    let shapes = match viewer {
        Colour::Black => patterns.shapes(patterns.of(line)),
        Colour::White => {
            let [before, after] = halves.map(|half| patterns.inverse(half));
            patterns.shapes(patterns.joining(before, after)).rotate_left(4)
        }
    };
    let mut features = vec![
        Feature::Whole([short[0].min(short[1]), short[0].max(short[1])]),
        Feature::Shapes(shapes),
    ];
    for colour in [Colour::Black, Colour::White] {
        let real_colour = if colour == Colour::Black { viewer } else { viewer.other() };
        let may_overline = rule.allows_overline(real_colour);
        features.extend((-4..=0).filter_map(|start| span(line, start, colour, rule, may_overline)));
    }
    let shared = features.iter().copied().chain(short.map(Feature::Half));
    let own = features.iter().copied().chain(halves.map(Feature::Half));
    let shared = shared.map(|feature| Trait { role: None, feature });
    shared.chain(own.map(|feature| Trait { role: Some(role), feature })).collect()
}

fn span(line: Line, start: i32, colour: Colour, rule: Rule, may_overline: bool) -> Option<Feature> {
    let own = lines::stone(colour);
    let (inside, ends) = ([0, 1, 2, 3, 4], [-1, 5]);
    let inside = inside.map(|at| line.content(start + at));
    let ends = ends.map(|at| line.content(start + at));
    let is_spoilt = inside.iter().any(|&content| content != own && content != EMPTY)
        || (!may_overline && ends.contains(&own))
        || (rule == Rule::Caro && ends == [lines::stone(colour.other()); 2]);
    let bits = inside.iter().fold(0u8, |bits, &content| bits << 1 | u8::from(content == own));
    // It is the same read from the other end.
    let (start, bits) = (start, bits).min((-4 - start, bits.reverse_bits() >> 3));
    (!is_spoilt).then_some(Feature::Span(colour, start, bits))
}
