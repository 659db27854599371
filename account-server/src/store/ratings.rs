//! Glicko-2, in which a rating grows less sure while its player is idle.

use skillratings::{
    Outcomes,
    glicko2::{Glicko2Config, Glicko2Rating, glicko2},
};
use wuzi_lobby::RuleRating;
use wuzi_protocol::api::PlayerRating;
use wuzi_rules::{Rule, Seat};

use super::{AccountId, Store, Work, stamp};
use crate::error::Result;

const PROVISIONAL_DEVIATION: f64 = 110.0;
const LEADERS: i64 = 50;
/// Glicko-2's own scale, in rating points.
const SCALE: f64 = 173.7178;
/// With this period and the usual volatility, a deviation of 60 is provisional after 13 months.
const PERIOD_MS: f64 = 5.0 * 24.0 * 3_600_000.0;
/// What each idle millisecond adds to the deviation's square, for each unit of the volatility's.
const GROWTH: f64 = SCALE * SCALE / PERIOD_MS;

#[derive(sqlx::FromRow)]
pub(super) struct Strength {
    rating: f64,
    deviation: f64,
    volatility: f64,
    games: i64,
    rated_at: i64,
}

impl Strength {
    pub(super) fn at(&self, now: i64) -> Glicko2Rating {
        let Self { rating, deviation, volatility, .. } = *self;
        let growth = volatility.powi(2) * GROWTH * (now - self.rated_at).max(0) as f64;
        let deviation = (deviation.powi(2) + growth).sqrt().min(Glicko2Rating::new().deviation);
        Glicko2Rating { rating, deviation, volatility }
    }

    pub(super) fn shown(&self, now: i64) -> RuleRating {
        RuleRating {
            rating: self.rating.round() as i32,
            games: self.games as u32,
            provisional: self.at(now).deviation >= PROVISIONAL_DEVIATION,
        }
    }
}

#[derive(sqlx::FromRow)]
struct Row {
    username: String,
    #[sqlx(flatten)]
    strength: Strength,
}

impl Row {
    fn standing(self, now: i64) -> PlayerRating {
        let RuleRating { rating, games, provisional } = self.strength.shown(now);
        PlayerRating { username: self.username, rating, games, provisional }
    }
}

pub(super) fn after_game(before: [Glicko2Rating; 2], winner: Option<Seat>) -> [Glicko2Rating; 2] {
    let outcome = winner.map_or(Outcomes::DRAW, |seat| {
        if seat == Seat::First { Outcomes::WIN } else { Outcomes::LOSS }
    });
    glicko2(&before[0], &before[1], &outcome, &Glicko2Config::new()).into()
}

impl Store {
    pub async fn standing(&self, account: AccountId) -> Result<PlayerRating> {
        let query = sqlx::query_as::<_, Row>(
            "SELECT username, rating, deviation, volatility, games, rated_at FROM accounts WHERE id = $1",
        );
        Ok(query.bind(account).fetch_one(&self.pool).await?.standing(stamp(self.now())))
    }

    /// Under one rule, or over all of them. Provisional players follow all others.
    pub async fn leaderboard(&self, rule: Option<Rule>) -> Result<Vec<PlayerRating>> {
        macro_rules! leaders_of {
            ($source:literal) => {
                sqlx::query_as::<_, Row>(concat!(
                    "SELECT username, r.rating, r.deviation, r.volatility, r.games, r.rated_at FROM ",
                    $source,
                    " WHERE r.games > 0 AND banned = 0 AND folded_name IS NOT NULL
                     ORDER BY r.deviation * r.deviation + r.volatility * r.volatility * $1 * ($2 - r.rated_at) >= $3,
                     r.rating DESC LIMIT $4"
                ))
            };
        }
        let query = match rule {
            Some(_) => leaders_of!("ratings r JOIN accounts ON id = account AND rule = $5"),
            None => leaders_of!("accounts r"),
        };
        let now = stamp(self.now());
        let query = query.bind(GROWTH).bind(now).bind(PROVISIONAL_DEVIATION.powi(2)).bind(LEADERS);
        let query = rule.iter().fold(query, |query, rule| query.bind(rule.to_string()));
        let rows = query.fetch_all(&self.scanner).await?;
        Ok(rows.into_iter().map(|row| row.standing(now)).collect())
    }
}

impl Work<'_> {
    /// Returns each seat's rating before and after.
    pub(super) async fn rate(
        &mut self,
        accounts: [AccountId; 2],
        winner: Option<Seat>,
    ) -> Result<[[i64; 2]; 2]> {
        let (mut before, now) = ([Glicko2Rating::new(); 2], stamp(self.store.now()));
        for seat in in_lock_order(accounts) {
            let count = sqlx::query_as::<_, Strength>(
                "UPDATE accounts SET games = games + 1 WHERE id = $1
                 RETURNING rating, deviation, volatility, games, rated_at",
            );
            before[seat] = count.bind(accounts[seat]).fetch_one(&mut *self.db).await?.at(now);
        }
        let after = after_game(before, winner);
        for seat in Seat::BOTH {
            let Glicko2Rating { rating, deviation, volatility } = after[seat];
            sqlx::query("UPDATE accounts SET rating = $1, deviation = $2, volatility = $3, rated_at = $4 WHERE id = $5")
                .bind(rating).bind(deviation).bind(volatility).bind(now).bind(accounts[seat])
                .execute(&mut *self.db)
                .await?;
        }
        Ok(Seat::BOTH.map(|seat| [before, after].map(|when| when[seat].rating.round() as i64)))
    }

    /// Gives back the points that a match gave or took, if it was rated.
    pub(super) async fn unrate(&mut self, game: &str, accounts: [AccountId; 2]) -> Result<()> {
        for seat in in_lock_order(accounts) {
            sqlx::query(
                "UPDATE accounts SET games = games - 1, rating = rating - (rating_after - rating_before) FROM seats
                 WHERE id = account AND game = $1 AND seat = $2 AND rating_after IS NOT NULL",
            )
            .bind(game).bind(seat as i64)
            .execute(&mut *self.db)
            .await?;
            self.credit_by_rule(game, seat, -1).await?;
        }
        Ok(())
    }
}

fn in_lock_order(accounts: [AccountId; 2]) -> [Seat; 2] {
    let mut seats = Seat::BOTH;
    seats.sort_by_key(|&seat| accounts[seat]);
    seats
}
