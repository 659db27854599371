use wuzi_rules::{Colour, Game, Point, Rule};

/// What one stone makes along one line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Shape {
    /// No room for five.
    Dead,
    One,
    Two,
    OpenTwo,
    Three,
    OpenThree,
    Four,
    OpenFour,
    Five,
}

#[derive(Clone, Copy, PartialEq)]
enum Cell {
    Empty,
    Own,
    Other,
    Edge,
}

/// Five cells each way: four that can share a five with the stone, and one that can spoil it.
const REACH: usize = 5;

impl Shape {
    pub(crate) fn made_by(game: &Game, point: Point, direction: (i8, i8), colour: Colour) -> Self {
        let setup = game.setup();
        let line: [Cell; 2 * REACH + 1] = std::array::from_fn(|index| {
            let at = point.step(direction, index as i8 - REACH as i8);
            match at.filter(|&at| setup.size.contains(at)).map(|at| game.board().get(at)) {
                _ if index == REACH => Cell::Own,
                Some(None) => Cell::Empty,
                Some(Some(stone)) if stone == colour => Cell::Own,
                Some(Some(_)) => Cell::Other,
                None => Cell::Edge,
            }
        });

        // For each span of five that could still win: its stones, and its gaps as a bit mask.
        let spans = line.windows(7).enumerate().filter_map(|(start, padded)| {
            let span = &padded[1..6];
            let too_long =
                !setup.rule.allows_overline(colour) && [padded[0], padded[6]].contains(&Cell::Own);
            let gaps = (start..).zip(span).filter(|(_, cell)| **cell == Cell::Empty);
            let gaps = gaps.fold(0u16, |mask, (index, _)| mask | 1 << index);
            let is_boxed = setup.rule == Rule::Caro && [padded[0], padded[6]] == [Cell::Other; 2];
            (!too_long && !is_boxed && !span.contains(&Cell::Other) && !span.contains(&Cell::Edge))
                .then_some((5 - gaps.count_ones(), gaps))
        });
        let Some((stones, gaps)) = spans.clone().max() else { return Self::Dead };
        // A shape is open when it can be completed in more than one way.
        let open = spans.clone().any(|other| other.0 == stones && other.1 != gaps);
        match (stones, open) {
            (5, _) => Self::Five,
            (4, true) => Self::OpenFour,
            (4, false) => Self::Four,
            (3, true) => Self::OpenThree,
            (3, false) => Self::Three,
            (2, true) => Self::OpenTwo,
            (2, false) => Self::Two,
            _ => Self::One,
        }
    }

    pub(crate) fn worth(self) -> f64 {
        match self {
            Self::Dead => 0.0,
            Self::One => 1.0,
            Self::Two => 4.0,
            Self::OpenTwo => 12.0,
            Self::Three => 14.0,
            Self::OpenThree => 40.0,
            Self::Four => 36.0,
            Self::OpenFour => 400.0,
            Self::Five => 4000.0,
        }
    }
}
