//! The hall's chat, and keeping each unsettled game's for the next launch.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use wuzi_protocol::{
    ChatText, Company, Feed, GameId, HallChat, HallTalk, Name, Node, PlayerKey, Time, Transcript,
};

use super::{Effect, Effects, frames_of, report, tell};
use crate::{
    Problem, Update,
    net::Topic,
    profile::disk::{self, Durability},
};

pub(crate) struct Chat {
    hall: HallTalk,
    folder: PathBuf,
    /// The unsettled games whose file has been looked for, and whether it may be replaced. One
    /// that cannot be read, or is a later version's, is left as it is.
    opened: BTreeMap<GameId, bool>,
}

impl Chat {
    pub(crate) fn new(profile: &Path, key: PlayerKey) -> Self {
        Self { hall: HallTalk::new(key), folder: profile.join("chats"), opened: BTreeMap::new() }
    }

    pub(crate) fn say_in_hall(&mut self, name: Name, text: ChatText, now: Time) -> Effects {
        match self.hall.say(name, text, now) {
            Ok(()) => self.frames(),
            Err(denied) => tell(Update::Denied(denied)),
        }
    }

    pub(crate) fn linked(&mut self, peer: PlayerKey, now: Time) -> Effects {
        self.hall.connected(peer, now);
        self.frames()
    }

    pub(crate) fn unlinked(&mut self, peer: PlayerKey, now: Time) {
        self.hall.disconnected(peer, now);
    }

    pub(crate) fn hear(&mut self, peer: PlayerKey, frame: &[u8], now: Time) -> Effects {
        self.hall.receive(peer, frame, now);
        self.frames()
    }

    pub(crate) fn observe(&mut self, company: Company, node: &mut Node, now: Time) -> Effects {
        self.hall.see(company, now);
        self.frames().into_iter().chain(self.keep_transcripts(node, now)).collect()
    }

    /// Gives each restored game its chat back, saves what is new, and deletes a settled game's.
    pub(crate) fn keep_transcripts(&mut self, node: &mut Node, now: Time) -> Effects {
        let (unsettled, mut problems) = (node.unsettled_games().collect::<Vec<_>>(), Vec::new());
        for (game, is_ours) in self.opened.extract_if(.., |game, _| !unsettled.contains(game)) {
            if is_ours {
                // One that stays behind does no harm.
                let _ = disk::remove(&file_of(&self.folder, game));
            }
        }
        let mut effects = Effects::new();
        for game in unsettled {
            let file = file_of(&self.folder, game);
            let is_ours = *self.opened.entry(game).or_insert_with(|| {
                let stored = disk::load_json(&file, &mut problems);
                stored.map(|all| all.map(|lines| node.restore_chat(game, lines, now))).is_ok()
            });
            if let Some(transcript) = node.take_unsaved_chat(game).filter(|_| is_ours) {
                effects.extend(report(self.save(&file, &transcript)));
            }
        }
        effects.extend(problems.into_iter().map(Effect::Report));
        effects
    }

    pub(crate) fn view(&self) -> HallChat {
        self.hall.view()
    }

    fn frames(&mut self) -> Effects {
        frames_of(&mut self.hall, Topic::Chat)
    }

    fn save(&self, file: &Path, transcript: &Transcript) -> Result<(), Problem> {
        fs::create_dir_all(&self.folder).map_err(Problem::cannot_save(file))?;
        disk::save_json(file, transcript, Durability::Cached)
    }
}

fn file_of(folder: &Path, game: GameId) -> PathBuf {
    folder.join(format!("{game}.json"))
}
