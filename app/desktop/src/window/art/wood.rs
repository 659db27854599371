//! Boards: the large one with its grain, and the small ones with their stones.

use slint::Rgb8Pixel;
use wuzi_rules::{Point, Size};
use wuzi_ui::{Grid, Sketch};

use super::{
    canvas::{Canvas, rgb},
    stone::Stones,
};

const SEAL: Rgb8Pixel = Rgb8Pixel::new(0xb5, 0x37, 0x1f);
const EMBER: Rgb8Pixel = Rgb8Pixel::new(0xff, 0x7a, 0x5c);

/// Wood grows redder as it darkens.
fn darkened(wood: Rgb8Pixel, by: f32) -> Rgb8Pixel {
    let channel = |value: u8, rate: f32| (f32::from(value) * (1.0 - by * rate)) as u8;
    Rgb8Pixel::new(channel(wood.r, 1.0), channel(wood.g, 1.16), channel(wood.b, 1.5))
}

/// Smooth and always the same, between 0 and 1, with about one turn for each unit of `at`.
fn noise(at: f32, seed: u32) -> f32 {
    let value = |knot: u32| {
        let mixed = knot.wrapping_add(seed * 7919).wrapping_mul(0x9e37_79b9);
        ((mixed ^ (mixed >> 15)).wrapping_mul(0x85eb_ca6b) >> 16) as f32 / 65_536.0
    };
    let (knot, past) = (at as u32, at.fract());
    value(knot) + (value(knot + 1) - value(knot)) * past * past * (3.0 - 2.0 * past)
}

/// Two sets of streaks, each bent in its own way, so that they meet and part as grain does.
fn grain(side: i32, wood: Rgb8Pixel) -> Canvas {
    const STEPS: usize = 4;
    const SHADES: f32 = 24.0;
    let side = side.clamp(1, 8192);
    let (length, bend) = (side as f32, side as usize / 40);
    let layers = [1, 2].map(|seed| {
        let streak = |step| {
            let at = step as f32 / STEPS as f32 / length;
            let dark = noise(at * 190.0, seed).powi(4) * 0.75 + noise(at * 17.0, seed + 2) * 0.25;
            (dark * SHADES) as u8
        };
        let drift = |x| (noise(x as f32 / length * 2.6, seed + 4) * (bend * STEPS) as f32) as usize;
        let streaks: Vec<u8> = (0..(side as usize + bend + 1) * STEPS).map(streak).collect();
        (streaks, (0..side).map(drift).collect::<Vec<_>>())
    });
    let shades: Vec<_> = (0..=2 * SHADES as u8)
        .map(|shade| darkened(wood, 0.052 * f32::from(shade) / SHADES - 0.018))
        .collect();
    let [(first, first_drift), (second, second_drift)] = &layers;
    Canvas::new(side, |y, row| {
        let (first, second) = (&first[y * STEPS..], &second[y * STEPS..]);
        for ((pixel, &one), &other) in row.iter_mut().zip(first_drift).zip(second_drift) {
            *pixel = shades[usize::from(first[one] + second[other])];
        }
    })
}

/// The middle of a point, counted from the top left.
pub(super) fn centre(grid: &Grid, column: i32, row: i32) -> [f32; 2] {
    [grid.left + column * grid.pitch, grid.top + row * grid.pitch]
        .map(|edge| edge as f32 + grid.rule as f32 / 2.0)
}

/// The outer lines are `border` pixels thicker.
fn rule(canvas: &mut Canvas, grid: &Grid, darkness: f32, border: i32) {
    let (wood, span) = (rgb(grid.wood), grid.pitch * (grid.lines - 1) + grid.rule);
    let ink = darkened(wood, darkness);
    for line in 0..grid.lines {
        let start = line * grid.pitch - if line == 0 { border } else { 0 };
        let weight = grid.rule + if line == 0 || line == grid.lines - 1 { border } else { 0 };
        canvas.fill([grid.left - border, grid.top + start, span + 2 * border, weight], ink);
        canvas.fill([grid.left + start, grid.top, weight, span], ink);
    }
    let size = u8::try_from(grid.lines).ok().and_then(|lines| Size::try_from(lines).ok());
    for Point { column, row } in
        size.into_iter().flat_map(|size| size.points().filter(move |&point| size.is_star(point)))
    {
        let centre = centre(grid, column.into(), grid.lines - 1 - i32::from(row));
        canvas.disc(centre, grid.pitch as f32 * 0.08, ink);
    }
    canvas.frame(grid.corner, grid.rule, darkened(wood, 0.13), rgb(grid.behind));
}

pub(super) fn board(grid: &Grid) -> Canvas {
    let mut canvas = grain(grid.side, rgb(grid.wood));
    rule(&mut canvas, grid, 0.41, grid.rule);
    canvas
}

pub(super) fn put_stone(
    canvas: &mut Canvas,
    grid: &Grid,
    centre: [f32; 2],
    is_black: bool,
    stones: &mut Stones,
) {
    // A sprite is centred exactly only if it is as odd or even as the line.
    let side = grid.rule + ((grid.pitch as f32 * 1.21 - grid.rule as f32) / 2.0).round() as i32 * 2;
    canvas.stamp(centre, &stones.get(is_black, side));
}

/// `frame` has the size and the colours; the lines are fitted into it.
pub(super) fn thumbnail(sketch: &Sketch, frame: Grid, stones: &mut Stones) -> Canvas {
    let lines = if sketch.lines > 0 { sketch.lines } else { Size::default().get().into() };
    let pitch = (frame.side as f32 / (lines as f32 + 0.4)) as i32;
    let weight = (frame.corner / 8).max(1);
    let margin = (frame.side - pitch * (lines - 1) - weight) / 2;
    let grid = Grid { lines, pitch, left: margin, top: margin, rule: weight, ..frame };
    let mut canvas = Canvas::new(grid.side, |_, row| row.fill(rgb(grid.wood)));
    rule(&mut canvas, &grid, if pitch < 14 * weight { 0.2 } else { 0.3 }, 0);
    let pitch = pitch as f32;
    for (index, sign) in (0..lines * lines).zip(sketch.stones.chars()) {
        let centre = centre(&grid, index % lines, index / lines);
        match sign {
            'X' | 'x' | 'O' | 'o' => {
                put_stone(&mut canvas, &grid, centre, matches!(sign, 'X' | 'x'), stones)
            }
            '!' => canvas.shape(centre, pitch, SEAL, |x, y| {
                (pitch * 0.1 - (x.abs() - y.abs()).abs() / 1.4).min(pitch * 0.45 - x.hypot(y))
            }),
            _ => {}
        }
        if sign.is_lowercase() {
            canvas.disc(centre, pitch * 0.16, if sign == 'x' { EMBER } else { SEAL });
        }
    }
    canvas
}

#[cfg(test)]
mod tests {
    use slint::Color;

    use super::*;

    fn frame(side: i32) -> Grid {
        Grid { side, corner: 8, wood: Color::from_rgb_u8(200, 180, 120), ..Grid::default() }
    }

    #[test]
    fn a_thumbnail_has_each_stone_on_its_point() {
        let sketch = Sketch { lines: 3, stones: "X.......O".into() };
        let canvas = thumbnail(&sketch, frame(102), &mut Stones::default());
        let red_at = |at: usize| canvas.pixels()[at * 102 + at].r;
        assert!(red_at(24) < 60 && red_at(84) > 215);
        assert_eq!(red_at(55), 200);
    }

    #[test]
    fn no_size_is_too_small_to_paint() {
        for side in -1..24 {
            let sketch = Sketch { lines: 20, stones: "xO!".repeat(200).into() };
            let pixels = (side.max(1) * side.max(1)) as usize;
            assert_eq!(
                thumbnail(&sketch, frame(side), &mut Stones::default()).pixels().len(),
                pixels
            );
            assert_eq!(board(&Grid { lines: 15, ..frame(side) }).pixels().len(), pixels);
        }
    }
}
