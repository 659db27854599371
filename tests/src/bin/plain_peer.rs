//! A peer that speaks only `/wuzi`, as version 0.1.0 does. It dials the addresses that it is given,
//! watches the first game that it hears of, and prints what befalls it as JSON lines.

use std::{collections::HashMap, time::Duration};

use futures::{AsyncReadExt, AsyncWriteExt, StreamExt, io::WriteHalf};
use libp2p::{
    Multiaddr, PeerId, Stream, StreamProtocol, SwarmBuilder,
    identity::{Keypair, PublicKey},
    swarm::SwarmEvent,
};
use serde_json::json;
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use wuzi_client::{DEFAULT_PORT, now};
use wuzi_protocol::{
    Command, Effect, Identity, Node, Nonce, Path, PlayerKey, Profile, Role, Status,
    wire::{Hello, Message},
};

const PROTOCOL: StreamProtocol = StreamProtocol::new("/wuzi");
const SECRET: [u8; 32] = [7; 32];
const TICK: Duration = Duration::from_millis(100);

enum Heard {
    Linked(WriteHalf<Stream>),
    Frame(Vec<u8>),
    Closed,
}

type Ears = UnboundedSender<(PlayerKey, Heard)>;

#[tokio::main(flavor = "current_thread")]
async fn main() {
    let (ears, mut heard) = unbounded_channel();
    std::env::args().skip(1).for_each(|ip| _ = tokio::spawn(dial(ip, ears.clone())));
    let (identity, name) = (Identity::from_secret(SECRET), "plain".parse().unwrap());
    let profile = Profile { identity, name, role: Role::Person, in_hall: true, blocked: [].into() };
    let (mut node, mut links) = (Node::new(profile, Nonce([0; 32]), now()), HashMap::new());
    let mut has_watched = false;
    loop {
        match tokio::time::timeout(TICK, heard.recv()).await.ok().flatten() {
            Some((peer, Heard::Linked(writer))) => {
                links.insert(peer, writer);
                node.connected(peer, Path::Direct, now());
                println!("{}", json!({ "event": "linked" }));
            }
            Some((peer, Heard::Frame(body))) => match Message::decode(&body) {
                Ok(message) => node.receive(peer, message, now()),
                Err(why) => println!("{}", json!({ "event": "fault", "why": why.to_string() })),
            },
            Some((peer, Heard::Closed)) => {
                node.disconnected(peer, now());
                println!("{}", json!({ "event": "unlinked" }));
            }
            None => {}
        }
        node.tick(now());
        has_watched = has_watched || watch(&mut node);
        while let Some(effect) = node.next_effect() {
            match effect {
                Effect::Send { to, message } => {
                    if let Some(writer) = links.get_mut(&to) {
                        write_frame(writer, &message.encode()).await;
                    }
                }
                Effect::Drop { .. } | Effect::Notify(_) => {
                    println!("{}", json!({ "event": "fault", "why": format!("{effect:?}") }));
                }
                _ => {}
            }
        }
    }
}

/// Whether a game has been seen to its certified end.
fn watch(node: &mut Node) -> bool {
    let Some(table) = node.table_views().pop() else {
        let peers = node.hall_view().peers;
        if let Some((player, _)) =
            peers.iter().find(|(_, it)| matches!(it.status, Status::Playing(Some(_))))
        {
            node.command(Command::Watch(*player), now()).unwrap();
        }
        return false;
    };
    let is_certified = table.outcome.is_some_and(|outcome| outcome.certified);
    if is_certified {
        println!("{}", json!({ "event": "watched", "game": table.id }));
    }
    is_certified
}

/// Each link has a swarm of its own, since libp2p-stream drops streams that arrive together.
async fn dial(ip: String, ears: Ears) {
    let keypair = Keypair::ed25519_from_bytes(SECRET).unwrap();
    let builder = SwarmBuilder::with_existing_identity(keypair).with_tokio().with_quic();
    let Ok(builder) = builder.with_behaviour(|_| libp2p_stream::Behaviour::new());
    let mut swarm = builder.build();
    let (own, mut control) = (*swarm.local_peer_id(), swarm.behaviour().new_control());
    let mut incoming = control.accept(PROTOCOL).unwrap();
    let address: Multiaddr = format!("/ip4/{ip}/udp/{DEFAULT_PORT}/quic-v1").parse().unwrap();
    swarm.dial(address).unwrap();
    let peer = loop {
        if let SwarmEvent::ConnectionEstablished { peer_id, .. } = swarm.select_next_some().await {
            break peer_id;
        }
    };
    tokio::spawn(swarm.for_each(|_| async {}));
    // The lower id opens the stream.
    let stream = if own < peer {
        control.open_stream(peer, PROTOCOL).await.unwrap()
    } else {
        incoming.next().await.unwrap().1
    };
    listen(peer, stream, ears).await;
}

async fn listen(peer: PeerId, stream: Stream, ears: Ears) {
    let key = PublicKey::try_decode_protobuf(peer.as_ref().digest()).unwrap();
    let key = PlayerKey(key.try_into_ed25519().unwrap().to_bytes());
    let (mut reader, mut writer) = stream.split();
    write_frame(
        &mut writer,
        &Hello { versions: 1..=1, port: 1, name: "plain".parse().ok() }.encode(),
    )
    .await;
    assert!(Hello::decode(&read_frame(&mut reader).await.unwrap()).unwrap().versions.contains(&1));
    let _ = ears.send((key, Heard::Linked(writer)));
    while let Some(body) = read_frame(&mut reader).await {
        let _ = ears.send((key, Heard::Frame(body)));
    }
    let _ = ears.send((key, Heard::Closed));
}

async fn read_frame(reader: &mut (impl AsyncReadExt + Unpin)) -> Option<Vec<u8>> {
    let mut length = [0; 4];
    reader.read_exact(&mut length).await.ok()?;
    let mut body = vec![0; u32::from_be_bytes(length) as usize];
    reader.read_exact(&mut body).await.ok().map(|()| body)
}

async fn write_frame(writer: &mut WriteHalf<Stream>, body: &[u8]) {
    // The reader notices a link that has gone.
    let _ = writer.write_all(&[&(body.len() as u32).to_be_bytes(), body].concat()).await;
}
