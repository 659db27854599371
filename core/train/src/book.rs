//! The built-in puzzles: `WUZI-PUZZLES`, a 16-bit version, and one postcard record after another,
//! easiest first. They are read where they lie, so that they take no memory until one is played.

use rand::{Rng, seq::IndexedRandom};
use serde::{Deserialize, Serialize};
use wuzi_rules::{Colour, Point, Rule, Size};

use crate::{Day, Goal, Puzzle, PuzzleId, Theme, Themes};

const MAGIC: &[u8; 12] = b"WUZI-PUZZLES";
const VERSION: u16 = 1;
const HEAD_BYTES: usize = MAGIC.len() + 2;
const BUILT_IN: &[u8] = include_bytes!("../puzzles.bin");
/// The next puzzle is one of this many whose ratings are nearest to the player's.
const NEAREST: usize = 24;
/// Today's puzzle is for everybody: it needs no Renju, and is neither trivial nor long.
const DAILY_MOVES: std::ops::RangeInclusive<usize> = 3..=5;
/// A prime above any count of puzzles, so that each has its day before any comes twice.
const DAILY_STRIDE: u64 = 1_000_003;

/// Why bytes are no book, or puzzles make none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadBook {
    /// It is a file of another kind, or not as it was written.
    #[error("it is not a whole book of puzzles")]
    Damaged,
    /// This version cannot read it.
    #[error("it was written by a newer Wuzi")]
    Newer,
    /// A point takes one byte.
    #[error("a book holds only puzzles on 15×15")]
    OtherSize,
}

/// Which puzzles a player wants.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Filter {
    /// Freestyle or Renju.
    pub rule: Rule,
    /// Nothing for all of them.
    pub theme: Option<Theme>,
}

#[derive(Serialize, Deserialize)]
struct Packed<'a> {
    id: PuzzleId,
    rule: Rule,
    to_move: Colour,
    goal: Goal,
    rating: u16,
    themes: Themes,
    last: Option<u8>,
    black: &'a [u8],
    white: &'a [u8],
    line: &'a [u8],
}

fn pack(point: Point) -> u8 {
    point.column << 4 | point.row
}

fn unpack(byte: u8) -> Point {
    Point::new(byte >> 4, byte & 15)
}

impl Packed<'_> {
    fn puzzle(&self) -> Puzzle {
        let Self { rule, to_move, goal, rating, themes, .. } = *self;
        let [black, white, line] = [self.black, self.white, self.line]
            .map(|bytes| bytes.iter().copied().map(unpack).collect());
        let (size, last) = (Size::default(), self.last.map(unpack));
        Puzzle { rule, size, black, white, last, to_move, goal, line, rating, themes }
    }

    fn passes(&self, filter: Filter) -> bool {
        self.rule == filter.rule && filter.theme.is_none_or(|theme| self.themes.contains(theme))
    }
}

/// A collection of puzzles.
#[derive(Clone, Copy)]
pub struct Book<'a> {
    records: &'a [u8],
}

impl<'a> Book<'a> {
    /// The one that the tuner mined.
    pub fn built_in() -> Self {
        Self { records: &BUILT_IN[HEAD_BYTES..] }
    }

    /// Checks every record.
    pub fn read(bytes: &'a [u8]) -> Result<Self, BadBook> {
        let head = bytes.strip_prefix(MAGIC).and_then(<[u8]>::split_first_chunk);
        let (version, records) = head.ok_or(BadBook::Damaged)?;
        if u16::from_le_bytes(*version) > VERSION {
            return Err(BadBook::Newer);
        }
        let mut rest = records;
        while !rest.is_empty() {
            let packed: Packed;
            (packed, rest) = postcard::take_from_bytes(rest).map_err(|_| BadBook::Damaged)?;
            if !packed.puzzle().is_well_formed() {
                return Err(BadBook::Damaged);
            }
        }
        Ok(Self { records })
    }

    /// The bytes of a book of these puzzles.
    pub fn write(mut puzzles: Vec<Puzzle>) -> Result<Vec<u8>, BadBook> {
        puzzles.sort_by_cached_key(|puzzle| (puzzle.rating, puzzle.id()));
        let head = [&MAGIC[..], &VERSION.to_le_bytes()].concat();
        puzzles.iter().try_fold(head, |bytes, puzzle| {
            if puzzle.size != Size::default() {
                return Err(BadBook::OtherSize);
            }
            let Puzzle { rule, to_move, goal, rating, themes, .. } = *puzzle;
            let [black, white, line] = &[&puzzle.black, &puzzle.white, &puzzle.line]
                .map(|points| points.iter().copied().map(pack).collect::<Vec<_>>());
            let (id, last) = (puzzle.id(), puzzle.last.map(pack));
            let packed =
                Packed { id, rule, to_move, goal, rating, themes, last, black, white, line };
            postcard::to_extend(&packed, bytes).map_err(|_| BadBook::Damaged)
        })
    }

    fn records(self) -> impl Iterator<Item = Packed<'a>> {
        let mut rest = self.records;
        std::iter::from_fn(move || {
            let packed;
            (packed, rest) = postcard::take_from_bytes(rest).ok()?;
            Some(packed)
        })
    }

    /// All of them, easiest first.
    pub fn puzzles(self) -> impl Iterator<Item = Puzzle> {
        self.records().map(|packed| packed.puzzle())
    }

    /// The ids of those that pass.
    pub fn ids(self, filter: Filter) -> impl Iterator<Item = PuzzleId> {
        self.records().filter(move |packed| packed.passes(filter)).map(|packed| packed.id)
    }

    /// The one with that id.
    pub fn get(self, id: PuzzleId) -> Option<Puzzle> {
        self.records().find(|packed| packed.id == id).map(|packed| packed.puzzle())
    }

    /// The puzzle of a day, which depends on nothing else.
    pub fn of_day(self, day: Day) -> Option<Puzzle> {
        let suits = |packed: &Packed| {
            let is_plain = packed.rule == Rule::Freestyle && packed.goal == Goal::Win;
            is_plain && DAILY_MOVES.contains(&packed.line.len().div_ceil(2))
        };
        let mut pool: Vec<_> = self.records().filter(suits).collect();
        pool.sort_by_key(|packed| packed.id);
        let place = (u64::from(day.0) * DAILY_STRIDE).checked_rem(pool.len() as u64)?;
        Some(pool[place as usize].puzzle())
    }

    /// One of about that rating. Those that were seen come only when no other is left.
    pub fn near(
        self,
        rating: i32,
        filter: Filter,
        is_seen: impl Fn(PuzzleId) -> bool,
        random: &mut impl Rng,
    ) -> Option<Puzzle> {
        let (seen, fresh): (Vec<_>, Vec<_>) =
            self.records().filter(|packed| packed.passes(filter)).partition(|it| is_seen(it.id));
        let mut pool = if fresh.is_empty() { seen } else { fresh };
        pool.sort_by_key(|packed| rating.abs_diff(packed.rating.into()));
        pool.truncate(NEAREST);
        pool.choose(random).map(Packed::puzzle)
    }
}
