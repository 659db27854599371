use wuzi_rules::{Point, Size};

/// One of the eight ways to turn or mirror a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symmetry {
    /// Done before the reversals.
    transposes: bool,
    reverses_columns: bool,
    reverses_rows: bool,
}

impl Symmetry {
    /// A quarter of a turn, clockwise.
    pub const QUARTER_TURN: Self = Self::numbered(0b110);
    /// Left for right.
    pub const MIRROR: Self = Self::numbered(0b001);

    /// All eight, beginning with the one that changes nothing.
    pub fn all() -> [Self; 8] {
        std::array::from_fn(Self::numbered)
    }

    const fn numbered(bits: usize) -> Self {
        Self {
            reverses_columns: bits & 1 != 0,
            reverses_rows: bits & 2 != 0,
            transposes: bits & 4 != 0,
        }
    }

    /// The symmetry that undoes this one.
    pub fn inverse(self) -> Self {
        let Self { transposes, reverses_columns, reverses_rows } = self;
        match transposes {
            true => {
                Self { reverses_columns: reverses_rows, reverses_rows: reverses_columns, ..self }
            }
            false => self,
        }
    }

    /// Where a point goes. One that is off the board stays.
    pub fn of(self, point: Point, size: Size) -> Point {
        if !size.contains(point) {
            return point;
        }
        let Point { column, row } =
            if self.transposes { Point::new(point.row, point.column) } else { point };
        let along = |at: u8, is_reversed| if is_reversed { size.get() - 1 - at } else { at };
        Point::new(along(column, self.reverses_columns), along(row, self.reverses_rows))
    }
}
