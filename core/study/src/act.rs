use wuzi_records::{NodeId, Symmetry};
use wuzi_rules::{Colour, Move, Point, Rule};

use crate::Sign;

/// What a player does to a [`Study`](crate::Study). One that makes no sense where they are does nothing.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum StudyAct {
    /// Puts the line on screen under review.
    Review {
        /// Otherwise an earlier review is kept, unless this line only adds moves to it.
        anew: bool,
    },
    /// Goes to a node.
    Go(NodeId),
    /// Goes to that node, and lays those stones out after it as a line to step along. The line
    /// stays only if the player builds on it.
    PlayOut(NodeId, Vec<Point>),
    /// Goes that many nodes along the line on screen, or back.
    Step(i32),
    /// Goes to the position after this many moves of the line on screen.
    Jump(usize),
    /// Goes to the next move that was tried in place of this one, and from the last to the first.
    NextVariation,
    /// Follows the variation with that move, or starts one.
    Play(Move),
    /// Plays a stone as a part of a played-out line, so that it is not kept either.
    Try(Point),
    /// Plays these moves from here, or from the start if a point of theirs is taken here.
    Paste(Vec<Move>),
    /// Puts a stone down or takes one off, under no rule. After a move, that starts a variation.
    SetStone(Point, Option<Colour>),
    /// Gives that side the next move, in the same way.
    SetTurn(Colour),
    /// Draws a sign on a point of this position, or rubs one out.
    SetSign(Point, Option<Sign>),
    /// Rubs out the sign on a point, or if there is none takes its stone off.
    Erase(Point),
    /// Turns or mirrors the whole record.
    Turn(Symmetry),
    /// Replaces this node's comment. Several in a row are undone together.
    Comment(String),
    /// Makes the line through this node the main line.
    Promote,
    /// Deletes this node and all that follows it.
    Prune,
    /// Changes the rule that the record is judged by.
    SetRule(Rule),
    /// Takes back the last edit, and goes to where it was made.
    Undo,
    /// Makes the last undone edit again.
    Redo,
}
