//! Codes that each let one player register.

use std::time::Duration;

use data_encoding::{BASE32_NOPAD, HEXLOWER};
use sha2::{Digest, Sha256};

use super::{Store, Work, stamp};
use crate::error::{Error, Result};

const LIFE: Duration = Duration::from_secs(30 * 24 * 60 * 60);

/// A code may have been typed from a note, so its case and spacing mean nothing.
fn hash(code: &str) -> String {
    let code: String = code.chars().filter(char::is_ascii_alphanumeric).collect();
    HEXLOWER.encode(&Sha256::digest(code.to_ascii_lowercase()))
}

impl Store {
    pub async fn create_invitation(&self) -> Result<String> {
        let code = BASE32_NOPAD.encode(&rand::random::<[u8; 10]>()).to_lowercase();
        let insert = sqlx::query("INSERT INTO invitations (code_hash, expires_at) VALUES ($1, $2)");
        insert.bind(hash(&code)).bind(stamp(self.now() + LIFE)).execute(&self.pool).await?;
        Ok(code)
    }

    /// Refuses early, so that a stranger makes the server hash no password.
    pub async fn check_invitation(&self, code: &str) -> Result<()> {
        let find =
            sqlx::query("SELECT 1 FROM invitations WHERE code_hash = $1 AND expires_at > $2");
        let found =
            find.bind(hash(code)).bind(stamp(self.now())).fetch_optional(&self.pool).await?;
        found.map(drop).ok_or(Error::BadInvitation)
    }
}

impl Work<'_> {
    pub(super) async fn use_invitation(&mut self, code: &str) -> Result<()> {
        let delete = sqlx::query("DELETE FROM invitations WHERE code_hash = $1").bind(hash(code));
        let was_there = delete.execute(&mut *self.db).await?.rows_affected() == 1;
        was_there.then_some(()).ok_or(Error::BadInvitation)
    }
}
