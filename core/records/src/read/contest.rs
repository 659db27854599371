//! The Chinese contests' `{[C5][first][second][result][date place][event];B(H,8);W(I,9)}`.

use wuzi_rules::{Colour, Move, Size};

use super::{Games, push, strings};
use crate::{Info, Record, Score};

pub(super) fn read(text: &str) -> Games {
    let mut games = Vec::new();
    let lines: Vec<&str> = text.lines().collect();
    let is_heading = |line: &str| line.split(';').next().is_some_and(|start| start.contains("C5"));
    for game in lines.chunk_by(|_, next| !is_heading(next)).filter(|game| is_heading(game[0])) {
        let game = game.concat();
        let Some((heading, stones)) = game.split_once(';') else { continue };
        let stones = strings::narrowed(stones);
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
