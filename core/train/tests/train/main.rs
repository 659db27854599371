mod attempts;
mod book;
mod lessons;
mod mistakes;
mod progress;

use wuzi_engine::Stop;
use wuzi_rules::Point;
use wuzi_train::{Attempt, Stage};

fn point(name: &str) -> Point {
    name.parse().unwrap()
}

fn points(names: &str) -> Vec<Point> {
    names.split_whitespace().map(point).collect()
}

/// Runs the check that the attempt waits for, if any.
fn settle(attempt: &mut Attempt) {
    if let Some(check) = attempt.check() {
        attempt.hear(&check, check.run(&Stop::default()));
    }
}

fn play(attempt: &mut Attempt, point: Point) {
    attempt.play(point);
    settle(attempt);
}

/// The move that the hints lead to.
fn hinted(attempt: &Attempt) -> Point {
    let mut helped = attempt.clone();
    (0..2).for_each(|_| helped.give_hint());
    let Some(&wuzi_train::Hint::Point(point)) = helped.hint() else { panic!("{helped:?}") };
    point
}

/// Plays what the hints would say, without asking for them.
#[track_caller]
fn play_out(attempt: &mut Attempt) {
    while attempt.stage() == &Stage::Choosing {
        play(attempt, hinted(attempt));
    }
}
