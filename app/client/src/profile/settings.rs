use std::{collections::BTreeMap, path::Path};

use serde::{Deserialize, Serialize};
use wuzi_protocol::{Name, PlayerKey, Terms};

use super::{Problem, disk};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    #[default]
    System,
    English,
    Chinese,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    pub name: Name,
    #[serde(default)]
    pub language: Language,
    #[serde(default)]
    pub invisible: bool,
    /// Empty means all of them.
    #[serde(default)]
    pub interfaces: Vec<String>,
    /// The terms last chosen for a network game.
    #[serde(default)]
    pub terms: Terms,
    #[serde(default = "Terms::online")]
    pub online_terms: Terms,
    #[serde(default)]
    pub muted: BTreeMap<PlayerKey, Name>,
    #[serde(default)]
    pub blocked: BTreeMap<PlayerKey, Name>,
}

impl Settings {
    pub(super) const FILE: &str = "settings.json";

    pub(super) fn new(name: Name) -> Self {
        Self {
            name,
            language: Language::System,
            invisible: false,
            interfaces: Vec::new(),
            terms: Terms::default(),
            online_terms: Terms::online(),
            muted: BTreeMap::new(),
            blocked: BTreeMap::new(),
        }
    }

    pub(crate) fn save(&self, folder: &Path) -> Result<(), Problem> {
        disk::save_json(&folder.join(Self::FILE), self, disk::Durability::Synced)
    }
}
