//! Moves written as people do, such as `h8i9j10`.

use wuzi_rules::{Colour, Move, Size};

use super::{Games, push};
use crate::{Info, Record, Score};

fn is_separator(c: char) -> bool {
    c.is_whitespace() || ",;，；、\"".contains(c)
}

/// Each move, or the text in its place. Move numbers such as `12.` are passed over.
pub(super) fn moves(mut text: &str) -> impl Iterator<Item = Result<Move, String>> {
    std::iter::from_fn(move || {
        text = text.trim_start_matches(is_separator);
        let after_number = text.trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix('.');
        text = after_number.map_or(text, |rest| rest.trim_start_matches(is_separator));
        let mut passes = ["pass", "--"].into_iter();
        let pass = passes.find(|pass| {
            text.get(..pass.len()).is_some_and(|start| start.eq_ignore_ascii_case(pass))
        });
        let point_length = 1 + text.bytes().skip(1).take_while(u8::is_ascii_digit).count();
        let (action, length) = match (pass, text.get(..point_length).map(str::parse)) {
            _ if text.is_empty() => return None,
            (Some(pass), _) => (Ok(Move::Pass), pass.len()),
            (None, Some(Ok(point))) => (Ok(Move::Place(point)), point_length),
            _ => {
                let word = text.split(is_separator).next().unwrap_or(text);
                (Err(word.into()), word.len())
            }
        };
        text = &text[length..];
        Some(action)
    })
}

/// One game to a line, which may begin with its winner. Other lines are passed over.
pub(super) fn read(text: &str, size: Option<Size>) -> Games {
    let (mut games, mut is_large) = (Vec::new(), false);
    for line in text.lines() {
        let (first, rest) =
            line.trim_start_matches(is_separator).split_once(is_separator).unwrap_or_default();
        let (score, line) = match &*first.to_ascii_lowercase() {
            "black" => (Some(Score::Win(Colour::Black)), rest),
            "white" => (Some(Score::Win(Colour::White)), rest),
            "draw" => (Some(Score::Draw), rest),
            "unknown" => (None, rest),
            _ => (None, line),
        };
        // Prose can begin with something like a point, but hardly with two.
        if moves(line).next().is_some()
            && moves(line).take(2).all(|action| action.is_ok())
            && moves(line).any(|action| action != Ok(Move::Pass))
        {
            let mut record = Record::new(Size::default(), Info { score, ..Info::default() });
            record.add_line(moves(line));
            is_large |= moves(line)
                .map_while(Result::ok)
                .filter_map(Move::point)
                .any(|point| !record.size.contains(point));
            push(&mut games, record)?;
        }
    }
    let size = size.unwrap_or(if is_large { Size::MAX } else { Size::default() });
    games.iter_mut().for_each(|game| game.size = size);
    Ok(games)
}

/// The Chinese contests' `{[C5][first][second][result][date place][event];B(H,8);W(I,9)}`.
pub(super) fn contest(text: &str) -> Games {
    let mut games = Vec::new();
    for (heading, stones) in text
        .lines()
        .filter_map(|line| line.split_once(';'))
        .filter(|(heading, _)| heading.contains("C5"))
    {
        let fields: Vec<&str> =
            heading.split(']').skip(1).map(|field| field.trim_start_matches('[')).collect();
        let field = |index: usize| fields.get(index).copied().unwrap_or_default().to_owned();
        let winners = [("先手胜", Colour::Black), ("后手胜", Colour::White)];
        let score = winners
            .into_iter()
            .find(|(words, _)| heading.contains(words))
            .map(|(_, colour)| Score::Win(colour));
        let info = Info {
            black: field(0),
            white: field(1),
            date: field(3),
            event: field(4),
            score,
            rule: None,
        };
        let points = stones.split(';').filter_map(|stone| {
            Some(stone.split_once('(')?.1.split(')').next()?.replace([',', ' '], ""))
        });
        let mut record = Record::new(Size::default(), info);
        record.add_line(points.map(|point| point.parse().map(Move::Place).map_err(|_| point)));
        push(&mut games, record)?;
    }
    Ok(games)
}
