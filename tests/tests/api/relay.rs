//! A spectator knows the players' keys, and must not get a connection to them with those.

use std::time::Duration;

use futures::StreamExt;
use libp2p::{
    Multiaddr, Swarm, SwarmBuilder, identity::Keypair, noise, relay, swarm::SwarmEvent, tcp, yamux,
};
use wuzi_client::peer_id;
use wuzi_protocol::{Terms, api::TicketRequest};
use wuzi_tests::{Player, Storage};

use crate::{Site, lobby::nearly_won};

type Peer = Swarm<relay::client::Behaviour>;

/// With the address of a circuit through the relay.
async fn at_relay(player: &Player) -> (Peer, Multiaddr) {
    let relay = player.api.relay(player.identity.key()).await.unwrap();
    let circuit = format!(
        "/ip4/127.0.0.1/tcp/{}/p2p/{}/p2p-circuit",
        relay.port,
        peer_id(relay.key).unwrap()
    );
    let peer = SwarmBuilder::with_existing_identity(
        Keypair::ed25519_from_bytes(player.identity.secret()).unwrap(),
    )
    .with_tokio()
    .with_tcp(tcp::Config::new(), noise::Config::new, yamux::Config::default)
    .unwrap()
    .with_relay_client(noise::Config::new, yamux::Config::default)
    .unwrap()
    .with_behaviour(|_, relay| relay)
    .unwrap()
    .with_swarm_config(|config| config.with_idle_connection_timeout(Duration::from_secs(60)));
    (peer.build(), circuit.parse().unwrap())
}

async fn reaches(caller: &Player, called: &Player) -> bool {
    let ((mut peer, circuit), called) =
        (at_relay(caller).await, peer_id(called.identity.key()).unwrap());
    peer.dial(circuit.with_p2p(called).unwrap()).unwrap();
    loop {
        match peer.select_next_some().await {
            SwarmEvent::ConnectionEstablished { peer_id, .. } if peer_id == called => return true,
            SwarmEvent::OutgoingConnectionError { .. } => return false,
            _ => {}
        }
    }
}

#[tokio::test]
async fn the_relay_leads_only_to_a_player_who_signed_up_to_play_the_caller() {
    let site = Site::start(Storage::sqlite());
    let [ada, bo, eve, accomplice] = site.players().await;
    nearly_won([&ada, &bo], Terms::online()).await;
    let (mut listener, circuit) = at_relay(&ada).await;
    listener.listen_on(circuit).unwrap();
    while !matches!(listener.select_next_some().await, SwarmEvent::NewListenAddr { .. }) {}
    tokio::spawn(listener.for_each(async |_| ()));

    // Nor does it help to be paired with a ticket that claims Ada's key.
    let claim = TicketRequest { key: ada.identity.key(), ..accomplice.request() };
    accomplice.api.take_ticket(&claim).await.unwrap();
    let log = eve.sign_up(&eve.api.take_ticket(&eve.request()).await.unwrap());
    eve.api
        .upload(log.id(), wuzi_protocol::log::file::write(&log), wuzi_client::Appeal::None)
        .await
        .unwrap();
    assert_eq!(tokio::join!(reaches(&bo, &ada), reaches(&eve, &ada)), (true, false));
}
