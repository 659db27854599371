//! Wood and stones. The renderer draws neither round gradients nor good scaled images, so these
//! are painted here, at the exact size that they are shown at.

mod canvas;
mod picture;
mod stone;
mod wood;

use std::{cell::RefCell, rc::Rc};

pub(super) use picture::Keepsake;
use slint::Image;
use stone::Stones;
use wuzi_ui::{ArtUi, Stone};

pub(super) fn connect(ui: &ArtUi) {
    let stones = Rc::new(RefCell::new(Stones::default()));
    let shared = stones.clone();
    ui.on_stone(move |stone, pixels| {
        Image::from_rgba8_premultiplied(shared.borrow_mut().get(stone == Stone::Black, pixels))
    });
    ui.on_wood(|grid| wood::board(&grid).into_image());
    ui.on_thumbnail(move |sketch, side, corner, wood, behind| {
        let grid = wuzi_ui::Grid { side, corner, wood, behind, ..Default::default() };
        wood::thumbnail(&sketch, grid, &mut stones.borrow_mut()).into_image()
    });
}
