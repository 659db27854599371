//! Matches in progress: each is loaded, given to the referee for one step, and stored.

use wuzi_lobby::FollowedMatch;
use wuzi_protocol::{
    GameId, Identity, Signed, Time,
    api::{Blob, MatchState},
    log::{Header, Log, Pairing, file},
};
use wuzi_referee::{
    Appeal, Attendance, DORMANT_AFTER, Heard, MatchAnswer, Notes, Referee, Uptime, Verdict,
    is_worth_hearing,
};
use wuzi_rules::Seat;

use super::{AccountId, Store, Topic, Work, from_word, heartbeat::RETIRED_AFTER, stamp, time};
use crate::error::{Error, Result};

/// A match that is locked for this transaction.
pub(super) struct Open {
    pub(super) referee: Referee,
    pub(super) accounts: [AccountId; 2],
    attendance: Attendance,
    /// The revision, and whether the referee was listening.
    stored: (u64, bool),
}

/// A match as one of its players finds it.
pub struct Followed {
    pub told: FollowedMatch,
    pub seat: Seat,
    /// The referee needs to hear each request for itself.
    pub is_listening: bool,
    is_worth_hearing: bool,
}

/// Its account, its last request and the process that took that, and until when it was held.
type SeatRow = (AccountId, Option<i64>, Option<String>, Option<i64>);

fn seat_numbered(number: i64) -> Seat {
    if number == 0 { Seat::First } else { Seat::Second }
}

impl Store {
    pub async fn seat_in(&self, game: GameId, account: AccountId) -> Result<Option<Seat>> {
        let query = sqlx::query_scalar("SELECT seat FROM seats WHERE game = $1 AND account = $2");
        let seat = query.bind(game.to_string()).bind(account).fetch_optional(&self.pool).await?;
        Ok(seat.map(seat_numbered))
    }

    pub async fn followed(&self, game: GameId, account: AccountId) -> Result<Followed> {
        #[derive(sqlx::FromRow)]
        struct Row {
            revision: i64,
            log: Option<Vec<u8>>,
            notes: String,
            supervised: i64,
            listening: i64,
            reason: Option<String>,
            seat: i64,
            ticket: i64,
            requeued: i64,
            heard_at: Option<i64>,
            held_at: Option<i64>,
            relay: Option<String>,
        }
        let row: Option<Row> = sqlx::query_as(
            "SELECT revision, log, notes, supervised, listening, reason, own.seat, own.ticket, own.requeued, heard_at, relay,
             (SELECT MAX(beat_at) FROM held WHERE held.account = own.account AND subject = own.game) AS held_at
             FROM seats own JOIN matches ON matches.game = own.game
             JOIN seats other ON other.game = own.game AND other.seat <> own.seat
             LEFT JOIN attendance ON attendance.game = own.game AND attendance.seat = own.seat
             LEFT JOIN sessions ON sessions.account = other.account AND relay_at IS NOT NULL
             WHERE own.game = $1 AND own.account = $2 ORDER BY relay_at DESC LIMIT 1",
        )
        .bind(game.to_string())
        .bind(account)
        .fetch_optional(&self.pool)
        .await?;
        let row = row.ok_or(Error::NotFound)?;
        let (seat, is_open, now) = (seat_numbered(row.seat), row.reason.is_none(), self.now());
        let notes: Notes = serde_json::from_str(&row.notes).map_err(Error::internal)?;
        let played = if is_open { None } else { self.record(account, game).await? };
        let rule_rating = played.as_ref().and_then(|played| played.rule_rating);
        let state = MatchState {
            revision: row.revision as u64,
            log: row.log.map(Blob),
            wants_log: row.supervised != 0,
            opponent_relay: row.relay.and_then(|json| serde_json::from_str(&json).ok()),
            result: played.map(|played| played.record),
            requeued: (row.requeued != 0).then_some(row.ticket as u64),
        };
        let heard_at = row.heard_at.max(row.held_at).map_or(Time::default(), time);
        let witness = Some(notes.witness(seat, self.up_since(), now));
        Ok(Followed {
            told: FollowedMatch { answer: MatchAnswer { state, witness }, rule_rating },
            seat,
            is_listening: row.listening != 0,
            is_worth_hearing: is_open && is_worth_hearing(row.listening != 0, heard_at, now),
        })
    }

    /// Notes a poll. If the referee heard it, `followed` is out of date, and this says when the
    /// player should be heard again, if that matters.
    pub async fn poll(
        &self,
        game: GameId,
        followed: &Followed,
        known_revision: Option<u64>,
        server: &Identity,
    ) -> Option<Option<Time>> {
        let hear = async {
            let mut work = self.begin().await?;
            let mut open = work.open_match(game).await?;
            let verdict = open.referee.poll(followed.seat, known_revision, open.attendance);
            let next = open.referee.next_hearing(followed.seat, open.attendance);
            work.store_match(open, verdict, server).await?;
            work.commit().await.map(|()| next)
        };
        // A database that takes no writes can still answer, and then nobody's time is counted.
        let heard =
            if followed.is_worth_hearing { hear.await.inspect_err(Error::log).ok() } else { None };
        if followed.told.answer.state.result.is_none() {
            self.hear_seat(game, followed.seat);
        }
        heard
    }

    /// Adds a player's verified log to the match's.
    pub async fn upload(
        &self,
        seat: Seat,
        log: &Log,
        appeal: Appeal,
        server: &Identity,
    ) -> Result<()> {
        let mut work = self.begin().await?;
        let mut open = work.open_match(log.id()).await?;
        let verdict = open.referee.upload(seat, log, appeal, open.attendance);
        work.store_match(open, verdict, server).await?;
        work.note_opponents(log).await?;
        work.commit().await?;
        self.hear_seat(log.id(), seat);
        Ok(())
    }

    /// Consults the referee on every match in which time has run out on something.
    pub async fn review_due_matches(&self, server: &Identity) -> Result<()> {
        let due = sqlx::query_scalar("SELECT game FROM matches WHERE review_at <= $1");
        self.review(due.bind(stamp(self.now())).fetch_all(&self.pool).await?, server).await
    }

    /// The same for those of which nothing has been heard. This looks at every open match.
    pub async fn review_silent_matches(&self, server: &Identity) -> Result<()> {
        let since = self.now().before(DORMANT_AFTER);
        // After an outage, everyone has yet to come back.
        if since <= self.up_since() {
            return Ok(());
        }
        let silent = sqlx::query_scalar(
            "SELECT game FROM matches WHERE reason IS NULL AND dormant = 0 AND review_at IS NULL
             AND NOT EXISTS (SELECT 1 FROM seats JOIN held ON held.account = seats.account AND subject = seats.game
                 WHERE seats.game = matches.game AND beat_at > $1)
             AND NOT EXISTS (SELECT 1 FROM attendance WHERE attendance.game = matches.game AND heard_at > $1)",
        );
        self.review(silent.bind(stamp(since)).fetch_all(&self.scanner).await?, server).await
    }

    async fn review(&self, due: Vec<String>, server: &Identity) -> Result<()> {
        for game in due {
            let review = async {
                let mut work = self.begin().await?;
                let mut open = work.open_match(from_word(game)?).await?;
                let verdict = open.referee.review(open.attendance);
                work.store_match(open, verdict, server).await?;
                work.commit().await
            };
            // One damaged match must not hold up the others.
            review.await.unwrap_or_else(|error| error.log());
        }
        Ok(())
    }
}

impl Work<'_> {
    /// A match that is there already stays as it is. `begin` makes its referee from its empty log.
    pub(super) async fn create_match(
        &mut self,
        pairing: &Signed<Pairing>,
        accounts: [AccountId; 2],
        paired_at: Time,
        is_private: bool,
        begin: fn(Log, Time) -> Referee,
    ) -> Result<GameId> {
        let log = Log::new(Header::from(pairing.clone())).map_err(Error::internal)?;
        let (game, now, tickets) = (log.id(), self.store.now(), pairing.body.tickets);
        let referee = begin(log, now);
        sqlx::query(
            "INSERT INTO matches (game, pairing, notes, revision, listening, review_at, paired_at, rule, private)
             VALUES ($1, $2, $3, $4, 1, $5, $6, $7, $8) ON CONFLICT (game) DO NOTHING",
        )
        .bind(game.to_string())
        .bind(Blob::from(pairing).0)
        .bind(serde_json::json!(referee.notes).to_string())
        .bind(referee.revision as i64)
        .bind(referee.review_at(now).map(stamp))
        .bind(stamp(paired_at))
        .bind(pairing.body.terms.setup.rule.to_string())
        .bind(i64::from(is_private))
        .execute(&mut *self.db)
        .await?;
        sqlx::query(
            "INSERT INTO seats (game, seat, account, ticket) VALUES ($1, 0, $2, $3), ($1, 1, $4, $5)
             ON CONFLICT (game, seat) DO NOTHING",
        )
        .bind(game.to_string()).bind(accounts[0]).bind(tickets[0] as i64).bind(accounts[1]).bind(tickets[1] as i64)
        .execute(&mut *self.db)
        .await?;
        Ok(game)
    }

    pub(super) async fn open_match(&mut self, game: GameId) -> Result<Open> {
        let row: Option<(_, Option<Vec<u8>>, String, i64)> = sqlx::query_as(
            "UPDATE matches SET revision = revision WHERE game = $1 RETURNING pairing, log, notes, revision",
        )
        .bind(game.to_string())
        .fetch_optional(&mut *self.db)
        .await?;
        let (pairing, log, notes, revision) = row.ok_or(Error::NotFound)?;
        let seats: Vec<SeatRow> = sqlx::query_as(
            "SELECT account, heard_at, process,
             (SELECT MAX(beat_at) FROM held WHERE held.account = seats.account AND subject = seats.game) FROM seats
             LEFT JOIN attendance ON attendance.game = seats.game AND attendance.seat = seats.seat
             WHERE seats.game = $1 ORDER BY seats.seat",
        )
        .bind(game.to_string())
        .fetch_all(&mut *self.db)
        .await?;
        let processes: Vec<(String, i64, i64)> =
            sqlx::query_as("SELECT name, beat_at, up_since FROM processes")
                .fetch_all(&mut *self.db)
                .await?;
        let damaged = || Error::internal(anyhow::anyhow!("match {game} is damaged"));
        let seats: [_; 2] = seats.try_into().map_err(|_| damaged())?;
        let log = match log {
            Some(bytes) => file::read(&bytes).ok(),
            None => Blob(pairing).pairing().and_then(|pairing| Log::new(pairing.into()).ok()),
        };
        let (now, up_since) = (self.store.now(), self.store.up_since());
        let heard = |(_, heard_at, process, held_at): &SeatRow| {
            let used = processes.iter().filter(|(name, beat_at, _)| match process {
                Some(process) => name == process,
                None => now.since(time(*beat_at)) < RETIRED_AFTER,
            });
            let used = used.map(|&(_, beat_at, up_since)| (time(beat_at), time(up_since)));
            let at = heard_at.max(held_at).map_or(Time::default(), time);
            Heard { at, process_up_since: Uptime::all_up_since(used, now) }
        };
        let (notes, revision) =
            (serde_json::from_str(&notes).map_err(Error::internal)?, revision as u64);
        let referee = Referee { log: log.ok_or_else(damaged)?, notes, revision };
        Ok(Open {
            stored: (revision, referee.is_listening()),
            referee,
            accounts: seats.each_ref().map(|(account, ..)| *account),
            attendance: Attendance { now, up_since, seats: seats.each_ref().map(heard) },
        })
    }

    pub(super) async fn store_match(
        &mut self,
        mut open: Open,
        verdict: Option<Verdict>,
        server: &Identity,
    ) -> Result<()> {
        if let Some(verdict) = verdict {
            self.rule(&mut open, verdict, server).await?;
        }
        let (referee, game) = (&open.referee, open.referee.log.id());
        if referee.is_dormant() {
            self.release_tickets(&referee.log).await?;
        }
        sqlx::query(
            "UPDATE matches SET log = $1, notes = $2, revision = $3, supervised = $4, listening = $5, dormant = $6, review_at = $7
             WHERE game = $8",
        )
        .bind(referee.log.has_header().then(|| file::write(&referee.log)))
        .bind(serde_json::json!(referee.notes).to_string()).bind(referee.revision as i64)
        .bind(i64::from(referee.wants_log())).bind(i64::from(referee.is_listening())).bind(i64::from(referee.is_dormant()))
        .bind(referee.review_at(open.attendance.now).map(stamp)).bind(game.to_string())
        .execute(&mut *self.db)
        .await?;
        let has_changed = (referee.revision, referee.is_listening()) != open.stored;
        self.changed.extend(has_changed.then_some(Topic::Match(game)));
        Ok(())
    }
}
