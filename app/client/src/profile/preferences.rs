//! The settings that are a matter of taste.

use std::path::PathBuf;

use serde::{Deserialize, Deserializer, Serialize};
use wuzi_rules::{Seat, Setup};

use crate::Opponent;

/// The language of the window.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    #[default]
    System,
    English,
    Chinese,
}

impl Language {
    /// Whether it comes to Chinese on this system.
    pub fn is_chinese(self) -> bool {
        match self {
            Self::System => sys_locale::get_locale().is_some_and(|locale| locale.starts_with("zh")),
            Self::English => false,
            Self::Chinese => true,
        }
    }

    /// For the headings of an exported table or page.
    pub(crate) fn of_exports(self) -> wuzi_pages::Language {
        if self.is_chinese() {
            wuzi_pages::Language::Chinese
        } else {
            wuzi_pages::Language::English
        }
    }
}

/// Light or dark.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Theme {
    #[default]
    System,
    Light,
    Dark,
}

/// The side that a player asks for in challenges and rooms. Black stands for the first seat.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Colours {
    /// The other side than last time against that player, and by lot the first time.
    // Version 0.1.0 stored the first seat for everyone who had not chosen.
    #[default]
    #[serde(alias = "first")]
    Alternate,
    /// Always the first seat.
    Black,
    /// Always the second.
    #[serde(alias = "second")]
    White,
}

impl Colours {
    /// `last` is this player's seat in the last game against that opponent.
    pub(crate) fn seat(self, last: Option<Seat>) -> Seat {
        match (self, last) {
            (Self::Alternate, Some(last)) => last.other(),
            (Self::Alternate, None) if rand::random() => Seat::First,
            (Self::Alternate, None) | (Self::White, _) => Seat::Second,
            (Self::Black, _) => Seat::First,
        }
    }

    /// Version 0.1.0 stored null for a draw of lots.
    fn or_default<'de, D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Option::deserialize(from).map(Option::unwrap_or_default)
    }
}

/// Stored among the [`crate::Settings`], and changed all at once.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Preferences {
    pub language: Language,
    pub theme: Theme,
    pub sounds: bool,
    pub notifications: bool,
    pub confirm_moves: bool,
    /// Width and height, in logical pixels.
    pub window: Option<[u16; 2]>,
    /// Asked for in challenges and rooms.
    #[serde(alias = "hall_seat", deserialize_with = "Colours::or_default")]
    pub colours: Colours,
    /// What the last game against the computer was started with. Nothing leaves it to chance.
    pub computer_seat: Option<Seat>,
    pub computer_setup: Setup,
    pub opponent: Opponent,
    /// Gomocup programs that the player has added.
    pub engines: Vec<PathBuf>,
    /// The one of those that analyses, in place of the built-in engine.
    pub analyst: Option<PathBuf>,
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            language: Language::System,
            theme: Theme::System,
            sounds: true,
            notifications: true,
            confirm_moves: false,
            window: None,
            colours: Colours::Alternate,
            computer_seat: Some(Seat::First),
            computer_setup: Setup::default(),
            opponent: Opponent::Level(wuzi_engine::Level::GENTLE),
            engines: Vec::new(),
            analyst: None,
        }
    }
}
