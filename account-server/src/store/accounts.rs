//! Accounts and their sessions.

use std::time::Duration;

use data_encoding::{BASE64URL_NOPAD, HEXLOWER};
use sha2::{Digest, Sha256};
use skillratings::glicko2::Glicko2Rating;
use wuzi_protocol::{
    PlayerKey, Time,
    api::{Relay, Secret, Username},
};

use super::{Store, Topic, Work, opponents::OPPONENTS_FOR, stamp};
use crate::error::{Error, Result};

/// Counted from the last use, to within `RENEW_AFTER`.
const SESSION_LIFE: Duration = Duration::from_secs(30 * 24 * 60 * 60);
const RENEW_AFTER: Duration = Duration::from_secs(24 * 60 * 60);
const MAX_SESSIONS: i64 = 32;

pub type AccountId = i64;

pub struct Account {
    pub id: AccountId,
    pub username: String,
    pub password_hash: String,
    pub is_banned: bool,
}

/// Someone who is logged in.
pub struct Login {
    pub account: AccountId,
    pub username: String,
    token_hash: String,
}

/// A token is 256 random bits, so a quick hash protects it as well as a slow one.
fn token_hash(token: &str) -> String {
    HEXLOWER.encode(&Sha256::digest(token))
}

impl Store {
    /// The invitation is used up only if the account is made.
    pub async fn create_account(
        &self,
        name: &Username,
        password_hash: &str,
        invitation: Option<&str>,
    ) -> Result<AccountId> {
        let (mut work, rating) = (self.begin().await?, Glicko2Rating::new());
        let id = work.count("account", 1).await?;
        if let Some(code) = invitation {
            work.use_invitation(code).await?;
        }
        let inserted = sqlx::query(
            "INSERT INTO accounts (id, username, folded_name, password_hash, rating, deviation, volatility)
             VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT (folded_name) DO NOTHING",
        )
        .bind(id).bind(name.name().as_str()).bind(name.folded()).bind(password_hash)
        .bind(rating.rating).bind(rating.deviation).bind(rating.volatility)
        .execute(&mut *work.db)
        .await?;
        if inserted.rows_affected() == 0 {
            return Err(Error::NameTaken);
        }
        work.commit().await.map(|()| id)
    }

    pub async fn account_named(&self, name: &Username) -> Result<Option<Account>> {
        let query = sqlx::query_as(
            "SELECT id, username, password_hash, banned FROM accounts WHERE folded_name = $1",
        );
        let row: Option<(_, _, _, i64)> =
            query.bind(name.folded()).fetch_optional(&self.pool).await?;
        Ok(row.map(|(id, username, password_hash, banned)| Account {
            id,
            username,
            password_hash,
            is_banned: banned != 0,
        }))
    }

    /// Ends every session but `kept`.
    pub async fn set_password(
        &self,
        account: AccountId,
        hash: &str,
        kept: Option<&Login>,
    ) -> Result<()> {
        let mut work = self.begin().await?;
        sqlx::query("UPDATE accounts SET password_hash = $1 WHERE id = $2")
            .bind(hash)
            .bind(account)
            .execute(&mut *work.db)
            .await?;
        work.end_sessions(account, kept).await?;
        work.commit().await
    }

    pub async fn set_banned(&self, account: AccountId, is_banned: bool) -> Result<()> {
        let mut work = self.begin().await?;
        work.withdraw(account).await?;
        let update = sqlx::query("UPDATE accounts SET banned = $1 WHERE id = $2");
        update.bind(i64::from(is_banned)).bind(account).execute(&mut *work.db).await?;
        if is_banned {
            work.end_sessions(account, None).await?;
        }
        work.commit().await
    }

    pub async fn delete_account(&self, account: AccountId) -> Result<()> {
        let mut work = self.begin().await?;
        work.withdraw(account).await?;
        let erase = sqlx::query(
            "UPDATE accounts SET username = '', folded_name = NULL, password_hash = '' WHERE id = $1",
        );
        erase.bind(account).execute(&mut *work.db).await?;
        let part = sqlx::query("DELETE FROM relations WHERE account = $1 OR other = $1");
        part.bind(account).execute(&mut *work.db).await?;
        work.end_sessions(account, None).await?;
        work.commit().await
    }

    /// Fails if the password or the ban has changed since `account` was read.
    pub async fn create_session(&self, account: &Account, address: &str) -> Result<Secret> {
        let (mut work, token) =
            (self.begin().await?, BASE64URL_NOPAD.encode(&rand::random::<[u8; 32]>()));
        let lock = sqlx::query(
            "UPDATE accounts SET banned = 0 WHERE id = $1 AND password_hash = $2 AND banned = 0",
        );
        if lock
            .bind(account.id)
            .bind(&account.password_hash)
            .execute(&mut *work.db)
            .await?
            .rows_affected()
            == 0
        {
            return Err(Error::WrongCredentials);
        }
        sqlx::query(
            "DELETE FROM sessions WHERE account = $1 AND token_hash NOT IN
             (SELECT token_hash FROM sessions WHERE account = $1 ORDER BY expires_at DESC LIMIT $2)",
        )
        .bind(account.id).bind(MAX_SESSIONS - 1)
        .execute(&mut *work.db)
        .await?;
        sqlx::query("INSERT INTO sessions (token_hash, account, address, expires_at) VALUES ($1, $2, $3, $4)")
            .bind(token_hash(&token)).bind(account.id).bind(address).bind(stamp(self.now() + SESSION_LIFE))
            .execute(&mut *work.db)
            .await?;
        work.commit().await.map(|()| Secret(token))
    }

    pub async fn has_session_from(&self, account: AccountId, address: &str) -> Result<bool> {
        let query = sqlx::query("SELECT 1 FROM sessions WHERE account = $1 AND address = $2");
        Ok(query.bind(account).bind(address).fetch_optional(&self.pool).await?.is_some())
    }

    pub async fn login(&self, token: &str) -> Result<Login> {
        let token_hash = token_hash(token);
        let row: Option<(AccountId, String, i64)> = sqlx::query_as(
            "SELECT account, username, expires_at FROM sessions JOIN accounts ON id = account
             WHERE token_hash = $1 AND expires_at > $2",
        )
        .bind(&token_hash)
        .bind(stamp(self.now()))
        .fetch_optional(&self.pool)
        .await?;
        let (account, username, expires_at) = row.ok_or(Error::NotLoggedIn)?;
        if expires_at < stamp(self.now() + (SESSION_LIFE - RENEW_AFTER)) {
            let renew = sqlx::query("UPDATE sessions SET expires_at = $1 WHERE token_hash = $2");
            let renew = renew.bind(stamp(self.now() + SESSION_LIFE)).bind(&token_hash);
            // A full disk logs nobody out.
            let _ = renew.execute(&self.pool).await.map_err(|error| Error::from(error).log());
        }
        Ok(Login { account, username, token_hash })
    }

    pub async fn check_session(&self, login: &Login) -> Result<()> {
        let find = sqlx::query("SELECT 1 FROM sessions WHERE token_hash = $1");
        let found = find.bind(&login.token_hash).fetch_optional(&self.pool).await?;
        found.map(drop).ok_or(Error::NotLoggedIn)
    }

    pub async fn end_session(&self, login: &Login) -> Result<()> {
        let mut work = self.begin().await?;
        work.note_logout(login.account).await?;
        let delete = sqlx::query("DELETE FROM sessions WHERE token_hash = $1");
        delete.bind(&login.token_hash).execute(&mut *work.db).await?;
        work.commit().await
    }

    /// An operator's command cannot notify a server on SQLite, so its logouts are looked for.
    pub async fn notice_logouts(&self, since: Time) -> Result<()> {
        let query = sqlx::query_scalar("SELECT id FROM accounts WHERE logged_out_at >= $1");
        let accounts: Vec<AccountId> = query.bind(stamp(since)).fetch_all(&self.pool).await?;
        self.changes.wake(&accounts.into_iter().map(Topic::Sessions).collect::<Vec<_>>());
        Ok(())
    }

    /// Lets `key` use the relays while this session lasts, and notes which one it will be found at.
    pub async fn seat_at_relay(&self, login: &Login, key: PlayerKey, relay: &Relay) -> Result<()> {
        sqlx::query(
            "UPDATE sessions SET relay_key = $1, relay = $2, relay_at = $3 WHERE token_hash = $4",
        )
        .bind(key.to_string())
        .bind(serde_json::json!(relay).to_string())
        .bind(stamp(self.now()))
        .bind(&login.token_hash)
        .execute(&self.pool)
        .await?;
        Ok(())
    }

    pub async fn relay_keys_since(&self, since: Time) -> Result<Vec<PlayerKey>> {
        let query = sqlx::query_scalar("SELECT relay_key FROM sessions WHERE relay_at >= $1");
        let keys: Vec<String> = query.bind(stamp(since)).fetch_all(&self.pool).await?;
        Ok(keys.iter().filter_map(|key| key.parse().ok()).collect())
    }

    /// A few at a time, so that others can read in between.
    pub async fn all_relay_keys(&self) -> Result<Vec<PlayerKey>> {
        let (mut keys, mut after) = (Vec::new(), String::new());
        loop {
            let mut page: Vec<(String, String)> = sqlx::query_as(
                "SELECT token_hash, relay_key FROM sessions WHERE token_hash > $1 AND relay_key IS NOT NULL
                 ORDER BY token_hash LIMIT 500",
            )
            .bind(after)
            .fetch_all(&self.scanner)
            .await?;
            keys.extend(page.iter().filter_map(|(_, key)| key.parse::<PlayerKey>().ok()));
            let Some((last, _)) = page.pop() else { return Ok(keys) };
            after = last;
        }
    }

    pub async fn delete_expired(&self) -> Result<()> {
        let now = self.now();
        for (query, until) in [
            ("DELETE FROM sessions WHERE expires_at <= $1", now),
            ("DELETE FROM attempts WHERE resets_at <= $1", now),
            ("DELETE FROM invitations WHERE expires_at <= $1", now),
            ("DELETE FROM opponents WHERE met_at <= $1", now.before(OPPONENTS_FOR)),
            (
                "DELETE FROM attendance WHERE heard_at <= $1
                 AND EXISTS (SELECT 1 FROM matches WHERE matches.game = attendance.game AND reason IS NOT NULL)",
                now,
            ),
        ] {
            sqlx::query(query).bind(stamp(until)).execute(&self.pool).await?;
        }
        Ok(())
    }
}

impl Work<'_> {
    async fn note_logout(&mut self, account: AccountId) -> Result<()> {
        let note = sqlx::query("UPDATE accounts SET logged_out_at = $1 WHERE id = $2");
        note.bind(stamp(self.store.now())).bind(account).execute(&mut *self.db).await?;
        self.changed.extend([Topic::Sessions(account), Topic::Player(account)]);
        Ok(())
    }

    async fn end_sessions(&mut self, account: AccountId, kept: Option<&Login>) -> Result<()> {
        self.note_logout(account).await?;
        let delete = sqlx::query("DELETE FROM sessions WHERE account = $1 AND token_hash <> $2");
        delete
            .bind(account)
            .bind(kept.map_or("", |login| &login.token_hash))
            .execute(&mut *self.db)
            .await?;
        Ok(())
    }
}
