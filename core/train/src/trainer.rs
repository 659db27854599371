//! What the player is working on, what comes next, and what goes into the journal.

use std::sync::Arc;

use rand::{SeedableRng, rngs::Xoshiro256PlusPlus};
use wuzi_rules::{Colour, Point};

use crate::{
    Attempt, Book, Check, Comeback, Day, Fact, Filter, Finding, Lesson, Note, Outcome, Progress,
    Puzzle, PuzzleId, Stage, Timestamp,
};

/// What a player can set out to do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Course {
    /// Today's puzzle.
    Today,
    /// Built-in puzzles of about the player's rating.
    Puzzles(Filter),
    /// That comeback, or with none the first that is due.
    Comebacks(Option<PuzzleId>),
    /// A lesson, from its first exercise.
    Lesson(&'static Lesson),
}

/// What a player does in training.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TrainAct {
    /// Puts something on the board, in place of what is there.
    Begin(Course),
    /// See [`Attempt::play`].
    Play(Point),
    /// See [`Attempt::take`].
    Take(Colour),
    /// See [`Attempt::give_hint`].
    Hint,
    /// See [`Attempt::retry`].
    Retry,
    /// See [`Attempt::restart`].
    Restart,
    /// See [`Attempt::reveal`].
    Reveal,
    /// Goes on to the next puzzle, exercise or lesson. With none left, the board is cleared.
    Next,
}

/// What is on the board.
#[derive(Clone, Debug, PartialEq)]
pub enum Subject {
    /// The puzzle of that day.
    Daily(Puzzle, Day),
    /// One that passed that filter.
    Rated(Puzzle, Filter),
    /// One that came back.
    Again(Puzzle, Comeback),
    /// A lesson's exercise, by its place.
    Exercise(&'static Lesson, usize),
}

impl Subject {
    /// Nothing in a lesson.
    pub fn puzzle(&self) -> Option<&Puzzle> {
        match self {
            Self::Daily(puzzle, _) | Self::Rated(puzzle, _) | Self::Again(puzzle, _) => {
                Some(puzzle)
            }
            Self::Exercise(..) => None,
        }
    }
}

/// A subject, and the attempt at it.
#[derive(Clone, Debug, PartialEq)]
pub struct Drill {
    /// What it is.
    pub subject: Subject,
    /// How far the player has got.
    pub attempt: Attempt,
    /// Once it is in the journal: how it went, and the puzzle rating before and after.
    pub noted: Option<(Outcome, [i32; 2])>,
}

impl From<Subject> for Drill {
    fn from(subject: Subject) -> Self {
        let attempt = match &subject {
            Subject::Daily(puzzle, _) | Subject::Rated(puzzle, _) | Subject::Again(puzzle, _) => {
                puzzle.into()
            }
            Subject::Exercise(lesson, place) => lesson.exercises[*place].attempt(),
        };
        Self { subject, attempt, noted: None }
    }
}

/// One player's training. Whatever changes progress returns the notes to store.
pub struct Trainer {
    progress: Arc<Progress>,
    drill: Option<Arc<Drill>>,
    random: Xoshiro256PlusPlus,
}

impl Trainer {
    /// The seed picks among puzzles that suit equally.
    pub fn new(progress: Progress, seed: u64) -> Self {
        let random = Xoshiro256PlusPlus::seed_from_u64(seed);
        Self { progress: progress.into(), drill: None, random }
    }

    /// It is the same `Arc` for as long as it does not change.
    pub fn progress(&self) -> &Arc<Progress> {
        &self.progress
    }

    /// What is on the board.
    pub fn drill(&self) -> Option<&Arc<Drill>> {
        self.drill.as_ref()
    }

    /// Does what the player asks, if it makes sense now.
    pub fn act(&mut self, act: TrainAct, now: Timestamp) -> Vec<Note> {
        match act {
            TrainAct::Begin(course) => self.begin(course, now.day),
            TrainAct::Next => self.go_on(now.day),
            TrainAct::Play(point) => self.change(|attempt| attempt.play(point)),
            TrainAct::Take(colour) => self.change(|attempt| attempt.take(colour)),
            TrainAct::Hint => self.change(Attempt::give_hint),
            TrainAct::Retry => self.change(Attempt::retry),
            TrainAct::Restart => self.change(Attempt::restart),
            TrainAct::Reveal => self.change(Attempt::reveal),
        }
        self.note_drill(now)
    }

    /// See [`Attempt::check`].
    pub fn check(&self) -> Option<Check> {
        self.drill.as_ref()?.attempt.check()
    }

    /// See [`Attempt::hear`].
    pub fn hear(&mut self, check: &Check, finding: Finding, now: Timestamp) -> Vec<Note> {
        self.change(|attempt| attempt.hear(check, finding));
        self.note_drill(now)
    }

    /// Counts a fact towards progress.
    pub fn note(&mut self, fact: Fact, now: Timestamp) -> Note {
        let note = Note::new(now, fact);
        Arc::make_mut(&mut self.progress).add(&note);
        note
    }

    fn change(&mut self, change: impl FnOnce(&mut Attempt)) {
        if let Some(drill) = &mut self.drill {
            change(&mut Arc::make_mut(drill).attempt);
        }
    }

    fn begin(&mut self, course: Course, today: Day) {
        // Coming back to an open puzzle finds it as it was left, hints and all.
        let open = self.drill.as_ref().filter(|drill| drill.attempt.is_open());
        let is_resumed = open.is_some_and(|drill| match (&drill.subject, course) {
            (Subject::Daily(_, day), Course::Today) => *day == today,
            (Subject::Rated(_, filter), Course::Puzzles(wanted)) => *filter == wanted,
            (Subject::Exercise(lesson, _), Course::Lesson(wanted)) => lesson.id == wanted.id,
            _ => false,
        });
        if !is_resumed {
            self.drill = self.first_of(course, today).map(|subject| Arc::new(subject.into()));
        }
    }

    fn go_on(&mut self, today: Day) {
        let Some(drill) = self.drill.clone() else { return };
        let next = match drill.subject {
            Subject::Daily(..) => self.first_of(Course::Puzzles(Filter::default()), today),
            Subject::Rated(_, filter) => self.first_of(Course::Puzzles(filter), today),
            Subject::Again(..) => self.first_of(Course::Comebacks(None), today),
            Subject::Exercise(..) if drill.attempt.stage() != &Stage::Solved => return,
            Subject::Exercise(lesson, place) if place + 1 < lesson.exercises.len() => {
                Some(Subject::Exercise(lesson, place + 1))
            }
            Subject::Exercise(lesson, _) => lesson.next().map(|next| Subject::Exercise(next, 0)),
        };
        self.drill = next.map(|subject| Arc::new(subject.into()));
    }

    fn first_of(&mut self, course: Course, today: Day) -> Option<Subject> {
        let (book, progress) = (Book::built_in(), &self.progress);
        let on_board = self.drill.as_ref().and_then(|it| it.subject.puzzle()).map(Puzzle::id);
        Some(match course {
            Course::Today => Subject::Daily(book.of_day(today)?, today),
            Course::Lesson(lesson) => Subject::Exercise(lesson, 0),
            Course::Puzzles(filter) => {
                let is_seen = |id| progress.has_tried(id) || Some(id) == on_board;
                let puzzle = book.near(progress.rating(), filter, is_seen, &mut self.random)?;
                Subject::Rated(puzzle, filter)
            }
            Course::Comebacks(wanted) => {
                let mut all = progress.comebacks(today);
                all.retain(|it| wanted.map_or(it.due <= today, |id| it.id == id));
                // One that is skipped goes to the back.
                let skipped = all.iter().position(|it| Some(it.id) == on_board);
                all.rotate_left(skipped.map_or(0, |place| place + 1));
                all.into_iter().find_map(|comeback| {
                    Some(Subject::Again(comeback.puzzle()?, comeback.clone()))
                })?
            }
        })
    }

    /// A failure is noted at once, so that leaving does not undo it.
    fn note_drill(&mut self, now: Timestamp) -> Vec<Note> {
        let Some(drill) = self.drill.clone() else { return Vec::new() };
        let mut notes = Vec::new();
        if let (Some(puzzle), Some(outcome), None) =
            (drill.subject.puzzle(), drill.attempt.outcome(), drill.noted)
        {
            let rating = (!matches!(drill.subject, Subject::Again(..))).then_some(puzzle.rating);
            let before = self.progress.rating();
            notes.push(self.note(Fact::Tried { puzzle: puzzle.id(), rating, outcome }, now));
            let noted = Some((outcome, [before, self.progress.rating()]));
            self.drill = Some(Arc::new(Drill { noted, ..(*drill).clone() }));
        }
        let done = match drill.subject {
            _ if drill.attempt.stage() != &Stage::Solved => None,
            Subject::Daily(_, day) if !self.progress.has_done(day) => Some(Fact::Daily(day)),
            Subject::Exercise(lesson, place)
                if place + 1 == lesson.exercises.len() && !self.progress.has_finished(lesson) =>
            {
                Some(Fact::Lesson(lesson.id.into()))
            }
            _ => None,
        };
        notes.extend(done.map(|fact| self.note(fact, now)));
        notes
    }
}
