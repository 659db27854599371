//! Playing through an account server: the account, the lobby, the search, the paired games and their rematches.

mod lobby;
mod matches;
mod offers;
mod search;
mod session;

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
    time::Duration,
};

use lobby::Follower;
use matches::Matches;
use offers::Offers;
use search::Searcher;
use session::{Answer, Login, Turn};
use tokio::{sync::mpsc, task::JoinSet};
use wuzi_lobby::{FollowedMatch, Seek};
use wuzi_protocol::{
    Command, Denied, GameId, HallView, Node, PlayerKey, Role, Signed, Status, TableView, Terms,
    Time,
    log::{Header, Pairing},
    wire::Message,
};
use wuzi_rules::Seat;

use super::{Effect, Effects, NetOrder, next_done, tell};
use crate::{
    ApiError, OnlineCommand, OnlineView, Search, ServerAddress, Summary, Update,
    account::{
        Account,
        reminder::{self, Reminded},
        tasks::{Located, ServerEvent, ServerTask},
    },
    profile::LogFolder,
};

const FAREWELL_PATIENCE: Duration = Duration::from_secs(1);

pub(crate) enum Event {
    Answered(Result<Answer, ApiError>),
    Told(ServerEvent),
    Reminded(Reminded),
}

pub(crate) struct Online {
    folder: PathBuf,
    key: PlayerKey,
    login: Login,
    searcher: Searcher,
    matches: Matches,
    offers: Offers,
    lobby: Follower,
    events: (mpsc::UnboundedSender<ServerEvent>, mpsc::UnboundedReceiver<ServerEvent>),
    reminders: JoinSet<Reminded>,
    /// Games that the server has been reminded of under this session.
    reminded: BTreeSet<GameId>,
    logouts: JoinSet<()>,
}

impl Online {
    pub(crate) fn new(folder: &Path, key: PlayerKey, account: Account, role: Role) -> Self {
        Self {
            folder: folder.into(),
            key,
            login: Login::new(folder, account),
            searcher: Searcher::new(role == Role::Bot),
            matches: Matches::default(),
            offers: Offers::default(),
            lobby: Follower::default(),
            events: mpsc::unbounded_channel(),
            reminders: JoinSet::new(),
            reminded: BTreeSet::new(),
            logouts: JoinSet::new(),
        }
    }

    /// `is_private` says whether the player wants no spectators, whoever's terms they play on.
    pub(crate) fn command(
        &mut self,
        command: OnlineCommand,
        is_private: bool,
        node: &mut Node,
        now: Time,
    ) -> Effects {
        let search =
            |terms: Terms, friend| Search::new(terms, friend, is_private || terms.private, now);
        match command {
            OnlineCommand::LogOut | OnlineCommand::DeleteAccount { .. }
                if self.matches.is_following() =>
            {
                return tell(Update::Denied(Denied::Busy));
            }
            OnlineCommand::Search { .. } | OnlineCommand::Accept(_) | OnlineCommand::Rematch(_)
                if matches!(node.hall_view().status, Status::Playing(_)) =>
            {
                return tell(Update::Denied(Denied::Busy));
            }
            OnlineCommand::LogIn { server, username, password, register } => {
                self.login.log_in(server, username, password, register);
            }
            OnlineCommand::LogOut => return self.log_out(),
            OnlineCommand::ChangePassword { password, new_password } => {
                self.login.change_password(password, new_password);
            }
            OnlineCommand::DeleteAccount { password } => self.login.delete_account(password),
            OnlineCommand::Refresh => {
                self.connect();
                self.login.refresh();
            }
            OnlineCommand::Connect => self.connect(),
            OnlineCommand::RankBy(rule) => self.login.rank_by(Some(rule)),
            OnlineCommand::FollowLobby(page) => {
                let page = page.and_then(|page| Some((page, self.task()?)));
                self.lobby.follow_page(page);
            }
            OnlineCommand::FollowPlayer(name) => {
                let player = name.and_then(|name| Some((name, self.task()?)));
                self.lobby.follow_player(player);
            }
            OnlineCommand::Accept(seek) => {
                let is_challenge = self.lobby.view().friends.challenges.contains(&seek);
                let search = search(seek.terms, is_challenge.then(|| seek.username.clone()));
                self.begin_search(Search { accepts: Some(seek), ..search });
            }
            OnlineCommand::Decline(ticket) => {
                self.lobby.drop_challenge(ticket);
                self.login.decline(ticket);
            }
            OnlineCommand::Relate(name, relation, is_on) => {
                self.login.relate(name, relation, is_on)
            }
            OnlineCommand::Watch(game) => {
                let task = self.task().ok_or(Denied::NotNow);
                match task.and_then(|task| node.watch_broadcast(game, now).map(|()| task)) {
                    Ok(task) => self.lobby.watch(game, task),
                    Err(denied) => return tell(Update::Denied(denied)),
                }
            }
            OnlineCommand::MoreHistory => self.login.fetch_more_history(),
            OnlineCommand::Download(game) => self.login.download(game),
            OnlineCommand::Search { terms, friend } => self.begin_search(search(terms, friend)),
            OnlineCommand::Rematch(game) => return self.ask_for_rematch(game, node, search),
            OnlineCommand::CancelSearch => self.searcher.cancel(),
            OnlineCommand::DismissError => self.login.dismiss_error(),
        }
        Effects::new()
    }

    pub(crate) async fn next(&mut self) -> Event {
        tokio::select! {
            answer = self.login.next() => Event::Answered(answer),
            Some(event) = self.events.1.recv() => Event::Told(event),
            reminded = next_done(&mut self.reminders) => Event::Reminded(reminded),
        }
    }

    pub(crate) fn handle(&mut self, event: Event, node: &mut Node, now: Time) -> Effects {
        match event {
            Event::Answered(answer) => {
                let turn = self.login.handle(answer);
                self.follow_login(turn)
            }
            Event::Told(event) => self.on_server_event(event, node, now),
            Event::Reminded(reminded) => self.on_reminded(reminded, node, now),
        }
    }

    pub(crate) fn deadline(&self) -> Option<Time> {
        self.searcher.deadline().into_iter().chain(self.matches.deadline()).min()
    }

    pub(crate) fn tick(&mut self, now: Time) {
        if let Some(search) = self.searcher.take_due(now) {
            self.search(search);
        }
    }

    /// Follows every game that awaits this server's ruling, and uploads what the server needs.
    pub(crate) fn observe(
        &mut self,
        node: &Node,
        hall: &HallView,
        tables: &[TableView],
        is_stored: bool,
        has_relay: bool,
        now: Time,
    ) -> Effects {
        let mut awaiting = node.awaiting_ruling();
        awaiting.retain(|game| Some(game.server) == self.login.server_key() && is_stored);
        let task = (!awaiting.is_empty()).then(|| self.task()).flatten();
        self.matches.report(node, &awaiting, task, has_relay, now);

        let is_paired =
            |table: &TableView| table.seat.is_some() && table.header.pairing().is_some();
        if tables.iter().any(|table| table.seat.is_some() && table.is_running && !is_paired(table))
        {
            self.searcher.cancel();
        }
        self.offers.keep_those_for(tables);
        self.lobby.observe(&hall.status);
        let mut effects = Effects::new();
        if offers::is_offering(hall, node) && !self.searcher.is_for_friend() {
            effects.push(Effect::Node(Command::Withdraw));
        }
        let needs_relay =
            self.searcher.view().is_some() || !awaiting.is_empty() || tables.iter().any(is_paired);
        if has_relay && !needs_relay {
            effects.push(Effect::Net(NetOrder::SitAtRelay(None)));
        }
        effects
    }

    /// Takes an offer of an online rematch out of a peer's message.
    pub(crate) fn take_offer(&mut self, peer: PlayerKey, message: &mut Message, node: &Node) {
        self.offers.take(peer, message, node);
    }

    /// Uploads those of these games that the server's history should have, and does not.
    pub(crate) fn remind_of_lost(&mut self, finished: &[Summary], node: &Node) {
        let mut lost = self.login.lacking(finished);
        lost.retain(|game| node.log(*game).is_none_or(|log| !log.awaits_ruling()));
        lost.retain(|game| self.reminded.insert(*game));
        self.remind_of(lost);
    }

    pub(crate) fn view(&self) -> OnlineView {
        let (search, lobby) = (self.searcher.view().cloned(), self.lobby.view().clone());
        OnlineView { search, lobby, ..self.login.view() }
    }

    /// This player's offer of an online rematch shows as a search, not as a request in the hall.
    pub(crate) fn without_own_offer(&self, mut hall: HallView, node: &Node) -> HallView {
        if offers::is_offering(&hall, node) {
            hall.asking = None;
        }
        hall
    }

    pub(crate) fn is_rematch_offered(&self, game: &TableView) -> bool {
        let seat = game.seat.filter(|_| game.header.pairing().is_some() && !game.is_running);
        let is_again = |seek: &Seek| {
            let opponent = seat.map(|seat| game.header.players[seat.other()].name.as_str());
            Some(&*seek.username) == opponent && seek.terms == game.header.terms
        };
        self.offers.is_made_after(game.id)
            || self.lobby.view().friends.challenges.iter().any(is_again)
    }

    pub(crate) fn is_broadcast(&self, game: GameId) -> bool {
        self.lobby.view().watched == Some(game)
    }

    pub(crate) fn rating_of(&self, game: GameId) -> Option<[i32; 2]> {
        self.matches.rating_of(game)
    }

    /// The one that the profile is logged in to.
    pub(crate) fn server(&self) -> Option<ServerAddress> {
        self.login.address()
    }

    /// Gives a ticket back, if that can be done in a moment.
    pub(crate) async fn close(mut self) -> Account {
        self.matches.stop();
        let _ = tokio::time::timeout(FAREWELL_PATIENCE, async {
            self.searcher.close().await;
            while self.logouts.join_next().await.is_some() {}
        })
        .await;
        self.login.close()
    }

    fn task(&mut self) -> Option<ServerTask> {
        Some(ServerTask { api: self.login.api()?, key: self.key, events: self.events.0.clone() })
    }

    /// Ends all that was being done under a session that has ended.
    fn follow_login(&mut self, Turn { has_new_session, mut effects }: Turn) -> Effects {
        if has_new_session {
            let watched = std::mem::take(&mut self.lobby).view().watched;
            effects.extend(watched.map(|game| Effect::Node(Command::Leave(game))));
            self.searcher.cancel();
            self.matches.stop();
            self.reminded.clear();
            self.events = mpsc::unbounded_channel();
            self.connect();
        }
        effects
    }

    fn connect(&mut self) {
        if let Some(task) = self.task() {
            self.lobby.connect(task);
        }
    }

    fn fail(&mut self, error: ApiError) -> Effects {
        let turn = self.login.handle(Err(error));
        self.follow_login(turn)
    }

    fn log_out(&mut self) -> Effects {
        let ticket = self.searcher.view().and_then(|search| search.ticket);
        if let Some(api) = self.login.api() {
            while self.logouts.try_join_next().is_some() {}
            self.logouts.spawn(async move {
                if let Some(ticket) = ticket {
                    let _ = api.cancel_ticket(ticket).await;
                }
                // The token is forgotten here either way, and expires there.
                let _ = api.log_out().await;
            });
        }
        let turn = self.login.forget_session();
        self.follow_login(turn)
    }

    fn begin_search(&mut self, search: Search) {
        self.login.dismiss_error();
        self.search(search);
    }

    fn search(&mut self, search: Search) {
        if let Some(task) = self.task() {
            self.searcher.begin(search, task);
        }
    }

    /// Online, a rematch is a search in which each names the other.
    fn ask_for_rematch(
        &mut self,
        game: GameId,
        node: &Node,
        search: impl Fn(Terms, Option<String>) -> Search,
    ) -> Effects {
        let header = node.log(game).map(|log| log.header());
        let header = header.filter(|header| header.pairing().is_some());
        let Some((header, seat)) = header.and_then(|it| Some((it, it.seat_of(self.key)?))) else {
            return tell(Update::Denied(Denied::Gone));
        };
        let opponent = &header.players[seat.other()];
        self.begin_search(search(header.terms, Some(opponent.name.to_string())));
        let is_there = node.hall_view().peers.iter().any(|(peer, _)| *peer == opponent.key);
        let is_news = is_there && self.searcher.is_for_friend() && !self.offers.is_made_after(game);
        is_news.then_some(Effect::Node(Command::Rematch(game))).into_iter().collect()
    }

    fn on_server_event(&mut self, event: ServerEvent, node: &mut Node, now: Time) -> Effects {
        match event {
            ServerEvent::Relay(relay) => {
                return vec![Effect::Net(NetOrder::SitAtRelay(Some(relay)))];
            }
            ServerEvent::Ticket(number) => {
                if self.searcher.hold_ticket(number) {
                    return tell(Update::Ticket(number));
                }
            }
            ServerEvent::SearchRetrying => self.searcher.note_retrying(),
            ServerEvent::SearchFailed(_) if self.searcher.view().is_none() => {}
            ServerEvent::SearchFailed(error) => {
                let accepted = self.searcher.view().and_then(|search| search.accepts.as_ref());
                if let Some(gone) = accepted.filter(|_| error.code() == "seek_gone") {
                    self.lobby.drop_challenge(gone.ticket);
                }
                if let Some(earlier) = self.searcher.fail() {
                    self.search(earlier);
                }
                return self.fail(error);
            }
            ServerEvent::News(news) => {
                return self.lobby.hear(*news, node, now).unwrap_or_else(|error| self.fail(error));
            }
            ServerEvent::Paired(pairing) => return self.on_paired(*pairing, node, now),
            ServerEvent::Match(game, answer, relay) => {
                return self.on_match_answer(game, *answer, relay, node, now);
            }
            ServerEvent::MatchForgotten(game) => self.matches.forgotten(game),
            ServerEvent::MatchFailed(error) => return self.fail(error),
        }
        Effects::new()
    }

    fn on_paired(&mut self, pairing: Signed<Pairing>, node: &mut Node, now: Time) -> Effects {
        if self.searcher.view().is_none() {
            return Effects::new();
        }
        let Pairing { server, terms, ref players, .. } = pairing.body;
        let is_as_asked = Some(server) == self.login.server_key()
            && self.searcher.is_for(terms, players[Seat::Second].key == self.key);
        let header = Header::from(pairing);
        // Signing up again for a game that this profile has begun would lead to a fork.
        if LogFolder::Own.path(&self.folder, header.id()).exists() {
            // A restored database thinks that the game goes on.
            self.remind_of(vec![header.id()]);
            self.searcher.postpone(now);
            return Effects::new();
        }
        match is_as_asked.then(|| node.paired(header, now)) {
            Some(Ok(())) => self.searcher.park(terms),
            Some(Err(Denied::Busy)) => self.searcher.cancel(),
            _ => {
                self.searcher.cancel();
                return self.fail(ApiError::BadPairing);
            }
        }
        Effects::new()
    }

    fn on_match_answer(
        &mut self,
        game: GameId,
        followed: FollowedMatch,
        relay: Option<Located>,
        node: &mut Node,
        now: Time,
    ) -> Effects {
        let held = node.awaiting_ruling().into_iter().find(|held| held.id == game);
        let route = held.zip(relay).map(|(held, relay)| NetOrder::RouteTo(held.opponent, relay));
        let state = &followed.answer.state;
        let (is_ruled, is_requeued) = (state.result.is_some(), state.requeued.is_some());
        self.matches.hear(game, followed, node, now);
        if is_ruled {
            if let Some(search) = self.searcher.take_after_ruling(is_requeued) {
                self.search(search);
            }
            self.login.refresh();
        }
        route.map(Effect::Net).into_iter().collect()
    }

    fn remind_of(&mut self, games: Vec<GameId>) {
        if let Some(api) = (!games.is_empty()).then(|| self.login.api()).flatten() {
            let with_path = |game| (game, LogFolder::Own.path(&self.folder, game));
            self.reminders.spawn(reminder::remind(api, games.into_iter().map(with_path).collect()));
        }
    }

    fn on_reminded(&mut self, reminded: Reminded, node: &mut Node, now: Time) -> Effects {
        let Reminded { taken, unanswered } = reminded;
        self.reminded.retain(|game| !unanswered.contains(game));
        if !taken.is_empty() {
            self.login.refresh();
        }
        let mut effects = Effects::new();
        for log in taken {
            match node.log(log.id()) {
                Some(_) => node.refereed(log.id(), log.items(), true, now),
                None => effects.push(Effect::Amend(log.into())),
            }
        }
        effects
    }
}
