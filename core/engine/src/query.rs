//! What the engine is asked, and what it answers.

use wuzi_rules::{Board, Colour, Game, Point, Rule};

use crate::{
    Score,
    position::{Cell, CellSet, SearchBoard, Threat},
    search::RootMove,
};

/// A position to search, and what is wanted from it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Query {
    /// The stones.
    pub board: Board,
    /// What wins, and what is forbidden.
    pub rule: Rule,
    /// The side to move.
    pub turn: Colour,
    /// The latest stone, if it is known.
    pub last: Option<Point>,
    pub(crate) only: Option<Vec<Point>>,
    pub(crate) lines: usize,
    /// The most that a whim adds to a move's score or takes from it.
    pub(crate) whim: i32,
}

impl Query {
    /// Asks for the one best move.
    pub fn new(board: Board, rule: Rule, turn: Colour) -> Self {
        Self { board, rule, turn, last: None, only: None, lines: 1, whim: 0 }
    }

    /// Asks for that many of the best moves.
    pub fn lines(self, lines: usize) -> Self {
        Self { lines: lines.max(1), ..self }
    }

    /// Considers no other first move.
    pub fn only(self, points: impl IntoIterator<Item = Point>) -> Self {
        Self { only: Some(points.into_iter().collect()), ..self }
    }

    /// The position after the side to move has moved there, or passed.
    #[doc(hidden)]
    pub fn after(&self, point: Option<Point>) -> Self {
        let mut board = self.board.clone();
        point.into_iter().for_each(|point| board.set(point, Some(self.turn)));
        Self { last: point, ..Self::new(board, self.rule, self.turn.other()) }
    }

    pub(crate) fn position(&self) -> SearchBoard {
        SearchBoard::new(&self.board, self.rule, self.turn)
    }

    /// The first of these sets that has a legal move: even a lost position gets a sensible one.
    pub(crate) fn first_moves(&self, position: &SearchBoard) -> CellSet {
        let (us, them, size) = (self.turn, self.turn.other(), self.board.size());
        let sets = match &self.only {
            Some(points) => {
                vec![
                    points
                        .iter()
                        .filter(|&&point| size.contains(point))
                        .map(|&point| point.into())
                        .collect(),
                ]
            }
            None => vec![
                position.cells(us, Threat::Five),
                position.candidates(),
                position.cells(them, Threat::Five),
                position.cells(them, Threat::OpenFour),
                position.near(),
                CellSet::from_iter([size.centre().into()]),
                position.empty(),
            ],
        };
        let legal = |set: CellSet| {
            (set & position.empty()).into_iter().filter(|&cell| position.allows(us, cell)).collect()
        };
        sets.into_iter().map(legal).find(|set: &CellSet| !set.is_empty()).unwrap_or_default()
    }
}

impl From<&Game> for Query {
    fn from(game: &Game) -> Self {
        let last = game.moves().last().and_then(|action| action.point());
        Self { last, ..Self::new(game.board().clone(), game.setup().rule, game.colour_to_move()) }
    }
}

/// A move and the play expected after it, scored for the side that makes it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    /// The move itself.
    pub first: Point,
    /// Both sides' moves after it, the opponent's first.
    pub rest: Vec<Point>,
    /// How good the move is.
    pub score: Score,
}

impl Line {
    /// The whole line, in order.
    pub fn points(&self) -> impl Iterator<Item = Point> {
        [self.first].into_iter().chain(self.rest.iter().copied())
    }

    pub(crate) fn winning(cells: &[Cell]) -> Option<Self> {
        let (first, rest) = cells.split_first()?;
        let rest = rest.iter().map(|cell| cell.point()).collect();
        Some(Self { first: first.point(), rest, score: Score::win(cells.len()) })
    }
}

/// What a search has found so far.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Analysis {
    /// The best first. There are none if no stone can be placed.
    pub lines: Vec<Line>,
    /// How many plies deep it has gone.
    pub depth: u32,
    /// How many positions it has visited.
    pub nodes: u64,
}

impl Analysis {
    pub(crate) fn new(moves: &[RootMove], depth: u32, nodes: u64) -> Self {
        let line = |root: &RootMove| Line {
            first: root.cell.point(),
            rest: root.line.iter().map(|cell| cell.point()).collect(),
            score: Score(root.true_score()),
        };
        Self { lines: moves.iter().map(line).collect(), depth, nodes }
    }

    /// The best line's score. With no move to make, the game is even.
    pub fn score(&self) -> Score {
        self.lines.first().map_or(Score::EVEN, |line| line.score)
    }
}
