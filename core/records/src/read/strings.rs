//! Moves written as people do, such as `h8i9j10` or `1. H8 I9`.

use wuzi_rules::Move;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Word {
    Number(usize),
    Move(Move),
    Other(String),
}

impl Word {
    /// The move, or the text in its place.
    pub(super) fn into_move(self) -> Option<Result<Move, String>> {
        match self {
            Self::Number(_) => None,
            Self::Move(action) => Some(Ok(action)),
            Self::Other(text) => Some(Err(text)),
        }
    }
}

pub(super) fn is_separator(c: char) -> bool {
    c.is_whitespace() || ",;.:()[]#!?/>\"、。…→第手黑白".contains(c) || ('①'..='⑳').contains(&c)
}

/// With ASCII for the full-width forms that Chinese and Japanese input methods type.
pub(super) fn narrowed(text: &str) -> String {
    let narrow = |c: char| match c {
        '！'..='～' => char::from((c as u32 - '！' as u32) as u8 + b'!'),
        other => other,
    };
    text.chars().map(narrow).collect()
}

/// A mover's colour, and a result such as `1-0`, are passed over.
pub(super) fn words(text: &str) -> impl Iterator<Item = Word> {
    let mut text = text.trim_end();
    let words = std::iter::from_fn(move || {
        text = text.trim_start_matches(is_separator);
        let starts = |prefix: &&str| {
            text.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix))
        };
        let digits = |from| text.bytes().skip(from).take_while(u8::is_ascii_digit).count();
        let (word, length) = if text.is_empty() || ["1-0", "0-1", "1/2-1/2"].contains(&text) {
            return None;
        } else if let Some(pass) = ["pass", "--"].into_iter().find(starts) {
            (Word::Move(Move::Pass), pass.len())
        } else if let Ok(number) = text[..digits(0)].parse() {
            (Word::Number(number), digits(0))
        } else if let Some(Ok(point)) = text.get(..1 + digits(1)).map(str::parse) {
            (Word::Move(Move::Place(point)), 1 + digits(1))
        } else {
            let other = text.split(is_separator).next().unwrap_or(text);
            (Word::Other(other.into()), other.len())
        };
        text = &text[length..];
        // A dash may join a number or a move to the next move.
        if !text.trim_start().starts_with("--") {
            text = text.trim_start().strip_prefix('-').unwrap_or(text);
        }
        Some(word)
    });
    let is_colour = |text: &str| {
        ["black", "white", "b", "w"].iter().any(|colour| text.eq_ignore_ascii_case(colour))
    };
    words.filter(move |word| !matches!(word, Word::Other(text) if is_colour(text)))
}

/// Each move, or the text in its place.
pub(super) fn moves(text: &str) -> impl Iterator<Item = Result<Move, String>> {
    words(text).filter_map(Word::into_move)
}
