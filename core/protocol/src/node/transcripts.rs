//! Keeping a game's chat between runs. It is no part of the log, and no effect waits for it.

use super::Node;
use crate::{GameId, Time, Transcript};

impl Node {
    /// The games that the next launch would take up again.
    #[doc(hidden)]
    pub fn unsettled_games(&self) -> impl Iterator<Item = GameId> {
        let games = self.tables.iter().map(|table| &table.game);
        games.filter(|game| !game.is_settled()).map(|game| game.log().id())
    }

    /// The chat of one of this player's games, if it has grown since this was last asked.
    #[doc(hidden)]
    pub fn take_unsaved_chat(&mut self, game: GameId) -> Option<Transcript> {
        let index = self.table(game)?;
        self.tables[index].chat.take_unsaved()
    }

    /// Gives a restored game its chat back.
    #[doc(hidden)]
    pub fn restore_chat(&mut self, game: GameId, transcript: Transcript, now: Time) {
        self.now = now;
        if let Some(index) = self.table(game) {
            self.tables[index].chat.restore(transcript, self.key);
            self.advance();
        }
    }
}
