//! The lessons, each a few exercises on the board. Their words stand beside their positions, since
//! neither makes sense alone.

mod forcing;
mod forks;
mod rows;
mod rules;

use wuzi_engine::Query;
use wuzi_rules::{Colour, Point, Rule, Size};

use crate::{Ask, Attempt, puzzle::position};

/// The whole course, in order.
pub static CHAPTERS: [Chapter; 4] =
    [rows::CHAPTER, forks::CHAPTER, forcing::CHAPTER, rules::CHAPTER];

/// Something said in both languages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Words {
    /// In English.
    pub english: &'static str,
    /// In Simplified Chinese.
    pub chinese: &'static str,
}

const fn words(english: &'static str, chinese: &'static str) -> Words {
    Words { english, chinese }
}

/// Lessons that belong together.
#[derive(Debug, PartialEq, Eq)]
pub struct Chapter {
    /// What they are about.
    pub title: Words,
    /// In order.
    pub lessons: &'static [Lesson],
}

/// One idea.
#[derive(Debug, PartialEq, Eq)]
pub struct Lesson {
    /// What the journal knows it by. It never changes.
    pub id: &'static str,
    /// The idea's name.
    pub title: Words,
    /// In order. There is at least one.
    pub exercises: &'static [Exercise],
}

impl Lesson {
    /// Every lesson, in order.
    pub fn all() -> impl Iterator<Item = &'static Self> {
        CHAPTERS.iter().flat_map(|chapter| chapter.lessons)
    }

    /// Its place in the course, from 1.
    pub fn number(&self) -> usize {
        Self::all().take_while(|lesson| lesson.id != self.id).count() + 1
    }

    /// The one after it.
    pub fn next(&self) -> Option<&'static Self> {
        Self::all().nth(self.number())
    }
}

/// A position in a lesson, and what to do in it.
#[derive(Debug, PartialEq, Eq)]
pub struct Exercise {
    rule: Rule,
    /// Black's stones and White's, by name. Those that the words speak of are in capitals.
    stones: [&'static str; 2],
    turn: Colour,
    ask: Ask,
    /// The first move of a solution.
    key: &'static str,
    /// What is explained and asked.
    pub task: Words,
    /// What is said once it is solved.
    pub moral: Words,
}

/// A test holds that every name is a point.
fn points<'a>(names: impl Iterator<Item = &'a str>) -> Vec<Point> {
    names.filter_map(|name| name.parse().ok()).collect()
}

impl Exercise {
    /// The stones to ring.
    pub fn marked(&self) -> Vec<Point> {
        let names = self.stones.iter().flat_map(|names| names.split_whitespace());
        points(names.filter(|name| name.starts_with(char::is_uppercase)))
    }

    fn start(&self) -> Query {
        let [black, white] = self.stones.map(|names| points(names.split_whitespace()));
        position(self.rule, Size::default(), [&black, &white], self.turn)
    }

    /// A fresh go at it.
    pub fn attempt(&self) -> Attempt {
        Attempt::new(self.start(), self.ask, points(self.key.split_whitespace()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_is_a_point_of_its_own() {
        for exercise in Lesson::all().flat_map(|lesson| lesson.exercises) {
            let names = exercise.stones.iter().flat_map(|names| names.split_whitespace());
            assert_eq!(names.count(), exercise.start().board.stones().count(), "{exercise:?}");
            let key = || exercise.key.split_whitespace();
            assert_eq!(key().count(), points(key()).len(), "{exercise:?}");
        }
    }
}
