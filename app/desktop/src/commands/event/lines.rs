//! Turns the views of one event into the lines that `event run` and `bot --event` print.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt, io,
    path::Path,
};

use serde::Serialize;
use wuzi_client::tournament::{
    LegId, LegState, RoundView, Source, TournamentView,
    export::{Language, Words},
};
use wuzi_protocol::{EventId, Name, PlayerKey, Title};

use super::rows::{GameRow, Standings};
use crate::commands::output::{Output, warn};

#[derive(Serialize)]
#[serde(tag = "event", rename_all = "lowercase")]
pub(super) enum Line<'a> {
    Created { id: EventId, title: String, resumed: bool },
    Joined { id: EventId, title: String },
    Entered { name: &'a str, key: PlayerKey },
    Round { round: usize, boards: Vec<Board<'a>>, bye: Option<&'a str>, byes: Vec<&'a str> },
    Result(GameRow<'a>),
    Closed { id: EventId, file: String, standings: Standings<'a> },
}

/// The colours of an encounter's first game, before any swap.
#[derive(Serialize)]
pub(super) struct Board<'a> {
    black: &'a str,
    white: &'a str,
}

impl<'a> Line<'a> {
    pub(super) fn created(id: EventId, title: &Title, resumed: bool) -> Self {
        Self::Created { id, title: title.to_string(), resumed }
    }

    pub(super) fn closed(view: &'a TournamentView, profile: &Path) -> Self {
        let file = wuzi_client::tournament_file(profile, view.id).display().to_string();
        Self::Closed { id: view.id, file, standings: Standings(view) }
    }

    fn round(view: &'a TournamentView, index: usize, round: &RoundView) -> Self {
        let name = |entrant: usize| view.entrants[entrant].name.as_str();
        let boards = round.encounters.iter().map(|encounter| {
            let [black, white] = encounter.players.map(name);
            Board { black, white }
        });
        let byes: Vec<&str> = round.byes.iter().copied().map(name).collect();
        Self::Round { round: index + 1, boards: boards.collect(), bye: byes.first().copied(), byes }
    }
}

impl fmt::Display for Line<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Created { title, resumed: false, .. } => write!(f, "{title} is open for entries"),
            Self::Created { title, .. } => write!(f, "{title} is resumed"),
            Self::Joined { title, .. } => write!(f, "joined {title}"),
            Self::Entered { name, .. } => write!(f, "{name} has entered"),
            Self::Round { round, boards, byes, .. } => {
                write!(f, "round {round}")?;
                for (number, Board { black, white }) in (1..).zip(boards) {
                    write!(f, "\n  board {number}: {black} against {white}")?;
                }
                byes.iter().try_for_each(|name| write!(f, "\n  bye: {name}"))
            }
            Self::Result(game) => game.fmt(f),
            Self::Closed { file, standings, .. } => write!(f, "{standings}\nsaved as {file}"),
        }
    }
}

/// Prints what is new in each view of an event.
pub(super) struct Herald {
    output: Output,
    entrants: BTreeSet<PlayerKey>,
    rounds: usize,
    results: BTreeMap<LegId, LegState>,
    alarms: BTreeSet<String>,
}

impl Herald {
    pub(super) fn new(output: Output) -> Self {
        let (entrants, rounds, results, alarms) = Default::default();
        Self { output, entrants, rounds, results, alarms }
    }

    pub(super) fn tell_entrant(&mut self, key: PlayerKey, name: &Name) -> io::Result<()> {
        if self.entrants.insert(key) {
            self.output.print(&Line::Entered { name: name.as_str(), key })?;
        }
        Ok(())
    }

    /// A result is told once it is posted, and again if the director changes it.
    pub(super) fn tell(&mut self, view: &TournamentView) -> io::Result<()> {
        for (index, round) in view.rounds.iter().enumerate() {
            if index >= self.rounds {
                self.output.print(&Line::round(view, index, round))?;
            }
            for leg in round.encounters.iter().flat_map(|encounter| &encounter.legs) {
                let is_posted =
                    matches!(leg.state, LegState::Over { by, .. } if by != Source::Provisional);
                if is_posted
                    && self.results.insert(leg.id, leg.state) != Some(leg.state)
                    && let Some(game) = GameRow::of(view, leg)
                {
                    self.output.print(&Line::Result(game))?;
                }
            }
        }
        self.rounds = view.rounds.len();
        let alarms = Words::new(view, Language::English).alarms().into_iter();
        alarms.filter(|alarm| self.alarms.insert(alarm.clone())).for_each(warn);
        Ok(())
    }
}
