//! The list of shortcuts, and the About screen.

use tr::tr;

use super::dialogs::Description;
use crate::window::{
    blocks::{attribution, button, choices, note},
    intent::Intent,
};

pub(super) fn shortcuts() -> Description {
    let with_control =
        |key| if cfg!(target_os = "macos") { format!("⌘{key}") } else { format!("Ctrl+{key}") };
    let shortcuts = [
        ("Tab".into(), tr!("Go to the next control; Enter or Space presses it")),
        ("← ↑ → ↓".into(), tr!("Choose a point (with Shift on the analysis board)")),
        ("H 8".into(), tr!("Choose a point by its name")),
        ("Enter".into(), tr!("Play the chosen point")),
        ("← → Home End".into(), tr!("Walk through a game on the analysis board")),
        ("↑ ↓".into(), tr!("Change variation on the analysis board")),
        (with_control('Z'), tr!("Undo, or ask for a takeback")),
        (with_control('I'), tr!("Hint, against the computer")),
        (with_control('N'), tr!("New game on this computer")),
        (with_control('R'), tr!("Review a finished game")),
        (with_control('O'), tr!("Open or paste a game")),
        (with_control('M'), tr!("Turn sounds off or on")),
        (with_control('B'), tr!("Leave the board")),
        ("Esc".into(), tr!("Close a dialog")),
        ("F1".into(), tr!("Show this list")),
    ];
    let rows = shortcuts.map(|(keys, meaning): (String, String)| choices(keys, []).detail(meaning));
    (
        tr!("Keyboard shortcuts"),
        rows.into(),
        vec![button(tr!("Close"), Intent::CloseDialog).primary()],
    )
}

pub(super) fn about() -> Description {
    let blocks = vec![
        attribution(),
        note(tr!(
            "Wuzi {}: Gomoku and Renju with the people around you.",
            env!("CARGO_PKG_VERSION")
        )),
        note(tr!(
            "Free software, under the MIT or Apache-2.0 licence. The window is made with Slint, and emoji are drawn with Noto Emoji."
        )),
    ];
    (tr!("About Wuzi"), blocks, vec![button(tr!("Close"), Intent::CloseDialog).primary()])
}
