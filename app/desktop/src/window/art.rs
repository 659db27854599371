//! Stones, drawn once at the exact size that they are shown at.

use std::collections::HashMap;

use slint::{Image, Rgba8Pixel, SharedPixelBuffer};
use wuzi_ui::Stone;

/// The rest of the picture is room for the shadow.
const STONE_SHARE: f32 = 0.86;
/// Resizing the window passes through many sizes.
const MAX_CACHED: usize = 16;

#[derive(Default)]
pub(super) struct StoneCache(HashMap<(bool, u32), Image>);

impl StoneCache {
    pub(super) fn get(&mut self, stone: Stone, pixels: i32) -> Image {
        if self.0.len() > MAX_CACHED {
            self.0.clear();
        }
        let (is_black, side) = (stone == Stone::Black, pixels.clamp(1, 1024) as u32);
        self.0.entry((is_black, side)).or_insert_with(|| draw(is_black, side)).clone()
    }
}

fn draw(is_black: bool, side: u32) -> Image {
    let mut buffer = SharedPixelBuffer::<Rgba8Pixel>::new(side, side);
    let radius = side as f32 / 2.0 * STONE_SHARE;
    for (index, pixel) in (0..).zip(buffer.make_mut_slice()) {
        // In radii from the centre.
        let [x, y] =
            [index % side, index / side].map(|at| (at as f32 + 0.5 - side as f32 / 2.0) / radius);
        let from_centre = x.hypot(y);
        let cover = ((1.0 - from_centre) * radius + 0.5).clamp(0.0, 1.0);
        let shadow = 0.4 * ((1.08 - (x - 0.04).hypot(y - 0.08)) / 0.2).clamp(0.0, 1.0).powi(2);
        let glow = (1.0 - (x + 0.35).hypot(y + 0.4) / 1.45).max(0.0);
        let (shade, tint) = if is_black {
            (0.05 + 0.42 * glow.powi(3), [0.97, 0.99, 1.04])
        } else {
            (0.83 + 0.2 * glow.powf(0.8) - 0.1 * from_centre.min(1.0).powi(12), [1.0, 0.995, 0.97])
        };
        let [r, g, b] = tint.map(|tint: f32| ((shade * tint).min(1.0) * cover * 255.0) as u8);
        *pixel = Rgba8Pixel { r, g, b, a: ((cover + shadow * (1.0 - cover)) * 255.0).ceil() as u8 };
    }
    Image::from_rgba8_premultiplied(buffer)
}
