use std::{collections::BTreeMap, path::Path};

use serde::{Deserialize, Serialize};
use wuzi_protocol::{Name, PlayerKey, Terms};

use super::{Preferences, Problem, disk};

/// What `settings.json` holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Settings {
    pub name: Name,
    #[serde(flatten)]
    pub preferences: Preferences,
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
            preferences: Preferences::default(),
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
