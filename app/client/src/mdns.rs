//! The mDNS daemons of a host. Players who use the same interfaces share one.

use std::{
    cell::{Cell, RefCell},
    rc::{Rc, Weak},
    time::Duration,
};

use mdns_sd::{IfKind, Receiver, ServiceDaemon, ServiceEvent, ServiceInfo};
use tokio::{
    sync::{Mutex, broadcast},
    task::AbortHandle,
};

/// A player who falls further behind misses the oldest.
const MAX_QUEUED_EVENTS: usize = 1024;
const GOODBYE_PATIENCE: Duration = Duration::from_millis(500);

#[derive(Clone, Default)]
pub(crate) struct Mdns(Rc<RefCell<Vec<Weak<Daemon>>>>);

/// What two players must agree on to share a daemon.
#[derive(Clone, PartialEq)]
pub(crate) struct Scope {
    /// An empty list is all, also those that come later.
    pub(crate) interfaces: Vec<String>,
    /// A daemon that started without the port never gets it.
    pub(crate) is_port_held: bool,
}

struct Daemon {
    scope: Scope,
    daemon: ServiceDaemon,
    /// The daemon's queue, and the task that copies it to every listener.
    browsing: RefCell<Option<(Receiver<ServiceEvent>, AbortHandle)>>,
    /// Nothing stands for the end of the events.
    listeners: broadcast::Sender<Option<ServiceEvent>>,
    is_deaf: Cell<bool>,
}

/// One player's service, announced until this is dropped, and their ear for others of its type.
pub(crate) struct Announcement {
    daemon: Rc<Daemon>,
    own: ServiceInfo,
    events: Mutex<broadcast::Receiver<Option<ServiceEvent>>>,
}

impl Mdns {
    pub(crate) fn announce(&self, own: ServiceInfo, scope: Scope) -> mdns_sd::Result<Announcement> {
        let daemon = self.daemon_for(scope)?;
        let events = daemon.listeners.subscribe().into();
        let announcement = Announcement { daemon, own, events };
        announcement.speak_up().map(|()| announcement)
    }

    fn daemon_for(&self, scope: Scope) -> mdns_sd::Result<Rc<Daemon>> {
        let mut daemons = self.0.borrow_mut();
        daemons.retain(|daemon| daemon.upgrade().is_some_and(|daemon| !daemon.is_deaf.get()));
        if let Some(running) = daemons.iter().flat_map(Weak::upgrade).find(|it| it.scope == scope) {
            return Ok(running);
        }
        let started = Rc::new(Daemon::start(scope)?);
        daemons.push(Rc::downgrade(&started));
        Ok(started)
    }
}

impl Daemon {
    fn start(scope: Scope) -> mdns_sd::Result<Self> {
        let daemon = ServiceDaemon::new()?;
        daemon.set_ip_check_interval(2)?;
        if !scope.interfaces.is_empty() {
            daemon.disable_interface(IfKind::All)?;
            daemon.enable_interface(scope.interfaces.iter().collect::<Vec<_>>())?;
        }
        let listeners = broadcast::Sender::new(MAX_QUEUED_EVENTS);
        Ok(Self { scope, daemon, browsing: None.into(), listeners, is_deaf: false.into() })
    }

    /// Asks afresh, which also repeats all that the daemon already knows.
    fn browse(&self, service: &str) -> mdns_sd::Result<()> {
        self.stop_copying();
        let queue = self.daemon.browse(service).inspect_err(|_| _ = self.listeners.send(None))?;
        let (events, listeners) = (queue.clone(), self.listeners.clone());
        let task = tokio::task::spawn_local(async move {
            while let Ok(event) = events.recv_async().await {
                let _ = listeners.send(Some(event));
            }
            let _ = listeners.send(None);
        });
        self.browsing.replace(Some((queue, task.abort_handle())));
        Ok(())
    }

    fn stop_copying(&self) {
        if let Some((queue, task)) = self.browsing.take() {
            task.abort();
            // A daemon blocked on a full queue would never see another request.
            queue.drain();
        }
    }
}

/// The daemon says goodbye only when it is shut down and waited for.
impl Drop for Daemon {
    fn drop(&mut self) {
        self.stop_copying();
        if let Ok(done) = self.daemon.shutdown() {
            let _ = done.recv_timeout(GOODBYE_PATIENCE);
        }
    }
}

impl Announcement {
    /// Announces the service again, and asks who else is there.
    pub(crate) fn speak_up(&self) -> mdns_sd::Result<()> {
        self.daemon.browse(self.own.get_type())?;
        self.daemon.daemon.register(self.own.clone())
    }

    /// Gives nothing once no more will be heard. It may be cancelled at any point.
    pub(crate) async fn next(&self) -> Option<ServiceEvent> {
        let mut events = self.events.lock().await;
        loop {
            match events.recv().await {
                Err(broadcast::error::RecvError::Lagged(_)) => {}
                Ok(Some(ServiceEvent::SearchStopped(_)) | None) | Err(_) => {
                    self.daemon.is_deaf.set(true);
                    return None;
                }
                Ok(event) => return event,
            }
        }
    }
}

impl Drop for Announcement {
    fn drop(&mut self) {
        if Rc::strong_count(&self.daemon) > 1 {
            let _ = self.daemon.daemon.unregister(self.own.get_fullname());
        }
    }
}
