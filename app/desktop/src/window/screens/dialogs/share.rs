//! A finished game's picture, to copy or to save.

use arboard::{Clipboard, ImageData};
use slint::{ComponentHandle, Image, SharedPixelBuffer};
use tr::tr;
use wuzi_ui::{MainWindow, ShareUi};

use crate::window::{
    action::{Action, Dialog, FileTask},
    art::Keepsake,
    common::{
        adapter::{Adapter, Context, Link},
        file_task::PICTURE_WIDTH,
    },
    platform::fonts,
    words,
};

/// As the dialog shows it, in logical pixels.
const PREVIEW_WIDTH: f32 = 480.0;

#[derive(Default)]
pub(in crate::window::screens) struct Share {
    /// On Linux, what was copied can be pasted only while this lives.
    clipboard: Option<Clipboard>,
}

pub(in crate::window::screens) fn connect(window: &MainWindow, link: &Link<Share>) {
    let ui = window.global::<ShareUi>();
    ui.on_saved(link.call(|_, cx| {
        if let Some(Dialog::Share(keepsake)) = &cx.dialog {
            cx.send(Action::Choose(FileTask::SavePicture(keepsake.clone())));
        }
    }));
    ui.on_copied(link.call(|share, cx| {
        let Some(Dialog::Share(keepsake)) = &cx.dialog else { return };
        if share.copy(keepsake).is_some() {
            cx.send(Action::Close);
            cx.toast(tr!("The picture is copied. Paste it anywhere."));
        } else {
            cx.toast(tr!("The clipboard does not take the picture. Save it as a file."));
        }
    }));
}

impl Share {
    fn copy(&mut self, keepsake: &Keepsake) -> Option<()> {
        let picture = keepsake.paint(PICTURE_WIDTH, fonts::files())?;
        let [width, height] = [picture.width(), picture.height()].map(|side| side as usize);
        let clipboard = self.clipboard.insert(Clipboard::new().ok()?);
        clipboard.set_image(ImageData { width, height, bytes: picture.data().into() }).ok()
    }
}

impl Adapter for Share {
    fn enter(&mut self, cx: &Context) {
        let Some(Dialog::Share(keepsake)) = &cx.dialog else { return };
        let width = (PREVIEW_WIDTH * cx.window.window().scale_factor()).round() as u32;
        let preview = keepsake.paint(width, fonts::files()).map(|picture| {
            Image::from_rgba8_premultiplied(SharedPixelBuffer::clone_from_slice(
                picture.data(),
                picture.width(),
                picture.height(),
            ))
        });
        let ui = cx.ui::<ShareUi>();
        ui.set_preview(preview.unwrap_or_default());
        ui.set_description(
            words::dotted([keepsake.players.join(" – "), keepsake.title.clone()]).into(),
        );
    }

    fn show(&mut self, _: &Context) {}
}
