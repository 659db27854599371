//! How SGF spells points, results and rules, for reading and writing alike.

use wuzi_rules::{Colour, Point, Rule, Size};

use crate::Score;

pub(crate) fn letters(point: Point, size: Size) -> String {
    [point.column, size.get() - 1 - point.row].map(|at| char::from(b'a' + at)).iter().collect()
}

pub(crate) fn point(value: &str, size: Size) -> Option<Point> {
    let &[column, row] = value.trim().as_bytes() else { return None };
    let [column, row] = [column, row].map(|letter| letter.to_ascii_lowercase().wrapping_sub(b'a'));
    Some(Point::new(column, (size.get() - 1).checked_sub(row)?)).filter(|&at| size.contains(at))
}

/// One point, or all of a rectangle such as `aa:cc`.
pub(crate) fn area(value: &str, size: Size) -> Option<impl Iterator<Item = Point> + Clone + use<>> {
    let (from, to) = value.split_once(':').unwrap_or((value, value));
    let (from, to) = (point(from, size)?, point(to, size)?);
    let row_of = move |row| (from.column..=to.column).map(move |column| Point { column, row });
    Some((to.row..=from.row).flat_map(row_of))
}

pub(crate) fn score(result: &str) -> Option<Score> {
    let result = result.trim().to_uppercase();
    let starts = |prefixes: [&str; 3]| prefixes.iter().any(|prefix| result.starts_with(prefix));
    [
        (["B+", "黑胜", "黑勝"], Score::Win(Colour::Black)),
        (["W+", "白胜", "白勝"], Score::Win(Colour::White)),
        (["0", "DRAW", "和"], Score::Draw),
    ]
    .into_iter()
    .find_map(|(prefixes, score)| starts(prefixes).then_some(score))
}

/// The rule meant by a name of a rule, an opening or a league, or by a Gomocup rule number.
pub(crate) fn rule_named(name: &str) -> Option<Rule> {
    // A rule's own name outweighs a word that may tell only of the opening, as in "Free Renju".
    const PARTS: [(Rule, &[&str]); 7] = [
        (Rule::Freestyle, &["freestyle", "free-style", "free style", "无禁", "無禁"]),
        (Rule::Caro, &["caro"]),
        (Rule::Renju, &["renju", "有禁", "连珠", "連珠", "рэндзю"]),
        (Rule::Standard, &["standard"]),
        (Rule::Freestyle, &["free"]),
        (Rule::Standard, &["swap2", "swap 2", "gomoku"]),
        (Rule::Renju, &["rif", "soos", "taraguchi", "yamaguchi", "tarannikov", "sakata"]),
    ];
    match &*name.trim().to_lowercase() {
        "0" => Some(Rule::Freestyle),
        "1" => Some(Rule::Standard),
        "4" => Some(Rule::Renju),
        "8" | "9" => Some(Rule::Caro),
        name => {
            let fits = |parts: &[&str]| parts.iter().any(|part| name.contains(part));
            PARTS.into_iter().find(|(_, parts)| fits(parts)).map(|(rule, _)| rule)
        }
    }
}
