//! The server's time, which each process keeps going by a write every second.

use std::{
    sync::{Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use sqlx::AnyPool;
use wuzi_protocol::{PlayerKey, Time};
use wuzi_referee::{Beat, Uptime};

use super::{Store, Topic, stamp, time};
use crate::{error::Result, wall_clock};

const ONLINE_FOR: Duration = Duration::from_secs(60);
/// A process that has been silent for this long is taken to serve nobody.
pub(super) const RETIRED_AFTER: Duration = Duration::from_secs(10 * 60);

pub(super) struct Pulse {
    started: Instant,
    state: Mutex<State>,
}

#[derive(Clone, Copy)]
struct State {
    uptime: Uptime,
    /// What `up_since` was at the last heartbeat, if there has been one.
    was_up_since: Option<Time>,
}

pub struct Activity {
    pub players_online: i64,
    pub tickets_waiting: i64,
    pub games_in_progress: i64,
}

impl Pulse {
    pub(super) async fn start(pool: &AnyPool) -> sqlx::Result<Self> {
        let (beat_at, wall_at) =
            sqlx::query_as("SELECT beat_at, wall_at FROM uptime").fetch_one(pool).await?;
        let last = Beat { time: time(beat_at), wall: time(wall_at) };
        let uptime = Uptime::start(last, wall_clock(), Duration::ZERO);
        Ok(Self { started: Instant::now(), state: State { uptime, was_up_since: None }.into() })
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Store {
    /// The server's [`Uptime`], by which all but dates are reckoned.
    pub fn now(&self) -> Time {
        self.pulse.state().uptime.now(self.pulse.started.elapsed())
    }

    pub(super) fn up_since(&self) -> Time {
        self.pulse.state().uptime.up_since(self.pulse.started.elapsed())
    }

    /// Says whether `key` is this database's: the first to start with it makes it so.
    pub async fn claim(&self, key: PlayerKey) -> Result<bool> {
        let claim = sqlx::query("UPDATE uptime SET server_key = $1 WHERE server_key IS NULL");
        claim.bind(key.to_string()).execute(&self.pool).await?;
        let held = sqlx::query_scalar::<_, String>("SELECT server_key FROM uptime");
        Ok(held.fetch_one(&self.pool).await? == key.to_string())
    }

    /// `process` is this one's name, which it keeps when it restarts.
    pub async fn heartbeat(&self, process: &str) -> Result<()> {
        let mut work = self.begin().await?;
        let shared = sqlx::query_scalar(
            "UPDATE uptime SET beat_at = CASE WHEN beat_at < $1 THEN $1 ELSE beat_at END, wall_at = $2
             RETURNING beat_at",
        )
        .bind(stamp(self.now())).bind(stamp(wall_clock()))
        .fetch_one(&mut *work.db)
        .await?;
        let State { mut uptime, was_up_since } = *self.pulse.state();
        let monotonic = self.pulse.started.elapsed();
        uptime.beaten(time(shared), monotonic);
        let up_since = uptime.up_since(monotonic);
        // After a start or an outage, what the database says of this process cannot be built on.
        let is_back = was_up_since != Some(up_since);
        if is_back {
            work.release_holds(process).await?;
        }
        sqlx::query(
            "INSERT INTO processes (name, beat_at, up_since) VALUES ($1, $2, $3)
             ON CONFLICT (name) DO UPDATE SET beat_at = $2, up_since = $3",
        )
        .bind(process)
        .bind(stamp(uptime.now(monotonic)))
        .bind(stamp(up_since))
        .execute(&mut *work.db)
        .await?;
        let batch = self.presence.take_batch(is_back);
        work.write_presence(&batch, process).await?;
        work.changed.push(Topic::Heartbeat);
        work.commit().await?;
        batch.stored();
        *self.pulse.state() = State { uptime, was_up_since: Some(up_since) };
        if is_back {
            self.changes.wake_all();
        }
        Ok(())
    }

    /// Ends the holds of processes that are gone for good.
    pub async fn retire_processes(&self) -> Result<()> {
        const RETIRED: &str = "SELECT name FROM processes WHERE beat_at < $1
            AND EXISTS (SELECT 1 FROM holds WHERE process = name)";
        let mut work = self.begin().await?;
        // Heartbeats take this lock too.
        sqlx::query("UPDATE uptime SET beat_at = beat_at").execute(&mut *work.db).await?;
        let retired = sqlx::query_scalar(RETIRED).bind(stamp(self.now().before(RETIRED_AFTER)));
        let retired: Vec<String> = retired.fetch_all(&mut *work.db).await?;
        for process in retired {
            work.release_holds(&process).await?;
        }
        work.commit().await
    }

    pub async fn activity(&self) -> Result<Activity> {
        let (players_online, tickets_waiting, games_in_progress) = sqlx::query_as(
            "SELECT (SELECT COUNT(*) FROM (SELECT account FROM presence WHERE seen_at > $1
                     UNION SELECT account FROM held WHERE beat_at > $1) AS heard),
                    (SELECT COUNT(*) FROM tickets WHERE state = 'waiting'),
                    (SELECT COUNT(*) FROM matches WHERE reason IS NULL AND dormant = 0)",
        )
        .bind(stamp(self.now().before(ONLINE_FOR)))
        .fetch_one(&self.scanner)
        .await?;
        Ok(Activity { players_online, tickets_waiting, games_in_progress })
    }
}
