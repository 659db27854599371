//! Taking an exported profile into this one. Nothing that was here is lost, and an import that is
//! repeated, as after a failure, adds nothing twice.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use wuzi_protocol::Name;

use super::{
    Bundle, BundleError, Problem, Profile, Settings,
    disk::{self, Durability},
    history::HistoryFile,
    key,
};
use crate::{LocalGame, archive::Shelf};

/// A game whose id was taken has been moved on by a few milliseconds.
const TWINS_WITHIN_MS: u64 = 1000;

impl Profile {
    /// Makes this the player in the bundle, with the games of both, and returns their name. Unless
    /// the profile is new, another key needs `replace`, and is then kept as a former one.
    pub fn import(&mut self, bundle: &Bundle, replace: bool) -> Result<Name, BundleError> {
        bundle.check_key(self.key(), replace || self.is_new)?;
        if self.has_game_in_progress() {
            return Err(BundleError::Busy);
        }
        let folder = self.folder().to_path_buf();
        bundle.local.iter().try_for_each(|game| self.add_local_game(game.clone()))?;
        for (path, bytes) in &bundle.files {
            let path = folder.join(path);
            add_file(&path, bytes).map_err(Problem::cannot_save(&path))?;
        }
        // It is only a cache.
        let _ = HistoryFile(folder.join(HistoryFile::NAME)).merge(&bundle.history);
        self.contacts.merge(&bundle.contacts);
        self.contacts.save(&folder)?;
        self.adopt_settings(bundle.settings.clone())?;
        self.adopt_keys(bundle)?;
        tracing::info!(files = bundle.files.len(), "imported a profile");
        Ok(bundle.name().clone())
    }

    fn add_local_game(&mut self, mut game: LocalGame) -> Result<(), Problem> {
        let moves = game.game().moves();
        let is_held = |held: &LocalGame| {
            let is_twin = held.started().0.abs_diff(game.started().0) < TWINS_WITHIN_MS;
            is_twin && held.game().moves().starts_with(moves)
        };
        if !game.is_unfinished() || self.local.all().any(is_held) {
            return Ok(());
        }
        game.confine_to(&self.settings.preferences.engines);
        // Under the id of one that was finished here, it would take that one's place in the archive.
        let shelf = Shelf::new(self.folder(), Vec::new());
        game.set_apart(|started| {
            shelf.has_local(started) || self.local.all().any(|held| held.started() == started)
        });
        self.local.put_aside(&self.home.folder, game)
    }

    /// What belongs to this computer stays, so that no file can name a program to be run here.
    fn adopt_settings(&mut self, mut settings: Settings) -> Result<(), Problem> {
        let (own, preferences) = (self.settings.clone(), &mut settings.preferences);
        preferences.opponent.confine_to(&own.preferences.engines);
        preferences.engines = own.preferences.engines;
        preferences.analyst = own.preferences.analyst;
        preferences.window = own.preferences.window;
        settings.interfaces = own.interfaces;
        settings.muted.extend(own.muted);
        settings.blocked.extend(own.blocked);
        if !self.is_new && settings != self.settings {
            let kept = disk::free_name(&self.folder().join(Settings::FILE), "former");
            disk::save_json(&kept, &self.settings, Durability::Synced)?;
        }
        settings.save(self.folder())?;
        self.settings = settings;
        Ok(())
    }

    fn adopt_keys(&mut self, bundle: &Bundle) -> Result<(), Problem> {
        let (path, is_other) = (self.folder().join(key::FILE), self.key() != bundle.key());
        let replaced = (is_other && !self.is_new).then_some(&self.home.identity);
        (bundle.former.iter().chain(replaced))
            .try_for_each(|former| key::keep_former(self.folder(), former))
            .and_then(|()| key::write(&path, &bundle.identity))
            .map_err(Problem::cannot_save(&path))?;
        (self.home.identity, self.is_new) = (bundle.identity.clone(), false);
        if is_other { self.leave_former_self() } else { Ok(()) }
    }
}

/// Logs only grow, so of two files where one begins with the other, the longer is kept. Any others
/// are kept side by side.
fn add_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    for path in [path.into()].into_iter().chain((2..).map(|number| numbered(path, number))) {
        let held = match disk::read_capped(&path, bytes.len()) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
            held => held?,
        };
        if held.starts_with(bytes) {
            break;
        }
        if bytes.starts_with(&held) {
            // Syncing thousands of files would take minutes, and the bundle is still there.
            let durability = if held.is_empty() { Durability::Cached } else { Durability::Synced };
            return disk::replace(&path, bytes, durability);
        }
    }
    Ok(())
}

fn numbered(path: &Path, number: u32) -> PathBuf {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let extension = path.extension().unwrap_or_default();
    path.with_file_name(format!("{stem}-{number}")).with_added_extension(extension)
}
