use std::sync::Arc;

use slint::fontique_011::{
    fontique::{Blob, GenericFamily},
    shared_collection,
};

/// Installed fonts with emoji in outline, which may know newer ones than the bundled font does.
const OUTLINE_FONTS: [&str; 3] = ["Segoe UI Emoji", "Noto Emoji", "Symbola"];

/// The software renderer leaves a blank for a colour bitmap, which is what most systems offer first.
pub(super) fn use_outline_fonts() {
    let mut fonts = shared_collection();
    let mut families: Vec<_> =
        OUTLINE_FONTS.iter().filter_map(|name| fonts.family_id(name)).collect();
    let bundled =
        fonts.register_fonts(Blob::new(Arc::new(epaint_default_fonts::NOTO_EMOJI_REGULAR)), None);
    families.extend(bundled.into_iter().map(|(family, _)| family));
    // The system's list for plain text includes its colour font, so these must come before that.
    let usual = fonts.generic_families(GenericFamily::SansSerif).next();
    fonts.set_generic_families(GenericFamily::SansSerif, usual.into_iter().chain(families));
}
