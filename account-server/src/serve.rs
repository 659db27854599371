//! Starting up and shutting down.

use std::{
    io::{self, Write},
    net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr},
    sync::Arc,
    time::Duration,
};

use anyhow::{Context, ensure};
use axum_server::Handle;
use hyper_util::{
    rt::{TokioExecutor, TokioTimer},
    server::conn::auto,
};
use tokio::net::TcpSocket;
use tokio_util::sync::CancellationToken;

use crate::{
    certificate::Certificate,
    cli::Cli,
    http::{self, Server},
    key::KeyFile,
    lobby::LobbyPages,
    metrics::Metrics,
    passwords::Passwords,
    relay::{Relay, RelayUsers},
    store::{IfMissing, Store},
    sweeper,
};

const SHUTDOWN_PATIENCE: Duration = Duration::from_secs(5);
const HEADER_PATIENCE: Duration = Duration::from_secs(30);
/// After a restart, every player reconnects at once.
const BACKLOG: u32 = 4096;

pub async fn run(cli: &Cli) -> anyhow::Result<()> {
    // Each app holds a connection open, and many systems start a process with 1,024 files.
    let _ = rlimit::increase_nofile_limit(u64::MAX);
    cli.make_data_folder()?;
    let store = Arc::new(Store::open(cli.database()?, IfMissing::Create).await?);
    let key_file = KeyFile::in_folder(&cli.data);
    let identity = key_file.read_or_make()?;
    ensure!(
        store.claim(identity.key()).await?,
        "this database belongs to another key than {}: copy server.key from the first server's data folder",
        key_file.0.display()
    );
    store.file_older_matches().await.context("cannot rate the stored games by rule")?;
    let tls = match cli.tls_cert.clone().zip(cli.tls_key.clone()) {
        Some(files) => {
            let certificate = Certificate::load(files.into()).await;
            let certificate = certificate.context("cannot use --tls-cert and --tls-key")?;
            let config = certificate.config.clone();
            tokio::spawn(certificate.follow());
            Some(config)
        }
        None => None,
    };
    let listener =
        listen(cli.listen).with_context(|| format!("cannot listen on {}", cli.listen))?;
    let relay_users = RelayUsers::default();
    let relay = Relay::bind(&identity, cli, listener.local_addr()?.ip(), &relay_users, &store)?;
    let bound = listener.local_addr()?;
    // SQLite serves one process, which is the same one whatever its options have become.
    let place = serde_json::json!([cli.public_address, bound, cli.relay_port]);
    let server = Arc::new(Server {
        process: if store.is_shared() { place.to_string() } else { String::new() },
        health: Default::default(),
        lobby: LobbyPages::new(&store),
        turns: Default::default(),
        registration: cli.registration,
        store,
        identity,
        relay_users,
        relay: relay.address.clone(),
        passwords: Passwords::new(),
        metrics: Metrics::new(),
        trusted_proxies: cli.trusted_proxy.clone(),
        pace: Default::default(),
        stopping: CancellationToken::new(),
    });
    // With a full disk it still answers, and says so.
    for result in [sweeper::beat(&server).await, sweeper::tidy(&server).await] {
        result.unwrap_or_else(|error| error.log());
    }

    let (handle, stopping) = (Handle::new(), server.stopping.clone());
    let stopper = handle.clone();
    ctrlc::set_handler(move || {
        tracing::info!("shutting down");
        stopping.cancel();
        stopper.graceful_shutdown(Some(SHUTDOWN_PATIENCE));
    })?;
    announce(cli, bound, tls.is_some(), &server)?;
    tokio::spawn(relay.run(server.metrics.circuits.clone()));

    let app = http::router(server.clone()).into_make_service_with_connect_info::<SocketAddr>();
    let mut http = axum_server::from_tcp(listener)?.handle(handle);
    limit_headers(http.http_builder());
    let serving = async {
        let no_delay = axum_server::accept::NoDelayAcceptor::new();
        match tls {
            Some(tls) => {
                http.acceptor(axum_server::tls_rustls::RustlsAcceptor::new(tls).acceptor(no_delay))
                    .serve(app)
                    .await
            }
            None => http.acceptor(no_delay).serve(app).await,
        }
    };
    tokio::select! {
        served = serving => served?,
        () = sweeper::run(&server) => {}
    }
    server.store.close().await;
    Ok(())
}

fn listen(address: SocketAddr) -> io::Result<std::net::TcpListener> {
    let socket = match if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() } {
        // Every address of a machine with no IPv6.
        Err(_) if address.ip() == Ipv6Addr::UNSPECIFIED => {
            return listen((Ipv4Addr::UNSPECIFIED, address.port()).into());
        }
        socket => socket?,
    };
    if address.is_ipv6() {
        // Windows takes no IPv4 on such a socket unless it is told to.
        socket2::SockRef::from(&socket).set_only_v6(false)?;
    }
    // On Windows this would let another process take the port over.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    socket.listen(BACKLOG)?.into_std()
}

fn limit_headers(builder: &mut auto::Builder<TokioExecutor>) {
    builder
        .http1()
        .timer(TokioTimer::new())
        .header_read_timeout(HEADER_PATIENCE)
        .max_buf_size(32 * 1024);
}

fn announce(cli: &Cli, bound: SocketAddr, is_tls: bool, server: &Server) -> io::Result<()> {
    let outward = || {
        let interfaces = if_addrs::get_if_addrs().unwrap_or_default().into_iter();
        let usable = interfaces.filter(|it| it.is_oper_up() && !it.is_link_local());
        let ips = usable.map(|it| it.ip()).filter(|ip| ip.is_ipv4() || bound.is_ipv6());
        // Containers' bridges are in 172.16/12, with this machine as their first host.
        let is_bridge = |ip: &IpAddr| matches!(ip, IpAddr::V4(ip) if matches!(ip.octets(), [172, 16..32, _, 1]));
        ips.min_by_key(|ip| (ip.is_loopback(), is_bridge(ip), ip.is_ipv6()))
    };
    let ip =
        Some(bound.ip()).filter(|ip| !ip.is_unspecified()).or_else(outward).unwrap_or(bound.ip());
    let authority =
        match cli.public_address.as_deref().map(|host| host.parse::<IpAddr>().map_err(|_| host)) {
            Some(Err(name)) => format!("{name}:{}", bound.port()),
            Some(Ok(ip)) => SocketAddr::new(ip, bound.port()).to_string(),
            None => SocketAddr::new(ip, bound.port()).to_string(),
        };
    tracing::info!(%bound, relay_port = server.relay.port, key = %server.identity.key(), "listening");
    let mut out = io::stdout().lock();
    writeln!(
        out,
        "Give players this address: {}://{authority}",
        if is_tls { "https" } else { "http" }
    )?;
    writeln!(out, "They must also be able to reach port {}, by UDP and TCP.", server.relay.port)
}
