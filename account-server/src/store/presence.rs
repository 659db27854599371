//! Who has been heard from, and since when the server has been there to hear.

use std::{
    collections::BTreeSet,
    sync::{Mutex, PoisonError},
    time::Duration,
};

use sqlx::AssertSqlSafe;
use wuzi_protocol::PlayerKey;

use super::{AccountId, Store, stamp};
use crate::{error::Result, now};

/// A longer gap between heartbeats means that every process was down.
const OUTAGE: Duration = Duration::from_secs(5);
const ONLINE_FOR: Duration = Duration::from_secs(60);

/// Accounts heard since the last heartbeat. Writing them together keeps polls free of writes.
pub(super) type Heard = Mutex<BTreeSet<AccountId>>;

pub struct Activity {
    pub players_online: i64,
    pub tickets_waiting: i64,
    pub games_in_progress: i64,
}

impl Store {
    pub fn hear(&self, account: AccountId) {
        self.heard.lock().unwrap_or_else(PoisonError::into_inner).insert(account);
    }

    /// Says whether `key` is this database's: the first to start with it makes it so.
    pub async fn start_up(&self, key: PlayerKey) -> Result<bool> {
        let start = sqlx::query(
            "UPDATE uptime SET beat_at = $1, up_since = $1, server_key = $2 WHERE COALESCE(server_key, $2) = $2",
        );
        Ok(start
            .bind(stamp(now()))
            .bind(key.to_string())
            .execute(&self.pool)
            .await?
            .rows_affected()
            == 1)
    }

    pub async fn heartbeat(&self) -> Result<()> {
        let heard = std::mem::take(&mut *self.heard.lock().unwrap_or_else(PoisonError::into_inner));
        let mut work = self.begin().await?;
        sqlx::query("UPDATE uptime SET up_since = CASE WHEN beat_at < $2 THEN $1 ELSE up_since END, beat_at = $1")
            .bind(stamp(now())).bind(stamp(now().before(OUTAGE)))
            .execute(&mut *work.db)
            .await?;
        if !heard.is_empty() {
            // The two databases share no way to bind a list. These are all integers.
            let rows: Vec<String> =
                heard.iter().map(|account| format!("({account}, {})", stamp(now()))).collect();
            let upsert = format!(
                "INSERT INTO presence (account, seen_at) VALUES {} ON CONFLICT (account) DO UPDATE SET seen_at = excluded.seen_at",
                rows.join(",")
            );
            sqlx::query(AssertSqlSafe(upsert)).persistent(false).execute(&mut *work.db).await?;
        }
        work.commit().await
    }

    pub async fn activity(&self) -> Result<Activity> {
        let (players_online, tickets_waiting, paired): (_, _, i64) = sqlx::query_as(
            "SELECT (SELECT COUNT(*) FROM presence WHERE seen_at > $1),
                    (SELECT COUNT(*) FROM tickets WHERE state = 'waiting'),
                    (SELECT COUNT(*) FROM tickets WHERE state IN ('waiting', 'paired') AND state = 'paired')",
        )
        .bind(stamp(now().before(ONLINE_FOR)))
        .fetch_one(&self.pool)
        .await?;
        Ok(Activity { players_online, tickets_waiting, games_in_progress: paired / 2 })
    }
}
