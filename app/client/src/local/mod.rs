//! A game at one keyboard, between two people or against the computer. Nothing is signed, and any move can be undone.

mod store;

use std::{fmt, path::PathBuf, time::Duration};

use serde::{Deserialize, Serialize};
pub(crate) use store::LocalGames;
use wuzi_engine::Level;
use wuzi_protocol::{
    Name, RunningClock, Time,
    log::{Reason, ending_of},
};
use wuzi_records::{Info, Record, Score};
use wuzi_rules::{Clocks, Colour, Game, Move, Refusal, Seat, Setup, TimeControl};

use crate::archive;

/// Who chooses the computer's moves.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Opponent {
    Level(Level),
    /// One that speaks the Gomocup protocol.
    Program(PathBuf),
}

impl Default for Opponent {
    fn default() -> Self {
        Self::Level(Level::default())
    }
}

impl Opponent {
    /// How the name of a built-in opponent begins in a record.
    pub(crate) const BUILT_IN: &str = "Wuzi Lv.";

    /// The level that a name in a record stands for, if it does.
    pub fn level_named(name: &str) -> Option<Level> {
        name.strip_prefix(Self::BUILT_IN)?.parse().ok()
    }

    /// Becomes the built-in engine, if it is a program that is not one of these.
    pub(crate) fn confine_to(&mut self, programs: &[PathBuf]) {
        if matches!(self, Self::Program(program) if !programs.contains(program)) {
            *self = Self::Level(Level::MAX);
        }
    }
}

impl fmt::Display for Opponent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Level(level) => write!(f, "{}{level}", Self::BUILT_IN),
            Self::Program(path) => {
                let name = path.file_stem().unwrap_or_default().to_string_lossy();
                Name::fitted(name.strip_prefix("pbrain-").unwrap_or(&name)).fmt(f)
            }
        }
    }
}

/// The computer's place in a local game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Computer {
    pub seat: Seat,
    pub opponent: Opponent,
}

/// What a front does in local games. Starting one puts the last aside, if it is unfinished.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum LocalCommand {
    New(Setup, TimeControl),
    /// Starts a game against the computer, with no clock, after those moves.
    Against(Computer, Setup, Vec<Move>),
    /// Starts again, on the same terms.
    Restart,
    SetOpponent(Opponent),
    /// A person's move.
    Play(Move),
    /// The computer's move, which is dropped if the game has changed since that revision.
    Reply {
        revision: usize,
        action: Move,
    },
    /// Takes back a resignation, a draw or a fallen flag if there is one, and otherwise a person's
    /// last move with the computer's replies.
    Undo,
    /// The person resigns, or of two people the one to move.
    Resign,
    Draw,
    /// The clocks run, and the computer moves, only while the board is on screen.
    SetPaused(bool),
    /// Puts the unfinished game that started then on the board.
    Resume(Time),
    /// Deletes the game that started then, from the archive too.
    Delete(Time),
    /// Brings back the game last deleted, until the app exits.
    Undelete,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Stored {
    started: Time,
    setup: Setup,
    clock: TimeControl,
    /// Each with the milliseconds that it took.
    moves: Vec<(Move, u64)>,
    /// Time used on the current turn before the last pause.
    spent_ms: u64,
    /// An ending that the moves do not show.
    declared: Option<(Option<Seat>, Reason)>,
    computer: Option<Computer>,
}

/// A local game with its clocks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Stored", into = "Stored")]
pub struct LocalGame {
    stored: Stored,
    game: Game,
    /// Whose each stored move was.
    seats: Vec<Seat>,
    revision: usize,
    running_since: Option<Time>,
}

impl TryFrom<Stored> for LocalGame {
    type Error = Refusal;

    fn try_from(stored: Stored) -> Result<Self, Refusal> {
        let (mut game, mut seats) = (Game::new(stored.setup), Vec::new());
        for &(action, _) in &stored.moves {
            seats.push(game.seat_to_act());
            game.play(action)?;
        }
        Ok(Self { stored, game, seats, revision: 0, running_since: None })
    }
}

impl From<LocalGame> for Stored {
    fn from(local: LocalGame) -> Self {
        local.stored
    }
}

impl LocalGame {
    pub(crate) fn new(setup: Setup, clock: TimeControl, now: Time) -> Self {
        let stored = Stored {
            started: now,
            setup,
            clock,
            moves: Vec::new(),
            spent_ms: 0,
            declared: None,
            computer: None,
        };
        Self {
            stored,
            game: Game::new(setup),
            seats: Vec::new(),
            revision: 0,
            running_since: Some(now),
        }
    }

    /// The position, and the moves that led to it.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// Nothing in a game between two people.
    pub fn computer(&self) -> Option<&Computer> {
        self.stored.computer.as_ref()
    }

    /// The opponent, if the game goes on and the turn is the computer's.
    pub fn computer_to_act(&self) -> Option<&Opponent> {
        let computer =
            self.computer().filter(|computer| computer.seat == self.game.seat_to_act())?;
        self.end().is_none().then_some(&computer.opponent)
    }

    /// Changes whenever the position may have.
    pub fn revision(&self) -> usize {
        self.revision
    }

    /// The time control.
    pub fn clock(&self) -> TimeControl {
        self.stored.clock
    }

    /// The winner, if any, and the reason, once the game is over.
    pub fn end(&self) -> Option<(Option<Seat>, Reason)> {
        self.stored.declared.or_else(|| ending_of(&self.game))
    }

    /// `person` is the name of whoever plays the computer.
    pub fn record(&self, person: &Name) -> Record {
        let score = self.end().map(|(winner, _)| {
            winner.map_or(Score::Draw, |seat| Score::Win(self.game.colour_of(seat)))
        });
        let [black, white] = [Colour::Black, Colour::White].map(|colour| match self.computer() {
            Some(computer) if computer.seat == self.game.seat_of(colour) => {
                computer.opponent.to_string()
            }
            Some(_) => person.to_string(),
            None => String::new(),
        });
        let date = archive::day(self.started().0 / 1000);
        let mut record =
            Record::of_game(&self.game, Info { black, white, date, score, ..Info::default() });
        let played = self.stored.moves.iter().map(|(action, _)| *action);
        record.set_conditions(self.stored.setup.opening, played, self.stored.clock);
        self.end().into_iter().for_each(|(_, reason)| archive::note_reason(&mut record, reason));
        record
    }

    /// No two of a profile's games have the same, so it serves as the game's id.
    pub fn started(&self) -> Time {
        self.stored.started
    }

    /// Moves the start on to the first millisecond that no other game has.
    pub(crate) fn set_apart(&mut self, is_taken: impl Fn(Time) -> bool) {
        while is_taken(self.stored.started) {
            self.stored.started = Time(self.stored.started.0.wrapping_add(1));
        }
    }

    /// The colour of whoever plays the computer.
    pub fn own_colour(&self) -> Option<Colour> {
        self.computer().map(|computer| self.game.colour_of(computer.seat.other()))
    }

    /// Whether it goes on, and a person has moved in it.
    pub(crate) fn is_unfinished(&self) -> bool {
        self.end().is_none() && self.persons_last_move().is_some()
    }

    /// Has the built-in engine take over from a program that is not one of these.
    pub(crate) fn confine_to(&mut self, programs: &[PathBuf]) {
        self.stored.computer.iter_mut().for_each(|computer| computer.opponent.confine_to(programs));
    }

    pub(crate) fn pause(&mut self, now: Time) {
        self.tick(now);
        self.running_since = None;
    }

    /// Whether [`LocalCommand::Undo`] has anything to take back.
    pub fn can_undo(&self) -> bool {
        self.stored.declared.is_some() || self.persons_last_move().is_some()
    }

    fn persons_last_move(&self) -> Option<usize> {
        self.seats
            .iter()
            .rposition(|&seat| self.computer().is_none_or(|computer| computer.seat != seat))
    }

    /// As they stood when the running clock was last started.
    pub fn clocks(&self) -> Clocks {
        let mut clocks = Clocks::new(self.stored.clock);
        for (place, (&seat, &(_, spent))) in self.seats.iter().zip(&self.stored.moves).enumerate() {
            let next = self.seats.get(place + 1).copied().unwrap_or(self.game.seat_to_act());
            clocks.charge_step(seat, Duration::from_millis(spent), next);
        }
        clocks.charge(self.game.seat_to_act(), Duration::from_millis(self.stored.spent_ms));
        clocks
    }

    /// Nothing while the game is paused or over. A game with no time limit has one too.
    pub fn running_clock(&self) -> Option<RunningClock> {
        let since = self.running_since.filter(|_| self.end().is_none())?;
        Some(RunningClock { seat: self.game.seat_to_act(), since })
    }

    pub(crate) fn deadline(&self) -> Option<Time> {
        let running = self.running_clock()?;
        Some(running.since + self.clocks().left(running.seat)?)
    }

    /// Charges the time used so far, and lets the flag fall if it is due.
    fn tick(&mut self, now: Time) {
        let Some(running) = self.running_clock() else { return };
        if self.deadline().is_some_and(|falls| falls <= now) {
            self.stored.declared = Some((Some(running.seat.other()), Reason::Time));
        }
        let spent = now.since(running.since).as_millis() as u64;
        self.stored.spent_ms = self.stored.spent_ms.saturating_add(spent);
        self.running_since = Some(now);
    }

    pub(crate) fn apply(&mut self, command: LocalCommand, now: Time) -> Result<(), Refusal> {
        self.tick(now);
        let revision = self.revision;
        match command {
            LocalCommand::Against(computer, setup, moves) => {
                let mut stored = Self::new(setup, TimeControl::None, now).stored;
                stored.moves = moves.into_iter().map(|action| (action, 0)).collect();
                stored.computer = Some(computer);
                *self = Self { running_since: Some(now), ..stored.try_into()? };
            }
            LocalCommand::Restart => {
                let computer = self.stored.computer.take();
                *self = Self::new(self.stored.setup, self.stored.clock, now);
                self.stored.computer = computer;
            }
            LocalCommand::SetOpponent(opponent) => {
                self.stored
                    .computer
                    .iter_mut()
                    .for_each(|computer| computer.opponent = opponent.clone());
            }
            LocalCommand::Reply { revision, .. } if revision != self.revision => return Ok(()),
            LocalCommand::New(setup, clock) => *self = Self::new(setup, clock, now),
            LocalCommand::SetPaused(paused) => {
                self.running_since = (!paused).then_some(now);
                return Ok(());
            }
            // These choose among games.
            LocalCommand::Resume(_) | LocalCommand::Delete(_) | LocalCommand::Undelete => {
                return Ok(());
            }
            LocalCommand::Undo => {
                if self.stored.declared.take().is_none() {
                    // By replaying, since here even the opening's choices can be undone.
                    let kept = self.persons_last_move().ok_or(Refusal::NothingToUndo)?;
                    self.stored.moves.truncate(kept);
                    *self = self.stored.clone().try_into()?;
                }
                self.stored.spent_ms = 0;
                self.running_since = Some(now);
            }
            _ if self.end().is_some() => return Err(Refusal::GameOver),
            // A second click, made before the window had shown the first.
            LocalCommand::Play(_) if self.computer_to_act().is_some() => return Ok(()),
            LocalCommand::Play(action) | LocalCommand::Reply { action, .. } => {
                let seat = self.game.seat_to_act();
                self.game.play(action)?;
                self.seats.push(seat);
                self.running_since = Some(now);
                self.stored.moves.push((action, std::mem::take(&mut self.stored.spent_ms)));
            }
            LocalCommand::Resign => {
                let winner = self
                    .computer()
                    .map_or(self.game.seat_to_act().other(), |computer| computer.seat);
                self.stored.declared = Some((Some(winner), Reason::Resignation));
            }
            LocalCommand::Draw => self.stored.declared = Some((None, Reason::Agreement)),
        }
        self.revision = revision + 1;
        Ok(())
    }
}

#[cfg(test)]
mod tests;
