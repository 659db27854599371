//! The long conversations with a server: a search, and a match. Each outlasts a server that is down.

use std::{net::SocketAddr, time::Duration};

use tokio::sync::{mpsc::UnboundedSender, oneshot, watch};
use wuzi_protocol::{
    GameId, PlayerKey, Signed,
    api::{MatchState, Relay, TicketRequest, TicketState},
    log::Pairing,
};

use super::{AccountClient, ApiError};

const RETRY: Duration = Duration::from_secs(1);
/// Keeps a server that never holds a poll from being asked in a tight loop.
const POLL_GAP: Duration = Duration::from_millis(20);

/// A relay's key, and where it is.
pub(crate) type Located = (PlayerKey, Vec<SocketAddr>);

pub(crate) enum News {
    /// Where this player is to be found, told again after each outage.
    Relay(Located),
    Ticket(u64),
    SearchRetrying,
    SearchFailed(ApiError),
    Paired(Box<Signed<Pairing>>),
    Match(GameId, Box<MatchState>, Option<Located>),
    MatchFailed(ApiError),
}

/// What the server should be sent of a match.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Upload {
    pub(crate) file: Vec<u8>,
    pub(crate) wants_referee: bool,
}

#[derive(Clone)]
pub(crate) struct Errand {
    pub(crate) api: AccountClient,
    pub(crate) key: PlayerKey,
    pub(crate) news: UnboundedSender<News>,
}

impl ApiError {
    /// Giving up on a match forfeits it, so all else is tried again: even a bad certificate may be
    /// a hotel's login page.
    fn ends_following(&self) -> bool {
        ["not_logged_in", "not_found"].contains(&self.code())
    }
}

impl Errand {
    /// Dropping the sender of `cancelled` gives the ticket back.
    pub(crate) async fn search(self, request: TicketRequest, cancelled: oneshot::Receiver<()>) {
        let mut ticket = None;
        tokio::select! {
            paired = self.queue(&request, &mut ticket) => self.tell(paired.map_or_else(News::SearchFailed, News::Paired)),
            _ = cancelled => if let Some(number) = ticket {
                // Unheard of, it expires by itself.
                let _ = self.api.cancel_ticket(number).await;
            },
        }
    }

    /// Ends with the match's ruling.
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
        ended.unwrap_or_else(|error| self.tell(News::MatchFailed(error)));
    }

    async fn queue(
        &self,
        request: &TicketRequest,
        held: &mut Option<u64>,
    ) -> Result<Box<Signed<Pairing>>, ApiError> {
        let mut is_queued = false;
        loop {
            let answer = match held.filter(|_| is_queued) {
                Some(number) => self.api.ticket(number, true).await,
                None => {
                    async {
                        self.sit_at_relay().await?;
                        self.api.take_ticket(request).await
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
                    self.tell(News::Ticket(ticket.number));
                    if ticket.state == TicketState::Paired {
                        return ticket
                            .pairing
                            .and_then(|blob| blob.pairing())
                            .map(Box::new)
                            .ok_or(ApiError::BadPairing);
                    }
                    tokio::time::sleep(POLL_GAP).await;
                }
                Err(error) if error.is_transient() => {
                    self.tell(News::SearchRetrying);
                    tokio::time::sleep(RETRY).await;
                }
                Err(error) => return Err(error),
            }
        }
    }

    async fn poll(&self, game: GameId, mut has_relay: bool) -> Result<(), ApiError> {
        let mut revision = 0;
        loop {
            let answer = async {
                if !has_relay {
                    self.sit_at_relay().await?;
                }
                self.api.match_state(game, revision).await
            };
            let answer = answer.await;
            has_relay = answer.is_ok();
            match answer {
                Ok(state) => {
                    revision = state.revision;
                    let is_ruled = state.result.is_some();
                    let relay = match &state.opponent_relay {
                        Some(relay) => Some(self.locate(relay).await),
                        None => None,
                    };
                    self.tell(News::Match(game, state.into(), relay));
                    if is_ruled {
                        return Ok(());
                    }
                    tokio::time::sleep(POLL_GAP).await;
                }
                Err(error) if !error.ends_following() => {
                    revision = 0;
                    tokio::time::sleep(RETRY).await;
                }
                Err(error) => return Err(error),
            }
        }
    }

    async fn upload(
        &self,
        game: GameId,
        mut uploads: watch::Receiver<Upload>,
    ) -> Result<(), ApiError> {
        loop {
            let Upload { file, wants_referee } = uploads.borrow_and_update().clone();
            match self.api.upload(game, file, wants_referee).await {
                Ok(()) if uploads.changed().await.is_err() => return Ok(()),
                Ok(()) => {}
                Err(error) if !error.ends_following() => {
                    tokio::time::sleep(if error.is_transient() { RETRY } else { 5 * RETRY }).await;
                }
                Err(error) => return Err(error),
            }
        }
    }

    async fn sit_at_relay(&self) -> Result<(), ApiError> {
        let relay = self.api.relay(self.key).await?;
        self.tell(News::Relay(self.locate(&relay).await));
        Ok(())
    }

    async fn locate(&self, relay: &Relay) -> Located {
        (relay.key, self.api.locate(relay).await)
    }

    fn tell(&self, news: News) {
        let _ = self.news.send(news);
    }
}
