//! What several screens show of the guests.

use slint::{Image, Rgb8Pixel, SharedPixelBuffer};
use tr::tr;
use wuzi_guests::{GuestCommand, Knock, QrCode};
use wuzi_ui::Tone;

use crate::window::action::Prompt;

/// The blank modules that a QR code needs around it.
const QUIET_ZONE: usize = 4;

/// One pixel for each module.
pub(in crate::window) fn image(code: &QrCode) -> Image {
    let side = code.side() + 2 * QUIET_ZONE;
    let mut pixels = SharedPixelBuffer::<Rgb8Pixel>::new(side as u32, side as u32);
    let module = |at: usize| at.checked_sub(QUIET_ZONE).filter(|&at| at < code.side());
    for (place, pixel) in pixels.make_mut_slice().iter_mut().enumerate() {
        let at = module(place % side).zip(module(place / side));
        let shade = if at.is_some_and(|(column, row)| code.is_dark(column, row)) { 0 } else { 255 };
        *pixel = Rgb8Pixel::new(shade, shade, shade);
    }
    Image::from_rgb8(pixels)
}

pub(in crate::window) fn admission(Knock { number, name, .. }: &Knock) -> Prompt {
    Prompt::new(Tone::Good, tr!("{} asks to come in: number {}", name, number))
        .detail(tr!("Admit them if their phone shows this number."))
        .answer(tr!("Refuse"), GuestCommand::Refuse(*number))
        .spoken(tr!("Refuse {}", name))
        .answer(tr!("Admit"), GuestCommand::Admit(*number))
        .spoken(tr!("Admit {}", name))
        .likely()
}
