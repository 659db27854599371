//! What a stone would make through its four lines together.

use std::sync::LazyLock;

use wuzi_rules::{Colour, Rule};

use super::Shape;

/// Each is a bit of its own, so that one byte can say which of them are on the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(u8)]
pub enum Threat {
    None = 0,
    Three = 1,
    DoubleThree = 1 << 1,
    Four = 1 << 2,
    /// A four that also prepares another threat.
    FourAndMore = 1 << 3,
    FourThree = 1 << 4,
    /// An open four or two fours: five cannot be stopped.
    OpenFour = 1 << 5,
    Five = 1 << 6,
}

/// A cell's shapes, three bits to a direction: Black's in the low half, and White's in the high.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Star(u32);

impl Star {
    #[inline(always)]
    pub fn with(self, direction: usize, shapes: u8) -> Self {
        const BOTH: u32 = 7 << 16 | 7;
        let shapes = (u32::from(shapes) << 12 | u32::from(shapes)) & BOTH;
        Self(self.0 & !(BOTH << (3 * direction)) | shapes << (3 * direction))
    }

    #[inline(always)]
    pub fn shapes(self, colour: Colour) -> [Shape; 4] {
        [0, 3, 6, 9].map(|shift| Shape::from_bits(self.index(colour) as u32 >> shift))
    }

    #[inline(always)]
    fn index(self, colour: Colour) -> usize {
        (self.0 >> (16 * colour as u32)) as usize & 0xfff
    }
}

#[derive(Clone, Copy)]
pub struct Threats([&'static [Threat; 4096]; 2]);

impl Threats {
    pub fn under(rule: Rule) -> Self {
        static TABLES: LazyLock<[[Threat; 4096]; 2]> = LazyLock::new(|| {
            let shapes = |index| [0, 3, 6, 9].map(|shift| Shape::from_bits(index as u32 >> shift));
            [false, true].map(|fouls| std::array::from_fn(|index| combine(shapes(index), fouls)))
        });
        Self([&TABLES[usize::from(rule == Rule::Renju)], &TABLES[0]])
    }

    #[inline(always)]
    pub fn of(self, star: Star, colour: Colour) -> Threat {
        self.0[colour as usize][star.index(colour)]
    }
}

fn count(shapes: [Shape; 4], wanted: &[Shape]) -> usize {
    shapes.iter().filter(|shape| wanted.contains(shape)).count()
}

/// Whether Renju might forbid Black these shapes. Only the rules can tell a real three from a
/// false one.
pub fn may_be_foul(shapes: [Shape; 4]) -> bool {
    is_sure_foul(shapes) || count(shapes, &[Shape::OpenThree]) > 1
}

pub fn is_sure_foul(shapes: [Shape; 4]) -> bool {
    shapes.contains(&Shape::Foul) || count(shapes, &[Shape::Four, Shape::OpenFour]) > 1
}

fn combine(shapes: [Shape; 4], has_fouls: bool) -> Threat {
    let (fours, threes) = (count(shapes, &[Shape::Four]), count(shapes, &[Shape::OpenThree]));
    match (fours, threes) {
        _ if shapes.contains(&Shape::Five) => Threat::Five,
        _ if has_fouls && is_sure_foul(shapes) => Threat::None,
        _ if shapes.contains(&Shape::OpenFour) || fours > 1 => Threat::OpenFour,
        (1, 1..) => Threat::FourThree,
        (1, _) if count(shapes, &[Shape::ClosedThree, Shape::OpenTwo]) > 0 => Threat::FourAndMore,
        (1, _) => Threat::Four,
        (_, 2..) if !has_fouls => Threat::DoubleThree,
        (_, 1..) => Threat::Three,
        _ => Threat::None,
    }
}
