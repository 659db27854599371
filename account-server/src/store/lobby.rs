//! Who is here, who is seeking, and what is being played.

use std::time::Duration;

use wuzi_lobby::{LOBBY_PAGE, Lobby, Member, OpenGame, Seek, Totals};
use wuzi_protocol::{Terms, api::Blob};

use super::{AccountId, Store, from_word, stamp};
use crate::error::{Error, Result};

/// Those whom a process held are gone once it has missed its heartbeats for this long.
const PROCESS_SILENCE: Duration = Duration::from_secs(10);

#[derive(sqlx::FromRow)]
pub(super) struct MemberRow {
    pub(super) id: AccountId,
    username: String,
    holds: i64,
    state: Option<String>,
    game: Option<String>,
}

impl TryFrom<MemberRow> for Member {
    type Error = Error;

    fn try_from(row: MemberRow) -> Result<Self> {
        Ok(Self {
            username: row.username,
            online: row.holds > 0 || row.state.is_some(),
            playing: row.state.as_deref() == Some("paired"),
            game: row.game.map(from_word).transpose()?,
        })
    }
}

/// The accounts that meet a condition, in which `$1` is taken.
macro_rules! members_where {
    ($store:expr, $($condition:expr),*) => {
        sqlx::query_as::<_, $crate::store::lobby::MemberRow>(concat!(
            "SELECT id, username, state,
             (SELECT COUNT(*) FROM held WHERE held.account = id AND subject = '' AND beat_at > $1) AS holds,
             (SELECT game FROM matches WHERE matches.game = tickets.game AND matches.private = 0) AS game
             FROM accounts LEFT JOIN tickets ON tickets.account = id AND state IN ('waiting', 'paired')
             WHERE banned = 0 AND folded_name IS NOT NULL AND ",
            $($condition),*
        ))
        .bind($store.online_since())
    };
}
pub(super) use members_where;

pub(super) type SeekRow = (i64, AccountId, String, String, i64, i64);

macro_rules! seeks_where {
    ($condition:literal) => {
        sqlx::query_as::<_, $crate::store::lobby::SeekRow>(concat!(
            "SELECT number, account, username, terms, rated, bot FROM tickets JOIN accounts ON id = account
             WHERE state = 'waiting' AND ",
            $condition
        ))
    };
}
pub(super) use seeks_where;

macro_rules! online {
    () => {
        "SELECT account FROM held WHERE subject = '' AND beat_at > $1
         UNION SELECT account FROM tickets WHERE state IN ('waiting', 'paired')"
    };
}

impl Store {
    pub(super) fn online_since(&self) -> i64 {
        stamp(self.now().before(PROCESS_SILENCE))
    }

    /// Its revision is left for the caller.
    pub async fn lobby(&self, page: u16) -> Result<Lobby> {
        let (size, skipped) = (i64::from(LOBBY_PAGE), i64::from(LOBBY_PAGE) * i64::from(page));
        let seeks = seeks_where!("friend IS NULL ORDER BY number LIMIT $1 OFFSET $2");
        let seeks =
            self.seeks(seeks.bind(size).bind(skipped).fetch_all(&self.scanner).await?).await?;

        let games: Vec<(String, Vec<u8>)> = sqlx::query_as(
            "SELECT game, pairing FROM matches WHERE reason IS NULL AND dormant = 0 AND private = 0
             ORDER BY paired_at DESC LIMIT $1 OFFSET $2",
        )
        .bind(size)
        .bind(skipped)
        .fetch_all(&self.scanner)
        .await?;
        let games = games.into_iter().filter_map(|(game, pairing)| {
            let pairing = Blob(pairing).pairing()?.body;
            let [black, white] = pairing.players.map(|player| player.name.to_string());
            Some(OpenGame { game: game.parse().ok()?, black, white, terms: pairing.terms })
        });

        let players = members_where!(
            self,
            "id IN (",
            online!(),
            " ORDER BY 1 LIMIT $2 OFFSET $3) ORDER BY id"
        );
        let players = players.bind(size).bind(skipped).fetch_all(&self.scanner).await?;
        let players = players.into_iter().map(Member::try_from).collect::<Result<_>>()?;

        let totals: (i64, i64, i64) = sqlx::query_as(concat!(
            "SELECT (SELECT COUNT(*) FROM tickets WHERE state = 'waiting' AND friend IS NULL),
             (SELECT COUNT(*) FROM matches WHERE reason IS NULL AND dormant = 0 AND private = 0),
             (SELECT COUNT(*) FROM (",
            online!(),
            " ORDER BY 1) AS online)"
        ))
        .bind(self.online_since())
        .fetch_one(&self.scanner)
        .await?;
        let totals =
            Totals { seeks: totals.0 as u32, games: totals.1 as u32, players: totals.2 as u32 };
        Ok(Lobby { revision: 0, seeks, games: games.collect(), players, totals })
    }

    pub(super) async fn seeks(&self, rows: Vec<SeekRow>) -> Result<Vec<Seek>> {
        let accounts: Vec<AccountId> = rows.iter().map(|row| row.1).collect();
        let ratings = self.rule_ratings(&accounts).await?;
        let seek = |(number, account, username, terms, rated, bot): SeekRow| {
            let terms: Terms = serde_json::from_str(&terms).map_err(Error::internal)?;
            let rating = ratings.get(&(account, terms.setup.rule.to_string())).copied();
            Ok(Seek {
                ticket: number as u64,
                username,
                terms,
                rated: rated != 0,
                bot: bot != 0,
                rating,
            })
        };
        rows.into_iter().map(seek).collect()
    }
}
