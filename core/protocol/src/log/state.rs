use wuzi_rules::{Clocks, Ending, Game, Refusal, Seat};

use super::{Action, Entry, Header, Invalid, MAX_ENTRIES, Proposal, Reason};
use crate::{Hash, time::span};

/// The state of a game after some entry.
#[derive(Clone, Debug, PartialEq)]
pub struct GameState {
    /// The board, and whose turn it is.
    pub game: Game,
    /// As they stood when this turn began.
    pub clocks: Clocks,
    /// The number of entries so far.
    pub seq: u32,
    /// The hash of the last entry, or the game id before the first.
    pub head: Hash,
    /// The winner, if any, and the reason, once an entry has ended the game.
    pub end: Option<(Option<Seat>, Reason)>,
    /// Who wrote the last entry.
    pub last_writer: Option<Seat>,
    takebacks: bool,
    is_paired: bool,
}

/// The name that 0.1.0 gave to [`GameState`].
#[deprecated = "use `GameState`"]
pub type Position = GameState;

impl GameState {
    pub(super) fn start(header: &Header, root: Hash) -> Self {
        let terms = header.terms;
        Self {
            game: Game::new(terms.setup),
            clocks: Clocks::new(terms.clock),
            seq: 0,
            head: root,
            end: None,
            last_writer: None,
            takebacks: terms.takebacks,
            is_paired: header.pairing().is_some(),
        }
    }

    /// The only seat that may write the next entry.
    pub fn writer(&self) -> Seat {
        self.game.seat_to_act()
    }

    /// Whether both players could agree to this here.
    pub fn allows(&self, proposal: Proposal) -> Result<(), Invalid> {
        match proposal {
            Proposal::Takeback { .. } if !self.takebacks => Err(Invalid::TakebacksOff),
            // What is left of the log is always enough to finish the game in.
            Proposal::Takeback { .. } if self.seq as usize >= MAX_ENTRIES / 2 => {
                Err(Invalid::TooManyItems)
            }
            Proposal::Takeback { plies } => Ok(self.game.clone().undo(plies.into())?),
            Proposal::Restart if self.is_paired => Err(Invalid::RestartOff),
            Proposal::Draw | Proposal::Restart => Ok(()),
        }
    }

    /// The position after an entry whose signatures are in order.
    pub(super) fn after(mut self, entry: &Entry, hash: Hash) -> Result<Self, Invalid> {
        let (writer, spent) = (self.writer(), span(entry.spent_ms));
        if self.end.is_some() {
            return Err(Refusal::GameOver.into());
        }
        match (&entry.action, self.clocks.runs_out(writer, spent)) {
            (Action::Flag, true) => {
                self.clocks.charge(writer, spent);
                self.end = Some((Some(writer.other()), Reason::Time));
            }
            (Action::Flag, false) => return Err(Invalid::EarlyFlag),
            (_, true) => return Err(Invalid::OutOfTime),
            (Action::Move(action), false) => {
                self.game.play(*action)?;
                self.clocks.charge_step(writer, spent, self.game.seat_to_act());
                self.end = ending_of(&self.game);
            }
            (Action::Agreed(consent), false) => {
                self.allows(consent.body.proposal)?;
                self.clocks.charge(writer, spent);
                match consent.body.proposal {
                    Proposal::Takeback { plies } => self.game.undo(plies.into())?,
                    Proposal::Draw => self.end = Some((None, Reason::Agreement)),
                    Proposal::Restart => self.end = Some((None, Reason::Restarted)),
                }
            }
        }
        Ok(Self { seq: entry.seq, head: hash, last_writer: Some(writer), ..self })
    }
}

/// The winner, if any, and the reason, when the moves alone have ended a game.
pub fn ending_of(game: &Game) -> Option<(Option<Seat>, Reason)> {
    game.ending().map(|ending| match ending {
        Ending::Five { winner, .. } => (Some(game.seat_of(*winner)), Reason::Five),
        Ending::FullBoard => (None, Reason::FullBoard),
        Ending::TwoPasses => (None, Reason::TwoPasses),
    })
}
