//! How the protocol writes lines, points and rules.

use std::io::{BufReader, Read};

use wuzi_rules::{Point, Rule, Size};

/// Far more than a path in `INFO folder` or a line of analysis takes. The rest is dropped.
const MAX_LINE_BYTES: usize = 8192;

/// The lines that have text, trimmed, until the end or an error. CR, LF or both may end one.
pub(crate) fn lines(from: impl Read) -> impl Iterator<Item = String> {
    let mut bytes = BufReader::new(from).bytes().map_while(Result::ok).peekable();
    let lines = std::iter::from_fn(move || {
        bytes.peek()?;
        let mut line = Vec::new();
        for byte in bytes.by_ref().take_while(|byte| !b"\r\n".contains(byte)) {
            if line.len() < MAX_LINE_BYTES {
                line.push(byte);
            }
        }
        Some(String::from_utf8_lossy(&line).trim_start_matches('\u{feff}').trim().to_owned())
    });
    lines.filter(|line| !line.is_empty())
}

/// The first word in capitals, and the rest.
pub(crate) fn split(line: &str) -> (String, &str) {
    let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    (word.to_ascii_uppercase(), rest.trim())
}

/// The protocol counts rows from the top.
pub(crate) fn write_point(point: Point, size: Size) -> String {
    format!("{},{}", point.column, size.get() - 1 - point.row)
}

pub(crate) fn read_point(text: &str, size: Size) -> Option<Point> {
    let (x, y) = text.split_once(',')?;
    let row = (size.get() - 1).checked_sub(y.trim().parse().ok()?)?;
    Some(Point::new(x.trim().parse().ok()?, row)).filter(|&point| size.contains(point))
}

/// Where a mask has several of these bits, the first counts.
const RULE_BITS: [(Rule, i64); 3] = [(Rule::Renju, 4), (Rule::Caro, 8), (Rule::Standard, 1)];

/// Yixin's number for Renju. In a mask it asks for a continuous game, which Wuzi does not play.
pub(crate) const YIXIN_RENJU: i64 = 2;

pub(crate) fn write_rule(rule: Rule) -> i64 {
    RULE_BITS.iter().find(|(known, _)| *known == rule).map_or(0, |(_, bit)| *bit)
}

pub(crate) fn read_rule(mask: i64) -> Rule {
    if mask == YIXIN_RENJU {
        return Rule::Renju;
    }
    RULE_BITS.iter().find(|(_, bit)| mask & bit != 0).map_or(Rule::Freestyle, |(rule, _)| *rule)
}

/// The start of someone's text, fit to show on one line.
pub(crate) fn excerpt(text: &str) -> String {
    text.chars().filter(|c| !c.is_control()).take(120).collect()
}
