//! A front's hold on its guests.

use std::{
    io,
    net::{Ipv4Addr, SocketAddr},
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
    thread::{self, JoinHandle},
    time::Duration,
};

use tokio::{runtime, sync::mpsc};
use wuzi_client::{
    Invitation, Options, View,
    tournament::{Plan, Stage},
};
use wuzi_protocol::{EventId, Name};

use crate::{
    GuestId, GuestsView,
    reception::{Call, Reception},
};

/// How guests are served this time. None of it is saved.
#[derive(Clone, Debug)]
pub struct Setup {
    /// The folder of the host's profile.
    pub profile: PathBuf,
    /// In place of the host's private addresses and the port of last time. An unspecified address
    /// stands for those addresses and loopback, and port zero for last time's or any.
    pub listen: Option<SocketAddr>,
    /// The port of the first guest's player. The others take those after it; zero is any for all.
    pub player_port: Option<u16>,
    /// Leaves mDNS off, so that guests meet only each other and their host.
    pub without_discovery: bool,
    /// Whether being on outlasts this run.
    pub term: Term,
    /// How long a request may take to arrive. The other waits are multiples of it.
    pub patience: Duration,
}

/// For how long guests are on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Term {
    /// From [`GuestCommand::Start`] to [`GuestCommand::Stop`], across launches.
    UntilStopped,
    /// From the start of this run to its end, which changes nothing for the next.
    ThisRun {
        /// Whether all are admitted from the start.
        admits_all: bool,
    },
}

impl Setup {
    /// The usual ports, on all that the host has chosen, until stopped.
    pub fn new(profile: &Path) -> Self {
        Self {
            profile: profile.into(),
            listen: None,
            player_port: None,
            without_discovery: false,
            term: Term::UntilStopped,
            patience: Duration::from_secs(5),
        }
    }

    /// For a front whose own player has these options: guests stay on loopback if that does.
    pub fn beside(profile: &Path, options: &Options) -> Self {
        let is_local =
            options.without_discovery && options.interfaces == Options::loopback().interfaces;
        if is_local { Self::loopback(profile) } else { Self::new(profile) }
    }

    /// For a test: the page on loopback, any ports, and no discovery.
    pub fn loopback(profile: &Path) -> Self {
        let listen = Some((Ipv4Addr::LOCALHOST, 0).into());
        Self { listen, player_port: Some(0), without_discovery: true, ..Self::new(profile) }
    }
}

/// What guests need to know of their host.
#[derive(Clone, Debug, PartialEq)]
pub struct Inviter {
    pub(crate) name: Name,
    /// Empty means all.
    pub(crate) interfaces: Vec<String>,
    /// Where the host's own player is, if in the hall.
    pub(crate) invitation: Option<Invitation>,
    /// Whether another computer is linked, which shows that the network lets devices meet.
    pub(crate) has_company: bool,
    /// The tournament that the host directs and has yet to start, which newcomers come for.
    pub(crate) event: Option<Box<(EventId, Plan)>>,
}

impl Inviter {
    /// A host who has a player of their own.
    pub fn of(view: &View) -> Self {
        let mut directed = view.tournaments.iter().filter(|it| it.desk.is_some());
        let event = directed.find(|it| it.stage == Stage::Entering);
        Self {
            event: event.map(|it| (it.id, it.plan.clone()).into()),
            invitation: view.invitation.clone().filter(|_| !view.settings.invisible),
            has_company: view.nearby.iter().any(|other| other.host.is_none() && !other.is_bot),
            ..Self::alone(view.settings.name.clone(), view.settings.interfaces.clone())
        }
    }

    /// A host who does not play. No interfaces means all.
    pub fn alone(name: Name, interfaces: Vec<String>) -> Self {
        Self { name, interfaces, invitation: None, has_company: false, event: None }
    }
}

/// What a host does about guests.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GuestCommand {
    /// Opens the port, or tries again to.
    Start,
    /// Closes the port and ends the players. The link and the guests are kept for the next start.
    Stop,
    /// Lets in whoever waits under that number.
    Admit(u16),
    /// Turns them away.
    Refuse(u16),
    /// Whether whoever has the link is let in unasked, those who wait included.
    AdmitAll(bool),
    /// Resigns that guest's game, and deletes their key and games.
    Remove(GuestId),
    /// Makes the old link useless to newcomers. Admitted guests stay.
    RenewLink,
}

/// The thread that serves guests. Dropping this waits until their players have said goodbye.
pub struct Guests {
    calls: mpsc::UnboundedSender<Call>,
    inviter: Mutex<Inviter>,
    thread: Option<JoinHandle<()>>,
}

impl Guests {
    /// Returns at once, and resumes if guests were on. Each new view goes to `publish`, on the
    /// guests' thread, where it must not wait.
    pub fn open(
        setup: Setup,
        inviter: Inviter,
        publish: impl FnMut(Arc<GuestsView>) + Send + 'static,
    ) -> io::Result<Self> {
        let runtime = runtime::Builder::new_current_thread().enable_all().build()?;
        let (calls, inbox) = mpsc::unbounded_channel();
        let reception = Reception::new(setup, inviter.clone(), calls.clone(), Box::new(publish));
        let thread = thread::Builder::new()
            .name("guests".into())
            .spawn(move || runtime.block_on(reception.run(inbox)))?;
        Ok(Self { calls, inviter: inviter.into(), thread: Some(thread) })
    }

    /// Returns at once. Commands are carried out in order.
    pub fn send(&self, command: GuestCommand) {
        let _ = self.calls.send(Call::Command(command));
    }

    /// Takes the host as they now are. It costs nothing if they are as they were.
    pub fn follow(&self, inviter: Inviter) {
        let mut last = self.inviter.lock().unwrap_or_else(PoisonError::into_inner);
        if *last != inviter {
            last.clone_from(&inviter);
            let _ = self.calls.send(Call::Follow(inviter));
        }
    }
}

impl Drop for Guests {
    fn drop(&mut self) {
        let _ = self.calls.send(Call::Quit);
        if let Some(thread) = self.thread.take() {
            let _ = thread.join();
        }
    }
}
