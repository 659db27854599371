use wuzi_rules::{Board, Colour, Move, Point, Verdict};

use crate::{NodeId, Record};

/// The first stone that decided a game. A record may play on after it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct End {
    /// The side that made five, or whose opponent made a forbidden move.
    pub winner: Colour,
    /// Which of those it was.
    pub verdict: Verdict,
    /// The stones that make it so.
    pub stones: Vec<Point>,
}

/// What the rules make of a line of play. In a record, a forbidden move is played, and loses.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position {
    /// The stones, set-up ones included.
    pub board: Board,
    /// The stones played and the passes, in order.
    pub moves: Vec<Move>,
    /// The colour of the next stone.
    pub to_move: Colour,
    /// What decided the game, if anything has.
    pub end: Option<End>,
}

impl Record {
    /// The position after a node.
    pub fn position(&self, node: NodeId) -> Position {
        self.replay(self.path_to(node))
    }

    /// The position at the end of the main line.
    pub fn final_position(&self) -> Position {
        self.replay(self.line_from(Self::ROOT))
    }

    /// Whose turn it is among set-up stones, where the file does not say.
    fn implied_turn(&self, node: NodeId, board: &Board) -> Colour {
        let count = |wanted| board.stones().filter(|&(_, colour)| colour == wanted).count();
        let is_whites = count(Colour::Black) == count(Colour::White) + 1;
        match self.children(node).next().and_then(|next| self.step(next)) {
            Some((colour, _)) => colour,
            None if is_whites => Colour::White,
            None => Colour::Black,
        }
    }

    fn replay(&self, line: impl IntoIterator<Item = NodeId>) -> Position {
        let mut at = Position {
            board: Board::new(self.size),
            moves: Vec::new(),
            to_move: Colour::Black,
            end: None,
        };
        let mut is_turn_given = false;
        for node in line {
            if let Some(notes) = self.notes(node) {
                notes.setup.iter().for_each(|&(point, stone)| at.board.set(point, stone));
                is_turn_given |= notes.to_move.is_some();
                at.to_move = notes.to_move.unwrap_or(at.to_move);
                if !is_turn_given && at.moves.is_empty() && !notes.setup.is_empty() {
                    at.to_move = self.implied_turn(node, &at.board);
                }
            }
            let Some((colour, action)) = self.step(node) else { continue };
            at.moves.push(action);
            at.to_move = colour.other();
            let Some(point) = action.point().filter(|&point| self.size.contains(point)) else {
                continue;
            };
            if at.end.is_none() {
                at.end = self.rule().judge(&at.board, point, colour).map(|verdict| End {
                    winner: if verdict == Verdict::Five { colour } else { colour.other() },
                    verdict,
                    stones: self.rule().explain(&at.board, point, colour),
                });
            }
            at.board.set(point, Some(colour));
        }
        at
    }
}
