//! Limits on guessing, counted in the database so that several processes allow no more than one.

use std::time::Duration;

use super::{Store, stamp, time};
use crate::{
    error::{Error, Result},
    now,
};

const WINDOW: Duration = Duration::from_secs(15 * 60);

pub struct Limit {
    pub subject: String,
    pub attempts: i64,
}

impl Store {
    /// Counts an attempt before it is made, so that many at once cannot slip past the limit.
    pub async fn attempt(&self, limit: &Limit) -> Result<()> {
        let (count, resets_at): (i64, i64) = sqlx::query_as(
            "INSERT INTO attempts (subject, count, resets_at) VALUES ($1, 1, $2) ON CONFLICT (subject) DO UPDATE SET
             count = CASE WHEN attempts.resets_at <= $3 THEN 1 ELSE attempts.count + 1 END,
             resets_at = CASE WHEN attempts.resets_at <= $3 THEN $2 ELSE attempts.resets_at END
             RETURNING count, resets_at",
        )
        .bind(&limit.subject).bind(stamp(now() + WINDOW)).bind(stamp(now()))
        .fetch_one(&self.pool)
        .await?;
        if count > limit.attempts {
            return Err(Error::TooMany { seconds: time(resets_at).since(now()).as_secs() + 1 });
        }
        Ok(())
    }

    /// Takes back an attempt that succeeded.
    pub async fn forgive(&self, limit: &Limit) -> Result<()> {
        let update =
            sqlx::query("UPDATE attempts SET count = count - 1 WHERE subject = $1 AND count > 0");
        update.bind(&limit.subject).execute(&self.pool).await?;
        Ok(())
    }
}
