//! Whom an account has added or blocked, and who challenges it.

use wuzi_lobby::{Friends, Member};
use wuzi_protocol::Identity;

use super::{
    AccountId, Store, Topic,
    lobby::{members_where, seeks_where},
};
use crate::error::{Error, Result};

const MAX_CHALLENGES: i64 = 20;

/// One takes the place of the other.
#[derive(Clone, Copy)]
pub enum Relation {
    Friend,
    Blocked,
}

impl Relation {
    fn word(self) -> &'static str {
        match self {
            Self::Friend => "friend",
            Self::Blocked => "blocked",
        }
    }

    fn limit(self) -> i64 {
        match self {
            Self::Friend => 200,
            Self::Blocked => 1000,
        }
    }
}

impl Store {
    /// With the friends' ids. The revision is left for the caller.
    pub async fn friends(&self, account: AccountId) -> Result<(Friends, Vec<AccountId>)> {
        let related: Vec<(String, String)> = sqlx::query_as(
            "SELECT kind, username FROM relations JOIN accounts ON id = other
             WHERE account = $1 AND folded_name IS NOT NULL ORDER BY folded_name",
        )
        .bind(account)
        .fetch_all(&self.pool)
        .await?;
        let (blocked, added): (Vec<_>, Vec<_>) =
            related.into_iter().partition(|(kind, _)| kind == Relation::Blocked.word());
        let friends = members_where!(
            self,
            "id IN (SELECT other FROM relations WHERE account = $2 AND kind = 'friend') ORDER BY folded_name"
        );
        let friends = match added.is_empty() {
            true => Vec::new(),
            false => friends.bind(account).fetch_all(&self.pool).await?,
        };
        let challenges = seeks_where!(
            "friend = $1 AND NOT EXISTS
             (SELECT 1 FROM relations r WHERE r.account = $1 AND other = tickets.account AND kind = 'blocked')
             AND NOT EXISTS
             (SELECT 1 FROM relations r WHERE r.account = tickets.account AND other = $1 AND kind = 'blocked')
             ORDER BY number LIMIT $2"
        );
        let challenges =
            challenges.bind(account).bind(MAX_CHALLENGES).fetch_all(&self.pool).await?;
        let ids = friends.iter().map(|friend| friend.id).collect();
        let friends = Friends {
            revision: 0,
            friends: friends.into_iter().map(Member::try_from).collect::<Result<_>>()?,
            blocked: blocked.into_iter().map(|(_, name)| name).collect(),
            challenges: self.seeks(challenges).await?,
        };
        Ok((friends, ids))
    }

    /// Puts `other` on one of the account's lists, or takes them off it.
    pub async fn relate(
        &self,
        [account, other]: [AccountId; 2],
        kind: Relation,
        is_on: bool,
        server: &Identity,
    ) -> Result<()> {
        let mut work = self.begin().await?;
        work.count("ticket", 0).await?;
        let change = match is_on {
            true => {
                "INSERT INTO relations (account, other, kind) VALUES ($1, $2, $3)
                     ON CONFLICT (account, other) DO UPDATE SET kind = $3"
            }
            false => "DELETE FROM relations WHERE account = $1 AND other = $2 AND kind = $3",
        };
        sqlx::query(change)
            .bind(account)
            .bind(other)
            .bind(kind.word())
            .execute(&mut *work.db)
            .await?;
        let count = sqlx::query_scalar::<_, i64>(
            "SELECT COUNT(*) FROM relations WHERE account = $1 AND kind = $2",
        );
        if count.bind(account).bind(kind.word()).fetch_one(&mut *work.db).await? > kind.limit() {
            return Err(Error::ListFull(kind.limit()));
        }
        // A block that has gone may have kept two tickets apart, or hidden a challenge.
        work.pair_again(account, server).await?;
        work.changed.extend([account, other].map(Topic::Friends));
        work.commit().await
    }
}
