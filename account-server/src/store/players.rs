//! An account's page.

use std::collections::BTreeMap;

use wuzi_lobby::{DatedRating, PlayerPage, RatingHistory, Score};
use wuzi_protocol::log::Reason;

use super::{AccountId, Store, from_word, lobby::members_where};
use crate::error::{Error, Result};

const GRAPHED_GAMES: i64 = 200;

impl Store {
    /// Its revision is left for the caller.
    pub async fn player_page(&self, account: AccountId, asker: AccountId) -> Result<PlayerPage> {
        let member =
            members_where!(self, "id = $2").bind(account).fetch_optional(&self.pool).await?;
        let member = member.ok_or(Error::NoSuchPlayer)?.try_into()?;
        let mut ratings = BTreeMap::new();
        for ((_, rule), now) in self.rule_ratings(&[account]).await? {
            let history = self.rating_history(account, &rule).await?;
            ratings.insert(rule, RatingHistory { now, history });
        }
        Ok(PlayerPage { revision: 0, member, ratings, score: self.score(asker, account).await? })
    }

    async fn rating_history(&self, account: AccountId, rule: &str) -> Result<Vec<DatedRating>> {
        let games: Vec<(i64, i64, i64)> = sqlx::query_as(
            "SELECT paired_at, rule_before, rule_after FROM seats JOIN matches ON matches.game = seats.game
             WHERE account = $1 AND rule = $2 AND rule_after IS NOT NULL ORDER BY ticket DESC LIMIT $3",
        )
        .bind(account).bind(rule).bind(GRAPHED_GAMES)
        .fetch_all(&self.pool)
        .await?;
        let start = games.last().map(|&(at, before, _)| (at, before));
        let points = start.into_iter().chain(games.iter().rev().map(|&(at, _, after)| (at, after)));
        Ok(points
            .map(|(at, rating)| DatedRating { date: at as u64 / 1000, rating: rating as i32 })
            .collect())
    }

    async fn score(&self, account: AccountId, opponent: AccountId) -> Result<Score> {
        let endings: Vec<(String, String, Option<String>, i64)> = sqlx::query_as(
            "SELECT reason, own.colour, winner, COUNT(*) FROM seats own
             JOIN seats other ON other.game = own.game AND other.seat <> own.seat
             JOIN matches ON matches.game = own.game
             WHERE own.account = $1 AND other.account = $2 AND reason IS NOT NULL
             GROUP BY reason, own.colour, winner",
        )
        .bind(account)
        .bind(opponent)
        .fetch_all(&self.pool)
        .await?;
        let mut score = Score::default();
        for (reason, colour, winner, count) in endings {
            if from_word::<Reason>(reason)?.is_result() {
                *match winner {
                    None => &mut score.draws,
                    Some(winner) if winner == colour => &mut score.wins,
                    Some(_) => &mut score.losses,
                } += count as u32;
            }
        }
        Ok(score)
    }
}
