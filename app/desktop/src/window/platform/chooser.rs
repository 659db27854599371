//! The system's file chooser.

use std::{
    path::PathBuf,
    time::{Duration, Instant},
};

use rfd::AsyncFileDialog;
use slint::winit_030::WinitWindowAccessor;

/// `rfd` reports a missing chooser as a cancelled one, but nobody cancels this fast.
const QUICKEST_CANCEL: Duration = Duration::from_millis(500);

pub(in crate::window) enum Wanted {
    One,
    Several,
    /// A file to write, with the name to suggest. The chooser itself asks before it replaces one.
    New(String),
}

/// The name of a kind of file, and its extensions.
pub(in crate::window) type Kind = (String, Vec<String>);

pub(in crate::window) struct NoChooser;

/// Gives no files if the player cancels.
pub(in crate::window) async fn choose(
    parent: &slint::Window,
    wanted: Wanted,
    kinds: Vec<Kind>,
) -> Result<Vec<PathBuf>, NoChooser> {
    let add =
        |dialog: AsyncFileDialog, (name, extensions): Kind| dialog.add_filter(name, &extensions);
    let dialog = parent.with_winit_window(|parent| AsyncFileDialog::new().set_parent(parent));
    let dialog = dialog.unwrap_or_default();
    let (dialog, start) = (kinds.into_iter().fold(dialog, add), Instant::now());
    let files = match wanted {
        Wanted::One => dialog.pick_file().await.map(|file| vec![file]),
        Wanted::Several => dialog.pick_files().await,
        Wanted::New(name) => dialog.set_file_name(name).save_file().await.map(|file| vec![file]),
    };
    match files {
        None if start.elapsed() < QUICKEST_CANCEL => Err(NoChooser),
        files => Ok(files.into_iter().flatten().map(Into::into).collect()),
    }
}
