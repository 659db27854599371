//! Whom a ticket meets. No two tickets that could meet are ever both left waiting.

use wuzi_protocol::{
    Identity, Name, Nonce, Terms,
    log::{Pairing, Player},
};
use wuzi_referee::Referee;

use super::{AccountId, NewTicket, Opponent, Work, from_word};
use crate::{
    error::{Error, Result},
    wall_clock,
};

#[derive(sqlx::FromRow)]
pub(super) struct Waiting {
    pub(super) number: i64,
    pub(super) account: AccountId,
    pub(super) player_key: String,
    pub(super) pool: String,
    pub(super) terms: String,
    pub(super) rated: i64,
    pub(super) bot: i64,
    pub(super) private: i64,
    pub(super) friend: Option<AccountId>,
}

impl Waiting {
    pub(super) fn new(number: i64, account: AccountId, wanted: &NewTicket) -> Self {
        let friend = match wanted.opponent {
            Opponent::Friend { account, .. } => Some(account),
            Opponent::Anyone | Opponent::Seeker(_) => None,
        };
        let friends = friend.map(|friend| [account.min(friend), account.max(friend)]);
        Self {
            number,
            account,
            player_key: wanted.key.to_string(),
            pool: serde_json::json!([wanted.terms, wanted.is_rated, friends]).to_string(),
            terms: serde_json::json!(wanted.terms).to_string(),
            rated: wanted.is_rated.into(),
            bot: wanted.is_bot.into(),
            private: wanted.is_private.into(),
            friend,
        }
    }

    pub(super) fn take_terms_of(&mut self, earlier: &Self) {
        (self.pool, self.terms) = (earlier.pool.clone(), earlier.terms.clone());
        (self.rated, self.friend) = (earlier.rated, earlier.friend.map(|_| earlier.account));
    }

    fn terms(&self) -> Result<Terms> {
        serde_json::from_str(&self.terms).map_err(Error::internal)
    }
}

/// The oldest waiting ticket that meets the condition and that `own` may play. Two accounts on one
/// profile share a key, and a key cannot play itself.
macro_rules! partner_of {
    ($own:expr, $condition:literal) => {
        sqlx::query_as::<_, Waiting>(concat!(
            "SELECT number, account, player_key, pool, terms, rated, bot, private, friend FROM tickets
             WHERE state = 'waiting' AND account <> $1 AND player_key <> $2 AND ",
            $condition,
            " AND NOT EXISTS (SELECT 1 FROM relations r WHERE r.account = $1 AND other = tickets.account AND kind = 'blocked')
             AND NOT EXISTS (SELECT 1 FROM relations r WHERE r.account = tickets.account AND other = $1 AND kind = 'blocked')
             ORDER BY number LIMIT 1"
        ))
        .bind($own.account)
        .bind(&$own.player_key)
    };
}

impl Work<'_> {
    /// The waiting ticket whose terms `own` is to take, if it asks for one in particular.
    pub(super) async fn partner_named(
        &mut self,
        own: &Waiting,
        opponent: Opponent,
    ) -> Result<Option<Waiting>> {
        match opponent {
            Opponent::Anyone => Ok(None),
            Opponent::Seeker(number) => {
                let seek = partner_of!(own, "number = $3 AND (friend IS NULL OR friend = $1)");
                let seek = seek.bind(number).fetch_optional(&mut *self.db).await?;
                seek.map(Some).ok_or(Error::SeekGone)
            }
            Opponent::Friend { account, on_any_terms } => {
                let challenge = partner_of!(own, "friend = $1 AND account = $3").bind(account);
                match challenge.fetch_optional(&mut *self.db).await? {
                    // An app of version 0.1.0 signs no other terms than its own.
                    Some(theirs) if theirs.pool != own.pool && !on_any_terms => {
                        Err(Error::OtherTerms(theirs.terms()?))
                    }
                    challenge => Ok(challenge),
                }
            }
        }
    }

    /// Pairs the account's waiting ticket, if it has one and that has come to have a partner.
    pub(super) async fn pair_again(&mut self, account: AccountId, server: &Identity) -> Result<()> {
        let own = sqlx::query_as(
            "SELECT * FROM tickets WHERE account = $1 AND state IN ('waiting', 'paired') AND state = 'waiting'",
        );
        match own.bind(account).fetch_optional(&mut *self.db).await? {
            Some(own) => self.pair(own, None, server).await,
            None => Ok(()),
        }
    }

    /// Pairs a waiting ticket with `partner`, or else with the oldest in its pool, if there is one.
    pub(super) async fn pair(
        &mut self,
        own: Waiting,
        mut partner: Option<Waiting>,
        server: &Identity,
    ) -> Result<()> {
        if partner.is_none() {
            let oldest = partner_of!(own, "pool = $3").bind(&own.pool);
            partner = oldest.fetch_optional(&mut *self.db).await?;
        }
        let Some(partner) = partner else { return Ok(()) };
        let mut tickets = [own, partner];
        tickets.sort_by_key(|ticket| ticket.number);
        let [first, second] = &tickets;

        let names: (String, String) = sqlx::query_as(
            "SELECT one.username, two.username FROM accounts one, accounts two WHERE one.id = $1 AND two.id = $2",
        )
        .bind(first.account).bind(second.account)
        .fetch_one(&mut *self.db)
        .await?;
        let player = |ticket: &Waiting, name: &str| -> Result<Player> {
            Ok(Player {
                key: from_word(ticket.player_key.clone())?,
                name: Name::fitted(name),
                is_bot: ticket.bot != 0,
                nonce: Nonce(rand::random()),
            })
        };
        let paired_at = wall_clock();
        let pairing = Pairing {
            server: server.key(),
            tickets: [first.number as u64, second.number as u64],
            is_rated: first.rated != 0,
            terms: first.terms()?,
            players: [player(first, &names.0)?, player(second, &names.1)?],
            date: paired_at.0 / 1000,
        };
        let is_private = pairing.terms.private || first.private != 0 || second.private != 0;
        let (pairing, accounts) = (server.sign((), pairing), [first.account, second.account]);
        let game =
            self.create_match(&pairing, accounts, paired_at, is_private, Referee::new).await?;
        tracing::info!(%game, black = first.number, white = second.number, "paired");
        sqlx::query("UPDATE tickets SET state = 'paired', game = $1 WHERE number IN ($2, $3)")
            .bind(game.to_string())
            .bind(first.number)
            .bind(second.number)
            .execute(&mut *self.db)
            .await?;
        self.note_tickets(tickets.map(|ticket| (ticket.number, ticket.account, ticket.friend)));
        Ok(())
    }
}
