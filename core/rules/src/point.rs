use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::Size;

/// An intersection, counted from zero at the bottom left. It may lie off any given board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Point {
    /// From the left: 0 is `a`.
    pub column: u8,
    /// From the bottom: 0 is `1`.
    pub row: u8,
}

impl Point {
    /// Both count from zero.
    pub const fn new(column: u8, row: u8) -> Self {
        Self { column, row }
    }

    /// The point `steps` away in `direction`, unless a coordinate would be negative.
    pub fn step(self, direction: (i8, i8), steps: i8) -> Option<Self> {
        Some(Self {
            column: self.column.checked_add_signed(direction.0.checked_mul(steps)?)?,
            row: self.row.checked_add_signed(direction.1.checked_mul(steps)?)?,
        })
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letter = (b'a'..=b'z').nth(self.column.into()).map_or('?', char::from);
        write!(f, "{letter}{}", u16::from(self.row) + 1)
    }
}

/// Text that names no [`Point`] on the largest board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a point is a column letter and a row number, such as h8")]
pub struct BadPoint;

impl FromStr for Point {
    type Err = BadPoint;

    fn from_str(text: &str) -> Result<Self, BadPoint> {
        let (letter, digits) = text.split_at_checked(1).ok_or(BadPoint)?;
        let column = letter.as_bytes()[0].to_ascii_lowercase().wrapping_sub(b'a');
        let row = digits.parse::<u8>().map_err(|_| BadPoint)?.wrapping_sub(1);
        let point = Self { column, row };
        (Size::MAX.contains(point) && !digits.starts_with('+')).then_some(point).ok_or(BadPoint)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_point_reads_back_in_either_case() {
        for point in Size::MAX.points() {
            assert_eq!(point.to_string().parse(), Ok(point));
            assert_eq!(point.to_string().to_uppercase().parse(), Ok(point));
        }
        assert_eq!("h8".parse(), Ok(Point::new(7, 7)));
        assert_eq!("i1".parse(), Ok(Point::new(8, 0)));
    }

    #[test]
    fn other_text_is_no_point() {
        for text in ["", "h", "8", "h0", "h21", "u1", "h+8", "h-1", "五8", "h8 "] {
            assert_eq!(text.parse::<Point>(), Err(BadPoint), "{text:?}");
        }
    }
}
