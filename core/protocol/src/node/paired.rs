//! Games that a server or a tournament paired.

use std::time::Duration;

use super::{Node, context};
use crate::{
    Denied, Effect, GameId, Hash, PlayerKey, Time,
    log::{Header, Item},
    wire::Message,
};

/// A game whose server must be kept informed.
#[derive(Clone, Copy, Debug)]
pub struct AwaitingRuling {
    /// The game.
    pub id: GameId,
    /// The key of the server that paired it.
    pub server: PlayerKey,
    /// The other player.
    pub opponent: PlayerKey,
    /// When to ask the server to pass items on and keep the clocks, if nothing changes.
    pub needs_referee_at: Option<Time>,
}

/// What a server says of a game that it paired.
#[doc(hidden)]
#[derive(Clone, Copy)]
pub struct ServerWord<'a> {
    pub items: &'a [Item],
    pub is_ruled: bool,
    /// Whether the items include all that the opponent holds.
    pub is_current: bool,
    /// How long the turn after that entry has been seen to last.
    pub turn: Option<(Hash, Duration)>,
}

impl Node {
    /// Signs the header of a pairing from the player's own server. The caller makes sure that it is,
    /// and that the profile holds no log of that game.
    pub fn paired(&mut self, header: Header, now: Time) -> Result<(), Denied> {
        self.now = now;
        if self.hall.is_playing() {
            return Err(Denied::Busy);
        }
        let game = header.id();
        self.sign_up(header, None)?;
        // Their signature may have come before the pairing did.
        if let Some(index) = self.table(game) {
            self.out.send(self.tables[index].game.opponent(), Message::Resend(game));
        }
        self.advance();
        Ok(())
    }

    /// Takes the items that the server holds. With `is_ruled`, a game that never started is dropped.
    pub fn refereed(&mut self, game: GameId, items: &[Item], is_ruled: bool, now: Time) {
        self.hear_server(game, ServerWord { items, is_ruled, is_current: true, turn: None }, now);
    }

    #[doc(hidden)]
    pub fn hear_server(&mut self, game: GameId, word: ServerWord, now: Time) {
        self.now = now;
        let Some(index) = self.table(game) else { return };
        let table = &mut self.tables[index].game;
        // The server's log has been verified, and one at its size limit has nothing to add.
        let _ = table.take(word.items, context!(self));
        if let Some((after, spent)) = word.turn {
            table.charge_turn(after, spent, context!(self));
        }
        if word.is_current || word.is_ruled {
            table.caught_up(context!(self));
        }
        if word.is_ruled && !table.log().has_started() {
            self.give_up_start(index);
        }
        self.advance();
    }

    /// Gets up from a game in progress without a word, and discards it. The caller keeps a copy, and
    /// sees to it that the header is never signed anew.
    #[doc(hidden)]
    pub fn put_aside(&mut self, game: GameId, now: Time) {
        self.now = now;
        let Some(index) = self.table(game) else { return };
        self.tables.remove(index);
        self.out.push(Effect::Discard(game));
        self.advance();
    }

    /// Since when the opponent has been seen to be on the move.
    #[doc(hidden)]
    pub fn waiting_since(&self, game: GameId) -> Option<Time> {
        self.tables[self.table(game)?].game.waiting_since()
    }

    /// This player's games that a server paired and has not ruled on.
    pub fn awaiting_ruling(&self) -> Vec<AwaitingRuling> {
        let games =
            self.tables.iter().map(|table| &table.game).filter(|game| game.log().awaits_ruling());
        let awaiting = games.filter_map(|game| {
            let (id, server) = (game.log().id(), game.log().header().pairing()?.server);
            Some(AwaitingRuling {
                id,
                server,
                opponent: game.opponent(),
                needs_referee_at: game.needs_referee_at(),
            })
        });
        awaiting.collect()
    }
}
