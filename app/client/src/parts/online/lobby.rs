//! What the server pushes beside the player's own ticket and match: friends and challenges, the
//! lobby, one player's page, and a game that is watched.

use std::{sync::Arc, time::Duration};

use tokio::task::AbortHandle;
use wuzi_lobby::{Broadcast, Friends, Lobby, PlayerPage, socket::Question};
use wuzi_protocol::{Command, Denied, GameId, Node, Status, Time, api::Username, log::file};

use crate::{
    ApiError, LobbyView, Reach, Update,
    account::tasks::{News, ServerTask},
    parts::{Effect, Effects, tell},
};

/// Dropping it ends the task.
struct Following(AbortHandle);

impl Drop for Following {
    fn drop(&mut self) {
        self.0.abort();
    }
}

fn follow(task: impl Future<Output = ()> + Send + 'static) -> Option<Following> {
    Some(Following(tokio::spawn(task).abort_handle()))
}

/// For one session.
#[derive(Default)]
pub(super) struct Follower {
    view: LobbyView,
    friends: Option<Following>,
    page: Option<Following>,
    player: Option<Following>,
    game: Option<Following>,
}

impl Follower {
    /// Shows the player as online, and hears of challenges. A server that was too old is tried again.
    pub(super) fn connect(&mut self, task: ServerTask) {
        if self.friends.as_ref().is_none_or(|friends| friends.0.is_finished()) {
            let question = |revision| Question::Friends { revision };
            self.friends =
                follow(task.keep_up(question, |it: &Friends| it.revision, News::Friends));
        }
    }

    pub(super) fn follow_page(&mut self, page: Option<(u16, ServerTask)>) {
        self.view.page = page.as_ref().map_or(0, |(page, _)| *page);
        // The old page stays in view until the next has come.
        self.view.lobby.take_if(|_| page.is_none());
        self.page = page.and_then(|(page, task)| {
            let question = move |revision| Question::Lobby { page, revision };
            follow(task.keep_up(
                question,
                |it: &Lobby| it.revision,
                move |it| News::Lobby(page, it),
            ))
        });
    }

    pub(super) fn follow_player(&mut self, player: Option<(Username, ServerTask)>) {
        self.view.player = player.as_ref().map(|(name, _)| (name.clone(), None));
        self.player = player.and_then(|(name, task)| {
            let text = name.name().to_string();
            let question = move |revision| Question::Player { name: text.clone(), revision };
            let news = move |page| News::Player(name.clone(), page);
            follow(task.keep_up(question, |it: &PlayerPage| it.revision, news))
        });
    }

    pub(super) fn watch(&mut self, game: GameId, task: ServerTask) {
        let question = move |revision| Question::Game { game, revision };
        let news = move |broadcast| News::Game(game, broadcast);
        self.view.watched = Some(game);
        self.game = follow(task.keep_up(question, |it: &Broadcast| it.revision, news));
    }

    pub(super) fn observe(&mut self, status: &Status) {
        if self.view.watched.take_if(|game| *status != Status::Watching(*game)).is_some() {
            self.game = None;
        }
    }

    /// It goes from view at once, though the server has yet to say so.
    pub(super) fn drop_challenge(&mut self, ticket: u64) {
        Arc::make_mut(&mut self.view.friends).challenges.retain(|seek| seek.ticket != ticket);
    }

    /// Fails if the session has ended.
    pub(super) fn hear(
        &mut self,
        news: News,
        node: &mut Node,
        now: Time,
    ) -> Result<Effects, ApiError> {
        let view = &mut self.view;
        match news {
            News::Friends(Ok(friends)) => {
                (view.reach, view.friends) = (Reach::Open, friends.into())
            }
            News::Friends(Err(error)) => {
                view.reach = match error.code() {
                    "not_logged_in" => return Err(error),
                    "not_found" => Reach::OldServer,
                    _ => Reach::Lost,
                };
                Arc::make_mut(&mut view.friends).challenges.clear();
            }
            News::Lobby(page, lobby) if page == view.page && self.page.is_some() => {
                view.lobby = lobby.ok().map(Arc::new);
            }
            News::Lobby(..) => {}
            News::Player(name, page) => {
                let asked = view.player.as_mut().filter(|(asked, _)| *asked == name);
                asked.into_iter().for_each(|(_, shown)| *shown = Some(page.clone().map(Arc::new)));
            }
            News::Game(game, broadcast) if view.watched == Some(game) => {
                return Ok(self.show(game, broadcast, node, now));
            }
            News::Game(..) => {}
        }
        Ok(Effects::new())
    }

    fn show(
        &mut self,
        game: GameId,
        broadcast: Result<Broadcast, ApiError>,
        node: &mut Node,
        now: Time,
    ) -> Effects {
        let is_lost = match broadcast {
            Ok(Broadcast { log, turn_ms, over, .. }) => {
                if let Some(log) = log.and_then(|blob| file::read(&blob.0).ok()) {
                    node.hear_broadcast(&log, Duration::from_millis(turn_ms), now);
                }
                self.game.take_if(|_| over);
                over && node.log(game).is_none_or(|log| !log.has_started())
            }
            Err(error) => error.is_final(),
        };
        let mut effects = if is_lost { tell(Update::Denied(Denied::Gone)) } else { Effects::new() };
        effects.extend(is_lost.then_some(Effect::Node(Command::Leave(game))));
        effects
    }

    pub(super) fn view(&self) -> &LobbyView {
        &self.view
    }
}
