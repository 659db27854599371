//! Rulings, and the ratings and history that follow from them.

use skillratings::{
    Outcomes,
    glicko2::{Glicko2Config, Glicko2Rating, glicko2},
};
use wuzi_protocol::{
    GameId, Identity,
    api::{MatchRecord, Standing},
    log::{Item, Reason, Ruling},
};
use wuzi_rules::Seat;

use super::{AccountId, Store, Topic, Work, from_word, matches::Open, word};
use crate::{
    error::{Error, Result},
    referee::Decision,
};

const PROVISIONAL_DEVIATION: f64 = 110.0;
const PAGE: i64 = 50;

type StandingRow = (String, f64, f64, i64);

fn standing((username, rating, deviation, games): StandingRow) -> Standing {
    Standing {
        username,
        rating: rating.round() as i32,
        games: games as u32,
        provisional: deviation >= PROVISIONAL_DEVIATION,
    }
}

#[derive(sqlx::FromRow)]
struct RecordRow {
    game: String,
    ticket: i64,
    paired_at: i64,
    username: String,
    colour: String,
    winner: Option<String>,
    reason: String,
    rating_before: Option<i64>,
    rating_after: Option<i64>,
}

impl TryFrom<RecordRow> for MatchRecord {
    type Error = Error;

    fn try_from(row: RecordRow) -> Result<Self> {
        Ok(Self {
            game: from_word(row.game)?,
            ticket: row.ticket as u64,
            date: row.paired_at as u64 / 1000,
            opponent: row.username,
            colour: from_word(row.colour)?,
            winner: row.winner.map(from_word).transpose()?,
            reason: from_word(row.reason)?,
            rating: row
                .rating_before
                .zip(row.rating_after)
                .map(|(before, after)| [before as i32, after as i32]),
        })
    }
}

macro_rules! records_where {
    ($condition:literal) => {
        sqlx::query_as::<_, RecordRow>(concat!(
            "SELECT own.game, own.ticket, paired_at, username, own.colour, winner, reason, own.rating_before, own.rating_after
             FROM seats own JOIN matches ON matches.game = own.game
             JOIN seats other ON other.game = own.game AND other.seat <> own.seat JOIN accounts ON id = other.account
             WHERE own.account = $1 AND ",
            $condition
        ))
    };
}

impl Store {
    pub async fn standing(&self, account: AccountId) -> Result<Standing> {
        let query =
            sqlx::query_as("SELECT username, rating, deviation, games FROM accounts WHERE id = $1");
        Ok(standing(query.bind(account).fetch_one(&self.pool).await?))
    }

    pub async fn leaderboard(&self) -> Result<Vec<Standing>> {
        let query = sqlx::query_as(
            "SELECT username, rating, deviation, games FROM accounts
             WHERE games > 0 AND banned = 0 AND folded_name IS NOT NULL ORDER BY rating DESC LIMIT $1",
        );
        Ok(query.bind(PAGE).fetch_all(&self.pool).await?.into_iter().map(standing).collect())
    }

    /// Newest first. Matches that were aborted are left out.
    pub async fn history(&self, account: AccountId, before: i64) -> Result<Vec<MatchRecord>> {
        let query = records_where!(
            "own.ticket < $2 AND reason <> 'aborted' ORDER BY own.ticket DESC LIMIT $3"
        );
        query
            .bind(account)
            .bind(before)
            .bind(PAGE)
            .fetch_all(&self.pool)
            .await?
            .into_iter()
            .map(TryFrom::try_from)
            .collect()
    }

    pub(super) async fn record(
        &self,
        account: AccountId,
        game: GameId,
    ) -> Result<Option<MatchRecord>> {
        let query = records_where!("own.game = $2").bind(account).bind(game.to_string());
        query.fetch_optional(&self.pool).await?.map(TryFrom::try_from).transpose()
    }
}

impl Work<'_> {
    /// Runs once for a match: it sets the reason, after which the match cannot be opened again.
    pub(super) async fn rule(
        &mut self,
        open: &mut Open,
        verdict: Decision,
        server: &Identity,
    ) -> Result<()> {
        let (winner, reason, requeue) = match verdict {
            Decision::Rule { winner, reason } => (winner, reason, None),
            Decision::Abort { requeue } => (None, Reason::Aborted, requeue),
            Decision::Wait(_) => return Ok(()),
        };
        let game = open.log.id();
        let pairing = open.log.header().pairing().ok_or(Error::NotFound)?.clone();
        open.log
            .insert(&Item::Ruling(server.sign(game, Ruling { serial: 1, winner, reason })))
            .map_err(Error::internal)?;
        let colour = |seat| word(open.log.position().game.colour_of(seat));
        sqlx::query("UPDATE matches SET reason = $1, winner = $2 WHERE game = $3")
            .bind(word(reason))
            .bind(winner.and_then(colour))
            .bind(game.to_string())
            .execute(&mut *self.db)
            .await?;

        let tickets = pairing.tickets.map(|number| number as i64);
        if let Some(seat) = requeue {
            self.requeue(tickets[seat], server).await?;
        }
        sqlx::query("UPDATE tickets SET state = 'played' WHERE number IN ($1, $2) AND game = $3")
            .bind(tickets[0])
            .bind(tickets[1])
            .bind(game.to_string())
            .execute(&mut *self.db)
            .await?;
        self.changed.extend(tickets.map(Topic::Ticket));

        let is_rated = pairing.is_rated && reason.is_result();
        let ratings = if is_rated { Some(self.rate(open.accounts, winner).await?) } else { None };
        for seat in Seat::BOTH {
            let [before, after] =
                [0, 1].map(|when| ratings.map(|ratings| ratings[when][seat].rating.round() as i64));
            sqlx::query("UPDATE seats SET colour = $1, rating_before = $2, rating_after = $3, requeued = $4 WHERE game = $5 AND seat = $6")
                .bind(colour(seat)).bind(before).bind(after).bind(i64::from(requeue == Some(seat))).bind(game.to_string()).bind(seat as i64)
                .execute(&mut *self.db)
                .await?;
        }
        tracing::info!(%game, ?winner, ?reason, "ruled");
        Ok(())
    }

    /// Returns both ratings before, and both after.
    async fn rate(
        &mut self,
        accounts: [AccountId; 2],
        winner: Option<Seat>,
    ) -> Result<[[Glicko2Rating; 2]; 2]> {
        let mut seats = Seat::BOTH;
        seats.sort_by_key(|&seat| accounts[seat]);
        let mut before = [Glicko2Rating::new(); 2];
        for seat in seats {
            let count = sqlx::query_as(
                "UPDATE accounts SET games = games + 1 WHERE id = $1 RETURNING rating, deviation, volatility",
            );
            let (rating, deviation, volatility) =
                count.bind(accounts[seat]).fetch_one(&mut *self.db).await?;
            before[seat] = Glicko2Rating { rating, deviation, volatility };
        }
        let outcome = winner.map_or(Outcomes::DRAW, |seat| {
            if seat == Seat::First { Outcomes::WIN } else { Outcomes::LOSS }
        });
        let after: [_; 2] = glicko2(&before[0], &before[1], &outcome, &Glicko2Config::new()).into();
        for seat in seats {
            sqlx::query(
                "UPDATE accounts SET rating = $1, deviation = $2, volatility = $3 WHERE id = $4",
            )
            .bind(after[seat].rating)
            .bind(after[seat].deviation)
            .bind(after[seat].volatility)
            .bind(accounts[seat])
            .execute(&mut *self.db)
            .await?;
        }
        Ok([before, after])
    }
}
