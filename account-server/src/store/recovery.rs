//! Taking back a match that the database lost when it was restored. Its pairing bears this server's
//! signature, so a player's log is all the proof that it needs.

use skillratings::glicko2::Glicko2Rating;
use wuzi_protocol::{
    PlayerKey, Time,
    api::Username,
    log::{Log, Origin},
};
use wuzi_referee::Referee;
use wuzi_rules::Seat;

use super::{AccountId, Login, Store, Work};
use crate::error::{Error, Result};

impl Store {
    /// Gives the seat of a player who has none in this match, if the pairing names them.
    pub async fn recover(&self, log: &Log, login: &Login, server: PlayerKey) -> Result<Seat> {
        let Origin::Paired(pairing) = &log.header().origin else { return Err(Error::NotFound) };
        let folded = |name: &str| name.parse::<Username>().map(|name| name.folded()).ok();
        let name_in = |seat: Seat| folded(pairing.body.players[seat].name.as_str());
        let own = Seat::BOTH.into_iter().find(|&seat| name_in(seat) == folded(&login.username));
        let seat = own.filter(|_| pairing.body.server == server).ok_or(Error::NotFound)?;

        let mut work = self.begin().await?;
        let game = log.id().to_string();
        let lock = sqlx::query("UPDATE matches SET revision = revision WHERE game = $1");
        if lock.bind(&game).execute(&mut *work.db).await?.rows_affected() == 1 {
            work.take_vacant_seat(&game, seat, login.account).await?;
            return work.commit().await.map(|()| seat);
        }
        // The counter went back too, and a number is better not given twice.
        let last = work.count("ticket", 0).await?;
        work.count("ticket", (pairing.body.tickets[1] as i64 - last).max(0)).await?;
        let mut accounts = [login.account; 2];
        let named = sqlx::query_scalar("SELECT id FROM accounts WHERE folded_name = $1");
        let named = named.bind(name_in(seat.other()).unwrap_or_default());
        accounts[seat.other()] = match named.fetch_optional(&mut *work.db).await? {
            Some(account) => account,
            None => work.create_stand_in().await?,
        };
        let paired_at = Time(pairing.body.date.saturating_mul(1000));
        // Whether a player asked for privacy is lost too.
        work.create_match(pairing, accounts, paired_at, true, Referee::recovered).await?;
        tracing::info!(%game, "recovered");
        work.commit().await.map(|()| seat)
    }
}

impl Work<'_> {
    /// For an opponent whose account was lost as well. It looks like a deleted one.
    async fn create_stand_in(&mut self) -> Result<AccountId> {
        let (id, rating) = (self.count("account", 1).await?, Glicko2Rating::new());
        sqlx::query(
            "INSERT INTO accounts (id, username, password_hash, rating, deviation, volatility)
             VALUES ($1, '', 'stand-in', $2, $3, $4)",
        )
        .bind(id)
        .bind(rating.rating)
        .bind(rating.deviation)
        .bind(rating.volatility)
        .execute(&mut *self.db)
        .await?;
        Ok(id)
    }

    /// A player who has registered again takes over from their stand-in, points and all.
    async fn take_vacant_seat(&mut self, game: &str, seat: Seat, account: AccountId) -> Result<()> {
        let taken = sqlx::query(
            "UPDATE seats SET account = $1 WHERE game = $2 AND seat = $3
             AND account IN (SELECT id FROM accounts WHERE password_hash = 'stand-in')",
        );
        if taken
            .bind(account)
            .bind(game)
            .bind(seat as i64)
            .execute(&mut *self.db)
            .await?
            .rows_affected()
            == 1
        {
            let rate = sqlx::query(
                "UPDATE accounts SET games = games + 1, rating = rating + (rating_after - rating_before) FROM seats
                 WHERE id = account AND game = $1 AND seat = $2 AND rating_after IS NOT NULL",
            );
            rate.bind(game).bind(seat as i64).execute(&mut *self.db).await?;
            self.credit_by_rule(game, seat, 1).await?;
        }
        let holder = sqlx::query_scalar::<_, AccountId>(
            "SELECT account FROM seats WHERE game = $1 AND seat = $2",
        );
        let holder = holder.bind(game).bind(seat as i64).fetch_one(&mut *self.db).await?;
        if holder == account { Ok(()) } else { Err(Error::NotFound) }
    }
}
