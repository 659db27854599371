//! Limits on guessing, counted in the database so that several processes share them.

use std::time::Duration;

use super::{Store, stamp, time};
use crate::error::{Error, Result};

const WINDOW: Duration = Duration::from_secs(15 * 60);

pub struct Limit {
    pub subject: String,
    pub attempts: i64,
}

impl Store {
    /// Refuses if the limit has been reached.
    pub async fn check(&self, limit: &Limit) -> Result<()> {
        let resets_at: Option<i64> = sqlx::query_scalar(
            "SELECT resets_at FROM attempts WHERE subject = $1 AND count >= $2 AND resets_at > $3",
        )
        .bind(&limit.subject)
        .bind(limit.attempts)
        .bind(stamp(self.now()))
        .fetch_optional(&self.pool)
        .await?;
        resets_at.map_or(Ok(()), |at| Err(self.too_many_until(at)))
    }

    /// Counts an attempt, and refuses it if it is one too many.
    pub async fn attempt(&self, limit: &Limit) -> Result<()> {
        let (count, resets_at): (i64, i64) = sqlx::query_as(
            "INSERT INTO attempts (subject, count, resets_at) VALUES ($1, 1, $2) ON CONFLICT (subject) DO UPDATE SET
             count = CASE WHEN attempts.resets_at <= $3 THEN 1 ELSE attempts.count + 1 END,
             resets_at = CASE WHEN attempts.resets_at <= $3 THEN $2 ELSE attempts.resets_at END
             RETURNING count, resets_at",
        )
        .bind(&limit.subject).bind(stamp(self.now() + WINDOW)).bind(stamp(self.now()))
        // SQLite commits after the last row, and only reading that far shows a full disk.
        .fetch_all(&self.pool)
        .await?
        .pop()
        .ok_or(sqlx::Error::RowNotFound)?;
        if count > limit.attempts { Err(self.too_many_until(resets_at)) } else { Ok(()) }
    }

    fn too_many_until(&self, resets_at: i64) -> Error {
        Error::TooMany { seconds: time(resets_at).since(self.now()).as_secs() + 1 }
    }
}
