//! The system's file dialogs.

use rfd::AsyncFileDialog;
use tr::tr;
use wuzi_client::ArchiveCommand;

use super::intent::{Field, Intent, Submission};

const READ: [&str; 9] = ["sgf", "lib", "psq", "rec", "rif", "sav", "pos", "txt", "wuzi"];

#[derive(Clone, Copy, Debug)]
pub(super) enum Browse {
    Open,
    Import,
    Export,
    Engine,
}

/// What the player's choice means, unless they cancel.
pub(super) async fn browse(purpose: Browse) -> Option<Intent> {
    let dialog = AsyncFileDialog::new();
    let reading = || {
        dialog.clone().add_filter(tr!("Game records"), &READ).add_filter(tr!("All files"), &["*"])
    };
    Some(match purpose {
        Browse::Open => ArchiveCommand::OpenFile(reading().pick_file().await?.into()).into(),
        Browse::Import => ArchiveCommand::ImportFiles(
            reading().pick_files().await?.into_iter().map(Into::into).collect(),
        )
        .into(),
        Browse::Engine => {
            let file = dialog.pick_file().await?;
            Intent::Type(Field::Engine, file.path().display().to_string())
                .then(Submission::AddEngine)
        }
        Browse::Export => {
            let formats = crate::export::EXTENSIONS.iter();
            let dialog = formats.fold(dialog, |dialog, extension| {
                dialog.add_filter(extension.to_uppercase(), &[extension])
            });
            let file = dialog.set_file_name("game.sgf").save_file().await?;
            Intent::Type(Field::Path, file.path().display().to_string()).then(Submission::Export)
        }
    })
}
