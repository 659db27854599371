//! How the player stands, beside a puzzle or a lesson.

use tr::tr;
use wuzi_train::{Drill, Lesson, Outcome, Progress, Stage, Subject};
use wuzi_ui::{DrillUi, Standing, Tone};

use crate::window::{
    common::models::updated,
    words::{dotted, when},
};

const RESULTS_SHOWN: usize = 10;

pub(super) fn show(ui: &DrillUi, drill: &Drill, progress: &Progress) {
    let (standing, results) = match drill.subject {
        Subject::Daily(..) | Subject::Rated(..) => (rating(drill, progress), latest(progress)),
        Subject::Exercise(lesson, place) => {
            let done = place + usize::from(drill.attempt.stage() == &Stage::Solved);
            let result = |exercise| if exercise < done { Tone::Good } else { Tone::Plain };
            (lessons(progress), (0..lesson.exercises.len()).map(result).collect())
        }
        Subject::Again(..) => Default::default(),
    };
    ui.set_standing(standing);
    ui.set_results(updated(ui.get_results(), results));
}

fn rating(drill: &Drill, progress: &Progress) -> Standing {
    let by = drill.noted.map_or(0, |(_, [before, after])| after - before);
    let (rating, run) = (progress.rating(), progress.runs().0);
    let remark = when(run > 1, tr!("{} solved in a row", run));
    let changed = if by == 0 { rating.to_string() } else { format!("{rating} ({by:+})") };
    Standing {
        name: tr!("Puzzle rating").into(),
        figure: rating.to_string().into(),
        change: when(by != 0, format!("{by:+}")).into(),
        tone: if by < 0 { Tone::Bad } else { Tone::Good },
        spoken: dotted([tr!("Your puzzle rating: {}", changed), remark.clone()]).into(),
        remark: remark.into(),
    }
}

fn latest(progress: &Progress) -> Vec<Tone> {
    let outcomes = progress.outcomes();
    let tone = |outcome: &Outcome| match outcome {
        Outcome::Solved => Tone::Good,
        Outcome::Helped => Tone::Warning,
        Outcome::Failed => Tone::Bad,
    };
    let latest = outcomes[outcomes.len().saturating_sub(RESULTS_SHOWN)..].iter().map(tone);
    latest.chain(std::iter::repeat(Tone::Plain)).take(RESULTS_SHOWN).collect()
}

fn lessons(progress: &Progress) -> Standing {
    let finished = Lesson::all().filter(|lesson| progress.has_finished(lesson)).count();
    let all = Lesson::all().count();
    Standing {
        name: tr!("Lessons finished").into(),
        figure: format!("{finished} / {all}").into(),
        spoken: tr!("{} of {} lessons finished", finished, all).into(),
        ..Standing::default()
    }
}
