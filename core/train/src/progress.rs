//! What a journal adds up to.

use std::{
    collections::{BTreeMap, BTreeSet, HashSet},
    sync::Arc,
};

use skillratings::{
    Outcomes,
    glicko2::{Glicko2Config, Glicko2Rating, glicko2},
};
use wuzi_engine::{Level, Slip};

use crate::{Book, Day, Fact, Lesson, Mistake, Note, Outcome, Puzzle, PuzzleId};

/// A newcomer begins among the wins in two moves. A club player is far above after ten puzzles.
const FIRST_RATING: Glicko2Rating =
    Glicko2Rating { rating: 600.0, deviation: 300.0, volatility: 0.06 };
/// The rating goes on following a player who improves.
const LEAST_DEVIATION: f64 = 75.0;
/// A puzzle's rating is only an estimate.
const PUZZLE_DEVIATION: f64 = 100.0;
/// A failed puzzle comes back after each of these waits in turn, while it is solved each time.
const WAITS_IN_DAYS: [u32; 3] = [1, 3, 7];

/// The game that a puzzle is from.
#[derive(Clone, Debug, PartialEq)]
pub struct Origin {
    /// What went wrong there.
    pub mistake: Mistake,
    /// Against whom.
    pub opponent: String,
    /// When.
    pub day: Day,
}

/// A puzzle that the player is to meet again, or a mistake that they have yet to try.
#[derive(Clone, Debug, PartialEq)]
pub struct Comeback {
    /// Which puzzle.
    pub id: PuzzleId,
    /// From when.
    pub due: Day,
    /// Nothing for a built-in puzzle.
    pub origin: Option<Arc<Origin>>,
    /// How many of the waits are still to come after this one.
    waits_left: usize,
}

impl Comeback {
    /// Nothing if it was a built-in puzzle of another version.
    pub fn puzzle(&self) -> Option<Puzzle> {
        let own = self.origin.as_ref().map(|origin| origin.mistake.puzzle.clone());
        own.or_else(|| Book::built_in().get(self.id))
    }
}

/// A player's standing in training.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Progress {
    rating: Option<Glicko2Rating>,
    ratings: Vec<(Day, i32)>,
    tried: HashSet<PuzzleId>,
    solved: HashSet<PuzzleId>,
    /// In step with the ratings.
    outcomes: Vec<Outcome>,
    dailies: BTreeSet<Day>,
    lessons: BTreeSet<String>,
    games: BTreeMap<String, (Day, Vec<Slip>)>,
    levels: BTreeMap<Level, Day>,
    comebacks: BTreeMap<PuzzleId, Comeback>,
}

impl Progress {
    /// Takes in the next note.
    pub fn add(&mut self, Note { time, fact, .. }: &Note) {
        match fact {
            &Fact::Tried { puzzle, rating, outcome } => {
                // Only a first sight says how strong the player is.
                if let (true, Some(rating)) = (self.tried.insert(puzzle), rating) {
                    self.rate(rating, outcome, time.day);
                }
                if outcome != Outcome::Failed {
                    self.solved.insert(puzzle);
                }
                self.schedule(puzzle, outcome, time.day);
            }
            Fact::Daily(day) => _ = self.dailies.insert(*day),
            Fact::Lesson(id) => _ = self.lessons.insert(id.clone()),
            Fact::Game { id, .. } if self.games.contains_key(id) => {}
            Fact::Game { id, played, opponent, beaten, mistakes } => {
                let slips = mistakes.iter().map(|mistake| mistake.slip).collect();
                self.games.insert(id.clone(), (*played, slips));
                if let Some(level) = beaten {
                    let first = self.levels.entry(*level).or_insert(*played);
                    *first = (*first).min(*played);
                }
                for mistake in mistakes {
                    let (id, due) = (mistake.puzzle.id(), *played);
                    let (mistake, opponent) = (mistake.clone(), opponent.clone());
                    let origin = Some(Arc::new(Origin { mistake, opponent, day: due }));
                    self.comebacks.entry(id).or_insert(Comeback { id, due, origin, waits_left: 0 });
                }
            }
        }
    }

    fn rate(&mut self, puzzle: u16, outcome: Outcome, day: Day) {
        let puzzle =
            Glicko2Rating { rating: puzzle.into(), deviation: PUZZLE_DEVIATION, ..FIRST_RATING };
        let result = match outcome {
            Outcome::Solved => Outcomes::WIN,
            Outcome::Helped => Outcomes::DRAW,
            Outcome::Failed => Outcomes::LOSS,
        };
        let before = self.rating.unwrap_or(FIRST_RATING);
        let after = glicko2(&before, &puzzle, &result, &Glicko2Config::new()).0;
        let deviation = after.deviation.max(LEAST_DEVIATION);
        self.rating = Some(Glicko2Rating { rating: after.rating.max(100.0), deviation, ..after });
        self.ratings.push((day, self.rating()));
        self.outcomes.push(outcome);
    }

    fn schedule(&mut self, id: PuzzleId, outcome: Outcome, today: Day) {
        let held = self.comebacks.remove(&id);
        let waits = match (&held, outcome) {
            (_, Outcome::Failed) => WAITS_IN_DAYS.len(),
            // Solving it again before its time shows little.
            (Some(held), _) if held.due > today => {
                self.comebacks.insert(id, held.clone());
                return;
            }
            (Some(held), _) => held.waits_left,
            (None, _) => 0,
        };
        if let Some(waits_left) = waits.checked_sub(1) {
            let due = today.plus(WAITS_IN_DAYS[WAITS_IN_DAYS.len() - waits]);
            let origin = held.and_then(|held| held.origin);
            self.comebacks.insert(id, Comeback { id, due, origin, waits_left });
        }
    }

    /// The puzzle rating.
    pub fn rating(&self) -> i32 {
        self.rating.unwrap_or(FIRST_RATING).rating.round() as i32
    }

    /// The rating after each puzzle that counted.
    pub fn ratings(&self) -> &[(Day, i32)] {
        &self.ratings
    }

    /// How each of those puzzles went.
    pub fn outcomes(&self) -> &[Outcome] {
        &self.outcomes
    }

    /// Whether that puzzle was ever solved or failed.
    pub fn has_tried(&self, id: PuzzleId) -> bool {
        self.tried.contains(&id)
    }

    /// The puzzles that were at some time solved with no wrong move.
    pub fn solved(&self) -> &HashSet<PuzzleId> {
        &self.solved
    }

    /// How many new puzzles were solved since the last failure, and the most there ever were.
    pub fn runs(&self) -> (u32, u32) {
        let runs = self.outcomes.split(|&outcome| outcome == Outcome::Failed);
        runs.fold((0, 0), |(_, best), run| (run.len() as u32, best.max(run.len() as u32)))
    }

    /// Whether that day's puzzle was solved.
    pub fn has_done(&self, day: Day) -> bool {
        self.dailies.contains(&day)
    }

    /// For how many days in a row the day's puzzle was solved. Today's may be still to come.
    pub fn streak(&self, today: Day) -> usize {
        let days = (0..=today.0).rev().map(Day).skip(usize::from(!self.has_done(today)));
        days.take_while(|&day| self.has_done(day)).count()
    }

    /// Whether that lesson was finished.
    pub fn has_finished(&self, lesson: &Lesson) -> bool {
        self.lessons.contains(lesson.id)
    }

    /// Whether the game with that id was examined.
    pub fn has_examined(&self, game: &str) -> bool {
        self.games.contains_key(game)
    }

    /// The day of each examined game, and the kinds of its mistakes.
    pub fn games(&self) -> impl Iterator<Item = &(Day, Vec<Slip>)> {
        self.games.values()
    }

    /// When the computer was first beaten at that level.
    pub fn first_beat(&self, level: Level) -> Option<Day> {
        self.levels.get(&level).copied()
    }

    /// What is due by today comes first, the latest of it foremost, and then the rest by date.
    pub fn comebacks(&self, today: Day) -> Vec<&Comeback> {
        let mut all: Vec<_> = self.comebacks.values().collect();
        all.sort_by_key(|comeback| (comeback.due > today, comeback.due.0.abs_diff(today.0)));
        all
    }
}

impl<'a> FromIterator<&'a Note> for Progress {
    fn from_iter<T: IntoIterator<Item = &'a Note>>(notes: T) -> Self {
        let mut progress = Self::default();
        notes.into_iter().for_each(|note| progress.add(note));
        progress
    }
}
