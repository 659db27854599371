//! A finished game as a picture to pass on.

use std::{fmt::Write, sync::Arc};

use quick_xml::escape::escape;
use resvg::{
    tiny_skia::{ColorU8, Pixmap, Transform},
    usvg::{self, fontdb::Source},
};
use slint::{Color, fontique_011::fontique::Blob};
use wuzi_rules::{Colour, Ending, Game, Point};
use wuzi_ui::Grid;

use super::{stone::Stones, wood};

const WIDTH: f32 = 1200.0;
const HEIGHT: f32 = 720.0;
const MARGIN: f32 = 24.0;
const TEXT_LEFT: f32 = 744.0;
const TEXT_WIDTH: f32 = WIDTH - TEXT_LEFT - 40.0;
const PAGE: Color = Color::from_rgb_u8(0xf5, 0xf1, 0xe8);
const WOOD: Color = Color::from_rgb_u8(0xe9, 0xc8, 0x8c);

pub(in crate::window) struct Keepsake {
    pub(in crate::window) game: Game,
    /// Black, then White.
    pub(in crate::window) players: [String; 2],
    pub(in crate::window) title: String,
    /// The reason, the terms and the like, a line each.
    pub(in crate::window) details: Vec<String>,
}

impl Keepsake {
    /// `fonts` are font files, the first of which is Inter.
    pub(in crate::window) fn paint(&self, width: u32, fonts: Vec<Blob<u8>>) -> Option<Pixmap> {
        let scale = width as f32 / WIDTH;
        let mut picture = Pixmap::new(width, (HEIGHT * scale).round() as u32)?;
        picture
            .pixels_mut()
            .fill(ColorU8::from_rgba(PAGE.red(), PAGE.green(), PAGE.blue(), 255).premultiply());
        let (grid, margin) = (self.grid(scale), (MARGIN * scale) as usize);
        let mut board = wood::board(&grid);
        let mut stones = Stones::default();
        for (point, colour) in self.game.board().stones() {
            wood::put_stone(
                &mut board,
                &grid,
                centre(&grid, point),
                colour == Colour::Black,
                &mut stones,
            );
        }
        let rows = picture.pixels_mut().chunks_mut(width as usize).skip(margin);
        for (row, source) in rows.zip(board.pixels().chunks(grid.side.max(1) as usize)) {
            for (pixel, from) in row[margin..].iter_mut().zip(source) {
                *pixel = ColorU8::from_rgba(from.r, from.g, from.b, 255).premultiply();
            }
        }

        let mut options = usvg::Options::default();
        for font in fonts {
            options.fontdb_mut().load_font_source(Source::Binary(Arc::new(font)));
        }
        let svg = format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{}" font-family="Inter Variable"><g transform="translate({margin} {margin})" text-anchor="middle">{}</g><g transform="scale({scale})">{}</g></svg>"#,
            picture.height(),
            self.marks(&grid),
            self.words(),
        );
        resvg::render(
            &usvg::Tree::from_str(&svg, &options).ok()?,
            Transform::identity(),
            &mut picture.as_mut(),
        );
        Some(picture)
    }

    fn grid(&self, scale: f32) -> Grid {
        let (side, lines) =
            (((HEIGHT - 2.0 * MARGIN) * scale) as i32, self.game.setup().size.get().into());
        let pitch = side * 10 / (lines * 10 + 13);
        let (margin, shift) = ((side - pitch * (lines - 1)) / 2, pitch * 18 / 100);
        let (rule, corner) = ((scale as i32).max(1), (16.0 * scale) as i32);
        Grid {
            side,
            lines,
            left: margin + shift,
            top: margin - shift,
            pitch,
            rule,
            corner,
            wood: WOOD,
            behind: PAGE,
        }
    }

    /// Coordinates, move numbers and the winning row.
    fn marks(&self, grid: &Grid) -> String {
        let (mut svg, pitch) = (String::new(), grid.pitch as f32);
        let mut text = |[x, y]: [f32; 2], share: f32, ink: &str, text: String| {
            let (size, y) = (pitch * share, y + pitch * share * 0.36);
            let _ = write!(
                svg,
                r#"<text x="{x}" y="{y}" font-size="{size}" font-weight="600" fill="{ink}">{text}</text>"#
            );
        };
        for (line, letter) in (0..grid.lines).zip('A'..) {
            let [x, y] = wood::centre(grid, line, line);
            text([pitch * 0.5, y], 0.3, "#5a4120", (grid.lines - line).to_string());
            text([x, grid.side as f32 - pitch * 0.45], 0.3, "#5a4120", letter.into());
        }
        let placed = (1..)
            .zip(self.game.moves())
            .filter_map(|(number, action)| Some((number, action.point()?)));
        for (number, point) in placed {
            let ink = if self.game.board().get(point) == Some(Colour::Black) {
                "#fff"
            } else {
                "#1b1a19"
            };
            text(centre(grid, point), 0.4, ink, format!("{number}"));
        }
        if let Some(Ending::Five { stones, .. }) = self.game.ending() {
            for [x, y] in stones.iter().map(|&point| centre(grid, point)) {
                let (radius, weight) = (pitch * 0.48, pitch * 0.09);
                let _ = write!(
                    svg,
                    r##"<circle cx="{x}" cy="{y}" r="{radius}" fill="none" stroke="#b5371f" stroke-width="{weight}"/>"##
                );
            }
        }
        svg
    }

    fn words(&self) -> String {
        let mut svg = format!(
            r##"<g transform="translate({TEXT_LEFT} 48) scale(1.4)"><rect width="40" height="40" rx="10" fill="#b5371f"/><path d="M10.5 11H29.5M18.5 11L15.5 29M11.5 19.5H26L25 29M8.5 29H31.5" fill="none" stroke="#fff" stroke-width="2.7" stroke-linecap="round" stroke-linejoin="round"/></g>"##
        );
        svg += &line("Wuzi", [72.0, 87.0], 30.0, 700, "#221e19");
        svg += &line(&self.title, [0.0, 270.0], 56.0, 700, "#221e19");
        for (name, (y, fill)) in self.players.iter().zip([(350.0, "#1b1a19"), (406.0, "#fffdf8")]) {
            let (x, middle) = (TEXT_LEFT + 15.0, y - 11.0);
            let _ = write!(
                svg,
                r##"<circle cx="{x}" cy="{middle}" r="15" fill="{fill}" stroke="#686052"/>"##
            );
            svg += &line(name, [46.0, y], 30.0, 600, "#221e19");
        }
        for (above, detail) in self.details.iter().rev().enumerate() {
            svg += &line(detail, [0.0, 668.0 - 38.0 * above as f32], 22.0, 400, "#686052");
        }
        svg
    }
}

fn centre(grid: &Grid, point: Point) -> [f32; 2] {
    wood::centre(grid, point.column.into(), grid.lines - 1 - i32::from(point.row))
}

/// A line of the right-hand column, made smaller if it would be too long.
fn line(text: &str, [indent, y]: [f32; 2], size: f32, weight: u16, ink: &str) -> String {
    let width_of = |sign: char| match sign {
        _ if !sign.is_ascii() && sign != '·' => 1.0,
        'A'..='Z' | 'm' | 'w' => 0.9,
        _ => 0.54,
    };
    let size = size.min((TEXT_WIDTH - indent) / text.chars().map(width_of).sum::<f32>());
    let x = TEXT_LEFT + indent;
    format!(
        r#"<text x="{x}" y="{y}" font-size="{size}" font-weight="{weight}" fill="{ink}">{}</text>"#,
        escape(text)
    )
}

#[cfg(test)]
mod tests {
    use wuzi_rules::{Move, Setup};

    use super::*;

    #[test]
    fn a_name_is_text_whatever_it_holds() {
        let paint = |name: &str| {
            let mut game = Game::new(Setup::default());
            game.play(Move::Place("h8".parse().unwrap())).unwrap();
            let players = [name.into(), "bo".into()];
            let keepsake = Keepsake { game, players, title: "Draw".into(), details: Vec::new() };
            keepsake.paint(300, vec![Blob::new(Arc::new(damascene_fonts_inter::INTER_VARIABLE))])
        };
        assert_ne!(paint("</text><b & \"").unwrap(), paint("ada").unwrap());
    }
}
