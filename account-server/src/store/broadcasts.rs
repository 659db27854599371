//! Matches as their spectators see them. The players upload their moves only once there is one.

use wuzi_lobby::Broadcast;
use wuzi_protocol::{GameId, Identity, api::Blob};
use wuzi_referee::Notes;

use super::{AccountId, Store};
use crate::error::{Error, Result};

#[derive(sqlx::FromRow)]
struct Row {
    revision: i64,
    log: Option<Vec<u8>>,
    notes: String,
    reason: Option<String>,
    watched: i64,
}

impl Store {
    /// A match that is private, or whose player has blocked the spectator, is not there.
    pub async fn broadcast(
        &self,
        game: GameId,
        spectator: AccountId,
        server: &Identity,
    ) -> Result<Broadcast> {
        let row: Option<Row> = sqlx::query_as(
            "SELECT revision, log, notes, reason, watched FROM matches
             WHERE game = $1 AND private = 0 AND (reason IS NULL OR watched = 1) AND NOT EXISTS
             (SELECT 1 FROM seats JOIN relations ON relations.account = seats.account
              WHERE seats.game = $1 AND other = $2 AND kind = 'blocked')",
        )
        .bind(game.to_string())
        .bind(spectator)
        .fetch_optional(&self.pool)
        .await?;
        let row = row.ok_or(Error::NoSuchGame)?;
        if row.watched == 0 {
            self.admit_spectators(game, server).await?;
        }
        let notes: Notes = serde_json::from_str(&row.notes).map_err(Error::internal)?;
        Ok(Broadcast {
            revision: row.revision as u64,
            log: row.log.map(Blob),
            turn_ms: self.now().since(notes.grew_at()).as_millis() as u64,
            over: row.reason.is_some(),
        })
    }

    async fn admit_spectators(&self, game: GameId, server: &Identity) -> Result<()> {
        let mut work = self.begin().await?;
        let mut open = work.open_match(game).await?;
        open.referee.supervise();
        work.store_match(open, None, server).await?;
        let note = sqlx::query("UPDATE matches SET watched = 1 WHERE game = $1");
        note.bind(game.to_string()).execute(&mut *work.db).await?;
        work.commit().await
    }
}
