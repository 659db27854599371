use std::collections::HashSet;

use wuzi_engine::{Level, Stop};
use wuzi_rules::{Colour, Rule};
use wuzi_train::{
    Course, Day, Drill, Filter, Journal, Lesson, Note, OwnGame, Progress, Stage, Subject, Theme,
    Timestamp, TrainAct, Trainer,
};

use crate::{
    hinted,
    mistakes::{CARELESS, own_game},
};

const FIVES: Course = Course::Puzzles(Filter { rule: Rule::Freestyle, theme: Some(Theme::Five) });

/// A trainer with a calendar and a journal.
struct Pupil {
    trainer: Trainer,
    now: Timestamp,
    notes: Vec<Note>,
}

impl Pupil {
    fn new(seed: u64) -> Self {
        let now = Timestamp { at: seed << 32, day: Day(100) };
        Self { trainer: Trainer::new(Progress::default(), seed), now, notes: Vec::new() }
    }

    fn act(&mut self, act: TrainAct) {
        self.now.at += 1;
        self.notes.extend(self.trainer.act(act, self.now));
        if let Some(check) = self.trainer.check() {
            self.notes.extend(self.trainer.hear(&check, check.run(&Stop::default()), self.now));
        }
    }

    fn drill(&self) -> &Drill {
        self.trainer.drill().unwrap()
    }

    fn progress(&self) -> &Progress {
        self.trainer.progress()
    }

    fn solve(&mut self) {
        while self.drill().attempt.stage() == &Stage::Choosing {
            self.act(TrainAct::Play(hinted(&self.drill().attempt)));
        }
    }

    fn play_game(&mut self, game: OwnGame) {
        let fact = game.examine(&Stop::default()).unwrap();
        self.notes.push(self.trainer.note(fact, self.now));
    }

    /// In how many days each comeback is due.
    fn waits(&self) -> Vec<u32> {
        let all = self.progress().comebacks(self.now.day);
        all.iter().map(|it| it.due.0.saturating_sub(self.now.day.0)).collect()
    }

    fn file(&self) -> Vec<u8> {
        self.notes.iter().map(Note::line).collect::<String>().into()
    }
}

#[test]
fn puzzles_follow_the_rating_up_and_down_and_none_comes_twice() {
    let (mut pupil, mut seen) = (Pupil::new(1), HashSet::new());
    pupil.act(TrainAct::Begin(Course::Puzzles(Filter::default())));
    let mut rating_after = |count, is_solved| {
        for _ in 0..count {
            let puzzle = pupil.drill().subject.puzzle().unwrap();
            assert!(seen.insert(puzzle.id()));
            assert!(pupil.progress().rating().abs_diff(puzzle.rating.into()) < 100);
            if is_solved {
                pupil.solve()
            } else {
                pupil.act(TrainAct::Reveal)
            }
            pupil.act(TrainAct::Next);
        }
        (pupil.progress().rating(), pupil.progress().runs())
    };
    let (high, runs) = rating_after(10, true);
    assert!(high > 1_100 && runs == (10, 10), "{high}");
    let (low, runs) = rating_after(5, false);
    assert!(low < high - 100 && runs == (0, 10), "{low}");
}

#[test]
fn a_failure_counts_once_and_comes_back_after_one_three_and_seven_days() {
    let mut pupil = Pupil::new(1);
    for act in [TrainAct::Begin(FIVES), TrainAct::Reveal, TrainAct::Restart] {
        pupil.act(act);
    }
    pupil.solve();
    let (failed, rating) = (pupil.drill().subject.puzzle().cloned(), pupil.progress().rating());
    pupil.act(TrainAct::Begin(Course::Comebacks(None)));
    assert_eq!(pupil.trainer.drill(), None);
    for wait in [1, 3, 7] {
        assert_eq!(pupil.waits(), [wait]);
        pupil.now.day.0 += wait;
        pupil.act(TrainAct::Begin(Course::Comebacks(None)));
        assert_eq!(pupil.drill().subject.puzzle(), failed.as_ref());
        pupil.solve();
    }
    assert_eq!((pupil.waits(), pupil.progress().ratings()), (vec![], &[(Day(100), rating)][..]));
}

#[test]
fn an_own_mistake_is_due_at_once_and_comes_back_only_if_it_is_failed() {
    for (is_solved, waits) in [(true, vec![]), (false, vec![1])] {
        let mut pupil = Pupil::new(1);
        pupil.play_game(own_game(CARELESS, Colour::White));
        pupil.act(TrainAct::Begin(Course::Comebacks(None)));
        if is_solved {
            pupil.solve()
        } else {
            pupil.act(TrainAct::Reveal)
        }
        assert_eq!((pupil.waits(), pupil.progress().ratings().len()), (waits, 0));
    }
}

#[test]
fn the_streak_lasts_until_a_whole_day_is_missed() {
    let mut pupil = Pupil::new(1);
    for day in [97, 99, 100] {
        pupil.now.day = Day(day);
        pupil.act(TrainAct::Begin(Course::Today));
        pupil.solve();
    }
    assert_eq!([100, 101, 102].map(|day| pupil.progress().streak(Day(day))), [2, 2, 0]);
}

#[test]
fn a_lesson_is_finished_by_its_last_exercise_and_leads_to_the_next() {
    let (mut pupil, first) = (Pupil::new(1), Lesson::all().next().unwrap());
    pupil.act(TrainAct::Begin(Course::Lesson(first)));
    pupil.act(TrainAct::Next);
    for place in 0..first.exercises.len() {
        assert_eq!(pupil.drill().subject, Subject::Exercise(first, place));
        assert!(!pupil.progress().has_finished(first));
        pupil.solve();
        pupil.act(TrainAct::Next);
    }
    assert!(pupil.progress().has_finished(first));
    assert_eq!(pupil.drill().subject, Subject::Exercise(first.next().unwrap(), 0));
}

#[test]
fn journals_read_back_and_merge_and_a_bad_line_loses_only_itself() {
    let (mut home, mut work) = (Pupil::new(1), Pupil::new(2));
    home.play_game(OwnGame { beaten: Some(Level::GENTLE), ..own_game(CARELESS, Colour::Black) });
    for (pupil, course) in [(&mut home, FIVES), (&mut work, Course::Today)] {
        pupil.act(TrainAct::Begin(course));
        pupil.solve();
    }
    let replayed: Progress = Journal::read(&[home.file()]).notes.iter().collect();
    assert_eq!(&replayed, home.progress());
    assert_eq!(replayed.first_beat(Level::GENTLE), Some(Day(10)));

    let game = home.notes[0].line();
    let bad = [
        &game[..game.len() / 2],
        &game.replace("\"version\":1", "\"version\":2"),
        &game.replace("g9", "t20"),
        "\n\u{0}\u{ff}",
    ];
    let damaged = [bad.concat().into_bytes(), work.file()].concat();
    let merged = Journal::read(&[damaged, home.file(), home.file()]);
    assert_eq!((merged.notes, merged.unread), ([home.notes, work.notes].concat(), bad.len()));
}

#[test]
fn the_first_version_of_the_journal_is_read() {
    let journal = Journal::read(&[include_bytes!("../fixtures/journal-v1.jsonl").into()]);
    let progress: Progress = journal.notes.iter().collect();
    assert_eq!((journal.unread, progress.streak(Day(100)), progress.solved().len()), (0, 1, 1));
    assert!(progress.has_finished(Lesson::all().next().unwrap()));
    assert_eq!(progress.comebacks(Day(100))[0].puzzle().unwrap().to_move, Colour::Black);
}
