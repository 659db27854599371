//! A turn that is the computer's, in a local game or in a bot's signed one.

use std::{sync::Arc, time::Duration};

use tokio::sync::Notify;
use wuzi_gomocup::EngineFault;
use wuzi_protocol::{Act, Command, GameId, Hash, TableView, Time};
use wuzi_rules::{Game, Move, TimeControl};

use super::{ComputerPlayer, player::Reply, thinking::Thinking};
use crate::{LocalCommand, LocalGame, parts::Effect};

/// A reply that came at once would be on the board before the player's own stone had landed.
const LEAST_REPLY_TIME: Duration = Duration::from_millis(350);
/// How long to leave it after making a move to no effect.
const TRY_AGAIN: Duration = Duration::from_secs(2);
/// The pace gives way when the clock is this close to falling.
const CLOCK_MARGIN: Duration = Duration::from_millis(500);
/// A clock that must last the game is shared out as if this many moves remained.
const MOVES_TO_PLAN_FOR: u32 = 20;

/// Changes whenever the position may have.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum TurnId {
    Local { started: Time, revision: usize },
    Signed { game: GameId, head: Hash },
}

pub(super) struct Turn<'a> {
    pub(super) id: TurnId,
    game: &'a Game,
    /// How long it may be thought about.
    allowance: Duration,
    not_before: Time,
}

/// A turn that is being thought about, or whose move waits for its time.
pub(super) struct Pending {
    thinking: Thinking<TurnId, Reply>,
    due: Time,
}

impl<'a> Turn<'a> {
    pub(super) fn local(local: &'a LocalGame, now: Time) -> Option<Self> {
        local.computer_to_act().and(local.running_clock())?;
        Some(Self {
            id: TurnId::Local { started: local.started(), revision: local.revision() },
            game: local.game(),
            allowance: Duration::MAX,
            not_before: now + LEAST_REPLY_TIME,
        })
    }

    pub(super) fn signed(table: &'a TableView, pace: Duration, now: Time) -> Option<Self> {
        let since = table.clock.map_or(now, |clock| clock.since);
        let left = table.clock.and_then(|clock| table.position.clocks.left(clock.seat));
        let left = left.map(|left| left.saturating_sub(CLOCK_MARGIN));
        let is_per_move = matches!(table.header.terms.clock, TimeControl::PerMove { .. });
        let shares = if is_per_move { 2 } else { MOVES_TO_PLAN_FOR };
        let pace = table.clock.map_or(Duration::ZERO, |_| left.map_or(pace, |left| left.min(pace)));
        table.is_my_turn().then(|| Self {
            id: TurnId::Signed { game: table.id, head: table.position.head },
            game: &table.position.game,
            allowance: left
                .map_or(Duration::MAX, |it| it.saturating_sub(now.since(since)) / shares),
            not_before: since + pace,
        })
    }

    pub(super) fn begin(&self, player: &ComputerPlayer, news: &Arc<Notify>) -> Pending {
        let (player, game, allowance) = (player.clone(), self.game.clone(), self.allowance);
        let thinking = Thinking::start(self.id, news, move |stop, tell| {
            tell(player.choose(&game, allowance, stop));
        });
        Pending { thinking, due: self.not_before }
    }
}

impl Pending {
    pub(super) fn id(&self) -> TurnId {
        *self.thinking.subject()
    }

    pub(super) fn deadline(&self) -> Option<Time> {
        self.choice().map(|_| self.due)
    }

    /// The move, if it has been found and its time has come.
    pub(super) fn tick(&mut self, now: Time) -> Option<Effect> {
        self.thinking.catch_up();
        let action = self.choice().filter(|_| self.due <= now)?;
        self.due = now + TRY_AGAIN;
        Some(match self.id() {
            TurnId::Local { revision, .. } => {
                Effect::Local(LocalCommand::Reply { revision, action })
            }
            TurnId::Signed { game, .. } => Effect::Node(Command::Act(game, Act::Play(action))),
        })
    }

    pub(super) fn fault(&self) -> Option<&EngineFault> {
        self.thinking.latest()?.as_ref().err()
    }

    fn choice(&self) -> Option<Move> {
        *self.thinking.latest()?.as_ref().ok()?
    }
}
