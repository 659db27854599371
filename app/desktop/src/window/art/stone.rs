//! A stone with its shadow.

use std::collections::HashMap;

use slint::{Rgba8Pixel, SharedPixelBuffer};

/// The rest of the picture is room for the shadow.
const STONE_SHARE: f32 = 0.8;
/// Resizing the window passes through many sizes.
const MAX_KEPT: usize = 16;

/// With premultiplied alpha.
pub(super) type Sprite = SharedPixelBuffer<Rgba8Pixel>;

#[derive(Default)]
pub(super) struct Stones(HashMap<(bool, u32), Sprite>);

impl Stones {
    pub(super) fn get(&mut self, is_black: bool, pixels: i32) -> Sprite {
        if self.0.len() > MAX_KEPT {
            self.0.clear();
        }
        let side = pixels.clamp(1, 1024) as u32;
        self.0.entry((is_black, side)).or_insert_with(|| paint(is_black, side)).clone()
    }
}

fn paint(is_black: bool, side: u32) -> Sprite {
    let mut sprite = Sprite::new(side, side);
    let radius = side as f32 / 2.0 * STONE_SHARE;
    for (index, pixel) in (0..).zip(sprite.make_mut_slice()) {
        // In radii from the centre.
        let [x, y] =
            [index % side, index / side].map(|at| (at as f32 + 0.5 - side as f32 / 2.0) / radius);
        let from_centre = x.hypot(y);
        let cover = ((1.0 - from_centre) * radius + 0.5).clamp(0.0, 1.0);
        let shadow = 0.36 * ((1.11 - (x - 0.05).hypot(y - 0.12)) / 0.22).clamp(0.0, 1.0).powi(2);
        let glow = (1.0 - (x + 0.33).hypot(y + 0.42) / 1.5).max(0.0);
        let (shade, tint) = if is_black {
            (0.035 + 0.13 * glow + 0.27 * glow.powi(6), [1.0, 1.0, 1.03])
        } else {
            let rim = 0.07 * from_centre.min(1.0).powi(14);
            (0.85 + 0.17 * glow.powf(0.7) - rim, [1.0, 0.99, 0.93 + 0.07 * glow])
        };
        let [r, g, b] = tint.map(|tint: f32| ((shade * tint).min(1.0) * cover * 255.0) as u8);
        *pixel = Rgba8Pixel { r, g, b, a: ((cover + shadow * (1.0 - cover)) * 255.0).ceil() as u8 };
    }
    sprite
}
