//! Tickets. Every change to the queue holds the ticket counter's lock, so tickets are numbered and
//! paired in one order however many processes there are.

use std::time::Duration;

use wuzi_lobby::TicketAnswer;
use wuzi_protocol::{
    GameId, Identity, PlayerKey, Terms,
    api::{Blob, Ticket, TicketState},
    log::Log,
};

use super::{AccountId, Store, Topic, Work, from_word, pairing::Waiting, stamp};
use crate::error::{Error, Result};

/// With a heartbeat and a sweep each up to a second late, that is within 20 s.
const TICKET_SILENCE: Duration = Duration::from_secs(17);

/// What a ticket asks for.
pub struct NewTicket {
    pub key: PlayerKey,
    pub terms: Terms,
    pub is_rated: bool,
    pub is_bot: bool,
    pub is_private: bool,
    pub opponent: Opponent,
}

#[derive(Clone, Copy)]
pub enum Opponent {
    Anyone,
    Friend {
        account: AccountId,
        /// If they asked first, their terms will do.
        on_any_terms: bool,
    },
    /// Whoever holds this ticket, on their terms.
    Seeker(i64),
}

/// A ticket's number, its account, and the friend whom it names.
type Changed = (i64, AccountId, Option<AccountId>);

impl Store {
    /// Returns the ticket's number, and whether it is new. Asking again for the same changes nothing.
    pub async fn take_ticket(
        &self,
        account: AccountId,
        wanted: &NewTicket,
        server: &Identity,
    ) -> Result<(i64, bool)> {
        let mut work = self.begin().await?;
        let number = work.count("ticket", 1).await?;
        let live: Option<(i64, String, String, String, i64)> = sqlx::query_as(
            "SELECT number, state, player_key, pool, private FROM tickets
             WHERE account = $1 AND state IN ('waiting', 'paired')",
        )
        .bind(account)
        .fetch_optional(&mut *work.db)
        .await?;
        if let Some((held, state, key, ..)) = &live
            && state == "paired"
        {
            return if *key == wanted.key.to_string() {
                Ok((*held, false))
            } else {
                Err(Error::InMatch)
            };
        }
        let mut own = Waiting::new(number, account, wanted);
        let partner = work.partner_named(&own, wanted.opponent).await?;
        match (&partner, live) {
            (None, Some((held, _, key, pool, private)))
                if (&key, &pool, private) == (&own.player_key, &own.pool, own.private) =>
            {
                return Ok((held, false));
            }
            (_, Some(_)) => work.withdraw(account).await?,
            (_, None) => {}
        }
        partner.iter().for_each(|partner| own.take_terms_of(partner));
        sqlx::query(
            "INSERT INTO tickets (number, account, player_key, pool, terms, rated, bot, private, friend, state, queued_at)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, 'waiting', $10)",
        )
        .bind(number).bind(account).bind(&own.player_key).bind(&own.pool).bind(&own.terms)
        .bind(own.rated).bind(own.bot).bind(own.private).bind(own.friend).bind(stamp(self.now()))
        .execute(&mut *work.db)
        .await?;
        work.note_tickets([(number, account, own.friend)]);
        work.pair(own, partner, server).await?;
        work.commit().await.map(|()| (number, true))
    }

    pub async fn ticket(&self, account: AccountId, number: i64) -> Result<TicketAnswer> {
        let row: Option<(_, Option<_>, Option<_>, i64)> = sqlx::query_as(
            "SELECT state, tickets.game, pairing, declined FROM tickets LEFT JOIN matches ON matches.game = tickets.game
             WHERE number = $1 AND account = $2",
        )
        .bind(number).bind(account)
        .fetch_optional(&self.pool)
        .await?;
        let (state, game, pairing, declined) = row.ok_or(Error::NotFound)?;
        let (state, game) = (from_word(state)?, game.map(from_word).transpose()?);
        let ticket = Ticket { number: number as u64, state, game, pairing: pairing.map(Blob) };
        Ok(TicketAnswer { ticket, declined: declined != 0 })
    }

    pub async fn cancel_ticket(&self, account: AccountId, number: i64) -> Result<()> {
        const CANCEL: &str = "UPDATE tickets SET state = 'cancelled'
            WHERE number = $1 AND account = $2 AND state = 'waiting' RETURNING number, account, friend";
        self.end_ticket(CANCEL, number, account).await?;
        let is_paired = self.ticket(account, number).await?.ticket.state == TicketState::Paired;
        if is_paired { Err(Error::InMatch) } else { Ok(()) }
    }

    pub async fn decline_challenge(&self, account: AccountId, number: i64) -> Result<()> {
        const DECLINE: &str = "UPDATE tickets SET state = 'cancelled', declined = 1
            WHERE number = $1 AND friend = $2 AND state = 'waiting' RETURNING number, account, friend";
        self.end_ticket(DECLINE, number, account).await?.then_some(()).ok_or(Error::NotFound)
    }

    /// Says whether there was such a ticket.
    async fn end_ticket(&self, update: &'static str, number: i64, by: AccountId) -> Result<bool> {
        let mut work = self.begin().await?;
        work.count("ticket", 0).await?;
        let ended = sqlx::query_as(update).bind(number).bind(by).fetch_all(&mut *work.db).await?;
        let was_there = !ended.is_empty();
        work.note_tickets(ended);
        work.commit().await.map(|()| was_there)
    }

    pub async fn expire_tickets(&self) -> Result<()> {
        const SILENT: &str = "SELECT number FROM tickets WHERE state = 'waiting' AND queued_at < $1
            AND NOT EXISTS (SELECT 1 FROM held WHERE held.account = tickets.account AND subject = 'ticket' AND beat_at >= $1)
            AND NOT EXISTS (SELECT 1 FROM presence WHERE presence.account = tickets.account AND seen_at >= $1)";
        let since = stamp(self.now().before(TICKET_SILENCE));
        if since <= stamp(self.up_since()) {
            return Ok(());
        }
        // Looked for without the lock, which is then held only for the few that are found.
        let silent: Vec<i64> =
            sqlx::query_scalar(SILENT).bind(since).fetch_all(&self.scanner).await?;
        for numbers in silent.chunks(50) {
            let mut work = self.begin().await?;
            work.count("ticket", 0).await?;
            for &number in numbers {
                let expire = sqlx::query_as(
                    "UPDATE tickets SET state = 'expired' WHERE number = $1 AND state = 'waiting' AND queued_at < $2
                     RETURNING number, account, friend",
                );
                let expired = expire.bind(number).bind(since).fetch_all(&mut *work.db).await?;
                work.note_tickets(expired);
            }
            work.commit().await?;
        }
        Ok(())
    }
}

impl Work<'_> {
    pub(super) fn note_tickets(&mut self, tickets: impl IntoIterator<Item = Changed>) {
        for (number, account, friend) in tickets {
            let topics = [Topic::Ticket(number), Topic::Player(account), Topic::Lobby];
            self.changed.extend(topics.into_iter().chain(friend.map(Topic::Friends)));
        }
    }

    /// Cancels an account's waiting ticket, if it has one.
    pub(super) async fn withdraw(&mut self, account: AccountId) -> Result<()> {
        self.count("ticket", 0).await?;
        let cancel = sqlx::query_as(
            "UPDATE tickets SET state = 'cancelled'
             WHERE account = $1 AND state IN ('waiting', 'paired') AND state = 'waiting'
             RETURNING number, account, friend",
        );
        let cancelled = cancel.bind(account).fetch_all(&mut *self.db).await?;
        self.note_tickets(cancelled);
        Ok(())
    }

    /// Puts a ticket back in its old place, if it is still this match's, and says whether it was.
    pub(super) async fn requeue(
        &mut self,
        number: i64,
        game: GameId,
        server: &Identity,
    ) -> Result<bool> {
        self.count("ticket", 0).await?;
        let back: Option<Waiting> = sqlx::query_as(
            "UPDATE tickets SET state = 'waiting', game = NULL, queued_at = $1
             WHERE number = $2 AND game = $3 AND state = 'paired' RETURNING *",
        )
        .bind(stamp(self.store.now()))
        .bind(number)
        .bind(game.to_string())
        .fetch_optional(&mut *self.db)
        .await?;
        let Some(back) = back else { return Ok(false) };
        self.note_tickets([(back.number, back.account, back.friend)]);
        self.pair(back, None, server).await.map(|()| true)
    }

    /// Lets a match's players queue again.
    pub(super) async fn release_tickets(&mut self, log: &Log) -> Result<()> {
        let [first, second] =
            log.header().pairing().ok_or(Error::NotFound)?.tickets.map(|number| number as i64);
        let release = sqlx::query_as(
            "UPDATE tickets SET state = 'played' WHERE number IN ($1, $2) AND game = $3
             RETURNING number, account, friend",
        );
        let release = release.bind(first).bind(second).bind(log.id().to_string());
        let released = release.fetch_all(&mut *self.db).await?;
        self.note_tickets(released);
        Ok(())
    }
}
