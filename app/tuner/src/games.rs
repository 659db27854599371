//! Self-play games, and the positions that they give to learn from.

use std::{fs::File, io::Write, path::Path};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use wuzi_engine::tuning::SearchBoard;
use wuzi_rules::{Board, Colour, Point, Rule, Size};

/// How much of a position's target comes from the rest of the game, not from its own search.
const HINDSIGHT: f32 = 0.6;

#[derive(Clone, Serialize, Deserialize)]
pub struct Played {
    pub rule: Rule,
    pub size: Size,
    pub stones: Vec<Point>,
    /// One for each position after the opening, the last one included.
    pub searches: Vec<Search>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Search {
    pub best: Point,
    /// For the side to move.
    pub chance: f32,
}

#[derive(Clone, Copy)]
pub struct Sample<'a> {
    game: &'a Played,
    stones: usize,
    pub best: Point,
    pub chance: f32,
}

impl Played {
    pub fn append_to(&self, file: &mut File) -> Result<()> {
        Ok(file.write_all(&postcard::to_stdvec(self)?)?)
    }

    /// Reads as far as the file is whole, so that one still being written will do.
    pub fn read_all(path: &Path) -> Result<Vec<Self>> {
        let bytes =
            std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        let mut rest = &bytes[..];
        let games = std::iter::from_fn(|| {
            let game;
            (game, rest) = postcard::take_from_bytes(rest).ok()?;
            Some(game)
        });
        Ok(games.collect())
    }

    pub fn samples(&self) -> Vec<Sample<'_>> {
        let mut later: Option<f32> = None;
        let searches = (0..=self.stones.len()).rev().zip(self.searches.iter().rev());
        let samples = searches.map(|(stones, &Search { best, chance })| {
            // What came after a deliberate stray move says nothing of this position.
            let followed = later.filter(|_| self.stones.get(stones) == Some(&best));
            let is_proof = chance == 0.0 || chance == 1.0;
            let chance = match followed {
                Some(later) if !is_proof => chance + HINDSIGHT * (1.0 - later - chance),
                _ => chance,
            };
            later = Some(chance);
            Sample { game: self, stones, best, chance }
        });
        samples.collect()
    }
}

impl Sample<'_> {
    pub fn position(&self) -> SearchBoard {
        let mut position =
            SearchBoard::new(&Board::new(self.game.size), self.game.rule, Colour::Black);
        self.game.stones[..self.stones].iter().for_each(|&point| position.play(point.into()));
        position
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn played(stones: &str, searches: &[(&str, f32)]) -> Played {
        let search = |&(best, chance): &(&str, f32)| Search { best: best.parse().unwrap(), chance };
        Played {
            rule: Rule::Freestyle,
            size: Size::default(),
            stones: stones.split(' ').map(|point| point.parse().unwrap()).collect(),
            searches: searches.iter().map(search).collect(),
        }
    }

    #[test]
    fn a_file_that_is_still_being_written_gives_its_whole_games() {
        let mut file = tempfile::NamedTempFile::new().unwrap();
        for stones in ["h8 i9", "a1 b2 c3"] {
            played(stones, &[("j10", 0.5)]).append_to(file.as_file_mut()).unwrap();
        }
        let path = file.path();
        assert_eq!(Played::read_all(path).unwrap().len(), 2);
        file.as_file().set_len(path.metadata().unwrap().len() - 1).unwrap();
        let whole = Played::read_all(path).unwrap();
        assert_eq!(whole.iter().map(|game| game.stones.len()).collect::<Vec<_>>(), [2]);
    }

    #[test]
    fn hindsight_reaches_back_only_through_the_best_move() {
        let first_chance = |best| {
            let game = played("h8 i9", &[(best, 0.5), ("j10", 0.0)]);
            game.samples().last().unwrap().chance
        };
        assert_eq!(first_chance("i9"), 0.5 + HINDSIGHT / 2.0);
        assert_eq!(first_chance("a1"), 0.5);
    }
}
