//! All that Wuzi does without a window. A front sends [`Command`]s and is handed [`Update`]s; the
//! network and the disk are on a thread of their own. It serves this workspace alone, and is no
//! public API.
#![doc(hidden)]

mod account;
mod archive;
mod clock;
mod local;
mod net;
mod profile;
mod view;
mod worker;

use std::{io, path::PathBuf, sync::Arc, thread::JoinHandle};

pub use account::{AccountClient, ApiError, OnlineCommand, OnlineView, Search, ServerAddress};
pub use archive::{
    ArchiveCommand, ArchiveView, Contents, GameRef, ImportReport, Listed, OpenError, Source,
    Volume, read_games,
};
pub use clock::now;
pub use local::{Computer, LocalCommand, LocalGame, Opponent};
pub use net::{
    BadDestination, Checkup, DEFAULT_PORT, Destination, Finding, Interface, InterfaceKind,
    Invitation, PeerCheck, ServerCheck, Transport, interface_names, peer_id,
};
pub use profile::disk::export;
pub use profile::{
    Language, Preferences, Problem, Profile, ProfileError, ReadError, Record, Settings, Summary,
    Theme, read_log,
};
use tokio::sync::mpsc;
pub use view::{Joining, Mismatch, Neighbour, Table, View};
use wuzi_protocol::{Denied, Malformed, Name, Notice, PlayerKey, Role, Terms};
pub use wuzi_referee::Appeal;

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub role: Role,
    /// The nickname for this run, in place of the profile's.
    pub name: Option<Name>,
    /// Zero takes any port that is free.
    pub port: Option<u16>,
    /// The interfaces for this run, in place of the profile's.
    pub interfaces: Vec<String>,
    /// Leaves mDNS off, so that only given and remembered addresses are dialled.
    pub without_discovery: bool,
    /// Leaves the profile's own games alone, for a front that cannot play them.
    pub without_games: bool,
}

impl Options {
    /// For a client that must touch no network: loopback alone, any port, no discovery.
    pub fn loopback() -> Self {
        let interfaces = vec![net::loopback_name()];
        Self { port: Some(0), interfaces, without_discovery: true, ..Self::default() }
    }
}

#[derive(Clone, Debug)]
pub enum Command {
    Node(wuzi_protocol::Command),
    Local(LocalCommand),
    Online(OnlineCommand),
    Set(Setting),
    Join(Destination),
    /// Tries every known player again, and after a few seconds puts a [`Checkup`] in the view.
    /// It tries that server too, or else the one that the profile is logged in to.
    CheckNetwork(Option<ServerAddress>),
    /// For a profile that is a copy of another: see [`Profile::renew_key`].
    RenewKey,
    Archive(ArchiveCommand),
    /// Drops the first of the view's problems.
    DismissProblem,
}

impl From<wuzi_protocol::Command> for Command {
    fn from(command: wuzi_protocol::Command) -> Self {
        Self::Node(command)
    }
}

impl From<LocalCommand> for Command {
    fn from(command: LocalCommand) -> Self {
        Self::Local(command)
    }
}

impl From<OnlineCommand> for Command {
    fn from(command: OnlineCommand) -> Self {
        Self::Online(command)
    }
}

impl From<ArchiveCommand> for Command {
    fn from(command: ArchiveCommand) -> Self {
        Self::Archive(command)
    }
}

impl From<Setting> for Command {
    fn from(setting: Setting) -> Self {
        Self::Set(setting)
    }
}

/// A change that is saved in the profile.
#[derive(Clone, Debug)]
pub enum Setting {
    Name(Name),
    Preferences(Preferences),
    Invisible(bool),
    Interfaces(Vec<String>),
    Terms(Terms),
    OnlineTerms(Terms),
    /// With the name to list them under, or with none to lift it.
    Muted(PlayerKey, Option<Name>),
    Blocked(PlayerKey, Option<Name>),
}

#[derive(Clone, Debug)]
pub enum Update {
    View(Arc<View>),
    Notice(Notice),
    Denied(Denied),
    /// A peer was dropped for a frame that is no message.
    Rubbish(PlayerKey, Malformed),
    Opened(Result<Contents, OpenError>),
    Imported(ImportReport),
    Saved(PathBuf),
    LoggedIn,
    PasswordChanged,
    OnlineFailed(ApiError),
    Ticket(u64),
}

/// Dropping a client sends what is left to send, says goodbye and waits for its thread.
pub struct Client {
    commands: Option<mpsc::UnboundedSender<Command>>,
    thread: Option<JoinHandle<()>>,
}

impl Client {
    /// Returns with the first view. Later updates go to `publish`, on the client's thread.
    pub fn start(
        profile: Profile,
        options: Options,
        publish: impl FnMut(Update) + Send + 'static,
    ) -> io::Result<(Self, Arc<View>)> {
        let new_runtime = || tokio::runtime::Builder::new_current_thread().enable_all().build();
        let runtime = new_runtime()?;
        let (commands, mut inbox) = mpsc::unbounded_channel();
        let (first_view, opened) = std::sync::mpsc::channel();
        let thread = std::thread::Builder::new().name("client".into()).spawn(move || {
            let (mut runtime, mut first_view) = (Some(runtime), Some(first_view));
            let mut next: Option<worker::Parts> = Some((profile, options, Box::new(publish)));
            // A new key gets a new runtime, since the old one's tasks hold the port.
            while let Some(parts) = next.take()
                && let Some(runtime) = runtime.take().or_else(|| new_runtime().ok())
            {
                next = runtime.block_on(async {
                    let mut worker = worker::Worker::new(parts);
                    let view = worker.open();
                    match first_view.take() {
                        Some(first_view) => _ = first_view.send(view),
                        None => worker.publish_now(),
                    }
                    worker.run(&mut inbox).await
                });
                // A name lookup that hangs must not hold up the exit.
                runtime.shutdown_background();
            }
        })?;
        Ok((
            Self { commands: Some(commands), thread: Some(thread) },
            opened.recv().map_err(io::Error::other)?,
        ))
    }

    pub fn send(&self, command: impl Into<Command>) {
        if let Some(commands) = &self.commands {
            let _ = commands.send(command.into());
        }
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.commands = None;
        if let Some(thread) = self.thread.take() {
            let _ = thread.join();
        }
    }
}
