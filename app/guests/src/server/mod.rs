//! The port: listening on it, and the limits on each connection.

mod assets;
mod routes;
mod session;

use std::{
    collections::BTreeMap,
    io,
    net::{IpAddr, SocketAddr},
    sync::{Arc, Mutex, PoisonError},
    time::Duration,
};

use axum::Router;
use hyper::{
    server::conn::http1,
    service::{Service, service_fn},
};
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    service::TowerToHyperService,
};
use tokio::{
    net::{TcpListener, TcpStream},
    task::{AbortHandle, JoinSet},
};

use crate::{
    Setup, Trouble,
    link::Site,
    reception::{Call, Calls, Visit},
};

const DEFAULT_PORT: u16 = 8015;
const SPARE_PORTS: u16 = 15;
const MAX_CONNECTIONS: usize = 1024;
/// A browser opens six, and a router may put a roomful of phones behind one address.
const MAX_CONNECTIONS_PER_ADDRESS: usize = 128;
const MAX_HEADER_BYTES: usize = 16 * 1024;
/// In multiples of the patience. A WebSocket is not held to it.
const CONNECTION_LIFE: u32 = 6;
/// After an error such as having no file left, which a retry at once would only repeat.
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);

/// What every connection shares.
#[derive(Clone)]
struct Shared {
    calls: Calls,
    patience: Duration,
    counts: Arc<Mutex<BTreeMap<IpAddr, usize>>>,
}

/// A connection, which counts against the limits until this is dropped.
struct Connection {
    shared: Shared,
    local: SocketAddr,
    remote: IpAddr,
}

impl Connection {
    fn within_limits(shared: &Shared, local: SocketAddr, remote: IpAddr) -> Option<Self> {
        let mut counts = shared.counts.lock().unwrap_or_else(PoisonError::into_inner);
        let is_full = counts.values().sum::<usize>() >= MAX_CONNECTIONS
            || counts.get(&remote).is_some_and(|count| *count >= MAX_CONNECTIONS_PER_ADDRESS);
        (!is_full).then(|| {
            *counts.entry(remote).or_default() += 1;
            Self { shared: shared.clone(), local, remote }
        })
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        let mut counts = self.shared.counts.lock().unwrap_or_else(PoisonError::into_inner);
        counts.entry(self.remote).and_modify(|count| *count -= 1);
        counts.retain(|_, count| *count > 0);
    }
}

pub(crate) struct Server {
    shared: Shared,
    /// The ports to try, in order, until one has been taken.
    candidates: Vec<u16>,
    port: Option<u16>,
    /// The likeliest first.
    listeners: Vec<(Site, AbortHandle)>,
    tasks: JoinSet<()>,
}

impl Server {
    pub(crate) fn new(setup: &Setup, last_port: Option<u16>, calls: Calls) -> Self {
        let usual = DEFAULT_PORT..=DEFAULT_PORT + SPARE_PORTS;
        let candidates = match setup.listen.map(|address| address.port()) {
            Some(port @ 1..) => vec![port],
            Some(0) => last_port.into_iter().chain([0]).collect(),
            None => last_port.into_iter().chain(usual).chain([0]).collect(),
        };
        let shared = Shared { calls, patience: setup.patience, counts: Arc::default() };
        Self { shared, candidates, port: None, listeners: Vec::new(), tasks: JoinSet::new() }
    }

    /// Listens at these and no others. It fails only if it can at none.
    pub(crate) fn listen_at(&mut self, sites: Vec<Site>) -> Result<(), Trouble> {
        while self.tasks.try_join_next().is_some() {}
        let (mut old, mut failure) = (std::mem::take(&mut self.listeners), None);
        for site in sites {
            let kept = old.extract_if(.., |(other, _)| other.0 == site.0).next();
            match kept.map_or_else(|| self.listen(site.0), |(_, task)| Ok(task)) {
                Ok(task) => self.listeners.push((site, task)),
                Err(trouble) => failure = failure.or(Some(trouble)),
            }
        }
        old.into_iter().for_each(|(_, task)| task.abort());
        failure.filter(|_| self.listeners.is_empty()).map_or(Ok(()), Err)
    }

    pub(crate) fn port(&self) -> Option<u16> {
        self.port
    }

    /// Each address that is listened on, with its interface.
    pub(crate) fn sites(&self) -> impl Iterator<Item = (SocketAddr, &str)> {
        self.listeners
            .iter()
            .filter_map(|((ip, name), _)| Some(((*ip, self.port?).into(), &**name)))
    }

    pub(crate) async fn close(&mut self) {
        self.tasks.shutdown().await;
    }

    fn listen(&mut self, ip: IpAddr) -> Result<AbortHandle, Trouble> {
        let ports = self.port.map_or_else(|| self.candidates.clone(), |port| vec![port]);
        let address = (ip, ports[0]).into();
        let others = || ports[1..].iter().find_map(|&port| bind((ip, port).into()).ok());
        let (listener, local) = bind(address)
            .or_else(|error| others().ok_or(error))
            .map_err(|error| Trouble::CannotListen { address, reason: error.to_string() })?;
        tracing::info!(%local, "serving guests");
        self.port = Some(local.port());
        Ok(self.tasks.spawn(accept(listener, local, self.shared.clone())))
    }
}

fn bind(address: SocketAddr) -> io::Result<(TcpListener, SocketAddr)> {
    let listener = std::net::TcpListener::bind(address)?;
    listener.set_nonblocking(true)?;
    let local = listener.local_addr()?;
    Ok((TcpListener::from_std(listener)?, local))
}

async fn accept(listener: TcpListener, local: SocketAddr, shared: Shared) {
    let (router, mut connections, mut is_reached) = (routes::router(), JoinSet::new(), false);
    loop {
        let Ok((stream, remote)) = listener.accept().await else {
            tokio::time::sleep(ACCEPT_PAUSE).await;
            continue;
        };
        while connections.try_join_next().is_some() {}
        if remote.ip() != local.ip() && !std::mem::replace(&mut is_reached, true) {
            let _ = shared.calls.send(Call::Visit(Visit::FromAfar));
        }
        if let Some(connection) = Connection::within_limits(&shared, local, remote.ip()) {
            connections.spawn(serve(stream, connection.into(), router.clone()));
        }
    }
}

async fn serve(stream: TcpStream, connection: Arc<Connection>, router: Router) {
    let _ = stream.set_nodelay(true);
    let (patience, router) = (connection.shared.patience, TowerToHyperService::new(router));
    let service = service_fn(|mut request| {
        request.extensions_mut().insert(connection.clone());
        router.call(request)
    });
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(patience).max_buf_size(MAX_HEADER_BYTES);
    let serving = http.serve_connection(TokioIo::new(stream), service).with_upgrades();
    let _ = tokio::time::timeout(patience * CONNECTION_LIFE, serving).await;
}
