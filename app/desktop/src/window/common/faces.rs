//! Players, stones, boards and prompts, as the screens take them.

use slint::ModelRc;
use wuzi_client::View;
use wuzi_protocol::{Name, PlayerKey};
use wuzi_rules::{Board, Colour, Point, Size};
use wuzi_ui::{Answer, Notice, NoticeAnswer, Person, Sketch, Stone};

use super::models::{nth, rebuilt, updated};
use crate::window::action::Prompt;

pub(in crate::window) fn stone(colour: Colour) -> Stone {
    if colour == Colour::Black { Stone::Black } else { Stone::White }
}

/// Someone with no key: a player at this keyboard, or the computer.
pub(in crate::window) fn keyless(name: &str, hue: u8) -> Person {
    let initial: String = name.chars().take(1).flat_map(char::to_uppercase).collect();
    Person { name: name.into(), initial: initial.into(), hue: hue.into(), ..Person::default() }
}

pub(in crate::window) fn person(view: &View, key: PlayerKey, name: &Name) -> Person {
    Person { key: key.to_string().into(), ..keyless(&view.label(key, name), key.0[31]) }
}

pub(in crate::window) fn points_from_top(size: Size) -> impl Iterator<Item = Point> {
    size.points().map(move |point| Point { row: size.get() - 1 - point.row, ..point })
}

pub(in crate::window) fn sketch(board: &Board, last: Option<Point>) -> Sketch {
    let sign = |point| match (board.get(point), Some(point) == last) {
        (None, _) => '.',
        (Some(Colour::Black), false) => 'X',
        (Some(Colour::Black), true) => 'x',
        (Some(Colour::White), false) => 'O',
        (Some(Colour::White), true) => 'o',
    };
    let stones: String = points_from_top(board.size()).map(sign).collect();
    Sketch { lines: board.size().get().into(), stones: stones.into() }
}

/// The face of a prompt, in place of `old`. No prompt gives a notice with no title.
pub(in crate::window) fn notice<A>(old: Notice, prompt: Option<&Prompt<A>>) -> Notice {
    let answers = prompt.iter().flat_map(|prompt| &prompt.answers).map(|answer| Answer {
        text: answer.text.as_str().into(),
        spoken: answer.spoken.as_str().into(),
        is_likely: answer.is_likely,
    });
    let answers = updated(old.answers, answers);
    match prompt {
        Some(Prompt { tone, title, detail, .. }) => {
            Notice { tone: *tone, title: title.into(), detail: detail.into(), answers }
        }
        None => Notice { answers, ..Notice::default() },
    }
}

pub(in crate::window) fn notices<A>(
    old: ModelRc<Notice>,
    prompts: &[Prompt<A>],
) -> ModelRc<Notice> {
    rebuilt(old, prompts, |old, prompt| notice(old, Some(prompt)))
}

/// What the answer at that place means.
pub(in crate::window) fn meaning<A: Clone>(prompt: Option<&Prompt<A>>, answer: i32) -> Vec<A> {
    let answer = prompt.and_then(|prompt| nth(&prompt.answers, answer));
    answer.map(|answer| answer.means.clone()).unwrap_or_default()
}

pub(in crate::window) fn meaning_among<A: Clone>(
    prompts: &[Prompt<A>],
    answer: &NoticeAnswer,
) -> Vec<A> {
    meaning(nth(prompts, answer.notice), answer.answer)
}
