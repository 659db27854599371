//! Questions that are answered when there is news: for some seconds as a long poll, and for as long
//! as it takes on a socket.

use std::{sync::Arc, time::Duration};

use serde::Serialize;
use sha2::{Digest, Sha256};
use tokio::{
    sync::Semaphore,
    time::{Instant, sleep, timeout, timeout_at},
};
use wuzi_lobby::{Broadcast, FollowedMatch, Friends, Lobby, PlayerPage, TicketAnswer};
use wuzi_protocol::{GameId, api::TicketState};
use wuzi_referee::LONGEST_POLL;

use crate::{
    error::{Error, Result},
    http::Server,
    store::{AccountId, Followed, LastSign, Subject, Subscription, Topic},
};

/// Of random length, or the polls that a restart made simultaneous would stay so.
const LONG_POLL: std::ops::Range<Duration> = Duration::from_secs(6)..LONGEST_POLL;
const READS_AT_ONCE: usize = 4;
const READ_PATIENCE: Duration = Duration::from_secs(15);
/// How long a poll keeps its account online, for the next one to arrive.
const BETWEEN_POLLS: Duration = Duration::from_secs(3);

/// For an answer that has no count of its changes. It is never 0, and fits a JavaScript number.
pub fn revision_of(answer: &impl Serialize) -> u64 {
    let digest = Sha256::digest(serde_json::to_vec(answer).unwrap_or_default());
    digest.iter().take(6).fold(1, |number, &byte| number << 8 | u64::from(byte))
}

/// After a restart every socket asks at once. They wait here, and not before the database's other work.
pub struct Turns {
    /// A player who is not heard can be ruled absent, so this waits behind nothing else.
    matches: Semaphore,
    others: Semaphore,
}

impl Default for Turns {
    fn default() -> Self {
        Self { matches: Semaphore::new(READS_AT_ONCE), others: Semaphore::new(READS_AT_ONCE) }
    }
}

#[derive(Clone, Copy)]
pub struct Asker<'a> {
    pub server: &'a Server,
    pub account: AccountId,
    /// Nothing for a long poll.
    pub socket: Option<&'a LastSign>,
}

impl Asker<'_> {
    pub async fn ticket(self, number: i64, waits: bool) -> Result<TicketAnswer> {
        let store = &self.server.store;
        store.hear(self.account);
        let changes = store.subscribe(Topic::Ticket(number));
        let read = || store.ticket(self.account, number);
        let ticket = self.read(&read).await?;
        let is_news = |it: &TicketAnswer| !waits || it.ticket.state != TicketState::Waiting;
        let held = self.socket.filter(|_| !is_news(&ticket));
        let _hold = held.map(|sign| store.hold(self.account, Subject::Ticket, sign.clone()));
        self.wait(changes, ticket, self.patience(), || self.read(&read), is_news).await
    }

    pub async fn followed(self, game: GameId, known: Option<u64>) -> Result<FollowedMatch> {
        let (store, server) = (&self.server.store, &self.server.identity);
        store.hear(self.account);
        let changes = store.subscribe(Topic::Match(game));
        let read = || store.followed(game, self.account);
        let hear = || async {
            let followed = read().await?;
            Ok(match store.poll(game, &followed, known, server).await {
                Some(next_hearing) => (read().await?, next_hearing),
                None => (followed, None),
            })
        };
        let (followed, next_hearing) = self.read_in(&self.server.turns.matches, &hear).await?;
        // While the referee listens, a socket must ask again and again like anybody else.
        let is_changed = |it: &Followed| Some(it.told.answer.state.revision) != known;
        let held = self.socket.filter(|_| !followed.is_listening && !is_changed(&followed));
        let seat = Subject::Seat(game, followed.seat);
        let _hold = held.map(|sign| store.hold(self.account, seat, sign.clone()));
        let longest = next_hearing.map_or(Duration::MAX, |at| at.since(store.now()));
        let patience = held.is_none().then(|| rand::random_range(LONG_POLL).min(longest));
        let is_news = |it: &Followed| is_changed(it) || (held.is_some() && it.is_listening);
        let turns = &self.server.turns.matches;
        Ok(self
            .wait(changes, followed, patience, || self.read_in(turns, &read), is_news)
            .await?
            .told)
    }

    pub async fn friends(self, known: Option<u64>) -> Result<Friends> {
        let store = &self.server.store;
        if self.socket.is_none() {
            let online = store.hold(self.account, Subject::Polling, LastSign::default());
            tokio::spawn(async move {
                sleep(LONGEST_POLL + BETWEEN_POLLS).await;
                drop(online);
            });
        }
        let mut changes = store.subscribe(Topic::Friends(self.account));
        let read = || async {
            let (friends, ids) = store.friends(self.account).await?;
            Ok((Friends { revision: revision_of(&friends), ..friends }, ids))
        };
        let is_news = |(friends, _): &(Friends, _)| Some(friends.revision) != known;
        let mut state = self.read(&read).await?;
        if !is_news(&state) && !state.1.is_empty() {
            state.1.iter().for_each(|&id| changes.extend(store.subscribe(Topic::Player(id))));
            state = self.read(&read).await?;
        }
        Ok(self.wait(changes, state, self.patience(), || self.read(&read), is_news).await?.0)
    }

    pub async fn player(self, name: &str, known: Option<u64>) -> Result<PlayerPage> {
        let store = &self.server.store;
        let account = self.read(&|| self.server.account_named(name)).await?;
        let account = account.ok_or(Error::NoSuchPlayer)?;
        let changes = store.subscribe(Topic::Player(account));
        let read = || async {
            let page = store.player_page(account, self.account).await?;
            Ok(PlayerPage { revision: revision_of(&page), ..page })
        };
        let is_news = |page: &PlayerPage| Some(page.revision) != known;
        self.wait(changes, self.read(&read).await?, self.patience(), || self.read(&read), is_news)
            .await
    }

    pub async fn game(self, game: GameId, known: Option<u64>) -> Result<Broadcast> {
        let changes = self.server.store.subscribe(Topic::Match(game));
        let read = || self.server.store.broadcast(game, self.account, &self.server.identity);
        let is_news = |broadcast: &Broadcast| Some(broadcast.revision) != known;
        self.wait(changes, self.read(&read).await?, self.patience(), || self.read(&read), is_news)
            .await
    }

    pub async fn lobby(self, page: u16, known: Option<u64>) -> Result<Arc<Lobby>> {
        let (pages, store) = (&self.server.lobby, &self.server.store);
        let read = |as_of| async move {
            let page = timeout(READ_PATIENCE, Box::pin(pages.read(store, page, as_of))).await;
            page.map_err(|_| Error::Overloaded)?
        };
        let Some(known) = known.filter(|&known| known != 0) else {
            return read(Instant::now()).await;
        };
        let deadline = self.patience().map(|patience| Instant::now() + patience);
        let mut rounds = pages.rounds();
        let as_of = *rounds.borrow_and_update();
        let mut lobby = read(as_of).await?;
        // Even what has changed already waits for a round, or asking again would set the pace.
        if lobby.revision != known {
            pages.ask_for_round();
        }
        while self.before(deadline, rounds.changed()).await {
            let as_of = *rounds.borrow_and_update();
            lobby = read(as_of).await?;
            if lobby.revision != known {
                break;
            }
        }
        Ok(lobby)
    }

    fn patience(self) -> Option<Duration> {
        self.socket.is_none().then(|| rand::random_range(LONG_POLL))
    }

    pub async fn read<T, F: Future<Output = Result<T>>>(self, query: &impl Fn() -> F) -> Result<T> {
        self.read_in(&self.server.turns.others, query).await
    }

    /// The query is boxed, so that a question takes little room while it waits.
    async fn read_in<T, F: Future<Output = Result<T>>>(
        self,
        turns: &Semaphore,
        query: &impl Fn() -> F,
    ) -> Result<T> {
        if self.socket.is_none() {
            return Box::pin(query()).await;
        }
        let in_turn = async {
            let _turn = turns.acquire().await.map_err(Error::internal)?;
            Box::pin(query()).await
        };
        Box::pin(timeout(READ_PATIENCE, in_turn)).await.map_err(|_| Error::Overloaded)?
    }

    /// Gives `state` or a later reading as soon as it is news, or else when patience ends.
    /// `changes` must be older than `state`.
    async fn wait<T, F: Future<Output = Result<T>>>(
        self,
        mut changes: Subscription,
        mut state: T,
        patience: Option<Duration>,
        query: impl Fn() -> F,
        is_news: impl Fn(&T) -> bool,
    ) -> Result<T> {
        let deadline = patience.map(|patience| Instant::now() + patience);
        while !is_news(&state) && self.before(deadline, changes.changed()).await {
            state = query().await?;
        }
        Ok(state)
    }

    /// Whether the event comes before the deadline, and before the server stops.
    async fn before(self, deadline: Option<Instant>, event: impl Future) -> bool {
        let in_time = async {
            match deadline {
                Some(deadline) => timeout_at(deadline, event).await.is_ok(),
                None => Some(event.await).is_some(),
            }
        };
        self.server.stopping.run_until_cancelled(in_time).await == Some(true)
    }
}
