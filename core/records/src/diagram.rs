use std::fmt::Write;

use wuzi_rules::{Colour, Move, Point};

use crate::Position;

const PITCH: u32 = 40;

/// An SVG picture of a position, with coordinates and move numbers.
pub fn diagram(position: &Position) -> String {
    let (size, lines) = (position.board.size(), u32::from(position.board.size().get()));
    let (side, last) = (PITCH * (lines + 1), PITCH * lines);
    let centre = |point: Point| {
        (PITCH * (u32::from(point.column) + 1), PITCH * (lines - u32::from(point.row)))
    };
    let mut svg = format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{side}" height="{side}" viewBox="0 0 {side} {side}" font-family="sans-serif" text-anchor="middle" fill="#5b4423">
<rect width="{side}" height="{side}" fill="#e4bd7c"/>
"##
    );
    for (line, letter) in (1..=lines).zip('A'..) {
        let (at, number, foot) = (PITCH * line, lines + 1 - line, side - 5);
        let _ = writeln!(
            svg,
            r##"<path d="M{PITCH} {at}H{last}M{at} {PITCH}V{last}" stroke="#5b4423"/><text x="11" y="{at}" dy="5" font-size="13">{number}</text><text x="{at}" y="{foot}" font-size="13">{letter}</text>"##
        );
    }
    for (x, y) in size.points().filter(|&point| size.is_star(point)).map(centre) {
        let _ = writeln!(svg, r#"<circle cx="{x}" cy="{y}" r="4"/>"#);
    }
    for (point, colour) in position.board.stones() {
        let ((x, y), (fill, ink)) = (
            centre(point),
            if colour == Colour::Black { ("#111", "#fff") } else { ("#fff", "#111") },
        );
        let is_deciding = position.end.as_ref().is_some_and(|end| end.stones.contains(&point));
        let (edge, width) = if is_deciding { ("#d6402e", 3) } else { ("#111", 1) };
        let _ = write!(
            svg,
            r#"<circle cx="{x}" cy="{y}" r="18" fill="{fill}" stroke="{edge}" stroke-width="{width}"/>"#
        );
        if let Some(index) = position.moves.iter().rposition(|&action| action == Move::Place(point))
        {
            let _ = write!(
                svg,
                r#"<text x="{x}" y="{y}" dy="6" font-size="17" fill="{ink}">{}</text>"#,
                index + 1
            );
        }
        svg.push('\n');
    }
    svg + "</svg>\n"
}
