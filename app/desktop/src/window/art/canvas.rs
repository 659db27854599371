//! A square of opaque pixels, which the renderer copies faster than it blends.

use slint::{Color, Image, Rgb8Pixel, SharedPixelBuffer};

use super::stone::Sprite;

const MAX_SIDE: i32 = 8192;

pub(super) struct Canvas {
    pixels: Vec<Rgb8Pixel>,
    side: i32,
}

pub(super) fn rgb(colour: Color) -> Rgb8Pixel {
    Rgb8Pixel::new(colour.red(), colour.green(), colour.blue())
}

impl Canvas {
    /// `row` paints each row, given its number.
    pub(super) fn new(side: i32, mut row: impl FnMut(usize, &mut [Rgb8Pixel])) -> Self {
        let side = side.clamp(1, MAX_SIDE);
        let mut pixels = vec![Rgb8Pixel::default(); (side * side) as usize];
        pixels.chunks_mut(side as usize).enumerate().for_each(|(y, pixels)| row(y, pixels));
        Self { pixels, side }
    }

    pub(super) fn pixels(&self) -> &[Rgb8Pixel] {
        &self.pixels
    }

    pub(super) fn into_image(self) -> Image {
        let mut buffer = SharedPixelBuffer::new(self.side as u32, self.side as u32);
        buffer.make_mut_slice().copy_from_slice(&self.pixels);
        Image::from_rgb8(buffer)
    }

    fn at(&mut self, x: i32, y: i32) -> Option<&mut Rgb8Pixel> {
        let is_inside = x.min(y) >= 0 && x.max(y) < self.side;
        is_inside.then(|| &mut self.pixels[(y * self.side + x) as usize])
    }

    fn blend(&mut self, x: i32, y: i32, colour: Rgb8Pixel, cover: f32) {
        if let Some(pixel) = self.at(x, y).filter(|_| cover > 0.0) {
            let mix = |under: u8, over: u8| {
                (f32::from(under) + (f32::from(over) - f32::from(under)) * cover.min(1.0)) as u8
            };
            *pixel = Rgb8Pixel::new(
                mix(pixel.r, colour.r),
                mix(pixel.g, colour.g),
                mix(pixel.b, colour.b),
            );
        }
    }

    pub(super) fn fill(&mut self, [x, y, width, height]: [i32; 4], colour: Rgb8Pixel) {
        for y in y..y + height {
            (x..x + width).for_each(|x| self.blend(x, y, colour, 1.0));
        }
    }

    /// Covers each pixel near `centre` as far as it is inside a shape, which `depth` gives in pixels.
    pub(super) fn shape(
        &mut self,
        centre: [f32; 2],
        reach: f32,
        colour: Rgb8Pixel,
        depth: impl Fn(f32, f32) -> f32,
    ) {
        let [columns, rows] =
            centre.map(|at| (at - reach - 1.0) as i32..=(at + reach + 1.0) as i32);
        for y in rows {
            for x in columns.clone() {
                let depth = depth(x as f32 + 0.5 - centre[0], y as f32 + 0.5 - centre[1]);
                self.blend(x, y, colour, depth + 0.5);
            }
        }
    }

    pub(super) fn disc(&mut self, centre: [f32; 2], radius: f32, colour: Rgb8Pixel) {
        self.shape(centre, radius, colour, |x, y| radius - x.hypot(y));
    }

    pub(super) fn stamp(&mut self, centre: [f32; 2], sprite: &Sprite) {
        let side = sprite.width() as i32;
        let [left, top] = centre.map(|at| (at - side as f32 / 2.0).round() as i32);
        for (index, over) in (0..).zip(sprite.as_slice()) {
            if let Some(pixel) = self.at(left + index % side, top + index / side) {
                let mix = |under: u8, own: u8| {
                    own.saturating_add((u16::from(under) * u16::from(255 - over.a) / 255) as u8)
                };
                *pixel = Rgb8Pixel::new(
                    mix(pixel.r, over.r),
                    mix(pixel.g, over.g),
                    mix(pixel.b, over.b),
                );
            }
        }
    }

    /// Draws an edge all round, with corners of that radius beyond which `behind` shows.
    pub(super) fn frame(&mut self, radius: i32, width: i32, edge: Rgb8Pixel, behind: Rgb8Pixel) {
        let side = self.side;
        for start in [0, side - width] {
            self.fill([start, 0, width, side], edge);
            self.fill([0, start, side, width], edge);
        }
        for (x, y) in (0..radius).flat_map(|x| (0..radius).map(move |y| (x, y))) {
            let beyond =
                ((radius - x) as f32 - 0.5).hypot((radius - y) as f32 - 0.5) - radius as f32;
            for (x, y) in
                [(x, y), (side - 1 - x, y), (x, side - 1 - y), (side - 1 - x, side - 1 - y)]
            {
                self.blend(x, y, edge, beyond + width as f32 + 0.5);
                self.blend(x, y, behind, beyond + 0.5);
            }
        }
    }
}
