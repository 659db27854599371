//! The Chinese contests' `{[C5][first][second][result][date place][event];B(H,8);W(I,9)}`.

use wuzi_rules::{Colour, Move, Rule, Size};

use super::{Games, push, strings};
use crate::{Info, Record, Score};

const RESULTS: [(&[&str], Score); 3] = [
    (&["先手胜", "先手勝", "黑胜", "黑方胜"], Score::Win(Colour::Black)),
    (&["后手胜", "後手勝", "白胜", "白方胜"], Score::Win(Colour::White)),
    (&["和棋", "和局", "平局", "[和]", "[平]"], Score::Draw),
];

/// The text from its first game on, if it holds one.
pub(super) fn start(text: &str) -> Option<&str> {
    text.starts_with('{').then_some(text).or_else(|| Some(&text[text.find("{[C5]")?..]))
}

/// The contests are played with forbidden moves.
pub(super) fn read(text: &str) -> Games {
    let mut games = Vec::new();
    let lines: Vec<&str> = text.lines().flat_map(|line| line.split_inclusive('}')).collect();
    let is_heading = |line: &str| line.split(';').next().is_some_and(|start| start.contains("C5"));
    for game in lines.chunk_by(|_, next| !is_heading(next)).filter(|game| is_heading(game[0])) {
        let game = game.concat();
        let Some((heading, stones)) = game.split_once(';') else { continue };
        let stones = strings::narrowed(stones);
        let stones = stones.split('}').next().unwrap_or_default();
        let fields: Vec<&str> =
            heading.split(']').skip(1).map(|field| field.trim_start_matches('[')).collect();
        let field = |index: usize| fields.get(index).copied().unwrap_or_default().to_owned();
        let is_said = |words: &[&str]| words.iter().any(|word| heading.contains(word));
        let score = RESULTS.into_iter().find(|(words, _)| is_said(words)).map(|(_, score)| score);
        let info = Info {
            black: field(0),
            white: field(1),
            date: field(3),
            event: field(4),
            score,
            rule: Some(Rule::Renju),
        };
        let points = stones.split(';').filter_map(|stone| {
            let point = stone.split_once('(')?.1.split(')').next()?;
            Some(point.replace(|c: char| c == ',' || c.is_whitespace(), ""))
        });
        let mut record = Record::new(Size::default(), info);
        record.add_line(points.map(|point| point.parse().map(Move::Place).map_err(|_| point)));
        if score.is_none() {
            record.properties_mut(Record::ROOT).push_given("RE", &field(2));
        }
        let nodes: Vec<_> = record.line_from(Record::ROOT).skip(1).collect();
        for (node, stone) in nodes.into_iter().zip(stones.split(';').filter(|it| it.contains('(')))
        {
            if let Some(mark) = stone.split("MARK[").nth(1).and_then(|rest| rest.split(']').next())
            {
                record.properties_mut(node).push("MARK", mark);
            }
        }
        push(&mut games, record)?;
    }
    Ok(games)
}
