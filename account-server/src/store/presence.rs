//! Who has been heard, and who is waiting. It is kept in memory and written with each heartbeat, so
//! that a poll makes no write of its own and an idle socket none at all.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use sqlx::AssertSqlSafe;
use wuzi_protocol::{GameId, Time};
use wuzi_rules::Seat;

use super::{AccountId, Store, Topic, Work, stamp};
use crate::error::Result;

/// What a connection waits on.
#[derive(Clone, Copy, PartialEq)]
pub enum Subject {
    /// Nothing in particular, which is being online.
    Socket,
    /// The same by long polls.
    Polling,
    Ticket,
    Seat(GameId, Seat),
}

impl Subject {
    fn is_being_online(self) -> bool {
        matches!(self, Self::Socket | Self::Polling)
    }
}

/// As the table `holds` spells it.
impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Socket | Self::Polling => Ok(()),
            Self::Ticket => f.write_str("ticket"),
            Self::Seat(game, _) => game.fmt(f),
        }
    }
}

/// When a connection last gave a sign of life.
#[derive(Clone, Default)]
pub struct LastSign(Arc<AtomicU64>);

impl LastSign {
    pub fn note(&self, now: Time) {
        self.0.store(now.0, Relaxed);
    }
}

/// While this lives, the account counts as asking after its subject all the time. After that, it
/// counts as having last asked at the connection's last sign.
pub struct Hold {
    presence: Presence,
    account: AccountId,
    subject: Subject,
    last_sign: LastSign,
}

#[derive(Clone, Default)]
pub(super) struct Presence(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    /// With a subject as often as it is held.
    holds: BTreeMap<AccountId, Vec<Subject>>,
    unwritten: Unwritten,
}

/// What the database has yet to be told.
#[derive(Default)]
struct Unwritten {
    accounts: BTreeMap<AccountId, Time>,
    seats: BTreeMap<(GameId, u8), Time>,
    /// Those whose holds have changed, and whether they may have come or gone with that.
    holders: BTreeMap<AccountId, bool>,
}

/// What one heartbeat writes. Unless that is stored, it is handed back for the next.
pub(super) struct Batch {
    presence: Presence,
    unwritten: Unwritten,
}

fn keep_later<K: Ord>(times: &mut BTreeMap<K, Time>, key: K, time: Time) {
    let kept = times.entry(key).or_insert(time);
    *kept = time.max(*kept);
}

impl Presence {
    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// With `is_whole`, every hold is written anew.
    pub(super) fn take_batch(&self, is_whole: bool) -> Batch {
        let State { holds, unwritten } = &mut *self.state();
        if is_whole {
            unwritten.holders.extend(holds.keys().map(|&account| (account, true)));
        }
        Batch { presence: self.clone(), unwritten: std::mem::take(unwritten) }
    }
}

impl Batch {
    pub(super) fn stored(mut self) {
        self.unwritten = Unwritten::default();
    }
}

impl Drop for Batch {
    fn drop(&mut self) {
        let Unwritten { accounts, seats, holders } = std::mem::take(&mut self.unwritten);
        let next = &mut self.presence.state().unwritten;
        accounts.into_iter().for_each(|(id, at)| keep_later(&mut next.accounts, id, at));
        seats.into_iter().for_each(|(seat, at)| keep_later(&mut next.seats, seat, at));
        holders.into_iter().for_each(|(id, came)| *next.holders.entry(id).or_default() |= came);
    }
}

impl Drop for Hold {
    fn drop(&mut self) {
        let State { holds, unwritten } = &mut *self.presence.state();
        let held = holds.entry(self.account).or_default();
        if let Some(place) = held.iter().position(|subject| *subject == self.subject) {
            held.swap_remove(place);
        }
        if !held.contains(&self.subject) {
            *unwritten.holders.entry(self.account).or_default() |= self.subject.is_being_online();
        }
        if held.is_empty() {
            holds.remove(&self.account);
        }
        let at = Time(self.last_sign.0.load(Relaxed));
        match self.subject {
            Subject::Socket | Subject::Polling => {}
            Subject::Ticket => keep_later(&mut unwritten.accounts, self.account, at),
            Subject::Seat(game, seat) => keep_later(&mut unwritten.seats, (game, seat as u8), at),
        }
    }
}

impl Store {
    pub fn hear(&self, account: AccountId) {
        let now = self.now();
        keep_later(&mut self.presence.state().unwritten.accounts, account, now);
    }

    pub(super) fn hear_seat(&self, game: GameId, seat: Seat) {
        let now = self.now();
        keep_later(&mut self.presence.state().unwritten.seats, (game, seat as u8), now);
    }

    pub fn holds_of(&self, account: AccountId, subject: Subject) -> usize {
        let holds = &self.presence.state().holds;
        holds.get(&account).into_iter().flatten().filter(|held| **held == subject).count()
    }

    pub fn hold(&self, account: AccountId, subject: Subject, last_sign: LastSign) -> Hold {
        let State { holds, unwritten } = &mut *self.presence.state();
        let held = holds.entry(account).or_default();
        if !held.contains(&subject) {
            *unwritten.holders.entry(account).or_default() |= subject.is_being_online();
        }
        held.push(subject);
        Hold { presence: self.presence.clone(), account, subject, last_sign }
    }
}

/// The two databases share no way to bind a list. These are all integers, hexadecimal or fixed words.
fn listed(items: impl Iterator<Item = String>) -> Option<String> {
    Some(items.collect::<Vec<_>>().join(",")).filter(|list| !list.is_empty())
}

impl Work<'_> {
    pub(super) async fn write_presence(&mut self, batch: &Batch, process: &str) -> Result<()> {
        let Unwritten { accounts, seats, holders } = &batch.unwritten;
        if let Some(rows) =
            listed(accounts.iter().map(|(id, at)| format!("({id}, {})", stamp(*at))))
        {
            let upsert = format!(
                "INSERT INTO presence (account, seen_at) VALUES {rows} ON CONFLICT (account)
                 DO UPDATE SET seen_at = excluded.seen_at WHERE presence.seen_at < excluded.seen_at"
            );
            sqlx::query(AssertSqlSafe(upsert)).persistent(false).execute(&mut *self.db).await?;
        }
        let seat_row = |((game, seat), at): (&(GameId, u8), &Time)| {
            format!("('{game}', {seat}, {}, $1)", stamp(*at))
        };
        let holds: BTreeSet<String> = {
            let holds = &batch.presence.state().holds;
            let of = |id| holds.get(id).into_iter().flatten().map(move |subject| (id, subject));
            holders
                .keys()
                .flat_map(of)
                .map(|(id, subject)| format!("({id}, '{subject}', $1)"))
                .collect()
        };
        let statements = [
            listed(seats.iter().map(seat_row)).map(|rows| format!(
                "INSERT INTO attendance (game, seat, heard_at, process) VALUES {rows} ON CONFLICT (game, seat)
                 DO UPDATE SET heard_at = excluded.heard_at, process = excluded.process
                 WHERE attendance.heard_at <= excluded.heard_at"
            )),
            listed(holders.keys().map(AccountId::to_string))
                .map(|ids| format!("DELETE FROM holds WHERE account IN ({ids}) AND process = $1")),
            listed(holds.into_iter()).map(|rows| {
                format!("INSERT INTO holds (account, subject, process) VALUES {rows}")
            }),
        ];
        for statement in statements.into_iter().flatten() {
            let statement = sqlx::query(AssertSqlSafe(statement)).persistent(false);
            statement.bind(process).execute(&mut *self.db).await?;
        }
        let come_or_gone =
            holders.iter().filter(|(_, has)| **has).map(|(id, _)| Topic::Player(*id));
        self.changed.extend(come_or_gone);
        self.changed.extend(holders.values().any(|has| *has).then_some(Topic::Lobby));
        Ok(())
    }

    /// Ends the holds of a process that stopped without doing so, as of its last heartbeat.
    pub(super) async fn release_holds(&mut self, process: &str) -> Result<()> {
        sqlx::query(
            "UPDATE attendance SET heard_at = beat_at FROM seats, holds, processes
             WHERE seats.game = attendance.game AND seats.seat = attendance.seat
             AND holds.account = seats.account AND subject = seats.game
             AND holds.process = $1 AND name = $1 AND heard_at < beat_at",
        )
        .bind(process)
        .execute(&mut *self.db)
        .await?;
        let delete = sqlx::query_scalar("DELETE FROM holds WHERE process = $1 RETURNING account");
        let gone: Vec<AccountId> = delete.bind(process).fetch_all(&mut *self.db).await?;
        self.changed.extend(BTreeSet::from_iter(gone).into_iter().map(Topic::Player));
        Ok(())
    }
}
