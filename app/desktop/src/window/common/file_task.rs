//! Which files each task asks for, and what comes of them.

use std::path::{Path, PathBuf};

use tr::tr;
use wuzi_client::{ArchiveCommand, Command, LadderCommand, Preferences, TournamentCommand};

use crate::{
    export::{self, ExportError},
    window::{
        action::{Action, FileTask},
        platform::{
            chooser::{Kind, Wanted},
            fonts,
        },
    },
};

const READ: [&str; 10] = ["sgf", "lib", "psq", "rec", "rif", "gz", "sav", "pos", "txt", "wuzi"];
/// As many as fit in the form for a new game.
const MAX_ENGINES: usize = 4;
/// Twice what a chat program shows, so that it is sharp on any screen.
pub(in crate::window) const PICTURE_WIDTH: u32 = 1800;

/// A typed or pasted path. Windows copies one with quotes around it.
pub(in crate::window) fn typed_path(text: &str) -> Option<PathBuf> {
    std::path::absolute(Path::new(text.trim().trim_matches('"'))).ok()
}

impl FileTask {
    pub(in crate::window) fn title(&self) -> String {
        match self {
            Self::OpenGame => tr!("Open or paste"),
            Self::ImportGames => tr!("Import files"),
            Self::ExportGame(..) | Self::ExportTournament(..) | Self::ExportLadder(..) => {
                tr!("Export")
            }
            Self::OpenEvent => tr!("Open a tournament"),
            Self::SaveLog(_) => tr!("Save the signed log"),
            Self::SavePicture(_) => tr!("Share picture"),
            Self::AddEngine => tr!("Other engines"),
            Self::ExportProfile => tr!("Export profile"),
            Self::ImportProfile => tr!("Import profile"),
        }
    }

    pub(in crate::window) fn wanted(&self) -> Wanted {
        match self {
            Self::OpenGame | Self::OpenEvent | Self::AddEngine | Self::ImportProfile => Wanted::One,
            Self::ExportTournament(_, name) | Self::ExportLadder(_, name) => {
                Wanted::New(name.clone())
            }
            Self::ImportGames => Wanted::Several,
            Self::ExportGame(..) => Wanted::New("game.sgf".into()),
            Self::SaveLog(game) => Wanted::New(format!("{game:.8}.wuzi")),
            Self::SavePicture(_) => Wanted::New("wuzi.png".into()),
            Self::ExportProfile => Wanted::New("profile.wuzi-profile".into()),
        }
    }

    /// Windows ends the name of a new file as its kind says.
    pub(in crate::window) fn kinds(&self) -> Vec<Kind> {
        let kind =
            |name, extensions: &[&str]| (name, extensions.iter().map(|&it| it.into()).collect());
        let only = |extension: &str| kind(extension.to_uppercase(), &[extension]);
        let any = kind(tr!("All files"), &["*"]);
        match self {
            Self::OpenGame | Self::ImportGames => vec![kind(tr!("Game records"), &READ), any],
            Self::ExportGame(..) => export::EXTENSIONS.map(only).into(),
            Self::OpenEvent => vec![kind(tr!("Tournaments"), &["wuzi-event"]), any],
            _ => Vec::from_iter(self.suggested_extension().as_deref().map(only)),
        }
    }

    fn suggested_extension(&self) -> Option<String> {
        let Wanted::New(name) = self.wanted() else { return None };
        Some(name.rsplit_once('.')?.1.into())
    }

    /// What to do with those files, or why they will not do.
    pub(in crate::window) fn action(
        &self,
        files: Vec<PathBuf>,
        preferences: &Preferences,
    ) -> Result<Action, String> {
        let file = files.first().cloned().ok_or_else(|| tr!("Type something first."))?;
        if matches!(self, Self::ImportGames) && file.is_dir() {
            return Ok(ArchiveCommand::ImportFiles(records_in(&file)?).into());
        }
        match self.wanted() {
            Wanted::New(_) if file.is_dir() => {
                return Err(tr!("That is a folder. Add a name for the file."));
            }
            Wanted::New(_) if !file.parent().is_some_and(Path::is_dir) => {
                return Err(tr!("There is no such folder."));
            }
            Wanted::One | Wanted::Several if !file.is_file() => {
                return Err(tr!("There is no such file."));
            }
            _ => {}
        }
        // The extension decides what an event is exported as.
        if let Self::ExportTournament(..) | Self::ExportLadder(..) = self
            && let Some(wanted) = self.suggested_extension()
            && !file.extension().is_some_and(|given| given.eq_ignore_ascii_case(&wanted))
        {
            return Err(tr!("End the name in .{}.", wanted));
        }
        Ok(match self {
            Self::OpenGame => ArchiveCommand::OpenFile(file).into(),
            Self::ImportGames => ArchiveCommand::ImportFiles(files).into(),
            Self::ExportGame(record, node) => {
                let bytes = export::bytes(&file, std::slice::from_ref(record), Some(*node));
                ArchiveCommand::Export(file, bytes.map_err(export_error)?).into()
            }
            Self::SaveLog(game) => ArchiveCommand::ExportLog(*game, file).into(),
            Self::SavePicture(keepsake) => {
                let png = keepsake
                    .paint(PICTURE_WIDTH, fonts::files())
                    .and_then(|picture| picture.encode_png().ok());
                ArchiveCommand::Export(
                    file,
                    png.ok_or_else(|| tr!("The picture could not be drawn."))?,
                )
                .into()
            }
            Self::OpenEvent => TournamentCommand::Import(file).into(),
            Self::ExportTournament(id, _) => TournamentCommand::Export(*id, file).into(),
            Self::ExportLadder(id, _) => LadderCommand::Export(*id, file).into(),
            Self::AddEngine => with_engine(preferences.clone(), file)?.into(),
            Self::ExportProfile => Command::ExportProfile(file).into(),
            Self::ImportProfile => Action::ImportProfile(file),
        })
    }
}

fn records_in(folder: &Path) -> Result<Vec<PathBuf>, String> {
    let is_record = |file: &PathBuf| {
        file.extension().is_some_and(|given| READ.iter().any(|it| given.eq_ignore_ascii_case(it)))
    };
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let mut files: Vec<_> = entries.map(|entry| entry.path()).filter(is_record).collect();
    files.sort();
    if files.is_empty() { Err(tr!("That folder holds no game records.")) } else { Ok(files) }
}

fn export_error(error: ExportError) -> String {
    match error {
        ExportError::Write(_) => {
            tr!("That format cannot hold this game's passes or set-up stones. Use SGF.")
        }
        _ => tr!("End the name in .sgf, .psq, .txt, .png or .svg."),
    }
}

fn with_engine(mut preferences: Preferences, program: PathBuf) -> Result<Preferences, String> {
    if !preferences.engines.contains(&program) {
        if preferences.engines.len() >= MAX_ENGINES {
            return Err(tr!("Wuzi keeps up to {} engines. Remove one first.", MAX_ENGINES));
        }
        preferences.engines.push(program);
    }
    Ok(preferences)
}
