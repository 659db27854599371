//! One guest's player, which all their pages share.

use std::{
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use tokio::sync::{broadcast, watch};
use wuzi_client::{
    ArchiveCommand, Client, Command, Destination, Host, LocalCommand, Options, Problem, Profile,
    TournamentCommand, Update, View, now, tournament::Participation,
};
use wuzi_protocol::{Act, Command as NodeCommand, EventId, TableView};

use crate::{Inviter, allowance::Allowance};

/// A page that falls further behind misses the oldest.
const MAX_QUEUED_NEWS: usize = 16;
const IDLE_STAY: Duration = Duration::from_secs(5 * 60);
const ENGAGED_STAY: Duration = Duration::from_secs(60 * 60);

pub(crate) struct GuestPlayer {
    /// Nothing once it is closed, which must not be left to the last page: it waits.
    client: Mutex<Option<Client>>,
    views: watch::Receiver<Option<Arc<View>>>,
    first_view: Arc<View>,
    news: broadcast::Sender<Update>,
    allowance: Mutex<Allowance>,
}

impl GuestPlayer {
    /// It waits for the host's thread. `notify` is called when what the host is shown has changed.
    pub(crate) fn open(
        host: &Host,
        profile: Profile,
        options: Options,
        notify: impl Fn() + Send + 'static,
    ) -> Result<Self, String> {
        let ((latest, views), news) =
            (watch::channel(None), broadcast::Sender::new(MAX_QUEUED_NEWS));
        let (teller, mut shown) = (news.clone(), None);
        let publish = move |update| match update {
            Update::View(view) => {
                let gist = Some((view.settings.name.clone(), running_games(&view).count()));
                latest.send_replace(Some(view));
                if shown != gist {
                    shown = gist;
                    notify();
                }
            }
            other => _ = teller.send(other),
        };
        let (client, view) = host.add(profile, options, publish).map_err(|it| it.to_string())?;
        if let Some(problem) = view.problems.iter().find(|it| matches!(it, Problem::NoNetwork(_))) {
            return Err(problem.to_string());
        }
        client.send(ArchiveCommand::Load);
        client.send(LocalCommand::SetPaused(false));
        let (client, allowance) = (Some(client).into(), Mutex::default());
        Ok(Self { client, views, first_view: view, news, allowance })
    }

    pub(crate) fn view(&self) -> Arc<View> {
        self.views.borrow().clone().unwrap_or_else(|| self.first_view.clone())
    }

    /// Changes with each view, and brings every other update.
    pub(crate) fn subscribe(&self) -> Subscription {
        Subscription { views: self.views.clone(), news: self.news.subscribe() }
    }

    pub(crate) fn send(&self, command: impl Into<Command>) {
        if let Some(client) = &*lock(&self.client) {
            client.send(command);
        }
    }

    /// So that the host is met even where multicast is blocked.
    pub(crate) fn meet(&self, inviter: &Inviter) {
        if let Some(invitation) = inviter.invitation.clone() {
            self.send(Command::Join(Destination::Invitation(invitation)));
        }
    }

    /// Says whether the guest's pages are together within their allowance.
    pub(crate) fn spend(&self, units: u32) -> bool {
        lock(&self.allowance).spend(units, now())
    }

    pub(crate) fn is_playing(&self) -> bool {
        running_games(&self.view()).next().is_some()
    }

    /// How long it stays in the hall with no page open.
    pub(crate) fn stay(&self) -> Duration {
        if is_engaged(&self.view()) { ENGAGED_STAY } else { IDLE_STAY }
    }

    /// So that no game starts for someone who is not looking.
    pub(crate) fn stand_down(&self) {
        self.send(NodeCommand::Withdraw);
        self.send(Command::FollowLive(false));
    }

    /// So that nobody waits for a guest who was removed. Says whether anybody would have.
    pub(crate) fn give_up(&self) -> bool {
        let view = self.view();
        running_games(&view).for_each(|game| self.send(NodeCommand::Act(game.id, Act::Resign)));
        open_entries(&view).for_each(|event| self.send(TournamentCommand::Leave(event)));
        is_engaged(&view)
    }

    /// Waits until the player has said goodbye and let go of the profile.
    pub(crate) fn close(&self) {
        let client = lock(&self.client).take();
        drop(client);
    }
}

pub(crate) struct Subscription {
    views: watch::Receiver<Option<Arc<View>>>,
    news: broadcast::Receiver<Update>,
}

impl Subscription {
    /// Gives nothing for a new view. Once the player has gone, it waits for ever.
    pub(crate) async fn next(&mut self) -> Option<Update> {
        loop {
            tokio::select! {
                Ok(()) = self.views.changed() => return None,
                news = self.news.recv() => match news {
                    Ok(update) => return Some(update),
                    Err(broadcast::error::RecvError::Lagged(_)) => {}
                    Err(broadcast::error::RecvError::Closed) => std::future::pending().await,
                },
            }
        }
    }
}

fn running_games(view: &View) -> impl Iterator<Item = &TableView> {
    view.tables
        .iter()
        .map(|table| &table.game)
        .filter(|game| game.seat.is_some() && game.is_running)
}

fn open_entries(view: &View) -> impl Iterator<Item = EventId> {
    let open = view.tournaments.iter().filter(|event| !event.stage.is_over());
    open.filter(|event| event.own.entry == Participation::Entered).map(|event| event.id)
}

fn is_engaged(view: &View) -> bool {
    running_games(view).next().is_some() || open_entries(view).next().is_some()
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
