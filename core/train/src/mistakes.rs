//! The wins that a player missed or allowed in a game of their own.

use serde::{Deserialize, Serialize};
use wuzi_engine::{Level, Means, Proof, Query, Slip, Stop, Tactic};
use wuzi_rules::{Colour, Move, Point};

use crate::{Day, Fact, Miner, Puzzle};

const NODES: u64 = 30_000;
/// Nobody is faulted for overlooking a longer win.
const MAX_MOVES: usize = 7;
/// An opening rule may have had the opponent place these stones.
const OPENING_MOVES: usize = 5;
/// The plainest are kept: a beginner overlooks the same thing move after move.
const MAX_PER_GAME: usize = 3;

/// A move that missed or allowed a forced win.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mistake {
    /// Its kind.
    pub slip: Slip,
    /// Its number in the game, from 1.
    pub number: usize,
    /// Where it was played.
    pub played: Point,
    /// The position before it. If the defence there was no puzzle, it is the position after it, seen
    /// from the winner's side.
    pub puzzle: Puzzle,
}

/// A finished game that the player had a side in.
#[derive(Clone, Debug)]
pub struct OwnGame {
    /// What tells it from every other game.
    pub id: String,
    /// When it was played.
    pub day: Day,
    /// The opponent's name.
    pub opponent: String,
    /// The player's colour.
    pub colour: Colour,
    /// The level of the computer, if the player beat it.
    pub beaten: Option<Level>,
    /// Each with the position that it was made in.
    pub moves: Vec<(Query, Move)>,
}

impl OwnGame {
    /// Searches for up to a few seconds. It gives nothing if it was stopped.
    pub fn examine(self, stop: &Stop) -> Option<Fact> {
        let mut miner = Miner::new(NODES, stop.clone());
        let mut found: Vec<(usize, Mistake)> = Vec::new();
        for (place, (position, action)) in self.moves.iter().enumerate().skip(OPENING_MOVES) {
            if let Some(played) = action.point().filter(|_| position.turn == self.colour) {
                found.extend(examine_move(&mut miner, position, played, place + 1));
            }
        }
        found.sort_by_key(|(moves, _)| *moves);
        let mut mistakes: Vec<Mistake> = Vec::new();
        for (_, mistake) in found {
            let is_repeat = |kept: &Mistake| kept.puzzle.line[0] == mistake.puzzle.line[0];
            if mistakes.len() < MAX_PER_GAME && !mistakes.iter().any(is_repeat) {
                mistakes.push(mistake);
            }
        }
        mistakes.sort_by_key(|mistake| mistake.number);
        let Self { id, day, opponent, beaten, .. } = self;
        (!stop.is_raised()).then_some(Fact::Game { id, played: day, opponent, beaten, mistakes })
    }
}

/// The mistake, with the length of the win that was overlooked.
fn examine_move(
    miner: &mut Miner,
    position: &Query,
    played: Point,
    number: usize,
) -> Option<(usize, Mistake)> {
    let is_short = |proof: &Proof| proof.moves() <= MAX_MOVES;
    if let Some(win) = miner.prove(position) {
        if !is_short(&win) || !miner.spoils(position, played) {
            return None;
        }
        let slip = match win.means {
            _ if win.moves() == 1 => Slip::MissedFive,
            Means::Fours => Slip::MissedFours,
            _ => Slip::MissedThreats,
        };
        let puzzle = miner.win(position, &win).0;
        return Some((win.moves(), Mistake { slip, number, played, puzzle }));
    }
    let after = position.after(Some(played));
    let loss = miner.prove(&after).filter(is_short)?;
    let puzzle = match miner.defence(position) {
        Some((puzzle, _)) => puzzle,
        None if miner.is_lost(position) => return None,
        // With many ways to save the game, what is worth finding is the win.
        None => miner.win(&after, &loss).0,
    };
    let slip = match (loss.moves(), Tactic::facing(position)) {
        (1, _) => Slip::IgnoredFour,
        (2, Some(Tactic::OpenThree)) => Slip::IgnoredThree,
        _ if loss.trap.is_some() => Slip::AllowedTrap,
        _ if loss.means == Means::Fours => Slip::AllowedFours,
        _ => Slip::AllowedThreats,
    };
    Some((loss.moves(), Mistake { slip, number, played, puzzle }))
}
