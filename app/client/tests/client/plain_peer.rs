//! A program written against 0.1.0: a `Node` on one `/wuzi` stream.

use futures::{AsyncReadExt, AsyncWriteExt};
use libp2p::{Stream, identity::Keypair};
use wuzi_client::now;
use wuzi_protocol::{
    Act, Command, Effect, Identity, Node, Nonce, Path, PlayerKey, Profile, Role, Terms,
    wire::{Hello, Message},
};
use wuzi_rules::{Move, Point, Seat};

use crate::{
    front::Front,
    links::{connect, frame, hello},
};

const SECRET: [u8; 32] = [7; 32];

async fn read_frame(stream: &mut Stream) -> Option<Vec<u8>> {
    let mut length = [0; 4];
    stream.read_exact(&mut length).await.ok()?;
    let mut body = vec![0; u32::from_be_bytes(length) as usize];
    stream.read_exact(&mut body).await.ok().map(|()| body)
}

/// Accepts a challenge and fills the first column from the bottom.
async fn play(mut stream: Stream, app: PlayerKey) {
    stream.write_all(&hello(1)).await.unwrap();
    assert_eq!(Hello::decode(&read_frame(&mut stream).await.unwrap()).unwrap().versions, 1..=1);
    let (identity, name) = (Identity::from_secret(SECRET), "plain".parse().unwrap());
    let profile = Profile { identity, name, role: Role::Bot, in_hall: true, blocked: [].into() };
    let mut node = Node::new(profile, Nonce([0; 32]), now());
    node.connected(app, Path::Direct, now());
    loop {
        node.tick(now());
        while let Some(effect) = node.next_effect() {
            if let Effect::Send { message, .. } = effect {
                let _ = stream.write_all(&frame(&message.encode())).await;
            }
        }
        let Some(body) = read_frame(&mut stream).await else { return };
        node.receive(app, Message::decode(&body).unwrap(), now());
        if !node.hall_view().requests.is_empty() {
            node.command(Command::Accept(app), now()).unwrap();
        }
        for table in
            node.table_views().iter().filter(|table| table.is_running && table.is_my_turn())
        {
            let point = Point::new(0, table.position.seq as u8 / 2);
            node.command(Command::Act(table.id, Act::Play(Move::Place(point))), now()).unwrap();
        }
    }
}

#[test]
fn a_peer_with_only_the_first_protocol_plays_a_whole_game() {
    let home = tempfile::tempdir().unwrap();
    let mut ada = Front::start(home.path(), "ada");
    let (keypair, app) = (Keypair::ed25519_from_bytes(SECRET).unwrap(), ada.view.key);
    let _peer = connect(&ada, keypair, move |stream| play(stream, app));
    ada.wait(|view| !view.nearby.is_empty());
    let peer = ada.view.nearby[0].key;
    // It declines the stream that this opens.
    ada.tell(wuzi_client::Command::SayInHall("hello".parse().unwrap()));
    ada.client.send(Command::Challenge { peer, terms: Terms::default(), seat: Seat::First });
    for (played, point) in (0..).zip(["h8", "h9", "h10", "h11", "h12"]) {
        ada.wait(|view| {
            view.tables
                .iter()
                .any(|table| table.game.is_running && table.game.position.seq == 2 * played)
        });
        ada.place(point);
    }
    ada.wait(|view| view.tables[0].game.is_settled);
    let outcome = ada.view.tables[0].game.outcome.unwrap();
    assert_eq!((outcome.winner, outcome.certified), (Some(Seat::First), true));
}
