//! A rating for each rule, beside the one over all rules. Its rows are locked by their account's.

use std::collections::BTreeMap;

use skillratings::glicko2::Glicko2Rating;
use sqlx::AssertSqlSafe;
use wuzi_lobby::RuleRating;
use wuzi_protocol::{Time, api::Blob};
use wuzi_rules::{Rule, Seat};

use super::{
    AccountId, Store, Work,
    ratings::{Strength, after_game},
    stamp, time,
};
use crate::error::Result;

/// How many older matches one transaction files.
const FILED_AT_ONCE: i64 = 500;

#[derive(sqlx::FromRow)]
struct Row {
    account: AccountId,
    rule: String,
    #[sqlx(flatten)]
    strength: Strength,
}

impl Store {
    /// By account and the rule's name.
    pub(super) async fn rule_ratings(
        &self,
        accounts: &[AccountId],
    ) -> Result<BTreeMap<(AccountId, String), RuleRating>> {
        if accounts.is_empty() {
            return Ok(BTreeMap::new());
        }
        let ids: Vec<String> = accounts.iter().map(AccountId::to_string).collect();
        let query =
            format!("SELECT * FROM ratings WHERE account IN ({}) AND games > 0", ids.join(","));
        let rows: Vec<Row> =
            sqlx::query_as(AssertSqlSafe(query)).persistent(false).fetch_all(&self.pool).await?;
        let now = stamp(self.now());
        Ok(rows.into_iter().map(|row| ((row.account, row.rule), row.strength.shown(now))).collect())
    }

    /// Gives the matches of an older version their rule, and rates them by it in order of play. It
    /// goes on where it was stopped, and processes that start together share the work.
    pub async fn file_older_matches(&self) -> Result<()> {
        const UNFILED: &str = "SELECT game, pairing, paired_at, winner FROM matches
            WHERE rule IS NULL ORDER BY paired_at LIMIT $1";
        let any = sqlx::query(UNFILED).bind(1_i64).fetch_optional(&self.pool).await?;
        let mut is_done = any.is_none();
        while !is_done {
            let mut work = self.begin().await?;
            work.count("ticket", 0).await?;
            let matches: Vec<(String, Vec<u8>, i64, Option<String>)> =
                sqlx::query_as(UNFILED).bind(FILED_AT_ONCE).fetch_all(&mut *work.db).await?;
            tracing::info!(matches = matches.len(), "rating older matches by rule");
            is_done = matches.len() < FILED_AT_ONCE as usize;
            for (game, pairing, paired_at, winner) in matches {
                work.file_match(&game, Blob(pairing), time(paired_at).min(self.now()), winner)
                    .await?;
            }
            work.commit().await?;
        }
        Ok(())
    }
}

impl Work<'_> {
    async fn file_match(
        &mut self,
        game: &str,
        pairing: Blob,
        played_at: Time,
        winner: Option<String>,
    ) -> Result<()> {
        let terms = pairing.pairing().map(|pairing| pairing.body.terms);
        sqlx::query("UPDATE matches SET rule = $1, private = $2 WHERE game = $3")
            .bind(terms.map(|terms| terms.setup.rule.to_string()).unwrap_or_default())
            .bind(i64::from(terms.is_none_or(|terms| terms.private)))
            .bind(game)
            .execute(&mut *self.db)
            .await?;
        let seats: Vec<(AccountId, String)> = sqlx::query_as(
            "SELECT account, colour FROM seats WHERE game = $1 AND rating_after IS NOT NULL ORDER BY seat",
        )
        .bind(game)
        .fetch_all(&mut *self.db)
        .await?;
        let (Some(terms), [first, second]) = (terms, &seats[..]) else { return Ok(()) };
        let winner =
            winner.map(|colour| if colour == first.1 { Seat::First } else { Seat::Second });
        self.rate_by_rule(game, terms.setup.rule, [first.0, second.0], winner, played_at).await
    }

    pub(super) async fn rate_by_rule(
        &mut self,
        game: &str,
        rule: Rule,
        accounts: [AccountId; 2],
        winner: Option<Seat>,
        at: Time,
    ) -> Result<()> {
        let mut before = [Glicko2Rating::new(); 2];
        for seat in Seat::BOTH {
            let held = sqlx::query_as::<_, Strength>(
                "SELECT * FROM ratings WHERE account = $1 AND rule = $2",
            );
            let held = held.bind(accounts[seat]).bind(rule.to_string());
            if let Some(held) = held.fetch_optional(&mut *self.db).await? {
                before[seat] = held.at(stamp(at));
            }
        }
        let after = after_game(before, winner);
        for seat in Seat::BOTH {
            let Glicko2Rating { rating, deviation, volatility } = after[seat];
            sqlx::query(
                "INSERT INTO ratings (account, rule, rating, deviation, volatility, games, rated_at)
                 VALUES ($1, $2, $3, $4, $5, 1, $6) ON CONFLICT (account, rule)
                 DO UPDATE SET rating = $3, deviation = $4, volatility = $5, games = ratings.games + 1, rated_at = $6",
            )
            .bind(accounts[seat]).bind(rule.to_string()).bind(rating).bind(deviation).bind(volatility).bind(stamp(at))
            .execute(&mut *self.db)
            .await?;
            sqlx::query(
                "UPDATE seats SET rule_before = $1, rule_after = $2 WHERE game = $3 AND seat = $4",
            )
            .bind(before[seat].rating.round() as i64)
            .bind(rating.round() as i64)
            .bind(game)
            .bind(seat as i64)
            .execute(&mut *self.db)
            .await?;
        }
        Ok(())
    }

    /// Gives a seat's holder the points of its match, or with `times` at -1 takes them back.
    pub(super) async fn credit_by_rule(
        &mut self,
        game: &str,
        seat: Seat,
        times: i64,
    ) -> Result<()> {
        let Glicko2Rating { rating, deviation, volatility } = Glicko2Rating::new();
        sqlx::query(
            "INSERT INTO ratings (account, rule, rating, deviation, volatility, games, rated_at)
             SELECT account, rule, $4 + $3 * (rule_after - rule_before), $5, $6, $3, $7
             FROM seats JOIN matches ON matches.game = seats.game
             WHERE seats.game = $1 AND seat = $2 AND rule_after IS NOT NULL ON CONFLICT (account, rule)
             DO UPDATE SET rating = ratings.rating + excluded.rating - $4, games = ratings.games + $3",
        )
        .bind(game).bind(seat as i64).bind(times).bind(rating).bind(deviation).bind(volatility).bind(stamp(self.store.now()))
        .execute(&mut *self.db)
        .await?;
        Ok(())
    }
}
