//! The positions of a game, each with what is to be learnt from it.

use wuzi_engine::tuning::{CellSet, SearchBoard};
use wuzi_rules::{Board, Colour, Point};

use crate::games::{Choice, Played};

/// How much of what the rest of the game showed counts, for each move that it lies further on.
const HINDSIGHT: f32 = 0.75;

#[derive(Clone, Copy)]
pub struct Sample<'a> {
    pub game: &'a Played,
    pub stones: &'a [Point],
    pub faces_three: bool,
    pub empty: CellSet,
    pub candidates: CellSet,
    /// For the side to move.
    pub chance: f32,
    /// None in a lost position, where the best move is only the slowest way to lose.
    pub choices: &'a [Choice],
}

impl Sample<'_> {
    pub fn turn(&self) -> Colour {
        if self.stones.len().is_multiple_of(2) { Colour::Black } else { Colour::White }
    }
}

/// For each search, its chance corrected by those that came after it.
fn chances(game: &Played) -> Vec<f32> {
    let mut later: Option<f32> = None;
    let backward =
        game.stones.iter().rev().zip(game.searches.iter().rev()).map(|(&stone, choices)| {
            // What came after a stray move says nothing of this position.
            let made = choices.iter().find(|choice| choice.point == stone && !choice.is_proof());
            let surprise = made.zip(later).map_or(0.0, |(made, later)| 1.0 - later - made.chance());
            let best = choices.first().map_or(0.5, |best| best.chance());
            *later.insert((best + HINDSIGHT * surprise).clamp(0.0, 1.0))
        });
    let mut chances: Vec<_> = backward.collect();
    chances.reverse();
    chances
}

/// Only those that the search ever asks the network about.
pub fn samples(game: &Played) -> Vec<Sample<'_>> {
    let mut position = SearchBoard::new(&Board::new(game.size), game.rule, Colour::Black);
    let opening = game.stones.len().saturating_sub(game.searches.len());
    game.stones[..opening].iter().for_each(|&point| position.play(point.into()));
    let mut samples = Vec::new();
    for ((at, choices), chance) in
        (opening..game.stones.len()).zip(&game.searches).zip(chances(game))
    {
        if !position.faces_four() {
            samples.push(Sample {
                game,
                stones: &game.stones[..at],
                faces_three: position.faces_three(),
                empty: position.empty(),
                candidates: position.candidates(),
                chance,
                choices: if chance > 0.0 { choices } else { &[] },
            });
        }
        position.play(game.stones[at].into());
    }
    samples
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::tests::played;

    #[test]
    fn hindsight_reaches_back_only_through_a_good_move() {
        let first_chance =
            |best| samples(&played("h8 i9 j10", &[(best, 0), ("j10", -29_990)]))[0].chance;
        assert_eq!(first_chance("i9"), 0.5 + HINDSIGHT / 2.0);
        assert_eq!(first_chance("a1"), 0.5);
    }
}
