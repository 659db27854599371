//! The typefaces: Inter, emoji in outline, and the system's for Chinese.

use std::sync::Arc;

use slint::fontique_011::{
    fontique::{Blob, FallbackKey, FontStyle, FontWeight, FontWidth, GenericFamily, Script},
    shared_collection,
};

/// Installed fonts with emoji in outline, which may know newer ones than the bundled font does.
const OUTLINE_FONTS: [&str; 3] = ["Segoe UI Emoji", "Noto Emoji", "Symbola"];

/// Windows that is set up for another language would draw Chinese with a Japanese font, with gaps.
const CHINESE_FONTS: [&str; 2] = ["Microsoft YaHei UI", "Microsoft YaHei"];

fn han() -> FallbackKey {
    FallbackKey::new(Script::from_bytes(*b"Hani"), None)
}

fn bundled() -> [Blob<u8>; 2] {
    [damascene_fonts_inter::INTER_VARIABLE, epaint_default_fonts::NOTO_EMOJI_REGULAR]
        .map(|bytes| Blob::new(Arc::new(bytes)))
}

pub(in crate::window) fn install() {
    let mut fonts = shared_collection();
    let installed: Vec<_> = OUTLINE_FONTS.iter().filter_map(|name| fonts.family_id(name)).collect();
    let [text, emoji] = bundled()
        .map(|font| fonts.register_fonts(font, None).into_iter().map(|(family, _)| family));
    // The software renderer leaves a blank for a colour bitmap, which the system's list starts with.
    fonts.set_generic_families(GenericFamily::SansSerif, text.chain(installed).chain(emoji));
    if let Some(chinese) = CHINESE_FONTS.iter().find_map(|name| fonts.family_id(name)) {
        fonts.set_fallbacks(han(), [chinese].into_iter());
    }
}

/// The font files that a picture's text is drawn with, Inter first.
pub(in crate::window) fn files() -> Vec<Blob<u8>> {
    let mut fonts = shared_collection();
    let chinese = fonts.fallback_families(han()).next();
    let family = chinese.and_then(|family| fonts.family(family));
    let chinese = [FontWeight::NORMAL, FontWeight::BOLD].into_iter().filter_map(|weight| {
        family.as_ref()?.match_font(FontWidth::NORMAL, FontStyle::Normal, weight, false)?.load(None)
    });
    bundled().into_iter().chain(chinese).collect()
}
