//! Searching, and keeping the server informed of the games that it paired.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use tokio::{
    sync::{mpsc, oneshot, watch},
    task::{AbortHandle, JoinSet},
};
use wuzi_protocol::{
    AwaitingRuling, Denied, GameId, PlayerKey, Signed, Status, TableView, Terms,
    api::TicketRequest,
    log::{Header, Pairing, file},
};
use wuzi_referee::{Bulletin, MatchAnswer, Reporter};

use super::{Timer, Worker, account::Answer};
use crate::{
    AccountClient, ApiError, OnlineCommand, OnlineView, Search, Update,
    account::{
        reminder::Reminded,
        tasks::{Errand, Located, News, Upload},
    },
    now,
};

const FAREWELL_PATIENCE: Duration = Duration::from_secs(1);

struct Followed {
    uploads: watch::Sender<Upload>,
    task: AbortHandle,
    reporter: Reporter,
}

#[derive(Default)]
pub(super) struct Online {
    pub(super) view: OnlineView,
    pub(super) api: Option<AccountClient>,
    pub(super) requests: JoinSet<Result<Answer, ApiError>>,
    pub(super) errands: JoinSet<()>,
    pub(super) reminders: JoinSet<Reminded>,
    /// Games that the server has been reminded of under this session.
    pub(super) reminded: BTreeSet<GameId>,
    pub(super) news: Mailbox,
    /// Dropping this cancels the search.
    searching: Option<oneshot::Sender<()>>,
    search_task: Option<AbortHandle>,
    /// The search that was last paired, and whether it goes on whatever that match's result.
    parked: Option<(Search, bool)>,
    followed: BTreeMap<GameId, Followed>,
    pub(super) ratings: BTreeMap<GameId, [i32; 2]>,
    /// Opponents met through the server alone, who are not shown as nearby or remembered.
    pub(super) strangers: BTreeSet<PlayerKey>,
}

pub(super) struct Mailbox(mpsc::UnboundedSender<News>, pub(super) mpsc::UnboundedReceiver<News>);

impl Default for Mailbox {
    fn default() -> Self {
        let (sender, receiver) = mpsc::unbounded_channel();
        Self(sender, receiver)
    }
}

impl Online {
    pub(super) fn is_in_match(&self) -> bool {
        self.followed.values().any(|followed| !followed.task.is_finished())
    }

    pub(super) fn cancel_search(&mut self) {
        (self.view.search, self.searching, self.parked) = (None, None, None);
    }

    /// Ends all that was being done under the old session.
    pub(super) fn reset(&mut self) {
        self.cancel_search();
        self.requests.abort_all();
        self.reminded.clear();
        self.news = Mailbox::default();
        std::mem::take(&mut self.followed).into_values().for_each(|followed| followed.task.abort());
        self.api = None;
    }

    /// Gives a ticket back, if that can be done in a moment.
    pub(super) async fn close(mut self) {
        self.reset();
        let _ = tokio::time::timeout(FAREWELL_PATIENCE, async {
            while self.errands.join_next().await.is_some() {}
        })
        .await;
    }
}

impl Worker {
    pub(super) fn begin_search(&mut self, terms: Terms, friend: Option<String>) {
        if matches!(self.node.hall_view().status, Status::Playing(_)) {
            return (self.publish)(Update::Denied(Denied::Busy));
        }
        self.online.view.error = None;
        self.search(Search { terms, friend, since: now(), ticket: None, is_retrying: false });
    }

    pub(super) fn on_news(&mut self, news: News) {
        let search = self.online.view.search.as_mut();
        match (news, search) {
            (News::Relay(relay), _) => {
                self.network.iter_mut().for_each(|net| net.sit_at_relay(Some(relay.clone())))
            }
            (News::Ticket(number), Some(search)) => {
                search.is_retrying = false;
                if search.ticket.replace(number) != Some(number) {
                    (self.publish)(Update::Ticket(number));
                }
            }
            (News::SearchRetrying, Some(search)) => search.is_retrying = true,
            (News::SearchFailed(error), Some(_)) => {
                self.online.cancel_search();
                self.fail_online(error);
            }
            (News::Paired(pairing), Some(_)) => self.on_paired(*pairing),
            (News::Match(game, state, relay), _) => self.on_match_answer(game, *state, relay),
            (News::MatchForgotten(game), _) => {
                self.online
                    .followed
                    .entry(game)
                    .and_modify(|followed| followed.reporter.forgotten());
            }
            (News::MatchFailed(error), _) => self.fail_online(error),
            (_, None) => {}
        }
        self.publish_now();
    }

    /// Follows every game that awaits this server's ruling, and uploads what the server needs.
    pub(super) fn keep_server_informed(&mut self, tables: &[TableView]) {
        let server = self.profile.account.session.as_ref().map(|session| session.server);
        let mut awaiting = self.node.awaiting_ruling();
        let opponents: Vec<PlayerKey> = (awaiting.iter().map(|game| game.opponent))
            .chain(
                tables
                    .iter()
                    .flat_map(|table| table.header.players.iter().map(|player| player.key)),
            )
            .collect();
        awaiting.retain(|game| Some(game.server) == server && self.unsaved.is_empty());
        for game in &awaiting {
            if let Some(at) = Reporter::deadline(&self.node, game, now()) {
                self.set_timer(Timer::Publish, at.since(now()));
            }
            self.upload(game);
        }
        for (_, ended) in self.online.followed.extract_if(.., |id, _| self.node.log(*id).is_none())
        {
            ended.task.abort();
        }
        // A game that began in the hall ends the search.
        if tables.iter().any(|table| {
            table.seat.is_some() && table.is_running && table.header.pairing().is_none()
        }) {
            self.online.cancel_search();
        }

        let Some(network) = &mut self.network else { return };
        for stranger in self.online.strangers.extract_if(.., |key| !opponents.contains(key)) {
            network.forget_stranger(stranger);
        }
        let is_at_table = tables.iter().any(|table| table.header.pairing().is_some());
        if network.has_relay()
            && self.online.view.search.is_none()
            && awaiting.is_empty()
            && !is_at_table
        {
            network.sit_at_relay(None);
        }
    }

    fn errand(&mut self) -> Option<Errand> {
        Some(Errand {
            api: self.api()?,
            key: self.profile.identity.key(),
            news: self.online.news.0.clone(),
        })
    }

    fn search(&mut self, search: Search) {
        let Some(errand) = self.errand() else { return };
        let request = TicketRequest {
            key: errand.key,
            terms: search.terms,
            rated: None,
            bot: self.options.role == wuzi_protocol::Role::Bot,
            friend: search.friend.clone(),
        };
        let (searching, cancelled) = oneshot::channel();
        // A search that is replaced must not give back the ticket that the new one may get again.
        if let Some(old) = self
            .online
            .search_task
            .replace(self.online.errands.spawn(errand.search(request, cancelled)))
        {
            old.abort();
        }
        (self.online.view.search, self.online.searching, self.online.parked) =
            (Some(search), Some(searching), None);
    }

    fn on_paired(&mut self, pairing: Signed<Pairing>) {
        let Some(search) = self.online.view.search.clone() else { return };
        let server = self.profile.account.session.as_ref().map(|session| session.server);
        let is_as_asked = Some(pairing.body.server) == server && pairing.body.terms == search.terms;
        let header = Header::from(pairing);
        // Signing up again for a game that this profile has begun would lead to a fork.
        if self.games.path(header.id()).exists() {
            // A restored database thinks that the game goes on.
            self.remind_server_of(vec![header.id()]);
            self.online.parked = Some((search, true));
            return self.set_timer(Timer::SearchAgain, Duration::from_secs(5));
        }
        let opponent = header
            .players
            .iter()
            .map(|player| player.key)
            .find(|&key| key != self.profile.identity.key());
        self.online.cancel_search();
        match is_as_asked.then(|| self.node.paired(header, now())) {
            Some(Ok(())) => self.online.parked = Some((search, false)),
            Some(Err(Denied::Busy)) => {}
            _ => return self.fail_online(ApiError::BadPairing),
        }
        self.online
            .strangers
            .extend(opponent.filter(|&key| self.profile.contacts.name(key).is_none()));
    }

    /// Takes up a search that met this account's earlier match, which may be settled by now.
    pub(super) fn search_again(&mut self) {
        if let Some((search, _)) = self.online.parked.take_if(|(_, goes_on)| *goes_on) {
            self.search(search);
        }
    }

    fn on_match_answer(&mut self, game: GameId, answer: MatchAnswer, relay: Option<Located>) {
        let MatchAnswer { state, witness } = answer;
        let opponent = self
            .node
            .awaiting_ruling()
            .into_iter()
            .find(|held| held.id == game)
            .map(|held| held.opponent);
        if let (Some(network), Some(opponent), Some(relay)) = (&mut self.network, opponent, relay) {
            self.online
                .strangers
                .extend(self.profile.contacts.name(opponent).is_none().then_some(opponent));
            network.route_to(opponent, relay);
        }
        let log = state.log.and_then(|blob| file::read(&blob.0).ok());
        let bulletin = Bulletin {
            items: log.as_ref().map_or(&[], |log| log.items()),
            wants_log: state.wants_log,
            is_ruled: state.result.is_some(),
            witness,
        };
        if let Some(followed) = self.online.followed.get_mut(&game) {
            followed.reporter.hear(&mut self.node, game, bulletin, now());
        }
        let Some(result) = state.result else { return };
        self.online.followed.remove(&game);
        self.online.ratings.extend(result.rating.map(|change| (game, change)));
        self.online.ratings.retain(|game, _| self.node.log(*game).is_some());
        if let Some((search, _)) =
            self.online.parked.take().filter(|(_, goes_on)| *goes_on || state.requeued.is_some())
        {
            self.search(search);
        }
        self.on_online_command(OnlineCommand::Refresh);
    }

    fn upload(&mut self, game: &AwaitingRuling) {
        if !self.online.followed.contains_key(&game.id) {
            let Some(errand) = self.errand() else { return };
            // The task does not run before the upload below is in place.
            let (uploads, wanted) = watch::channel(Upload::default());
            let has_relay = self.network.as_ref().is_some_and(|network| network.has_relay());
            let task = self.online.errands.spawn(errand.follow(game.id, wanted, has_relay));
            self.online
                .followed
                .insert(game.id, Followed { uploads, task, reporter: Reporter::default() });
        }
        if let Some(followed) = self.online.followed.get_mut(&game.id)
            && let Some(appeal) = followed.reporter.next_upload(&self.node, game, now())
            && let Some(log) = self.node.log(game.id)
        {
            let last = followed.uploads.send_replace(Upload { file: file::write(log), appeal });
            if last.appeal != appeal {
                tracing::info!(game = ?game.id, ?appeal, "appealed to the server");
            }
        }
    }
}
