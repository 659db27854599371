use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{
    Board, Choice, Colour, Foul, Point, Rule, Setup, Step, Verdict, judge,
    opening::{MAX_DECLARED, Script},
    symmetry::shape,
};

/// A player's place at the table. Clocks and results belong to seats, because an opening rule can
/// swap colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Seat {
    /// Opens the game, and is Black unless the opening swaps.
    First,
    /// The other.
    Second,
}

impl Seat {
    /// In order.
    pub const BOTH: [Self; 2] = [Self::First, Self::Second];

    /// The opposing seat.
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
    /// A stone of the colour to move.
    Place(Point),
    /// No stone.
    Pass,
    /// A step of an opening that places no stone.
    Choose(Choice),
}

impl Move {
    /// Where it puts a stone, if it does.
    pub fn point(self) -> Option<Point> {
        match self {
            Self::Place(point) => Some(point),
            Self::Pass | Self::Choose(_) => None,
        }
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Place(point) => point.fmt(f),
            Self::Pass => f.write_str("pass"),
            Self::Choose(choice) => choice.fmt(f),
        }
    }
}

/// Why the rules do not allow an action.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    /// The board has no such point.
    #[error("{0} is off the board")]
    OffBoard(Point),
    /// A stone is already there.
    #[error("{0} is occupied")]
    Occupied(Point),
    /// The setup allows no pass while a stone can be placed.
    #[error("this game's terms allow no passing")]
    PassingOff,
    /// The game has ended.
    #[error("the game is over")]
    GameOver,
    /// Fewer moves than that were made after the opening.
    #[error("there are not that many moves to take back")]
    NothingToUndo,
    /// Renju forbids Black that point.
    #[error("{0} is forbidden to Black: it makes {1}")]
    Forbidden(Point, Foul),
    /// It is a pass in the opening, or in Renju's first three moves.
    #[error("nobody may pass in the opening")]
    EarlyPass,
    /// The opening allows no stone there.
    #[error("the opening rule allows no stone on {0}")]
    OutsideZone(Point),
    /// That offer gives the same shape as an earlier one.
    #[error("{0} is the same as an earlier offer, turned or mirrored")]
    Symmetrical(Point),
    /// It is not the kind of action that [`Game::step`] asks for.
    #[error("the opening rule asks for something else now")]
    WrongStep,
}

/// How the moves themselves ended a game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    /// `stones` holds every winning row through the last stone.
    Five {
        /// Whose row it is.
        winner: Colour,
        /// The stones to highlight.
        stones: Vec<Point>,
    },
    /// No point is left: a draw.
    FullBoard,
    /// Both passed in turn: a draw.
    TwoPasses,
}

/// A game under one [`Setup`], which only ever holds legal moves.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    setup: Setup,
    board: Board,
    moves: Vec<Move>,
    black: Seat,
    /// What is left of the opening.
    script: Script,
    opening_moves: usize,
    offers: Vec<Point>,
    offers_due: usize,
    ending: Option<Ending>,
}

impl Game {
    /// An empty board, with the first seat to act.
    pub fn new(setup: Setup) -> Self {
        Self {
            setup,
            board: Board::new(setup.size),
            moves: Vec::new(),
            black: Seat::First,
            script: setup.opening.script(),
            opening_moves: 0,
            offers: Vec::new(),
            offers_due: 0,
            ending: None,
        }
    }

    /// What it is played under.
    pub fn setup(&self) -> Setup {
        self.setup
    }

    /// The stones.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The stones and passes, which alternate from Black.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// How many of the moves were the opening's.
    pub fn opening_moves(&self) -> usize {
        self.opening_moves
    }

    /// Nothing while the game goes on.
    pub fn ending(&self) -> Option<&Ending> {
        self.ending.as_ref()
    }

    /// What the seat to act must do.
    pub fn step(&self) -> Step {
        self.script.first().map_or(Step::Play, |(_, step)| *step)
    }

    /// The fifth moves on offer, and how many there are to be.
    pub fn offers(&self) -> (&[Point], usize) {
        (&self.offers, self.offers_due)
    }

    /// The colour of the next stone, which in an opening need not be that of its player.
    pub fn colour_to_move(&self) -> Colour {
        if self.moves.len().is_multiple_of(2) { Colour::Black } else { Colour::White }
    }

    /// Whose turn it is. In an opening, one seat may have several in a row.
    pub fn seat_to_act(&self) -> Seat {
        self.seat_of(self.script.first().map_or(self.colour_to_move(), |(colour, _)| *colour))
    }

    /// The colour that a seat holds now.
    pub fn colour_of(&self, seat: Seat) -> Colour {
        if seat == self.black { Colour::Black } else { Colour::White }
    }

    /// The seat that holds a colour now.
    pub fn seat_of(&self, colour: Colour) -> Seat {
        if colour == Colour::Black { self.black } else { self.black.other() }
    }

    /// What choosing this point means now.
    pub fn move_at(&self, point: Point) -> Move {
        if self.step() == Step::Offer {
            Move::Choose(Choice::Offer(point))
        } else {
            Move::Place(point)
        }
    }

    /// The legal choices that name no point.
    pub fn choices(&self) -> Vec<Choice> {
        match self.step() {
            Step::Decide(third) => [Choice::Keep, Choice::Swap].into_iter().chain(third).collect(),
            Step::Declare => (1..=MAX_DECLARED).map(Choice::Declare).collect(),
            _ => Vec::new(),
        }
    }

    /// Whether [`Game::play`] would take this move.
    pub fn check(&self, action: Move) -> Result<(), Refusal> {
        if self.ending.is_some() {
            return Err(Refusal::GameOver);
        }
        match (action, self.step()) {
            (Move::Pass, _) => self.check_pass(),
            (Move::Place(point), Step::Play) => self.check_stone(point),
            (Move::Place(point), Step::Place(zone)) if zone.contains(point, self.setup.size) => {
                self.check_stone(point)
            }
            (Move::Place(point), Step::Pick) if self.offers.contains(&point) => Ok(()),
            (Move::Place(point), Step::Place(_) | Step::Pick) => Err(Refusal::OutsideZone(point)),
            (Move::Choose(Choice::Offer(point)), Step::Offer) => self.check_offer(point),
            (Move::Choose(choice), _) if self.choices().contains(&choice) => Ok(()),
            _ => Err(Refusal::WrongStep),
        }
    }

    /// Acts for the seat whose turn it is. A refused move changes nothing.
    pub fn play(&mut self, action: Move) -> Result<(), Refusal> {
        self.check(action)?;
        let is_opening = !self.script.is_empty();
        match action {
            Move::Choose(choice) => self.choose(choice),
            Move::Pass => {
                self.ending = (self.moves.last() == Some(&Move::Pass)).then_some(Ending::TwoPasses);
                self.moves.push(action);
            }
            Move::Place(point) => self.place(point),
        }
        if is_opening {
            self.opening_moves = self.moves.len();
        }
        Ok(())
    }

    /// How many moves must be taken back for `seat` to choose its last one again.
    pub fn plies_to_undo(&self, seat: Seat) -> u8 {
        if self.seat_to_act() == seat { 2 } else { 1 }
    }

    /// Takes back the last `plies` moves, an ending included, but never any of the opening's.
    pub fn undo(&mut self, plies: usize) -> Result<(), Refusal> {
        if plies == 0 || plies > self.moves.len() - self.opening_moves {
            return Err(Refusal::NothingToUndo);
        }
        for point in self.moves.drain(self.moves.len() - plies..).filter_map(Move::point) {
            self.board.set(point, None);
        }
        self.ending = None;
        Ok(())
    }

    /// The length of a row of five or more that the last stone made without winning.
    pub fn idle_row(&self) -> Option<usize> {
        let point = self.moves.last()?.point().filter(|_| self.ending.is_none())?;
        let rows = judge::lines(&self.board, point, self.colour_to_move().other())
            .map(|line| line.row_length());
        rows.into_iter().filter(|&length| length >= 5).max()
    }

    fn check_pass(&self) -> Result<(), Refusal> {
        let is_early =
            self.step() != Step::Play || (self.setup.rule == Rule::Renju && self.moves.len() < 3);
        let can_place = || self.board.empty_points().any(|point| self.check_stone(point).is_ok());
        if is_early {
            Err(Refusal::EarlyPass)
        } else if !self.setup.passing && can_place() {
            Err(Refusal::PassingOff)
        } else {
            Ok(())
        }
    }

    fn check_stone(&self, point: Point) -> Result<(), Refusal> {
        if !self.setup.size.contains(point) {
            return Err(Refusal::OffBoard(point));
        }
        match (
            self.board.get(point),
            self.setup.rule.judge(&self.board, point, self.colour_to_move()),
        ) {
            (Some(_), _) => Err(Refusal::Occupied(point)),
            (None, Some(Verdict::Forbidden(foul))) => Err(Refusal::Forbidden(point, foul)),
            (None, _) => Ok(()),
        }
    }

    fn check_offer(&self, point: Point) -> Result<(), Refusal> {
        self.check_stone(point)?;
        let shape_with =
            |fifth| shape(&self.board.stones().chain([(fifth, Colour::Black)]).collect::<Vec<_>>());
        let new = shape_with(point);
        if self.offers.iter().any(|&offer| shape_with(offer) == new) {
            Err(Refusal::Symmetrical(point))
        } else {
            Ok(())
        }
    }

    fn choose(&mut self, choice: Choice) {
        match choice {
            Choice::Swap => self.black = self.black.other(),
            Choice::OfferTen => self.offers_due = 10,
            Choice::Declare(count) => self.offers_due = count.into(),
            Choice::Offer(point) => self.offers.push(point),
            Choice::Keep | Choice::AddTwo => {}
        }
        if self.step() != Step::Offer || self.offers.len() == self.offers_due {
            self.script = choice.branch().unwrap_or(&self.script[1..]);
        }
    }

    fn place(&mut self, point: Point) {
        let (rule, colour) = (self.setup.rule, self.colour_to_move());
        self.board.set(point, Some(colour));
        self.moves.push(Move::Place(point));
        self.script = self.script.get(1..).unwrap_or_default();
        self.offers.clear();
        self.ending = match rule.judge(&self.board, point, colour) {
            Some(Verdict::Five) => Some(Ending::Five {
                winner: colour,
                stones: rule.explain(&self.board, point, colour),
            }),
            _ => self.board.is_full().then_some(Ending::FullBoard),
        };
    }
}
