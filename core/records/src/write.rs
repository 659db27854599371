use std::fmt::Write;

use wuzi_rules::{Colour, Move};

use crate::{
    NodeId, Record, Score,
    properties::TIME_TAKEN,
    spelling::{self, rule_named},
};

/// Why a format cannot hold a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum WriteError {
    /// It has set-up stones, or two moves in a row by one side.
    #[error("that format holds only alternating moves, and this game has set-up stones: use SGF")]
    NotAlternating,
    /// It has a pass.
    #[error("that format has no way to write a pass: use SGF")]
    Pass,
}

fn escaped(text: &str) -> String {
    text.replace('\\', "\\\\").replace(']', "\\]").replace('[', "\\[")
}

/// One game with all its variations, notes and properties, in UTF-8.
pub fn sgf(record: &Record) -> String {
    let (info, mut out) = (&record.info, format!("(;GM[4]FF[4]CA[UTF-8]SZ[{}]", record.size.get()));
    let rule = info.rule.map(|rule| format!("{rule:?}")).unwrap_or_default();
    let result = info.score.map_or("", |score| match score {
        Score::Win(Colour::Black) => "B+",
        Score::Win(Colour::White) => "W+",
        Score::Draw => "0",
    });
    // The file's own words say more, as in `B+Resign`, for as long as they are true.
    let root = record.properties(Record::ROOT);
    let rule = root.get("RU").filter(|text| rule_named(text) == info.rule).unwrap_or(&rule);
    let result =
        root.get("RE").filter(|text| spelling::score(text) == info.score).unwrap_or(result);
    let properties = [
        ("RU", rule),
        ("PB", &info.black),
        ("PW", &info.white),
        ("EV", &info.event),
        ("DT", &info.date),
        ("RE", result),
    ];
    for (name, value) in properties.into_iter().filter(|(_, value)| !value.is_empty()) {
        let _ = write!(out, "{name}[{}]", escaped(value));
    }
    // Each node with what goes before it; `None` closes a variation.
    let mut pending = vec![None, Some((Record::ROOT, ""))];
    while let Some(next) = pending.pop() {
        let Some((node, opening)) = next else {
            out.push(')');
            continue;
        };
        out += opening;
        write_node(record, node, &mut out);
        match record.children(node).collect::<Vec<_>>()[..] {
            [only] => pending.push(Some((only, ";"))),
            ref children => pending
                .extend(children.iter().rev().flat_map(|&child| [None, Some((child, "\n(;"))])),
        }
    }
    out + "\n"
}

fn write_node(record: &Record, node: NodeId, out: &mut String) {
    let letters = |point| spelling::letters(point, record.size);
    let initial = |colour| if colour == Colour::Black { "B" } else { "W" };
    let mut property = |name: &str, values: Vec<String>| {
        if !values.is_empty() {
            let _ = write!(out, "{name}[{}]", values.join("]["));
        }
    };
    if let Some(notes) = record.notes(node) {
        let setup: std::collections::BTreeMap<_, _> = notes.setup.iter().copied().collect();
        for (name, stone) in
            [("AB", Some(Colour::Black)), ("AW", Some(Colour::White)), ("AE", None)]
        {
            property(
                name,
                setup
                    .iter()
                    .filter(|(_, set)| **set == stone)
                    .map(|(point, _)| letters(*point))
                    .collect(),
            );
        }
        property("PL", notes.to_move.map(|colour| initial(colour).into()).into_iter().collect());
    }
    if let Some((colour, action)) = record.step(node) {
        property(initial(colour), vec![action.point().map(letters).unwrap_or_default()]);
    }
    if let Some(notes) = record.notes(node) {
        property(
            "LB",
            notes
                .labels
                .iter()
                .map(|(point, label)| format!("{}:{}", letters(*point), escaped(label)))
                .collect(),
        );
        let mut others: Vec<_> = record.properties(node).iter().collect();
        others.retain(|(name, _)| !["RU", "RE", "GC"].contains(name));
        others.sort_by_key(|(name, _)| *name);
        for values in others.chunk_by(|a, b| a.0 == b.0) {
            property(values[0].0, values.iter().map(|(_, value)| escaped(value)).collect());
        }
        for (name, text) in comments(&notes.comment, record.properties(node).get("GC")) {
            property(name, (!text.is_empty()).then(|| escaped(text)).into_iter().collect());
        }
    }
}

/// The comment on the whole game is read as a part of its node's, and goes back unless it was edited.
fn comments<'a>(comment: &'a str, of_game: Option<&'a str>) -> [(&'static str, &'a str); 2] {
    let of_game = of_game.unwrap_or_default();
    let after = comment.strip_prefix(of_game).and_then(|rest| rest.strip_prefix('\n'));
    let before = comment.strip_suffix(of_game).and_then(|rest| rest.strip_suffix('\n'));
    match (after, before) {
        _ if of_game.is_empty() => [("GC", ""), ("C", comment)],
        _ if comment == of_game => [("GC", of_game), ("C", "")],
        (Some(rest), _) => [("GC", of_game), ("C", rest)],
        (_, Some(rest)) => [("C", rest), ("GC", of_game)],
        (None, None) => [("GC", ""), ("C", comment)],
    }
}

fn alternating_moves(
    record: &Record,
    line: impl IntoIterator<Item = NodeId>,
) -> Result<Vec<Move>, WriteError> {
    let mut moves = Vec::new();
    for node in line {
        let due = if moves.len() % 2 == 0 { Colour::Black } else { Colour::White };
        if record.notes(node).is_some_and(|notes| !notes.setup.is_empty())
            || record.step(node).is_some_and(|(by, _)| by != due)
        {
            return Err(WriteError::NotAlternating);
        }
        moves.extend(record.step(node).map(|(_, action)| action));
    }
    Ok(moves)
}

/// The moves up to `node`, or the whole main line.
pub fn move_string(record: &Record, node: Option<NodeId>) -> Result<String, WriteError> {
    let line =
        node.map_or_else(|| record.line_from(Record::ROOT).collect(), |node| record.path_to(node));
    Ok(alternating_moves(record, line)?.iter().map(Move::to_string).collect())
}

/// The main line, for Piskvork. The league at its end is the only place for the rule.
pub fn psq(record: &Record) -> Result<String, WriteError> {
    let lines = record.size.get();
    let mut out = format!("Piskvorky {lines}x{lines}, 11:11, 0\r\n");
    let nodes = record.line_from(Record::ROOT).filter(|&node| record.step(node).is_some());
    for (action, node) in
        alternating_moves(record, record.line_from(Record::ROOT))?.into_iter().zip(nodes)
    {
        let point = action.point().ok_or(WriteError::Pass)?;
        let time = record.properties(node).get(TIME_TAKEN).and_then(|time| time.parse().ok());
        let _ =
            write!(out, "{},{},{}\r\n", point.column + 1, lines - point.row, time.unwrap_or(0u64));
    }
    out += "-1\r\n";
    if let Some(rule) = record.info.rule {
        let digit = record.final_position().end.map_or(0, |end| end.winner as u8 + 1);
        let _ = write!(out, "{digit},{rule:?}\r\n");
    }
    Ok(out)
}
