//! The player's account: requests that are made once and answered once.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use tokio::task::JoinSet;
use wuzi_lobby::{Friends, PlayedMatch, PlayerPage, ServerLink, socket::Question};
use wuzi_protocol::{
    GameId, PlayerKey,
    api::{Credentials, PlayerRating, Secret, Session, Username},
    log::file,
};
use wuzi_rules::Rule;

use crate::{
    AccountClient, ApiError, OnlineView, Relation, ServerAddress, Summary, Update,
    account::{Account, reminder},
    parts::{Effect, Effects, next_done, report, tell},
    profile::{LogFolder, disk},
};

/// A page of history this long may have another after it.
const HISTORY_PAGE: usize = 50;

pub(crate) enum Answer {
    LoggedIn(AccountClient, Session),
    PasswordChanged,
    Deleted,
    Refreshed(PlayerRating, Option<Box<PlayerPage>>, Vec<PlayedMatch>),
    Ranked(Option<Rule>, Vec<PlayerRating>),
    MoreHistory(Vec<PlayedMatch>),
    /// What came of it is pushed.
    Done,
    Downloaded(GameId, Vec<u8>),
}

/// What came of an answer.
pub(super) struct Turn {
    /// The session that there was, if any, has ended.
    pub(super) has_new_session: bool,
    pub(super) effects: Effects,
}

impl From<Effects> for Turn {
    fn from(effects: Effects) -> Self {
        Self { has_new_session: false, effects }
    }
}

/// A link must not lift a block.
async fn befriend(api: &AccountClient, name: &Username) -> Result<(), ApiError> {
    let Friends { blocked, .. } = api.ask(Question::Friends { revision: 0 }).await?;
    let is_same =
        |other: &String| other.parse::<Username>().is_ok_and(|it| it.folded() == name.folded());
    if blocked.iter().any(is_same) {
        Ok(())
    } else {
        api.relate(name, Relation::Friend, true).await
    }
}

pub(super) struct Login {
    folder: PathBuf,
    account: Account,
    api: Option<AccountClient>,
    view: OnlineView,
    requests: JoinSet<Result<Answer, ApiError>>,
}

impl Login {
    pub(super) fn new(folder: &Path, account: Account) -> Self {
        let view = OnlineView {
            server: account.server.clone(),
            username: account.username.clone(),
            is_logged_in: account.session.is_some(),
            ..OnlineView::default()
        };
        Self { folder: folder.into(), account, api: None, view, requests: JoinSet::new() }
    }

    /// Made when first needed, since loading certificates would slow every launch.
    pub(super) fn api(&mut self) -> Option<AccountClient> {
        if let Some(session) = self.account.session.as_ref().filter(|_| self.api.is_none()) {
            let address = self.account.server.parse();
            match address.and_then(|address| AccountClient::new(address, None)) {
                Ok(api) => self.api = Some(api.with_token(session.token.clone()).with_socket()),
                Err(error) => self.view.error = Some(error),
            }
        }
        self.api.clone()
    }

    pub(super) fn log_in(
        &mut self,
        server: String,
        username: String,
        password: Secret,
        register: bool,
    ) {
        self.ask(async move {
            let credentials = Credentials { username, password };
            let ServerLink { address, invitation, from } = ServerLink::read(&server);
            let api = AccountClient::find(address.parse::<ServerAddress>()?).await?;
            if register {
                api.register(&credentials, invitation).await?;
            }
            let session = api.log_in(&credentials).await?;
            let api = api.with_token(session.token.clone());
            if let Some(sender) = from.and_then(|name| name.parse().ok()) {
                // The sender may be gone, or the server too old.
                let _ = befriend(&api, &sender).await;
            }
            Ok(Answer::LoggedIn(api, session))
        });
    }

    pub(super) fn forget_session(&mut self) -> Turn {
        self.adopt(Account { session: None, ..self.account.clone() })
    }

    pub(super) fn change_password(&mut self, password: Secret, new_password: Secret) {
        self.ask_with(|api| async move {
            api.change_password(password, new_password).await.map(|()| Answer::PasswordChanged)
        });
    }

    pub(super) fn delete_account(&mut self, password: Secret) {
        self.ask_with(
            |api| async move { api.delete_account(password).await.map(|()| Answer::Deleted) },
        );
    }

    pub(super) fn refresh(&mut self) {
        let name = self.account.username.parse::<Username>().map(|name| name.name().to_string());
        self.ask_with(|api| async move {
            let (me, history) = tokio::try_join!(api.me(), api.history(None))?;
            let page = match name {
                Ok(name) => api.ask(Question::Player { name, revision: 0 }).await.ok(),
                Err(_) => None,
            };
            Ok(Answer::Refreshed(me, page, history))
        });
        self.rank_by(self.view.ranked_by);
    }

    pub(super) fn rank_by(&mut self, rule: Option<Rule>) {
        self.view.ranked_by = rule;
        self.ask_with(|api| async move { Ok(Answer::Ranked(rule, api.leaderboard(rule).await?)) });
    }

    pub(super) fn relate(&mut self, name: Username, relation: Relation, is_on: bool) {
        self.ask_with(|api| async move {
            api.relate(&name, relation, is_on).await.map(|()| Answer::Done)
        });
    }

    pub(super) fn decline(&mut self, ticket: u64) {
        self.ask_with(|api| async move {
            match api.decline(ticket).await {
                Err(error) if error.code() != "not_found" => Err(error),
                _ => Ok(Answer::Done),
            }
        });
    }

    pub(super) fn fetch_more_history(&mut self) {
        let before = self.view.history.last().map(|oldest| oldest.record.ticket);
        self.ask_with(|api| async move { api.history(before).await.map(Answer::MoreHistory) });
    }

    pub(super) fn download(&mut self, game: GameId) {
        self.ask_with(|api| async move { Ok(Answer::Downloaded(game, api.download(game).await?)) });
    }

    pub(super) fn dismiss_error(&mut self) {
        self.view.error = None;
    }

    pub(super) async fn next(&mut self) -> Result<Answer, ApiError> {
        next_done(&mut self.requests).await
    }

    pub(super) fn handle(&mut self, answer: Result<Answer, ApiError>) -> Turn {
        let view = &mut self.view;
        match answer {
            Ok(Answer::LoggedIn(api, session)) => {
                let (server, username) = (api.address().to_string(), session.username.clone());
                tracing::info!(server, "logged in");
                let mut turn = self.adopt(Account { server, username, session: Some(session) });
                self.api = Some(api.with_socket());
                self.refresh();
                turn.effects.push(Effect::Tell(Update::LoggedIn));
                turn
            }
            Ok(Answer::PasswordChanged) => tell(Update::PasswordChanged).into(),
            Ok(Answer::Deleted) => self.forget_session(),
            Ok(Answer::Refreshed(standing, page, history)) => {
                view.has_more_history = history.len() >= HISTORY_PAGE;
                (view.standing, view.own_page, view.history) =
                    (Some(standing), page.map(Arc::from), history.into());
                vec![Effect::RemindServer].into()
            }
            Ok(Answer::Ranked(rule, leaders)) => {
                if rule == view.ranked_by {
                    view.leaderboard = leaders.into();
                }
                Effects::new().into()
            }
            Ok(Answer::Done) => Effects::new().into(),
            Ok(Answer::MoreHistory(older)) => {
                view.has_more_history = older.len() >= HISTORY_PAGE;
                let oldest = view.history.last().map_or(u64::MAX, |played| played.record.ticket);
                let older = older.into_iter().filter(|played| played.record.ticket < oldest);
                Arc::make_mut(&mut view.history).extend(older);
                Effects::new().into()
            }
            Ok(Answer::Downloaded(game, bytes)) => self.keep_download(game, &bytes),
            Err(error) => self.fail(error),
        }
    }

    /// Those of these games that the server's history should have and does not. They come in the
    /// order of play, which ratings follow.
    pub(super) fn lacking(&self, finished: &[Summary]) -> Vec<GameId> {
        let OnlineView { standing, history, has_more_history, .. } = &self.view;
        let Some(server) = self.server_key().filter(|_| standing.is_some()) else {
            return Vec::new();
        };
        let own = finished.iter().rev().filter(|game| game.server == Some(server));
        let lost = own
            .take(HISTORY_PAGE)
            .filter(|game| reminder::is_forgotten(game, history, *has_more_history));
        let mut lost: Vec<GameId> = lost.map(|game| game.game).collect();
        lost.reverse();
        lost
    }

    pub(super) fn server_key(&self) -> Option<PlayerKey> {
        self.account.session.as_ref().map(|session| session.server)
    }

    pub(super) fn address(&self) -> Option<ServerAddress> {
        self.account.session.as_ref().and_then(|_| self.account.server.parse().ok())
    }

    pub(super) fn view(&self) -> OnlineView {
        OnlineView { is_busy: !self.requests.is_empty(), ..self.view.clone() }
    }

    pub(super) fn close(self) -> Account {
        self.account
    }

    fn adopt(&mut self, account: Account) -> Turn {
        let effects = report(account.save(&self.folder));
        *self = Self::new(&self.folder, account);
        Turn { has_new_session: true, effects }
    }

    fn fail(&mut self, error: ApiError) -> Turn {
        tracing::warn!(?error, "a request to the server failed");
        let mut turn = match error.code() {
            "not_logged_in" => self.forget_session(),
            _ => Effects::new().into(),
        };
        self.view.error = (!error.is_news()).then(|| error.clone());
        turn.effects.push(Effect::Tell(Update::OnlineFailed(error)));
        turn
    }

    fn ask(&mut self, request: impl Future<Output = Result<Answer, ApiError>> + Send + 'static) {
        self.view.error = None;
        self.requests.spawn(request);
    }

    fn ask_with<F>(&mut self, request: impl FnOnce(AccountClient) -> F)
    where
        F: Future<Output = Result<Answer, ApiError>> + Send + 'static,
    {
        if let Some(api) = self.api() {
            self.ask(request(api));
        }
    }

    fn keep_download(&mut self, game: GameId, bytes: &[u8]) -> Turn {
        let Some(log) = file::read(bytes).ok().filter(|log| log.id() == game) else {
            return self.fail(ApiError::BadPairing);
        };
        let path = LogFolder::Downloaded.path(&self.folder, game);
        let saved = match disk::save(&path, bytes) {
            Ok(()) => Effect::Tell(Update::Saved(path)),
            Err(problem) => Effect::Report(problem),
        };
        vec![Effect::Show(log.into()), saved].into()
    }
}
