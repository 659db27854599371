//! The guests' thread. It takes calls from the front and the pages, and turns the service on and off.

use std::{collections::BTreeSet, net::IpAddr, sync::Arc, time::Duration};

use tokio::{
    sync::{mpsc, oneshot, watch},
    time::{MissedTickBehavior, interval},
};
use wuzi_client::now;
use wuzi_protocol::Name;

use crate::{
    GuestCommand, GuestsView, Inviter, Setup, Term, Trouble,
    pages::Standing,
    players::Players,
    register::{Book, Credentials, Crowded},
    service::Service,
    store::Store,
};

const CHORES_EVERY: Duration = Duration::from_secs(2);
/// Each player takes about a dozen, and macOS starts a program with 256.
const FILES_NEEDED: u64 = 4096;

pub(crate) type Calls = mpsc::UnboundedSender<Call>;

pub(crate) enum Call {
    Command(GuestCommand),
    Follow(Inviter),
    Quit,
    /// A player has changed, or a page has closed.
    Look,
    Visit(Visit),
}

/// What the server has to say. While guests are off, it gets no answer.
pub(crate) enum Visit {
    /// Another machine has connected.
    FromAfar,
    /// Whether these are good for anything.
    Check(Credentials, oneshot::Sender<bool>),
    Enter(Credentials, oneshot::Sender<watch::Receiver<Standing>>),
    Knock(Credentials, Name, IpAddr, oneshot::Sender<Result<(), Crowded>>),
    Withdraw(Credentials),
}

/// Tells the reception of a visit, and waits for its answer.
pub(crate) async fn ask<T>(
    calls: &Calls,
    visit: impl FnOnce(oneshot::Sender<T>) -> Visit,
) -> Option<T> {
    let (sender, answer) = oneshot::channel();
    let _ = calls.send(Call::Visit(visit(sender)));
    answer.await.ok()
}

pub(crate) struct Reception {
    setup: Setup,
    inviter: Inviter,
    calls: Calls,
    players: Players,
    service: Option<Service>,
    /// What went wrong in turning it on or off.
    trouble: Option<Trouble>,
    view: Arc<GuestsView>,
    publish: Box<dyn FnMut(Arc<GuestsView>) + Send>,
}

impl Reception {
    pub(crate) fn new(
        setup: Setup,
        inviter: Inviter,
        calls: Calls,
        publish: Box<dyn FnMut(Arc<GuestsView>) + Send>,
    ) -> Self {
        let own = calls.clone();
        let players = Players::new(setup.clone(), move || _ = own.send(Call::Look));
        let (service, trouble, view) = Default::default();
        Self { setup, inviter, calls, players, service, trouble, view, publish }
    }

    pub(crate) async fn run(mut self, mut inbox: mpsc::UnboundedReceiver<Call>) {
        self.start(self.setup.term != Term::UntilStopped);
        let mut chores = interval(CHORES_EVERY);
        chores.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            self.settle();
            tokio::select! {
                call = inbox.recv() => match call {
                    Some(Call::Quit) | None => break,
                    Some(call) => self.take(call).await,
                },
                Some(done) = self.players.next() => self.players.handle(done, &self.inviter, now()),
                _ = chores.tick(), if self.service.is_some() => self.follow_network(),
            }
        }
        self.stop().await;
        loop {
            self.players.tend(&BTreeSet::new(), false, now());
            let Some(done) = self.players.next().await else { return };
            self.players.handle(done, &self.inviter, now());
        }
    }

    async fn take(&mut self, call: Call) {
        match (call, &mut self.service) {
            (Call::Command(GuestCommand::Start), None) => self.start(true),
            (Call::Command(command), Some(service)) => {
                service.command(command);
                self.trouble = None;
                if command == GuestCommand::Stop {
                    self.stop().await;
                }
            }
            (Call::Follow(inviter), _) => {
                if inviter.invitation != self.inviter.invitation {
                    self.players.introduce(&inviter);
                }
                self.inviter = inviter;
            }
            (Call::Visit(visit), Some(service)) => service.receive(visit),
            _ => {}
        }
    }

    /// Unless it is asked for, it starts only if it was on.
    fn start(&mut self, is_asked: bool) {
        let loaded = Store::new(&self.setup.profile).load();
        // A damaged file has been set aside by now, and the host may not have been shown so.
        let damage = self.trouble.take().filter(|it| matches!(it, Trouble::Damaged { .. }));
        self.trouble = loaded.as_ref().err().cloned().or(damage);
        let book = match loaded {
            Ok(book) if is_asked || book.is_on => book,
            Err(Trouble::Damaged { .. }) if is_asked => Book::blank(),
            _ => return,
        };
        if let Err(error) = rlimit::increase_nofile_limit(FILES_NEEDED) {
            tracing::warn!(%error, "cannot allow more open files");
        }
        let service = self.service.insert(Service::start(&self.setup, book, self.calls.clone()));
        service.resume_games(&mut self.players, &self.inviter);
        self.follow_network();
    }

    async fn stop(&mut self) {
        if let Some(service) = self.service.take() {
            self.trouble = service.close().await.err();
        }
    }

    fn follow_network(&mut self) {
        self.service.iter_mut().for_each(|service| service.follow_network(&self.inviter));
    }

    fn settle(&mut self) {
        let mut view = match &mut self.service {
            Some(service) => {
                service.settle(&mut self.players, &self.inviter);
                service.view(&self.players, &self.inviter, &self.view)
            }
            None => {
                self.players.tend(&BTreeSet::new(), false, now());
                GuestsView::default()
            }
        };
        view.trouble = view.trouble.or_else(|| self.trouble.clone());
        if *self.view != view {
            self.view = view.into();
            (self.publish)(self.view.clone());
        }
    }
}
