//! The profile's settings, and this run's flags over them.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use wuzi_protocol::{Command, Name, PlayerKey, Role};

use super::{Effect, Effects, NetOrder, report};
use crate::{Options, Setting, Settings};

pub(crate) struct Configuration {
    folder: PathBuf,
    stored: Settings,
    options: Options,
    in_effect: Settings,
}

impl Configuration {
    pub(crate) fn new(folder: &Path, stored: Settings, options: Options) -> Self {
        Self { folder: folder.into(), in_effect: in_effect(&stored, &options), stored, options }
    }

    /// Sets the network up as the settings say.
    pub(crate) fn open(&self) -> Effects {
        let Settings { name, invisible, interfaces, .. } = &self.in_effect;
        let order = NetOrder::Configure {
            name: (!invisible && self.options.role != Role::Observer).then(|| name.clone()),
            interfaces: interfaces.clone(),
            is_discovering: !invisible && !self.options.without_discovery,
        };
        vec![Effect::Net(order), Effect::ListInterfaces]
    }

    pub(crate) fn change(&mut self, setting: Setting) -> Effects {
        let (settings, mut effects) = (&mut self.stored, Effects::new());
        match setting {
            Setting::Name(name) => {
                (self.options.name, settings.name) = (None, name.clone());
                effects.push(Effect::Node(Command::Rename(name)));
            }
            Setting::Preferences(preferences) => settings.preferences = preferences,
            Setting::Invisible(invisible) => {
                settings.invisible = invisible;
                effects.push(Effect::Node(Command::SetInHall(!invisible)));
            }
            Setting::Interfaces(interfaces) => {
                self.options.interfaces.clear();
                settings.interfaces = interfaces;
            }
            Setting::Terms(terms) => settings.terms = terms,
            Setting::OnlineTerms(terms) => settings.online_terms = terms,
            Setting::Muted(key, name) => list(&mut settings.muted, key, name),
            Setting::Blocked(key, name) => {
                effects.push(Effect::Net(NetOrder::RetryAll));
                effects.push(Effect::Node(Command::SetBlocked(key, name.is_some())));
                list(&mut settings.blocked, key, name);
            }
        }
        self.in_effect = in_effect(&self.stored, &self.options);
        effects.extend(report(self.stored.save(&self.folder)));
        effects.extend(self.open());
        effects
    }

    /// Whether this player's chat is not to be shown.
    pub(crate) fn silences(&self, author: PlayerKey) -> bool {
        self.stored.muted.contains_key(&author) || self.stored.blocked.contains_key(&author)
    }

    pub(crate) fn stored(&self) -> &Settings {
        &self.stored
    }

    pub(crate) fn view(&self) -> &Settings {
        &self.in_effect
    }

    pub(crate) fn close(self) -> (Settings, Options) {
        (self.stored, self.options)
    }
}

fn list(players: &mut BTreeMap<PlayerKey, Name>, key: PlayerKey, name: Option<Name>) {
    players.remove(&key);
    players.extend(name.map(|name| (key, name)));
}

fn in_effect(stored: &Settings, options: &Options) -> Settings {
    let mut settings = stored.clone();
    settings.name = options.name.clone().unwrap_or(settings.name);
    settings.invisible &= options.role == Role::Person && !options.without_games;
    if !options.interfaces.is_empty() {
        settings.interfaces.clone_from(&options.interfaces);
    }
    settings
}
