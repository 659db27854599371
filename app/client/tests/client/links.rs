use futures::{AsyncWriteExt, StreamExt};
use libp2p::{Multiaddr, Stream, StreamProtocol, SwarmBuilder, identity::Keypair};
use tempfile::tempdir;
use tokio::runtime::Runtime;
use wuzi_client::{Command, Joining, Mismatch, Setting, Update, peer_id};
use wuzi_protocol::{Malformed, wire::Hello};

use crate::front::Front;

/// Another program that opens Wuzi's stream and writes these bytes. It stays until dropped.
fn stranger(target: &Front, bytes: Vec<u8>) -> Runtime {
    connect(target, Keypair::generate_ed25519(), |mut stream| async move {
        let _ = stream.write_all(&bytes).await.and(stream.flush().await);
        std::future::pending::<()>().await;
    })
}

/// A program that knows `/wuzi` and no other protocol.
pub fn connect<F: Future<Output = ()> + Send>(
    target: &Front,
    keypair: Keypair,
    talk: impl FnOnce(Stream) -> F + Send + 'static,
) -> Runtime {
    connect_openly(target, keypair, |stream, _| talk(stream))
}

/// The same, with the means to open other streams.
pub fn connect_openly<F: Future<Output = ()> + Send>(
    target: &Front,
    keypair: Keypair,
    talk: impl FnOnce(Stream, libp2p_stream::Control) -> F + Send + 'static,
) -> Runtime {
    let (peer, port) =
        (peer_id(target.view.key).unwrap(), target.view.invitation.as_ref().unwrap().port);
    let runtime = Runtime::new().unwrap();
    runtime.spawn(async move {
        let builder = SwarmBuilder::with_existing_identity(keypair).with_tokio().with_quic();
        let Ok(builder) = builder.with_behaviour(|_| libp2p_stream::Behaviour::new());
        let mut swarm = builder.build();
        let (protocol, mut control) =
            (StreamProtocol::new("/wuzi"), swarm.behaviour().new_control());
        let mut incoming = control.accept(protocol.clone()).unwrap();
        let opens = *swarm.local_peer_id() < peer;
        let address: Multiaddr =
            format!("/ip4/127.0.0.1/udp/{port}/quic-v1/p2p/{peer}").parse().unwrap();
        swarm.dial(address).unwrap();
        tokio::spawn(swarm.for_each(|_| async {}));
        let stream = if opens {
            control.open_stream(peer, protocol).await.unwrap()
        } else {
            incoming.next().await.unwrap().1
        };
        talk(stream, control).await;
    });
    runtime
}

pub fn frame(body: &[u8]) -> Vec<u8> {
    [&(body.len() as u32).to_be_bytes(), body].concat()
}

pub fn hello(version: u16) -> Vec<u8> {
    frame(&Hello { versions: version..=version, port: 1, name: "stranger".parse().ok() }.encode())
}

#[test]
fn a_peer_of_another_version_is_listed_as_needing_an_update() {
    for (version, mismatch) in [(0, Mismatch::TheyNeedUpdate), (99, Mismatch::WeNeedUpdate)] {
        let home = tempdir().unwrap();
        let mut front = Front::start(home.path(), "ada");
        let _stranger = stranger(&front, hello(version));
        front.wait(|view| !view.nearby.is_empty());
        assert_eq!(
            (front.view.nearby[0].name.as_str(), &front.view.nearby[0].status),
            ("stranger", &Err(mismatch))
        );
    }
}

#[test]
fn a_bad_frame_is_refused_by_name_while_the_game_goes_on() {
    let (home, away) = (tempdir().unwrap(), tempdir().unwrap());
    let (mut ada, mut bo) = (Front::start(home.path(), "ada"), Front::start(away.path(), "bo"));
    ada.start_game(&mut bo);
    for (bytes, expected, point) in [
        (u32::MAX.to_be_bytes().to_vec(), Malformed::Oversized, "a1"),
        (frame(&[0xff; 9]), Malformed::Undecodable, "a2"),
        (frame(&[0, 1, 0]), Malformed::NotCanonical, "a3"),
    ] {
        let _stranger = stranger(&ada, [hello(1), bytes].concat());
        while !matches!(ada.next(), Update::BadFrame(_, fault) if fault == expected) {}
        ada.play(&mut bo, point);
    }
}

#[test]
fn namesakes_are_told_apart_and_another_name_is_offered() {
    let homes = [(); 3].map(|()| tempdir().unwrap());
    let [mut ada, mut bo, mut twin] =
        [(0, "ada"), (1, "bo"), (2, "B0")].map(|(at, name)| Front::start(homes[at].path(), name));
    ada.meet(&mut bo);
    assert_eq!(ada.view.label(bo.view.key, &bo.view.settings.name), "bo");
    ada.meet(&mut twin);
    assert!(
        ada.view
            .label(bo.view.key, &bo.view.settings.name)
            .starts_with(&format!("bo #{:.4}", bo.view.key))
    );
    let flagged: Vec<_> =
        ada.view.nearby.iter().filter(|other| other.has_new_key).map(|other| other.key).collect();
    assert_eq!(flagged, [twin.view.key]);
    assert_eq!(ada.view.alternative_to(&"Bo".parse().unwrap()), "Bo-2".parse().ok());
}

#[test]
fn a_player_leaves_the_list_with_the_hall_and_returns_with_it() {
    let (home, away) = (tempdir().unwrap(), tempdir().unwrap());
    let (mut ada, mut bo) = (Front::start(home.path(), "ada"), Front::start(away.path(), "bo"));
    ada.meet(&mut bo);
    bo.client.send(Setting::Invisible(true));
    ada.wait(|view| view.nearby.is_empty());
    bo.client.send(Setting::Invisible(false));
    ada.wait(|view| !view.nearby.is_empty());
}

#[test]
fn joining_by_address_says_how_it_went() {
    let (home, away) = (tempdir().unwrap(), tempdir().unwrap());
    let (mut ada, bo) = (Front::start(home.path(), "ada"), Front::start(away.path(), "bo"));
    ada.client
        .send(Command::Join(ada.view.invitation.as_ref().unwrap().to_string().parse().unwrap()));
    ada.wait(|view| view.joining == Some(Joining::OwnInvitation));
    let port = bo.view.invitation.as_ref().unwrap().port;
    ada.client.send(Command::Join(format!("127.0.0.1:{port}").parse().unwrap()));
    ada.wait(|view| view.joining == Some(Joining::Reached(bo.view.key)));
}
