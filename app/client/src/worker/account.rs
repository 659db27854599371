//! The player's account: requests that are made once and answered once.

use wuzi_protocol::{
    Denied, GameId,
    api::{Credentials, MatchRecord, PlayerRating, Session},
    log::file,
};

use super::Worker;
use crate::{
    AccountClient, ApiError, OnlineCommand, OnlineView, ServerAddress, Update,
    account::reminder::{self, Reminded},
    profile::disk,
};

/// A page of history this long may have another after it.
const HISTORY_PAGE: usize = 50;

pub(super) enum Answer {
    LoggedIn(AccountClient, Session),
    PasswordChanged,
    Deleted,
    Refreshed(PlayerRating, Vec<MatchRecord>, Vec<PlayerRating>),
    MoreHistory(Vec<MatchRecord>),
    Downloaded(GameId, Vec<u8>),
}

impl Worker {
    pub(super) fn resume_session(&mut self) {
        let account = &self.profile.account;
        let view = OnlineView {
            server: account.server.clone(),
            username: account.username.clone(),
            ..OnlineView::default()
        };
        self.online.view = OnlineView { is_logged_in: account.session.is_some(), ..view };
    }

    /// Made when first needed, since loading certificates would slow every launch.
    pub(super) fn api(&mut self) -> Option<AccountClient> {
        let account = &self.profile.account;
        if let Some(session) = account.session.as_ref().filter(|_| self.online.api.is_none()) {
            match account.server.parse().and_then(|address| AccountClient::new(address, None)) {
                Ok(api) => self.online.api = Some(api.with_token(session.token.clone())),
                Err(error) => self.online.view.error = Some(error),
            }
        }
        self.online.api.clone()
    }

    pub(super) fn on_online_command(&mut self, command: OnlineCommand) {
        match command {
            OnlineCommand::LogOut | OnlineCommand::DeleteAccount { .. }
                if self.online.is_in_match() =>
            {
                (self.publish)(Update::Denied(Denied::Busy));
            }
            OnlineCommand::LogIn { server, username, password, register } => self.ask(async move {
                let credentials = Credentials { username, password };
                let api = AccountClient::find(server.parse::<ServerAddress>()?).await?;
                if register {
                    api.register(&credentials).await?;
                }
                let session = api.log_in(&credentials).await?;
                Ok(Answer::LoggedIn(api.with_token(session.token.clone()), session))
            }),
            OnlineCommand::LogOut => {
                let (api, ticket) =
                    (self.api(), self.online.view.search.as_ref().and_then(|search| search.ticket));
                self.end_session();
                self.online.errands.spawn(async move {
                    let Some(api) = api else { return };
                    if let Some(ticket) = ticket {
                        let _ = api.cancel_ticket(ticket).await;
                    }
                    // The token is forgotten here either way, and expires there.
                    let _ = api.log_out().await;
                });
            }
            OnlineCommand::ChangePassword { password, new_password } => {
                self.ask_with(|api| async move {
                    api.change_password(password, new_password)
                        .await
                        .map(|()| Answer::PasswordChanged)
                });
            }
            OnlineCommand::DeleteAccount { password } => {
                self.ask_with(|api| async move {
                    api.delete_account(password).await.map(|()| Answer::Deleted)
                });
            }
            OnlineCommand::Refresh => self.ask_with(|api| async move {
                let (me, history, leaders) =
                    tokio::try_join!(api.me(), api.history(None), api.leaderboard())?;
                Ok(Answer::Refreshed(me, history, leaders))
            }),
            OnlineCommand::MoreHistory => {
                let before = self.online.view.history.last().map(|oldest| oldest.ticket);
                self.ask_with(
                    |api| async move { api.history(before).await.map(Answer::MoreHistory) },
                );
            }
            OnlineCommand::Download(game) => {
                self.ask_with(|api| async move {
                    Ok(Answer::Downloaded(game, api.download(game).await?))
                });
            }
            OnlineCommand::Search { terms, friend } => self.begin_search(terms, friend),
            OnlineCommand::CancelSearch => self.online.cancel_search(),
            OnlineCommand::DismissError => self.online.view.error = None,
        }
    }

    pub(super) fn on_answer(&mut self, answer: Result<Answer, ApiError>) {
        let view = &mut self.online.view;
        match answer {
            Ok(Answer::LoggedIn(api, session)) => {
                let account = &mut self.profile.account;
                (account.server, account.username) =
                    (api.address().to_string(), session.username.clone());
                tracing::info!(server = account.server, "logged in");
                self.set_session(Some(session));
                self.online.api = Some(api);
                (self.publish)(Update::LoggedIn);
                self.on_online_command(OnlineCommand::Refresh);
            }
            Ok(Answer::PasswordChanged) => (self.publish)(Update::PasswordChanged),
            Ok(Answer::Deleted) => self.end_session(),
            Ok(Answer::Refreshed(standing, history, leaderboard)) => {
                view.has_more_history = history.len() >= HISTORY_PAGE;
                (view.standing, view.history, view.leaderboard) =
                    (Some(standing), history, leaderboard);
                self.remind_server_of_lost_games();
            }
            Ok(Answer::MoreHistory(older)) => {
                view.has_more_history = older.len() >= HISTORY_PAGE;
                let oldest = view.history.last().map_or(u64::MAX, |record| record.ticket);
                view.history.extend(older.into_iter().filter(|record| record.ticket < oldest));
            }
            Ok(Answer::Downloaded(game, bytes)) => self.keep_download(game, &bytes),
            Err(error) => self.fail_online(error),
        }
        self.publish_now();
    }

    pub(super) fn remind_server_of_lost_games(&mut self) {
        let (view, session) = (&self.online.view, self.profile.account.session.as_ref());
        let Some(session) = session.filter(|_| view.standing.is_some()) else { return };
        let own =
            self.games.finished().iter().rev().filter(|game| game.server == Some(session.server));
        let mut lost: Vec<GameId> = own
            .take(HISTORY_PAGE)
            .filter(|game| reminder::is_forgotten(game, &view.history, view.has_more_history))
            .map(|game| game.game)
            .filter(|game| self.node.log(*game).is_none_or(|log| !log.awaits_ruling()))
            .filter(|game| self.online.reminded.insert(*game))
            .collect();
        // Ratings follow the order of play.
        lost.reverse();
        self.remind_server_of(lost);
    }

    pub(super) fn remind_server_of(&mut self, games: Vec<GameId>) {
        if let Some(api) = self.api().filter(|_| !games.is_empty()) {
            let games = games.into_iter().map(|game| (game, self.games.path(game))).collect();
            self.online.reminders.spawn(reminder::remind(api, games));
        }
    }

    pub(super) fn on_reminded(&mut self, Reminded { taken, unanswered }: Reminded) {
        self.online.reminded.retain(|game| !unanswered.contains(game));
        for log in &taken {
            if self.node.log(log.id()).is_some() {
                self.node.refereed(log.id(), log.items(), true, crate::now());
            } else {
                let amended = self.games.amend(log);
                self.report(amended);
            }
        }
        if !taken.is_empty() {
            self.on_online_command(OnlineCommand::Refresh);
        }
    }

    pub(super) fn fail_online(&mut self, error: ApiError) {
        tracing::warn!(?error, "a request to the server failed");
        if error.code() == "not_logged_in" {
            self.end_session();
        }
        self.online.view.error = Some(error.clone());
        (self.publish)(Update::OnlineFailed(error));
    }

    fn end_session(&mut self) {
        self.set_session(None);
    }

    fn set_session(&mut self, session: Option<Session>) {
        self.profile.account.session = session;
        let saved = self.profile.account.save(&self.profile.folder);
        self.report(saved);
        self.online.reset();
        self.resume_session();
    }

    fn ask(&mut self, request: impl Future<Output = Result<Answer, ApiError>> + Send + 'static) {
        self.online.view.error = None;
        self.online.requests.spawn(request);
    }

    fn ask_with<F>(&mut self, request: impl FnOnce(AccountClient) -> F)
    where
        F: Future<Output = Result<Answer, ApiError>> + Send + 'static,
    {
        if let Some(api) = self.api() {
            self.ask(request(api));
        }
    }

    /// Kept apart from the profile's own games, whose files are being appended to.
    fn keep_download(&mut self, game: GameId, bytes: &[u8]) {
        let Some(log) = file::read(bytes).ok().filter(|log| log.id() == game) else {
            return self.fail_online(ApiError::BadPairing);
        };
        let path = self.profile.folder.join("downloads").join(format!("{game}.wuzi"));
        self.show_log(&log);
        match disk::save(&path, bytes) {
            Ok(()) => (self.publish)(Update::Saved(path)),
            failed => self.report(failed),
        }
    }
}
