//! The search for an opponent.

use std::time::Duration;

use tokio::{sync::oneshot, task::JoinSet};
use wuzi_lobby::SeekRequest;
use wuzi_protocol::{Terms, Time, api::TicketRequest};

use crate::{Search, account::tasks::ServerTask};

/// How long an earlier match of the account is given to be settled.
const POSTPONEMENT: Duration = Duration::from_secs(5);

enum State {
    Idle,
    /// Dropping the sender gives the ticket back.
    Queueing {
        search: Search,
        _cancel: oneshot::Sender<()>,
    },
    /// It met the account's earlier match, and starts again at this time or at that one's ruling.
    Postponed(Search, Time),
    /// It found a match, and goes on only if the server calls that off.
    Parked(Search),
}

pub(super) struct Searcher {
    is_bot: bool,
    state: State,
    /// The search that this one took over from. Its ticket stands until the server takes the new one.
    replaced: Option<Search>,
    tasks: JoinSet<()>,
}

impl Searcher {
    pub(super) fn new(is_bot: bool) -> Self {
        Self { is_bot, state: State::Idle, replaced: None, tasks: JoinSet::new() }
    }

    pub(super) fn begin(&mut self, search: Search, task: ServerTask) {
        let seek = search.accepts.as_ref();
        let ticket = TicketRequest {
            key: task.key,
            terms: search.terms,
            rated: seek.map(|seek| seek.rated),
            bot: self.is_bot,
            friend: search.friend.clone(),
        };
        let accepts = seek.map(|seek| seek.ticket);
        let request = SeekRequest { ticket, accepts, any_terms: true, private: search.is_private };
        self.replaced = self.view().filter(|old| old.ticket.is_some()).cloned();
        let (_cancel, cancelled) = oneshot::channel();
        // A search that is replaced must not give back the ticket that the new one may get again.
        self.tasks = JoinSet::new();
        self.tasks.spawn(task.search(request, cancelled));
        self.state = State::Queueing { search, _cancel };
    }

    pub(super) fn cancel(&mut self) {
        (self.state, self.replaced) = (State::Idle, None);
    }

    /// Ends the search, and gives the one to go back to if this one never got a ticket.
    pub(super) fn fail(&mut self) -> Option<Search> {
        let had_ticket = self.view().is_some_and(|search| search.ticket.is_some());
        self.state = State::Idle;
        self.replaced.take().filter(|_| !had_ticket)
    }

    /// Whether the player asked for such a game. The later of two friends takes the other's terms.
    pub(super) fn is_for(&self, terms: Terms, is_later: bool) -> bool {
        let mut searches = self.view().into_iter().chain(&self.replaced);
        searches.any(|search| search.terms == terms || (is_later && search.friend.is_some()))
    }

    /// Says whether the number is new.
    pub(super) fn hold_ticket(&mut self, number: u64) -> bool {
        let State::Queueing { search, .. } = &mut self.state else { return false };
        search.is_retrying = false;
        search.ticket.replace(number) != Some(number)
    }

    pub(super) fn note_retrying(&mut self) {
        if let State::Queueing { search, .. } = &mut self.state {
            search.is_retrying = true;
        }
    }

    pub(super) fn postpone(&mut self, now: Time) {
        if let Some(search) = self.view().cloned() {
            self.state = State::Postponed(search, now + POSTPONEMENT);
        }
    }

    pub(super) fn park(&mut self, terms: Terms) {
        // Back in the queue after a no-show, it is an ordinary ticket on the same terms.
        let search = self.view().cloned().map(|search| Search { terms, accepts: None, ..search });
        (self.state, self.replaced) = (search.map_or(State::Idle, State::Parked), None);
    }

    pub(super) fn deadline(&self) -> Option<Time> {
        if let State::Postponed(_, until) = self.state { Some(until) } else { None }
    }

    /// A postponed search whose time has come.
    pub(super) fn take_due(&mut self, now: Time) -> Option<Search> {
        self.deadline().filter(|at| *at <= now).and_then(|_| self.take_after_ruling(false))
    }

    /// The search to begin again, now that a match is settled.
    pub(super) fn take_after_ruling(&mut self, is_requeued: bool) -> Option<Search> {
        match std::mem::replace(&mut self.state, State::Idle) {
            State::Postponed(search, _) => Some(search),
            State::Parked(search) => is_requeued.then_some(search),
            other => {
                self.state = other;
                None
            }
        }
    }

    pub(super) fn is_for_friend(&self) -> bool {
        self.view().is_some_and(|search| search.friend.is_some())
    }

    pub(super) fn view(&self) -> Option<&Search> {
        match &self.state {
            State::Queueing { search, .. } | State::Postponed(search, _) => Some(search),
            State::Idle | State::Parked(_) => None,
        }
    }

    /// Returns once the ticket has been given back.
    pub(super) async fn close(&mut self) {
        self.cancel();
        while self.tasks.join_next().await.is_some() {}
    }
}
