//! Who may reach whom through a relay. Hole punching tells each end the other's address, and a
//! spectator knows the players' keys, so only a key's own signature opens the way to it.

use std::time::Duration;

use wuzi_protocol::{PlayerKey, log::Log};
use wuzi_rules::Seat;

use super::{Store, Work, stamp};
use crate::error::Result;

/// From the last upload. An app whose link is down uploads again.
pub(super) const OPPONENTS_FOR: Duration = Duration::from_secs(24 * 60 * 60);

impl Store {
    pub async fn may_reach(&self, caller: PlayerKey, called: PlayerKey) -> Result<bool> {
        let query = sqlx::query("SELECT 1 FROM opponents WHERE signer = $1 AND other = $2");
        let query = query.bind(called.to_string()).bind(caller.to_string());
        Ok(query.fetch_optional(&self.pool).await?.is_some())
    }
}

impl Work<'_> {
    pub(super) async fn note_opponents(&mut self, log: &Log) -> Result<()> {
        let key = |seat: Seat| log.header().players[seat].key.to_string();
        for seat in Seat::BOTH.into_iter().filter(|&seat| log.is_signed_by(seat)) {
            sqlx::query(
                "INSERT INTO opponents (signer, other, met_at) VALUES ($1, $2, $3)
                 ON CONFLICT (signer, other) DO UPDATE SET met_at = $3",
            )
            .bind(key(seat))
            .bind(key(seat.other()))
            .bind(stamp(self.store.now()))
            .execute(&mut *self.db)
            .await?;
        }
        Ok(())
    }
}
