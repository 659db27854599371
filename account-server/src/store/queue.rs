//! Tickets. Every change to the queue holds the ticket counter's lock, so tickets are numbered and
//! paired in one order however many processes there are.

use std::time::Duration;

use wuzi_protocol::{
    GameId, Identity, Name, Nonce, PlayerKey, Terms,
    api::{Blob, Ticket, TicketState},
    log::{Log, Pairing, Player},
};
use wuzi_referee::Referee;

use super::{AccountId, Store, Topic, Work, from_word, stamp};
use crate::{
    error::{Error, Result},
    wall_clock,
};

/// With a heartbeat and a sweep each up to a second late, that is within 20 s.
const TICKET_SILENCE: Duration = Duration::from_secs(17);

/// What a ticket asks for.
pub struct NewTicket {
    pub key: PlayerKey,
    pub terms: Terms,
    pub is_rated: bool,
    pub is_bot: bool,
    pub friend: Option<AccountId>,
}

#[derive(sqlx::FromRow)]
struct Waiting {
    number: i64,
    account: AccountId,
    username: String,
    player_key: String,
    terms: String,
    rated: i64,
    bot: i64,
}

impl Store {
    /// Returns the ticket's number, and whether it is new. Asking again for the same changes nothing.
    pub async fn take_ticket(
        &self,
        account: AccountId,
        wanted: &NewTicket,
        server: &Identity,
    ) -> Result<(i64, bool)> {
        let (key, terms) = (wanted.key.to_string(), serde_json::json!(wanted.terms).to_string());
        let friends = wanted.friend.map(|friend| [account.min(friend), account.max(friend)]);
        let pool = serde_json::json!([wanted.terms, wanted.is_rated, friends]).to_string();
        let mut work = self.begin().await?;
        let number = work.count("ticket", 1).await?;
        let live: Option<(i64, String, String, String)> = sqlx::query_as(
            "SELECT number, state, player_key, pool FROM tickets WHERE account = $1 AND state IN ('waiting', 'paired')",
        )
        .bind(account)
        .fetch_optional(&mut *work.db)
        .await?;
        match live {
            Some((held, state, held_key, held_pool))
                if held_key == key && (held_pool == pool || state == "paired") =>
            {
                return Ok((held, false));
            }
            Some((_, state, ..)) if state == "paired" => return Err(Error::InMatch),
            Some(_) => work.withdraw(account).await?,
            None => {}
        }
        sqlx::query(
            "INSERT INTO tickets (number, account, player_key, pool, terms, rated, bot, state, queued_at)
             VALUES ($1, $2, $3, $4, $5, $6, $7, 'waiting', $8)",
        )
        .bind(number).bind(account).bind(key).bind(&pool).bind(terms).bind(i64::from(wanted.is_rated)).bind(i64::from(wanted.is_bot)).bind(stamp(self.now()))
        .execute(&mut *work.db)
        .await?;
        work.pair_oldest(&pool, server).await?;
        work.commit().await.map(|()| (number, true))
    }

    pub async fn ticket(&self, account: AccountId, number: i64) -> Result<Ticket> {
        let row: Option<(String, Option<String>, Option<Vec<u8>>)> = sqlx::query_as(
            "SELECT state, tickets.game, pairing FROM tickets LEFT JOIN matches ON matches.game = tickets.game
             WHERE number = $1 AND account = $2",
        )
        .bind(number).bind(account)
        .fetch_optional(&self.pool)
        .await?;
        let (state, game, pairing) = row.ok_or(Error::NotFound)?;
        let game = game.map(from_word).transpose()?;
        Ok(Ticket {
            number: number as u64,
            state: from_word(state)?,
            game,
            pairing: pairing.map(Blob),
        })
    }

    pub async fn cancel_ticket(&self, account: AccountId, number: i64) -> Result<()> {
        let mut work = self.begin().await?;
        work.count("ticket", 0).await?;
        sqlx::query("UPDATE tickets SET state = 'cancelled' WHERE number = $1 AND account = $2 AND state = 'waiting'")
            .bind(number).bind(account)
            .execute(&mut *work.db)
            .await?;
        work.changed.push(Topic::Ticket(number));
        work.commit().await?;
        let is_paired = self.ticket(account, number).await?.state == TicketState::Paired;
        if is_paired { Err(Error::InMatch) } else { Ok(()) }
    }

    pub async fn expire_tickets(&self) -> Result<()> {
        const SILENT: &str = "SELECT number FROM tickets WHERE state = 'waiting' AND queued_at < $1
            AND NOT EXISTS (SELECT 1 FROM presence WHERE presence.account = tickets.account AND seen_at >= $1)";
        let since = stamp(self.now().before(TICKET_SILENCE));
        if since <= stamp(self.up_since()) {
            return Ok(());
        }
        // Looked for without the lock, which is then held only for the few that are found.
        let silent: Vec<i64> = sqlx::query_scalar(SILENT).bind(since).fetch_all(&self.pool).await?;
        for numbers in silent.chunks(50) {
            let mut work = self.begin().await?;
            work.count("ticket", 0).await?;
            for &number in numbers {
                let expire = sqlx::query(
                    "UPDATE tickets SET state = 'expired' WHERE number = $1 AND state = 'waiting' AND queued_at < $2",
                );
                expire.bind(number).bind(since).execute(&mut *work.db).await?;
                work.changed.push(Topic::Ticket(number));
            }
            work.commit().await?;
        }
        Ok(())
    }
}

impl Work<'_> {
    /// Cancels an account's waiting ticket, if it has one.
    pub(super) async fn withdraw(&mut self, account: AccountId) -> Result<()> {
        self.count("ticket", 0).await?;
        let cancel = sqlx::query_scalar(
            "UPDATE tickets SET state = 'cancelled'
             WHERE account = $1 AND state IN ('waiting', 'paired') AND state = 'waiting' RETURNING number",
        );
        let cancelled: Vec<i64> = cancel.bind(account).fetch_all(&mut *self.db).await?;
        self.changed.extend(cancelled.into_iter().map(Topic::Ticket));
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
        let pool: Option<String> = sqlx::query_scalar(
            "UPDATE tickets SET state = 'waiting', game = NULL, queued_at = $1
             WHERE number = $2 AND game = $3 AND state = 'paired' RETURNING pool",
        )
        .bind(stamp(self.store.now()))
        .bind(number)
        .bind(game.to_string())
        .fetch_optional(&mut *self.db)
        .await?;
        let Some(pool) = pool else { return Ok(false) };
        self.pair_oldest(&pool, server).await.map(|()| true)
    }

    /// Lets a match's players queue again.
    pub(super) async fn release_tickets(&mut self, log: &Log) -> Result<()> {
        let tickets =
            log.header().pairing().ok_or(Error::NotFound)?.tickets.map(|number| number as i64);
        sqlx::query("UPDATE tickets SET state = 'played' WHERE number IN ($1, $2) AND game = $3")
            .bind(tickets[0])
            .bind(tickets[1])
            .bind(log.id().to_string())
            .execute(&mut *self.db)
            .await?;
        self.changed.extend(tickets.map(Topic::Ticket));
        Ok(())
    }

    /// One new ticket allows one new pair at most.
    async fn pair_oldest(&mut self, pool: &str, server: &Identity) -> Result<()> {
        let waiting: Vec<Waiting> = sqlx::query_as(
            "SELECT number, account, username, player_key, terms, rated, bot FROM tickets JOIN accounts ON id = account
             WHERE pool = $1 AND state = 'waiting' ORDER BY number",
        )
        .bind(pool)
        .fetch_all(&mut *self.db)
        .await?;
        // Two accounts on one profile share a key, and a key cannot play itself.
        let Some((first, rest)) = waiting.split_first() else { return Ok(()) };
        let Some(second) = rest.iter().find(|other| other.player_key != first.player_key) else {
            return Ok(());
        };

        let player = |ticket: &Waiting| -> Result<Player> {
            let key = from_word(ticket.player_key.clone())?;
            Ok(Player {
                key,
                name: Name::fitted(&ticket.username),
                is_bot: ticket.bot != 0,
                nonce: Nonce(rand::random()),
            })
        };
        let paired_at = wall_clock();
        let pairing = Pairing {
            server: server.key(),
            tickets: [first.number as u64, second.number as u64],
            is_rated: first.rated != 0,
            terms: serde_json::from_str(&first.terms).map_err(Error::internal)?,
            players: [player(first)?, player(second)?],
            date: paired_at.0 / 1000,
        };
        let (pairing, accounts) = (server.sign((), pairing), [first.account, second.account]);
        let game = self.create_match(&pairing, accounts, paired_at, Referee::new).await?;
        tracing::info!(%game, black = first.number, white = second.number, "paired");
        sqlx::query("UPDATE tickets SET state = 'paired', game = $1 WHERE number IN ($2, $3)")
            .bind(game.to_string())
            .bind(first.number)
            .bind(second.number)
            .execute(&mut *self.db)
            .await?;
        self.changed.extend([Topic::Ticket(first.number), Topic::Ticket(second.number)]);
        Ok(())
    }
}
