//! Rulings, and the history that follows from them.

use wuzi_lobby::PlayedMatch;
use wuzi_protocol::{GameId, Identity, api::MatchRecord, log::Item};
use wuzi_referee::Verdict;
use wuzi_rules::Seat;

use super::{AccountId, Store, Topic, Work, from_word, matches::Open, word};
use crate::error::{Error, Result};

const PAGE: i64 = 50;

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
    rule: Option<String>,
    rule_before: Option<i64>,
    rule_after: Option<i64>,
}

impl TryFrom<RecordRow> for PlayedMatch {
    type Error = Error;

    fn try_from(row: RecordRow) -> Result<Self> {
        let change =
            |before: Option<i64>, after: Option<i64>| Some([before? as i32, after? as i32]);
        let record = MatchRecord {
            game: from_word(row.game)?,
            ticket: row.ticket as u64,
            date: row.paired_at as u64 / 1000,
            opponent: row.username,
            colour: from_word(row.colour)?,
            winner: row.winner.map(from_word).transpose()?,
            reason: from_word(row.reason)?,
            rating: change(row.rating_before, row.rating_after),
        };
        let rule = row.rule.and_then(|rule| rule.parse().ok());
        Ok(Self { record, rule, rule_rating: change(row.rule_before, row.rule_after) })
    }
}

macro_rules! records_where {
    ($condition:literal) => {
        sqlx::query_as::<_, RecordRow>(concat!(
            "SELECT own.game, own.ticket, paired_at, username, own.colour, winner, reason, own.rating_before, own.rating_after,
             rule, own.rule_before, own.rule_after
             FROM seats own JOIN matches ON matches.game = own.game
             JOIN seats other ON other.game = own.game AND other.seat <> own.seat JOIN accounts ON id = other.account
             WHERE own.account = $1 AND ",
            $condition
        ))
    };
}

impl Store {
    /// Newest first. Matches that were aborted are left out.
    pub async fn history(&self, account: AccountId, before: i64) -> Result<Vec<PlayedMatch>> {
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
    ) -> Result<Option<PlayedMatch>> {
        let query = records_where!("own.game = $2").bind(account).bind(game.to_string());
        query.fetch_optional(&self.pool).await?.map(TryFrom::try_from).transpose()
    }
}

impl Work<'_> {
    pub(super) async fn rule(
        &mut self,
        open: &mut Open,
        Verdict { ruling, requeue, overrules }: Verdict,
        server: &Identity,
    ) -> Result<()> {
        let (id, winner, reason) = (open.referee.log.id(), ruling.winner, ruling.reason);
        open.referee.record(&Item::Ruling(server.sign(id, ruling)));
        let (log, game) = (&open.referee.log, id.to_string());
        let pairing = log.header().pairing().ok_or(Error::NotFound)?;
        let colour = |seat| word(log.position().game.colour_of(seat));
        sqlx::query("UPDATE matches SET reason = $1, winner = $2 WHERE game = $3")
            .bind(word(reason))
            .bind(winner.and_then(colour))
            .bind(&game)
            .execute(&mut *self.db)
            .await?;

        let mut requeued = None;
        if let Some(seat) = requeue
            && self.requeue(pairing.tickets[seat] as i64, id, server).await?
        {
            requeued = Some(seat);
        }
        self.release_tickets(log).await?;

        if overrules {
            self.unrate(&game, open.accounts).await?;
        }
        let is_rated = pairing.is_rated && reason.is_result();
        let ratings = if is_rated { Some(self.rate(open.accounts, winner).await?) } else { None };
        for seat in Seat::BOTH {
            let [before, after] = [0, 1].map(|when| ratings.map(|ratings| ratings[seat][when]));
            sqlx::query("UPDATE seats SET colour = $1, rating_before = $2, rating_after = $3, requeued = $4, rule_before = NULL, rule_after = NULL
                 WHERE game = $5 AND seat = $6")
                .bind(colour(seat)).bind(before).bind(after).bind(i64::from(requeued == Some(seat))).bind(&game).bind(seat as i64)
                .execute(&mut *self.db)
                .await?;
        }
        if is_rated {
            let (rule, now) = (pairing.terms.setup.rule, self.store.now());
            self.rate_by_rule(&game, rule, open.accounts, winner, now).await?;
        }
        self.changed.extend(open.accounts.map(Topic::Player));
        tracing::info!(%game, ?winner, ?reason, overrules, "ruled");
        Ok(())
    }
}
