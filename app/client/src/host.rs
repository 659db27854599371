//! One thread, with one mDNS daemon, on which any number of players run.

use std::{
    io,
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{AtomicU64, Ordering::Relaxed},
        mpsc::{Receiver, Sender, channel},
    },
    thread::{self, JoinHandle},
};

use tokio::{runtime, sync::mpsc, task::LocalSet};

use crate::{
    Command, Options, Profile, Update, View,
    mdns::Mdns,
    net::Family,
    player::{Front, Player},
};

/// The thread. Clones share it, and it ends when they and all their clients are dropped.
#[derive(Clone)]
pub struct Host(Arc<HostThread>);

struct HostThread {
    arrivals: Option<mpsc::UnboundedSender<Arrival>>,
    thread: Option<JoinHandle<()>>,
}

struct Arrival {
    profile: Profile,
    options: Options,
    front: Front,
    /// Takes the first view, and is dropped once the player has let go of the profile.
    presence: Sender<Arc<View>>,
}

/// A front's hold on one player. Dropping it sends what is left to send, says goodbye and waits
/// until that is done.
pub struct Client {
    commands: Option<mpsc::UnboundedSender<Command>>,
    commands_sent: AtomicU64,
    presence: Mutex<Receiver<Arc<View>>>,
    _host: Host,
}

impl Host {
    /// Starts the thread, with no player yet.
    pub fn start() -> io::Result<Self> {
        let runtime = runtime::Builder::new_current_thread().enable_all().build()?;
        let (arrivals, mut arriving) = mpsc::unbounded_channel();
        let thread = thread::Builder::new().name("client".into()).spawn(move || {
            LocalSet::new().block_on(&runtime, async {
                let (mdns, family) = (Mdns::default(), Family::default());
                while let Some(arrival) = arriving.recv().await {
                    tokio::task::spawn_local(stay(arrival, mdns.clone(), family.clone()));
                }
            });
            // A name lookup that hangs must not hold up the exit.
            runtime.shutdown_background();
        })?;
        Ok(Self(Arc::new(HostThread { arrivals: Some(arrivals), thread: Some(thread) })))
    }

    /// Runs one more player, and returns with their first view. Later updates go to `publish`, on
    /// the host's thread, where it must not wait.
    pub fn add(
        &self,
        profile: Profile,
        options: Options,
        publish: impl FnMut(Update) + Send + 'static,
    ) -> io::Result<(Client, Arc<View>)> {
        let ((commands, inbox), (presence, present)) = (mpsc::unbounded_channel(), channel());
        let front = Front::new(inbox, Box::new(publish));
        if let Some(arrivals) = &self.0.arrivals {
            let _ = arrivals.send(Arrival { profile, options, front, presence });
        }
        let view = present.recv().map_err(io::Error::other)?;
        let client = Client {
            commands: Some(commands),
            commands_sent: AtomicU64::new(0),
            presence: present.into(),
            _host: self.clone(),
        };
        Ok((client, view))
    }
}

/// A player whose key changes is followed by another on the same profile.
async fn stay(Arrival { profile, options, front, presence }: Arrival, mdns: Mdns, family: Family) {
    let mut player = Player::open(profile, options, front, &mdns, &family);
    let _ = presence.send(Arc::new(player.view()));
    while let Some((profile, options, front)) = player.run().await {
        player = Player::open(profile, options, front, &mdns, &family);
        player.refresh();
    }
}

impl Drop for HostThread {
    fn drop(&mut self) {
        self.arrivals = None;
        if let Some(thread) = self.thread.take() {
            let _ = thread.join();
        }
    }
}

impl Client {
    /// Runs a player on a host of their own: see [`Host::add`].
    pub fn start(
        profile: Profile,
        options: Options,
        publish: impl FnMut(Update) + Send + 'static,
    ) -> io::Result<(Self, Arc<View>)> {
        Host::start()?.add(profile, options, publish)
    }

    /// Returns at once. Commands are carried out in order.
    pub fn send(&self, command: impl Into<Command>) {
        if let Some(commands) = &self.commands {
            self.commands_sent.fetch_add(1, Relaxed);
            let _ = commands.send(command.into());
        }
    }

    /// Whether a view was made after every command sent so far had been taken up.
    pub fn is_current(&self, view: &View) -> bool {
        view.commands_taken >= self.commands_sent.load(Relaxed)
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.commands = None;
        let _ = self.presence.get_mut().unwrap_or_else(PoisonError::into_inner).recv();
    }
}
