//! Settings that only a window acts on.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use wuzi_rules::{Seat, Setup};

use crate::Opponent;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    #[default]
    System,
    English,
    Chinese,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Theme {
    #[default]
    System,
    Light,
    Dark,
}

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
    /// The seat asked for in challenges and rooms. Nothing leaves it to chance, as below.
    pub hall_seat: Option<Seat>,
    /// What the last game against the computer was started with.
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
            hall_seat: Some(Seat::First),
            computer_seat: Some(Seat::First),
            computer_setup: Setup::default(),
            opponent: Opponent::Level(wuzi_engine::Level::GENTLE),
            engines: Vec::new(),
            analyst: None,
        }
    }
}
