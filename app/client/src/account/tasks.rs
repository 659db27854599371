//! The long conversations with a server: a search, a match, and whatever else is kept up with. Each outlasts a server that is down.

use std::{net::SocketAddr, time::Duration};

use serde::de::DeserializeOwned;
use tokio::sync::{mpsc::UnboundedSender, oneshot, watch};
use wuzi_lobby::{
    Broadcast, FollowedMatch, Friends, Lobby, PlayerPage, SeekRequest, TicketAnswer,
    socket::Question,
};
use wuzi_protocol::{
    GameId, PlayerKey, Signed,
    api::{Relay, TicketState, Username},
    log::Pairing,
};
use wuzi_referee::Appeal;

use super::{AccountClient, ApiError};

const RETRY: Duration = Duration::from_secs(1);
/// For what no game depends on.
const LONGEST_RETRY: Duration = Duration::from_secs(20);
/// Keeps a server that never holds a poll from being asked in a tight loop.
const POLL_GAP: Duration = Duration::from_millis(20);

/// A relay's key, and where it is.
pub(crate) type Located = (PlayerKey, Vec<SocketAddr>);

pub(crate) enum ServerEvent {
    /// Where this player is to be found, told again after each outage.
    Relay(Located),
    Ticket(u64),
    SearchRetrying,
    SearchFailed(ApiError),
    Paired(Box<Signed<Pairing>>),
    Match(GameId, Box<FollowedMatch>, Option<Located>),
    /// The server does not know the match, as after a restore.
    MatchForgotten(GameId),
    MatchFailed(ApiError),
    News(Box<News>),
}

pub(crate) enum News {
    Friends(Result<Friends, ApiError>),
    Lobby(u16, Result<Lobby, ApiError>),
    Player(Username, Result<PlayerPage, ApiError>),
    Game(GameId, Result<Broadcast, ApiError>),
}

/// What the server should be sent of a match.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Upload {
    pub(crate) file: Vec<u8>,
    pub(crate) appeal: Appeal,
}

#[derive(Clone)]
pub(crate) struct ServerTask {
    pub(crate) api: AccountClient,
    pub(crate) key: PlayerKey,
    pub(crate) events: UnboundedSender<ServerEvent>,
}

impl ServerTask {
    /// Dropping the sender of `cancelled` gives the ticket back.
    pub(crate) async fn search(self, request: SeekRequest, cancelled: oneshot::Receiver<()>) {
        let mut ticket = None;
        tokio::select! {
            paired = self.queue(&request, &mut ticket) => self.tell(paired.map_or_else(ServerEvent::SearchFailed, ServerEvent::Paired)),
            _ = cancelled => if let Some(number) = ticket {
                // Unheard of, it expires by itself.
                let _ = self.api.cancel_ticket(number).await;
            },
        }
    }

    /// Ends with the match's ruling. Giving up may forfeit the match, so nearly every failure is
    /// tried again: even a bad certificate may be a hotel's login page.
    pub(crate) async fn follow(
        self,
        game: GameId,
        uploads: watch::Receiver<Upload>,
        has_relay: bool,
    ) {
        let ended = tokio::select! {
            ended = self.poll(game, has_relay) => ended,
            Err(refusal) = self.upload(game, uploads) => Err(refusal),
        };
        ended.unwrap_or_else(|error| self.tell(ServerEvent::MatchFailed(error)));
    }

    /// Tells of each new answer to a question, and of each failure, until the server refuses it.
    pub(crate) async fn keep_up<T: DeserializeOwned>(
        self,
        question: impl Fn(u64) -> Question,
        revision_of: fn(&T) -> u64,
        news: impl Fn(Result<T, ApiError>) -> News,
    ) {
        let (mut known, mut retry) = (0, RETRY);
        loop {
            let answer = self.api.ask(question(known)).await;
            let revision = answer.as_ref().map_or(0, revision_of);
            let is_final = answer.as_ref().is_err_and(ApiError::is_final);
            let pause = if answer.is_ok() { POLL_GAP } else { retry };
            retry = if answer.is_ok() { RETRY } else { (retry * 3 / 2).min(LONGEST_RETRY) };
            if std::mem::replace(&mut known, revision) != revision || answer.is_err() {
                self.tell(ServerEvent::News(news(answer).into()));
            }
            if is_final {
                return;
            }
            tokio::time::sleep(pause).await;
        }
    }

    async fn queue(
        &self,
        request: &SeekRequest,
        held: &mut Option<u64>,
    ) -> Result<Box<Signed<Pairing>>, ApiError> {
        let mut is_queued = false;
        loop {
            let answer = match held.filter(|_| is_queued) {
                Some(number) => match self.api.ask(Question::Ticket { number }).await {
                    Ok(TicketAnswer { declined: true, .. }) => Err(ApiError::Declined),
                    answer => answer.map(|answer| answer.ticket),
                },
                None => {
                    async {
                        self.sit_at_relay().await?;
                        self.api.seek(request).await
                    }
                    .await
                }
            };
            is_queued = answer.as_ref().is_ok_and(|ticket| ticket.state == TicketState::Waiting);
            match answer {
                Ok(ticket) if ticket.state == TicketState::Cancelled => {
                    return Err(ApiError::Replaced);
                }
                Ok(ticket) => {
                    *held = Some(ticket.number);
                    self.tell(ServerEvent::Ticket(ticket.number));
                    if ticket.state == TicketState::Paired {
                        return ticket
                            .pairing
                            .and_then(|blob| blob.pairing())
                            .map(Box::new)
                            .ok_or(ApiError::BadPairing);
                    }
                    tokio::time::sleep(POLL_GAP).await;
                }
                // A restored database has lost the ticket.
                Err(error) if error.code() == "not_found" && held.take().is_some() => {}
                Err(error) if error.is_transient() => {
                    self.tell(ServerEvent::SearchRetrying);
                    tokio::time::sleep(RETRY).await;
                }
                Err(error) => return Err(error),
            }
        }
    }

    async fn poll(&self, game: GameId, mut has_relay: bool) -> Result<(), ApiError> {
        let (mut revision, mut is_failing) = (0, false);
        let mut located: Option<(Relay, Located)> = None;
        loop {
            if !has_relay {
                // The match can be followed without it.
                has_relay = match self.sit_at_relay().await {
                    Err(ApiError::Unreachable(_) | ApiError::Proxy { .. }) => {
                        tokio::time::sleep(RETRY).await;
                        continue;
                    }
                    seated => seated.is_ok(),
                };
            }
            match self.api.ask::<FollowedMatch>(Question::Match { game, revision }).await {
                Ok(followed) => {
                    let answer = &followed.answer;
                    if std::mem::take(&mut is_failing) {
                        tracing::info!(?game, "the server answers again");
                    }
                    revision = answer.state.revision;
                    let (is_ruled, relay) =
                        (answer.state.result.is_some(), &answer.state.opponent_relay);
                    located.take_if(|(known, _)| Some(&*known) != relay.as_ref());
                    if let Some(relay) = relay.as_ref().filter(|_| located.is_none()) {
                        located = Some((relay.clone(), self.locate(relay).await));
                    }
                    self.tell(ServerEvent::Match(
                        game,
                        followed.into(),
                        located.clone().map(|(_, at)| at),
                    ));
                    if is_ruled {
                        return Ok(());
                    }
                    tokio::time::sleep(POLL_GAP).await;
                }
                Err(error) if error.code() == "not_logged_in" => return Err(error),
                Err(error) => {
                    if !std::mem::replace(&mut is_failing, true) {
                        tracing::warn!(?game, ?error, "cannot follow the match");
                    }
                    if error.code() == "not_found" {
                        self.tell(ServerEvent::MatchForgotten(game));
                    }
                    (revision, has_relay, located) = (0, false, None);
                    tokio::time::sleep(RETRY).await;
                }
            }
        }
    }

    /// A newer upload takes the place of one that is under way, which may have hung.
    async fn upload(
        &self,
        game: GameId,
        mut uploads: watch::Receiver<Upload>,
    ) -> Result<(), ApiError> {
        loop {
            let upload = uploads.borrow_and_update().clone();
            tokio::select! {
                Err(error) = self.deliver(game, upload) => return Err(error),
                changed = uploads.changed() => if changed.is_err() {
                    return Ok(());
                },
            }
        }
    }

    async fn deliver(&self, game: GameId, upload: Upload) -> Result<(), ApiError> {
        while let Err(error) = self.api.upload(game, upload.file.clone(), upload.appeal).await {
            if ["not_logged_in", "not_found"].contains(&error.code()) {
                return Err(error);
            }
            tokio::time::sleep(if error.is_transient() { RETRY } else { 5 * RETRY }).await;
        }
        Ok(())
    }

    async fn sit_at_relay(&self) -> Result<(), ApiError> {
        let relay = self.api.relay(self.key).await?;
        self.tell(ServerEvent::Relay(self.locate(&relay).await));
        Ok(())
    }

    async fn locate(&self, relay: &Relay) -> Located {
        (relay.key, self.api.locate(relay).await)
    }

    fn tell(&self, event: ServerEvent) {
        let _ = self.events.send(event);
    }
}
