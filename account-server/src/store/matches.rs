//! Matches in progress: uploads go in, and the referee is consulted.

use wuzi_protocol::{
    GameId, Identity, Signed, Time,
    api::{Blob, MatchState},
    log::{Header, Log, Pairing, file},
};
use wuzi_rules::Seat;

use super::{AccountId, Store, Topic, Work, from_word, stamp, time};
use crate::{
    error::{Error, Result},
    now,
    referee::{ASK_AFTER, Attendance, Decision, FORFEIT_AFTER, Notes},
};

/// A match that is locked for this transaction.
pub(super) struct Open {
    pub(super) log: Log,
    pub(super) accounts: [AccountId; 2],
    notes: Notes,
    attendance: Attendance,
    /// Whether the players have anything to learn.
    is_news: bool,
}

impl Store {
    pub async fn seat_in(&self, game: GameId, account: AccountId) -> Result<Seat> {
        let query = sqlx::query_scalar("SELECT seat FROM seats WHERE game = $1 AND account = $2");
        let seat: Option<i64> =
            query.bind(game.to_string()).bind(account).fetch_optional(&self.pool).await?;
        seat.map(|seat| if seat == 0 { Seat::First } else { Seat::Second }).ok_or(Error::NotFound)
    }

    pub async fn match_state(&self, game: GameId, account: AccountId) -> Result<MatchState> {
        #[derive(sqlx::FromRow)]
        struct Row {
            revision: i64,
            log: Option<Vec<u8>>,
            supervised: i64,
            reason: Option<String>,
            ticket: i64,
            requeued: i64,
            relay: Option<String>,
        }
        let row: Option<Row> = sqlx::query_as(
            "SELECT revision, log, supervised, reason, own.ticket, own.requeued, relay
             FROM seats own JOIN matches ON matches.game = own.game
             JOIN seats other ON other.game = own.game AND other.seat <> own.seat
             LEFT JOIN sessions ON sessions.account = other.account AND relay_at IS NOT NULL
             WHERE own.game = $1 AND own.account = $2 ORDER BY relay_at DESC LIMIT 1",
        )
        .bind(game.to_string())
        .bind(account)
        .fetch_optional(&self.pool)
        .await?;
        let row = row.ok_or(Error::NotFound)?;
        Ok(MatchState {
            revision: row.revision as u64,
            log: row.log.map(Blob),
            wants_log: row.supervised != 0,
            opponent_relay: row.relay.and_then(|json| serde_json::from_str(&json).ok()),
            result: if row.reason.is_some() { self.record(account, game).await? } else { None },
            requeued: (row.requeued != 0).then_some(row.ticket as u64),
        })
    }

    /// Adds a player's verified log to the match's. After the ruling it changes nothing.
    pub async fn upload(
        &self,
        seat: Seat,
        mut upload: Log,
        wants_referee: bool,
        server: &Identity,
    ) -> Result<()> {
        let mut work = self.begin().await?;
        let Some(mut open) = work.open_match(upload.id()).await? else { return Ok(()) };
        let (held, known, seq) =
            (upload.items().len(), open.log.items().len(), open.log.position().seq);
        for item in open.log.items() {
            // Each is valid, so only a size limit can keep one out, and that is no fault of the uploader's.
            let _ = upload.insert(item);
        }
        open.log = upload;
        open.is_news = open.log.items().len() > known;
        open.attendance.seen_at[seat] = open.attendance.now;
        open.notes.uploaded(seat, held, &open.log, open.is_news, open.attendance);
        open.is_news |= wants_referee && !std::mem::replace(&mut open.notes.is_supervised, true);
        // A fresh move shows that its writer is playing, even one who cannot reach the server.
        if let Some((writer, _)) = open.log.line().last().filter(|(_, entry)| entry.seq == seq + 1)
        {
            self.hear(open.accounts[*writer]);
        }
        work.judge(open, server).await?;
        work.commit().await
    }

    /// Consults the referee on every match in which time has run out on something.
    pub async fn review_matches(&self, server: &Identity) -> Result<()> {
        let due: Vec<String> = sqlx::query_scalar(
            "SELECT game FROM matches WHERE review_at <= $1
             UNION SELECT matches.game FROM tickets JOIN matches ON matches.game = tickets.game
             LEFT JOIN presence ON presence.account = tickets.account
             WHERE state IN ('waiting', 'paired') AND COALESCE(seen_at, 0) < $2 AND paired_at < $2
             AND (SELECT up_since FROM uptime) < $2 AND (supervised = 0 OR COALESCE(seen_at, 0) < $3)",
        )
        .bind(stamp(now())).bind(stamp(now().before(ASK_AFTER))).bind(stamp(now().before(FORFEIT_AFTER)))
        .fetch_all(&self.pool)
        .await?;
        for game in due {
            let review = async {
                let mut work = self.begin().await?;
                if let Some(open) = work.open_match(from_word(game)?).await? {
                    work.judge(open, server).await?;
                }
                work.commit().await
            };
            // One damaged match must not hold up the others.
            review.await.unwrap_or_else(|error| error.log());
        }
        Ok(())
    }
}

impl Work<'_> {
    pub(super) async fn create_match(
        &mut self,
        pairing: Signed<Pairing>,
        accounts: [AccountId; 2],
    ) -> Result<GameId> {
        let (tickets, bytes) = (pairing.body.tickets, Blob::from(&pairing).0);
        let log = Log::new(Header::from(pairing)).map_err(Error::internal)?;
        let (game, mut notes) = (log.id(), Notes::default());
        let attendance = Attendance { now: now(), counted_from: now(), seen_at: [now(); 2] };
        let review_at =
            if let Decision::Wait(at) = notes.decide(&log, attendance) { at } else { None };
        sqlx::query("INSERT INTO matches (game, pairing, notes, revision, review_at, paired_at) VALUES ($1, $2, $3, 1, $4, $5)")
            .bind(game.to_string()).bind(bytes).bind(serde_json::json!(notes).to_string()).bind(review_at.map(stamp)).bind(stamp(now()))
            .execute(&mut *self.db)
            .await?;
        sqlx::query("INSERT INTO seats (game, seat, account, ticket) VALUES ($1, 0, $2, $3), ($1, 1, $4, $5)")
            .bind(game.to_string()).bind(accounts[0]).bind(tickets[0] as i64).bind(accounts[1]).bind(tickets[1] as i64)
            .execute(&mut *self.db)
            .await?;
        tracing::info!(%game, black = tickets[0], white = tickets[1], "paired");
        Ok(game)
    }

    /// Locks a match, unless it has been ruled on.
    async fn open_match(&mut self, game: GameId) -> Result<Option<Open>> {
        let row: Option<(_, Option<Vec<u8>>, String, i64)> = sqlx::query_as(
            "UPDATE matches SET revision = revision WHERE game = $1 AND reason IS NULL RETURNING pairing, log, notes, paired_at",
        )
        .bind(game.to_string())
        .fetch_optional(&mut *self.db)
        .await?;
        let Some((pairing, log, notes, paired_at)) = row else { return Ok(None) };
        let seats: Vec<(AccountId, Option<i64>, i64)> = sqlx::query_as(
            "SELECT seats.account, seen_at, (SELECT up_since FROM uptime) FROM seats
             LEFT JOIN presence ON presence.account = seats.account WHERE game = $1 ORDER BY seat",
        )
        .bind(game.to_string())
        .fetch_all(&mut *self.db)
        .await?;
        let damaged = || Error::internal(anyhow::anyhow!("match {game} is damaged"));
        let seats: [_; 2] = seats.try_into().map_err(|_| damaged())?;
        let log = match log {
            Some(bytes) => file::read(&bytes).ok(),
            None => Blob(pairing).pairing().and_then(|pairing| Log::new(pairing.into()).ok()),
        };
        let seen_at = seats.map(|(_, seen_at, _)| seen_at.map_or(Time::default(), time));
        Ok(Some(Open {
            log: log.ok_or_else(damaged)?,
            accounts: seats.map(|(account, ..)| account),
            notes: serde_json::from_str(&notes).map_err(Error::internal)?,
            attendance: Attendance {
                now: now(),
                counted_from: time(paired_at.max(seats[0].2)),
                seen_at,
            },
            is_news: false,
        }))
    }

    async fn judge(&mut self, mut open: Open, server: &Identity) -> Result<()> {
        let was_supervised = open.notes.is_supervised;
        let review_at = match open.notes.decide(&open.log, open.attendance) {
            Decision::Wait(until) => until,
            verdict => {
                self.rule(&mut open, verdict, server).await?;
                open.is_news = true;
                None
            }
        };
        let (game, is_news) =
            (open.log.id(), open.is_news || open.notes.is_supervised != was_supervised);
        sqlx::query("UPDATE matches SET log = $1, notes = $2, supervised = $3, review_at = $4, revision = revision + $5 WHERE game = $6")
            .bind(open.log.has_header().then(|| file::write(&open.log)))
            .bind(serde_json::json!(open.notes).to_string())
            .bind(i64::from(open.notes.is_supervised)).bind(review_at.map(stamp)).bind(i64::from(is_news)).bind(game.to_string())
            .execute(&mut *self.db)
            .await?;
        self.changed.extend(is_news.then_some(Topic::Match(game)));
        Ok(())
    }
}
