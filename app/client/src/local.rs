//! Two players at one keyboard. Nothing is signed, and any move can be undone.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use wuzi_protocol::{
    RunningClock, Time,
    log::{Reason, ending_of},
};
use wuzi_records::{Info, Record, Score};
use wuzi_rules::{Clocks, Game, Move, Refusal, Seat, Setup, TimeControl};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LocalCommand {
    New(Setup, TimeControl),
    Play(Move),
    /// Takes back a resignation, a draw or a fallen flag if there is one, and otherwise a move.
    Undo,
    /// The player to move resigns.
    Resign,
    Draw,
    /// The clocks run only while the board is on screen.
    SetPaused(bool),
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
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Stored", into = "Stored")]
pub struct LocalGame {
    stored: Stored,
    game: Game,
    running_since: Option<Time>,
}

impl TryFrom<Stored> for LocalGame {
    type Error = Refusal;

    fn try_from(stored: Stored) -> Result<Self, Refusal> {
        let mut game = Game::new(stored.setup);
        stored.moves.iter().try_for_each(|(action, _)| game.play(*action))?;
        Ok(Self { stored, game, running_since: None })
    }
}

impl From<LocalGame> for Stored {
    fn from(local: LocalGame) -> Self {
        local.stored
    }
}

impl LocalGame {
    pub(crate) const FILE: &str = "local-game.json";

    pub(crate) fn new(setup: Setup, clock: TimeControl, now: Time) -> Self {
        let stored =
            Stored { started: now, setup, clock, moves: Vec::new(), spent_ms: 0, declared: None };
        Self { stored, game: Game::new(setup), running_since: Some(now) }
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The winner, if any, and the reason, once the game is over.
    pub fn end(&self) -> Option<(Option<Seat>, Reason)> {
        self.stored.declared.or_else(|| ending_of(&self.game))
    }

    pub fn record(&self) -> Record {
        let score = self.end().map(|(winner, _)| {
            winner.map_or(Score::Draw, |seat| Score::Win(self.game.colour_of(seat)))
        });
        Record::of_game(&self.game, Info { score, ..Info::default() })
    }

    pub(crate) fn started(&self) -> Time {
        self.stored.started
    }

    pub fn can_undo(&self) -> bool {
        self.stored.declared.is_some() || !self.stored.moves.is_empty()
    }

    /// As they stood when the running clock was last started.
    pub fn clocks(&self) -> Clocks {
        let mut clocks = Clocks::new(self.stored.clock);
        let mut game = Game::new(self.stored.setup);
        for &(action, spent) in &self.stored.moves {
            let seat = game.seat_to_act();
            // Every stored move was legal when it was played or loaded.
            let _ = game.play(action);
            clocks.charge_step(seat, Duration::from_millis(spent), game.seat_to_act());
        }
        clocks.charge(self.game.seat_to_act(), Duration::from_millis(self.stored.spent_ms));
        clocks
    }

    pub fn running_clock(&self) -> Option<RunningClock> {
        let since = self.running_since.filter(|_| self.end().is_none())?;
        Some(RunningClock { seat: self.game.seat_to_act(), since })
    }

    pub(crate) fn deadline(&self) -> Option<Time> {
        let running = self.running_clock()?;
        Some(running.since + self.clocks().left(running.seat)?)
    }

    /// Charges the time used so far, and lets the flag fall if it is due.
    pub(crate) fn tick(&mut self, now: Time) {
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
        match command {
            LocalCommand::New(setup, clock) => *self = Self::new(setup, clock, now),
            LocalCommand::SetPaused(paused) => self.running_since = (!paused).then_some(now),
            LocalCommand::Undo => {
                if self.stored.declared.take().is_none() {
                    // By replaying, since here even the opening's choices can be undone.
                    self.stored.moves.pop().ok_or(Refusal::NothingToUndo)?;
                    *self = self.stored.clone().try_into()?;
                }
                self.stored.spent_ms = 0;
                self.running_since = Some(now);
            }
            _ if self.end().is_some() => return Err(Refusal::GameOver),
            LocalCommand::Play(action) => {
                self.game.play(action)?;
                self.stored.moves.push((action, std::mem::take(&mut self.stored.spent_ms)));
            }
            LocalCommand::Resign => {
                let winner = self.game.seat_to_act().other();
                self.stored.declared = Some((Some(winner), Reason::Resignation));
            }
            LocalCommand::Draw => self.stored.declared = Some((None, Reason::Agreement)),
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn timed() -> LocalGame {
        let mut local = LocalGame::new(Setup::default(), "1+2".parse().unwrap(), Time(0));
        local.apply(LocalCommand::Play(Move::Pass), Time(10_000)).unwrap();
        local
    }

    fn seconds_left(local: &LocalGame) -> [u64; 2] {
        Seat::BOTH.map(|seat| local.clocks().left(seat).unwrap().as_secs())
    }

    #[test]
    fn a_flag_falls_and_can_be_undone() {
        let mut local = timed();
        assert_eq!(local.deadline(), Some(Time(70_000)));
        let late = local.apply(LocalCommand::Play(Move::Pass), Time(70_000));
        assert_eq!(
            (late, local.end()),
            (Err(Refusal::GameOver), Some((Some(Seat::First), Reason::Time)))
        );
        assert_eq!(seconds_left(&local), [52, 0]);
        local.apply(LocalCommand::Undo, Time(80_000)).unwrap();
        assert_eq!((local.end(), seconds_left(&local)), (None, [52, 60]));
    }

    #[test]
    fn a_stored_game_comes_back_paused_with_its_clocks() {
        let mut local = timed();
        local.apply(LocalCommand::SetPaused(true), Time(15_000)).unwrap();
        let mut loaded: LocalGame = serde_json::from_value(serde_json::json!(local)).unwrap();
        loaded.apply(LocalCommand::SetPaused(false), Time(900_000)).unwrap();
        assert_eq!((loaded.game(), seconds_left(&loaded)), (local.game(), [52, 55]));
    }
}
