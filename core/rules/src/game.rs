use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Board, Colour, DIRECTIONS, Point, Setup};

/// A player's place at the table. Clocks and results belong to seats, because an opening rule can
/// swap colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Seat {
    First,
    Second,
}

impl Seat {
    pub const BOTH: [Self; 2] = [Self::First, Self::Second];

    pub fn other(self) -> Self {
        match self {
            Self::First => Self::Second,
            Self::Second => Self::First,
        }
    }
}

impl<T> std::ops::Index<Seat> for [T; 2] {
    type Output = T;

    fn index(&self, seat: Seat) -> &T {
        &self[seat as usize]
    }
}

impl<T> std::ops::IndexMut<Seat> for [T; 2] {
    fn index_mut(&mut self, seat: Seat) -> &mut T {
        &mut self[seat as usize]
    }
}

/// The order of variants is part of the log format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Move {
    Place(Point),
    Pass,
}

impl Move {
    pub fn point(self) -> Option<Point> {
        match self {
            Self::Place(point) => Some(point),
            Self::Pass => None,
        }
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Place(point) => point.fmt(f),
            Self::Pass => f.write_str("pass"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("{0} is off the board")]
    OffBoard(Point),
    #[error("{0} is occupied")]
    Occupied(Point),
    #[error("this game's terms allow no passing")]
    PassingOff,
    #[error("the game is over")]
    GameOver,
    #[error("there are not that many moves to take back")]
    NothingToUndo,
}

/// How the moves themselves ended a game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    /// `stones` holds every winning row through the last stone.
    Five {
        winner: Colour,
        stones: Vec<Point>,
    },
    FullBoard,
    TwoPasses,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    setup: Setup,
    board: Board,
    moves: Vec<Move>,
    ending: Option<Ending>,
}

impl Game {
    pub fn new(setup: Setup) -> Self {
        Self { setup, board: Board::new(setup.size), moves: Vec::new(), ending: None }
    }

    pub fn setup(&self) -> Setup {
        self.setup
    }

    pub fn board(&self) -> &Board {
        &self.board
    }

    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    pub fn ending(&self) -> Option<&Ending> {
        self.ending.as_ref()
    }

    pub fn colour_to_move(&self) -> Colour {
        if self.moves.len().is_multiple_of(2) { Colour::Black } else { Colour::White }
    }

    pub fn seat_to_act(&self) -> Seat {
        self.seat_of(self.colour_to_move())
    }

    pub fn colour_of(&self, seat: Seat) -> Colour {
        if seat == self.seat_of(Colour::Black) { Colour::Black } else { Colour::White }
    }

    pub fn seat_of(&self, colour: Colour) -> Seat {
        match colour {
            Colour::Black => Seat::First,
            Colour::White => Seat::Second,
        }
    }

    pub fn check(&self, action: Move) -> Result<(), Refusal> {
        match action {
            _ if self.ending.is_some() => Err(Refusal::GameOver),
            Move::Pass if !self.setup.passing => Err(Refusal::PassingOff),
            Move::Place(point) if !self.setup.size.contains(point) => Err(Refusal::OffBoard(point)),
            Move::Place(point) if self.board.get(point).is_some() => Err(Refusal::Occupied(point)),
            Move::Pass | Move::Place(_) => Ok(()),
        }
    }

    /// Plays for the side to move. A refused move changes nothing.
    pub fn play(&mut self, action: Move) -> Result<(), Refusal> {
        self.check(action)?;
        self.ending = match action {
            Move::Pass => (self.moves.last() == Some(&Move::Pass)).then_some(Ending::TwoPasses),
            Move::Place(point) => self.place(point),
        };
        self.moves.push(action);
        Ok(())
    }

    /// How many moves must be taken back for `seat` to choose its last one again.
    pub fn plies_to_undo(&self, seat: Seat) -> u8 {
        if self.seat_to_act() == seat { 2 } else { 1 }
    }

    /// Takes back the last `plies` moves, an ending included.
    pub fn undo(&mut self, plies: usize) -> Result<(), Refusal> {
        let kept = self.moves.len().checked_sub(plies).filter(|_| plies > 0);
        for point in self.moves.drain(kept.ok_or(Refusal::NothingToUndo)?..).filter_map(Move::point)
        {
            self.board.set(point, None);
        }
        self.ending = None;
        Ok(())
    }

    /// Whether the last move made six or more in a row and did not win by it.
    pub fn last_move_is_idle_overline(&self) -> bool {
        let Some(point) = self.moves.last().and_then(|last| last.point()) else { return false };
        let colour = self.colour_to_move().other();
        self.ending.is_none() && self.rows_through(point, colour).any(|row| row.len() > 5)
    }

    fn place(&mut self, point: Point) -> Option<Ending> {
        let colour = self.colour_to_move();
        self.board.set(point, Some(colour));
        let mut stones: Vec<Point> = self
            .rows_through(point, colour)
            .filter(|row| self.setup.rule.wins(row.len()))
            .flatten()
            .collect();
        stones.sort();
        stones.dedup();
        if stones.is_empty() {
            self.board.is_full().then_some(Ending::FullBoard)
        } else {
            Some(Ending::Five { winner: colour, stones })
        }
    }

    fn rows_through(&self, point: Point, colour: Colour) -> impl Iterator<Item = Vec<Point>> {
        DIRECTIONS.into_iter().map(move |way| self.board.row_through(point, way, colour))
    }
}
