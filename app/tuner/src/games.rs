//! Games as the tuner stores them.

use std::{fs::File, io::Write, path::Path};

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};
use wuzi_engine::tuning::{PER_LOGIT, PROVEN};
use wuzi_rules::{Point, Rule, Size};

use crate::files;

/// Games this long are nearly always drawn.
pub const MAX_STONES: usize = 130;
/// A move that scores this much less than the best is e times less worth learning.
const TEMPERATURE: f32 = 30.0;

#[derive(Clone, Serialize, Deserialize)]
pub struct Played {
    pub rule: Rule,
    pub size: Size,
    pub stones: Vec<Point>,
    /// For each stone after the opening: the moves that were about as good as the best, best first.
    pub searches: Vec<Vec<Choice>>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Choice {
    pub point: Point,
    /// For the side that makes the move.
    pub score: i16,
}

impl Choice {
    pub fn is_proof(self) -> bool {
        i32::from(self.score).abs() >= PROVEN
    }

    pub fn chance(self) -> f32 {
        1.0 / (1.0 + (-f32::from(self.score) / PER_LOGIT).exp())
    }

    /// How much the search likes it, beside the best move. Large scores are less exact.
    pub fn odds(self, best: Self) -> f32 {
        let (score, best) = (f32::from(self.score), f32::from(best.score));
        ((score - best) / (TEMPERATURE + best.abs() / 16.0)).exp()
    }
}

impl Played {
    pub fn append_to(&self, file: &mut File) -> Result<()> {
        Ok(file.write_all(&postcard::to_stdvec(self)?)?)
    }

    /// Reads as far as the file is whole, so that one still being written will do.
    pub fn read_all(path: &Path) -> Result<Vec<Self>> {
        let bytes = files::read(path)?;
        let (mut games, mut rest) = (Vec::new(), &bytes[..]);
        loop {
            match postcard::take_from_bytes(rest) {
                Ok((game, after)) => {
                    games.push(game);
                    rest = after;
                }
                Err(postcard::Error::DeserializeUnexpectedEnd) => return Ok(games),
                Err(_) => bail!("{} does not hold the tuner's games", path.display()),
            }
        }
    }
}

#[cfg(test)]
pub mod tests {
    use super::*;

    /// A freestyle game, with one good move in each of its last positions.
    pub fn played(stones: &str, searches: &[(&str, i16)]) -> Played {
        let search =
            |&(best, score): &(&str, i16)| vec![Choice { point: best.parse().unwrap(), score }];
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
            played(stones, &[("j10", 0)]).append_to(file.as_file_mut()).unwrap();
        }
        let path = file.path();
        assert_eq!(Played::read_all(path).unwrap().len(), 2);
        file.as_file().set_len(path.metadata().unwrap().len() - 1).unwrap();
        let whole = Played::read_all(path).unwrap();
        assert_eq!(whole.iter().map(|game| game.stones.len()).collect::<Vec<_>>(), [2]);

        std::fs::write(path, "(;GM[4];B[hh])").unwrap();
        assert!(Played::read_all(path).is_err());
    }
}
