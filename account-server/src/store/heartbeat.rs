//! The server's time, and who has been heard. Writing them together keeps polls free of writes.

use std::{
    collections::BTreeSet,
    sync::{Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use sqlx::{AnyPool, AssertSqlSafe};
use wuzi_protocol::{GameId, PlayerKey, Time};
use wuzi_referee::{Beat, Uptime};
use wuzi_rules::Seat;

use super::{AccountId, Store, stamp, time};
use crate::{error::Result, wall_clock};

const ONLINE_FOR: Duration = Duration::from_secs(60);

pub(super) struct Pulse {
    started: Instant,
    state: Mutex<State>,
}

struct State {
    uptime: Uptime,
    /// Since the last heartbeat.
    accounts: BTreeSet<AccountId>,
    seats: BTreeSet<(GameId, u8)>,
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
        let state = State { uptime, accounts: BTreeSet::new(), seats: BTreeSet::new() };
        Ok(Self { started: Instant::now(), state: state.into() })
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

    pub fn hear(&self, account: AccountId) {
        self.pulse.state().accounts.insert(account);
    }

    pub(super) fn hear_seat(&self, game: GameId, seat: Seat) {
        self.pulse.state().seats.insert((game, seat as u8));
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
        let (mut uptime, accounts, seats) = {
            let state = &mut *self.pulse.state();
            (state.uptime, std::mem::take(&mut state.accounts), std::mem::take(&mut state.seats))
        };
        let monotonic = self.pulse.started.elapsed();
        uptime.beaten(time(shared), monotonic);
        let now = stamp(uptime.now(monotonic));
        sqlx::query(
            "INSERT INTO processes (name, beat_at, up_since) VALUES ($1, $2, $3)
             ON CONFLICT (name) DO UPDATE SET beat_at = $2, up_since = $3",
        )
        .bind(process)
        .bind(now)
        .bind(stamp(uptime.up_since(monotonic)))
        .execute(&mut *work.db)
        .await?;

        // The two databases share no way to bind a list. These are all integers or hexadecimal.
        if !accounts.is_empty() {
            let rows: Vec<_> =
                accounts.iter().map(|account| format!("({account}, {now})")).collect();
            let upsert = format!(
                "INSERT INTO presence (account, seen_at) VALUES {} ON CONFLICT (account) DO UPDATE SET seen_at = excluded.seen_at",
                rows.join(",")
            );
            sqlx::query(AssertSqlSafe(upsert)).persistent(false).execute(&mut *work.db).await?;
        }
        if !seats.is_empty() {
            let rows: Vec<_> =
                seats.iter().map(|(game, seat)| format!("('{game}', {seat}, {now}, $1)")).collect();
            let upsert = format!(
                "INSERT INTO attendance (game, seat, heard_at, process) VALUES {}
                 ON CONFLICT (game, seat) DO UPDATE SET heard_at = excluded.heard_at, process = excluded.process",
                rows.join(",")
            );
            let upsert = sqlx::query(AssertSqlSafe(upsert)).persistent(false);
            upsert.bind(process).execute(&mut *work.db).await?;
        }
        work.commit().await?;
        self.pulse.state().uptime = uptime;
        Ok(())
    }

    pub async fn activity(&self) -> Result<Activity> {
        let (players_online, tickets_waiting, games_in_progress) = sqlx::query_as(
            "SELECT (SELECT COUNT(*) FROM presence WHERE seen_at > $1),
                    (SELECT COUNT(*) FROM tickets WHERE state = 'waiting'),
                    (SELECT COUNT(*) FROM matches WHERE reason IS NULL AND dormant = 0)",
        )
        .bind(stamp(self.now().before(ONLINE_FOR)))
        .fetch_one(&self.pool)
        .await?;
        Ok(Activity { players_online, tickets_waiting, games_in_progress })
    }
}
